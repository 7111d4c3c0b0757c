import pickle
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive.logic import random_formula

from conceptspace.errors import InputError
from conceptspace.logic import FormulaError, Rule, exists, for_all, parse, read_rules
from conceptspace.logic.formula import MAX_DEPTH, Comparison, Is, Name

a, b, c = map(Name, "abc")


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("a or b and not c", a | (b & ~c)),
        ("~a&b|c", (~a & b) | c),
        ("a implies b implies c", a >> (b >> c)),
        ("IF a AND b THEN c", (a & b) >> c),
        ("a->b", a >> b),
        ("¬a ∧ b → c", (~a & b) >> c),
        ("very a or more  or less b", a.hedge("very") | b.hedge("more or less")),
        ("for all: a >> b", for_all(a >> b)),
        ("(exists a) and (forall:b)", exists(a) & for_all(b)),
        ("bill length is not very high", ~Is("bill length", "high").hedge("very")),
        ("pH (water) >= -1.5e-3", Comparison("pH (water)", ">=", "-1.5e-3")),
        ("mass(g)==3", Comparison("mass(g)", "=", "3")),
        ("day != 2020-01-31", Comparison("day", "!=", "2020-01-31")),
        ("coffee with milk", Name("coffee with milk")),
        ("'it''s' and `a\"b`", Name("it's") & Name('a"b')),
    ],
)
def test_reads(text, formula):
    assert parse(text) == formula
    assert parse(str(formula)) == formula
    assert pickle.loads(pickle.dumps(formula)) == formula


@pytest.mark.parametrize("name", ["No", "orange", "Black-and-white Warbler", "Cooper's hawk", "हिन्दी", "3"])
def test_names_that_contain_keywords_need_no_quotes(name):
    assert parse(f"not {name} or {name}") == ~Name(name) | Name(name)
    assert str(Name(name)) == name


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text()
    | st.lists(st.sampled_from(["for", "all", "or", "with", "2", "more", "less", "x"])).map(" ".join)
)
def test_any_name_prints_back(name):
    formula = Is(name, name) & Comparison(name, "<", name) & Name(name)
    assert parse(str(formula)) == formula


def test_random_formulas_print_back():
    rng = random.Random(0)
    atoms = [a, Name("and"), Is("pH (water)", "very low"), Comparison("x", "<", "3")]
    for _ in range(200):
        formula = random_formula(rng, atoms)
        assert parse(str(formula)) == formula


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("", 0, "ends where a name"),
        ("a and", 5, "ends where a name"),
        ("a and or b", 6, "expected a name, not 'or'"),
        ("(a or b", 7, r'"\)"'),
        ("a or b)", 6, "or the end"),
        ("if a", 4, '"then"'),
        ("a > ", 3, "a value"),
        ('a and "b', 6, "never closed"),
        ("a $ b", 2, "no meaning"),
        ("a with 2", 2, "only a rule"),
        ("__import__('os').system('x')", 11, "a word"),
    ],
)
def test_an_error_points_at_its_place(text, position, message):
    with pytest.raises(FormulaError, match=message) as caught:
        parse(text)
    assert caught.value.position == position
    assert str(caught.value).endswith("\n  " + " " * position + "^")


def test_limits():
    assert parse("not " * (MAX_DEPTH - 1) + "a").depth == MAX_DEPTH
    assert parse("(" * 9_000 + "a" + ")" * 9_000) == a
    assert parse(" and ".join("a" * 1_000)).depth == 2
    for text, message in [
        ("not " * 4_000 + "a", "50 deep"),
        ("a->" * 4_000 + "a", "50 deep"),
        ("a is " + "very " * 60 + "b", "50 deep"),
        ("a&" * 4_000 + "a", "2,000 parts"),
        ("(" * 9_000, "ends where"),
        ("a" * 20_001, "20,000 characters"),
    ]:
        with pytest.raises(InputError, match=message):
            parse(text)


def test_pythons_own_and_is_refused():
    with pytest.raises(InputError, match="Use &"):
        _ = a and b
    with pytest.raises(InputError, match="not 3"):
        _ = a & 3


def test_rules_from_a_file(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("# birds\r\n\r\nif a then b with 0.5\r\nnot c\r\n", encoding="utf-8-sig")
    rules = read_rules(path)
    assert rules == (Rule(a >> b, 0.5), Rule(~c))
    assert read_rules(map(str, rules)) == read_rules([rules[0], ~c]) == rules
    path.write_text("a\n\nb and\n")
    with pytest.raises(InputError, match=r"rules\.txt, line 3: At character 6"):
        read_rules(path)
    path.write_bytes(b"caf\xe9")
    with pytest.raises(InputError, match="UTF-8"):
        read_rules(path)
    with pytest.raises(InputError, match="Cannot read"):
        read_rules(tmp_path / "none.txt")
    with pytest.raises(InputError, match="0 or more"):
        read_rules(["a with -1"])


def test_the_parser_is_not_loaded_until_it_is_needed():
    code = "import sys, conceptspace.logic; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
