"""How a run ends early: by Ctrl-C, or because the interpreter exits."""

import atexit
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from . import _paco

# A second Ctrl-C within this many seconds also ends the caller's own loop.
INSISTENT = 0.5
_last_interrupt = -INSISTENT
# How long the interpreter's exit waits for an objective on another thread, in seconds.
EXIT_PATIENCE = 3.0

_thread = threading.local()
_running: dict[_paco.Objective, threading.Event] = {}
_is_exiting = False


@contextmanager
def whole() -> Iterator[None]:
    """Within it Ctrl-C raises, as the caller has no use for a run's best so far."""
    before, _thread.is_within = _is_within(), True
    try:
        yield
    finally:
        _thread.is_within = before


def _is_within() -> bool:
    return getattr(_thread, "is_within", False)


@contextmanager
def calling(objective: _paco.Objective | None) -> Iterator[None]:
    """Python ends a daemon thread by unwinding it, which aborts if Rust called the objective."""
    if objective is None:
        yield
        return
    _running[objective] = threading.Event()
    try:
        _leave_if_exiting()
        with whole():
            yield
    finally:
        _running.pop(objective).set()
    _leave_if_exiting()


def _leave_if_exiting() -> None:
    if _is_exiting and threading.current_thread() is not threading.main_thread():
        raise SystemExit


@atexit.register
def _end_runs() -> None:
    global _is_exiting
    _is_exiting = True
    running, deadline = _running.copy(), time.monotonic() + EXIT_PATIENCE
    for objective in running:
        objective.stop()
    for ended in running.values():
        ended.wait(deadline - time.monotonic())


def is_first_interrupt(error: BaseException) -> bool:
    global _last_interrupt
    if not isinstance(error, KeyboardInterrupt) or _is_within():
        return False
    before, _last_interrupt = _last_interrupt, time.monotonic()
    return _last_interrupt - before > INSISTENT
