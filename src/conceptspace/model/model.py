"""A space, its concepts, and the rule that decides among them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import numpy as np

from conceptspace._checks import require, require_positive
from conceptspace._compute import map_blocks
from conceptspace._dask import takes_dask
from conceptspace._record import Record
from conceptspace._typing import Floats, Ints, Table
from conceptspace.concepts import Concept, Label
from conceptspace.language.explanation import Explanations, Findings
from conceptspace.language.grammar import counted
from conceptspace.language.guide import Guide
from conceptspace.language.headers import read_header
from conceptspace.language.phrases import Phrases
from conceptspace.language.verdicts import Verdicts
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.model.calibration import Calibration, Standing, log_odds_against, missing_shares
from conceptspace.model.contrast import Contrast, contrasts
from conceptspace.model.decisions import AnyDecision, Decision
from conceptspace.model.provenance import Provenance
from conceptspace.regions.base import Scorer
from conceptspace.space import Points, Space
from conceptspace.space.columns import cell_text, is_blank
from conceptspace.space.limits import MAX_CONCEPTS
from conceptspace.space.text import find_name, fold

Result = TypeVar("Result")


class ConceptModel(Record, frozen=True):
    """What every method learns, and all that predicting, explaining and saving need.

    ``X`` is an array or a pandas, Polars or Arrow table. Results do not depend on ``n_jobs``. For a Dask
    array or DataFrame, they are lazy.
    """

    space: Space
    concepts: tuple[Concept, ...]
    decision: AnyDecision = Decision()
    #: A value stands out when it lies this many spreads outside the concept's usual range.
    oddity_limit: float = 1.0
    #: A case is unknown above this novelty.
    novelty_limit: float = 1.0
    words: Vocabulary = Vocabulary()
    provenance: Provenance = Provenance()
    #: By kind of input ("table" or "audio"), the settings that turned it into columns.
    inputs: dict[str, Any] = {}  # noqa: RUF012
    calibration: Calibration = Calibration()

    def __post_init__(self) -> None:
        count = len(self.concepts)
        require(len(self.space), "A model needs at least one dimension.")
        require(1 <= count <= MAX_CONCEPTS, f"A model holds 1 to {MAX_CONCEPTS:,} concepts, not {count:,}.")
        require(len({concept.name for concept in self.concepts}) == count, "Two concepts have the same name.")
        bound = tuple(c if c.space is self.space else c.replace(space=self.space) for c in self.concepts)
        msgspec.structs.force_setattr(self, "concepts", bound)
        self.decision.check(self.concepts)
        require_positive(self.oddity_limit, "oddity limit")
        require_positive(self.novelty_limit, "novelty limit")
        if self.provenance.held_out is not None:
            self.provenance.held_out.check(count)
        self.calibration.check(len(self.space), count)

    def __repr__(self) -> str:
        return f"<ConceptModel of {counted(len(self), 'concept')} in {counted(len(self.space), 'dimension')}>"

    def _repr_html_(self) -> str:
        from conceptspace.report.notebook import model_html

        return model_html(self)

    def __len__(self) -> int:
        return len(self.concepts)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def __getitem__(self, name: Label) -> Concept:
        return self.concepts[self.index(name)]

    def index(self, name: Label) -> int:
        """The position of the concept that ``name`` means."""
        names = [concept.name for concept in self.concepts]
        if name in names:
            return names.index(name)
        texts = [str(known) for known in names]
        return texts.index(find_name(str(name), texts, "concept"))

    def positions(self, labels: Iterable[Any]) -> Ints:
        """The position of the concept that each label names, case and spaces aside, or else -1."""
        labels = list(labels)
        known = {fold(spell(c.name)): k for spell in (str, cell_text) for k, c in enumerate(self.concepts)}
        known |= {concept.name: k for k, concept in enumerate(self.concepts) if isinstance(concept.name, str)}
        texts = {label: cell_text(label) for label in set(labels) if not is_blank(label)}
        found = {label: known.get(text, known.get(fold(text), -1)) for label, text in texts.items()}
        return np.array([found.get(label, -1) for label in labels], int)

    def with_counts(self, counts: Iterable[int]) -> "ConceptModel":
        """The same model, saying that its concepts had so many examples."""
        pairs = zip(self.concepts, counts, strict=True)
        return self.replace(concepts=tuple(concept.replace(n_examples=int(n)) for concept, n in pairs))

    @cached_property
    def classes_(self) -> np.ndarray:
        """The concepts' names, in the order of the columns of probabilities and memberships."""
        names = [concept.name for concept in self.concepts]
        return np.array(names, dtype=object if len(set(map(type, names))) > 1 else None)

    @takes_dask
    def predict(self, X: Table, n_jobs: int | None = None) -> np.ndarray:
        """The nearest concept of each row, however far it is. ``explain`` tells when it is too far."""
        return self.classes_[
            np.concatenate(self.by_block(lambda p: self.scores(p).argmax(axis=1), X, n_jobs))
        ]

    @takes_dask
    def predict_proba(self, X: Table, n_jobs: int | None = None) -> Floats:
        """Which concept each row is, given that it is one of them: (rows, concepts), summing to 1."""
        return np.concatenate(self.by_block(lambda p: self.decision.probabilities(self.scores(p)), X, n_jobs))

    @takes_dask
    def membership(self, X: Table, n_jobs: int | None = None) -> Floats:
        """How typical each row is of each concept, in [0, 1]: (rows, concepts)."""
        return np.concatenate(
            self.by_block(lambda p: np.column_stack([c.membership_of(p) for c in self.concepts]), X, n_jobs)
        )

    @takes_dask
    def p_values(self, X: Table, n_jobs: int | None = None) -> Floats:
        """The share of each concept's new cases that would lie farther out than a row: (rows, concepts)."""
        return np.concatenate(
            self.by_block(lambda p: np.column_stack([c.p_values(p) for c in self.concepts]), X, n_jobs)
        )

    @takes_dask
    def novelty(self, X: Table, n_jobs: int | None = None) -> Floats:
        """How unlike even its nearest concept each row is: (rows,). Above ``novelty_limit`` it is unknown."""
        return np.concatenate(self.by_block(lambda p: self.verdicts(p).novelty, X, n_jobs))

    @takes_dask
    def explain(self, X: Table, n_jobs: int | None = None) -> Explanations:
        """Each row's label, status and reasons."""
        return Explanations(self.by_block(self.findings, X, n_jobs))

    def why_not(self, X: Table, concept: Label, n_jobs: int | None = None) -> list[Contrast]:
        """For each row, what speaks against a concept, and a small change that would give it that label."""
        k = self.index(concept)
        return [row for block in self.by_block(lambda p: contrasts(self, p, k), X, n_jobs) for row in block]

    def describe(self, concept: Label | None = None) -> str:
        """A field-guide entry for one concept, or for each."""
        guide = self.guide
        if concept is not None:
            return guide.entry(self.index(concept))
        entries = [*map(guide.entry, range(len(self))), guide.domains(), self.decision.rules(self.phrases)]
        return "\n\n".join(filter(None, entries))

    def with_words(self, words: Any = None, **sections: Any) -> "ConceptModel":
        """The same model, speaking differently.

        ``words`` (a TOML file's path, a dict or a Vocabulary) replaces its vocabulary. Keywords add to it, as
        in ``with_words(noun="leaf", units={"length": "mm"})``.
        """
        fields = msgspec.structs.asdict(self.words if words is None else Vocabulary.read(words))
        for key, added in sections.items():
            mergeable = isinstance(fields.get(key), dict) and isinstance(added, dict)
            fields[key] = fields[key] | added if mergeable else added
        vocabulary = Vocabulary.of(fields, self.space)
        labels = {text: str(c.name) for c in self.concepts for text in (cell_text(c.name), str(c.name))}
        named = {labels[find_name(key, labels, "concept")]: name for key, name in vocabulary.concepts.items()}
        called = Counter(named.get(str(concept.name), str(concept.name)) for concept in self.concepts)
        for name, count in called.items():
            require(
                count == 1,
                f"Two concepts would be called {name!r}. To merge them, relabel and learn again.",
            )
        return self.replace(words=vocabulary.replace(concepts=named))

    @cached_property
    def phrases(self) -> Phrases:
        """The model's words for its concepts and values."""
        label, method = self.provenance.label, self.provenance.method
        # Units that a table wrote in its cells, as in "12 mm", serve where the words give none.
        table = self.inputs.get("table")
        written = table.get("units") if isinstance(table, dict) else None
        units = Vocabulary.read({"units": written or {}}).units | self.words.units
        clustered = method == "cmeans" or "n_clusters" in self.provenance.settings
        kind = read_header(label)[0].lower() if label else "cluster" if clustered else "class"
        return Phrases(self.concepts, self.words.replace(units=units), kind)

    @cached_property
    def guide(self) -> Guide:
        """What ``describe`` is written from."""
        held_out = self.provenance.held_out
        return Guide(self.phrases, None if held_out is None else held_out.counts)

    def findings(self, points: Points, scores: Floats | None = None) -> Findings:
        """The ``verdicts`` on a block of points, with their reasons and sentences."""
        verdicts = self.verdicts(points, scores)
        openings = self.decision.openings(self.concepts, self.phrases, points, verdicts)
        return Findings(self.phrases, points, verdicts, openings)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one JSON file. An earlier file stays whole if this fails."""
        from conceptspace.model.file import save

        save(self, path)

    def report(
        self,
        path: str | os.PathLike[str],
        X: Table | None = None,
        *,
        ids: Any = None,
        labels: Any = None,
        title: str | None = None,
        max_cases: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        """Write one self-contained HTML page on the model and, given ``X``, its most doubtful cases.

        ``ids`` and ``labels`` have an entry for each row. By default at most 1,000 cases are listed.
        """
        from conceptspace.report import page

        caseload = page.Caseload(self, max_cases, n_jobs)
        if X is not None:
            caseload.add(X, ids, labels)
        page.write_report(path, caseload, title=title)

    def by_block(self, work: Callable[[Points], Result], X: Table, n_jobs: int | None = None) -> list[Result]:
        """Apply ``work`` to the table's points, a block at a time, in threads."""
        points = self.space.encode(X)
        block_rows = int(np.clip(2**21 // max(self.space.n_axes, len(self)), 64, 4096))
        return map_blocks(lambda rows: work(points[rows]), len(points), n_jobs, block_rows)

    @cached_property
    def raw_scores(self) -> Scorer:
        """A function that gives how strongly each concept attracts a block of points: (rows, concepts)."""
        return self.decision.scorer(self.concepts)

    def scores(self, points: Points) -> Floats:
        """The raw scores once calibrated, allowing for blanks and class weights. The highest wins."""
        return self.calibration.scores(self.raw_scores(points), points, 1 / self.decision.sharpness)

    def verdicts(self, points: Points, scores: Floats | None = None) -> Verdicts:
        """Decide a block of points. ``scores`` replace their own, where each speaks for a case that voted."""
        scores, calibration = self.scores(points) if scores is None else scores, self.calibration
        nearest, count = scores.argmax(axis=1), len(points)
        runner_up, close = np.full(count, -1), np.zeros(count, bool)
        if len(self) > 1:
            runner_up, close = self.decision.contest(points, scores)
        membership, novelty, p_value, deviates = np.zeros((4, count))
        oddities = np.empty(points.values.shape)
        for k in np.unique(nearest):
            concept, rows = self.concepts[k], np.flatnonzero(nearest == k)
            own = points[rows]
            novelty[rows] = remoteness = concept.remoteness(own)
            membership[rows] = concept.membership_of(own, remoteness)
            p_value[rows] = concept.p_values(own, remoteness)
            if (own_deviates := concept.deviates(remoteness)) is not None:
                deviates[rows] = own_deviates
            oddities[rows] = concept.oddities(own) / self.oddity_limit
        oddities[np.isnan(points.values)] = 0
        novelty[points.unmeasured] = 1e6 * self.novelty_limit

        probabilities, winners = self.decision.probabilities(scores), (np.arange(count), nearest)
        standing = Standing(
            unknown=~(novelty <= self.novelty_limit),
            close=close,
            stands_out=oddities.max(axis=1) > 1,
            probability=probabilities[winners],
            unweighted_probability=calibration.unweighted(probabilities)[winners],
            p_value=p_value,
            deviates=deviates,
            log_odds=log_odds_against(probabilities, nearest),
        )
        tempering = calibration.tempering
        return Verdicts(
            nearest,
            runner_up,
            calibration.statuses(standing),
            membership,
            standing.probability,
            p_value,
            novelty,
            oddities,
            missing=missing_shares(points, tempering.importance)[0] if tempering else np.zeros(count),
            favoured=standing.unweighted_probability < np.minimum(standing.probability, 0.5),
        )
