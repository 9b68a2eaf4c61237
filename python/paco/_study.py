"""Studies, whose algorithms may be Python functions."""

import ctypes
import functools
import json
import math
import threading
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _paco
from ._arrays import Floats, floats
from ._call import Invocation, PathLike, _carrying, _warn
from ._identity import identity, is_installed, keep
from ._interrupts import is_first_interrupt
from ._result import Result

LIMITS = ["evaluations", "seconds", "iterations", "target", "stagnation"]


def study(
    plan: PathLike,
    output: PathLike | None = None,
    *,
    algorithms: Mapping[str, Callable[..., Any]] | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Result:
    """Runs the study that a TOML plan describes into the folder `output`, as `paco study` does.

    `algorithms` gives your own functions by name. The plan may name them; those that it does not
    name run on every problem. Each run calls `function(problem, seed, budget, **parameters)`, which
    returns a solution, a row for each point of a front, a result with `x`, or None for the best that
    it evaluated. `problem(x)` gives a cost, and ends the function once the budget is spent.

    A function that raises, returns nonsense or hangs for `timeout` seconds has a failed run. The
    result counts the runs, lists the `failures`, and has the path of the `report`.
    """
    functions = _checked({} if algorithms is None else algorithms)
    known = {name: identity(function) for name, function in functions.items()}
    native = _paco.Study()
    server = threading.Thread(target=_serve, args=(native, functions), daemon=True)
    invocation = Invocation("study", plan, {"output": output, **options})
    server.start()
    try:
        with invocation.arguments() as arguments:
            forms, raised = native.run(arguments, list(known.items()), timeout)
    finally:
        native.close()
    server.join()
    for name, function in functions.items():
        keep(function, known[name])
    if forms is None:
        raise raised or RuntimeError("the study gave no result")
    result = Result(json.loads(forms[0]))
    result._summary = forms[1]
    if raised is not None:
        if not is_first_interrupt(raised):
            raise _carrying(raised, result)
        _warn("the study was interrupted; the same call goes on from here")
    if failures := result.get("failures"):
        _warn(f"{len(failures)} of the runs failed, such as {failures[0]}")
    return result


def _checked(algorithms: Any) -> dict[str, Callable[..., Any]]:
    if not isinstance(algorithms, Mapping) or not all(
        isinstance(name, str) and callable(value) for name, value in algorithms.items()
    ):
        raise TypeError("algorithms must be a dictionary of names and functions")
    return dict(algorithms)


class RunOver(BaseException):
    """Ends a function whose run is over. `except Exception` lets it pass."""


class Budget(dict[str, float]):
    """A run's limits. As an attribute, one that the plan does not give is None."""

    def __getattr__(self, name: str) -> float | None:
        if name not in LIMITS:
            raise AttributeError(f"a budget has no {name!r}")
        return self.get(name)


class Problem:
    """A problem as a study's function gets it. All its costs are to be minimised."""

    kind: str
    name: str
    size: int
    objectives: int
    constraints: int

    def __init__(self, run: _paco.Run, statement: dict[str, Any]) -> None:
        self._run = run
        vars(self).update(statement)
        if "bounds" in statement:
            self.bounds = np.array(statement["bounds"], dtype=float)

    def __call__(self, solution: Any) -> float | Floats:
        """Evaluates a solution, and gives its cost, or its costs if there are several."""
        costs = self.evaluate(solution)[0]
        return float(costs[0]) if self.objectives == 1 else costs

    def evaluate(self, solution: Any) -> tuple[Floats, Floats]:
        """Evaluates a solution, and gives its costs and its constraints, met at 0 or less."""
        values = self._run.evaluate(_numbers(solution))
        if values is None:
            raise RunOver
        return np.array(values[: self.objectives]), np.array(values[self.objectives :])

    def submit(self, solution: Any) -> None:
        """Returns a solution before the run's end, so that its curve shows it."""
        if not self._run.submit(_numbers(solution)):
            raise RunOver

    @functools.cached_property
    def matrices(self) -> list[Floats]:
        """A tour's distances in each objective, or an assignment's flows and distances."""
        return [at.reshape(math.isqrt(at.size), -1) for at in self._run.matrices()]

    @functools.cached_property
    def points(self) -> Floats | None:
        """The coordinates of a tour's cities, if it has any."""
        points = self._run.points()
        return None if points is None else np.array(points)


def _numbers(solution: Any) -> list[float]:
    array = np.atleast_1d(floats(solution, "a solution"))
    if array.ndim > 1:
        raise ValueError(f"a solution must have one axis, not the shape {array.shape}")
    return list(array.tolist())


def _serve(native: _paco.Study, functions: dict[str, Callable[..., Any]]) -> None:
    """Gives each run a thread, which can be left behind if it hangs."""
    while (run := native.next()) is not None:
        worker = _Worker(run, functions[run.name])
        try:
            worker.start()
        except RuntimeError as error:
            run.finish(str(error))
            continue
        run.wait()
        worker.stop()


class _Worker(threading.Thread):
    def __init__(self, run: _paco.Run, function: Callable[..., Any]) -> None:
        super().__init__(name=f"paco study: {run.name}", daemon=True)
        self._run, self._function = run, function
        self._guard, self._is_working = threading.Lock(), False

    def run(self) -> None:
        failure = None
        try:
            try:
                self._is_working = True
                _perform(self._run, self._function)
            finally:
                with self._guard:
                    self._is_working = False
        except BaseException as error:  # noqa: BLE001
            failure = _cause(error)
        finally:
            self._run.finish(failure)

    def stop(self) -> None:
        """Raises RunOver in the function, at its next line of Python."""
        with self._guard:
            if self._is_working and self.ident is not None:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self.ident), ctypes.py_object(RunOver)
                )


def _perform(run: _paco.Run, function: Callable[..., Any]) -> None:
    task = json.loads(run.statement())
    problem, budget = Problem(run, task["problem"]), Budget(task["budget"])
    found = function(problem, task["seed"], budget, **task["parameters"])
    if found is not None:
        found = getattr(found, "x", getattr(found, "solution", found))
        solutions = floats(found, "what it returns")
        for solution in np.atleast_2d(solutions):
            run.submit(_numbers(solution))


def _cause(error: BaseException) -> str | None:
    """The exception and the last line of the user's that it passed, unless it is RunOver."""
    if isinstance(error, RunOver) or isinstance(error.__cause__, RunOver):
        return None
    text = "".join(traceback.format_exception_only(error)).strip()
    frames = traceback.extract_tb(error.__traceback__)
    for frame in reversed(frames):
        if not is_installed(frame.filename):
            text += f" ({frame.filename}, line {frame.lineno})"
            break
    return text.encode(errors="replace").decode()
