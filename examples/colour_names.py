"""Learn the English colour names on the hue circle, and ask which lies between which.

python examples/colour_names.py hue_name_counts.csv

The table says how often people gave each name to each hue, in the columns language, term, hue_deg and count.
The answers were given by LabintheWild volunteers and collected by Kim, Thayer, Silva Gorsky and Heer (2019).
"""

import sys

import polars as pl

from conceptspace import ConceptClassifier
from conceptspace.model.relations import Relations

BASIC_NAMES = ["red", "orange", "yellow", "green", "blue", "purple", "pink"]


def learn_colours(path):
    """The model, and one row for each answer."""
    counts = pl.read_csv(path).filter(pl.col("language") == "English", pl.col("term").is_in(BASIC_NAMES))
    answers = counts[pl.int_range(len(counts), eager=True).repeat_by(counts["count"]).explode()]
    hues = answers.select(hue="hue_deg")
    classifier = ConceptClassifier(circular={"hue": 360}, words={"units": {"hue": "°"}}, random_state=0)
    return classifier.fit(hues, answers["term"]).model_, hues


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    model, hues = learn_colours(sys.argv[1])
    for name in BASIC_NAMES:
        print(f"{name} is usually {model.phrases.usual(model.index(name), 0)}")
    relations = Relations(model, hues)
    print("\nHow well cuboids fit the learnt concepts:", *relations.conversions, "", sep="\n")
    for middle, first, second, degree in relations.between:
        print(f"{middle} lies between {first} and {second}: {degree:.2f}")


if __name__ == "__main__":
    main()
