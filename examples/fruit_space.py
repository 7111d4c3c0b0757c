"""Bechberger's fruit space, written by hand: reason about it, explain some fruit, and save it.

python examples/fruit_space.py [MODEL.json]
"""

import sys

from conceptspace import ConceptModel
from conceptspace.concepts import write_concept, write_space

#: Each fruit's c, its weights for colour, shape and taste, and its cuboids as ranges of hue, round and sweet.
FRUIT = {
    "pear": (24, (0.5, 1.25, 1.25), [((0.5, 0.7), (0.4, 0.6), (0.35, 0.45))]),
    "orange": (30, (1, 1, 1), [((0.8, 0.9), (0.9, 1), (0.6, 0.7))]),
    "lemon": (40, (0.5, 0.5, 2), [((0.7, 0.8), (0.45, 0.55), (0, 0.1))]),
    "Granny Smith": (50, (1, 1, 1), [((0.55, 0.6), (0.7, 0.8), (0.35, 0.45))]),
    "apple": (
        20,
        (0.5, 1.5, 1),
        [
            ((0.5, 0.8), (0.65, 0.8), (0.35, 0.5)),
            ((0.65, 0.85), (0.65, 0.8), (0.4, 0.55)),
            ((0.7, 1), (0.65, 0.8), (0.45, 0.6)),
        ],
    ),
    "banana": (
        20,
        (0.75, 1.5, 0.75),
        [
            ((0.5, 0.75), (0.1, 0.3), (0.35, 0.55)),
            ((0.7, 0.8), (0.1, 0.3), (0.5, 0.7)),
            ((0.75, 0.85), (0.1, 0.3), (0.5, 1)),
        ],
    ),
}


def fruit_model():
    space = write_space({"colour": ["hue"], "shape": ["round"], "taste": ["sweet"]})
    concepts = [
        write_concept(
            name,
            space,
            *(dict(zip(space.names, ranges, strict=True)) for ranges in cuboids),
            c=c,
            domain_weights=dict(zip(space.domains, weights, strict=True)),
        )
        for name, (c, weights, cuboids) in FRUIT.items()
    ]
    return ConceptModel(space, tuple(concepts))


def main():
    model = fruit_model()
    apple, pear = model["apple"], model["pear"]
    red = write_concept("red", model.space, {"hue": (0.9, 1)}, c=40)
    print(f"Size of apple: {apple.size():.4f}")
    print(f"The most that a fruit can be both apple and pear: {apple.intersect(pear).cuboids.mu0:.4f}")
    print(f"Similarity of apple and pear: {apple.similarity(pear):.4f}")
    print(f"Granny Smith implies apple: {model['Granny Smith'].subsethood(apple):.4f}")
    print(f"Apple implies red: {apple.subsethood(red):.4f}")
    print(f"Apple between lemon and orange: {apple.between(model['lemon'], model['orange']):.4f}")
    print()
    for explanation in model.explain([[0.6, 0.5, 0.4], [0.75, 0.5, 0.12], [0.2, 0.95, 0.9]]):
        print(explanation)
    if len(sys.argv) > 1:
        model.save(sys.argv[1])


if __name__ == "__main__":
    main()
