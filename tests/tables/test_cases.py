from datetime import datetime

import msgspec
import polars as pl
import pytest

from conceptspace.errors import InputError
from conceptspace.tables import Conventions, ReadOptions, read_cases, read_examples, source

NUMBERS = {"a": "number", "b": "number"}


def test_columns_are_matched_by_name(save):
    (cases,) = read_cases(save("extra,B,Leaf Length\nx,2,1\n"), {"leaf_length": "number", "b": "number"})
    assert cases.features.to_dicts() == [{"leaf_length": 1, "b": 2}]


def test_missing_columns_are_named_with_the_nearest(save):
    with pytest.raises(InputError, match=r"'length'. Did you mean 'lenght'.*Also missing: 'a'"):
        list(read_cases(save("lenght,b\n1,2\n"), {"length": "number"} | NUMBERS))


def test_a_repeated_name_matters_only_if_the_model_needs_it(save):
    assert next(read_cases(save("a,b,x,x\n1,2,3,4\n"), NUMBERS)).features.rows() == [(1, 2)]
    with pytest.raises(InputError, match="same name"):
        list(read_cases(save("a,b,a\n1,2,3\n"), NUMBERS))


def test_the_model_decides_the_kinds(save):
    kinds = {"a": "category", "b": "number", "c": "boolean", "d": "date"}
    (cases,) = read_cases(save("id,a,b,c,d,y\n007,1.0,n.d.,1,,3\n"), kinds, id_column="id", label="y")
    assert cases.features.dtypes == [pl.String, pl.Float64, pl.Boolean, pl.Datetime]
    assert cases.features.rows() == [("1", None, True, None)]
    assert (cases.ids.name, cases.ids[0], cases.labels[0]) == ("id", "007", 3)
    assert "'n.d.' (row 1)" in cases.notes[0]


def test_a_column_of_another_kind_is_refused(save):
    with pytest.raises(InputError, match="learnt 'a' as numbers"):
        list(read_cases(save("a,b\nlow,1\nhigh,2\nmiddle,3\n"), NUMBERS))


def test_one_row_is_read_as_the_learning_file_was(save):
    header = "len;site;day;mass;depth\n"
    path = save(header + "0,435;NA;31/01/2024;5 g;1\n1,286;EU;01/02/2024;7 g;2\n1;EU;;;-999\n")
    examples = read_examples(path, label=None, options=ReadOptions(blank=("-999",)))
    learnt = msgspec.json.decode(msgspec.json.encode(examples.conventions), type=Conventions)

    def row(text):
        return next(read_cases(save(text), examples.kinds, conventions=learnt)).features.row(0)

    expected = (1.286, "NA", datetime(2024, 2, 1), 7, None)
    assert row(header + "1,286;NA;01/02/2024;7 g;-999\n") == expected
    assert row(header.replace(";", ",") + "1.286,NA,2024-02-01,7,\n") == expected
    assert row(header + "1.286;NA;02/13/2024;7 kg;0.5\n") == (1.286, "NA", datetime(2024, 2, 13), None, 0.5)


@pytest.mark.parametrize(
    ("text", "id_column", "ids"),
    [
        ("a,b\n1,2\n,\n\n3,4\n,\n,\n", None, [1, 2, 3]),
        ("a,b\n,\n", None, [1]),
        ("a,b\n1,2\nNA,NA\n", None, [1, 2]),
        ("id,a,b\nx,1,2\n,,\ny,,\n", "id", ["x", "y"]),
        ("id,a,b\nx,1,2\ny,1,2\nTotal,2,4\n", "id", ["x", "y", "Total"]),
    ],
)
def test_cases_with_nothing_measured_stay_and_padding_goes(save, text, id_column, ids):
    (cases,) = read_cases(save(text), NUMBERS, id_column=id_column)
    assert cases.ids.to_list() == ids


def test_parquet_comes_in_ordered_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BATCH_CELLS", 200)
    frame = pl.DataFrame({"a": [*range(999), None], "b": [*range(999), None]})
    frame.write_parquet(tmp_path / "a.parquet", row_group_size=300)
    batches = list(read_cases(tmp_path / "a.parquet", NUMBERS))
    assert len(batches) == 10
    assert pl.concat(batch.features for batch in batches).rows() == frame.rows()
    assert batches[-1].ids[-1] == 1000
