"""Learning a default model's interactions from every row of a table in parts.

Workers reduce each part to two bytes a cell, so the rows that they send are far smaller than the table.
"""

from typing import Any

import numpy as np

from conceptspace._compute import serial_blas
from conceptspace._progress import report
from conceptspace._typing import Floats, Ints, Table
from conceptspace.distributed.summary import Batch, Source
from conceptspace.learn.default.binning import Binning
from conceptspace.learn.default.interactions import fit_interactions
from conceptspace.learn.training import encode_cells
from conceptspace.model import ConceptModel
from conceptspace.regions.interactions import Interactions


def with_every_row(
    model: ConceptModel, sample: Table, n_rows: int, source: Source, rng: np.random.Generator
) -> ConceptModel | None:
    """The model of a ``sample``, with its interactions learnt from all the parts. None if it has none."""
    first = model.concepts[0]
    at = next((at for at, region in enumerate(first.regions) if isinstance(region, Interactions)), None)
    if at is None or first.powers is None or first.extent is None:
        return None
    report("Learning the interactions from every row")
    binning = Binning.of(model.space.encode(sample), n_rows, first.extent.axes)
    shared = source.workers.share((model, binning))
    parts = filter(None, source.workers.map(_binned, source.items(), source.load, shared))
    bins, labels, weights = (np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
    with serial_blas():
        layer = fit_interactions(binning, bins, labels, weights / weights.mean(), len(model), rng)
    # Both sets of grids start from the same prior, so only the constant that they are lowered by differs,
    # and that is the same for every concept.
    concepts = []
    for concept, region in zip(model, layer.regions, strict=True):
        relearnt = region.replace(chief=getattr(concept.regions[at], "chief", ()))
        concepts.append(
            concept.replace(regions=(*concept.regions[:at], relearnt, *concept.regions[at + 1 :]))
        )
    return model.replace(concepts=tuple(concepts))


def labels_of(batch: Batch, model: ConceptModel) -> Ints:
    """The position of each row's concept, or -1."""
    codes, names = encode_cells(batch.labels)
    return np.append(model.positions(names.tolist()), -1)[codes]


def _binned(
    item: Any, load: Any, shared: tuple[ConceptModel, Binning]
) -> tuple[np.ndarray, Ints, Floats] | None:
    (model, binning), batch = shared, load(item)
    if batch is None:
        return None
    points, labels, weights = (
        binning.space.encode(batch.table),
        labels_of(batch, model),
        batch.checked_weights(),
    )
    rows = (labels >= 0) & (weights > 0) & ~points.unmeasured
    return binning(points[rows]), labels[rows].astype(np.int16), weights[rows].astype(np.float32)
