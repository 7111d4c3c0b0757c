"""Dealing examples into the folds in which they are held out."""

import numpy as np

from conceptspace._typing import Ints

N_FOLDS = 5


def assign_folds(labels: Ints, units: Ints) -> Ints:
    """Stratified folds that keep each unit together, and never hold out all of a concept (-1).

    Units are dealt in the order in which they come. With examples sorted by content, each fold then spans
    its concept, which varies less than a random draw does.
    """
    _, first, units = np.unique(units, return_index=True, return_inverse=True)
    # A unit with several labels is dealt with its rarest.
    rarity = np.argsort(np.argsort(np.bincount(labels), kind="stable"))
    strata = np.full(len(first), len(rarity))
    np.minimum.at(strata, units, rarity[labels])
    folds = (np.argsort(np.lexsort((first, strata))) % N_FOLDS)[units]
    while True:
        present = np.zeros((labels.max() + 1, N_FOLDS + 1), bool)
        present[labels, folds] = True
        stranded = ((present.sum(axis=1) == 1) & ~present[:, -1])[labels]
        if not stranded.any():
            return folds
        folds[np.isin(units, units[stranded])] = -1
