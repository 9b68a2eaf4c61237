"""An engine whose clock you turn."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _paco
from ._call import Given, Invocation
from ._result import Result

FOREVER = 2**64 - 1


class Simulator:
    """The engine in the compiled simulator, loaded with a problem and just started.

    It takes the keywords of `sim` that choose the engine, the rule, the seed and the budget. The
    engine stops by itself at the end of that budget. Signals have the names that a waveform shows
    below the top module, and cycles count from the start, as a waveform's do.

    >>> engine = paco.Simulator(seed=1, iterations=3)
    >>> engine.run_until("shell.control.iteration_q", 1) > 0
    True
    >>> engine.trace("*.iteration_q", 100)["shell.control.iteration_q"].shape
    (100,)
    >>> engine.run().cost == paco.sim(seed=1, iterations=3).cost
    True
    """

    def __init__(self, problem: Given = None, **options: Any) -> None:
        for name in ("output", "history", "plot", "on", "vcd", "fst", "trigger"):
            if options.get(name) is not None:
                raise TypeError(f"{name} is for paco.sim")
        invocation = Invocation("sim", problem, options)
        with invocation.arguments() as arguments:
            self._native = _paco.Simulator(arguments, invocation.problems)

    @property
    def seed(self) -> int:
        return self._native.seed

    @property
    def cycle(self) -> int:
        """The cycles since the start, whose command took cycle 0."""
        return self._native.cycle

    @property
    def done(self) -> bool:
        """Whether the engine has stopped."""
        return bool(self.peek("done_o"))

    def signals(self, pattern: str = "*") -> dict[str, int]:
        """The ports, registers and wires whose names match a glob, with their widths."""
        every = self._native.signals()
        return {name: width for name, width, _ in every if fnmatchcase(name, pattern)}

    def memories(self, pattern: str = "*") -> list[str]:
        """The RAMs whose names match a glob."""
        return [name for name in self._native.memories() if fnmatchcase(name, pattern)]

    def step(self, cycles: int = 1) -> None:
        """Makes this many clock cycles."""
        self._native.step(_count(cycles))

    def run_until(
        self, name: str, value: int = 1, max_cycles: int | None = None
    ) -> int:
        """Runs until a signal has a value, and gives the cycles that this took.

        It raises TimeoutError if the engine stops first, or after `max_cycles`.
        """
        left, began = FOREVER if max_cycles is None else _count(max_cycles), self.cycle
        while self._native.peek(name)[0] != value:
            if left == 0 or max_cycles is None and self.done:
                raise TimeoutError(f"{name} was not {value} by cycle {self.cycle}")
            left -= self._native.run_until(name, _count(value), min(left, 1 << 16))
        return self.cycle - began

    def run(self) -> Result:
        """Runs until the engine stops, and reads its result over the bus."""
        self._native.run_until("done_o", 1, FOREVER)
        counters = {
            "iterations": "ITERATION",
            "cycles": "CYCLES",
            "signature": "SIGNATURE",
        }
        result = Result({key: self.read(name) for key, name in counters.items()})
        if (best := json.loads(self._native.best())) is not None:
            result.solution, result.cost = np.array(best[0]), best[1]
        return result

    def peek(self, name: str) -> Any:
        """A signal's value in this cycle: a number, or an array if it has several elements."""
        values = self._native.peek(name)
        return values[0] if len(values) == 1 else np.array(values, dtype=np.uint64)

    def poke(self, name: str, value: int | Iterable[int]) -> None:
        """Sets a register, or an input of the top module, which then holds."""
        values = value if isinstance(value, Iterable) else [value]
        self._native.poke(name, [_count(each) for each in values])

    __getitem__ = peek
    __setitem__ = poke

    def trace(
        self, signals: str | Iterable[str], cycles: int
    ) -> dict[str, NDArray[np.uint64]]:
        """Runs this many cycles, and gives each signal's value before each clock edge.

        `signals` are names or globs. One with several elements has a column for each.
        """
        wanted = [signals] if isinstance(signals, str) else signals
        # A name that matches nothing is left for the simulator, which suggests others.
        found = (name for each in wanted for name in self.signals(each) or [each])
        names = list(dict.fromkeys(found))
        table, widths = self._native.trace(names, _count(cycles))
        parts = np.split(table, np.cumsum(widths)[:-1], axis=1)
        return {
            name: part[:, 0] if width == 1 else part
            for name, part, width in zip(names, parts, widths)
        }

    def memory(self, name: str) -> NDArray[np.uint64]:
        """A RAM's contents: a value for each word, or a row if a word has several elements."""
        words = self._native.memory(name)
        return words[:, 0] if words.shape[1] == 1 else words

    def read(self, register: str) -> int:
        """Reads one of the engine's registers, such as "STATUS", over its bus, in a few cycles."""
        return self._native.read(register)

    def write(self, register: str, value: int) -> None:
        """Writes one of the engine's registers over its bus, in a few cycles."""
        self._native.write(register, _count(value))


def _count(value: Any) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int | np.integer) or not 0 <= int(value) <= FOREVER:
        raise ValueError(f"expected a whole number from 0, not {value!r}")
    return int(value)
