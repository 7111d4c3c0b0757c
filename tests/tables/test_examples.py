import random

import polars as pl
import pytest

from conceptspace.errors import InputError
from conceptspace.tables import ReadOptions, read_examples


def left_out(examples):
    return {column.name: column.reason for column in examples.columns if column.role == "left out"}


@pytest.fixture
def labelled(save):
    def read(labels, **options):
        path = save("kind;x\n" + "".join(f"{label};{at * at}.5\n" for at, label in enumerate(labels)))
        return read_examples(path, label="kind", options=ReadOptions(**options))

    return read


def test_a_german_style_file(save):
    examples = read_examples(save("id;len;site\n007;0,435;NA\n008;1,286;EU\n"), label=None, id_column="id")
    assert examples.features.rows() == [(0.435, "NA"), (1.286, "EU")]
    assert examples.ids.to_list() == ["007", "008"]
    assert any("'NA' was read as a value" in note for note in examples.notes)


def test_raw_penguins(data):
    examples = read_examples(data / "tables/penguins_raw.csv", label="Species")
    assert left_out(examples).keys() == {"Sample Number", "Region", "Stage", "Comments"}
    assert examples.groups.name == "Individual ID"
    assert all(repr(name) in " ".join(examples.notes) for name in left_out(examples))
    assert examples.kinds["Date Egg"] == "date"
    assert examples.kinds["Clutch Completion"] == "boolean"
    assert len(examples.columns) == 17


def test_a_recoded_label_is_caught_unless_kept(data):
    assert "label" in left_out(read_examples(data / "tables/leaf.csv", label="species"))["class"]
    assert "class" in read_examples(data / "tables/leaf.csv", label="species", keep=["Class"]).features


@pytest.mark.parametrize(("name", "label"), [("adult", "income"), ("vowel", "class"), ("glass", "Type")])
def test_clean_tables_are_read_as_polars_reads_them(data, name, label):
    path = data / f"tables/{name}.csv"
    expected = pl.read_csv(path, infer_schema_length=None).drop(label).cast({pl.Int64: pl.Float64})
    assert read_examples(path, label=label).features.equals(expected)


def test_traps_are_left_out_and_honest_predictors_stay(tmp_path):
    draw = random.Random(0)
    kinds = [draw.randrange(3) for _ in range(60)]
    honest = {
        "size": [kind + draw.random() / 2 for kind in kinds],
        "has milk": ["yes" if kind == 0 else "no" for kind in kinds],
        "education-num": [draw.randrange(9) for _ in kinds],
        "variety": [f"v{kind}{draw.choice('ab')}" for kind in kinds],
    }
    traps = {
        "code": [10 * kind for kind in kinds],
        "n": range(60),
        "shuffled": draw.sample(range(60), 60),
        "PatientID": draw.sample(range(10_000), 60),
        "tag": [f"T{row}" for row in range(60)],
        "remarks": [draw.choice(["torn", "wet", None]) for _ in kinds],
        "planet": ["Earth"] * 60,
        "nothing": [None] * 60,
    }
    pl.DataFrame({"kind": kinds, **honest, **traps}).write_csv(tmp_path / "a.csv")
    examples = read_examples(tmp_path / "a.csv", label="kind")
    assert examples.features.columns == list(honest)
    assert list(left_out(examples)) == list(traps)
    assert any("'variety' alone gives the label away" in note for note in examples.notes)


def test_roles(save):
    path = save("Kind,tag,site,x,junk\noak,01,A,1,1/2/2024\nelm,02,a,5,3/4/2024\n")
    examples = read_examples(path, label="kind", id_column="tag", group="site", ignore=["junk"])
    assert [column.role for column in examples.columns] == ["label", "id", "group", "used", "ignored"]
    assert examples.groups.to_list() == ["A", "A"]
    assert examples.columns[3].summary == "1 to 5"
    with pytest.raises(InputError, match="Did you mean 'Kind'"):
        read_examples(path, label="Kinds")
    with pytest.raises(InputError, match="cannot also be"):
        read_examples(path, label="kind", ignore=["Kind"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-1", "0", "7.0"], [-1, 0, 7]),
        (["01", "02"], ["01", "02"]),
        (["unknown", "None", "none", "None"], ["unknown", "None", "None", "None"]),
        (["Red  oak", "red oak", " red oak", "RED OAK"], ["red oak"] * 4),
        (["True", "False"], ["True", "False"]),
        (["0.5", "1.5"] * 3, ["0.5", "1.5"] * 3),
    ],
)
def test_labels(labelled, cells, expected):
    assert labelled(cells).labels.to_list() == expected


def test_unlabelled_rows_stay_and_are_counted(labelled):
    examples = labelled(["oak", "", "elm", "?"])
    assert examples.labels.to_list() == ["oak", None, "elm", None]
    assert any("2 rows have no label" in note for note in examples.notes)


@pytest.mark.parametrize("cells", [["1.5", "2.25", "3.1"], ["1,5", "2,25", "3,1"], range(100, 400, 7)])
def test_a_continuous_label_is_refused_unless_declared(labelled, cells):
    with pytest.raises(InputError, match="measurement"):
        labelled(cells)
    assert labelled(cells, category=("kind",)).labels.n_unique() == len(cells)


def test_empty_and_endless_labels(labelled):
    with pytest.raises(InputError, match="is empty"):
        labelled(["", ""])
    with pytest.raises(InputError, match="limit is 2,000"):
        labelled([f"k{number}" for number in range(2001)])


def test_one_row_one_column_and_more_columns_than_rows(save):
    assert read_examples(save("kind,a,b\noak,1,x\n"), label="kind").features.rows() == [(1, "x")]
    counting = "kind,x\n" + "".join(f"{'ab'[x > 4]},{x}\n" for x in range(10))
    assert read_examples(save(counting), label="kind").features.columns == ["x"]
    wide = [["kind", *range(400, 450)], ["oak", *["0.5"] * 50], ["elm", *["0.7"] * 50]]
    path = save("\n".join(",".join(map(str, row)) for row in wide))
    assert read_examples(path, label="kind").features.shape == (2, 50)
