"""The two applications, on generated data.

python benches/applications.py PACO antennas|allocation|exact|large [--seeds N] [--instances N]

It needs moocore and scipy. Least squares and the true fronts are computed here, from the files.
"""

import argparse
import csv
import itertools
import json
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import moocore
import numpy as np
from scipy.stats import mannwhitneyu

Array = Any
# No parameter was chosen on instances from this seed on.
FIRST = 1001
# The hypervolume's reference point, in each scaled objective.
REFERENCE = 1.1


def paco(options: Any, words: str) -> Any:
    command = [options.paco.resolve(), *words.split(), "--json"]
    done = subprocess.run(command, capture_output=True, cwd=options.folder, check=False)
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout)


def solve(options: Any, words: str, seed: int, evaluations: int) -> Any:
    return paco(
        options, f"solve {words} --seed {seed} --evaluations {evaluations} --threads 1"
    )


def seconds(runs: list[Any]) -> list[float]:
    return [run["setup_seconds"] + run["seconds"] for run in runs]


def least_rms(path: Path) -> float:
    rows = list(
        csv.DictReader(row for row in path.read_text().splitlines() if row[0] != "#")
    )
    misfits = []
    for baseline in {row["baseline"] for row in rows}:
        own = [row for row in rows if row["baseline"] == baseline]
        time, x, y, z, delay = (
            np.array([float(row[name]) for row in own])
            for name in ("time", "sx", "sy", "sz", "delay_ns")
        )
        band = np.array([row["band"] == "X" for row in own])
        terms = np.column_stack([x, y, z, band, ~band, time, time**2])
        misfits.append(terms @ np.linalg.lstsq(terms, delay)[0] - delay)
    return float(np.sqrt(np.mean(np.hstack(misfits) ** 2)))


def antennas(options: Any) -> None:
    thesis = "-a crowding --set selection=rank --set setting=greedy"
    print("run\tmedian excess\tworst\tslowest s\tposition miss / standard error, rms")
    for words in [
        "",
        "--set formulation=relative",
        "--set formulation=full",
        f"{thesis} --set formulation=full",
        f"{thesis} --set formulation=relative",
        thesis,
        f"{thesis} --set narrow=true",
        f"{thesis} --set narrow=true --set shifts=9",
    ]:
        runs, excesses, misses = [], [], []
        for seed in range(FIRST, FIRST + options.instances):
            planted = paco(options, f"generate antenna --seed {seed} -o a.csv")[
                "planted"
            ]
            runs.append(solve(options, f"a.csv {words}", seed, 100_000))
            excesses.append(runs[-1]["cost"] / least_rms(options.folder / "a.csv") - 1)
            for found, truth in zip(
                runs[-1]["corrections"], np.ravel(planted[1:]), strict=True
            ):
                if found["unit"] == "m":
                    misses.append((found["value"] - truth) / found["error"])
        figures = np.median(excesses), max(excesses), max(seconds(runs)), np.std(misses)
        print(words or "default", *(f"{figure:.3g}" for figure in figures), sep="\t")


def front(run: Any) -> Array:
    return np.array([found["costs"] for found in run["solutions"]]).reshape(-1, 4)


def hypervolumes(fronts: list[Array]) -> Array:
    """Each objective is scaled by the best points of all these fronts."""
    best = moocore.filter_dominated(np.vstack(fronts))
    low, span = best.min(axis=0), np.maximum(np.ptp(best, axis=0), 1e-9)
    scaled = ((points - low) / span for points in fronts)
    return np.array([moocore.hypervolume(at, ref=[REFERENCE] * 4) for at in scaled])


def allocation(options: Any) -> None:
    for instance in range(FIRST, FIRST + options.instances):
        paco(options, f"generate allocation --seed {instance} -o a.toml")
        seeds = range(1, options.seeds + 1)
        runs = {
            name: [solve(options, f"a.toml -a {name}", seed, 20_000) for seed in seeds]
            for name in options.algorithms
        }
        every = hypervolumes([front(run) for own in runs.values() for run in own])
        volumes = dict(zip(runs, every.reshape(len(runs), -1), strict=True))
        print(f"instance {instance}\tfeasible\tmedian\tslowest s\tp against each")
        for name, own in runs.items():
            feasible = sum(bool(run["solutions"]) for run in own)
            tests = (
                f"{mannwhitneyu(volumes[name], v).pvalue:.1g}" for v in volumes.values()
            )
            middle, slowest = np.median(volumes[name]), max(seconds(own))
            print(name, feasible, f"{middle:.3f}", f"{slowest:.3f}", *tests, sep="\t")


def outcome(network: Any, on: dict[str, str]) -> list[float] | None:
    """The objectives of a feasible allocation of a generated network."""
    cost = standby = suppliers = 0.0
    held: dict[str, list[Any]] = {u["name"]: [] for u in network["units"]}
    for part in network["components"]:
        held[on[part["name"]]].append(part)
    for unit in network["units"]:
        for kind, most in unit["resources"].items():
            if sum(part["needs"][kind] for part in held[unit["name"]]) > most:
                return None
    for rule in network.get("constraints", []):
        ((kind, names),) = rule.items()
        if len({on[name] for name in names}) != (
            1 if kind == "together" else len(names)
        ):
            return None
    for unit in network["units"]:
        name, parts = unit["name"], held[unit["name"]]
        if any(name not in part.get("units", [name]) for part in parts):
            return None
        cost += unit["cost"] * bool(parts) + sum(part["costs"][name] for part in parts)
        standby += unit["standby"] * any(part.get("always_active") for part in parts)
        choices = itertools.product(*(part["suppliers"] for part in parts))
        suppliers += min(len(set(choice)) for choice in choices)
    load = sum(s["load"] for s in network["signals"] if on[s["from"]] != on[s["to"]])
    return [round(value, 6) for value in (cost, load, standby, suppliers / len(held))]


def exact(options: Any) -> None:
    print("components\tunits\ttrue fronts\truns")
    for size, count in [(10, 3), (8, 4), (12, 3)]:
        hits = []
        for instance in range(FIRST, FIRST + options.instances):
            shape = f"--size {size} --units {count}"
            paco(options, f"generate allocation {shape} --seed {instance} -o a.toml")
            network = tomllib.loads((options.folder / "a.toml").read_text())
            parts, units = (
                [at["name"] for at in network[key]] for key in ("components", "units")
            )
            every = (
                dict(zip(parts, on, strict=True))
                for on in itertools.product(units, repeat=size)
            )
            feasible = [costs for on in every if (costs := outcome(network, on))]
            truth = sorted(moocore.filter_dominated(np.array(feasible)).tolist())
            for seed in range(1, options.seeds + 1):
                found = solve(options, "a.toml", seed, options.evaluations)["solutions"]
                front = [outcome(network, at["solution"]) for at in found]
                assert np.allclose(np.array(front), [at["costs"] for at in found])
                hits.append(front == truth)
        print(size, count, sum(hits), len(hits), sep="\t")


def large(options: Any) -> None:
    print("units\tinstance\tpoints\tevaluations\tseconds")
    for units, instance in itertools.product(
        (50, 5), range(FIRST, FIRST + options.instances)
    ):
        paco(
            options,
            f"generate allocation --size 230 --units {units} --seed {instance} -o a.toml",
        )
        run = solve(options, "a.toml", 1, 20_000)
        print(
            units,
            instance,
            len(front(run)),
            20_000,
            f"{seconds([run])[0]:.2f}",
            sep="\t",
        )


if __name__ == "__main__":
    benches = {bench.__name__: bench for bench in (antennas, allocation, exact, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paco", type=Path)
    parser.add_argument("bench", choices=benches)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--instances", type=int, default=3)
    parser.add_argument("--evaluations", type=int, default=200_000, help="for `exact`")
    usual = ["front", "aco", "saaco", "spea2", "sa-spea2"]
    parser.add_argument("--algorithms", nargs="+", default=usual)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.folder = Path(folder)
        benches[arguments.bench](arguments)
