"""A checksum of a table that depends neither on the order of its rows nor on how it is cut into batches."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from conceptspace._compute import exact_kernel, kernel_array
from conceptspace._typing import Floats, Ints
from conceptspace.space import Category, Points
from conceptspace.space.columns import cell_text
from conceptspace.space.text import fold

#: Parsers disagree in a number's last bits, so these do not count.
_SPARE_BITS = 12


class Checksum(NamedTuple):
    """Sums of the rows' hashes, modulo 2^64. Rows with nothing measured do not count."""

    #: Of the cells that the model uses, in every row.
    cases: int = 0
    #: Of those cells with their label, in the rows that have one, each as often as it occurred.
    examples: int = 0

    def plus(self, other: "Checksum") -> "Checksum":
        return Checksum((self.cases + other.cases) % 2**64, (self.examples + other.examples) % 2**64)

    def matches(self, other: "Checksum") -> bool:
        """Whether the two are of one table, with or without its labels."""
        return any(own and own == theirs for own, theirs in zip(self, other, strict=True))

    def __str__(self) -> str:
        return f"{self.examples or self.cases:016x}"

    @classmethod
    def of_files(cls, paths: Iterable[Path]) -> "Checksum":
        """Of the files' bytes."""
        total = 0
        for path in paths:
            with path.open("rb") as file:
                total += int.from_bytes(hashlib.file_digest(file, "sha256").digest()[:8])
        return cls(total % 2**64)

    @classmethod
    def of(
        cls, points: Points, names: Iterable[Any] = (), labels: Ints | None = None, repeats: Any = 1
    ) -> "Checksum":
        """``labels`` are positions in ``names``, or -1."""
        return cls.of_hashes(row_hashes(points), names, labels, repeats)

    @classmethod
    def of_hashes(cls, rows: Ints, names: Iterable[Any], labels: Ints | None, repeats: Any) -> "Checksum":
        if labels is None:
            return cls(int(rows.sum()))
        factors = np.append(2 * _text_hashes(map(cell_text, names)).astype(np.uint64) + 1, np.uint64(0))
        return cls(int(rows.sum()), int((rows * factors[labels] * np.asarray(repeats, np.uint64)).sum()))


def row_hashes(points: Points) -> Ints:
    """Of each row's cells, or 0 where nothing was measured."""
    values = kernel_array(points.values)
    words = {at: d for at, d in enumerate(points.space.dimensions) if isinstance(d, Category)}
    values = values.copy() if words or points.censored else values
    for at, dimension in words.items():
        # Unseen categories count back from the end.
        hashes = _text_hashes([*dimension.categories, *reversed(points.unseen.get(at, ()))])
        filled = ~np.isnan(values[:, at])
        values[filled, at] = hashes[values[filled, at].astype(int)]
    for at, sides in points.censored.items():
        values[:, at] += sides * (np.abs(values[:, at]) + 1) * np.pi
    return _mixed(values) * ~points.unmeasured


def _text_hashes(texts: Iterable[str]) -> Floats:
    digests = (hashlib.sha256(fold(text).encode(errors="replace")).digest() for text in texts)
    return np.array([int.from_bytes(digest[:5]) for digest in digests], float)


@exact_kernel
def _mixed(values: Floats) -> Ints:
    """Each cell is mixed in by the finaliser of SplitMix64."""
    hashes, half = np.empty(len(values), np.uint64), np.uint64(1 << (_SPARE_BITS - 1))
    for row in range(len(values)):
        state = np.uint64(0)
        for value in values[row]:
            bits = np.float64(value + 0.0 if value == value else np.inf).view(np.uint64)
            state += ((bits + half) >> np.uint64(_SPARE_BITS)) + np.uint64(0x9E3779B97F4A7C15)
            state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            state ^= state >> np.uint64(31)
        hashes[row] = state
    return hashes
