"""LKH as an algorithm of a study. The argument is its path, and `set` gives its settings."""

import json
import subprocess
import sys
from pathlib import Path

task = json.loads(input())
problem, budget = task["problem"], task["budget"]
if problem["kind"] != "tsp" or problem["objectives"] > 1 or problem["open"]:
    sys.exit("this script takes a closed tour with one objective")
tour, settings = Path(task["folder"], "tour"), Path(task["folder"], "settings")
lines = {
    "PROBLEM_FILE": problem["files"][0],
    "TOUR_FILE": tour,
    "RUNS": 1,
    "SEED": task["seed"] % 2**31,
    "MAX_TRIALS": budget.get("iterations"),
    "TIME_LIMIT": budget.get("seconds"),
    **{name.upper(): value for name, value in task["parameters"].items()},
}
settings.write_text(
    "".join(f"{name} = {value}\n" for name, value in lines.items() if value is not None)
)
# Our standard output is for paco's requests alone.
subprocess.run([sys.argv[1], settings], stdout=sys.stderr, check=True)
cities = tour.read_text().split("TOUR_SECTION")[1].split()
print("solution", *cities[: problem["size"]])
