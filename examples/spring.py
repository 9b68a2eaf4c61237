"""The lightest coil spring that carries its load, by paco and by SciPy, with one set of arguments."""

import numpy as np
import paco
from numpy.typing import NDArray
from scipy.optimize import NonlinearConstraint, differential_evolution


def weight(x: NDArray[np.float64]) -> float:
    wire, coil, turns = x
    return float((turns + 2) * coil * wire**2)


def loads(x: NDArray[np.float64]) -> list[float]:
    """Deflection, shear stress, surge and outer diameter, each as a share of its limit."""
    wire, coil, turns = x
    return [
        71785 * wire**4 / (coil**3 * turns),
        coil * (4 * coil - wire) / (12566 * wire**3 * (coil - wire))
        + 1 / (5108 * wire**2),
        coil**2 * turns / (140.45 * wire),
        (wire + coil) / 1.5,
    ]


bounds = [(0.05, 0.2), (0.25, 1.3), (2, 15)]
limits = NonlinearConstraint(loads, -np.inf, 1)

ours = paco.minimize(weight, bounds, constraints=limits, seed=1, evaluations=1000)
theirs = differential_evolution(
    weight, bounds, constraints=limits, seed=1, tol=1e-4, polish=False
)
for name, result in [("paco", ours), ("SciPy", theirs)]:
    print(
        f"{name:6} weight {result.fun:.7f} at {result.x.round(4)}, {result.nfev} calls"
    )
