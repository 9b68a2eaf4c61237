"""Tours and assignments from arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _paco
from ._arrays import floats, indices, numbers

# The messages are those of the command line.
FROM_ONE = " (this message counts from 1)"


@contextmanager
def _counting_from_one() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if re.search(r"(city|cities|row|column) \d|\d (appears|is not)", str(error)):
            error.args = (f"{error}{FROM_ONE}",)
        raise


class Problem:
    """A tour or an assignment. It holds a copy of its arrays."""

    _native: _paco.Problem

    @property
    def name(self) -> str:
        return self._native.name

    @property
    def size(self) -> int:
        """The number of cities or facilities."""
        return self._native.size

    @_counting_from_one()
    def cost(self, solution: ArrayLike) -> float:
        """The cost of a tour, or of each facility's location. Both count from 0."""
        cost: float = json.loads(self._native.cost(indices(solution, "a solution")))
        return cost

    def __repr__(self) -> str:
        return f"<paco.{type(self).__name__} {self.name!r} of size {self.size}>"


class Tsp(Problem):
    """A travelling salesman problem. Give one of `points`, `matrix` and `places`.

    points
        A row of two or three coordinates for each city. Distances are Euclidean and not rounded,
        unless `metric` names one of TSPLIB's, such as "EUC_2D".
    matrix
        The cost from each city to each. It may be asymmetric, `inf` forbids an edge, and the
        diagonal is ignored.
    places
        A row of latitude and longitude, in degrees, for each city. Costs are kilometres.
    names
        The cities' names. A result then has its tour's `names`.
    """

    @_counting_from_one()
    def __init__(
        self,
        *,
        points: ArrayLike | None = None,
        matrix: ArrayLike | None = None,
        places: ArrayLike | None = None,
        metric: str | None = None,
        names: Iterable[object] | None = None,
        name: str = "tour",
    ) -> None:
        if sum(given is not None for given in (points, matrix, places)) != 1:
            raise TypeError("give one of points, matrix and places")
        if metric is not None and points is None:
            raise TypeError("a metric is for points")
        if points is not None:
            array = _rows(points, "points", (2, 3))
            self._native = _paco.Problem.points(name, array, metric, _texts(names))
        elif places is not None:
            array = _rows(places, "places", (2,))
            self._native = _paco.Problem.places(name, array, _texts(names))
        else:
            (costs,) = _squares(matrix=matrix)
            self._native = _paco.Problem.matrix(name, costs, _texts(names))


class Qap(Problem):
    """A quadratic assignment problem.

    A solution `p` puts facility `i` at location `p[i]`, and costs the sum of
    `a[i, j] * b[p[i], p[j]]`. There may be more locations than facilities.
    """

    @_counting_from_one()
    def __init__(
        self,
        a: ArrayLike,
        b: ArrayLike,
        *,
        facilities: Iterable[object] | None = None,
        locations: Iterable[object] | None = None,
        name: str = "assignment",
    ) -> None:
        flows, distances = _squares(a=a, b=b)
        names = _texts(facilities), _texts(locations)
        self._native = _paco.Problem.assignment(name, flows, distances, names)


def _texts(names: Iterable[object] | None) -> list[str] | None:
    return None if names is None else [str(name) for name in names]


def _rows(given: Any, what: str, widths: tuple[int, ...]) -> NDArray[np.float64]:
    array = floats(given, what)
    if array.ndim != 2 or array.shape[1] not in widths:
        wanted = " or ".join(f"(n, {width})" for width in widths)
        raise ValueError(f"{what} must have the shape {wanted}, not {array.shape}")
    return array


def _squares(**matrices: Any) -> list[NDArray[Any]]:
    """Square matrices of one type, which is whole if all of them are."""
    arrays = {what: numbers(given, what) for what, given in matrices.items()}
    for what, array in arrays.items():
        if array.ndim != 2 or array.shape[0] != array.shape[1]:
            raise ValueError(f"{what} must be square, not of the shape {array.shape}")
    is_whole = all(np.can_cast(array.dtype, np.int64) for array in arrays.values())
    kind = np.int64 if is_whole else np.float64
    return [np.require(array, kind, "A") for array in arrays.values()]
