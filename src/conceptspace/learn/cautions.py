"""What the examples were too few to show, and what the held-out answers warn of."""

import numpy as np

from conceptspace._typing import Ints
from conceptspace.language.grammar import counted
from conceptspace.learn.limits import LEAST_P_VALUE
from conceptspace.model import ConceptModel
from conceptspace.model.evaluation import seldom_named
from conceptspace.tables.report import listing


def cautions(model: ConceptModel, labels: Ints, units: Ints, noun: str) -> list[str]:
    """Notes for the user of a model that has just been learnt. ``noun`` is what a unit is."""
    pairs = np.unique(np.unique(units, return_inverse=True)[1] * len(model) + labels)
    counts, notes = np.bincount(pairs % len(model)).tolist(), []
    # The farthest of n cases has a p-value of 1 / (n + 1).
    needed = round(1 / LEAST_P_VALUE) - 1
    if few := [f"{c.name} ({n})" for c, n in zip(model, counts, strict=True) if 1 < n < needed]:
        source = "an assumed tail" if sum(counts) < needed else "the other concepts"
        notes.append(
            f"Under {counted(needed, noun)} cannot show a p-value of {LEAST_P_VALUE}, "
            f"or where a concept ends. These rest on {source} for that: {listing(few)}."
        )
    if single := [str(concept.name) for concept, n in zip(model, counts, strict=True) if n == 1]:
        notes.append(
            f"One {noun} cannot show how a concept varies, or be held out. New cases of these may well be "
            f"called unknown, and no figure covers them: {listing(single)}."
        )
    return notes + seldom_named(model, model.provenance.held_out)
