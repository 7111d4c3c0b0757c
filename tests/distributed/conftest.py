import numpy as np
import polars as pl
import pytest

import conceptspace as cs


def start_cluster(n_workers=2, **settings):
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
        **settings,
    )


@pytest.fixture(scope="session")
def cluster():
    """Two worker processes on loopback."""
    with start_cluster() as running:
        yield running


@pytest.fixture
def idle_cluster():
    with start_cluster(0) as running:
        yield running


@pytest.fixture
def client(cluster):
    with cluster.get_client() as connected:
        connected.wait_for_workers(2, 60)
        yield connected


@pytest.fixture(params=["loop", "cluster"])
def where(request):
    """The options that choose who does the work."""
    return (
        []
        if request.param == "loop"
        else ["--scheduler", request.getfixturevalue("cluster").scheduler_address]
    )


@pytest.fixture(scope="session")
def plants():
    """600 made-up plants, sorted by species, so that no part shows the whole."""
    rng = np.random.default_rng(0)
    kind = np.repeat([0, 1, 2], 200)
    width = (np.array([30, 12, 50])[kind] + rng.normal(0, 3, 600)).round(1)
    return pl.DataFrame(
        {
            "sample": [f"{row:04}" for row in range(600)],
            "length": (np.array([45, 60, 80])[kind] + rng.normal(0, 3, 600)).round(1),
            "width": [None if row % 17 == 0 else value for row, value in enumerate(width.tolist())],
            "margin": np.array(["lobed", "toothed", "smooth"])[np.where(rng.random(600) < 0.85, kind, 2)],
            "species": np.array(["oak", "elm", "lime"])[kind],
        }
    )


@pytest.fixture(scope="session")
def files(plants, tmp_path_factory):
    """A folder with whole.csv, model.json, and parts/: twelve files, CSV and Parquet by turns."""
    folder = tmp_path_factory.mktemp("plants")
    plants.write_csv(folder / "whole.csv")
    (folder / "parts").mkdir()
    for at, part in enumerate(plants.iter_slices(50)):
        if at % 2:
            part.select(reversed(part.columns)).write_parquet(folder / "parts" / f"{at}.parquet")
        else:
            part.write_csv(folder / "parts" / f"{at}.csv")
    plants.clear().write_csv(folder / "parts" / "5-empty.csv")
    (folder / "parts" / "_SUCCESS").touch()
    model = cs.ConceptClassifier(n_jobs=1).fit(plants.drop("sample", "species"), plants["species"]).model_
    model.save(folder / "model.json")
    return folder
