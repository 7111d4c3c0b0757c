"""Workbooks, folders and tables of counts, as people keep them over the years."""

import datetime as dt
import shutil

import numpy as np
import polars as pl
import pytest
import soundfile
import xlsxwriter

import conceptspace as cs


@pytest.fixture
def plants():
    rng, kind = np.random.default_rng(0), np.repeat([0, 1], 30)
    return pl.DataFrame(
        {
            "Voucher no.": [f"V{row}" for row in range(60)],
            "species": np.array(["Betula pubescens", "Quercus robur"])[kind],
            "length": (40 + 20 * kind + rng.normal(0, 3, 60)).round(2),
            "solidity": (0.9 - 0.2 * kind + rng.normal(0, 0.03, 60)).round(3),
            "year": rng.integers(2019, 2022, 60),
            "collected": [dt.date(2021, 5, 1) + dt.timedelta(int(day)) for day in rng.integers(0, 40, 60)],
        }
    )


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Kept by", "Unit"])
        book.worksheets()[0].write_column(0, 1, ["the herbarium", "mm"])
        for name, table in sheets.items():
            table.write_excel(book, name)


def learn(run, table, *more):
    table.write_csv("known.csv")
    return run("learn", "known.csv", "--label", "species", "--id", "voucher no", "-o", "m.json", *more)


@pytest.mark.parametrize("method", ["concepts", "potential", "domains", "hyperbox", "logic"])
def test_a_later_season_is_nothing_odd_but_an_earlier_one_is(run, plants, method):
    learn(run, plants, "--method", method)
    model = cs.load("m.json")
    usual = plants.group_by("species", maintain_order=True).agg(pl.col("length", "solidity").median())
    later = model.explain(usual.with_columns(year=2031, collected=dt.date(2031, 5, 9)))
    assert [(e.label, e.status) for e in later] == [(name, "typical") for name in usual["species"]]
    earlier = model.explain(usual.with_columns(year=2020, collected=dt.date(1921, 5, 9)))
    assert {e.but[0].dimension for e in earlier} == {"collected"}


def test_updating_from_the_grown_master_sheet_counts_each_row_once(run, plants):
    learn(run, plants[10:50])
    plants.write_csv("all.csv")
    assert "not counted again: 40" in run("update", "m.json", "all.csv", "-o", "n.json").err
    assert [concept.n_examples for concept in cs.load("n.json")] == [30, 30]


@pytest.mark.parametrize("sheets", [["2023,2024"], ["2023", "--sheet", "2024"], ["all"]])
def test_sheets_are_read_as_one_table(run, plants, sheets):
    workbook("years.xlsx", {"2023": plants[::2], "2024": plants[1::2].select(reversed(plants.columns))})
    run("learn", "years.xlsx", "--label", "species", "-o", "m.json", "--sheet", *sheets)
    assert [concept.n_examples for concept in cs.load("m.json")] == [30, 30]


def test_a_sheet_for_each_species(run, plants):
    parts = plants.partition_by("species", as_dict=True, include_key=False)
    workbook("kinds.xlsx", {name: part for (name,), part in parts.items()})
    command = "learn", "kinds.xlsx", "-o", "m.json", "--label"
    assert "Read the sheet 'Betula pubescens', and not" in run(*command, "species", status=1).err
    assert "--label sheet" in run(*command, "species", "--sheet", "all", status=1).err
    run(*command, "sheet", "--sheet", "all")
    assert cs.load("m.json").classes_.tolist() == ["Betula pubescens", "Quercus robur"]


def test_inspect_passes_over_the_notes_and_says_nothing_of_an_empty_column(run, plants, caplog):
    workbook("book.xlsx", {"Leaves": plants.with_columns(remarks=pl.lit(None, pl.String))})
    assert "60 rows" in run("inspect", "book.xlsx").out
    assert not caplog.records


def test_a_missing_column_comes_with_the_remedy(run, plants):
    learn(run, plants)
    plants.drop("solidity").write_csv("new.csv")
    message = run("classify", "m.json", "new.csv", status=1).err
    assert "no column 'solidity'" in message and "'length'" in message and "empty cells" in message


def test_slips_of_the_hand_are_pointed_out(run, plants):
    clean = learn(run, plants).err
    assert "typing" not in clean and "misspelt" not in clean
    plants[3, "solidity"], plants[4, "species"] = 97.2, "Betula pubesens"
    notes = learn(run, plants).err
    assert "97.2 in 'solidity'" in notes and "'Betula pubesens' for 'Betula pubescens'" in notes


def test_words_cannot_merge_concepts(run, plants):
    learn(run, plants)
    with pytest.raises(cs.InputError, match="Two concepts would be called"):
        cs.load("m.json").with_words(concepts={"Betula pubescens": "Quercus robur"})


def test_several_tables_are_classified_in_turn_and_plots_take_paths(run, plants):
    learn(run, plants)
    plants[:7].write_csv("b.csv")
    plants[7:10].write_parquet("a.parquet")
    run("classify", "m.json", "b.csv", "a.parquet", "--id", "Voucher no.", "-o", "out.csv")
    assert pl.read_csv("out.csv")["Voucher no."].to_list() == [f"V{row}" for row in range(10)]
    assert "Betula pubescens" in cs.plot.case("m.json", "b.csv").axes[0].get_title("left")
    assert "must end in .html" in run("report", "m.json", "-o", "figure.png", status=1).err


@pytest.fixture
def counts():
    """Each name is given near its own hue, and once by mistake at every other."""
    hues = np.arange(0, 360, 10)
    rows = [
        (name, hue, 1 + round(300 * np.exp(-(((hue - centre + 180) % 360 - 180) ** 2) / 800)))
        for name, centre in {"red": 0, "green": 120, "blue": 230}.items()
        for hue in hues.tolist()
    ]
    return pl.DataFrame(rows, ["term", "hue_deg", "count"], orient="row")


@pytest.mark.parametrize("method", ["concepts", "potential", "domains"])
@pytest.mark.parametrize("parted", [False, True])
def test_a_table_of_counts(run, counts, method, parted):
    counts.write_csv("counts.csv")
    options = "--label", "term", "--weight", "count", "--circular", "hue_deg=360", "--method", method
    run("learn", "count*.csv" if parted else "counts.csv", *options, "-o", "m.json")
    model, own = cs.load("m.json"), counts.filter(term="red")
    assert model.space.names == ("hue_deg",) and model.provenance.held_out.accuracy > 0.9
    assert parted or model["red"].n_examples == own["count"].sum()
    assert (model["red"].membership([[355], [5]]) > 0.8).all()
    assert (model["red"].membership([[120], [180], [230]]) < 0.1).all()


def test_membership_has_no_dents_between_examples():
    rng = np.random.default_rng(0)
    values = rng.normal([0, 10], 1, (300, 2)).reshape(-1, 1)
    model = cs.ConceptClassifier().fit(values, ["a", "b"] * 300).model_
    assert (np.diff(model["a"].membership(np.linspace(0.5, 2.5, 100)[:, None])) < 0).all()


def test_the_gap_between_two_forms_of_a_concept_is_unknown():
    rng = np.random.default_rng(0)
    values = rng.normal([0, 20], 1, (100, 2)).reshape(-1, 1)
    assert cs.ConceptClassifier().fit(values, ["a"] * 200).explain([[10]])[0].status == "unknown"


def test_a_saved_model_keeps_its_circle_and_answers_to_spoken_names(run, counts, plants):
    model = cs.ConceptClassifier(circular={"hue_deg": 360}).fit(counts[["hue_deg"]], counts["term"]).model_
    assert cs.ConceptClassifier.from_model(model).circular == {"hue_deg": 360}
    model.save("m.json")
    counts.write_csv("counts.csv")
    assert float(run("ask", "m.json", "exists: hue > 349", "counts.csv").out) == 1


def test_a_flat_folder_with_a_table_of_labels(run, tmp_path):
    rng, time = np.random.default_rng(0), np.arange(22_050) / 22_050
    (tmp_path / "flat").mkdir()
    names = {f"take {at}.wav": "high" if at % 2 else "low" for at in range(6)}
    for name, kind in names.items():
        call = np.sin(2 * np.pi * (5_000 if kind == "high" else 2_000) * time) * (np.abs(time - 0.5) < 0.1)
        soundfile.write(tmp_path / "flat" / name, call / 2 + rng.normal(0, 0.002, len(time)), 22_050)
    shutil.copy("flat/take 0.wav", "flat/unlisted.wav")
    pl.DataFrame({"File": [*names], "Species": [*names.values()]}).write_csv("flat/labels.csv")
    assert "--labels" in run("learn", "flat", "-o", "m.json", status=1).err
    learnt = run("learn", "flat", "--labels", "flat/labels.csv", "--label", "species", "-o", "m.json")
    assert "unlisted.wav" in learnt.err and "With so few recordings" in learnt.out
    run("classify", "m.json", "flat/take 0.wav", "flat/take 1.wav", "-o", "out.csv")
    assert pl.read_csv("out.csv")["label"].to_list() == ["low", "high"]
