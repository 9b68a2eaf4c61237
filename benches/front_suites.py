"""The default for fronts beside pymoo's NSGA-III, under constraints and in many objectives.

python benches/front_suites.py PACO [--seeds N] [--only REGEX] [--cache DIR]

It needs moocore and pymoo. paco gets each variable, objective and constraint of MW,
C-DTLZ and DTLZ in a random unit from 1e-6 to 1e6. pymoo gets them as they are.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import moocore
import numpy as np
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.problems.many import cdtlz
from pymoo.util.ref_dirs import get_reference_directions

Array = Any
EVALUATIONS = 30_000
# For each number of objectives, the partitions of the outer and the inner layer of
# NSGA-III's directions. They give it 91 to 156 members, where paco has 100.
LAYERS = {2: [99], 3: [12], 4: [7], 5: [5], 6: [4, 1], 7: [3, 2], 8: [3, 2]}


@dataclass
class Case:
    """A problem of pymoo's, and perhaps the same as formulas in x1, x2 and so on."""

    problem: Any
    # Those of the true front; if unknown, of all the runs together.
    ideal: Array = None
    nadir: Array = None
    objectives: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    distance: str = ""


def shape(count: int, kept: str, turned: str) -> list[str]:
    """The objectives of DTLZ's kind, from two functions of a variable `@`."""

    def objective(last: int) -> str:
        factors = [kept] * last + [turned] * (last < count - 1)
        return "g*" + "*".join(
            f.replace("@", f"x{i}") for i, f in enumerate(factors, 1)
        )

    return [objective(last) for last in reversed(range(count))]


def sphere(count: int, power: int = 1) -> list[str]:
    return shape(count, f"cos(@^{power}*pi/2)", f"sin(@^{power}*pi/2)")


def dtlz(number: int, count: int) -> Case:
    size = count + (4 if number == 1 else 9)
    term = "100*(1 + (@-0.5)^2 - cos(20*pi*(@-0.5)))" if number % 2 else "(@-0.5)^2"
    distance = "1+" + "+".join(
        term.replace("@", f"x{i}") for i in range(count, size + 1)
    )
    objectives = sphere(count, 100 if number == 4 else 1)
    if number == 1:
        objectives = ["0.5*" + text for text in shape(count, "@", "(1-@)")]
    problem = get_problem(f"dtlz{number}", n_var=size, n_obj=count)
    return Case(problem, 0, 0.5 if number == 1 else 1, objectives, [], distance)


def constrained_dtlz() -> dict[str, Case]:
    total, square, each = "(f1+f2+f3)", "(f1^2+f2^2+f3^2)", ["f1", "f2", "f3"]
    caps = f"{square} + 0.84 - 2*max(f1, f2, f3, {total}/sqrt(3))"
    cases = {}
    for kind, number, nadir, constraints in [
        (1, 1, 0.5, ["f3/0.6 + (f1+f2)/0.5 - 1"]),
        (1, 3, 1, [f"({square} - 16)*(81 - {square})"]),
        (2, 2, 1, [caps]),
        (3, 1, 1, [f"1 - {f} - {total}" for f in each]),
        (3, 4, 2, [f"1 + 0.75*{f}^2 - {square}" for f in each]),
    ]:
        case = cases[f"c{kind}-dtlz{number}"] = dtlz(number, 3)
        case.problem = getattr(cdtlz, f"C{kind}DTLZ{number}")(case.problem.n_var, 3)
        case.nadir, case.constraints = nadir, constraints
    return cases


def mw_distance(kind: int, count: int) -> str:
    def term(i: int) -> str:
        if kind == 1:
            return f"1 - exp(-10*(x{i + 1}^{15 - count} - 0.5 - {i}/30)^2)"
        z = f"(1 - exp(-10*(x{i + 1} - {i}/15)^2))"
        if kind == 2:
            return f"{z}^2/150 + 1.5 - 1.5*cos(2*pi*{z})"
        return f"2*(x{i + 1} + (x{i} - 0.5)^2 - 1)^2"

    return "1+" + "+".join(map(term, range(count - 1, 15)))


def mw() -> dict[str, Case]:
    along, angle, square = "sqrt(2)*(f2-f1)", "atan2(f2, f1)", "(f1^2+f2^2)"
    fold = f"sin(6*(pi/2 - 2*abs({angle} - pi/4))^3)"
    spike, ball = f"cos(6*{angle}^4)^10", "(f1^2+f2^2+f3^2)"

    def arc(square: float) -> list[str]:
        return ["g*x1", f"g*sqrt(max(0, {square} - x1^2))"]

    def bow(height: float, bend: float) -> str:
        return f"({height} - {bend}*f1^2 - f2)"

    def wave(height: float, slope: float, period: float) -> str:
        return (
            f"({height} - {slope}*f1 - f2 + 0.08*sin(2*pi*(f2/{height} - f1/{period})))"
        )

    def step(fall: str) -> str:
        return f"(5 - ({fall}) - 0.5*sin(3*pi*f1) - f2)"

    def both(text: str) -> str:
        text += " - 1.5*sin(1.1*pi*@^2)"
        return f"({text.replace('@', 'x1')} + {text.replace('@', 'x2')})/2"

    # The kind of distance, the ideal, the nadir, the objectives and the constraints.
    rows: list[tuple[int, Array, Array, list[str], list[str]]] = [
        (1, [0, 0.15], 1, ["x1", "g - 0.85*x1"], [f"f1+f2-1 - 0.5*sin(2*pi*{along})^8"]),
        (2, 0, 1, ["x1", "g - x1"], [f"f1+f2-1 - 0.5*sin(3*pi*{along})^8"]),
        (3, 0, 1, ["x1", "g - x1"], [
            f"f1+f2-1.05 - 0.45*sin(0.75*pi*{along})^6",
            f"0.85-f1-f2 + 0.3*sin(0.75*pi*{along})^2"]),
        (1, 0, 1, shape(3, "(1-@)", "@"), ["f1+f2+f3-1 - 0.4*sin(2.5*pi*(f3-f1-f2))^8"]),
        (1, 0, 1, arc(1), [
            f"{square} - (1.7 - 0.2*sin(2*{angle}))^2",
            f"(1 + 0.5*{fold})^2 - {square}",
            f"(1 - 0.45*{fold})^2 - {square}"]),
        (2, 0, 1.1, arc(1.1 * 1.1), [f"(f1/(1 + 0.15*{spike}))^2 + (f2/(1 + 0.75*{spike}))^2 - 1"]),
        (3, 0, 1.15, arc(1), [
            f"{square} - (1.2 + 0.4*sin(4*{angle})^16)^2",
            f"(1.15 - 0.2*sin(4*{angle})^8)^2 - {square}"]),
        (2, 0, 1, sphere(3), [f"{ball} - (1.25 - 0.5*sin(6*atan2(f3, hypot(f1, f2)))^2)^2"]),
        (1, 0, 1, ["g*x1", "g*(1 - x1^0.6)"], [
            f"min({bow(1, 0.64)}*{bow(1, 0.36)}, (1.35^2 - (f1+0.35)^2 - f2)*(1.15^2 - (f1+0.15)^2 - f2))"]),
        (2, [0.23, 0], [1, 1.57], ["g*x1^15", "g*(1 - x1^30)"], [
            f"-{bow(2, 4)}*{bow(2, 8)}", f"{bow(2, 2)}*{bow(2, 16)}", f"{bow(1, 1)}*{bow(1.2, 1.2)}"]),
        (3, 0, [2.06, 2.04], arc(2), [
            f"-{bow(3, 1)}*{bow(3, 2)}", f"{bow(3, 0.625)}*{bow(3, 7)}",
            f"-{bow(1.62, 0.18)}*{bow(1.125, 0.125)}", f"{bow(2.07, 0.23)}*{bow(0.63, 0.07)}"]),
        (1, 0, [1.31, 1], ["g*x1", "g*(0.85 - 0.8*x1 - 0.08*abs(sin(3.2*pi*x1)))"], [
            f"-{wave(1, 0.625, 1.6)}*{wave(1.4, 0.875, 1.6)}",
            f"{wave(1, 0.8, 1.5)}*{wave(1.8, 1.125, 1.6)}"]),
        (2, 0, [1.52, 4], ["g*x1", "g*(5 - exp(x1) - 0.5*abs(sin(3*pi*x1)))"], [
            f"-{step('1 + f1 + f1^2/2')}*{step('1 + 0.7*f1')}",
            f"{step('exp(f1)')}*{step('1 + 0.4*f1')}"]),
        (3, [0, 0, 0.94], [1.5, 1.5, 5], ["x1", "x2", "g*" + both("6 - exp(@)")], [
            "f3 - " + both("5.1 - @ - @^2/2")]),
    ]  # fmt: skip
    return {
        f"mw{number}": Case(
            get_problem(f"mw{number}"), *row[1:], mw_distance(row[0], len(row[3]))
        )
        for number, row in enumerate(rows, 1)
    }


def cases() -> dict[str, Case]:
    many = {f"dtlz{n}-{m}": dtlz(n, m) for m in range(4, 9) for n in range(1, 5)}
    others = {
        f"wfg{n}-{m}": Case(
            get_problem(f"wfg{n}", n_var=24, n_obj=m), 0, np.arange(1, m + 1) * 2
        )
        for n, m in [(1, 3), (2, 5), (4, 5), (9, 3)]
    }
    others |= {f"dascmop{n}": Case(get_problem(f"dascmop{n}", 5)) for n in (1, 5)}
    others |= {
        n: Case(get_problem(n)) for n in ("ctp2", "ctp8", "welded_beam", "carside")
    }
    return mw() | constrained_dtlz() | many | others


def serve(name: str) -> None:
    """Computes a problem that has no formulas for paco, a line for each point."""
    problem = cases()[name].problem
    for line in sys.stdin:
        values = problem.evaluate(
            np.array(line.split(), float), return_values_of=["F", "G"]
        )
        print(*np.hstack(values), flush=True)


def ours(options: Any, name: str, case: Case, seed: int) -> Array:
    problem, random = case.problem, np.random.default_rng(seed)
    units, words = np.ones(problem.n_var), []

    def unit() -> float:
        return float(10 ** random.uniform(-6, 6))

    if case.objectives:
        units = np.array([unit() for _ in units])
        for i, size in enumerate(units, 1):
            words += [f"--define=x{i} = v{i}/{size}"]
        words += [f"--define=g = {case.distance}"]
        for i, text in enumerate(case.objectives, 1):
            words += [f"--define=f{i} = {text}", f"--minimize=cost{i} = {unit()}*f{i}"]
        words += [f"--subject-to={unit()}*({text}) <= 0" for text in case.constraints]
    else:
        words += ["--command", shlex.join([sys.executable, __file__, "--serve", name])]
        words += ["--objectives", ",".join(["min"] * problem.n_obj)]
        words += ["--constraints", str(problem.n_ieq_constr)]
    for i, (low, high) in enumerate(
        zip(problem.xl * units, problem.xu * units, strict=True), 1
    ):
        words += ["--variable", f"v{i}={low:.17e}..{high:.17e}"]
    words += ["--seed", str(seed), "--evaluations", str(EVALUATIONS), "--threads", "1"]
    run = subprocess.run(
        [options.paco, "solve", *words, "--json"], check=False, capture_output=True
    )
    assert run.returncode in (0, 1), run.stderr
    points = [found["solution"] for found in json.loads(run.stdout)["solutions"]]
    if not points:
        return np.empty((0, problem.n_obj))
    # pymoo judges the points, so a wrong formula could only do paco harm.
    inside = np.clip(np.array(points) / units, problem.xl, problem.xu * (1 - 1e-15))
    costs, constraints = problem.evaluate(inside, return_values_of=["F", "G"])
    return costs[(constraints <= 1e-9).all(axis=1)]


def theirs(options: Any, name: str, case: Case, seed: int) -> Array:
    kept = options.cache and options.cache / f"nsga3-{name}-{seed}.npy"
    if kept and kept.exists():
        return np.load(kept)
    count = case.problem.n_obj
    layers = [
        get_reference_directions(
            "das-dennis", count, n_partitions=parts, scaling=0.5**layer
        )
        for layer, parts in enumerate(LAYERS[count])
    ]
    algorithm = NSGA3(np.vstack(layers))
    members = minimize(case.problem, algorithm, ("n_eval", EVALUATIONS), seed=seed).pop
    front = members.get("F")[members.get("feas")]
    if kept:
        np.save(kept, front)
    return front


def volume(front: Array, ideal: Array, nadir: Array) -> float:
    """As a share of the box that reaches a tenth beyond the nadir."""
    points = (front - ideal) / (np.array(nadir) - ideal) / 1.1
    points, reference = points[(points < 1).all(axis=1)], np.ones(front.shape[1])
    if len(points) == 0:
        return 0.0
    measure = moocore.hypervolume if len(reference) < 7 else moocore.hv_approx
    return float(measure(points, ref=reference))


def compare(options: Any) -> None:
    print("problem", "paco", "NSGA-III", sep="\t")
    seeds = range(1, options.seeds + 1)
    for name, case in cases().items():
        if not re.search(options.only, name):
            continue
        sides = [
            [run(options, name, case, seed) for seed in seeds] for run in (ours, theirs)
        ]
        if case.ideal is None:
            best = moocore.filter_dominated(np.vstack(sides[0] + sides[1]))
            case.ideal, case.nadir = best.min(axis=0), best.max(axis=0)
        volumes = [
            [volume(at, case.ideal, case.nadir) for at in side] for side in sides
        ]
        print(
            name, *(f"{np.median(side):.4f}" for side in volumes), sep="\t", flush=True
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2])
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paco")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--only", default="", help="a pattern for the problems' names")
    parser.add_argument("--cache", type=Path, help="a folder that keeps pymoo's fronts")
    compare(parser.parse_args())
