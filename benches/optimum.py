"""The default for one optimum on CEC 2006, and beside pycma on BBOB.

python benches/optimum.py PACO cec2006 [SEEDS]     needs pymoo
python benches/optimum.py PACO g2 [SEEDS]
python benches/optimum.py PACO bbob [INSTANCES]    needs cma and coco-experiment

paco runs each problem as an outside program, which is this script again. Seeds and instances count
from 101, as the constants were chosen with lower ones.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

FIRST = 101
# The 51 targets of COCO, as distances from the optimum.
TARGETS = 10.0 ** np.linspace(2, -8, 51)
DIMENSIONS = (5, 10, 20)
EVALUATIONS_PER_VARIABLE = 1500


def solve(
    paco: str, served: list[Any], bounds: Iterable[Any], options: dict[str, Any]
) -> Any:
    """paco's report on the problem that this script serves with these arguments."""
    program = shlex.join([sys.executable, __file__, "serve", *map(str, served)])
    command = [paco, "solve", "--json", "--command", program]
    for index, (low, high) in enumerate(bounds):
        command += ["--variable", f"x{index}={float(low)!r}..{float(high)!r}"]
    command += [f"--{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, capture_output=True, check=False, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def serve(compute: Callable[[Any], Iterable[float]]) -> None:
    for line in sys.stdin:
        print(*map(float, compute(np.array(line.split(), dtype=float))), flush=True)


class Constrained:
    """A problem of CEC 2006, with each variable and constraint in a random unit."""

    def __init__(self, number: int, seed: int) -> None:
        from pymoo.problems import get_problem

        self.problem = get_problem(f"g{number}")
        random = np.random.default_rng([number, seed])
        self.units = 10.0 ** random.uniform(-6, 6, self.problem.n_var)
        self.scales = 10.0 ** random.uniform(-6, 6, self.problem.n_constr)

    def plain(self, point: Any) -> list[Any]:
        """The objective, the constraints and the equalities, in the suite's units."""
        out: dict[str, Any] = {}
        self.problem._evaluate((point / self.units)[None, :], out)
        return [np.ravel(out.get(key, [])) for key in "FGH"]

    def values(self, point: Any) -> Any:
        cost, *constraints = self.plain(point)
        return np.concatenate([cost, np.concatenate(constraints) * self.scales])


def cec2006(paco: str, numbers: list[int], seeds: int, budget: int, gap: float) -> None:
    solved = 0
    for number in numbers:
        needed = []
        for seed in range(FIRST, FIRST + seeds):
            scaled = Constrained(number, seed)
            problem = scaled.problem
            best = float(np.ravel(problem.pareto_front())[0])
            options = {
                "constraints": problem.n_ieq_constr,
                "equalities": problem.n_eq_constr,
                "seed": seed,
                "evaluations": budget,
                "target": best + gap * abs(best),
            }
            bounds = zip(problem.xl * scaled.units, problem.xu * scaled.units)
            report = solve(paco, ["cec2006", number, seed], bounds, options)
            # The suite's own rule judges the result.
            cost, constraints, equalities = scaled.plain(np.array(report["solution"]))
            is_feasible = all(constraints <= 0) and all(abs(equalities) <= 1e-4)
            if is_feasible and cost[0] <= options["target"]:
                needed.append(report["evaluations"])
        solved += len(needed)
        median = np.median(needed) if needed else np.nan
        print(f"g{number:<3} {len(needed)} of {seeds}, median {median:.0f} evaluations")
    print(f"solved {solved} of {seeds * len(numbers)}")


def bbob_problem(number: int, dimensions: int, instance: int) -> Any:
    import cocoex

    return cocoex.BareProblem("bbob", number, dimensions, instance)


class Finished(Exception):
    """Ends pycma's run at the exact evaluation."""


def pycma(problem: Any, dimensions: int, seed: int, is_bipop: bool) -> float:
    """The best cost of pycma with restarts, from the settings of its BBOB entries."""
    import cma

    costs: list[float] = []

    def counted(point: Any) -> float:
        costs.append(problem(point))
        is_solved = costs[-1] <= problem.best_value() + TARGETS[-1]
        if is_solved or len(costs) == EVALUATIONS_PER_VARIABLE * dimensions:
            raise Finished
        return costs[-1]

    random = np.random.default_rng(seed)
    try:
        cma.fmin2(
            counted,
            lambda: random.uniform(-4, 4, dimensions),
            2,
            {"verbose": -9, "seed": seed},
            restarts=9,
            bipop=is_bipop,
        )
    except Finished:
        pass
    return min(costs)


def bbob(paco: str, instances: int) -> None:
    print("targets of 51 a run, and runs that reach all: paco, IPOP and BIPOP of pycma")
    for dimensions in DIMENSIONS:
        reached = []
        for number in range(1, 25):
            for instance in range(FIRST, FIRST + instances):
                problem = bbob_problem(number, dimensions, instance)
                options = {
                    "seed": 100 * instance + number,
                    "evaluations": EVALUATIONS_PER_VARIABLE * dimensions,
                    "target": problem.best_value() + TARGETS[-1],
                }
                served = ["bbob", number, dimensions, instance]
                costs = [solve(paco, served, [(-5, 5)] * dimensions, options)["cost"]]
                for is_bipop in (False, True):
                    costs.append(pycma(problem, dimensions, options["seed"], is_bipop))
                bars = problem.best_value() + TARGETS
                reached.append([np.sum(cost <= bars) for cost in costs])
        table = np.array(reached)
        finished = np.sum(table == len(TARGETS), axis=0)
        print(f"{dimensions:2} variables:", table.sum(axis=0), finished, flush=True)


def main() -> None:
    match sys.argv[1:]:
        case ["serve", "cec2006", number, seed]:
            serve(Constrained(int(number), int(seed)).values)
        case ["serve", "bbob", *words]:
            problem = bbob_problem(*map(int, words))
            serve(lambda point: [problem(point)])
        case [paco, "cec2006", *count]:
            numbers = [number for number in range(1, 25) if number not in (20, 22)]
            cec2006(paco, numbers, int(*count or ["10"]), 10_000, 1e-3)
        case [paco, "g2", *count]:
            cec2006(paco, [2], int(*count or ["10"]), 200_000, 1e-2)
        case [paco, "bbob", *count]:
            bbob(paco, int(*count or ["3"]))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
