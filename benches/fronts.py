"""Fronts beside pymoo, pygmo and the thesis's algorithms.

python benches/fronts.py PACO quality [--evaluations N] [--seeds N] [--cache DIR]
python benches/fronts.py PACO constraints
python benches/fronts.py PACO speed [--moors PROGRAM]
python benches/fronts.py PACO tours --tsplib DIR

It needs moocore and pymoo, and pygmo for `speed`. PROGRAM takes a seed and a number of
generations, runs moors on ZDT1, and prints its seconds and then a line for each point.
"""

import argparse
import json
import math
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moocore
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import ElementwiseProblem, Problem
from pymoo.optimize import minimize
from pymoo.problems import get_problem

Array = Any
PEER_SIZE = 100
# Each is about 0.008 short of the best hypervolume of 100 points.
ZDT_TARGETS = {1: 0.864, 2: 0.531, 3: 1.321, 4: 0.864}


def poloni(x: Array, y: Array) -> list[Array]:
    def waves(x: Array, y: Array) -> Array:
        first = 0.5 * np.sin(x) - 2 * np.cos(x) + np.sin(y) - 1.5 * np.cos(y)
        return first + 1j * (
            1.5 * np.sin(x) - np.cos(x) + 2 * np.sin(y) - 0.5 * np.cos(y)
        )

    return [1 + abs(waves(1, 2) - waves(x, y)) ** 2, (x + 3) ** 2 + (y + 1) ** 2]


def fonseca(x: Array, y: Array) -> list[Array]:
    return [1 - np.exp(-((x - c) ** 2) - (y - c) ** 2) for c in (0.5**0.5, -(0.5**0.5))]


def kursawe(x: Array, y: Array) -> list[Array]:
    second = sum(abs(v) ** 0.8 + 5 * np.sin(v) ** 3 for v in (x, y))
    return [-10 * np.exp(-0.2 * np.hypot(x, y)), second]


def viennet3(x: Array, y: Array) -> list[Array]:
    r = x * x + y * y
    second = (3 * x - 2 * y + 4) ** 2 / 8 + (x - y + 1) ** 2 / 27 + 15
    return [r / 2 + np.sin(r), second, 1 / (r + 1) - 1.1 * np.exp(-r)]


def deb(x: Array, y: Array) -> list[Array]:
    g = 1 + 10 * y
    return [x, g * (1 - (x / g) ** 2 - x / g * np.sin(8 * np.pi * x))]


def viennet2(x: Array, y: Array) -> list[Array]:
    return [
        (x - 2) ** 2 / 2 + (y + 1) ** 2 / 13 + 3,
        (x + y - 3) ** 2 / 36 + (y - x + 2) ** 2 / 8 - 17,
        (x + 2 * y - 1) ** 2 / 175 + (2 * y - x) ** 2 / 17 - 13,
    ]


class Mop(Problem):  # type: ignore[misc]
    def __init__(
        self, size: int, low: float, high: float, costs: Callable[..., Array]
    ) -> None:
        super().__init__(n_var=size, n_obj=len(costs(*[0.0] * size)), xl=low, xu=high)
        self.costs = costs

    def _evaluate(self, x: Array, out: dict[str, Array], *_: Any, **__: Any) -> None:
        out["F"] = np.column_stack(self.costs(*x.T))


# Each problem with its reference point, a little beyond the true front.
PROBLEMS = {
    "mop1": (Mop(1, -1e5, 1e5, lambda x: [x**2, (x - 2) ** 2]), [4.4, 4.4]),
    "mop2": (Mop(2, -4, 4, fonseca), [1.1, 1.1]),
    "mop3": (Mop(2, -np.pi, np.pi, poloni), [18.5, 27.5]),
    "mop4": (Mop(2, -5, 5, kursawe), [-6, 1]),
    "mop5": (Mop(2, -3, 3, viennet3), [9, 17.25, 0.21]),
    "mop6": (Mop(2, 0, 1, deb), [0.9, 1.15]),
    "mop7": (Mop(2, -4, 4, viennet2), [4.4, -16.4, -11.9]),
    **{f"zdt{n}": (get_problem(f"zdt{n}"), [1.1, 1.1]) for n in (1, 2, 3, 4)},
    "dtlz2": (get_problem("dtlz2", n_var=12, n_obj=3), [1.1, 1.1, 1.1]),
}

PROGRAM = """
import sys
from math import *
for line in sys.stdin:
    x = [*map(float, line.split())]
    print(*eval(sys.argv[1]), flush=True)
"""


class Constrained(ElementwiseProblem):  # type: ignore[misc]
    """`text` is Python for two objectives of `x`, then constraints that are met at 0 or less."""

    def __init__(self, low: list[float], high: list[float], text: str) -> None:
        self.text = f"({text})"
        self.code = compile(self.text, "text", "eval")
        count = len(self.values(high)) - 2
        bounds = {"xl": np.array(low), "xu": np.array(high)}
        super().__init__(n_var=len(low), n_obj=2, n_ieq_constr=count, **bounds)

    def values(self, x: Array) -> Array:
        return eval(self.code, {**vars(math), "x": x})

    def _evaluate(self, x: Array, out: dict[str, Array], *_: Any, **__: Any) -> None:
        values = list(self.values(x))
        out["F"], out["G"] = values[:2], values[2:]


BNH = """4*(x[0]**2 + x[1]**2), (x[0]-5)**2 + (x[1]-5)**2,
    (x[0]-5)**2 + x[1]**2 - 25, 7.7 - (x[0]-8)**2 - (x[1]+3)**2"""
TNK = """x[0], x[1], 1 + 0.1*cos(16*atan2(x[0], x[1])) - x[0]**2 - x[1]**2,
    (x[0]-0.5)**2 + (x[1]-0.5)**2 - 0.5"""
SRN = """2 + (x[0]-2)**2 + (x[1]-1)**2, 9*x[0] - (x[1]-1)**2,
    x[0]**2 + x[1]**2 - 225, x[0] - 3*x[1] + 10"""
CONSTR = "x[0], (1 + x[1]) / x[0], 6 - x[1] - 9*x[0], 1 + x[1] - 9*x[0]"
OSY = """-25*(x[0]-2)**2 - (x[1]-2)**2 - (x[2]-1)**2 - (x[3]-4)**2 - (x[4]-1)**2,
    x[0]**2 + x[1]**2 + x[2]**2 + x[3]**2 + x[4]**2 + x[5]**2,
    2 - x[0] - x[1], x[0] + x[1] - 6, x[1] - x[0] - 2, x[0] - 3*x[1] - 2,
    (x[2]-3)**2 + x[3] - 4, 4 - (x[4]-3)**2 - x[5]"""
CONSTRAINED = {
    "bnh": (Constrained([0, 0], [5, 3], BNH), [150, 55]),
    "tnk": (Constrained([0, 0], [np.pi, np.pi], TNK), [1.2, 1.2]),
    "srn": (Constrained([-20, -20], [20, 20], SRN), [250, 25]),
    "constr": (Constrained([0.1, 0], [1, 5], CONSTR), [1.1, 10]),
    "osy": (
        Constrained([0, 0, 1, 0, 1, 0], [10, 10, 5, 6, 5, 10], OSY),
        [0, 85],
    ),
}
PEER_SIZES = (10, 20, 40, 100)


def solve(options: Any, seed: int, evaluations: int, *words: str) -> tuple[Array, Any]:
    """paco's front as costs to minimise, and its whole report."""
    budget = ["--seed", str(seed), "--evaluations", str(evaluations), "--threads", "1"]
    command = [options.paco, "solve", *words, *budget, "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    signs = [-1 if name.startswith("max:") else 1 for name in report["objectives"]]
    return np.array([found["costs"] for found in report["solutions"]]) * signs, report


def pymoo_front(
    options: Any, name: str, seed: int, evaluations: int, size: int
) -> Array:
    kept = options.cache and options.cache / f"{name}-{seed}-{evaluations}-{size}.npy"
    if kept and kept.exists():
        return np.load(kept)
    problem = {**PROBLEMS, **CONSTRAINED}[name][0]
    front = minimize(
        problem, NSGA2(pop_size=size), ("n_eval", evaluations), seed=seed
    ).F
    if front is None:
        front = np.empty((0, problem.n_obj))
    if kept:
        np.save(kept, front)
    return front


def median(fronts: list[Array], reference: Array) -> float:
    return float(
        np.median([moocore.hypervolume(front, ref=reference) for front in fronts])
    )


def quality(options: Any) -> None:
    seeds, evaluations = range(1, options.seeds + 1), options.evaluations
    print("problem", *options.algorithms, "pymoo", sep="\t")
    for name, (problem, reference) in PROBLEMS.items():
        columns = []
        for algorithm in options.algorithms:
            words = ["--function", name, "--algorithm", *algorithm.split()]
            runs = [solve(options, seed, evaluations, *words) for seed in seeds]
            for front, report in runs:
                points = np.array([found["solution"] for found in report["solutions"]])
                assert len(front) <= PEER_SIZE and np.allclose(
                    problem.evaluate(points), front
                )
            columns.append([front for front, _ in runs])
        columns.append(
            [pymoo_front(options, name, seed, evaluations, PEER_SIZE) for seed in seeds]
        )
        print(
            name, *(f"{median(fronts, reference):.5f}" for fronts in columns), sep="\t"
        )


def constraints(options: Any) -> None:
    seeds = range(1, options.seeds + 1)
    print("problem", "paco", *(f"pymoo, {size}" for size in PEER_SIZES), sep="\t")
    for name, (problem, reference) in CONSTRAINED.items():
        words = ["--command", shlex.join([sys.executable, "-c", PROGRAM, problem.text])]
        words += ["--objectives", "min,min", "--constraints", str(problem.n_ieq_constr)]
        for index, (low, high) in enumerate(zip(*problem.bounds(), strict=True)):
            words += ["--variable", f"x{index}={low}..{high}"]
        runs = [solve(options, seed, 500, *words) for seed in seeds]
        for _, report in runs:
            for found in report["solutions"]:
                assert max(problem.values(found["solution"])[2:]) <= 0
        columns = [[front for front, _ in runs]]
        columns += [
            [pymoo_front(options, name, s, 500, n) for s in seeds] for n in PEER_SIZES
        ]
        print(
            name, *(f"{median(fronts, reference):.5f}" for fronts in columns), sep="\t"
        )


def speed(options: Any) -> None:
    """The seconds of the shortest run that reaches each target, in steps of 10%."""
    for number, target in ZDT_TARGETS.items():
        race(options, number, target)


def race(options: Any, number: int, target: float) -> None:
    import pygmo

    def ours(seed: int, evaluations: int) -> tuple[Array, float]:
        front, report = solve(options, seed, evaluations, "--function", f"zdt{number}")
        return front, report["setup_seconds"] + report["seconds"]

    def with_pygmo(seed: int, evaluations: int) -> tuple[Array, float]:
        size = PROBLEMS[f"zdt{number}"][0].n_var
        began = time.perf_counter()
        population = pygmo.population(pygmo.zdt(number, size), PEER_SIZE, seed=seed)
        algorithm = pygmo.nsga2(
            gen=evaluations // PEER_SIZE - 1, m=1 / size, eta_m=20, seed=seed
        )
        front = pygmo.algorithm(algorithm).evolve(population).get_f()
        return front, time.perf_counter() - began

    def with_moors(seed: int, evaluations: int) -> tuple[Array, float]:
        command = [options.moors, str(seed), str(evaluations // PEER_SIZE - 1)]
        lines = subprocess.run(
            command, check=True, capture_output=True
        ).stdout.splitlines()
        return np.loadtxt(lines[1:]), float(lines[0])

    solvers = {"paco": ours, "pygmo": with_pygmo}
    if number == 1 and options.moors:
        solvers["moors"] = with_moors
    for name, run in solvers.items():
        results = []
        for seed in range(1, options.seeds + 1):
            evaluations = 2000
            while evaluations < 200_000:
                front, seconds = run(seed, evaluations)
                if moocore.hypervolume(front, ref=[1.1, 1.1]) >= target:
                    break
                evaluations = int(round(evaluations * 1.1, -2))
            results.append((evaluations, seconds))
        needed, seconds = np.median(results, axis=0)
        print(f"zdt{number}\t{name}\t{needed:.0f} evaluations\t{seconds:.4f} s")


def tours(options: Any) -> None:
    files = [str(options.tsplib / f"kro{letter}100.tsp") for letter in "AB"]
    print("algorithm\tevaluations\thypervolume/1e10\tworst ends")
    for algorithm, evaluations in [
        ("front", 2000),
        ("front --local-search 2-opt", 2000),
        ("cpaco-motsp --local-search lin-kernighan", 2000),
        ("cpaco-motsp --local-search 2-opt", 2000),
        ("front --local-search none", 50_000),
    ]:
        words = [*files, "--algorithm", *algorithm.split()]
        seeds = range(1, options.seeds + 1)
        fronts = [solve(options, seed, evaluations, *words)[0] for seed in seeds]
        volume = median(fronts, [180_000] * 2) / 1e10
        ends = np.max([front.min(axis=0) for front in fronts], axis=0)
        print(algorithm, evaluations, f"{volume:.4f}", ends, sep="\t", flush=True)


if __name__ == "__main__":
    benches = {bench.__name__: bench for bench in (quality, constraints, speed, tours)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paco")
    parser.add_argument("bench", choices=benches)
    parser.add_argument("--seeds", type=int, default=11)
    parser.add_argument("--evaluations", type=int, default=20_000)
    parser.add_argument(
        "--algorithms", nargs="+", default=["front", "paco-mofo", "nsga-ii"]
    )
    parser.add_argument("--cache", type=Path, help="a folder that keeps pymoo's fronts")
    parser.add_argument("--moors")
    parser.add_argument("--tsplib", type=Path)
    arguments = parser.parse_args()
    benches[arguments.bench](arguments)
