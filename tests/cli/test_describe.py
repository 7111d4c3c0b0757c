def test_every_concept_or_chosen_ones(run, leaf_files):
    assert run("describe", leaf_files[0]).out.count("(40 examples)") == 3
    chosen = run("describe", leaf_files[0], "oak").out
    assert chosen.startswith("oak (40 examples)\n  Set apart by:")
    assert chosen.count("(40 examples)") == 1
    assert "no concept 'ash'" in run("describe", leaf_files[0], "ash", status=1).err


def test_words_apply_and_stay_text(run, leaf_files, tmp_path):
    (tmp_path / "w.toml").write_text('[concepts]\noak = "[red]Quercus\\u001b[2J"')
    out = run("describe", leaf_files[0], "--words", "w.toml").out
    assert "[red]Quercus" in out
    assert "\x1b" not in out
