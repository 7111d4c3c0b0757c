"""The five logic tensor shapes: accuracy on the tables and the colour names, and whether true rules help."""

import argparse
from types import SimpleNamespace

import numpy as np
import pandas as pd
from common import data_folder, folds, tables
from sklearn.metrics import balanced_accuracy_score, log_loss

import conceptspace as cs
from conceptspace.learn.logic_tensor import SHAPES
from conceptspace.logic import Logic, Scope

#: Rules of thumb that hold for nearly every row. Their share of exceptions is printed beside the result.
RULES = {
    "penguins": [
        "flipper_length_mm > 210 implies Gentoo and not Adelie and not Chinstrap",
        "bill_length_mm < 41 implies Adelie and not Gentoo and not Chinstrap",
        "bill_length_mm > 46 and flipper_length_mm < 200 implies Chinstrap and not Adelie and not Gentoo",
    ],
    "zoo": [
        "milk implies mammal",
        "not milk implies not mammal",
        "feathers implies bird",
        "not feathers implies not bird",
    ],
}


def learners(**settings):
    yield "default", cs.ConceptClassifier(**settings)
    for shape in SHAPES:
        yield shape, cs.LogicTensorClassifier(shape, **settings)
    for shape in SHAPES:
        yield f"{shape}*", cs.LogicTensorClassifier(shape, contest=False, **settings)


def measure(learner, X, y):
    """Mean accuracy, balanced accuracy and log loss over the folds."""
    figures = []
    for X_train, y_train, X_test, y_test in folds(X, y):
        chances = learner.fit(X_train, y_train).predict_proba(X_test)
        answers = learner.classes_[chances.argmax(axis=1)]
        loss = log_loss(y_test, chances, labels=learner.classes_)
        figures.append(
            [100 * np.mean(answers == y_test), 100 * balanced_accuracy_score(y_test, answers), loss]
        )
    return pd.Series(np.mean(figures, axis=0), ["accuracy", "balanced", "log loss"])


def compare(sets, **settings):
    figures = pd.concat(
        {
            name: pd.DataFrame({key: measure(learner, X, y) for key, learner in learners(**settings)})
            for name, X, y in sets
        }
    )
    print(figures.xs("accuracy", level=1).round(1).to_string())
    means = figures.groupby(level=1).mean()
    print(means.rename(lambda name: f"mean {name}").round(2).to_string(header=False))
    return means.loc["accuracy"]


def hue_names(languages):
    """Up to 2,000 answers in each language, among its ten commonest names."""
    counts = pd.read_csv(data_folder() / "colour" / "hue_name_counts.csv")
    for language in counts.groupby("language")["count"].sum().nlargest(languages).index:
        own = counts[counts.language == language]
        own = own[own.term.isin(own.groupby("term")["count"].sum().nlargest(10).index)]
        answers = own.loc[own.index.repeat(own["count"])]
        answers = answers.sample(min(2000, len(answers)), random_state=0)
        answers = answers[answers.groupby("term").term.transform("size") >= 5]
        yield language, answers[["hue_deg"]], np.array(answers.term.tolist())


def few_labels(name, X, y, per_concept, draws):
    """Accuracy on held-out rows. An empty list of rules still takes its scales from the unlabelled rows."""
    figures = []
    for draw, (X_train, y_train, X_test, y_test) in enumerate(list(folds(X, y)) * draws):
        kept = pd.Series(y_train).groupby(y_train).sample(per_concept, random_state=draw).index
        labels = np.where(np.isin(np.arange(len(y_train)), kept), y_train, None)
        figures.append(
            {
                (shape, title): 100
                * cs.LogicTensorClassifier(shape, rules).fit(X_train, labels).score(X_test, y_test)
                for shape in SHAPES
                for title, rules in (("no rules", []), ("rules", RULES[name]))
            }
        )
    means = pd.DataFrame(figures).mean()
    return {shape: f"{means[shape, 'no rules']:.1f} -> {means[shape, 'rules']:.1f}" for shape in SHAPES}


def exceptions(name, X, y):
    """The greatest share of rows that break one of the rules, going by their labels."""
    space = cs.LogicTensorClassifier(max_iter=1).fit(X, y).model_.space
    labelled = [
        SimpleNamespace(name=label, membership=lambda _, label=label: 1.0 * (y == label)) for label in set(y)
    ]
    scope = Scope(space, labelled)
    return max(1 - scope.resolve(rule).truth(X, Logic(for_all="mean")) for rule in RULES[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="*", help="Only these tables.")
    parser.add_argument("--languages", type=int, default=5)
    parser.add_argument("--draws", type=int, default=3, help="Draws of the few labels in each fold.")
    options = parser.parse_args()

    print("Tables, accuracy in %. * is contest=False: only the clauses 'C' and 'not C'.")
    means = compare(tables(options.tables))
    gaps = means["default"] - means[list(SHAPES)]
    print(f"Behind the default: worst {gaps.max():.1f} points (target 10), best {gaps.min():.1f} (target 3)")
    print("\nColour names on the hue circle. People disagree, so no learner can reach 100.")
    compare(hue_names(options.languages), circular={"hue_deg": 360})
    print("\nFew labels, without rules -> with them.")
    rows = {
        (f"{name} (exceptions {exceptions(name, X, y):.1%})", f"{count} per concept"): few_labels(
            name, X, y, count, options.draws
        )
        for name, X, y in tables(RULES)
        for count in (1, 3)
    }
    print(pd.DataFrame(rows).T.to_string())


if __name__ == "__main__":
    main()
