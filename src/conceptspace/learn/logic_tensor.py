"""Logic tensor networks: concepts that satisfy the labels and the user's rules as well as they can."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.utils import Tags

from conceptspace._checks import require, require_choice, require_whole
from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Concept
from conceptspace.learn.base import ConceptClassifierBase, Fitted, TableExamples
from conceptspace.learn.dates import settle_dates
from conceptspace.learn.tensor.boxes import Stars
from conceptspace.learn.tensor.grounding import ground, variables_for
from conceptspace.learn.tensor.objective import Objective
from conceptspace.learn.tensor.quadrics import Bells, Convex, Original
from conceptspace.learn.tensor.satisfiability import LabelClauses, RuleClauses
from conceptspace.learn.tensor.shape import Shape
from conceptspace.learn.tensor.targets import Targets, read_multilabel
from conceptspace.learn.training import Training, checked_weights
from conceptspace.learn.validation import Draft
from conceptspace.logic import Logic, Rule, Scope, read_rules
from conceptspace.model.checksum import Checksum
from conceptspace.model.decisions import Decision
from conceptspace.space import Points
from conceptspace.space.columns import Columns
from conceptspace.space.scaling import Scaling

SHAPES: Mapping[str, Callable[[Training, int, np.random.Generator], Shape]] = {
    "cuboid": partial(Stars, sides=True),
    "prototype": partial(Stars, sides=False),
    "rbf": Bells,
    "convex": Convex,
    "original": Original,
}
TRAINING_LOGIC = Logic("product", for_all="geometric")
MAX_FIELDS = 16
MAX_TRAINING_ROWS = 20_000


class LogicTensorClassifier(ConceptClassifierBase):
    """Learns a membership function for each concept by maximising the truth of the labels and of rules.

    Parameters
    ----------
    shape
        ``"cuboid"``, ``"prototype"``, ``"rbf"``, ``"convex"`` or ``"original"``.
    rules
        A list of formulas or their text, or the ``Path`` of a file with one on each line. They range over
        all rows, with a label or without.
    n_fields
        The cuboids, prototypes, bells or quadratic forms of each concept.
    logic
        The operators for the rules. None is the product norm, with the geometric mean for "for all".
    contest
        Whether a label also says that its concept fits better than the others. Multi-label targets do not.
    max_iter
        The most steps of L-BFGS.
    unknown_rate, class_weight, circular, keep, words, random_state, n_jobs
        As for :class:`ConceptClassifier`.

    Attributes
    ----------
    rule_truths_
        Each rule's truth over the training rows, by its text.
    n_iter_
        The steps taken.
    """

    #: After multi-label targets, each concept's log odds per unit of score.
    _slopes: Floats | None

    def __init__(
        self,
        shape: str = "cuboid",
        rules: Any = None,
        *,
        n_fields: int = 1,
        logic: Logic | None = None,
        contest: bool = True,
        max_iter: int = 100,
        unknown_rate: float = 0.02,
        class_weight: Any = None,
        circular: Mapping[str | int, float] | None = None,
        keep: Sequence[str] | None = None,
        words: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.shape = shape
        self.rules = rules
        self.n_fields = n_fields
        self.logic = logic
        self.contest = contest
        self.max_iter = max_iter
        self.unknown_rate = unknown_rate
        self.class_weight = class_weight
        self.circular = circular
        self.keep = keep
        self.words = words
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """``y`` holds a label or a set of labels for each row, or a column of 1 and 0 for each concept.

        A blank means "not known". Rows without any label count through the rules.
        """
        self._fit(X, y, sample_weight, groups)
        return self

    def predict(self, X: Table) -> np.ndarray:
        """The nearest concept of each row or, after multi-label targets, (rows, concepts) of 1 and 0."""
        if getattr(self, "_slopes", None) is None:
            return super().predict(X)
        return (self.predict_proba(X) > 0.5).astype(int)

    def predict_proba(self, X: Table) -> Floats:
        """(rows, concepts). After multi-label targets each concept stands alone, and sums are not 1."""
        if (slopes := getattr(self, "_slopes", None)) is None:
            return super().predict_proba(X)
        scores = np.concatenate(self.model_.by_block(self.model_.scores, self._points(X), self.n_jobs))
        return expit(np.clip(slopes * scores, -30, 30))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _check_parameters(self) -> None:
        require_choice(self.shape, SHAPES, "shape")
        require(self.logic is None or isinstance(self.logic, Logic), "logic must be None or a Logic.")
        require_whole(self.n_fields, "n_fields", most=MAX_FIELDS)
        require_whole(self.max_iter, "max_iter", most=100_000)

    def _learn_space(
        self, columns: Columns, scaling: Scaling, rows: Ints | None, left_out: Mapping[int, str]
    ) -> Points:
        """Rules speak of unlabelled rows too, so those also give scales and categories."""
        if self.rules is None or rows is None:
            return super()._learn_space(columns, scaling, rows, left_out)
        return super()._learn_space(columns, scaling, None, left_out)[rows]

    def _fit(self, X: Table, y: Any, sample_weight: Any, groups: Any) -> Fitted:
        self._check_parameters()
        rules, targets = read_rules(self.rules), None
        if (multilabel := read_multilabel(y)) is None:
            examples = self._examples(X, y, sample_weight, groups)
        else:
            require(self.class_weight is None, "class_weight needs one label for each row.")
            self.classes_, matrix = multilabel
            columns = self._columns(X)
            left_out = self._screen(columns, np.ones(columns.n_rows), None).left_out
            points = settle_dates(self._learn_space(columns, "robust", None, left_out), None)
            targets = Targets.of(points, matrix, sample_weight)
            training = targets.training(self.classes_, groups)
            examples = TableExamples(training, np.full(len(points), -1), Checksum.of(points))
        table = examples.training.space.encode(X) if rules else None

        def learn(training: Training, rng: np.random.Generator) -> Draft:
            # Rules range over every row but those that are being held out.
            usable = checked_weights(sample_weight, len(examples.of_rows)) > 0
            usable &= (examples.of_rows < 0) | np.isin(examples.of_rows, training.ids)
            ranged = None if table is None else (X, table, np.flatnonzero(usable & ~table.unmeasured))
            return self._learn(training, targets and targets.among(training), rules, ranged, rng)

        fitted = self._finish(examples, learn, "logic", self._rng(), temper=targets is None)
        self.n_iter_, self._slopes, self.rule_truths_, n_axes = fitted.held_out.draft.extras
        if targets is not None:  # A row has several labels, so one answer is neither right nor wrong.
            self.model_ = self.model_.replace(
                provenance=self.model_.provenance.replace(held_out=None, validation="")
            )
        self._take_notes(n_axes)
        return fitted

    def _learn(
        self,
        training: Training,
        targets: Targets | None,
        rules: Sequence[Rule],
        ranged: tuple[Table, Points, Ints] | None,
        rng: np.random.Generator,
    ) -> Draft:
        """``ranged`` is the user's table, its points, and the rows that the rules range over."""
        width = training.n_concepts * self.n_fields * training.space.n_axes
        most = int(np.clip(50_000_000 // width, 1_000, MAX_TRAINING_ROWS))
        sample, contest = training.sample(most, rng), bool(self.contest) and targets is None
        labelled = Targets.single(sample) if targets is None else targets.sample(most, rng)
        shape = SHAPES[self.shape](sample, self.n_fields, rng)
        inputs, clauses = shape.inputs(labelled.points), RuleClauses((), TRAINING_LOGIC, {}, {})
        if ranged is not None:
            X, points, rows = ranged
            rows = np.sort(rng.permutation(rows)[:most])
            scope = Scope(
                training.space, training.names, variables_for(rules, sample, shape, self.words), points
            )
            clauses = ground(rules, scope, self.logic or TRAINING_LOGIC, training, X, points, rows)
            inputs = np.hstack([inputs, shape.inputs(points[rows])])
        if self.shape in ("convex", "original"):
            self._require_negatives(labelled, clauses)
        labels = LabelClauses.of(labelled.matrix, labelled.weights)
        objective = Objective(shape, inputs, labels, clauses, contest, self.n_jobs)
        values, n_iter = objective.solve(self.max_iter)
        own, ruled = np.hsplit(objective.forward(values)[0], [len(labelled.points)])
        sharpness = float(np.exp(values["sharpness"][0]))
        biases, slopes = (values["bias"][:, 0] / sharpness, None) if targets is None else labelled.odds(own)
        concepts = [
            Concept(name, regions, bias=float(bias), graded=True)
            for name, regions, bias in zip(training.names, shape.regions(values), biases, strict=True)
        ]
        truths = dict(zip(map(str, clauses.rules), clauses.truths(ruled), strict=True))
        return Draft(concepts, Decision(sharpness), extras=(n_iter, slopes, truths, len(shape.axes)))

    def _require_negatives(self, labelled: Targets, clauses: RuleClauses) -> None:
        for k in np.flatnonzero(~(labelled.matrix == 0).any(axis=1)):
            name = self.classes_.tolist()[k]
            require(
                k in clauses.concepts.values(),
                f"The {self.shape} shape needs negative examples, and the one class {name!r} "
                "has none. Add some, or choose the cuboid, prototype or rbf shape.",
            )

    def _take_notes(self, n_axes: int) -> None:
        if n_axes < self.model_.space.n_axes:
            self.notes_.append(f"The {self.shape} shape uses only the {n_axes} most telling axes.")
        if self.rule_truths_:
            self.notes_ = [
                note.replace("without a label were left out", "without a label counted through the rules")
                for note in self.notes_
            ]
        self.notes_ += [f"Truth {truth:.2f}: {rule}" for rule, truth in self.rule_truths_.items()]
