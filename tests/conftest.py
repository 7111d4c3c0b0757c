import datetime as dt
import importlib
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import settings

import conceptspace as cs

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real tables and recordings, which is not part of the project."""
    if "CONCEPTSPACE_DATA" not in os.environ:
        pytest.skip("CONCEPTSPACE_DATA is not set")
    return Path(os.environ["CONCEPTSPACE_DATA"])


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Run the command line in a scratch folder. Checks its status, and gives its ``out`` and ``err``."""
    from conceptspace.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        assert stopped.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture(params=["pandas", "polars", "pyarrow"])
def make_frame(request):
    """Builds a table from a dict of lists, once for each DataFrame library."""
    library = importlib.import_module(request.param)
    return library.table if request.param == "pyarrow" else library.DataFrame


@pytest.fixture(scope="session")
def leaves():
    """Made-up leaves of three species with every kind of column: a dict of lists, and the labels."""
    rng = np.random.default_rng(0)
    kind = np.repeat([0, 1, 2], 40)
    length = np.round(np.array([45, 60, 80])[kind] + rng.normal(0, 3, 120), 1)
    width = np.round(np.array([30, 22, 50])[kind] + rng.normal(0, 3, 120), 1)
    columns = {
        "length_mm": length.tolist(),
        "width_mm": [None if row % 17 == 0 else value for row, value in enumerate(width.tolist())],
        "margin": np.array(["lobed", "toothed", "smooth"])[
            np.where(rng.random(120) < 0.85, kind, 2)
        ].tolist(),
        "hairy": (rng.random(120) < np.array([0.1, 0.9, 0.5])[kind]).tolist(),
        "picked": [dt.date(2024, 5, 1) + dt.timedelta(int(days)) for days in rng.integers(0, 90, 120)],
    }
    return columns, np.array(["oak", "elm", "lime"])[kind].tolist()


@pytest.fixture(scope="session")
def table(leaves):
    return pl.DataFrame(leaves[0])


@pytest.fixture(scope="session")
def model(table, leaves):
    return cs.ConceptClassifier(random_state=0).fit(table, leaves[1]).model_
