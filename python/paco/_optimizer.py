"""Ask and tell."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _paco
from ._arrays import shaped
from ._result import Result, convert
from ._space import Space, chosen_seed, senses, session_settings


class Optimizer:
    """A search whose loop you own. With the same seed, it visits the points of `minimize`.

    bounds, integrality, x0, seed, algorithm, params, optima, equality_tolerance
        As for `minimize`.
    objectives
        Their number, or their senses, such as "min,max".
    constraints, equalities
        How many values follow the objectives that are met at 0 or less, and then at 0.
    evaluations
        The budget that you plan, for an algorithm that shrinks its steps by it. It ends nothing.

    It can be pickled at any time, and goes on exactly as it would have.

    >>> optimizer = paco.Optimizer([(-5, 5)] * 2, seed=1)
    >>> for _ in range(30):
    ...     points = optimizer.ask()
    ...     optimizer.tell((points**2).sum(axis=1))
    >>> optimizer.result.fun < 1e-9
    True
    """

    def __init__(
        self,
        bounds: Any,
        *,
        objectives: Any = 1,
        constraints: int = 0,
        equalities: int = 0,
        equality_tolerance: float | None = None,
        integrality: ArrayLike | None = None,
        x0: ArrayLike | None = None,
        seed: Any = None,
        algorithm: str | None = None,
        params: dict[str, Any] | None = None,
        optima: bool = False,
        evaluations: int | None = None,
    ) -> None:
        if not all(
            isinstance(count, int | np.integer) for count in (constraints, equalities)
        ):
            raise TypeError(
                "constraints and equalities are counts; tell() takes their values"
            )
        self.seed = chosen_seed(seed)
        self._space, goals = Space(bounds, integrality), senses(objectives)
        self._width = len(goals) + constraints + equalities
        self._shape = ("function", goals, (constraints, equalities), equality_tolerance)
        self._settings = session_settings(
            self.seed, algorithm, params, optima, evaluations
        )
        self._start = [self._space.encode(point) for point in self._space.starts(x0)]
        self._open()

    def _open(self) -> None:
        shape = self._space.shape(*self._shape)
        self._session = _paco.Session(shape, self._settings, self._start)

    def ask(self) -> NDArray[Any]:
        """A row for each point to compute. Until they are told, it gives the same ones again."""
        return self._space.decode(self._session.ask().T).T

    def tell(self, *told: ArrayLike) -> None:
        """Takes `tell(values)` or `tell(points, values)`, in the order of the points.

        A point's values are a number, or a row of its objectives, constraints and equalities. NaN
        marks a point that could not be computed.
        """
        if len(told) not in (1, 2):
            raise TypeError("call tell(values) or tell(points, values)")
        asked = self.ask()
        if len(told) == 2 and not np.array_equal(
            np.array(told[0], dtype=asked.dtype), asked
        ):
            raise ValueError("these are not the points that ask() gave")
        self._session.tell(shaped(told[-1], (len(asked), self._width), "the values"))

    @property
    def result(self) -> Result:
        """What has been found so far, as `minimize` gives it but with no history or picture."""
        found = json.loads(self._session.found())
        if (best := found.pop("best")) is None:
            raise ValueError("no point has been told yet")
        if found["solutions"] is None:
            del found["solutions"]
        if not best["feasible"]:
            found["nearest_miss"] = best
        found |= best if "cost" in best else {"feasible": best["feasible"]}
        return convert(found | {"seed": self.seed})

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_session": self._session.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()
        self._session.restore(state["_session"])
