"""Immutable data: the base of everything that a model file holds, and help for frozen dataclasses."""

from typing import Any, Self

import msgspec
import numpy as np

from conceptspace._typing import Floats


class Record(msgspec.Struct, frozen=True, eq=False, dict=True, forbid_unknown_fields=True):
    """Immutable data whose annotated fields are also its stored form."""

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**msgspec.structs.asdict(self) | changes)


def frozen(values: Floats) -> Floats:
    """Return a read-only copy, which the caller's later edits cannot reach."""
    copy = np.array(values, order="C")
    copy.flags.writeable = False
    return copy


def assign(instance: object, **fields: Any) -> None:
    """Set the fields of a frozen dataclass while it is being built."""
    vars(instance).update(fields)
