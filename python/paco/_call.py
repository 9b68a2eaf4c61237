"""Turns keywords into a command's arguments, and its answer into a result or an exception."""

import json
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _paco
from ._arrays import indices
from ._interrupts import calling, is_first_interrupt
from ._problems import FROM_ONE, Problem
from ._result import HISTORY, Result, convert

PathLike: TypeAlias = str | os.PathLike[str]
# One problem, or one for each objective of a tour, or an assignment's two tables.
Given: TypeAlias = PathLike | Problem | Sequence[PathLike | Problem] | None

# SciPy's keywords whose meaning has another name here.
OTHER_NAMES = {
    "maxiter": "iterations",
    "maxfun": "evaluations",
    "maxfev": "evaluations",
}


def _word(value: Any, name: str) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float):
        raise TypeError(f"{name} must be a number, a string or a path, not {value!r}")
    return str(value)


def _item(value: Any, name: str) -> str:
    """A city, a facility or a location: its name, or its index from 0."""
    # The sign keeps a number from being taken for a name that is a number too.
    return value if isinstance(value, str) else f"+{indices([value], name)[0] + 1}"


def settings(params: Any) -> list[tuple[str, str]]:
    if not isinstance(params, Mapping):
        raise TypeError(f"params must be a dictionary, not {params!r}")
    return [(str(name), _word(value, name)) for name, value in params.items()]


def _options(name: str, value: Any) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False or value is np.False_:
        return []
    if value is True or value is np.True_:
        return [flag]
    if name == "params":
        return [f"--set={key}={word}" for key, word in settings(value)]
    if flag in ("--from", "--to"):
        return [f"{flag}={_item(value, name)}"]
    if flag in ("--fix", "--forbid"):
        pairs = list(value.items() if isinstance(value, Mapping) else value)
        if any(np.shape(np.array(pair, dtype=object)) != (2,) for pair in pairs):
            raise ValueError(f"{name} must be a list of pairs")
        items = [[_item(item, name) for item in pair] for pair in pairs]
        return [word for pair in items for word in (flag, *pair)]
    values = value if isinstance(value, list | tuple) else [value]
    return [f"{flag}={_word(each, name)}" for each in values]


class Invocation:
    """A command's arguments, with the problems and the start that they name."""

    def __init__(
        self, command: str, problem: Given, options: Mapping[str, Any]
    ) -> None:
        options = dict(options)
        for name in options.keys() & OTHER_NAMES.keys():
            raise TypeError(f"there is no keyword {name}; give {OTHER_NAMES[name]}")
        self.start = options.pop("start", None)
        if isinstance(self.start, Result):
            self.start = self.start.solution
        if isinstance(self.start, str | os.PathLike):
            options["start"], self.start = self.start, None
        if "kind" in options:
            options["problem"] = options.pop("kind")
        self.command = command.split()
        self.options = [word for pair in options.items() for word in _options(*pair)]
        self.problems: list[tuple[str, _paco.Problem]] = []
        several = problem if isinstance(problem, list | tuple) else [problem]
        self.files = [] if problem is None else [self._file(each) for each in several]

    def _file(self, problem: Any) -> str:
        if isinstance(problem, Problem):
            self.problems.append(
                (f"<problem {len(self.problems) + 1}>", problem._native)
            )
            return self.problems[-1][0]
        if not isinstance(problem, str | os.PathLike):
            raise TypeError(
                "a problem is a path, paco.Tsp(points=...), paco.Tsp(matrix=...) or "
                f"paco.Qap(a, b), not {type(problem).__name__}"
            )
        return os.fsdecode(problem)

    @contextmanager
    def arguments(self) -> Iterator[list[str]]:
        """The arguments. A start goes through a file, so that it is checked as any other is."""
        if self.start is None:
            with _in_keywords(""):
                yield [*self.command, *self.options, "--", *self.files]
            return
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "start")
            if isinstance(self.start, Mapping):
                path.write_text(json.dumps(self.start))
            else:
                items = indices(self.start, "start")
                path.write_text("".join(f"{item + 1}\n" for item in items))
            with _in_keywords(str(path)):
                start = f"--start={path}"
                yield [*self.command, *self.options, start, "--", *self.files]

    def run(self, objective: _paco.Objective | None = None) -> Result:
        with self.arguments() as arguments:
            with calling(objective):
                answer = _paco.call(arguments, self.problems, objective)
            result = _result(answer)
            if answer.raised is None and answer.error is not None:
                raise _carrying(answer.error, result)
        if (raised := answer.raised) is not None:
            if result is None or not is_first_interrupt(raised):
                raise _carrying(raised, result)
            _warn("the run was interrupted; the result is its best so far")
        if answer.error is not None:
            raise _carrying(answer.error, result)
        if result is None:
            raise ValueError("; ".join(answer.notes).removeprefix("error: "))
        for note in answer.notes if answer.is_success else ():
            _warn(note)
        return result


def _result(answer: _paco.Answer) -> Result | None:
    if answer.result is None:
        return None
    result = convert(json.loads(answer.result[0]))
    result._summary = answer.result[1].replace(
        "(see --output or --json)", "(not shown)"
    )
    result._answer, result.notes = answer, answer.notes
    if "stop" in result:
        result.history = np.array(answer.history(), dtype=HISTORY)
    return result


def _carrying(error: BaseException, result: Result | None) -> BaseException:
    """The exception, with the best so far as its `paco_result`."""
    if result is not None:
        vars(error)["paco_result"] = result
    return error


def _warn(message: str) -> None:
    """Warns at the line of the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


@contextmanager
def _in_keywords(start: str) -> Iterator[None]:
    """Rewrites the options in an error's message as keywords."""

    def keyword(match: re.Match[str]) -> str:
        name = match[1].replace("-", "_")
        names = {"set": "params", "as": "as_", "from": "from_", "problem": "kind"}
        return names.get(name, name)

    try:
        yield
    except (OSError, TypeError, ValueError) as error:
        if len(error.args) == 1 and isinstance(message := error.args[0], str):
            if start and start in message:
                message = message.replace(start, "the start") + FROM_ONE
            message = re.sub(
                r"has the name or number `\+(\d+)`(; the numbers run from 1 to \d+)?",
                lambda match: f"has the index {int(match[1]) - 1}",
                message,
            )
            message = message.replace(
                "give it a TSPLIB file or", 'give it metric="EUC_2D", a TSPLIB file or'
            )
            option = r"(?<![\w/.-])--([a-z][a-z-]*)(?: <[^>]*>)*"
            error.args = (re.sub(option, keyword, message),)
        raise
