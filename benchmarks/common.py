"""What the benchmarks share: the data, the folds, the peers' preparation and the stopwatch."""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder


def data_folder():
    if "CONCEPTSPACE_DATA" not in os.environ:
        sys.exit("Set CONCEPTSPACE_DATA to the folder that docs/benchmarks.md describes.")
    return Path(os.environ["CONCEPTSPACE_DATA"])


def tables(names=None, most_rows=2000):
    """Yield (name, X, y) for each benchmark table, sampled and without classes of under five rows."""
    listing = pd.read_csv(data_folder() / "tables.csv").fillna("")
    for entry in listing[listing.benchmark].itertuples():
        if names and entry.name not in names:
            continue
        table = pd.read_csv(data_folder() / "tables" / f"{entry.name}.csv")
        table = table.drop(columns=[name for name in entry.ignore.split(";") if name])
        if most_rows and len(table) > most_rows:
            table = table.sample(most_rows, random_state=0)
        table = table[table.groupby(entry.label)[entry.label].transform("size") >= 5].reset_index(drop=True)
        yield entry.name, table.drop(columns=entry.label), np.array(table[entry.label].tolist(), dtype=str)


def folds(X, y, seed=0):
    """Yield (X_train, y_train, X_test, y_test) for three stratified folds."""
    for train, test in StratifiedKFold(3, shuffle=True, random_state=seed).split(X, y):
        yield X.iloc[train], y[train], X.iloc[test], y[test]


def for_peers(train, test):
    """Both tables as arrays, with medians for blanks and one-hot categories."""
    words = dict.fromkeys(train.select_dtypes(exclude="number"), object)
    train, test = (t.astype(words).fillna(dict.fromkeys(words, "")) for t in (train, test))
    train, test = (t.astype(dict.fromkeys(words, str)) for t in (train, test))
    prepare = make_column_transformer(
        (
            SimpleImputer(strategy="median", keep_empty_features=True),
            make_column_selector(dtype_include="number"),
        ),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(words)),
    )
    return prepare.fit_transform(train), prepare.transform(test)


def best_time(work, repeats=3, warm=True):
    """The least seconds that ``work()`` takes, after a run to warm it up."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
