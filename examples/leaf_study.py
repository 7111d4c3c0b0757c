"""Learn six species of leaf, then describe leaves of other species in terms of them.

This follows the case study of Banaee, Schaffernicht and Loutfi on data-driven conceptual spaces. The choice
of species and words is this project's.
"""

import argparse
from collections import Counter
from pathlib import Path

import polars as pl

import conceptspace as cs

WORDS = Path(__file__).with_suffix(".toml")


def study(title, classifier, known, others):
    classifier.fit(known.drop("species"), known["species"])
    print(f"{title}\n\n{classifier.space_}\n")
    print(f"Held-out accuracy on the six species: {classifier.model_.provenance.held_out.accuracy:.0%}\n")
    first = others.unique("species", keep="first", maintain_order=True)
    for species, realisation in zip(first["species"], classifier.realise(first), strict=True):
        print(f"{species:<25} {realisation}")
    outcomes = Counter(realisation.outcome for realisation in classifier.realise(others))
    print(f"\nAll {len(others)} leaves of other species:", ", ".join(f"{o} {n}" for o, n in outcomes.items()))
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="leaf.csv, with a species column and a column per measure")
    leaves = pl.read_csv(parser.parse_args().table, infer_schema_length=None)
    leaves = leaves.drop("class", "specimen", strict=False)
    words = cs.Vocabulary.read(WORDS)
    chosen = pl.col("species").is_in(list(words.concepts))
    known, others = leaves.filter(chosen), leaves.filter(~chosen)
    found = cs.DomainClassifier(domain_size=2, max_domains=3, words=words.replace(domains={}))
    study("Three domains of two dimensions, found in the data", found, known, others)
    study("The domains of the words file", cs.DomainClassifier(max_domains=0, words=words), known, others)


if __name__ == "__main__":
    main()
