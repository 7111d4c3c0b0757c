"""Comparing a model's answers with true labels."""

import numpy as np

from conceptspace._typing import Ints
from conceptspace.language.grammar import counted
from conceptspace.language.verdicts import STATUSES
from conceptspace.model.checksum import Checksum
from conceptspace.model.model import ConceptModel
from conceptspace.model.performance import Confusion, Estimate
from conceptspace.space.columns import is_blank
from conceptspace.tables import Cases


class Evaluation:
    """Gathers the answers for batches of labelled rows."""

    def __init__(self, model: ConceptModel) -> None:
        self.model = model
        #: By label that is no concept: its rows of each status.
        self.foreign: dict[str, Ints] = {}
        self.unlabelled = 0
        self.checksum = Checksum()
        #: For each batch, the truth, answer, status and probability of the rows of known concepts.
        self._answers = [(*np.zeros((3, 0), np.int16), np.zeros(0))]

    def add(self, cases: Cases, n_jobs: int | None = None) -> None:
        assert cases.labels is not None
        model, votes, labels = self.model, cases.votes, cases.labels.to_list()
        points = model.space.encode(cases.features)
        blocks = (
            model.by_block(model.verdicts, points, n_jobs)
            if votes is None
            else [model.verdicts(points, votes)]
        )
        nearest, status = np.hstack([(part.nearest, part.status) for part in blocks]).astype(np.int16)
        probability, truth = np.concatenate([part.probability for part in blocks]), model.positions(labels)
        for row in np.flatnonzero(truth < 0).tolist():
            if is_blank(labels[row]):
                self.unlabelled += 1
            else:
                self.foreign.setdefault(str(labels[row]), np.zeros(len(STATUSES), int))[status[row]] += 1
        self._answers.append(tuple(part[truth >= 0] for part in (truth, nearest, status, probability)))
        self.checksum = self.checksum.plus(
            Checksum.of_files(cases.files)
            if cases.files
            else Checksum.of(points, model.classes_.tolist(), truth)
        )

    @property
    def confusion(self) -> Confusion:
        truth, nearest, status, probability = map(np.concatenate, zip(*self._answers, strict=True))
        return Confusion.of(truth.astype(int), nearest, len(self.model), status, probability)


def seldom_named(model: ConceptModel, confusion: Confusion | None) -> list[str]:
    """A note for each of the first few concepts that are almost never the answer."""
    if confusion is None:
        return []
    weighted = model.calibration.class_weights is not None
    advice = "" if weighted else " Balanced class weights (--class-weight balanced) would find more of them."
    return [
        f"{model.phrases.concept(k)} is almost never named: {confusion.counts[k, k]:,} of its "
        f"{counted(int(confusion.sizes[k]), 'case')} found.{advice}"
        for k in confusion.seldom_named[:5]
    ]


def overall_figures(confusion: Confusion) -> list[list[str]]:
    """Each measure's name, value and interval."""
    shares = {
        "accuracy": (confusion.accuracy, *confusion.interval),
        "balanced accuracy": confusion.balanced_accuracy,
    }
    lines = [
        [name, f"{value:.1%}", f"{low:.1%} to {high:.1%}"] for name, (value, low, high) in shares.items()
    ]
    if (area := confusion.area_under_curve) is not None:
        lines.append(["AUC", f"{area.value:.3f}", f"{area.low:.3f} to {area.high:.3f}"])
    return lines


def concept_figures(model: ConceptModel, confusion: Confusion) -> list[list[str]]:
    """Each concept's name, cases, recall and precision with their intervals, and commonest mistake."""

    def written(share: Estimate, otherwise: str) -> str:
        return (
            otherwise
            if np.isnan(share.value)
            else f"{share.value:.0%} ({100 * share.low:.0f}–{share.high:.0%})"
        )

    names, sizes = [str(concept.name) for concept in model], confusion.sizes
    return [
        [
            names[k],
            f"{sizes[k]:,}",
            written(confusion.recall(k), "not checked"),
            written(confusion.precision(k), "never named"),
            f"{names[wrong.argmax()]} ({wrong.max():,})" if wrong.any() else "",
        ]
        for k, wrong in enumerate(confusion.mistakes)
    ]


def status_figures(confusion: Confusion) -> list[list[str]]:
    """Each status, its cases, and the share of them whose nearest concept was right."""
    counts = [] if confusion.statuses is None else zip(STATUSES, *confusion.statuses.tolist(), strict=True)
    return [[status, f"{cases:,}", f"{right / cases:.0%}"] for status, cases, right in counts if cases]
