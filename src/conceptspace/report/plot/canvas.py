"""What every plot starts and ends with."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conceptspace._checks import require
from conceptspace._files import replacing
from conceptspace._typing import Table
from conceptspace.model import ConceptModel, load
from conceptspace.model.reading import cases_for
from conceptspace.report.looks import MUTED, shortened
from conceptspace.space import Points

Target: TypeAlias = str | os.PathLike[str] | None

DPI = 200
SMALL = 8.5


class Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=110)
        return png.getvalue()


def model_of(source: Any) -> ConceptModel:
    model = load(source) if isinstance(source, str | os.PathLike) else getattr(source, "model_", source)
    require(
        isinstance(model, ConceptModel), f"Give a model, its file or a fitted estimator, not {source!r:.60}."
    )
    return model


def points_of(model: ConceptModel, X: Table) -> Points:
    """The rows of a table, or of the file at a path."""
    if isinstance(X, str | os.PathLike):
        X = pl.concat(cases.features for cases in cases_for(model, X))
    return model.space.encode(X)


def plain(text: Any, most: int = 40) -> str:
    """A user's text as Matplotlib must be given it, so that it is not taken for mathematics."""
    return shortened(text, most).replace("$", r"\$")


def panels(ax: Any, size: tuple[float, float], widths: Sequence[float] = (1,)) -> list[Axes]:
    """The caller's axes, or those of a new figure of ``size`` inches, side by side."""
    if ax is not None:
        given = list(np.ravel(ax))
        fits = len(given) == len(widths) and all(isinstance(one, Axes) for one in given)
        require(fits, f"ax must be {'one Matplotlib Axes' if len(widths) == 1 else 'a pair of axes'}.")
        return given
    made = list(
        Picture(size, layout="constrained").subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
    )
    for one in made:
        one.spines[["top", "right"]].set_visible(False)
        one.spines[:].set_color(MUTED)
        one.tick_params(labelsize=SMALL, color=MUTED)
    return made


def add_key(ax: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """A legend to the right of the axes, where it hides nothing."""
    ax.legend(
        handles,
        labels,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        ncols=-(-len(labels) // 36),
        fontsize=SMALL if len(labels) < 20 else 7,
        labelspacing=0.5 if len(labels) < 20 else 0.3,
        frameon=False,
        borderaxespad=0,
    )


def finished(ax: Axes, path: Target) -> Figure:
    """The figure of ``ax``, saved in the format that the suffix of ``path`` names."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    if path is not None:
        kind, known = Path(path).suffix[1:].lower(), figure.canvas.get_supported_filetypes()
        require(kind in known, f"Cannot write {path}: the name must end in .png, .svg, .pdf or the like.")
        with replacing(path) as scratch:
            figure.savefig(scratch, format=kind, dpi=DPI)
    return figure
