"""Named qualities of sensor series beside the nearest neighbour, on the archives' own splits."""

import numpy as np
import pandas as pd
from common import data_folder
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import conceptspace as cs

for name in ("BasicMotions", "GunPoint", "ECG200"):
    table = pd.read_csv(data_folder() / "series" / f"{name}.csv")
    if "series" in table:
        groups = [group.sort_values("t") for _, group in table.groupby(["split", "series"])]
        X = np.array([group.filter(regex=r"^ch\d").to_numpy().T for group in groups])
        table = pd.concat([group.head(1) for group in groups])
    else:
        X = table.filter(regex=r"^t\d").to_numpy()
    y, train = table.label.to_numpy(dtype=str), (table.split == "train").to_numpy()
    ours = make_pipeline(cs.SeriesQualities(), cs.ConceptClassifier()).fit(X[train], y[train])
    flat = X.reshape(len(X), -1)
    peer = KNeighborsClassifier(1).fit(flat[train], y[train])
    scores = ours.score(X[~train], y[~train]), peer.score(flat[~train], y[~train])
    print(f"{name:13} qualities {scores[0]:.1%}  1-NN {scores[1]:.1%}")
