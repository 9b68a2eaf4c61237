"""Fronts under an equality, beside the same problems with the equality solved by hand.

python benches/front_equalities.py PACO [SEEDS]    needs moocore
"""

import json
import subprocess
import sys
from typing import Any, NamedTuple

import moocore
import numpy as np

EVALUATIONS = 20_000


class Case(NamedTuple):
    """The equality ties a last variable, `z`, to the others."""

    variables: list[str]
    objectives: list[str]
    low: float
    high: float
    equality: str
    solved: str


CASES = {
    "can": Case(
        ["r=0.01..0.2"], ["2*pi*r*(r + z)", "r"], 0.001, 2,
        "pi*r^2*z == 3.3e-4", "3.3e-4/(pi*r^2)"),
    "resonance": Case(
        ["L=1e-6..1e-3"], ["L", "z"], 1e-12, 1e-9,
        "L*z == 1e-15", "1e-15/L"),
    "portfolio": Case(
        ["w[5]=0..1"], ["sum(i, 1, 5, (i*w[i])^2) + 36*z^2", "-sum(i, 1, 5, i*w[i]) - 6*z"], 0, 1,
        "sum(i, 1, 5, w[i]) + z == 1", "1 - sum(i, 1, 5, w[i])"),
    "sphere": Case(
        ["x=0..1", "y=0..1"], ["-x", "-y", "-z"], 0, 1,
        "x^2 + y^2 + z^2 == 1", "sqrt(1 - x^2 - y^2)"),
    "wave": Case(
        ["x=0..3", "y=-1..1"], ["x + y^2", "z"], -9, 9,
        "z + x - 0.3*sin(5*x) - y^2 == 0", "0.3*sin(5*x) + y^2 - x"),
    "zdt1": Case(
        ["x[9]=0..1"], ["x1", "z*(1 - sqrt(x1/z))"], 1, 10,
        "8*z == 8 + 9*sum(i, 2, 9, x[i])", "1 + 9*sum(i, 2, 9, x[i])/8"),
    "truss": Case(
        ["a[3]=0.1..5"], ["a1 + 2*a2 + 3*a3 + z", "1/a1 + 2/a2 + 1/a3 + 4/z"], 0.1, 5,
        "a1*z == a2*a3", "a2*a3/a1"),
}  # fmt: skip


def front(paco: str, case: Case, is_by_hand: bool, seed: int) -> Any:
    words = [f"--variable={text}" for text in case.variables]
    words += [f"--minimize=f{i} = {text}" for i, text in enumerate(case.objectives)]
    if is_by_hand:
        words += [f"--define=z = {case.solved}"]
        words += [f"--subject-to={case.low} <= z <= {case.high}"]
    else:
        words += [f"--variable=z={case.low}..{case.high}"]
        words += [f"--subject-to={case.equality}"]
    words += [f"--seed={seed}", f"--evaluations={EVALUATIONS}", "--json"]
    run = subprocess.run([paco, "solve", *words], check=True, capture_output=True)
    return np.array([point["costs"] for point in json.loads(run.stdout)["solutions"]])


def main(paco: str, seeds: str = "9") -> None:
    print("problem", "share of the median hypervolume by hand", sep="\t")
    for name, case in CASES.items():
        sides = [
            [front(paco, case, is_by_hand, seed) for seed in range(1, int(seeds) + 1)]
            for is_by_hand in (False, True)
        ]
        best = moocore.filter_dominated(np.vstack(sides[1]))
        reference = best.max(axis=0) + 0.1 * np.ptp(best, axis=0)
        ours, by_hand = (
            np.median([moocore.hypervolume(run, ref=reference) for run in side])
            for side in sides
        )
        print(name, f"{ours / by_hand:.4f}", sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
