"""The fields of three prototypes under the Newton potential, beside their Voronoi cells.

The Euclidean Voronoi cells of single points are convex. The potential gives a faint prototype only an
island, so the field around it is not convex.
"""

import numpy as np

from conceptspace import FuzzyNumber, PotentialClassifier
from conceptspace.fuzzy import Type2Set

prototypes = {
    "strong": Type2Set([[-1, 0]], [FuzzyNumber.triangle(0.7, 0.8, 0.9)]),
    "equal": Type2Set([[-3, 0]], [FuzzyNumber.triangle(0.7, 0.8, 0.9)]),
    "faint": Type2Set([[1.5, 0]], [FuzzyNumber.triangle(0.2, 0.3, 0.4)]),
}
MARKS = {"strong": ".", "equal": "+", "faint": "o"}
GRID = [np.arange(-16, 21) / 4, np.arange(-6, 7) / 2]
LEVELS = [0.3, 0.8]


def picture(partition):
    marks = np.full(partition.fields.shape, "?")
    for name, mark in MARKS.items():
        marks[partition[name]] = mark
    return ["".join(row) for row in marks.squeeze().T[::-1]]


classifier = PotentialClassifier.paper(weights=(0.5, 0.5)).fit_prototypes(prototypes)
cells = PotentialClassifier.paper(weights=(1, 0)).fit_prototypes(prototypes).partition(GRID, rule="voronoi")

print("   ".join(f"{mark} {name}" for name, mark in MARKS.items()), "  ? unclassified")
for level in LEVELS:
    print(f"\n{f'Potential, for the value {level}':<41}Voronoi")
    for left, right in zip(picture(classifier.partition(GRID, [level])), picture(cells), strict=True):
        print(f"{left:<41}{right}")
