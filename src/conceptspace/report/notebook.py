"""Models, concepts and explanations as a notebook shows them."""

from collections.abc import Sequence

from conceptspace.concepts import Concept
from conceptspace.language.amounts import span
from conceptspace.language.explanation import Evidence, Explanation
from conceptspace.language.phrases import Phrases
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.model import ConceptModel
from conceptspace.report.cards import cards
from conceptspace.report.markup import asset, render

_MOST_CARDS = 40
_MOST_ROWS = 10


def model_html(model: ConceptModel) -> str:
    return _show("model", model=model, cards=cards(model, _MOST_CARDS))


def concept_html(concept: Concept) -> str:
    rows = []
    if len(concept.space):
        phrases = Phrases([concept], Vocabulary())
        weights = concept.weights
        ranked = (-weights).argsort(kind="stable")[:_MOST_ROWS].tolist()
        rows = [(phrases.scale(at).name, phrases.usual(0, at), weights[at]) for at in ranked]
    return _show("concept", concept=concept, rows=rows)


def explanation_html(explanation: Explanation) -> str:
    roles = {"stands out": explanation.but, "for": explanation.because, "against": explanation.against}
    rows = [(role, *_cells(piece)) for role, pieces in roles.items() for piece in pieces]
    return _show("explanation", e=explanation, rows=rows)


def explanations_html(explanations: Sequence[Explanation]) -> str:
    return _show("explanations", first=explanations[:_MOST_ROWS], count=len(explanations))


def _cells(piece: Evidence) -> tuple[str, str, str]:
    """The column, the value and the usual range."""
    bare = Vocabulary(units={piece.dimension: ""})
    value, low, high = (bare.amount(piece.dimension, cell) for cell in (piece.value, piece.low, piece.high))
    usual = "" if piece.low is None else low if isinstance(piece.low, str | bool) else span(low, high)
    return piece.dimension, value, usual


def _show(kind: str, **context: object) -> str:
    return render("notebook.html", kind=kind, style=asset("parts.css"), **context)
