"""The size of a report on 100,000 rows, and its time beside that of classifying them with reasons.

The fixed cost is that of a report on the model alone, which has the same plots and cards.
"""

import argparse
import tempfile
from pathlib import Path

from common import best_time, tables

import conceptspace as cs


def measure(X, y, n_rows, page):
    model = cs.ConceptClassifier(random_state=0).fit(X, y).model_
    rows = X.sample(n_rows, replace=True, random_state=0)
    classify = best_time(lambda: model.explain(rows).sentences)
    fixed = best_time(lambda: model.report(page), repeats=2)
    whole = best_time(lambda: model.report(page, rows), repeats=2, warm=False)
    return page.stat().st_size / 1e6, classify, fixed, whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--tables", nargs="+", default=["adult", "leaf", "penguins"])
    arguments = parser.parse_args()
    print(
        f"{'table':<10}{'MB (< 5)':>10}{'classify s':>12}{'fixed s':>10}{'report s':>10}{'ratio (≤ 2)':>13}"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, X, y in tables(arguments.tables, most_rows=None):
            size, classify, fixed, whole = measure(X, y, arguments.rows, Path(folder, "report.html"))
            ratio = (whole - fixed) / classify
            print(f"{name:<10}{size:>10.2f}{classify:>12.2f}{fixed:>10.2f}{whole:>10.2f}{ratio:>13.2f}")
    print("ratio = (report - fixed) / classify")


if __name__ == "__main__":
    main()
