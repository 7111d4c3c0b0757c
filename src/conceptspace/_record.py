"""The base of everything that a model file holds."""

import math
from typing import Any, Self

import msgspec
import numpy as np

from conceptspace.errors import InputError


class Record(msgspec.Struct, frozen=True, eq=False, dict=True, forbid_unknown_fields=True):
    """Immutable data whose annotated fields are also its stored form."""

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**msgspec.structs.asdict(self) | changes)


def require(holds: Any, problem: str) -> None:
    """Refuse a record that would mislead, or make a kernel read out of bounds."""
    if not holds:
        raise InputError(problem)


def require_array(
    array: np.ndarray, shape: tuple[int | None, ...], what: str, kind: str = "f", finite: bool = True
) -> None:
    """Refuse an array of another shape (None is any length) or dtype kind, or one that is not finite."""
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    require(fits and array.dtype.kind == kind, f"The {what} have the wrong shape or type.")
    require(not finite or np.isfinite(array).all(), f"The {what} must be finite.")


def require_indices(indices: np.ndarray, count: int, what: str) -> None:
    """Refuse anything but a list of positions below ``count``."""
    require_array(indices, (None,), what, "i")
    require(((indices >= 0) & (indices < count)).all(), f"The {what} are out of range.")


def require_positive(number: float, what: str) -> None:
    require(0 < number < math.inf, f"The {what} must be a positive number, not {number}.")
