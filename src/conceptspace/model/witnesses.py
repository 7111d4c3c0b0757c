"""Telling whether a table holds the rows that a model learnt from, without keeping anything of a single row.

A witness is a sum over three rows whose hashes are among the lowest. Any table that holds those rows has them
among its own lowest, where the sum can be sought.
"""

from itertools import combinations

import numpy as np

from conceptspace._typing import Ints

_PER_TABLE = 12
#: A sum is cut to so few bits that it could not single out three rows from all that are possible.
_BITS = 40


def witnesses_of(hashes: Ints) -> tuple[int, ...]:
    """From the hashes of a table's rows. There are none for fewer than three distinct rows."""
    lowest = _low_bits(lowest_hashes(hashes))
    return tuple((lowest[: len(lowest) // 3 * 3].reshape(-1, 3).sum(axis=1) % 2**_BITS).tolist())


def share_found(witnesses: tuple[int, ...], hashes: Ints, n_rows: int) -> float:
    """The share of the witnesses to ``n_rows`` rows that are found among these rows."""
    # Three neighbours among the earlier rows are about this near to each other among the present ones.
    reach = int(np.clip(20 * len(hashes) / max(n_rows, 1), 20, 120))
    lowest = _low_bits(lowest_hashes(hashes, 6 * reach))
    second, third = np.array(list(combinations(range(1, reach), 2))).T
    found = np.zeros(len(witnesses), bool)
    for first in range(len(lowest) - 2):
        within = first + third < len(lowest)
        sums = (lowest[first] + lowest[first + second[within]] + lowest[first + third[within]]) % 2**_BITS
        found |= (sums == np.array(witnesses)[:, None]).any(axis=1)
    return float(found.mean())


def lowest_hashes(hashes: Ints, count: int = 3 * _PER_TABLE) -> Ints:
    """Distinct, and in their order."""
    return np.unique(hashes[hashes > 0])[:count]


def _low_bits(hashes: Ints) -> Ints:
    return (hashes % np.uint64(2**_BITS)).astype(np.int64)
