"""How well novelty picks out a class that was left out of learning, on tables of four classes or more."""

import numpy as np
import pandas as pd
from common import folds, for_peers, tables
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import conceptspace as cs


def measure(train, labels, test, is_new):
    ours = cs.ConceptClassifier().fit(train, labels)
    novelty = ours.novelty(test)
    train, test = for_peers(train, test)
    local = make_pipeline(StandardScaler(), LocalOutlierFactor(novelty=True))
    scores = {
        "concepts": novelty,
        "forest": -RandomForestClassifier(random_state=0).fit(train, labels).predict_proba(test).max(axis=1),
        "local outlier factor": -local.fit(train).score_samples(test),
        "isolation forest": -IsolationForest(random_state=0).fit(train).score_samples(test),
    }
    unknown = novelty > ours.model_.novelty_limit
    shares = {"known called unknown": unknown[~is_new].mean(), "new called unknown": unknown[is_new].mean()}
    return {name: roc_auc_score(is_new, score) for name, score in scores.items()} | shares


results = pd.DataFrame(
    {"table": name} | measure(train[labels != left], labels[labels != left], test, truth == left)
    for name, X, y in tables()
    if len(np.unique(y)) >= 4
    for train, labels, test, truth in folds(X, y)
    for left in np.unique(y)
)
means = results.groupby("table").mean()
print(pd.concat([means, means.mean().to_frame("mean").T]).round(3).to_string())
