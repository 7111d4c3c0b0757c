"""Accuracy of the default learner beside its peers, by three-fold cross-validation on each table.

The learner "ebm" needs the package interpret-core, in an environment of its own.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from common import folds, for_peers, tables
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import conceptspace as cs


class Updated(cs.ConceptClassifier):
    """Learns from a random eleventh of the rows, and is given the rest in ten updates."""

    def learn(self, X, y):
        for rows in np.array_split(np.random.default_rng(0).permutation(len(y)), 11):
            self.partial_fit(X.iloc[rows], y[rows])
        return self


def ebm():
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(n_jobs=2)


OURS = {"concepts": cs.ConceptClassifier, "8 regions": lambda: cs.ConceptClassifier(8), "updated": Updated}
PEERS = {
    "forest": lambda: RandomForestClassifier(random_state=0, n_jobs=2),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
    "svm": lambda: make_pipeline(StandardScaler(), SVC()),
    "ebm": ebm,
}


def hardened(X, y, condition, seed=0):
    """The folds of a table under a harder condition."""
    rng = np.random.default_rng(seed)
    if condition == "noise":
        X = pd.concat([X, pd.DataFrame(rng.normal(size=(len(X), 50))).add_prefix("noise")], axis=1)
    if condition == "blanks":
        X = X.mask(rng.random(X.shape) < 0.2)
    for train, labels, test, truth in folds(X, y, seed):
        if condition == "five":
            rows = np.concatenate([rng.permutation(np.flatnonzero(labels == k))[:5] for k in np.unique(y)])
            train, labels = train.iloc[rows], labels[rows]
        yield train, labels, test, truth


def measure(name, train, labels, test, truth):
    learner = (OURS | PEERS)[name]()
    if name in PEERS:
        train, test = for_peers(train, test)
    start = time.perf_counter()
    getattr(learner, "learn", learner.fit)(train, labels)
    seconds, answers = time.perf_counter() - start, learner.predict(test)
    return {
        "accuracy": 100 * np.mean(answers == truth),
        "balanced": 100 * balanced_accuracy_score(truth, answers),
        "log loss": np.nan
        if name == "svm"
        else log_loss(truth, learner.predict_proba(test), labels=learner.classes_),
        "fit seconds": seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--learners", nargs="+", choices=OURS | PEERS, default=[*OURS, "forest", "boosting", "svm"]
    )
    parser.add_argument("--condition", choices=["plain", "five", "noise", "blanks"], default="plain")
    parser.add_argument("--seeds", type=int, default=3, help="how many shuffles of the folds")
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--whole", action="store_true", help="do not sample the tables down to 2,000 rows")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    results = []
    for table, X, y in tables(arguments.tables, None if arguments.whole else 2000):
        rows = pd.DataFrame(
            {"learner": name} | measure(name, *fold)
            for seed in range(arguments.seeds)
            for fold in hardened(X, y, arguments.condition, seed)
            for name in arguments.learners
        )
        results.append(rows.groupby("learner", sort=False).mean().assign(table=table))
        print(table, results[-1].drop(columns="table").round(3).to_string(), sep="\n", flush=True)
    by_learner = pd.concat(results).drop(columns="table").groupby("learner", sort=False)
    means = by_learner.mean().assign(
        **{"fit seconds": by_learner["fit seconds"].agg(lambda s: np.exp(np.log(s).mean()))}
    )
    accuracy = pd.concat(results).reset_index().pivot(index="table", columns="learner", values="accuracy")
    print("\nAccuracy", accuracy.round(1).to_string(), sep="\n")
    print("\nMeans (geometric for seconds)", means.round(3).to_string(), sep="\n")
    if "forest" in accuracy:
        print(
            "\nWorst table against the forest",
            accuracy.sub(accuracy.forest, axis=0).min().round(1).to_string(),
            sep="\n",
        )


if __name__ == "__main__":
    main()
