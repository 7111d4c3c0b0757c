import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import conceptspace as cs
from conceptspace.qualities.series import series_qualities

SECONDS = np.arange(400) / 100


def test_a_sine_has_its_known_qualities():
    row = series_qualities([5 + 2 * np.sin(2 * np.pi * 3 * SECONDS)], rate=100).row(0, named=True)
    expected = {
        "level": 5,
        "spread": 2**0.5,
        "highest": 7,
        "main frequency": 3,
        "peaks": 12,
        "periodicity": 1,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=0.02)
    assert row["steepest rise"] == pytest.approx(2 * 2 * np.pi * 3, rel=0.02)


def test_trend_places_and_parts():
    ramp, bump = series_qualities([3 * SECONDS, np.exp(-((SECONDS - 1) ** 2) * 50)], 100, 4).rows(named=True)
    assert (ramp["trend"], ramp["main frequency"]) == (pytest.approx(3), None)
    assert ramp["level in part 2 of 4"] == pytest.approx(3 * SECONDS[100:200].mean())
    assert (bump["place of highest (%)"], bump["peaks"]) == (pytest.approx(25, abs=0.2), 1)


def test_padding_gaps_short_and_level_series():
    table = series_qualities([[0, 1, 2, 3, 4], [0, 1, None, 3, 4, None], [1, 2], [7] * 9])
    assert table.row(0) == table.row(1)
    assert set(table.row(2)) == {None}
    assert (table["spread"][3], table["peaks"][3]) == (0, 0)


@pytest.mark.parametrize(
    "bad", [[], [1, 2, 3], [["a", "b"]], [[1, np.inf]], [np.ones((2, 9)), np.ones((3, 9))]]
)
def test_bad_series_are_refused(bad):
    with pytest.raises(cs.InputError):
        series_qualities(bad)


def swings(rng, count):
    speeds = np.tile([1, 4], count // 2)
    phases = rng.random((count, 2, 1)) * 6
    return np.sin(6 * speeds[:, None, None] * SECONDS + phases) + rng.normal(0, 0.3, (count, 2, 400)), speeds


def test_a_pipeline_learns_from_channels():
    pipeline = make_pipeline(cs.SeriesQualities(100, channels=["wrist", "ankle"]), cs.ConceptClassifier())
    assert cross_val_score(pipeline, *swings(np.random.default_rng(0), 30), cv=2).mean() == 1


def test_long_and_wide_tables_give_the_librarys_qualities(run):
    readings, speeds = swings(np.random.default_rng(0), 6)
    ids = [f"0{number}" for number in range(6)]
    pl.DataFrame(
        {
            "walk": np.repeat(ids, 400),
            "speed": np.repeat(speeds, 400),
            "t": np.tile(SECONDS, 6),
            "x": readings[:, 0].ravel(),
        }
    ).sample(fraction=1, shuffle=True, seed=0).write_csv("long.csv")
    pl.DataFrame(readings[:, 0]).with_columns(walk=pl.Series(ids), speed=speeds).write_csv("wide.csv")
    run("series", "long.csv", "--id", "walk", "--time", "t", "-o", "long.parquet")
    run(
        "series",
        "wide.csv",
        "--id",
        "walk",
        "--samples",
        "column_0",
        "column_399",
        "--rate",
        100,
        "-o",
        "wide.parquet",
    )
    for name in ("long.parquet", "wide.parquet"):
        table = pl.read_parquet(name).sort("walk")
        assert (table["walk"].to_list(), table["speed"].to_list()) == (ids, speeds.tolist())
        np.testing.assert_allclose(
            table.drop("walk", "speed"), series_qualities(readings[:, 0], 100), atol=1e-6
        )
