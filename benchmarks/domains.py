"""DomainClassifier: accuracy beside a tree and a forest, how its descriptions come out, and its speed."""

import argparse
from collections import Counter

import numpy as np
import pandas as pd
from common import best_time, folds, for_peers, tables
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from conceptspace import DomainClassifier

VARIANTS = {
    "default": {},
    "MIFS": {"criterion": "mifs"},
    "domains of 6": {"domain_size": 6},
    "hulls alone": {"prototypes": False},
    "hulls until covered": {"prototypes": False, "until_covered": True},
}
PEERS = {"tree": DecisionTreeClassifier, "forest": RandomForestClassifier}


def accuracy(names):
    rows, outcomes = [], Counter()
    for name, X, y in tables(names):
        for X_train, y_train, X_test, y_test in folds(X, y):
            fitted = {key: DomainClassifier(**given).fit(X_train, y_train) for key, given in VARIANTS.items()}
            answers = {key: model.predict(X_test) for key, model in fitted.items()}
            train, test = for_peers(X_train, X_test)
            for key, peer in PEERS.items():
                answers[key] = peer(random_state=0).fit(train, y_train).predict(test)
            rows.append({"table": name} | {key: 100 * np.mean(a == y_test) for key, a in answers.items()})
            outcomes.update(realisation.outcome for realisation in fitted["default"].realise(X_test))
    scores = pd.DataFrame(rows).groupby("table").mean()
    scores.loc["mean"] = scores.mean()
    print("Accuracy, %. The default should lie well above the tree.", scores.round(1).to_string(), sep="\n")
    shares = (f"{outcome} {count / outcomes.total():.1%}" for outcome, count in outcomes.most_common())
    print("\nOutcomes for held-out rows:", ", ".join(shares))


def speed(most_rows):
    rows = []
    for name, X, y in tables(["dry_bean", "letter", "adult"], most_rows):
        table, _ = for_peers(X, X.head(1))
        for key, model, given in [
            ("domains", DomainClassifier(), X),
            ("forest", RandomForestClassifier(n_jobs=-1, random_state=0), table),
        ]:
            seconds = best_time(lambda: model.fit(given, y), repeats=1)  # noqa: B023
            rate = len(y) / best_time(lambda: model.predict(given))  # noqa: B023
            rows.append(
                {"table": name, "rows": len(y), "model": key, "fit, s": seconds, "rows/s": round(rate)}
            )
    print("\nSpeed", pd.DataFrame(rows).round(2).to_string(index=False), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help="tables for accuracy (default: all)")
    parser.add_argument("--speed-rows", type=int, default=20_000, help="rows to time; 0 times nothing")
    arguments = parser.parse_args()
    accuracy(arguments.tables)
    if arguments.speed_rows:
        speed(arguments.speed_rows)
