"""Graded terms: a fuzzy partition of a dimension, from the user's cuts or from the concepts' examples."""

from collections.abc import Sequence

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts import Concept
from conceptspace.fuzzy import LinguisticVariable

_SAMPLE_SIZE = 300


def usual_sample(concepts: Sequence[Concept], at: int) -> Floats:
    """Values spread over a dimension roughly as the examples were, rebuilt from each concept's quantiles."""
    usuals = [c.usual for c in concepts if c.usual is not None and c.usual.measured[at] > 0]
    total = sum(usual.measured[at] for usual in usuals)
    parts = [np.zeros(0)]
    for usual in usuals:
        count = int(np.ceil(_SAMPLE_SIZE * (usual.measured[at] / total) - 1e-9))
        shares = (np.arange(count) + 0.5) / count
        parts.append(np.interp(shares, [0.05, 0.5, 0.95], [usual.low[at], usual.middle[at], usual.high[at]]))
    return np.concatenate(parts)


def partition(
    name: str, terms: Sequence[str], cuts: Sequence[float] | None, sample: Floats
) -> LinguisticVariable | None:
    """Terms that cross at ``cuts``, or else share ``sample`` equally. None if it does not vary."""
    width = float(np.ptp(sample)) if len(sample) else 0.0
    if cuts is None:
        varies = width > 1e-9 * np.abs(sample).max(initial=0)
        return LinguisticVariable.from_quantiles(name, sample, terms) if varies else None
    gap = min(np.diff(cuts), default=max(width / 3, 1e-6 * abs(cuts[0])) or 1.0)
    return LinguisticVariable.from_knots(name, np.add.outer(cuts, [-gap / 4, gap / 4]).ravel(), terms)


def crossings(variable: LinguisticVariable) -> tuple[float, ...]:
    """The values at which each term gives way to the next."""
    return tuple((term.c + term.d) / 2 for term in variable.sets[:-1])
