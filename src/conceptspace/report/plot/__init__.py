"""Plots of models, cases, fuzzy sets and recordings.

Each function draws into ``ax`` or a new figure, saves it to ``path`` if given, and returns the figure.
None needs a display or touches pyplot. A fitted estimator or a model file's path serves as a model, and a
table's path as ``X``.
"""

from conceptspace.report.plot.bars import case
from conceptspace.report.plot.curves import convergence, fuzzy
from conceptspace.report.plot.graph import domain_graph
from conceptspace.report.plot.maps import boxes, concept_map
from conceptspace.report.plot.matrices import confusions, salience
from conceptspace.report.plot.potentials import fields
from conceptspace.report.plot.sound import spectrogram

__all__ = [
    "boxes",
    "case",
    "concept_map",
    "confusions",
    "convergence",
    "domain_graph",
    "fields",
    "fuzzy",
    "salience",
    "spectrogram",
]
