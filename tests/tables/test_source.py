import csv
import io
import random
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptspace.errors import InputError
from conceptspace.tables import ReadOptions, delimited, read_cases, read_examples

CLEAN = "kind,size,site\noak,1.5,Köln\nelm,2.5,Gent\n"
ROWS = [(1.5, "Köln"), (2.5, "Gent")]


def rows(path, **options):
    examples = read_examples(path, label="kind", options=ReadOptions(**options))
    assert examples.labels.to_list() == ["oak", "elm"]
    return examples.features.rows()


@given(
    seed=st.integers(0, 1000),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    blank=st.sampled_from(["", "NA", "n/a", "?"]),
    day=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    habits=st.sets(st.sampled_from(["title", "index", "gap", "margin", "spaces", "thousands", "upper"])),
)
def test_any_ordinary_way_of_saving_gives_the_same_table(
    tmp_path_factory, seed, separator, decimal, encoding, line_end, quoting, blank, day, habits
):
    draw = random.Random(seed)
    sites = ["Köln, am Rhein", 'the "old" wood', "hill; top"]
    table = [
        (round(draw.uniform(-5e3, 5e3), 2), draw.choice([None, *sites]), datetime(2024, 1 + row, 10 + row))
        for row in range(9)
    ] + [(None, site, datetime(2024, 1, 1)) for site in sites]
    style = ",.2f" if "thousands" in habits else ".2f"
    marks = str.maketrans(".,", ",.") if decimal == "," else {}
    lines = [["SIZE", "SITE", "DAY"] if "upper" in habits else ["size", "site", "day"]]
    for size, site, when in table:
        number = blank if size is None else format(size, style).translate(marks)
        lines.append([number, site or blank, when.strftime(day)])
    if "spaces" in habits:
        lines = [[f" {cell} " for cell in line] for line in lines]
    if "index" in habits:
        lines = [[at - 1 if at else "", *line] for at, line in enumerate(lines)]
    if "margin" in habits:
        lines = [["", *line, ""] for line in lines]
    if "gap" in habits:
        lines.insert(4, [])
    if "title" in habits:
        lines = [["Survey of 2024"], [], *lines]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(lines)
    path = tmp_path_factory.mktemp("saved") / "table.csv"
    path.write_bytes(text.getvalue().encode(encoding))

    assert read_examples(path, label=None).features.rows() == table
    (cases,) = read_cases(path, {"size": "number", "site": "category", "day": "date"})
    assert cases.features.rows() == table


@given(st.lists(st.tuples(st.integers(0, 60), st.sampled_from([*b',;"\n\r\0\xff\xc3 -1e*'])), max_size=8))
def test_a_damaged_file_gives_a_result_or_a_plain_error(tmp_path_factory, edits):
    content = bytearray((CLEAN + "oak,3.5,2024-01-02\n").encode())
    for at, byte in edits:
        content[at % len(content)] = byte
    path = tmp_path_factory.mktemp("damaged") / "table.csv"
    path.write_bytes(content)
    with suppress(InputError):
        assert 1 <= read_examples(path, label=None).ids.len() <= 3 + len(edits)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# Exported: today, 10:00\n# By: scale\n" + CLEAN,
        "".join(f"setting {number}\n" for number in range(40)) + CLEAN,
        "Details,Values,\n" + CLEAN,
        CLEAN.replace("site\n", "site\n,mm,\n"),
        CLEAN.replace("elm", "kind,size,site\nelm"),
        CLEAN + "Total,4,\n",
        CLEAN + "\nSource: field notes\n",
        CLEAN + ",,\n,,\n",
        CLEAN.replace("Köln", ' "Köln"'),
        "kind\tsize\tsite\n1\toak\t1.5\tKöln\n2\telm\t2.5\tGent\n",
    ],
)
def test_layouts(save, text):
    assert rows(save(text)) == ROWS


def test_options_for_the_layout(save):
    assert rows(save(CLEAN.replace(",", "  ")), separator="space") == ROWS
    assert rows(save("kind,b,c\n" + CLEAN), header_row=2) == ROWS
    assert rows(save(CLEAN.replace("Gent", "Łódź"), encoding="cp1250"), encoding="cp1250")[1][1] == "Łódź"
    bare = save("1.5,2,oak\n2.5,7,oak\n")
    with pytest.raises(InputError, match="--header-row 0"):
        read_examples(bare, label=None)
    assert read_examples(bare, label="column 3", options=ReadOptions(header_row=0)).features.height == 2


def test_an_accent_far_down_the_file_decides_the_encoding(save):
    path = save("a,b\n" + "1,x\n" * 40_000 + "2,é\n", encoding="cp1252")
    assert read_examples(path, label=None).features["b"][-1] == "é"


@pytest.mark.parametrize("block", [1, 7, 30, 1000])
def test_blocks_may_end_anywhere(save, monkeypatch, block):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", block)
    path = save('a,b\n1,"two\n3,lines"\n\n2,5" nail\n3,"x, ""y"""\n4,6" nail\n5,\n6,z')
    batches = list(read_cases(path, {"a": "number", "b": "category"}))
    texts = ["two\n3,lines", '5" nail', 'x, "y"', '6" nail', None, "z"]
    assert pl.concat(batch.features for batch in batches).rows() == list(enumerate(texts, 1))
    assert pl.concat(batch.ids for batch in batches).to_list() == [1, 2, 3, 4, 5, 6]


def test_a_short_row_is_reported(save):
    assert any("Line 4" in note for note in read_examples(save(CLEAN + "oak,3\n"), label="kind").notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("kind,size\n", "no rows"),
        (CLEAN + "oak,1,5,Gent\n", "Line 4 has 4 cells"),
        (CLEAN + 'oak,1,"Gent\nelm,2,Gent\n', "line 4 .*quotation mark"),
        ("kind,a,a\noak,1,2\n", "Columns 2 and 3 have the same name"),
        ("kind size\noak 1\n", "--separator"),
        ("kind" + ",x" * 25_000, "limit is 25,000"),
        ("x" * 4_000_001, "longer than the limit"),
        ("PK\x03\x04 cut short", "damaged workbook"),
        ("PAR1 cut short", "Cannot read"),
    ],
    ids=lambda value: value[:20].encode().hex(),
)
def test_refusals_name_the_cause(save, text, message):
    with pytest.raises(InputError, match=message):
        read_examples(save(text), label="kind")


def test_missing_files_and_wrong_encodings(save, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_examples(tmp_path / "absent.csv", label=None)
    for encoding in ("ascii", "no-such-codec"):
        with pytest.raises(InputError, match="--encoding"):
            rows(save(CLEAN), encoding=encoding)


@pytest.mark.parametrize("name", ["*", "^a$", "count", "value", "literal"])
def test_names_that_mean_something_to_polars(save, name):
    for cells in (["1,5", "x", "2,5", "3,5", "4,5"], ["a", "b", "A", "?"], ["2024-01-31", "2024-02-01"]):
        path = save(f"{name};b\n" + "".join(f"{cell};{at % 2}\n" for at, cell in enumerate(cells)))
        examples = read_examples(path, label="b")
        assert name in examples.features.columns[0]
        assert next(read_cases(path, examples.kinds)).features.schema == examples.features.schema


def test_a_workbook_with_notes_first_and_an_offset_table(workbook):
    table = [[], [None, "Trees"], [None, "kind", "size", "site"], [None, "oak", 1.5, "Köln"], []]
    path = workbook(notes=[["About", "this"], ["some", "text"]], data=[*table, [None, "elm", 2.5, "Gent"]])
    assert rows(path) == rows(path, sheet="2") == rows(path, sheet="Data", header_row=3) == ROWS
    with pytest.raises(InputError, match="no sheet 'dta'"):
        rows(path, sheet="dta")


def test_a_workbook_keeps_every_digit_and_type(workbook):
    path = workbook(
        data=[
            ["id", "exact", "mixed", "ripe", "day", "count"],
            ["007", 1e-20, 0.12345678901234, True, datetime(2024, 1, 2), 1.286],
            [8, 0.12345678901234, "n.d.", False, datetime(2024, 3, 4, 5, 6), 2.5],
            ["009", 3, 1e-20, None, None, 3.125],
        ]
    )
    examples = read_examples(path, label=None, id_column="id", options=ReadOptions(decimal=","))
    assert examples.ids.to_list() == ["007", "8", "009"]
    assert examples.features.rows() == [
        (1e-20, 0.12345678901234, True, datetime(2024, 1, 2), 1.286),
        (0.12345678901234, None, False, datetime(2024, 3, 4, 5, 6), 2.5),
        (3, 1e-20, None, None, 3.125),
    ]


def test_parquet_types(tmp_path):
    frame = pl.DataFrame(
        {
            "kind": pl.Series(["oak", "elm"], dtype=pl.Categorical),
            "size": [float("nan"), 2.5],
            "price": [Decimal("1.5"), Decimal("2.5")],
            "ripe": [True, False],
            "day": [date(2024, 1, 2), None],
            "at": pl.Series([datetime(2024, 1, 2, 1), None]).dt.replace_time_zone("Europe/Berlin"),
            "list": [[1], [1]],
            "clock": [time(1), time(1)],
            "span": [timedelta(1), timedelta(1)],
            "nothing": [None, None],
            "__index_level_0__": [7, 3],
        }
    )
    frame.write_parquet(tmp_path / "a[1].parquet")
    examples = read_examples(tmp_path / "a[1].parquet", label="kind", keep=["size", "day", "at"])
    day = datetime(2024, 1, 2)
    assert examples.features.rows() == [(None, 1.5, True, day, day), (2.5, 2.5, False, None, None)]
    assert next(read_cases(tmp_path / "a[1].parquet", examples.kinds)).features.equals(examples.features)


def test_a_stray_far_off_cell_is_refused_but_a_far_off_format_is_not(workbook):
    path = workbook(data=[["kind", "size", "site"], ["oak", *ROWS[0]], ["elm", *ROWS[1]]])
    book = openpyxl.load_workbook(path)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(path)
    assert rows(path) == ROWS
    book.active["XFD1048576"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="stray cells"):
        rows(path)
