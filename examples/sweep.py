"""How the population's size and the number of lanes change the engine's tour and its cycles."""

import numpy as np
import paco

points = np.random.default_rng(1).integers(0, 1000, (40, 2))
tour = paco.Tsp(points=points, metric="EUC_2D")

runs = {
    (members, lanes): paco.sim(
        tour, seed=1, iterations=20, lanes=lanes, params={"members": members}
    )
    for members in (1, 2, 4)
    for lanes in (1, 4)
}
print("members lanes  cost  cycles")
for (members, lanes), run in runs.items():
    print(f"{members:7} {lanes:5} {run.cost:5} {run.cycles:7}")
