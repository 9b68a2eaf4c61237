"""Tells whether a function has changed, so that a study reuses only the runs of today's code."""

import dis
import functools
import hashlib
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

_earlier: dict[str, str] = {}


@functools.cache
def is_installed(file: str) -> bool:
    """Whether a file is Python's, paco's or another package's, and so not the user's own."""
    path, ours = Path(file), [Path(__file__).parent, Path(sysconfig.get_path("stdlib"))]
    is_package = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_package or any(map(path.is_relative_to, ours))


def identity(function: Callable[..., Any]) -> str:
    digest = _digest(function)
    return _earlier.get(digest, digest)


def keep(function: Callable[..., Any], earlier: str) -> None:
    """Says that what a function did to its own state, such as keeping a log, is no change."""
    _earlier[_digest(function)] = earlier


def _digest(function: Callable[..., Any]) -> str:
    """Of all that decides a function's results. If that cannot be told, it is new each time."""
    if (version := getattr(function, "version", None)) is not None:
        return f"{getattr(function, '__qualname__', type(function))} {version}"
    digest = hashlib.sha256()
    try:
        _Describer(SimpleNamespace(write=digest.update)).dump(function)
    except Exception:  # noqa: BLE001
        return uuid.uuid4().hex
    return digest.hexdigest()


class _Describer(pickle.Pickler):
    """Pickles the user's code with all that it refers to, and a package's as its name and version."""

    def __init__(self, file: Any) -> None:
        super().__init__(file, protocol=4)
        self._seen: dict[Any, int] = {}

    def reducer_override(self, value: Any) -> Any:
        parts = None if value is list else self._parts(value)
        return NotImplemented if parts is None else (list, (parts,))

    def _parts(self, value: Any) -> list[Any] | None:
        if isinstance(value, CodeType):
            # A set's order differs between processes.
            constants = [
                sorted(map(repr, at)) if isinstance(at, frozenset) else at
                for at in value.co_consts
            ]
            return [value.co_code, value.co_names, value.co_varnames, constants]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, classmethod | staticmethod):
            return [value.__func__]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if not isinstance(value, FunctionType | type | ModuleType):
            if not _wraps(value):
                return None
            given = [getattr(value, name, None) for name in ("args", "keywords")]
            return [type(value), given, getattr(value, "__dict__", value.__wrapped__)]
        if value in self._seen:
            return [self._seen[value]]
        self._seen[value] = len(self._seen)
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            if is_installed(value.__code__.co_filename):
                wrapped = [at for at in cells if isinstance(at, FunctionType)]
                return [value.__qualname__, _version(value.__module__), wrapped]
            names = sorted(set(_names(value.__code__)) & value.__globals__.keys())
            used = [value.__globals__[name] for name in names]
            defaults = [value.__defaults__, value.__kwdefaults__]
            return [value.__code__, defaults, cells, used, vars(value)]
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
        file = getattr(sys.modules.get(name), "__file__", None)
        if name != "__main__" and (file is None or is_installed(file)):
            return [value.__name__, _version(name)]
        members = vars(value).items()
        own = [
            at
            for at in members
            if callable(at[1]) or not at[0].startswith(("__", "_abc_"))
        ]
        return [value.__name__, getattr(value, "__bases__", ()), own]


def _wraps(value: Any) -> bool:
    return callable(value) and hasattr(value, "__wrapped__")


def _names(code: CodeType) -> Iterator[str]:
    """The globals that code reads."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _version(module: str | None) -> str:
    package = (module or "").partition(".")[0]
    return f"{module} {getattr(sys.modules.get(package), '__version__', '')}"
