"""Whether the sentences are true, and how fast they are written.

python benchmarks/sentences.py truth [TABLE ...]
python benchmarks/sentences.py speed --peer-python PATH    # an environment with shap and scikit-learn
"""

import argparse
import re
import subprocess

import numpy as np
import pandas as pd
from common import best_time, folds, tables
from sklearn.datasets import load_digits

import conceptspace as cs
from conceptspace.space import Linear, Points

NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?"
TREE_SHAP = """
import sys, time, shap
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
X, y = load_digits(return_X_y=True)
explainer = shap.TreeExplainer(RandomForestClassifier(100, random_state=0).fit(X, y))
rows = X[: int(sys.argv[1])]
explainer.shap_values(rows[:2])
start = time.perf_counter()
explainer.shap_values(rows)
print(len(rows) / (time.perf_counter() - start))
"""


def agrees(text, value):
    """Whether a written number is the value, rounded at its last digit."""
    mantissa, _, exponent = text.replace(",", "").partition("e")
    step = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    return abs(float(text.replace(",", "")) - value) <= min(0.5001 * step, 0.0051 * abs(value))


def is_true(explanation, row, examples, model):
    """Whether each number is the row's own cell or an end of the central 90% of the concept's examples."""
    text, allowed = str(explanation), []
    words = [model.phrases.concept(k) for k in range(len(model))] + list(map(model.words.name, row.index))
    text = re.sub(r"“[^”]*”|\d+%", "", text)
    for word in sorted((word for word in words if re.search(r"\d", word)), key=len, reverse=True):
        text = text.replace(word, "")
    for piece in (*explanation.because, *explanation.but, *explanation.against):
        if isinstance(piece.value, float):
            allowed.append(row[piece.dimension])
            column = examples[piece.dimension].dropna()
            if piece in explanation.but:
                allowed += list(np.quantile(column, [0.05, 0.95], method="inverted_cdf"))
    for value, low, high in re.findall(
        rf"({NUMBER})[^;()]*; usually ({NUMBER})(?:(?:–| to )({NUMBER}))?", text
    ):
        value, low, high = (float(part.replace(",", "")) for part in (value, low, high or low))
        if low <= value <= high:
            return False
    return all(any(agrees(number, value) for value in allowed) for number in re.findall(NUMBER, text))


def pushed_first(model, points, everything, rng):
    """The share of rows in which a number, pushed five whole ranges beyond the data, is first of ``but``."""
    width = np.nanmax(everything, axis=0) - np.nanmin(everything, axis=0)
    numeric = [at for at, d in enumerate(model.space.dimensions) if isinstance(d, Linear) and width[at] > 0]
    if not numeric:
        return np.nan
    values, columns = points.values.copy(), rng.choice(numeric, len(points))
    above, below = np.nanmax(everything, axis=0) + 5 * width, np.nanmin(everything, axis=0) - 5 * width
    values[np.arange(len(values)), columns] = np.where(
        rng.random(len(values)) < 0.5, above[columns], below[columns]
    )
    explanations = model.explain(Points(model.space, values, points.unseen))
    firsts = [e.but[0].dimension if e.but else None for e in explanations]
    return np.mean([first == model.space.names[at] for first, at in zip(firsts, columns, strict=True)])


def margin_cuts(model, points, rng):
    """The fall in mean margin when the reasons, or as many random columns, take the rival's medians."""
    verdicts, rows = model.verdicts(points), np.arange(len(points))
    middles = np.array([concept.usual.middle for concept in model])[verdicts.runner_up]
    named = np.zeros(points.values.shape, bool)
    for row, explanation in enumerate(model.explain(points)):
        named[row, [model.space.index(piece.dimension) for piece in explanation.because]] = True

    def margin(replaced):
        scores = model.scores(Points(model.space, np.where(replaced, middles, points.values), points.unseen))
        return (scores[rows, verdicts.nearest] - scores[rows, verdicts.runner_up]).mean()

    before = margin(False)
    return before - margin(named), before - np.mean([margin(rng.permuted(named, axis=1)) for _ in range(5)])


def truth(names, most_rows):
    results, rng = {}, np.random.default_rng(0)
    for name, X, y in tables(names, most_rows):
        train, known, test, _ = next(folds(X, y))
        model = cs.ConceptClassifier().fit(train, known).model_
        explanations, points = model.explain(test), model.space.encode(test)
        typical = points[np.array(explanations.column("status")) == "typical"]
        named, random = margin_cuts(model, typical, rng)
        units = {column: 10.0 ** rng.choice([-3, -1, 1, 3]) for column in X.select_dtypes("number")}
        rescaled = [part.assign(**{c: part[c] * unit for c, unit in units.items()}) for part in (train, test)]
        again = cs.ConceptClassifier().fit(rescaled[0], known).explain(rescaled[1])
        results[name] = {
            "true numbers": np.mean(
                [
                    is_true(e, test.iloc[i], train[known == e.nearest], model)
                    for i, e in enumerate(explanations)
                ]
            ),
            "pushed first": pushed_first(model, typical, model.space.encode(X).values, rng),
            "margin ratio": named / random,
            "same verdict": np.mean(
                [
                    (a.nearest, a.status) == (b.nearest, b.status)
                    for a, b in zip(explanations, again, strict=True)
                ]
            ),
        }
    table = pd.DataFrame(results).T
    summary = pd.DataFrame({"mean": table.mean(), "least": table.min(), "target": [1, 0.95, 2, 1]}).T
    print(pd.concat([table, summary]).round(3).to_string())


def speed(peer_python, size):
    X, y = load_digits(return_X_y=True)
    classifier = cs.ConceptClassifier().fit(X[::2], y[::2])
    rows = np.resize(X[1::2], (int(100_000 * size), X.shape[1]))
    # Jitter makes every row different, so that phrases are not shared as they are among whole numbers.
    jittered = rows + np.random.default_rng(0).uniform(-0.5, 0.5, rows.shape)
    peer = subprocess.run(
        [peer_python, "-c", TREE_SHAP, str(int(500 * size) + 2)], capture_output=True, check=True
    )
    theirs = float(peer.stdout)
    print(f"TreeSHAP, 100 trees: {theirs:,.0f} rows/s. The target is 100 times that.")

    def explain(table, n_jobs=None):
        return classifier.model_.replace().explain(table, n_jobs)  # A copy has kept no phrases.

    for title, work in {
        "sentences": lambda: [str(e) for e in explain(rows)],
        "sentences, one thread": lambda: [str(e) for e in explain(rows, 1)],
        "sentences, jittered rows": lambda: [str(e) for e in explain(jittered)],
        "sentences and evidence": lambda: [(str(e), e.because, e.but) for e in explain(rows)],
    }.items():
        ours = len(rows) / best_time(work, repeats=2)
        print(f"{title:26}{ours:10,.0f} rows/s {ours / theirs:6,.0f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["truth", "speed"])
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--peer-python")
    parser.add_argument("--size", type=float, default=1.0, help="a factor on the number of rows")
    options = parser.parse_args()
    if options.part == "truth":
        truth(options.tables, int(2000 * options.size))
    elif options.peer_python:
        speed(options.peer_python, options.size)
    else:
        parser.error("The speed part needs --peer-python.")
