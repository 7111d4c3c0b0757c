import polars as pl
import pytest

import conceptspace as cs


@pytest.fixture(scope="package")
def table(leaves):
    return pl.DataFrame(leaves[0])


@pytest.fixture(scope="package")
def model(table, leaves):
    return cs.ConceptClassifier(n_jobs=1).fit(table, leaves[1]).model_


@pytest.fixture
def oak(table):
    """Builds a table of one ordinary oak leaf, with some cells changed."""
    cells = {"length_mm": 45.0, "width_mm": 30.0, "margin": "lobed", "hairy": False}
    cells["picked"] = table["picked"].sort()[60]
    return lambda **changes: pl.DataFrame([cells | changes], table.schema)
