import datetime as dt

import numpy as np
import pandas as pd
import pytest

import conceptspace as cs
from conceptspace.language.box_rules import box_rules, inclusion_rules


def test_rules_are_in_the_users_units_and_survive_saving(tmp_path):
    table = pd.DataFrame(
        {
            "length_mm": [40, 52.5, 50, 70],
            "margin": ["lobed", "toothed", "toothed", "smooth"],
            "picked": [dt.date(2024, 5, day) for day in (1, 9, 3, 20)],
        }
    )
    fitted = cs.HyperboxClassifier(theta=1).fit(table, ["elm", "elm", "oak", "oak"])
    assert fitted.rules().splitlines() == [
        "elm",
        "  if length is 40.0–52.5 mm and picked is 2024-05-01 to 2024-05-09 and margin is toothed or lobed"
        " (2 examples)",
        "",
        "oak",
        "  if length is 50–70 mm and picked is 2024-05-03 to 2024-05-20 and margin is toothed or smooth"
        " (2 examples)",
        "",
        "Ambiguous",
        "  between elm and oak if length is 50.0–52.5 mm and picked is 2024-05-03 to 2024-05-09"
        " and margin is toothed",
    ]
    fitted.model_.save(tmp_path / "model.json")
    assert box_rules(cs.load(tmp_path / "model.json").phrases) == fitted.rules()


def test_the_fullest_boxes_come_first_and_the_rest_are_counted():
    fitted = cs.HyperboxClassifier(theta=1, scale=False).fit([[0], [5], [5.5], [9], [20]], ["a"] * 5)
    assert fitted.rules(1).splitlines()[1:] == [
        "  if x0 is 5.0–5.5 (2 examples)",
        "  or by 3 further rules (3 examples)",
    ]
    assert len(fitted.rules(None).splitlines()) == 5


@pytest.mark.parametrize(
    ("hues", "arcs"),
    [
        ([350, 0, 20], {"x0": ((350, 20),)}),
        ([100, 130], {"x0": ((100, 130),)}),
        ([45, 45], {"x0": ((45, 45),)}),
        ([0, 90, 180, 270], {}),
    ],
)
def test_circular_columns_give_arcs(hues, arcs):
    fitted = cs.HyperboxClassifier(theta=1, circular={0: 360}).fit(np.c_[hues], ["a"] * len(hues))
    assert [box.arcs for box in fitted.boxes()] == [arcs]


def test_the_rarest_of_many_categories_are_admitted_together():
    words = [f"w{n:02}" for n in range(70)] * 5
    fitted = cs.HyperboxClassifier(theta=0.001).fit(pd.DataFrame({"word": words}), ["a"] * 350)
    assert fitted.boxes()[-1].categories == {"word": tuple(words[62:70])}


def test_other_regions_are_refused():
    model = cs.ConceptClassifier().fit([[0], [1], [2]], ["a"] * 3).model_
    with pytest.raises(cs.InputError, match="not made of hyperboxes"):
        inclusion_rules(model.concepts)
