import numpy as np
import polars as pl
import pytest

import conceptspace as cs


@pytest.fixture(scope="session")
def blobs():
    """Three overlapping groups in two dimensions."""
    rng = np.random.default_rng(0)
    kinds = np.repeat([0, 1, 2], 50)
    places = np.array([[0, 0], [3, 0], [1, 4]])[kinds] + rng.normal(size=(150, 2))
    return pl.DataFrame(places, ["length_mm", "mass_g"]), np.array(["a", "b", "c"])[kinds]


@pytest.fixture(scope="session")
def marked_up(blobs):
    """A model and a table whose every name and cell looks like markup or mathematics."""
    X, y = blobs
    names = {"a": "<img src=x onerror=alert(1)>", "b": r"$\frac{$ & </script>", "c": "_{{ 7 * 7 }} 柳"}
    X = X.rename({"length_mm": "<b>$a^$</b>", "mass_g": "$x_$"})
    X = X.with_columns(pl.Series('"><hr>', ["<blink>$_$" if label == "a" else "<!--" for label in y]))
    labels = [names[label] for label in y]
    return cs.ConceptClassifier(random_state=0).fit(X, labels).model_, X, labels
