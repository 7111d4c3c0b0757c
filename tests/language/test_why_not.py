import polars as pl
import pytest

import conceptspace as cs


@pytest.fixture(scope="module", params=["ConceptClassifier", "HyperboxClassifier", "DomainClassifier"])
def any_model(request, table, leaves):
    return getattr(cs, request.param)(n_jobs=1).fit(table, leaves[1]).model_


def changed(row, changes):
    return pl.DataFrame([row.row(0, named=True) | {c.dimension: c.to for c in changes}], row.schema)


def test_the_changes_switch_the_label_and_each_is_needed(any_model, table):
    rows = table[::12]
    for at, contrast in enumerate(any_model.why_not(rows, "elm")):
        assert any_model.explain(changed(rows[at], contrast.changes))[0].label == "elm"
        assert (contrast.changes == ()) == (contrast.label == "elm")
        for change in contrast.changes:
            assert change.value == rows[at, change.dimension]
            rest = [other for other in contrast.changes if other is not change]
            assert any_model.explain(changed(rows[at], rest))[0].label != "elm"


def test_the_change_stops_at_the_boundary():
    table = pl.DataFrame({"mass_g": [*range(100, 300, 2), *range(260, 460, 2)]})
    model = cs.ConceptClassifier(n_jobs=1).fit(table, ["light"] * 100 + ["heavy"] * 100).model_
    labels = model.explain(pl.DataFrame({"mass_g": range(150, 400)})).column("label")
    boundary = 150 + labels.index("heavy")
    assert str(model.why_not(pl.DataFrame({"mass_g": [150]}), "heavy")[0]) == (
        "Not heavy but light. Against heavy: mass 150 g (usually 268–448). "
        f"It would be heavy with mass {boundary} g (now 150 g)."
    )


def test_why_an_unknown_case_is_not_its_nearest_concept(model, oak):
    (contrast,) = model.why_not(oak(length_mm=5.0), "oak")
    assert str(contrast).startswith("Not oak, nor anything known. Against oak: length 5 mm (usually")
    assert [change.dimension for change in contrast.changes] == ["length_mm"]


def test_an_empty_row_and_a_misspelt_concept(model, oak, table):
    (contrast,) = model.why_not(oak(**dict.fromkeys(table.columns)), "oak")
    assert (str(contrast), contrast.changes) == ("Nothing was measured.", None)
    with pytest.raises(cs.InputError, match="Did you mean 'lime'"):
        model.why_not(table, "lima")
