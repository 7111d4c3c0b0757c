import polars as pl
import pytest

import conceptspace as cs


@pytest.fixture(scope="session")
def leaf_files(leaves, tmp_path_factory):
    """The paths of a model of the made-up leaves, and of their table with ids from 000 in ``sample``."""
    folder, table = tmp_path_factory.mktemp("leaves"), pl.DataFrame(leaves[0])
    cs.ConceptClassifier(n_jobs=1).fit(table, leaves[1]).model_.save(folder / "leaves.json")
    table.with_columns(sample=pl.Series([f"{row:03}" for row in range(len(table))])).write_csv(
        folder / "leaves.csv"
    )
    return folder / "leaves.json", folder / "leaves.csv"
