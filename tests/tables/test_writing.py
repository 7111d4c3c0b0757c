import csv

import openpyxl
import polars as pl
import pytest

from conceptspace.errors import InputError
from conceptspace.tables import printable, write_table, writing

FRAME = pl.DataFrame(
    {"id": ["007", "夜鷹", 'a,"b"\nc'], "label": ["<=50K", None, "-1"], "p": [0.5, -1, None]}
)
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "{=1}", "https://example.org"]
READERS = {
    ".csv": lambda path: pl.read_csv(path, schema=FRAME.schema),
    ".TSV": lambda path: pl.read_csv(path, schema=FRAME.schema, separator="\t"),
    ".xlsx": pl.read_excel,
    ".parquet": pl.read_parquet,
    ".jsonl": pl.read_ndjson,
}


@pytest.mark.parametrize("suffix", READERS)
def test_batches_come_back_as_one_table(tmp_path, suffix):
    write_table([FRAME[:1], FRAME[1:]], tmp_path / f"out{suffix}")
    assert READERS[suffix](tmp_path / f"out{suffix}").rows() == FRAME.rows()
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("suffix", READERS)
def test_an_interruption_leaves_the_earlier_file(tmp_path, suffix):
    def batches():
        yield FRAME
        raise KeyboardInterrupt

    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_table(batches(), path)
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_csv_text_cannot_become_a_formula(tmp_path):
    safe = ["-1", "+2.5", "-", "++", "<=50K", "a=b"]
    write_table([pl.DataFrame({"=name": FORMULAS[:6] + safe})], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'" + text for text in ["=name", *FORMULAS[:6]]] + safe


def test_excel_text_stays_text(tmp_path):
    write_table([pl.DataFrame({"=name": FORMULAS})], tmp_path / "out.xlsx")
    cells = [(cell.value, cell.data_type) for (cell,) in openpyxl.load_workbook(tmp_path / "out.xlsx").active]
    assert cells == [(text, "s") for text in ["=name", *FORMULAS]]


def test_standard_output_has_no_escape_codes(capsysbinary):
    write_table([pl.DataFrame({"a": ["\x1b[2Jé"]}), pl.DataFrame({"a": ["b"]})], None)
    assert capsysbinary.readouterr().out.decode() == "a\n\ufffd[2Jé\nb\n"


def test_refusals(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"must end in one of \.csv"):
        write_table([FRAME], tmp_path / "out.pdf")
    monkeypatch.setattr(writing, "EXCEL_ROWS", 3)
    with pytest.raises(InputError, match="at most 3 rows"):
        write_table([FRAME], tmp_path / "out.xlsx")


def test_printable():
    assert printable("é 夜\x1b[31m\x9b\u202e\r\nx") == "é 夜\\x1b[31m\\x9b\\u202e x"
