"""Whole large tables beside boosting and the forest, and wide ones beside shrinkage LDA."""

import argparse
import warnings

import numpy as np
import pandas as pd
from common import best_time, data_folder, folds, for_peers, tables
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import conceptspace as cs

LARGE = {"diamonds.csv": "cut", "churn.csv": "churn", "flights.parquet": "arrival"}
WHOLE = ("adult", "letter", "dry_bean", "phoneme", "hypothyroid", "segment")
WIDE = {"coffee_spectra.csv": "origin", "tissue_genes.csv": "tissue"}
LEARNERS = {
    "ours": lambda seed: cs.ConceptClassifier(random_state=seed),
    "boosting": lambda seed: HistGradientBoostingClassifier(random_state=seed),
    "forest": lambda seed: RandomForestClassifier(random_state=seed, n_jobs=2),
}
TIMED_ROWS = 50_000


def field_tables(labels):
    for name, label in labels.items():
        table = (pd.read_csv if name.endswith(".csv") else pd.read_parquet)(data_folder() / "field" / name)
        yield name.split(".")[0], table.drop(columns=label), np.array(table[label].tolist(), dtype=str)


def measure(name, X, y, seed):
    """On an 80/20 split. The peers get ready arrays, and we get the table as it is."""
    train, test, labels, truth = train_test_split(X, y, test_size=0.2, stratify=y, random_state=seed)
    train, test = (train, test) if name == "ours" else for_peers(train, test)
    rows, learner = np.resize(np.arange(len(truth)), TIMED_ROWS), LEARNERS[name](seed)
    many = test.iloc[rows] if name == "ours" else test[rows]
    fit = best_time(lambda: learner.fit(train, labels), 1, warm=len(y) < 20_000 and not seed)
    return {
        "accuracy": 100 * np.mean(learner.predict(test) == truth),
        "log loss": log_loss(truth, learner.predict_proba(test)),
        "fit s": fit,
        "predict s": best_time(lambda: learner.predict(many), 2, warm=False),
    }


def large(arguments):
    cs.ConceptClassifier().fit(*next(tables(["titanic"]))[1:])  # Loads the kernels.
    results = pd.DataFrame(
        {"table": table, "learner": name} | measure(name, X, y, seed)
        for table, X, y in (*field_tables(LARGE), *tables(WHOLE, None))
        for seed in range(arguments.seeds)
        for name in arguments.learners
    )
    means = results.groupby(["table", "learner"], sort=False).mean().unstack(sort=False)
    print(pd.concat([means, means.mean().to_frame("mean").T]).round(3).to_string())


def wide(arguments):
    """By three folds, and from three examples of each concept."""
    results = []
    for table, X, y in field_tables(WIDE):
        for train, labels, test, truth in (f for seed in range(arguments.seeds) for f in folds(X, y, seed)):
            three = pd.Series(labels).groupby(labels).head(3).index
            for size, rows in (("two thirds", slice(None)), ("three each", three)):
                peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
                scores = {
                    name: 100 * learner.fit(train.iloc[rows], labels[rows]).score(test, truth)
                    for name, learner in (("ours", cs.ConceptClassifier()), ("shrinkage LDA", peer))
                }
                results.append({"table": table, "learnt from": size} | scores)
    print(pd.DataFrame(results).groupby(["table", "learnt from"]).mean().round(1).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["large", "wide"])
    parser.add_argument("--learners", nargs="+", choices=LEARNERS, default=list(LEARNERS))
    parser.add_argument("--seeds", type=int, default=3)
    warnings.simplefilter("ignore")
    arguments = parser.parse_args()
    (large if arguments.kind == "large" else wide)(arguments)
