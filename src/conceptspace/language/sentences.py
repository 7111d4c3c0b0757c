"""From verdicts to evidence and sentences."""

from collections.abc import Sequence

import numpy as np

from conceptspace._typing import Floats
from conceptspace.concepts import Concept
from conceptspace.language.explanation import Evidence, Explanation
from conceptspace.language.verdicts import STATUSES, UNKNOWN, Verdicts
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.space import Points
from conceptspace.space.dimensions import cell_at


def explain_block(
    concepts: Sequence[Concept], words: Vocabulary, points: Points, verdicts: Verdicts
) -> list[Explanation]:
    """An explanation for each point."""
    pulls = np.zeros(points.values.shape)
    for k, concept in enumerate(concepts):
        for role, sign in ((verdicts.nearest, -1), (verdicts.runner_up, 1)):
            if (rows := role == k).any():
                pulls[rows] += sign * concept.shares(points[rows])
    pulls[np.isnan(points.values)] = 0
    explanations = []
    for row, status in enumerate(verdicts.status):
        concept = concepts[verdicts.nearest[row]]
        rival = concepts[verdicts.runner_up[row]].name if verdicts.runner_up[row] >= 0 else None
        because = _strongest(concept, points, row, pulls[row], 0)
        but = _strongest(concept, points, row, verdicts.oddities[row], 0 if status == UNKNOWN else 1)
        measured = not np.isnan(points.values[row]).all()
        explanations.append(
            Explanation(
                None if status == UNKNOWN else concept.name,
                STATUSES[status],
                concept.name,
                float(verdicts.membership[row]),
                float(verdicts.probability[row]),
                float(verdicts.novelty[row]),
                rival,
                because,
                but,
                _sentence(words, STATUSES[status], concept.name, rival, because, but)
                if measured
                else "Nothing was measured.",
            )
        )
    return explanations


def describe_concept(concept: Concept, words: Vocabulary) -> str:
    """The usual values on the concept's most salient dimensions."""
    lines = [f"{concept.name} ({concept.n_examples} examples)"]
    if concept.salience is not None:
        for at in np.argsort(-concept.salience)[:5]:
            name = concept.space.names[at]
            lines.append(f"  {words.name(name)}: usually {_range(words, name, *_usual(concept, at))}")
    return "\n".join(lines)


def _usual(concept: Concept, at: int) -> tuple[object, object]:
    if concept.usual is None:
        return None, None
    dimension = concept.space.dimensions[at]
    return cell_at(dimension, concept.usual.low[at]), cell_at(dimension, concept.usual.high[at])


def _strongest(
    concept: Concept, points: Points, row: int, strengths: Floats, least: float
) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(points.space.names[at], points.cell(row, at), float(strengths[at]), *_usual(concept, at))
        for at in np.argsort(-strengths)[:3].tolist()
        if strengths[at] > least
    )


def _range(words: Vocabulary, name: str, low: object, high: object) -> str:
    return words.amount(name, low) if low == high else f"{words.amount(name, low)}–{words.amount(name, high)}"


def _sentence(
    words: Vocabulary,
    status: str,
    nearest: object,
    rival: object,
    because: Sequence[Evidence],
    but: Sequence[Evidence],
) -> str:
    def fact(e: Evidence) -> str:
        return f"{words.name(e.dimension)} {words.amount(e.dimension, e.value)}"

    reasons = ": " + ", ".join(map(fact, because)) if because else ""
    odd = ", but " + ", ".join(
        f"{fact(e)} (usually {_range(words, e.dimension, e.low, e.high)})" for e in but
    )
    return {
        "typical": f"A typical {nearest}{reasons}.",
        "unusual": f"Like {nearest}{odd}.",
        "ambiguous": f"Between {nearest} and {rival}{reasons}.",
        "unknown": f"Like nothing known. Nearest is {nearest}{odd if but else ''}.",
    }[status]
