"""Prints the seconds that a Python library takes to read a feature's input and do its work."""

import sys
import time
from collections.abc import Callable

import moocore
import tsplib95
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem


def points(path: str) -> object:
    return moocore.read_datasets(path)[:, :-1]


def attainment() -> object:
    runs = moocore.read_datasets("runs.txt")
    return moocore.eaf(runs[:, :-1], sets=runs[:, -1], percentiles=[50])


def front(variables: str, evaluations: str) -> object:
    problem = get_problem("zdt1", n_var=int(variables))
    return minimize(problem, NSGA2(), ("n_eval", int(evaluations)), seed=1)


WORK: dict[str, Callable[..., object]] = {
    "eval": lambda path: tsplib95.load(path).trace_canonical_tour(),
    "hypervolume": lambda: moocore.hypervolume(points("front.txt"), ref=[2, 2, 2]),
    "epsilon": lambda: moocore.epsilon_additive(
        points("front.txt"), ref=points("best.txt")
    ),
    "igd": lambda: moocore.igd_plus(points("front.txt"), ref=points("best.txt")),
    "attainment": attainment,
    "front": front,
}

began = time.perf_counter()
WORK[sys.argv[1]](*sys.argv[2:])
print(time.perf_counter() - began)
