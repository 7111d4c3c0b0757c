import numpy as np
import polars as pl
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread

import conceptspace as cs
from conceptspace.concepts import write_concept, write_space
from conceptspace.fuzzy import Type2Set
from conceptspace.language.verdicts import STATUSES
from conceptspace.report.looks import colour, marker
from conceptspace.report.plot import zones
from conceptspace.report.plot.outlines import outlines, stored_points
from conceptspace.report.plot.plane import Plane

LEARNERS = ["ConceptClassifier", "PotentialClassifier", "DomainClassifier", "HyperboxClassifier"]
LEARNERS += ["LogicTensorClassifier", "FuzzyCMeans", "HyperboxClustering"]


def painted(figure, ax, place, path):
    """The colour of the saved picture at a place in the user's units."""
    pixels = imread(path)
    x, y = (ax.transData + figure.transFigure.inverted()).transform(place)
    row, column = int((1 - y) * len(pixels)), int(x * pixels.shape[1])
    # The median looks past a contour line.
    return np.median(pixels[row - 4 : row + 5, column - 4 : column + 5, :3], axis=(0, 1))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_map_of_two_dimensions_shows_the_models_own_answers(learner, blobs):
    X, y = blobs
    model = getattr(cs, learner)(random_state=0).fit(X, y).model_
    places = np.random.default_rng(1).uniform(-6, 9, (300, 2))
    survey = zones.Survey.of(Plane.choose(model, "length_mm", "mass_g"), places)
    assert [STATUSES[status] for status in survey.status] == model.explain(places).column("status")
    assert (model.classes_[survey.nearest] == model.predict(places)).all()
    np.testing.assert_allclose(survey.memberships.T, model.membership(places), atol=1e-5)
    (ax,) = cs.plot.concept_map(model, X, x="mass_g", regions=True).axes
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("mass (g)", "length (mm)")


def test_the_picture_has_each_colour_where_the_model_says(blobs, tmp_path):
    X, y = blobs
    model = cs.ConceptClassifier(random_state=0).fit(X, y).model_
    far = pl.DataFrame({"length_mm": [12.0], "mass_g": [12.0]})
    figure = cs.plot.concept_map(model, far, x="length_mm", y="mass_g", path=tmp_path / "map.png")
    for k, place in enumerate([(-1, -1), (4, -1), (1, 5.2)]):
        seen = painted(figure, figure.axes[0], place, tmp_path / "map.png")
        tints = [zones.tint(colour(k), strength) for strength in (0.13, 0.24, 0.38)]
        assert np.abs(seen - tints).max(axis=1).min() < 0.03
    seen = painted(figure, figure.axes[0], (10, 8), tmp_path / "map.png")
    np.testing.assert_allclose(seen, to_rgb(zones.UNKNOWN_GROUND), atol=0.01)


@pytest.mark.parametrize(
    "view",
    [
        {},
        {"x": "margin", "y": "picked"},
        {"y": "hairy"},
        {"projection": "discriminant"},
        {"projection": "principal"},
        {"projection": [{"length_mm": 1, "width_mm": 1}, {"picked": 1}]},
    ],
)
def test_the_cases_behind_a_map_lie_at_their_places(model, table, view):
    plane = Plane.choose(model, **view)
    places = plane.places(model.space.encode(table.drop_nulls()))
    for k in range(len(model)):
        cases = plane.cases(k, places)
        # In a projection, dates beyond those in learning count as blank.
        seen = bool(plane.shown) | ~model.space.out_of_season(cases.values, model.space.index("picked"))
        assert seen.mean() > 0.8
        np.testing.assert_allclose(plane.places(cases)[seen], places[seen], atol=1e-4)
    (ax,) = cs.plot.concept_map(model, table, **view).axes
    assert sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() != "None") == len(table)


def test_hidden_numbers_follow_their_correlation():
    x = np.random.default_rng(0).normal(size=(400, 3))
    x[:, 2] = 2 * x[:, 0] + 0.1 * x[:, 2]
    model = cs.ConceptClassifier(random_state=0).fit(x, ["one"] * 400).model_
    hidden = Plane.choose(model, 0, 1).cases(0, np.array([[-1.0, 0], [1, 0]])).values[:, 2]
    np.testing.assert_allclose(hidden, [-2, 2], atol=0.4)


def test_a_circular_dimension_spans_its_period_and_one_dimension_gives_curves():
    hue = np.random.default_rng(0).normal(np.repeat([0, 180], 40), 15)
    fitted = cs.ConceptClassifier(circular={"hue": 360}).fit(
        pl.DataFrame({"hue": hue}), np.repeat([1, 2], 40)
    )
    (ax,) = cs.plot.concept_map(fitted).axes
    assert ax.get_xlim() == (0, 360) and ax.get_ylabel() == "membership"
    x, y = ax.lines[0].get_data()
    np.testing.assert_allclose(y, fitted.membership(pl.DataFrame({"hue": x}))[:, 0], atol=1e-5)


def test_boxes_are_drawn_in_the_users_units_with_their_intersection():
    X = np.array([[0, 0], [20, 2], [10, 1], [30, 3]], float)
    (ax,) = cs.plot.boxes(cs.HyperboxClassifier(theta=1).fit(X, list("aabb")), x=0, y=1).axes
    drawn = [
        one.get_paths()[0].get_extents().extents for one in ax.collections if isinstance(one, PolyCollection)
    ]
    np.testing.assert_allclose(drawn, [[0, 0, 20, 2], [10, 1, 30, 3], [10, 1, 20, 2]], atol=1e-5)


def test_a_hulls_outline_runs_through_its_examples(blobs):
    X, y = blobs
    model = cs.DomainClassifier(words={"domains": {"size": X.columns}}).fit(X, y).model_
    (curve,) = outlines(model["a"].regions[0], Plane.choose(model, 0, 1))
    assert all(np.abs(X.to_numpy()[y == "a"] - corner).max(axis=1).min() < 1e-4 for corner in curve[::8])


def test_every_cuboid_of_a_written_concept_shows():
    space = write_space({"all": ["a", "b", "c"]})
    wide, deep = {"a": (0, 9), "b": (0, 1), "c": (0, 1)}, {"a": (0, 1), "b": (0, 1), "c": (0, 9)}
    plane = Plane.choose(cs.ConceptModel(space, (write_concept("L", space, wide, deep, c=1),)), "a", "b")
    assert zones.Survey.of(plane, np.array([[8, 0.5]])).memberships == pytest.approx(1)


def test_stored_points_are_the_examples(blobs):
    X, y = blobs
    model = cs.PotentialClassifier().fit(X, y).model_
    stored = stored_points(model["b"].regions[0], Plane.choose(model, 0, 1))
    np.testing.assert_allclose(np.sort(stored, axis=0), np.sort(X.to_numpy()[y == "b"], axis=0), atol=1e-4)


def test_fields_differ_from_voronoi_cells_where_one_mass_is_faint(tmp_path):
    strong, faint = cs.FuzzyNumber.triangle([0.8, 0.05], [0.9, 0.1], [1, 0.15])
    prototypes = {"strong": Type2Set([[0, 0]], [strong]), "faint": Type2Set([[4, 4]], [faint])}
    fitted = cs.PotentialClassifier.paper(weights=(0.5, 0.5)).fit_prototypes(prototypes)
    figure = cs.plot.fields(fitted, value=0.5, path=tmp_path / "fields.png")
    for ax, name in zip(figure.axes, ["strong", "faint"], strict=True):
        seen = painted(figure, ax, (1.6, 3.2), tmp_path / "fields.png")
        np.testing.assert_allclose(seen, zones.tint(colour(fitted.model_.index(name)), 0.28), atol=0.02)


def test_thirty_concepts_can_be_told_apart():
    assert len({(colour(k), marker(k)) for k in range(90)}) == 90
    kinds = np.repeat(np.arange(30), 8)
    X = np.column_stack([kinds % 6, kinds // 6]) + np.random.default_rng(0).normal(0, 0.1, (240, 2))
    (ax,) = cs.plot.concept_map(cs.HyperboxClassifier().fit(X, [f"kind {k:02}" for k in kinds])).axes
    assert [text.get_text() for text in ax.texts] == [str(k) for k in range(1, 31)]
    assert ax.get_legend().get_texts()[29].get_text() == "30  kind 29"


def test_it_draws_into_the_callers_axes(model):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert cs.plot.concept_map(model, ax=right) is figure
    assert right.collections and not left.collections


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"x": "lenght"}, "lenght"),
        ({"x": 0, "y": 0}, "different"),
        ({"x": 9}, "position 9"),
        ({"x": 0, "projection": "principal"}, "not both"),
        ({"projection": "tsne"}, "discriminant"),
        ({"projection": [{"margin": 1}, {"length_mm": 1}]}, "Only numbers"),
        ({"projection": [{"length_mm": 2}, {"length_mm": 1}]}, "different directions"),
        ({"labels": ["oak"]}, "need the rows"),
        ({"ax": "left"}, "Axes"),
        ({"path": "map.docx"}, r"\.png"),
    ],
)
def test_bad_requests_are_named(model, arguments, complaint):
    with pytest.raises(cs.InputError, match=complaint):
        cs.plot.concept_map(model, **arguments)
