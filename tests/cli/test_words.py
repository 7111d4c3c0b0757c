import conceptspace as cs


def test_a_starter_is_edited_and_stored(run, leaf_files, tmp_path):
    model, table = leaf_files
    run("words", model, "-o", "w.toml")
    text = (tmp_path / "w.toml").read_text("utf-8")
    assert text == run("words", model).out
    (tmp_path / "w.toml").write_text(text.replace('noun = "case"', 'noun = "leaf"'), "utf-8")
    run("words", model, "--use", "w.toml", "-o", "worded.json")
    assert "A typical oak leaf" in run("classify", "worded.json", table).out
    assert cs.load(model).words.noun == "case"


def test_an_edited_file_is_never_overwritten(run, leaf_files, tmp_path):
    (tmp_path / "w.toml").write_text('noun = "leaf"')
    assert "exists" in run("words", leaf_files[0], "-o", "w.toml", status=1).err
    run("words", leaf_files[0], "--use", "w.toml", "-o", "w.toml", status=1)
    assert (tmp_path / "w.toml").read_text() == 'noun = "leaf"'


def test_a_broken_file_leaves_the_model_alone(run, leaf_files, tmp_path):
    before = leaf_files[0].read_bytes()
    (tmp_path / "w.toml").write_text("\nnoun = leaf")
    assert "line 2" in run("words", leaf_files[0], "--use", "w.toml", "-o", "m2.json", status=1).err
    assert leaf_files[0].read_bytes() == before
