"""Dealing examples into the folds in which they are held out."""

from collections.abc import Sequence

import numpy as np

from conceptspace._typing import Ints

N_FOLDS = 5


def assign_folds(labels: Ints, units: Ints, learnt_already: Sequence[int] | Ints = ()) -> Ints:
    """Stratified folds that keep each unit together, and never hold out all of a concept (-1).

    The shuffle is always the same, so that limits and printed figures do not move with the seed. With
    examples sorted by content, they do not move with the order of the rows either. The concepts
    ``learnt_already`` have other examples, so all of these can be spared.
    """
    _, first, units = np.unique(units, return_index=True, return_inverse=True)
    # A unit with several labels is dealt with its rarest.
    rarity = np.argsort(np.argsort(np.bincount(labels), kind="stable"))
    strata = np.full(len(first), len(rarity))
    np.minimum.at(strata, units, rarity[labels])
    lots = np.random.default_rng(0).permutation(len(first))[np.argsort(np.argsort(first))]
    folds = (np.argsort(np.lexsort((lots, strata))) % N_FOLDS)[units]
    while True:
        present = np.zeros((labels.max() + 1, N_FOLDS + 1), bool)
        present[labels, folds] = True
        present[np.isin(np.arange(len(present)), learnt_already), -1] = True
        stranded = ((present.sum(axis=1) == 1) & ~present[:, -1])[labels]
        if not stranded.any():
            return folds
        folds[np.isin(units, units[stranded])] = -1
