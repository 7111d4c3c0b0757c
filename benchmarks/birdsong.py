"""Birdsong from two recordings a species: accuracy, new sounds, the paper's method, and speed."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import soundfile
from common import best_time, data_folder

import conceptspace as cs
from conceptspace.learn.recordings import PAPER_SETTINGS, UNKNOWN_RATE, learn_recordings
from conceptspace.model.recordings import classify_recordings
from conceptspace.model.scanning import scan_recordings

BIRDS = data_folder() / "birdsong"
LISTING = data_folder() / "birdsong.csv"


def trial(learn, test, paper=False, places=None):
    """Learn from some rows of the listing. Gives the model, and its results for the test rows."""
    estimator = cs.PotentialClassifier.paper(unknown_rate=UNKNOWN_RATE) if paper else None
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One recording cannot")
        for name in learn.file:
            Path(folder, name).parent.mkdir(exist_ok=True)
            shutil.copy(BIRDS / name, Path(folder, name))
        model = learn_recordings(folder, estimator, PAPER_SETTINGS if paper else None, places=places)
    results = classify_recordings(model, [BIRDS / name for name in test.file], places=places)
    return model, results.with_columns(right=pl.col("nearest").eq_missing(pl.Series(test.species.tolist())))


def three_folds(listing, **how):
    trials = [trial(listing[listing.fold != k], listing[listing.fold == k], **how) for k in range(3)]
    return [model for model, _ in trials], pl.concat(results for _, results in trials)


def strangers(listing):
    """For each recording, whether it gets no label from a model of twenty other species."""
    species = listing.species.unique()
    left_out = [listing.species.isin(species[start::5]) for start in range(5)]
    results = [trial(listing[~out & (listing.fold != 0)], listing[out])[1] for out in left_out]
    return pl.concat(results)["label"].is_null()


def share(flags):
    return f"{np.mean(flags.to_numpy()):.1%} ({flags.sum()} of {len(flags)})"


def accuracy_rows(listing):
    models, birds = three_folds(listing)
    others = pl.concat(classify_recordings(model, data_folder() / "not-birds") for model in models)
    paper = three_folds(listing, paper=True)[1]["right"]
    yield "top-1, 25 species, sound only", share(birds["right"]), "at least 80%"
    yield "  over the paper's method", f"{birds['right'].mean() / paper.mean():.2f} times", "over 2 times"
    yield "  of those given a label", share(birds.drop_nulls("label")["right"]), ""
    yield "birds given no label", share(birds["label"].is_null()), "at most 15%"
    yield "not-birds given no label, by each fold's model", share(others["label"].is_null()), "at least 90%"
    yield "unlearnt species given no label, five left out at a time", share(strangers(listing)), ""
    yield "paper's method, 25 species, sound only", share(paper), ""
    yield (
        "paper's method, 25 species, with place",
        share(three_folds(listing, paper=True, places=LISTING)[1]["right"]),
        "",
    )
    pairs = [listing[listing.paper_role == role] for role in ("prototype", "test")]
    for name, places in (("sound only", None), ("with place", LISTING)):
        right = trial(*pairs, paper=True, places=places)[1]["right"]
        yield f"paper's method, its five pairs, {name}", share(right), "paper: 6 of 7" if places else ""


def speed_rows(listing):
    model, _ = trial(listing[listing.fold != 0], listing[:1])
    paths = [BIRDS / name for name in listing.file]

    def decode():
        for path in paths:
            soundfile.read(path, dtype="float32")

    decoding = best_time(decode)
    yield "decoding every file, one thread", f"{decoding:.2f} s", ""
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.json"))
        command = [
            sys.executable,
            "-m",
            "conceptspace",
            "classify",
            "model.json",
            BIRDS.resolve(),
            "-o",
            "out.csv",
        ]
        jobs = [
            (
                "classifying, one thread",
                lambda: classify_recordings(model, paths, n_jobs=1),
                "at most 2.5 times",
            ),
            ("classifying, every core", lambda: classify_recordings(model, paths), ""),
            ("scanning, one thread", lambda: scan_recordings(model, paths, n_jobs=1), ""),
            (
                "the classify command with its start-up, one thread",
                lambda: subprocess.run(
                    [*command, "--jobs", "1"], cwd=folder, check=True, capture_output=True
                ),
                "",
            ),
        ]
        for name, job, target in jobs:
            seconds = best_time(job, 2)
            yield name, f"{seconds:.2f} s, {seconds / decoding:.2f} times decoding", target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--species", type=int, help="Use only the first few, and the paper's.")
    arguments = parser.parse_args()
    listing = pd.read_csv(LISTING)
    kept = [*listing.species.unique()[: arguments.species], *listing.species[listing.paper_role.notna()]]
    for part, rows in (("accuracy", accuracy_rows), ("speed", speed_rows)):
        if arguments.only in (None, part):
            for measure, figure, target in rows(listing[listing.species.isin(kept)]):
                print(f"{measure:58}{figure:32}{target}", flush=True)


if __name__ == "__main__":
    main()
