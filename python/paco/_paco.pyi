from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__version__: str

_Floats: TypeAlias = NDArray[np.float64]
_Names: TypeAlias = Sequence[str] | None

@final
class Problem:
    name: str
    size: int
    def __new__(cls, stored: bytes) -> Problem: ...
    @staticmethod
    def points(
        name: str, array: _Floats, metric: str | None, names: _Names
    ) -> Problem: ...
    @staticmethod
    def places(name: str, array: _Floats, names: _Names) -> Problem: ...
    @staticmethod
    def matrix(name: str, matrix: NDArray[Any], names: _Names) -> Problem: ...
    @staticmethod
    def assignment(
        name: str, a: NDArray[Any], b: NDArray[Any], names: tuple[_Names, _Names]
    ) -> Problem: ...
    def cost(self, solution: Sequence[int]) -> str: ...

@final
class Shape:
    variables: list[tuple[str, list[str]]]
    def __new__(
        cls,
        name: str,
        variables: Sequence[str],
        senses: Sequence[str],
        counts: tuple[int, int],
        tolerance: float | None,
    ) -> Shape: ...

@final
class Objective:
    calls: int
    def __new__(
        cls,
        shape: Shape,
        callables: tuple[
            Callable[..., Any], Callable[..., Any], Callable[..., Any] | None
        ],
        switches: tuple[bool, bool],
        known: tuple[Sequence[float], Sequence[float]],
    ) -> Objective: ...

@final
class Session:
    def __new__(
        cls, shape: Shape, settings: str, start: Sequence[Sequence[float]]
    ) -> Session: ...
    def ask(self) -> _Floats: ...
    def tell(self, values: _Floats) -> None: ...
    def found(self) -> str: ...
    def save(self) -> bytes: ...
    def restore(self, stored: bytes) -> None: ...

@final
class Answer:
    result: tuple[str, str] | None
    notes: list[str]
    is_success: bool
    error: BaseException | None
    raised: BaseException | None
    def history(self) -> list[tuple[int, int, float, float]]: ...
    def picture(self) -> str | None: ...

@final
class Simulator:
    cycle: int
    seed: int
    def __new__(
        cls, arguments: Sequence[str], problems: Sequence[tuple[str, Problem]]
    ) -> Simulator: ...
    def signals(self) -> list[tuple[str, int, int]]: ...
    def memories(self) -> list[str]: ...
    def step(self, cycles: int) -> int: ...
    def run_until(self, name: str, value: int, most: int) -> int: ...
    def peek(self, name: str) -> list[int]: ...
    def poke(self, name: str, values: Sequence[int]) -> None: ...
    def trace(
        self, names: Sequence[str], cycles: int
    ) -> tuple[NDArray[np.uint64], list[int]]: ...
    def memory(self, name: str) -> NDArray[np.uint64]: ...
    def read(self, name: str) -> int: ...
    def write(self, name: str, value: int) -> None: ...
    def best(self) -> str: ...

def call(
    arguments: Sequence[str],
    problems: Sequence[tuple[str, Problem]],
    objective: Objective | None,
) -> Answer: ...
def command_line(arguments: Sequence[str]) -> int: ...
