"""The Python package: its own time beside SciPy's and pycma's, large arrays, and threads.

python benches/package.py    needs paco, cma and scipy
"""

import os

# The peers' small matrices are fastest on one thread, and idle threads would count as CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import cma
import numpy as np
import paco
from scipy.optimize import differential_evolution

DIMENSIONS, EVALUATIONS, ROUNDS = 10, 30_000, 5
BOUNDS = [(-5.0, 5.0)] * DIMENSIONS


class Sphere:
    """A sum of squares that counts its points, which may be the columns of a matrix."""

    def __init__(self) -> None:
        self.points = 0

    def one(self, x: Any) -> Any:
        self.points += 1
        return x @ x

    def many(self, x: Any) -> Any:
        self.points += x.shape[1]
        return (x * x).sum(axis=0)


def ours(sphere: Sphere, vectorized: bool) -> None:
    f = sphere.many if vectorized else sphere.one
    paco.minimize(f, BOUNDS, vectorized=vectorized, evaluations=EVALUATIONS, seed=1)


def scipy(sphere: Sphere, vectorized: bool) -> None:
    differential_evolution(
        sphere.many if vectorized else sphere.one,
        BOUNDS,
        maxiter=EVALUATIONS // (15 * DIMENSIONS),
        tol=0,
        polish=False,
        vectorized=vectorized,
        updating="deferred",
        seed=1,
    )


def pycma(sphere: Sphere) -> None:
    options = {"verbose": -9, "verb_log": 0, "seed": 1, "maxfevals": EVALUATIONS}
    cma.CMAEvolutionStrategy(np.ones(DIMENSIONS), 2, options).optimize(sphere.one)


def overhead() -> None:
    runs: dict[str, Callable[[Sphere], None]] = {
        "paco": partial(ours, vectorized=False),
        "SciPy": partial(scipy, vectorized=False),
        "pycma": pycma,
        "paco, vectorised": partial(ours, vectorized=True),
        "SciPy, vectorised": partial(scipy, vectorized=True),
    }
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            sphere, began = Sphere(), time.process_time()
            run(sphere)
            times[name].append((time.process_time() - began) / sphere.points)
    for name, each in times.items():
        print(f"{name:18} {1e6 * np.median(each):6.2f} µs of CPU an evaluation")


def seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def arrays() -> None:
    """The report's own times are the library's, so the rest is what Python adds."""
    random = np.random.default_rng(1)
    points = random.uniform(0, 1e6, (100_000, 2))
    few = points[:5000]
    matrix = np.hypot(*(few[:, None] - few).T).round().astype(np.int64)
    for name, given in [("points", points), ("matrix", matrix)]:
        keyword: dict[str, Any] = {name: given}
        made, tour = seconds(partial(paco.Tsp, **keyword))
        whole, result = seconds(partial(paco.solve, tour, iterations=1, threads=1))
        inside = result.setup_seconds + result.seconds
        print(
            f"{name} {given.shape}: the problem in {made:.3f} s, then one iteration in "
            f"{whole:.3f} s, of which the library takes {inside:.3f} s"
        )


def threads() -> None:
    random = np.random.default_rng(2)
    tour = paco.Tsp(points=random.uniform(0, 1e6, (2000, 2)))

    def solve(_: int) -> None:
        paco.solve(tour, seed=1, iterations=300, threads=1)

    def at_once(count: int) -> None:
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(solve, range(count)))

    pairs = [[seconds(partial(at_once, n))[0] for n in (1, 2)] for _ in range(ROUNDS)]
    one, two = np.median(pairs, axis=0)
    print(f"one problem in {one:.2f} s, and two on two threads in {two:.2f} s")


if __name__ == "__main__":
    overhead()
    arrays()
    threads()
