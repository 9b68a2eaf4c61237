"""What a testbench of your own needs to run an instance and judge the result."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._call import Given
from ._commands import sim, verilog
from ._interrupts import whole
from ._result import Result


def vectors(
    problem: Given, *, seed: int = 1, iterations: int = 3, **options: Any
) -> Result:
    """The bus transfers that run a problem on an engine, and the reference's result.

    Name the engine as for `verilog`; usually `build` is the folder that it was exported to. The
    result is that of `sim` on the reference, with `cost`, `solution` and `signature`, and with:

    load
        The (address, value) of each write that loads the problem and starts the run, on an engine
        that has just been reset.
    expected
        The (is_write, address, value) of each transfer to make once the engine is done. A read must
        give that value.
    legend
        For each of the engine's items, the cities or the location that it stands for.
    """
    options = {"seed": seed, "iterations": iterations, **options}
    export = {name: options.pop(name, None) for name in ("bus", "clock", "baud")}
    with whole():
        result = sim(problem, on="reference", **options)
    with tempfile.TemporaryDirectory() as folder:
        with whole():
            verilog(problem, output=folder, testbench=True, **export, **options)

        def rows(name: str, base: int) -> list[tuple[int, ...]]:
            lines = Path(folder, f"paco_{name}").read_text().splitlines()
            return [tuple(int(word, base) for word in line.split()) for line in lines]

        result.load, result.expected = rows("load.hex", 16), rows("expected.hex", 16)
        result.legend = [np.array(row) - 1 for row in rows("items.txt", 10)]
    return result
