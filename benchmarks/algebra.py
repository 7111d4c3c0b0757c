"""The algebra of concepts, against the times stated for ConceptualSpaces, which is not a package.

python benchmarks/algebra.py [--quick]

Where that library's time is a range, the quickest end is the baseline.
"""

import runpy
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
from common import best_time

from conceptspace.concepts import write_concept, write_space

SPEEDUP, FEW_CALLS = 10, 3
REPEATS = 1 if "--quick" in sys.argv else 20


def slowest(measure, cases):
    return max(best_time(lambda case=case: measure(*case), REPEATS) for case in cases)


def wide_concept(n_dimensions):
    """One cuboid in one domain, where size is hardest."""
    space = write_space({"all": [f"x{at}" for at in range(n_dimensions)]})
    sides = np.sort(np.random.default_rng(0).random((n_dimensions, 2))).tolist()
    return write_concept("wide", space, dict(zip(space.names, sides, strict=True)), c=10)


def main():
    fruit = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "fruit_space.py"))["fruit_model"]()
    pear, orange, lemon, granny, apple, banana = fruit
    pairs = list(permutations(fruit, 2))
    triples = [(apple, lemon, orange), (banana, granny, pear), (granny, lemon, orange)]
    concept = type(apple)
    print(f"{'operation':<42}{'ours, ms':>10}{'baseline':>10}{'times':>10}  target {SPEEDUP}")
    for name, baseline, measure, cases in [
        ("intersect, slowest pair of fruit", 7e-3, concept.intersect, pairs),
        ("subsethood, slowest pair of fruit", 3e-3, concept.subsethood, pairs),
        ("betweenness, slowest published triple", 0.8, concept.between, triples),
        ("size, 16 dimensions", 1.45, concept.size, [(wide_concept(16),)]),
        ("size, 20 dimensions", 30, concept.size, [(wide_concept(20),)]),
    ]:
        ours = slowest(measure, cases)
        verdict = "met" if baseline >= SPEEDUP * ours else "MISSED"
        print(f"{name:<42}{ours * 1e3:>10.3f}{baseline * 1e3:>10.0f}{baseline / ours:>10.0f}  {verdict}")
    wide = wide_concept(100)
    size, call = slowest(wide.size, [()]), slowest(wide.membership, [(np.zeros((1, 100)),)])
    print(
        f"\nSize in 100 dimensions: {size * 1e3:.3f} ms, or {size / call:.1f} membership calls of one row. "
        f"Target {FEW_CALLS}: {'met' if size <= FEW_CALLS * call else 'MISSED'}"
    )


if __name__ == "__main__":
    main()
