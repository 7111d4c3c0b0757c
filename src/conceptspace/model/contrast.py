"""Why a case was not given some label, and what would have to change."""

from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from conceptspace.concepts import Label
from conceptspace.language.evidence import Evidence, Reader
from conceptspace.language.grammar import listed, stopped
from conceptspace.language.phrases import Phrases
from conceptspace.language.reasons import MOST_REASONS, Contest, Picks, leaders
from conceptspace.language.verdicts import UNKNOWN
from conceptspace.model.changes import Search, changed_dimensions
from conceptspace.space import Points

if TYPE_CHECKING:
    from conceptspace.model.model import ConceptModel


class Change(msgspec.Struct, frozen=True):
    """A cell as it is, and as it would have to be."""

    dimension: str
    value: Any
    to: Any
    #: Such as "bill length 41.5 mm (now 39.5 mm)".
    phrase: str


class Contrast(msgspec.Struct, frozen=True):
    """The answer to "why not this concept?". ``str()`` gives it in words."""

    concept: Label
    #: The label that the case has, or None if it is unknown.
    label: Label | None
    #: What speaks against the concept, beside that concept's usual ranges.
    because: tuple[Evidence, ...]
    #: Made together, these give the label. Empty if the case has it, and None if the search found no way.
    changes: tuple[Change, ...] | None
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def contrasts(model: "ConceptModel", points: Points, k: int) -> list[Contrast]:
    """Set a block of points against concept ``k``."""
    phrases, concept, verdicts = model.phrases, model.concepts[k], model.verdicts(points)
    picks, reader = _objections(model, points, verdicts.nearest, k), Reader.of(phrases, points)
    name, results = phrases.concept(k), []
    for row, nearest in enumerate(verdicts.nearest.tolist()):
        label = None if verdicts.status[row] == UNKNOWN else model.concepts[nearest].name
        if label is not None and nearest == k:
            results.append(Contrast(concept.name, label, (), (), stopped(f"It is classified as {name}")))
            continue
        case = points[row : row + 1]
        changed = None if np.isnan(case.values).all() else Search(model, case, k).run()
        objections = listed(_objection(phrases, case, k, at) for at in picks.at[row].tolist() if at >= 0)
        sentence = f"Not {name}" + (
            ", nor anything known" if label is None else f" but {phrases.concept(nearest)}"
        )
        sentence = stopped(sentence) + (f" Against {name}: {objections}." if objections else "")
        changes = None
        if changed is not None:
            blame = concept.shares(case)[0]
            moved = sorted(changed_dimensions(case.values[0], changed.values[0]), key=lambda at: -blame[at])
            changes = tuple(_change(phrases, case, changed, at) for at in moved)
            sentence += f" {_remedy(phrases, name, changes)}"
        elif np.isnan(case.values).all():
            sentence = "Nothing was measured."
        else:
            sentence += " No small change was found that would make it so."
        results.append(Contrast(concept.name, label, reader.evidence(picks, row, k), changes, sentence))
    return results


def _objections(model: "ConceptModel", points: Points, nearest: np.ndarray, k: int) -> Picks:
    """What favours the nearest concept over ``k`` or, failing that, what is odd for ``k``."""
    pulls = Contest(model.phrases, points, nearest, np.where(nearest == k, -1, k)).reasons()
    oddities = np.where(np.isnan(points.values), 0, model.concepts[k].oddities(points) / model.oddity_limit)
    oddities = leaders(oddities, model.phrases.clusters)
    odd = Picks.of(oddities, oddities, points, MOST_REASONS)
    use_odd = ((nearest == k) | (pulls.at[:, 0] < 0))[:, None]
    return Picks(
        *(np.where(use_odd, getattr(odd, f), getattr(pulls, f)) for f in ("at", "strength", "value", "side"))
    )


def _objection(phrases: Phrases, case: Points, k: int, at: int) -> str:
    """``flipper length 181 mm (usually 209–230)``, ``sex “male” (in 34% of its examples)``"""
    scale, value, usual = phrases.scale(at), case.value(0, at), phrases.concepts[k].usual
    if value != value or scale.whole:
        return phrases.fact(at, value)
    low, high = phrases.ranges[k, :, at].tolist()
    digits = None if scale.is_category else scale.digits_between(value, low, high)
    fact = scale.labelled(phrases.cell(case, 0, at, digits))
    if frequency := phrases.frequency(k, at, value):
        return f"{fact} ({frequency})"
    if not (usually := phrases.usual(k, at, digits, unit=False)):
        return fact
    if usual is not None and phrases.concepts[k].n_examples and not scale.side(value, low, high):
        if abs(value - usual.middle[at]) <= 0.05 * (high - low):
            return f"{fact} (given the other values)"
        middle = phrases.ends(k, at)[1]
        return f"{fact} (median {scale.span(middle, middle, unit=False)})"
    return f"{fact} (usually {usually})"


def _change(phrases: Phrases, case: Points, changed: Points, at: int) -> Change:
    scale = phrases.scale(at)
    digits = scale.digits_between(float(case.values[0, at]), float(changed.values[0, at]))
    old, new = (phrases.cell(points, 0, at, digits) for points in (case, changed))
    return Change(
        case.space.names[at], case.cell(0, at), changed.cell(0, at), f"{scale.labelled(new)} (now {old})"
    )


def _remedy(phrases: Phrases, name: str, changes: tuple[Change, ...]) -> str:
    if len(changes) <= MOST_REASONS:
        return f"It would be {name} with {listed(change.phrase for change in changes)}."
    chief = listed(phrases.words.name(change.dimension) for change in changes[:MOST_REASONS])
    return f"The smallest change found that makes it {name} alters {len(changes)} values, chiefly {chief}."
