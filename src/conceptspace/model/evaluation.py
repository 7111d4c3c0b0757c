"""Comparing a model's answers with true labels."""

from typing import Any

import numpy as np

from conceptspace._typing import Ints, Table
from conceptspace.language.verdicts import STATUSES
from conceptspace.model.model import ConceptModel
from conceptspace.model.provenance import Confusion
from conceptspace.space import Points
from conceptspace.space.columns import is_blank


class Evaluation:
    """Running counts over batches of labelled rows."""

    def __init__(self, model: ConceptModel) -> None:
        self.model = model
        self.confusion = Confusion(np.zeros((len(model), len(model)), int))
        #: By status: the rows of known concepts, and those whose nearest concept was right.
        self.rows, self.right = np.zeros((2, len(STATUSES)), int)
        #: By label that is no concept: its rows of each status.
        self.foreign: dict[str, Ints] = {}
        self.unlabelled = 0

    def add(self, X: Table, labels: Any, n_jobs: int | None = None) -> None:
        def decide(points: Points) -> Ints:
            verdicts = self.model.verdicts(points)
            return np.stack([verdicts.nearest, verdicts.status])

        nearest, status = np.hstack(self.model.by_block(decide, X, n_jobs))
        labels = list(labels)
        truth = self.model.positions(labels)
        for row in np.flatnonzero(truth < 0).tolist():
            if is_blank(labels[row]):
                self.unlabelled += 1
            else:
                self.foreign.setdefault(str(labels[row]), np.zeros(len(STATUSES), int))[status[row]] += 1
        truth, nearest, status = truth[truth >= 0], nearest[truth >= 0], status[truth >= 0]
        self.confusion = Confusion(
            self.confusion.counts + Confusion.of(truth, nearest, len(self.model)).counts
        )
        self.rows += np.bincount(status, minlength=len(STATUSES))
        self.right += np.bincount(status[truth == nearest], minlength=len(STATUSES))
