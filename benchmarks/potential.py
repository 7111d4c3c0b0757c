"""The potential classifier: accuracy beside 5-nearest-neighbours, and speed beside chunked NumPy."""

import argparse
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from common import best_time, folds, for_peers, tables
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from conceptspace import PotentialClassifier
from conceptspace.fuzzy import FuzzyNumber, Pairs

POINTS, LEVELS, CONCEPTS = 1_000, 32, 10
WEIGHTS = (0.5, 0.5)
#: NumPy's cost is linear in the queries, so it is timed on this many and scaled up.
NUMPY_QUERIES = 4_000
CHUNK = 4


def accuracy(names):
    print(f"{'table':<22}{'potential':>10}{'5-NN':>8}")
    means = []
    for name, X, y in tables(names):
        scores = []
        for train, known, test, truth in folds(X, y):
            plain_train, plain_test = for_peers(train, test)
            peer = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(plain_train, known)
            scores.append(
                [PotentialClassifier().fit(train, known).score(test, truth), peer.score(plain_test, truth)]
            )
        means.append(100 * np.mean(scores, axis=0))
        print(f"{name:<22}{means[-1][0]:>10.1f}{means[-1][1]:>8.1f}", flush=True)
    ours, theirs = np.mean(means, axis=0)
    print(f"{'mean':<22}{ours:>10.1f}{theirs:>8.1f}   target: at least 5-NN's\n")


def random_pairs(rng, count):
    """Curved numbers whose sides cross each other's."""
    peak = rng.uniform(0.3, 0.7, (count, 1))
    reach = rng.uniform(0.02, 0.3, (2, count, 1)) * np.linspace(1, 0, LEVELS) ** rng.uniform(
        0.5, 2, (2, count, 1)
    )
    return Pairs(rng.random((count, 2)), FuzzyNumber(peak - reach[0], peak + reach[1]))


def exact_dh1(lower, upper, levels):
    total = 0
    for term in (lower + upper, lower - upper):
        sizes = np.abs(term)
        sums = sizes[..., :-1] + sizes[..., 1:]
        crossing = np.minimum(term[..., :-1] * term[..., 1:], 0)
        total += (sums / 2 + crossing / (sums + 1e-300)) @ np.diff(levels) / 2
    return total


def trapezoid_dh1(lower, upper, levels):
    """Cheaper, and wrong between two levels where the sides cross."""
    np.maximum(np.abs(lower, out=lower), np.abs(upper, out=upper), out=lower)
    return lower @ np.convolve(np.diff(levels), [0.5, 0.5])


def numpy_predict(known, queries, dh1):
    """``known`` holds the same number of points of each concept, in order."""
    values, cases = known.values, queries.values
    ends = np.hstack([values.lower, values.upper]).reshape(CONCEPTS, -1, 2 * LEVELS)

    def sums(start):
        rows = slice(start, start + CHUNK)
        apart = np.linalg.norm(queries.positions[rows, None] - known.positions, axis=2)
        unlike = dh1(
            cases.lower[rows, None] - values.lower, cases.upper[rows, None] - values.upper, values.levels
        )
        pulls = 1 / (WEIGHTS[0] * apart + WEIGHTS[1] * unlike)
        return pulls.reshape(len(pulls), CONCEPTS, -1).swapaxes(0, 1) @ ends

    with ThreadPoolExecutor(2) as pool:
        cuts = np.concatenate(list(pool.map(sums, range(0, len(queries), CHUNK))), axis=1)
    return values.with_cuts(cuts[..., :LEVELS], cuts[..., LEVELS:]).centroid().argmax(axis=0)


def speed(count):
    rng = np.random.default_rng(0)
    known, queries = random_pairs(rng, POINTS), random_pairs(rng, count)
    classifier = PotentialClassifier.paper(WEIGHTS, n_jobs=2).fit(
        known, np.arange(POINTS) * CONCEPTS // POINTS
    )
    few = queries[:NUMPY_QUERIES]
    answers = classifier.predict(few)
    ours = best_time(lambda: classifier.predict(queries), warm=False)
    print(f"{count:,} queries, {POINTS:,} points, {LEVELS} levels: {ours:.2f} s")
    for name, dh1, target in (("the same dH1", exact_dh1, "5×"), ("trapezoid rule", trapezoid_dh1, "none")):
        agreed = (numpy_predict(known, few, dh1) == answers).mean()
        theirs = best_time(lambda dh1=dh1: numpy_predict(known, few, dh1), warm=False) * count / len(few)
        print(f"  NumPy, {name}: {theirs:.1f} s, {theirs / ours:.1f}× (target: {target}), {agreed:.2%} agree")
    for part in (queries[: count // 10], queries):
        tracemalloc.start()
        classifier.predict(part)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"  Memory beyond the input, {len(part):,} queries: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--tables", nargs="*")
    parser.add_argument("--queries", type=int, default=100_000)
    options = parser.parse_args()
    if options.only != "speed":
        accuracy(options.tables)
    if options.only != "accuracy":
        speed(options.queries)
