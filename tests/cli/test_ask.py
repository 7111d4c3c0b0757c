from pathlib import Path

import numpy as np
import polars as pl
import pytest
from naive.algebra_cases import FRUIT
from pytest import approx

import conceptspace as cs
from conceptspace.concepts import write_concept, write_space
from conceptspace.model.implications import best_implications


@pytest.fixture
def ask(run):
    FRUIT.save("fruit.json")
    Path("cases.csv").write_text("id,hue,round,sweet\n007,0.6,0.5,0.4\n008,0.6,0.7,0.4\n009,0.75,0.5,\n")
    return lambda *arguments, **expected: run("ask", "fruit.json", *arguments, **expected)


def test_a_degree_for_each_row(ask):
    ask("apple and not pear", "cases.csv", "--id", "id", "-o", "out.csv")
    table = pl.read_csv("out.csv", schema_overrides={"id": pl.String})
    assert table["id"].to_list() == ["007", "008", "009"]
    assert table["degree"].to_list() == approx([0, 1 - np.exp(-3), np.exp(-4.5)], abs=1e-4)


def test_column_terms_and_blanks(ask):
    assert ask("round is high and sweet > 0.3", "cases.csv", "-o", "-").out.split()[1] == "1,0.0"
    result = ask("sweet > 0.3", "cases.csv")
    assert result.out.split() == ["row", "degree", "1", "1.00", "2", "1.00", "3"] and "blank" in result.err


def test_truth_over_a_table(ask):
    assert ask("exists: granny smith", "cases.csv").out == "1.0000\n"
    assert ask("hue < 0.7", "cases.csv", "--truth", "--for-all", "mean").out == "0.6667\n"


def test_without_data_the_algebra_answers(ask):
    assert ask("pear implies apple").out == "0.1181\n"
    both = ask("apple and pear")
    assert both.out == "0.4724\n" and "round: 0.625" in both.err
    assert "needs a table" in ask("apple and not pear", status=1).err


def test_relations(ask):
    lines = [" ".join(line.split()) for line in ask().out.splitlines()]
    assert {"pear apple 0.040 0.472", "Granny Smith implies apple 1.000"} <= set(lines)
    assert "apple lemon orange 0.875" in " ".join(ask("--about", "lemon,apple,orange").out.split())


def test_mistakes(ask):
    assert "Did you mean 'apple'" in ask("aple", "cases.csv", status=1).err
    assert "^" in ask("apple and and", "cases.csv", status=1).err
    ask("apple", "cases.csv", "-o", "cases.csv", status=1)
    ask("apple", "--truth", status=2)
    ask("apple", "--about", "pear", status=2)


def test_odd_names(run):
    space, names = (
        write_space({"soil": ["pH (water)"]}),
        ["No", "orange", "Black-and-white Warbler", "a\x1b[2J"],
    )
    concepts = (write_concept(name, space, {"pH (water)": (k, k + 1)}, c=9) for k, name in enumerate(names))
    cs.ConceptModel(space, tuple(concepts)).save("m.json")
    Path("rows.csv").write_text("pH (water)\n0.5\n1.5\n2.5\n")
    formula = "No or Black-and-white Warbler and not orange and pH (water) > 2"
    assert run("ask", "m.json", formula, "rows.csv").out.split()[3::2] == ["1.00", "0.01", "0.99"]
    listed = run("ask", "m.json").out
    assert "No implies orange" in listed and "\x1b" not in listed


def test_a_learnt_model_and_the_implications_that_hold_best(run, leaves):
    table = pl.DataFrame(leaves[0])
    table.write_csv("leaves.csv")
    model = cs.ConceptClassifier(random_state=0).fit(table, leaves[1]).model_
    model.save("m.json")
    found = best_implications(model, table)
    assert "lime implies length_mm is long" in [str(implication.formula) for implication in found]
    for formula, confidence, baseline, _ in found:
        pair = np.array([part.membership(table) for part in formula.parts])
        pair = pair[:, ~np.isnan(pair).any(axis=0)]
        assert (confidence, baseline) == approx((pair.min(axis=0).sum() / pair[0].sum(), pair[1].mean()))
    result = run("ask", "m.json", "--over", "leaves.csv")
    assert str(found[0].formula) in result.out and "oak: agreement" in result.err
    assert float(run("ask", "m.json", "exists: lime and length_mm is high and hairy", "leaves.csv").out) > 0.5
