"""What the plan for Foerster et al. 2007 needs besides a study.

python benches/foerster.py PACO tune [--seeds N]
python benches/foerster.py PACO curves [--seeds N] [--picture FILE.svg]

`tune` finds the static ACO's settings for each of the plan's networks by Taguchi's method.
`curves` draws hypervolume against evaluations, as the paper's Figures 4 to 9 do.
It needs matplotlib, moocore and scipy.
"""

import argparse
import shutil
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from applications import REFERENCE, Array, front, hypervolumes, solve
from matplotlib.figure import Figure

PAPERS = Path(__file__).parent.parent / "examples/papers"
PLAN = tomllib.loads((PAPERS / "foerster-3-allocation.toml").read_text())
BUDGET = PLAN["budget"]["evaluations"]
# Tuning has seeds that the plan does not.
FIRST_TUNING_SEED = 101
# The ends and the middle of each range of the paper's Table 1.
LEVELS = {
    "update_local": (0.0005, 0.00525, 0.01),
    "update_pareto": (0.0005, 0.00525, 0.01),
    "update_global": (0.0005, 0.00525, 0.01),
    "exploration": (0.05, 0.1, 0.15),
    "update_by_step": (0.9, 0.95, 1.0),
    "evaporation": (0.03, 0.05, 0.07),
    "correlation_evaporation": (0.08, 0.12, 0.16),
}
# A difference matrix over the integers modulo 3, from which the orthogonal array L18 follows.
DIFFERENCES = ["000000", "001122", "010212", "022110", "012021", "021201"]
DRAWN = {"EA": "C0--", "SAEA": "C0-", "ACO": "C1--", "SAACO": "C1-"}


def orthogonal_array() -> Array:
    """Eighteen trials, in which any two of seven factors have each pair of levels twice."""
    trials = np.array(
        [
            [index % 3, *((int(digit) + shift) % 3 for digit in row)]
            for index, row in enumerate(DIFFERENCES)
            for shift in range(3)
        ]
    )
    for a, b in zip(*np.triu_indices(len(LEVELS), 1), strict=True):
        assert list(np.bincount(3 * trials[:, a] + trials[:, b])) == [2] * 9
    return trials


def words(name: str, parameters: dict[str, Any]) -> str:
    pairs = (f"--set {key}={value}" for key, value in parameters.items())
    return " ".join(["a.toml -a", name, *pairs])


def setting(levels: Any) -> dict[str, float]:
    return {name: LEVELS[name][at] for name, at in zip(LEVELS, levels, strict=True)}


def tune(options: Any) -> None:
    """Each factor gets the level with the best mean signal-to-noise ratio."""
    trials = orthogonal_array()
    seeds = range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + options.seeds)
    for problem in PLAN["problems"]:
        shutil.copy(PAPERS / problem["file"], options.folder / "a.toml")
        runs = [
            front(solve(options, words("aco", setting(trial)), seed, BUDGET))
            for trial in trials
            for seed in seeds
        ]
        # The share that is not dominated is the paper's measure, and smaller is better.
        losses = 1 - hypervolumes(runs).reshape(len(trials), -1) / REFERENCE**4
        ratios = -10 * np.log10(np.mean(losses**2, axis=1))
        best = [
            np.argmax([ratios[factor == level].mean() for level in range(3)])
            for factor in trials.T
        ]
        pairs = (f"{name} = {value}" for name, value in setting(best).items())
        print(f"{problem['label']}: set = {{ {', '.join(pairs)} }}")


def curves(options: Any) -> None:
    """Each run goes on from its checkpoint, so all its points cost one run."""
    budgets = range(BUDGET // 10, BUDGET + 1, BUDGET // 10)
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    panels = figure.subplots(1, len(PLAN["problems"]), sharey=True)
    print("network", "algorithm", *budgets, sep="\t")
    for problem, panel in zip(PLAN["problems"], panels, strict=True):
        shutil.copy(PAPERS / problem["file"], options.folder / "a.toml")
        label, runs = problem["label"], []
        own = (at for at in PLAN["algorithms"] if label in at.get("problems", [label]))
        commands = {at["label"]: words(at["name"], at.get("set", {})) for at in own}
        for name in DRAWN:
            for seed in range(1, options.seeds + 1):
                command = f"{commands[name]} --checkpoint state"
                runs += [front(solve(options, command, seed, at)) for at in budgets]
                (options.folder / "state").unlink()
        shares = hypervolumes(runs) / REFERENCE**4
        means = shares.reshape(len(DRAWN), options.seeds, -1).mean(axis=1)
        for (name, style), mean in zip(DRAWN.items(), means, strict=True):
            print(label, name, *(f"{value:.3f}" for value in mean), sep="\t")
            panel.plot(budgets, mean, style, label=name)
        panel.set(title=label, xlabel="evaluations", xticks=range(0, BUDGET + 1, 5000))
    panels[0].set(ylabel="mean share of the box that is dominated", ylim=0)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "paco"})
    figure.savefig(options.picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    benches = {bench.__name__: bench for bench in (tune, curves)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paco", type=Path)
    parser.add_argument("bench", choices=benches)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--picture", type=Path, default="foerster.svg")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.folder = Path(folder)
        benches[arguments.bench](arguments)
