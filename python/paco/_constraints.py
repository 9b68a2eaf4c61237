"""SciPy's constraints as values that are met at 0 or less, and at 0."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, floats, shaped

ANSWER = "a constraint's answer"


class Constraint:
    """`low <= compute(x) <= high`. A first call at `probe` shows how many values it has."""

    def __init__(self, given: Any, probe: NDArray[Any]) -> None:
        self.compute, low, high = _parts(given)
        self.count = floats(self.compute(probe.copy()), ANSWER).size
        try:
            self.low, self.high = (
                np.broadcast_to(floats(limit, "a constraint's limits"), self.count)
                for limit in (low, high)
            )
        except ValueError:
            raise ValueError(
                f"a constraint has {self.count} values, and other numbers of limits"
            ) from None
        is_sound = (self.low <= self.high) & (self.low < np.inf) & (self.high > -np.inf)
        if not np.all(is_sound):
            raise ValueError(f"no value lies between the limits {low} and {high}")


def _parts(given: Any) -> tuple[Callable[[Any], Any], Any, Any]:
    if isinstance(given, Mapping):
        kind, args = str(given.get("type")).lower(), given.get("args", ())
        if kind not in ("eq", "ineq") or not callable(given.get("fun")):
            raise ValueError(
                'a constraint\'s dictionary has "type" ("eq" or "ineq") and "fun"'
            )
        return lambda x: given["fun"](x, *args), 0.0, 0.0 if kind == "eq" else np.inf
    if not (hasattr(given, "lb") and hasattr(given, "ub")):
        raise TypeError(
            "a constraint is SciPy's NonlinearConstraint, LinearConstraint or Bounds, or "
            '{"type": "ineq", "fun": g} for g(x) >= 0, or {"type": "eq", "fun": h}'
        )
    if hasattr(given, "A"):
        return lambda x: given.A @ x, given.lb, given.ub
    return getattr(given, "fun", lambda x: x), given.lb, given.ub


class Constraints:
    """Any number of them. A point is a vector, or several points are the columns of a matrix."""

    def __init__(self, given: Any, probe: NDArray[Any]) -> None:
        if given is None:
            given = []
        each = given if isinstance(given, list | tuple) else [given]
        self.parts = [Constraint(part, probe) for part in each]
        low = np.concatenate([[], *(part.low for part in self.parts)])
        high = np.concatenate([[], *(part.high for part in self.parts)])
        is_equality = low == high
        # Each value gives its upper limit, then its lower, and the equalities come last.
        sides = np.column_stack([high < np.inf, low > -np.inf]) & ~is_equality[:, None]
        rows, is_lower = np.nonzero(sides)
        (equalities,) = np.nonzero(is_equality)
        self.counts = len(rows), len(equalities)
        self.rows = np.concatenate([rows, equalities])
        is_lower = np.concatenate([is_lower, np.zeros_like(equalities)])
        self.limits = np.where(is_lower, low[self.rows], high[self.rows])
        self.signs = np.where(is_lower, -1.0, 1.0)

    def values(self, x: NDArray[Any]) -> Floats:
        answers = [
            shaped(part.compute(x.copy()), (part.count, *x.shape[1:]), ANSWER)
            for part in self.parts
        ]
        chosen = np.concatenate(answers)[self.rows]
        values: Floats = ((chosen.T - self.limits) * self.signs).T
        return values
