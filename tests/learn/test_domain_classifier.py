import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score

import conceptspace as cs
from conceptspace.language.realisation import Inclusion, mixed_openings
from conceptspace.language.verdicts import STATUSES
from conceptspace.learn.domains.view import DomainSpace

DOMAINS = {"shape": ("aspect", "solidity"), "texture": ("contrast", "entropy")}
COLUMNS = ["aspect", "solidity", "contrast", "entropy"]
WORDS = {
    "noun": "leaf",
    "terms": {"aspect": ["round", "oval", "elongated"]},
    "cuts": {"aspect": [15, 40]},
}


def cases(*rows):
    return pd.DataFrame(rows, columns=COLUMNS, dtype=float)


@pytest.fixture(scope="module")
def examples():
    kind = np.repeat([0, 1], 60)
    X = cases(*(10 + 10 * kind[:, None] + np.random.default_rng(0).uniform(-1, 1, (120, 4))))
    return X, np.array(["maple", "oak"])[kind]


@pytest.fixture(scope="module")
def declared(examples):
    return cs.DomainClassifier(domains=DOMAINS, words=WORDS).fit(*examples)


@pytest.mark.parametrize(
    ("row", "outcome", "sentence"),
    [
        ([10, 10, 10, 10], "one concept", "This leaf is maple."),
        ([10, 10, 10, None], "one concept", "This leaf is maple."),
        ([10, 10, None, None], "one concept", "This leaf is like maple."),
        ([10, 10, 20, 20], "several concepts", "like maple in shape"),
        ([10, 10, 20, 20], "several concepts", "like oak in texture"),
        (
            [17, 10, 10, 10],
            "concepts and qualities",
            "This unknown leaf is like maple in texture, but it is oval.",
        ),
        ([13, 10, 10, 10], "concepts and qualities", "like maple in texture, but it has higher aspect."),
        ([50, None, 90, None], "qualities", "This unknown leaf is elongated with high contrast."),
        ([None] * 4, "qualities", "Nothing was measured in any domain."),
    ],
)
def test_outcomes(declared, row, outcome, sentence):
    (realisation,) = declared.realise(cases(row))
    assert realisation.outcome == outcome
    assert sentence in str(realisation)


def test_symbols_have_a_slot_for_each_concept_and_dimension(declared):
    symbols = declared.space_.symbols(declared.realise(cases([25, 10, 10, 10]))[0])
    assert symbols[:3] == [("maple", 1), ("oak", 0), ("oval", 1)]
    assert symbols[3].label == "low"
    assert symbols[4:] == [(None, 0), (None, 0)]


def test_examples_are_inside_their_hulls_and_vertices_are_examples(declared, examples):
    X, _ = examples
    degrees = declared.space_.degrees(X)
    assert (degrees[:60, :, 0] == 1).all() and (degrees[:60, :, 1] < 0.01).all()
    vertices = pd.DataFrame(declared.space_.vertices("oak", "shape"))
    gaps = np.abs(vertices.to_numpy()[:, None] - X[["aspect", "solidity"]].to_numpy()[60:]).max(axis=2)
    assert gaps.min(axis=1).max() < 1e-4
    assert declared.space_.hull("oak", "shape").weights.sum() == pytest.approx(1)


def test_a_loaded_model_keeps_its_space_and_sentences(declared, tmp_path):
    declared.model_.save(tmp_path / "m.json")
    model, mixed = cs.load(tmp_path / "m.json"), cases([10, 10, 20, 20], [17, 10, 10, 10])
    space = DomainSpace(model)
    assert (space.domains, space.graph, str(space)) == (DOMAINS, declared.space_.graph, str(declared.space_))
    assert space.realise(mixed) == declared.realise(mixed)
    first, second = map(str, model.explain(mixed))
    assert "like maple in shape" in first and "like oak in texture" in first
    assert "in texture" not in second


def test_command_line(run, examples):
    X, y = examples
    X.assign(species=y).to_csv("known.csv", index=False)
    cases([10, 10, 20, 20]).to_csv("new.csv", index=False)
    Path("w.toml").write_text('[domains]\nshape = ["aspect", "solidity"]\ntexture = ["contrast", "entropy"]')
    run(
        "learn", "known.csv", "--label", "species", "--method", "domains", "--words", "w.toml", "-o", "m.json"
    )
    for command in ("explain", "classify"):
        said = " ".join(run(command, "m.json", "new.csv").out.split())
        assert "like maple in shape" in said and "like oak in texture" in said


def test_a_new_category_is_in_no_hull(leaves):
    table = pd.DataFrame(leaves[0])
    fitted = cs.DomainClassifier(domains={"edge": ["margin"]}).fit(table, leaves[1])
    (realisation,) = fitted.realise(table.iloc[[1]].assign(margin="spiny"))
    assert realisation.qualities["margin"] == ("spiny", 1)
    assert "margin “spiny”" in str(realisation)


@pytest.mark.parametrize(("given", "least"), [({}, 0.95), ({"criterion": "mifs", "prototypes": False}, 0.9)])
def test_accuracy_on_wine(given, least):
    assert cross_val_score(cs.DomainClassifier(**given), *load_wine(return_X_y=True), cv=3).mean() > least


def test_found_domains_are_bicliques_of_the_graph():
    X, y = load_wine(return_X_y=True, as_frame=True)
    space = cs.DomainClassifier(n_ranked=4).fit(X, y).space_
    for domain, names in space.domains.items():
        linked = tuple(concept for concept, edges in space.graph.items() if set(names) <= set(edges))
        assert 1 <= len(names) <= 3 and linked and linked == space.members[domain]
    used = sorted(name for names in space.domains.values() for name in names)
    assert used == sorted({name for edges in space.graph.values() for name in edges})


def test_one_example_and_flat_examples_make_hulls():
    X, y = [[0, 0], [1, 1], [2, 2], [3, 3], [9, 0]], ["line"] * 4 + ["point"]
    fitted = cs.DomainClassifier(prototypes=False).fit(X, y)
    assert fitted.predict([*X, [8, 0]]).tolist() == [*y, "point"]
    (domain,) = fitted.space_.domains
    assert len(fitted.space_.hull("point", domain).vertices) == 1


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"criterion": "best"}, "jmi"),
        ({"domain_size": 0}, "domain_size"),
        ({"max_vertices": 2.5}, "max_vertices"),
        ({"max_domains": 0}, "declared"),
        ({"domains": {"a": ["aspekt"]}}, "Did you mean 'aspect'"),
        ({"domains": {"a": []}}, "no dimension"),
        ({"domains": {"a": ["aspect"], "b": ["aspect"]}}, "more than once"),
        ({"domains": DOMAINS, "words": {"domains": DOMAINS}}, "not in both"),
    ],
)
def test_bad_parameters_are_named(examples, given, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.DomainClassifier(**given).fit(*examples)


def test_a_damaged_or_foreign_model_is_refused(declared):
    model, decision = declared.model_, declared.model_.decision
    for damage in ({"ranking": decision.ranking + 4}, {"members": ()}, {"members": (np.array([2]),) * 2}):
        with pytest.raises(cs.InputError):
            model.replace(decision=decision.replace(**damage))
    with pytest.raises(cs.InputError, match="a hull in each domain"):
        model.replace(concepts=tuple(c.replace(regions=c.regions[::-1]) for c in model))
    with pytest.raises(cs.InputError, match="DomainClassifier"):
        DomainSpace(model.replace(decision=type(decision).__base__()))


def test_leaf_study(data):
    script = Path(__file__).parents[2] / "examples" / "leaf_study.py"
    said = subprocess.check_output([sys.executable, script, data / "tables" / "leaf.csv"], text=True)
    assert "is like Japanese maple in" in said and ", but it is needle-like" in said


@pytest.mark.parametrize(
    ("status", "holders", "opening"),
    [
        ("typical", [1, 0], "Like maple in texture and like oak in shape"),
        ("unusual", [0, 1], "Like oak in texture and like maple in shape"),
        ("ambiguous", [0, 1], "Hard to place, being like maple in shape and like oak in texture"),
        (
            "unknown",
            [0, 1],
            "Like nothing known as a whole, though like maple in shape and like oak in texture",
        ),
        ("typical", [0, 0], None),
        ("typical", [0, -1], None),
    ],
)
def test_openings_keep_the_status_clear(declared, status, holders, opening):
    inclusion = Inclusion(np.array([0]), np.array([holders]), np.ones((1, 2)))
    assert mixed_openings(declared.model_.phrases, inclusion, [STATUSES.index(status)]).get(0) == opening
