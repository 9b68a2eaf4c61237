"""pycma's CMA-ES as an algorithm of a study. Each restart doubles its population (IPOP)."""

import json
import math
import sys

import cma
import numpy as np

task = json.loads(input())
problem = task["problem"]
if problem["kind"] != "function" or problem["objectives"] > 1:
    sys.exit("CMA-ES takes a function with one objective")
low, high = np.array(problem["bounds"], dtype=float).T
random = np.random.default_rng(task["seed"])


def evaluate(point: list[float]) -> tuple[float, float]:
    """The cost and the violation at a point of the unit box."""
    print("evaluate", *(low + np.array(point) * (high - low)), flush=True)
    answer = sys.stdin.readline()
    if not answer:
        # The budget is spent. paco knows the best point.
        sys.exit()
    cost, *constraints = map(float, answer.split())
    return cost, sum(max(value, 0) for value in constraints)


population = 4 + int(3 * math.log(problem["size"]))
while True:
    options = {
        "bounds": [0, 1],
        "popsize": population,
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": math.nan,
        "verbose": -9,
    }
    step = task["parameters"].get("sigma", 0.3)
    search = cma.CMAEvolutionStrategy(random.random(problem["size"]), step, options)
    while not search.stop():
        points = search.ask()
        values = [evaluate(point) for point in points]
        # Deb's rule: an infeasible point ranks after all feasible ones, by its violation.
        worst = max((cost for cost, excess in values if excess == 0), default=0)
        search.tell(
            points, [worst + excess if excess else cost for cost, excess in values]
        )
    population *= 2
