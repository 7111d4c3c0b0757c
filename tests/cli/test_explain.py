import pytest


@pytest.fixture
def explain(run, leaf_files):
    return lambda *arguments, status=0: run("explain", *leaf_files, *arguments, status=status)


def test_chosen_cases_are_shown_with_their_evidence(explain, leaves):
    out = explain("007", "100", "--id", "sample").out
    assert [line[:10] for line in out.splitlines() if line.startswith("sample")] == [
        "sample 007",
        "sample 100",
    ]
    assert "usual for oak" in out
    assert any(
        line.startswith("for oak") and f"{leaves[0]['length_mm'][7]:g} mm" in line
        for line in out.splitlines()
    )


def test_without_cases_the_first_are_shown(explain):
    result = explain()
    assert result.out.count("Status ") == 20
    assert "first 20" in result.err


def test_an_absent_id_is_named(explain):
    result = explain("007", "7", "--id", "sample", status=1)
    assert "no case '7' in the column 'sample'" in result.err
    assert not result.out
    assert "row numbers" in explain("121", status=1).err


def test_why_not(explain):
    assert "Not elm but oak. Against elm: " in explain("8", "--why-not", "Elm").out
    assert "Did you mean 'elm'" in explain("8", "--why-not", "elms", status=1).err
