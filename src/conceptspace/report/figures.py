"""The plots of a report, as images that the page carries within itself."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.figure import Figure

from conceptspace.model import ConceptModel
from conceptspace.model.decisions.domains import DomainDecision
from conceptspace.report import plot
from conceptspace.report.plot.canvas import DPI
from conceptspace.report.plot.matrices import MOST_ROWS
from conceptspace.space import Linear, Points

#: Text stays text, so that the browser finds a font for any script. The salt makes a report repeatable.
_STYLE = ["default", {"svg.fonttype": "none", "svg.hashsalt": "conceptspace"}]
#: A map's cost grows with the concepts.
MOST_MAPPED = 200
_PIXELS_PER_INCH = 96


class Image(NamedTuple):
    address: str
    width: int
    height: int


def figures(model: ConceptModel, points: Points | None, labels: Any) -> dict[str, Image]:
    """Each plot that says something about this model."""
    n_numbers = sum(isinstance(dimension, Linear) for dimension in model.space.dimensions)
    fits, mapped = len(model) <= MOST_ROWS, len(model) <= MOST_MAPPED

    def concept_map(**view: Any) -> Figure:
        return plot.concept_map(model, points, labels, key=False, **view)

    wanted: dict[str, tuple[bool, Callable[[], Figure]]] = {
        "map": (mapped, concept_map),
        "projection": (mapped and len(model) > 2 < n_numbers, lambda: concept_map(projection="discriminant")),
        "confusions": (
            fits and len(model) > 1 and bool(model.provenance.held_out),
            lambda: plot.confusions(model),
        ),
        "salience": (fits and len(model.space) > 1, lambda: plot.salience(model)),
        "graph": (fits and isinstance(model.decision, DomainDecision), lambda: plot.domain_graph(model)),
    }
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        return {name: _image(draw()) for name, (applies, draw) in wanted.items() if applies}


def _image(figure: Figure) -> Image:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", dpi=DPI, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    width, height = (round(inches * _PIXELS_PER_INCH) for inches in figure.get_size_inches())
    return Image(f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}", width, height)
