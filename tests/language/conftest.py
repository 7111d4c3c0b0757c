import polars as pl
import pytest


@pytest.fixture
def oak(table):
    """Builds a table of one ordinary oak leaf, with some cells changed."""
    cells = {"length_mm": 45.0, "width_mm": 30.0, "margin": "lobed", "hairy": False}
    cells["picked"] = table["picked"].sort()[60]
    return lambda **changes: pl.DataFrame([cells | changes], table.schema)
