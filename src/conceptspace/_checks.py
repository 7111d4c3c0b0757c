"""Checks of arguments and of stored values. Each raises ``InputError``."""

import math
import reprlib
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from conceptspace._typing import Floats
from conceptspace.errors import InputError

Entry = TypeVar("Entry")


def require(holds: Any, problem: str) -> None:
    """Refuse with ``problem`` unless it holds."""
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


def require_positive(number: Any, what: str) -> None:
    if not (isinstance(number, Real) and 0 < float(number) < math.inf):
        raise InputError(f"The {what} must be a positive number, not {_shown(number)}.")


def require_whole(number: Any, name: str, least: int = 1, most: float = math.inf) -> None:
    if not (isinstance(number, Integral) and least <= int(number) <= most):
        end = f" to {most:,}" if most < math.inf else ""
        raise InputError(f"{name} must be a whole number from {least}{end}, not {_shown(number)}.")


def require_choice(name: Any, choices: Collection[str], what: str) -> None:
    if not isinstance(name, str) or name not in choices:
        raise InputError(f"There is no {what} called {name!r}. Choose from {', '.join(map(repr, choices))}.")


def _shown(value: Any) -> str:
    return str(value) if isinstance(value, Real) else reprlib.repr(value)


def floats(values: Any, what: str) -> Floats:
    """Return ``values`` as a float array. NaN and infinities pass."""
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be numeric, not {reprlib.repr(values)}.") from None


def finite(values: Any, what: str) -> Floats:
    """Return ``values`` as a float array with no NaN or infinity."""
    array = floats(values, what)
    if not np.isfinite(array).all():
        raise InputError(f"{what} must be finite, not {array[~np.isfinite(array)][0]}.")
    return array


def unit(values: Any, what: str) -> Floats:
    """Return ``values`` as a float array within [0, 1]."""
    array = floats(values, what)
    inside = (array >= 0) & (array <= 1)
    if not inside.all():
        raise InputError(f"{what} must lie between 0 and 1, not at {array[~inside][0]}.")
    return array


def scalar(value: Any, what: str, above: float = -np.inf) -> float:
    """Return one finite number that is greater than ``above``."""
    array = finite(value, what)
    if array.ndim:
        raise InputError(f"{what} must be a single number.")
    if array <= above:
        raise InputError(f"{what} must be greater than {above:g}, not {float(array):g}.")
    return float(array)


def fraction(value: Any, what: str) -> float:
    """Return one number within [0, 1]."""
    return scalar(unit(value, what), what)


def is_missing(cell: Any) -> bool:
    """Whether a cell is None, or is not plainly equal to itself: NaN, NaT or pandas' NA."""
    return cell is None or ((cell != cell) is not False and (cell != cell) is not np.False_)


def common_shape(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    """Return the shape that ``shapes`` broadcast to."""
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise InputError(f"The shapes {' and '.join(map(str, shapes))} do not match.") from None


def choose(table: Mapping[str, Entry], name: Any, what: str) -> Entry:
    """Look up ``name``, listing the choices if it is not one."""
    require_choice(name, table, what)
    return table[name]
