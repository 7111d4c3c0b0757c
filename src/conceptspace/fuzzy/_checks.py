"""Checks of arguments, shared by the fuzzy types."""

import reprlib
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from conceptspace._typing import Floats
from conceptspace.errors import InputError

Entry = TypeVar("Entry")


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
    if not isinstance(name, str) or name not in table:
        raise InputError(f"There is no {what} called {name!r}. Choose from {', '.join(map(repr, table))}.")
    return table[name]


def frozen(values: Floats) -> Floats:
    """Return a read-only copy, which the caller's later edits cannot reach."""
    copy = np.array(values, order="C")
    copy.flags.writeable = False
    return copy


def assign(instance: object, **fields: Any) -> None:
    """Set the fields of a frozen dataclass while it is being built."""
    vars(instance).update(fields)
