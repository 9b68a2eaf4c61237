"""paco's commands as functions."""

from typing import Any

from ._call import Given, Invocation, PathLike
from ._result import Result


def solve(problem: Given = None, **options: Any) -> Result:
    """Solves a problem on the CPU, as `paco solve` does.

    problem
        A `Tsp`, a `Qap`, or the path of any file that `paco solve` reads. A list of tours gives
        their front. With none, give `function="rosenbrock"` or formulas.
    seed, algorithm, params, threads
        The same seed gives the same result, whatever the threads. `params` is a dictionary.
    iterations, evaluations, seconds, target, stagnation
        The budget. With none, a run ends within seconds.
    start, open, from_, to, fix, forbid
        A solution to start from; an open path and its ends; lists of pairs that a solution must
        have, or must not.
    output, history, plot, checkpoint
        Files to write.

    Any other option of the command is a keyword too. Ctrl-C ends the run with its best so far.

    >>> square = paco.Tsp(points=[(0, 0), (1, 1), (0, 1), (1, 0)])
    >>> paco.solve(square, seed=1).cost
    4.0
    """
    return Invocation("solve", problem, options).run()


def sim(problem: Given = None, **options: Any) -> Result:
    """Runs the engine cycle by cycle, as `paco sim` does; with no problem, on a built-in tour.

    It takes the budgets and the files of `solve`, and `lanes`, `cycles`, `params`, `on`, `vcd`,
    `fst`, `trigger` and every other option of the command. The result also has `cycles`,
    `decisions`, `lane_cycles` and the `signature` of all ants.
    """
    return Invocation("sim", problem, options).run()


def check(problem: Given = None, **options: Any) -> Result:
    """Compares the simulator with something else, as `paco check` does.

    `against` is "reference", "icarus", "verilator", "formal", "netlist", "bitstream" or "board",
    and `verilog` names an edited folder. The result's `equal` says whether they agree. If they do
    not, it names the first difference.
    """
    return Invocation("check", problem, options).run()


def verilog(problem: Given = None, *, output: PathLike, **options: Any) -> Result:
    """Writes the engine as Verilog to the folder `output`, as `paco verilog` does.

    It takes `lanes`, `max_size`, `bus`, `testbench`, `params` and the command's other options. The
    result has the `top` module and the `files`.
    """
    return Invocation("verilog", problem, {"output": output, **options}).run()


def run_on_board(problem: Given = None, *, port: PathLike, **options: Any) -> Result:
    """Runs on the board behind a serial port, as `paco fpga run` does.

    The port may also be the pseudo-terminal of `paco fpga emulate`. paco has been tested only on
    that, as its authors have no physical board.
    """
    return Invocation("fpga run", problem, {"port": port, **options}).run()


def algorithms() -> Result:
    """The algorithms with their parameters, the built-in functions and more, as `paco list`."""
    return Invocation("list", None, {}).run()
