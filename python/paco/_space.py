"""A function's variables, from SciPy's forms of bounds or from the command line's."""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _paco
from ._arrays import Floats, floats
from ._call import settings


class Space:
    def __init__(self, bounds: Any, integrality: Any) -> None:
        if hasattr(bounds, "lb") and hasattr(bounds, "ub"):
            bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        if isinstance(bounds, str) or not np.iterable(bounds):
            raise TypeError("bounds must hold a (low, high) pair for each variable")
        named = list(
            bounds.items()
            if isinstance(bounds, Mapping)
            else ((f"x{number}", each) for number, each in enumerate(bounds, 1))
        )
        is_whole = np.asarray(False if integrality is None else integrality, dtype=bool)
        if is_whole.shape not in ((), (1,), (len(named),)):
            raise ValueError(f"integrality must have {len(named)} entries")
        self.texts = [
            _text(name, values, bool(whole))
            for (name, values), whole in zip(
                named, np.broadcast_to(is_whole, len(named))
            )
        ]
        self.variables = self.shape("", ["min"], (0, 0), None).variables
        self.has_categories = any(names for _, names in self.variables)

    def shape(
        self,
        name: str,
        senses: Sequence[str],
        counts: tuple[int, int],
        tolerance: float | None,
    ) -> _paco.Shape:
        return _paco.Shape(name, self.texts, senses, counts, tolerance)

    def decode(self, points: Floats) -> NDArray[Any]:
        """Points, with the variables along the first axis, in which categories have their names."""
        if not self.has_categories:
            return points
        decoded = points.astype(object)
        for index, (_, names) in enumerate(self.variables):
            if names:
                decoded[index] = np.array(names, dtype=object)[
                    points[index].astype(int)
                ]
        return decoded

    def starts(self, x0: Any) -> list[list[Any]]:
        """The points of `x0`, which is one or a list of them, or None."""
        if x0 is None:
            return []
        rows = np.array(x0, dtype=object) if self.has_categories else floats(x0, "x0")
        rows = np.atleast_2d(rows)
        if rows.ndim != 2 or rows.shape[1] != len(self.variables):
            raise ValueError(
                f"x0 must have {len(self.variables)} values for each point"
            )
        return [
            [
                self._value(value, *variable)
                for value, variable in zip(row, self.variables)
            ]
            for row in rows
        ]

    @staticmethod
    def _value(value: Any, name: str, categories: list[str]) -> Any:
        if not categories:
            if not np.isfinite(number := float(value)):
                raise ValueError(f"x0 has {value} for {name}")
            return number
        if str(value) not in categories:
            raise ValueError(
                f"x0 has {value!r} for {name}, which is not in {categories}"
            )
        return str(value)

    def encode(self, point: Sequence[Any]) -> list[float]:
        pairs = zip(point, self.variables)
        return [names.index(value) if names else value for value, (_, names) in pairs]


def _text(name: Any, values: Any, is_whole: bool) -> str:
    """A variable as `--variable` takes it."""
    if values is bool:
        values = "bool"
    elif isinstance(values, set | frozenset):
        if not all(isinstance(value, str) for value in values):
            mixed = f"the values of {name}, unless all are strings,"
            values = floats(list(values), mixed).tolist()
        words = sorted(map(str, values))
        if any("," in word for word in words):
            raise ValueError(f"a value of {name} holds a comma")
        values = "{" + ",".join(words) + "}"
    if isinstance(values, str):
        text = values if "=" in values else f"{name}={values}"
        return text + (":int" if is_whole and ".." in values else "")
    pair = floats(values, f"the bounds of {name}")
    if pair.shape != (2,) or not np.all(np.isfinite(pair)):
        raise ValueError(
            f"the bounds of {name} must be two finite numbers, not {values!r}"
        )
    low, high = pair.tolist()
    return f"{name}={low!r}..{high!r}" + (":int" if is_whole else "")


def senses(objectives: Any) -> list[str]:
    """From a number of objectives to minimise, "min,max", or a list."""
    if isinstance(objectives, int | np.integer):
        return ["min"] * int(objectives)
    return objectives.split(",") if isinstance(objectives, str) else list(objectives)


def chosen_seed(seed: Any) -> int:
    """A seed from a number, from one of NumPy's generators, or a fresh one."""
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return int.from_bytes(seed.bytes(4), "little")
    if not isinstance(seed, int | np.integer) or not 0 <= int(seed) < 2**64:
        raise ValueError(f"seed must be a whole number from 0, not {seed!r}")
    return int(seed)


def session_settings(
    seed: int,
    algorithm: str | None = None,
    params: Any = None,
    optima: bool = False,
    evaluations: int | None = None,
) -> str:
    return json.dumps(
        {
            "algorithm": algorithm,
            "set": settings(params or {}),
            "seed": seed,
            "budget": {} if evaluations is None else {"evaluations": int(evaluations)},
            "threads": 1,
            "optima": bool(optima),
            "checkpoint": None,
        }
    )
