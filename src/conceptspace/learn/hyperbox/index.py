"""A bitmap index of boxes, which rules out 64 boxes per operation. Its answers may hold a few too many."""

from typing import NamedTuple

import numpy as np

from conceptspace._compute import exact_kernel
from conceptspace._typing import Floats, Ints
from conceptspace.regions.hyperbox_geometry import Boxes, count_bits

_BINS = 64


class Index(NamedTuple):
    #: (sides, bins, words): a bit for each box that starts in or below the bin; or ends in or above it.
    starts: Ints
    ends: Ints
    origins: Floats
    scales: Floats
    #: Room for one bit per box, and for the positions of the boxes that a query finds.
    bits: Ints
    found: Ints


def empty_index(cases: Boxes, capacity: int) -> Index:
    """An index for up to ``capacity`` boxes, with bins over the cases' range."""
    origins = np.fmin.reduce(cases.lower, axis=0, initial=np.inf)
    spans = np.fmax.reduce(cases.upper, axis=0, initial=-np.inf) - origins
    varies, words = spans > 1e-300, -(-capacity // 64)
    starts, ends = np.zeros((2, len(origins), _BINS, words), np.int64)
    origins, scales = np.where(varies, origins, 0.0), _BINS / np.where(varies, spans, 1.0)
    return Index(starts, ends, origins, scales, np.empty(words, np.int64), np.empty(capacity, np.int64))


@exact_kernel
def _bin(value: float, origin: float, scale: float) -> int:
    return int(min(max((value - origin) * scale, 0.0), _BINS - 1.0))


@exact_kernel
def set_side(boxes: Boxes, index: Index, box: int, side: int, low: float, high: float) -> None:
    """Move a box's faces on one side, and flip its bits in the bins that they cross."""
    origin, scale = index.origins[side], index.scales[side]
    word, bit = box >> 6, 1 << (box & 63)
    old_start, old_end = _BINS, -1
    if not np.isnan(boxes.lower[box, side]):
        old_start = _bin(boxes.lower[box, side], origin, scale)
        old_end = _bin(boxes.upper[box, side], origin, scale)
    start, end = _bin(low, origin, scale), _bin(high, origin, scale)
    for crossed in range(min(start, old_start), max(start, old_start)):
        index.starts[side, crossed, word] ^= bit
    for crossed in range(min(end, old_end), max(end, old_end)):
        index.ends[side, crossed + 1, word] ^= bit
    boxes.lower[box, side], boxes.upper[box, side] = low, high


@exact_kernel
def touching(index: Index, n_boxes: int, cases: Boxes, row: int) -> int:
    """Put the boxes that may touch the case into ``index.found``, oldest first, and count them."""
    words, bits = _select_all(index, n_boxes), index.bits
    for side in range(len(index.origins)):
        if not np.isnan(cases.lower[row, side]):
            low = _bin(cases.lower[row, side], index.origins[side], index.scales[side])
            high = _bin(cases.upper[row, side], index.origins[side], index.scales[side])
            for word in range(words):
                bits[word] &= index.starts[side, high, word] & index.ends[side, low, word]
    return _list_selected(index, words)


@exact_kernel
def within_reach(index: Index, n_boxes: int, cases: Boxes, row: int, reach: float) -> int:
    """Likewise, the boxes that may take in the case with no side longer than ``reach``."""
    words, bits = _select_all(index, n_boxes), index.bits
    for side in range(len(index.origins)):
        if not np.isnan(cases.lower[row, side]):
            low = _bin(cases.upper[row, side] - reach, index.origins[side], index.scales[side])
            high = _bin(cases.lower[row, side] + reach, index.origins[side], index.scales[side])
            if low > 0:
                for word in range(words):
                    bits[word] &= ~index.starts[side, low - 1, word]
            if high < _BINS - 1:
                for word in range(words):
                    bits[word] &= ~index.ends[side, high + 1, word]
    return _list_selected(index, words)


@exact_kernel
def _select_all(index: Index, n_boxes: int) -> int:
    words = (n_boxes + 63) >> 6
    for word in range(words):
        index.bits[word] = -1
    if n_boxes & 63:
        index.bits[words - 1] = ~(-1 << (n_boxes & 63))
    return words


@exact_kernel
def _list_selected(index: Index, words: int) -> int:
    count = 0
    for word in range(words):
        bits = index.bits[word]
        while bits:
            index.found[count] = word * 64 + count_bits(~bits & (bits - 1))
            bits &= bits - 1
            count += 1
    return count
