"""Checks that what a caller gives or returns is numbers."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def numbers(given: Any, what: str) -> NDArray[Any]:
    """An array of real numbers. NumPy alone would also take None, text and complex numbers."""
    if np.ma.is_masked(given):
        given = np.ma.filled(given.astype(float), np.nan)
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{what} must be a rectangular array: {error}") from None
    if array.dtype.kind == "O" and all(_is_real(item) for item in array.flat):
        array = array.astype(float)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must be real numbers, not {repr(given)[:80]}")
    return array


def _is_real(item: Any) -> bool:
    is_convertible = hasattr(item, "__float__") and not isinstance(item, complex | str)
    return isinstance(item, Real) or is_convertible


def floats(given: Any, what: str) -> Floats:
    return np.require(numbers(given, what), np.float64, "A")


def shaped(given: Any, shape: Any, what: str = "the objective's answer") -> Floats:
    """Floats of this shape. Axes of length 1 may be missing or added, and one NaN stands for all."""
    array, shape = floats(given, what), tuple(shape)
    if array.ndim == 0 and np.isnan(array):
        return np.full(shape, np.nan)
    if np.squeeze(array).shape != tuple(length for length in shape if length != 1):
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    return array.reshape(shape)


def indices(given: Any, what: str) -> list[int]:
    array = numbers(given, what)
    if array.ndim != 1 or np.any(array < 0) or np.any(array != np.floor(array)):
        raise ValueError(f"{what} must be a list of whole numbers from 0")
    return [int(index) for index in array.tolist()]
