import base64
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import conceptspace as cs
from conceptspace.model import file

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def model(leaves):
    table = pd.DataFrame(leaves[0]).assign(collector=[f"secret-{row}" for row in range(120)])
    return cs.ConceptClassifier().fit(table, leaves[1]).model_


def test_the_file_holds_no_ids(model):
    document = file.to_json(model)
    assert b"secret" not in document
    assert b"collector" not in document


def test_other_line_ends_and_a_byte_order_mark_do_no_harm(model):
    document = file.to_json(model)
    assert file.to_json(file.from_json(b"\xef\xbb\xbf" + document.replace(b"\n", b"\r\n"))) == document


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: b"", "not a conceptspace model"),
        (lambda text: b'{"a": 1}', "not a conceptspace model"),
        (lambda text: b"\x80\x04pickle", "not a conceptspace model"),
        (lambda text: b"[" * 100_000, "not a conceptspace model"),
        (lambda text: text.replace(b'format": 2', b'format": 3'), "format 3.*Upgrade"),
        (lambda text: text.replace(b'"oak"', b'"ash"'), "damaged"),
    ],
)
def test_a_bad_file_gets_a_plain_refusal(model, spoil, message):
    with pytest.raises(cs.InputError, match=message):
        file.from_json(spoil(file.to_json(model)))


def test_an_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "MAX_BYTES", 10)
    (tmp_path / "m.json").write_text(" " * 11)
    with pytest.raises(cs.InputError, match="larger than"):
        cs.load(tmp_path / "m.json")


def test_a_failed_save_leaves_the_earlier_file(model, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.json").write_text("earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(cs.InputError, match="No space left"):
        model.save(tmp_path / "m.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*.json")), ids=lambda path: path.stem)
def test_stored_models_keep_their_answers(path):
    expected = pd.read_csv(path.with_suffix(".csv"))
    explanations = cs.load(path).explain(expected)
    assert [(str(e.nearest), e.status) for e in explanations] == list(
        zip(expected.nearest.astype(str), expected.status, strict=True)
    )
    assert [e.probability for e in explanations] == pytest.approx(expected.probability, abs=1e-3)
    assert [e.membership for e in explanations] == pytest.approx(expected.membership, abs=1e-3)


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


def mutate(document, rng):
    node, key = rng.choice(list(slots(document)))
    value = node[key]
    if isinstance(value, dict) and "base64" in value:
        array = (
            np.frombuffer(base64.b64decode(value["base64"]), value["dtype"]).reshape(value["shape"]).copy()
        )
        if rng.random() < 0.4 or not array.size:
            array = rng.choice([array[:-1], array[:0], array[..., :-1], array.ravel(), array[None]])
        else:
            wild = [-1, 0, 10**6] + [np.nan, np.inf, 1e38, -1e38] * (array.dtype.kind == "f")
            array.flat[rng.randrange(array.size)] = rng.choice(wild)
        value |= {"shape": array.shape, "base64": base64.b64encode(array.tobytes()).decode()}
    elif rng.random() < 0.25:
        del node[key]
    else:
        node[key] = rng.choice([None, -1, 0, 10**9, 1e300, -1e300, "", "x", [], {}, True])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*.json")), ids=lambda path: path.stem)
def test_an_edited_file_is_refused_or_works(path):
    table, rng, refused = pd.read_csv(path.with_suffix(".csv")), random.Random(0), 0
    for _ in range(300):
        document = json.loads(path.read_text(encoding="utf-8"))
        mutate(document["model"], rng)
        document["sha256"] = file.checksum(json.dumps(document["model"]).encode())
        try:
            model = file.from_json(json.dumps(document).encode())
            assert model.predict_proba(table).sum(axis=1) == pytest.approx(1)
            assert all(str(e) for e in model.explain(table))
            assert model.describe()
        except cs.InputError:
            refused += 1
    assert 100 < refused < 300


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-1-*.json")), ids=lambda path: path.stem)
def test_a_format_1_model_gains_p_values_and_saves_as_the_present_format(path):
    model, table = cs.load(path), pd.read_csv(path.with_suffix(".csv"))
    explanations = model.explain(table)
    assert [e.p_value < 0.02 for e in explanations] == [e.status == "unknown" for e in explanations]
    assert file.from_json(file.to_json(model)).explain(table) == explanations
    assert model.describe()


def test_a_format_1_model_can_be_updated():
    path = FIXTURES / "format-1-concepts.json"
    model, table = cs.load(path), pd.read_csv(path.with_suffix(".csv"))
    known = table[table.status == "typical"]
    updated = cs.ConceptClassifier.from_model(model).partial_fit(known, known.nearest).model_
    assert updated.predict(known).tolist() == known.nearest.tolist()
    assert updated.calibration.tempering is not None
