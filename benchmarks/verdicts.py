"""Whether the statuses, p-values and probabilities keep their promises on rows that were not learnt from."""

import argparse
import warnings

import numpy as np
import pandas as pd
from common import data_folder, folds, for_peers, tables
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score, balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict

import conceptspace as cs

BLANK_SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)


def forest(seed, **settings):
    return RandomForestClassifier(random_state=seed, n_jobs=2, **settings)


def statuses(learner, X):
    return np.array(learner.explain(X).column("status"))


def known(make, X, y, seed):
    """The statuses and own-concept p-values of cases of known concepts."""
    parts = []
    for train, labels, test, truth in folds(X, y, seed):
        learner = make(seed).fit(train, labels)
        own = learner.p_values(test)[np.arange(len(test)), np.searchsorted(learner.classes_, truth)]
        parts.append((statuses(learner, test), learner.predict(test) == truth, own))
    status, right, own = map(np.concatenate, zip(*parts, strict=True))
    return {
        "accuracy": right.mean(),
        "typical": np.mean(status == "typical"),
        "typical and right": right[status == "typical"].mean(),
        "unknown": np.mean(status == "unknown"),
        "p < 0.05": np.mean(own < 0.05),
        "p < 0.2": np.mean(own < 0.2),
    }


def blanks(make, X, y, seed):
    """Mean probability less accuracy, when each cell of the new rows is blank with some chance."""
    rng, gaps = np.random.default_rng(seed), []
    for train, labels, test, truth in folds(X, y, seed):
        learner = make(seed).fit(train, labels)
        for share in (0, *BLANK_SHARES):
            # Small tables are repeated, so that the luck of the blanks averages out.
            rows = np.resize(np.arange(len(test)), max(len(test), 600))
            cases = test.iloc[rows].mask(rng.random((len(rows), test.shape[1])) < share)
            measured = cases.notna().any(axis=1).to_numpy()
            probabilities = learner.predict_proba(cases[measured])
            right = learner.classes_[probabilities.argmax(axis=1)] == truth[rows][measured]
            gaps.append({f"{share:.0%} blank": probabilities.max(axis=1).mean() - right.mean()})
    return pd.DataFrame(gaps).mean().to_dict()


def strangers(make, X, y, seed):
    """Each class in turn is left out. The forest's top probability is cut to pass as many known cases."""
    classes, results = np.unique(y), []
    for fold, (train, labels, test, truth) in enumerate(folds(X, y, seed) if len(classes) >= 4 else ()):
        for left in classes if len(classes) <= 10 else classes[fold::3]:
            seen, new = labels != left, truth == left
            typical = statuses(make(seed).fit(train[seen], labels[seen]), test) == "typical"
            peer_train, peer_test = for_peers(train[seen], test)
            top = forest(seed).fit(peer_train, labels[seen]).predict_proba(peer_test).max(axis=1)
            top += np.random.default_rng(seed).random(len(top)) * 1e-6  # Ties at the cut are split by lot.
            passed = top > np.quantile(top[~new], 1 - typical[~new].mean())
            results.append({"known typical": typical[~new].mean(), "ours": typical[new].mean()})
            results[-1]["forest"] = passed[new].mean()
    return pd.DataFrame(results).mean().to_dict()


def audit(make, X, y, seed):
    """The average precision with which 5% of swapped labels are found."""
    rng, (classes, codes) = np.random.default_rng(seed), np.unique(y, return_inverse=True)
    swapped = rng.permutation(len(y)) < max(0.05 * len(y), 1)
    codes = (codes + swapped * rng.integers(1, len(classes), len(y))) % len(classes)
    ours = cs.audit(X, classes[codes], make(seed))["suspicion"]
    splits = StratifiedKFold(5, shuffle=True, random_state=seed)
    theirs = cross_val_predict(forest(seed), for_peers(X, X)[0], codes, cv=splits, method="predict_proba")
    return {
        "ours": average_precision_score(swapped, ours),
        "forest": average_precision_score(swapped, 1 - theirs[np.arange(len(y)), codes]),
    }


def privacy(make, X, y, seed):
    """The AUROC with which novelty tells new rows from those that were learnt from."""
    areas = []
    for train, labels, test, _ in folds(X, y, seed):
        learner = make(seed).fit(train, labels)
        novelty = np.r_[learner.novelty(train), learner.novelty(test)]
        areas.append(roc_auc_score(np.arange(len(novelty)) >= len(train), np.nan_to_num(novelty)))
    return {"AUROC": np.mean(areas)}


def field(make):
    """Rock sources, with several readings of each sample; and a rare outcome."""
    rocks = pd.read_csv(data_folder() / "field" / "toolstone.csv")
    X, y, samples = rocks.drop(columns=["sample", "Locality"]), rocks["Locality"], rocks["sample"]
    several = samples.groupby(y).transform("nunique") > 2
    unknown = []
    for train, test in GroupKFold(10, shuffle=True, random_state=0).split(X, y, samples):
        learner = make(0).fit(X.iloc[train], y.iloc[train], groups=samples.iloc[train])
        unknown += list(statuses(learner, X.iloc[test][several.iloc[test]]) == "unknown")
    print(f"Unseen samples of known sources called unknown: {np.mean(unknown):.1%}")
    for source in y.unique():
        learner = make(0).fit(X[y != source], y[y != source], groups=samples[y != source])
        print(f"{source} left out, typical: {np.mean(statuses(learner, X[y == source]) == 'typical'):.0%}")
    artefacts = pd.read_csv(data_folder() / "field" / "toolstone_artefacts.csv")
    counts = [
        int((statuses(make(s).fit(X, y, groups=samples), artefacts) == "unknown").sum()) for s in range(8)
    ]
    print(f"Artefacts called unknown, of {len(artefacts)}, by seed: {counts}")

    tests = pd.read_csv(data_folder() / "field" / "covid.csv")
    X, y, subjects = tests.drop(columns=["subject_id", "result"]), tests["result"], tests["subject_id"]
    scores = []
    for train, test in GroupKFold(3, shuffle=True, random_state=0).split(X, y, subjects):
        ours = (
            make(0)
            .set_params(class_weight="balanced")
            .fit(X.iloc[train], y.iloc[train], groups=subjects.iloc[train])
        )
        peer_train, peer_test = for_peers(X.iloc[train], X.iloc[test])
        peer = forest(0, class_weight="balanced").fit(peer_train, y.iloc[train])
        answers = ours.predict(X.iloc[test]), peer.predict(peer_test)
        scores.append([balanced_accuracy_score(y.iloc[test], own) for own in answers])
    print("Balanced accuracy on covid: ours {:.1%}, forest {:.1%}".format(*np.mean(scores, axis=0)))


MEASURES = {measure.__name__: measure for measure in (known, blanks, strangers, audit, privacy)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=[*MEASURES, "field"])
    parser.add_argument("--estimator", default="ConceptClassifier")
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    def make(seed):
        return getattr(cs, arguments.estimator)(random_state=seed)

    for name in arguments.measures:
        if name == "field":
            field(make)
            continue
        results = pd.DataFrame(
            {"table": table} | MEASURES[name](make, X, y, seed)
            for table, X, y in tables(arguments.tables)
            for seed in range(arguments.seeds)
        )
        means = results.groupby("table").mean().dropna(how="all")
        summary = means.agg(["mean", "min", "max"])
        print(name, pd.concat([means, summary]).round(3).to_string(), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
