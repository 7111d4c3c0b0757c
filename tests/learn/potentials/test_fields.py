import re
import runpy

import numpy as np
import pytest

import conceptspace as cs
from conceptspace import PotentialClassifier
from conceptspace.fuzzy import Pairs, Type2Set
from conceptspace.learn.potentials.fields import partition

LINE = np.arange(-6, 7) / 2


@pytest.fixture(scope="module")
def unequal():
    """The fields meet where 1 / |x| = 0.5 / |x - 1.5|: at 1 and at 3."""
    prototypes = {"heavy": Type2Set([0], [1]), "light": Type2Set([1.5], [0.5])}
    return PotentialClassifier.paper((1, 0)).fit_prototypes(prototypes)


def test_a_field_is_not_convex_where_the_voronoi_cell_is(unequal):
    line = np.arange(-4, 17) / 4
    fields, cells = unequal.partition([line]), unequal.partition([line], rule="voronoi")
    assert line[fields.boundary].tolist() == [1, 3]
    assert np.array_equal(fields["heavy"], (line < 1) | (line > 3))
    assert line[cells.boundary].tolist() == [0.75]
    assert np.array_equal(cells["heavy"], line < 0.75)


def test_each_level_is_classified_as_a_crisp_number(tmp_path):
    prototypes = {"low": Type2Set([[-1, 0.1]], [0.3]), "high": Type2Set([[1, 0.2], [2, 2]], [0.8, 0.4])}
    classifier = PotentialClassifier.paper((0.2, 0.8)).fit_prototypes(prototypes)
    found = classifier.partition([LINE, LINE[:9]], levels=[0, 0.3, 1])
    x, y, level = np.meshgrid(*found.grid, found.levels, indexing="ij")
    labels = classifier.predict(Pairs(np.column_stack([x.ravel(), y.ravel()]), level.ravel()))
    assert np.array_equal(np.array(found.names)[found.fields], labels.reshape(13, 9, 3))
    assert found["low"][..., 1].sum() > found["low"][..., 2].sum()
    classifier.model_.save(tmp_path / "model.json")
    again = partition(cs.load(tmp_path / "model.json"), found.grid, found.levels, n_jobs=1)
    assert np.array_equal(again.fields, found.fields)
    assert classifier.partition([LINE, LINE]).fields.shape == (13, 13, 5)


def test_a_grid_may_hold_categories():
    X = [[size, colour] for size in (1.0, 2.0, 3.0) for colour in ("red", "blue")] * 3
    classifier = PotentialClassifier().fit(X, [colour for _, colour in X])
    assert classifier.partition([[1, 2.5], ["red", "blue"]])["red"].tolist() == [[True, False]] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([LINE, LINE],), "needs 1 list"),
        (([[]],), "lists of values"),
        (([LINE], [0.5]), "no levels"),
        (([LINE], None, "nearest"), "voronoi"),
        (([np.zeros(10**7 + 1, np.int8)],), "over 10,000,000"),
    ],
)
def test_bad_grids(unequal, arguments, message):
    with pytest.raises(cs.InputError, match=message):
        unequal.partition(*arguments)


def test_the_example_draws_an_island_and_a_boundary(capsys, pytestconfig):
    runpy.run_path(pytestconfig.rootpath / "examples" / "potential_fields.py")
    fields, cells = capsys.readouterr().out.splitlines()[9].split()
    assert re.fullmatch(r"\++\?\.+o+\?\.+", fields)
    assert re.fullmatch(r"\++\?\.+\?o+", cells)
