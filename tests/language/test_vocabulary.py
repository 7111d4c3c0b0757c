import tomllib

import pytest

import conceptspace as cs
from conceptspace.language.starter import starter_file
from conceptspace.space import Linear, Space


def test_a_file_a_dict_and_a_vocabulary_give_the_same(model, tmp_path):
    (path := tmp_path / "w.toml").write_text('noun = "Blätter"\n[units]\nLength_MM = "cm"', "utf-8-sig")
    given = {"noun": "Blätter", "units": {"length_mm": "cm"}}
    for words in (path, str(path), given, cs.Vocabulary(**given)):
        vocabulary = cs.Vocabulary.of(words, model.space)
        assert (vocabulary.noun, vocabulary.amount("length_mm", 4.5)) == ("Blätter", "4.5 cm")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"names": {"lenght_mm": "x"}}, "Did you mean 'length_mm'"),
        ({"term": {}}, "Did you mean 'terms'"),
        ({"terms": {"length_mm": ["long"]}}, "two or more"),
        ({"terms": {"margin": ["a", "b"]}}, "no order"),
        ({"terms": {"length_mm": ["a", "b"]}, "cuts": {"length_mm": [1, 2]}}, "has 2 terms"),
        ({"cuts": {"length_mm": [2, 1]}}, "rise"),
        ({"domains": {"a": ["hairy"], "b": ["hairy"]}}, "more than once"),
        ({"concepts": {"oka": "Quercus"}}, "Did you mean 'oak'"),
        ({"noun": 3}, "noun"),
        ({"noun": " "}, "empty"),
        ("absent.toml", "absent.toml"),
        (3, "path"),
    ],
)
def test_bad_words_are_refused_with_the_cause(model, words, message):
    with pytest.raises(cs.InputError, match=message):
        model.with_words(words)


def test_headers_that_read_alike_stay_apart():
    space = Space((Linear.plain("length_mm"), Linear.plain("length_cm"), Linear.plain("mass_g")))
    assert list(map(cs.Vocabulary.of(None, space).name, space.names)) == ["length_mm", "length_cm", "mass"]


def test_declared_domains_take_precedence(model):
    space = model.space.replace(domains={"size": ("length_mm", "width_mm"), "other": ("hairy",)})
    words = cs.Vocabulary(domains={"look": ("width_mm", "hairy")})
    assert words.domains_in(space) == {"look": ("width_mm", "hairy"), "size": ("length_mm",)}


def test_words_are_saved_and_change_no_verdict(model, table, tmp_path):
    worded = model.with_words({"noun": "leaf"}).with_words(terms={"length_mm": ["stubby", "lanky"]})
    worded.save(tmp_path / "m.json")
    before, after = model.explain(table), cs.load(tmp_path / "m.json").explain(table)
    assert after == worded.explain(table)
    assert [(e.label, e.status, e.because) for e in before] == [(e.label, e.status, e.because) for e in after]
    assert any(text.startswith("A typical oak leaf") and "stubby (length" in text for text in after.sentences)


def test_the_starter_changes_nothing_and_each_suggestion_can_be_used(model, table):
    model = model.with_words(names={"hairy": 'a "hair"\n\\ \x7f 🌿'})
    text = starter_file(model.phrases)
    assert model.with_words(tomllib.loads(text)).explain(table) == model.explain(table)
    lines = [line[2:] if line.startswith("# ") and " = " in line[:40] else line for line in text.split("\n")]
    everything = model.with_words(tomllib.loads("\n".join(lines))).words
    assert everything.terms["length_mm"] == ("short", "medium", "long")
    assert 45 < everything.cuts["length_mm"][0] < 60 < everything.cuts["length_mm"][1] < 80
