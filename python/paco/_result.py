"""What a run gives, and how a notebook shows it."""

import base64
import html
import os
from pathlib import Path
from typing import Any

import numpy as np

from . import _paco

HISTORY = np.dtype(
    [("iterations", int), ("evaluations", int), ("seconds", float), ("cost", float)]
)
# A notebook shows the picture unasked only up to this many cities or points.
MOST_DRAWN = 5000


class Picture:
    """A picture as SVG, which a notebook shows."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG to a file."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


class Result(dict[str, Any]):
    """A dictionary whose keys are also attributes, as SciPy's results are.

    It has the keys of the command's JSON, with NumPy arrays that count from 0. A run also has
    `history`, with a record for each improvement, and `notes`, with what the command would have
    printed to standard error. A run on a function has SciPy's `x`, `fun`, `success`, `message`,
    `nfev` and `nit`; for a front, `x` and `fun` have a row for each point.
    """

    _summary = ""
    _answer: _paco.Answer | None = None
    _svg: str | None = None

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"the result has no {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        (vars(self) if name.startswith("_") else self)[name] = value

    def __dir__(self) -> list[str]:
        return [*self, "plot"]

    def plot(self) -> Picture:
        """The picture of `--plot`: the solution, the optima or the front."""
        if self._svg is None and self._answer is not None:
            self._svg = self._answer.picture()
        if self._svg is None:
            raise ValueError("this result has no picture")
        return Picture(self._svg)

    def _picture(self) -> str | None:
        try:
            return self.plot().svg
        except ValueError:
            return None

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"_summary": self._summary, "_svg": self._picture()}
        return Result, (dict(self),), state

    def __repr__(self) -> str:
        return self._summary.rstrip() or super().__repr__()

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        page = f"<pre>{html.escape(repr(self))}</pre>"
        size = max(len(self.get(key, ())) for key in ("solution", "solutions"))
        if size <= MOST_DRAWN and (svg := self._picture()):
            data = base64.b64encode(svg.encode()).decode()
            page += f'<img alt="the result" src="data:image/svg+xml;base64,{data}">'
        return page


def convert(found: dict[str, Any]) -> Result:
    """A command's JSON as a result."""
    # The solutions of functions and antennas are values, and all others count from 1.
    first = 0 if "variables" in found or "antennas" in found else 1
    result = _entry(found, first)
    if "solutions" in result:
        result.solutions = [_entry(entry, first) for entry in result.solutions]
    if "nearest_miss" in result:
        result.nearest_miss = _entry(result.nearest_miss, first)
    if "variables" in result:
        _add_scipy(result)
    return result


def _entry(found: dict[str, Any], first: int) -> Result:
    entry = Result(found)
    if isinstance(solution := entry.get("solution"), list):
        if first:
            entry.solution = np.array(solution) - first
        else:
            has_names = any(isinstance(value, str) for value in solution)
            entry.solution = np.array(solution, dtype=object if has_names else float)
    if "costs" in entry:
        entry.costs = np.array(
            entry.costs, dtype=float if None in entry.costs else None
        )
    return entry


def _add_scipy(result: Result) -> None:
    if len(result.objectives) == 1:
        result.x = result.solution
        result.fun = np.nan if result.cost is None else result.cost
    else:
        for key, own, columns in (
            ("x", "solution", result.variables),
            ("fun", "costs", result.objectives),
        ):
            rows = [point[own] for point in result.solutions]
            result[key] = np.array(rows).reshape(len(rows), len(columns))
    stop = result.get("stop")
    result.success = result.feasible and stop != "interrupted"
    result.nfev, result.nit = result.evaluations, result.iterations
    result.message = f"stopped by {stop}" if stop else "still running"
    if not result.feasible:
        result.message = "no feasible point was found"
