import csv
import os
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sounds import RATE, falling, rising, scene, sweep, trill, write, write_chirps

import conceptspace as cs
from conceptspace.learn.recordings import learn_recordings
from conceptspace.model.scanning import scan_recordings
from conceptspace.qualities.sound import listening


@pytest.fixture(scope="module")
def chirps(tmp_path_factory):
    return write_chirps(tmp_path_factory.mktemp("chirps"))


@pytest.fixture(scope="module")
def model(chirps, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "chirps.json"
    learn_recordings(chirps).save(path)
    return path


def rows(path="out.csv", delimiter=","):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def by_file(column):
    return {row["file"]: row[column] for row in rows()}


def test_noise_is_nothing_heard_and_a_trill_is_a_new_sound(run, model, tmp_path):
    phase = 2 * np.pi * 50 * np.arange(3 * RATE) / RATE
    sounds = {
        "silence": scene(3, noise=0),
        "white": scene(20, noise=0.2),
        "hum": 0.5 * np.sin(phase),
        "mains": sum(0.3 / k * np.sin(k * phase) for k in range(1, 6)),
        "trill": scene(2, [(0.5, trill())]),
        "unbroken": 0.4 * np.sin(140 * phase + 15 * np.sin(0.4 * phase)),
    }
    for name, samples in sounds.items():
        write(tmp_path / "new" / f"{name}.wav", samples)
    run("classify", model, "new", "-o", "out.csv")
    assert list(rows()[0])[:8] == "file label status nearest membership probability runner_up reason".split()  # noqa: SIM905
    assert set(by_file("label").values()) == {""}
    for name in sounds:
        status, reason = by_file("status")[f"{name}.wav"], by_file("reason")[f"{name}.wav"]
        new = name in ("trill", "unbroken")
        assert status == ("unknown" if new else "nothing heard")
        assert reason.startswith("A new sound" if new else "Nothing heard")


def test_bad_files_are_named_and_the_rest_are_done(run, model, tmp_path):
    folder, sound = tmp_path / "card", scene(2, [(0.3, rising())])
    whole = write(folder / "a.WAV", sound).read_bytes()
    size = whole.index(b"data") + 4
    (folder / "b.wav").touch()
    (folder / "._a.wav").write_bytes(b"\0\5\26\7")
    (folder / "c.wav").write_bytes(whole[:size] + bytes(4) + whole[size + 4 :])
    (folder / "d.wav").write_bytes(whole[: len(whole) // 2])
    write(folder / "e.wav", scene(2, [(0.3, falling())]))
    result = run("classify", model, "card", "-o", "out.csv", status=1)
    assert by_file("label") == {"a.WAV": "rising", "b.wav": "", "c.wav": "", "d.wav": "", "e.wav": "falling"}
    for name, why in (("b.wav", "empty"), ("c.wav", "holds no sound"), ("d.wav", "cut short")):
        assert by_file("status")[name] == "unreadable"
        assert any(name in line and why in line for line in result.err.splitlines())
    assert "._a" not in result.err


def test_format_rate_depth_level_and_channels_do_not_matter(run, model, tmp_path):
    folder, sound = tmp_path / "same", scene(3, [(1.2345, rising())])
    for suffix in ("wav", "flac", "ogg", "mp3"):
        write(folder / f"plain.{suffix}", sound)
    for rate in (11_025, 16_000, 22_050, 48_000, 192_000):
        write(folder / f"{rate}.wav", scene(3, [(1, rising(rate))], rate), rate)
    for depth in ("PCM_U8", "PCM_24", "FLOAT"):
        write(folder / f"{depth}.wav", sound, subtype=depth)
    layouts = {"quiet": sound / 100, "opposed": np.c_[sound, -sound], "fourth": np.outer(sound, [0, 0, 0, 1])}
    for name, samples in (
        layouts | {"bare": rising(), "noisy": sound + scene(3, noise=0.04, seed=1)}
    ).items():
        write(folder / f"{name}.wav", samples)
    run("classify", model, "same", "-o", "out.csv")
    assert by_file("label") == {path.name: "rising" for path in folder.iterdir()}


@pytest.mark.parametrize("rate", [32_000, 44_100, 48_000])
def test_events_keep_their_time_late_in_a_file(run, model, tmp_path, rate):
    write(tmp_path / "long.wav", scene(1_025, [(104, rising(rate)), (1_020, falling(rate))], rate), rate)
    run("scan", model, "long.wav", "-o", "out.csv")
    (tmp_path / "long.wav").unlink()
    assert [row["label"] for row in rows()] == ["rising", "falling"]
    boxes = [[float(row[name]) for name in ("start", "end", "low_hz", "high_hz")] for row in rows()]
    assert np.array(boxes)[:, :2] == pytest.approx(np.array([[104, 104.3], [1_020, 1_020.3]]), abs=0.005)
    assert np.array(boxes)[:, 2:] == pytest.approx(np.array([[2_000, 4_000]] * 2), abs=100)


def test_memory_does_not_grow_and_a_chirp_on_a_block_edge_counts_once(model, tmp_path):
    loaded, peaks, rate = cs.load(model), [], 11_025
    for minutes in (1, 1, 20):
        times = [30, *(60 * edge - 0.05 * (edge % 7) for edge in range(1, minutes))]
        path = write(tmp_path / "x.wav", scene(60 * minutes, [(t, rising(rate)) for t in times], rate), rate)
        tracemalloc.start()
        events = scan_recordings(loaded, path, n_jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert events["start"].to_list() == pytest.approx(times, abs=0.01)
    assert peaks[2] < 1.3 * peaks[1]


def test_names_survive_a_locale_that_is_not_utf8(tmp_path):
    names = ("Mönchsgrasmücke", "夜鷹")
    for name, call in zip(names, (rising(), falling()), strict=True):
        write(tmp_path / "birds" / name / "a.wav", scene(2, [(0.5, call)]))
    write(tmp_path / "birds/Parus_major_song/ü.wav", scene(2, [(0.5, trill())]))
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in ("learn birds -o m.json", "classify m.json birds -o out.csv"):
        subprocess.run(
            [sys.executable, "-m", "conceptspace", *command.split()], cwd=tmp_path, env=plain, check=True
        )
    found = rows(tmp_path / "out.csv")
    assert {row["label"] for row in found} == {*names, "Parus_major_song"}
    assert all(row["file"].startswith(row["label"] + "/") for row in found)


def test_an_early_call_and_a_very_short_clip_are_learnt(run, tmp_path):
    write(tmp_path / "few/early/a.wav", scene(10, [(0.5, rising())]))
    write(tmp_path / "few/short/a.wav", scene(0.4, [(0.05, falling())]))
    write(tmp_path / "few/short/quiet.wav", scene(1))
    (tmp_path / "few/short/bad.wav").write_text("no sound")
    learnt = run("learn", "few", "-o", "m.json", status=1)
    assert "Left out short/quiet.wav" in learnt.err
    assert "Skipped short/bad.wav" in learnt.err
    assert "No accuracy can be given" in learnt.out
    run("classify", "m.json", "few", "-o", "out.csv", status=1)
    assert [by_file("label")[f"{name}/a.wav"] for name in ("early", "short")] == ["early", "short"]


def test_settings_and_background_are_kept_in_the_model(run, chirps, tmp_path):
    for take in range(2):
        write(tmp_path / f"site/{take}.wav", scene(3, [(1, trill(5_000))], seed=take))
    options = ["--band", "1500-6000", "--window", 1, "--background", "site"]
    assert "by recording): 100.0% of 12" in run("learn", chirps, "-o", "m.json", *options).out
    calls = [(1, trill(5_000)), (4, rising() / 10), (7, trill(9_000)), (10, sweep(5_500, 5_500, 0.1))]
    write(tmp_path / "night/a.wav", scene(12, calls))
    write(tmp_path / "night/b.wav", scene(3, calls[:1]))
    run("scan", "m.json", "night", "-o", "out.csv", "--gap", 0)
    found = [
        (row["file"], row["start"] and round(float(row["start"]), 1), row["label"])
        for row in rows()
        if not 6 < float(row["start"] or 0) < 9
    ]
    assert found == [("a.wav", 4, "rising"), ("a.wav", 10, ""), ("b.wav", "", "")]
    assert all(float(row["high_hz"] or 0) <= 6_050 for row in rows())
    assert rows()[-1]["reason"] == "Nothing heard but background sounds."


def test_a_channel_can_be_chosen(run, model, tmp_path):
    write(tmp_path / "two.wav", np.c_[scene(2, [(1, rising())]), scene(2, [(1, falling())])])
    for channel, label in ((1, "rising"), (2, "falling")):
        assert f"two.wav,{label}," in run("classify", model, "two.wav", "--channel", channel, "-o", "-").out
    assert "no channel 3" in run("classify", model, "two.wav", "--channel", 3, status=1).err


def test_close_events_merge_and_raven_lays_files_end_to_end(run, model, tmp_path):
    write(tmp_path / "night/a.mp3", scene(70, [(3, rising()), (5, rising()), (65, trill())]))
    write(tmp_path / "night/b.wav", scene(5))
    write(tmp_path / "night/c.flac", scene(5, [(2, falling())]))
    run("scan", model, "night", "-o", "out.csv")
    assert [row["status"] for row in rows()][2:4] == ["unknown", "nothing heard"]
    run("scan", model, "night", "-o", "out.txt", "--gap", 2)
    table = rows("out.txt", "\t")
    assert [(row["Selection"], row["Annotation"]) for row in table] == [
        ("1", "rising"),
        ("2", "new sound"),
        ("3", "falling"),
    ]
    for column, seconds in (
        ("Begin Time (s)", [3, 65, 72]),
        ("End Time (s)", [5.3, 66, 72.3]),
        ("File Offset (s)", [3, 65, 2]),
    ):
        assert [float(row[column]) for row in table] == pytest.approx(seconds, abs=0.03)
    assert table[2]["Begin Path"] == (tmp_path / "night/c.flac").as_posix()


def test_an_interrupted_scan_resumes(run, model, tmp_path, monkeypatch):
    for name in "abcd":
        write(tmp_path / f"night/{name}.wav", scene(3, [(1, rising())]))
    listen, heard = listening._listen_to_part, []

    def interrupted_once(path, *rest):
        heard.append(path.stem)
        if len(heard) == 3:
            raise KeyboardInterrupt
        return listen(path, *rest)

    monkeypatch.setattr(listening, "_listen_to_part", interrupted_once)
    run("scan", model, "night", "-o", "out.csv", "--jobs", 1, status=130)
    assert not Path("out.csv").exists()
    write(tmp_path / "night/b.wav", scene(4, [(1, falling())]))
    assert "Resuming" in run("scan", model, "night", "-o", "out.csv", "--jobs", 1).err
    assert "".join(heard) == "abc" + "bcd"
    assert [row["label"] for row in rows()] == ["rising", "falling", "rising", "rising"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["night", "out.csv"]


def test_evaluate_and_explain_take_folders(run, model, chirps):
    assert "100.0% of 10" in run("evaluate", model, chirps).out
    assert "rising/2.wav" in run("explain", model, chirps, "rising/2.wav").out


def test_the_potential_method_with_places(run, tmp_path):
    lines = ["file,latitude,longitude"]
    for take in range(3):
        for name, pitch in (("low", 2_000), ("high", 6_000)):
            call = sweep(pitch + 50 * take, pitch + 1_000)
            write(tmp_path / ("birds" if take else "new") / name / f"{name}{take}.wav", scene(2, [(1, call)]))
            lines.append(f"{name}{take}.wav,{50 + take},{pitch / 1_000}")
    Path("places.csv").write_text("\n".join(lines))
    run("learn", "birds", "-o", "m.json", "--method", "potential", "--places", "places.csv")
    assert cs.load("m.json").space.names == ("place_x", "place_y", "place_z", "spectrum")
    assert "--places" in run("classify", "m.json", "new", status=1).err
    for command in ("classify", "scan"):
        run(command, "m.json", "new", "--places", "places.csv", "-o", "out.csv")
        assert by_file("nearest") == {"high/high0.wav": "high", "low/low0.wav": "low"}
    spoken = " ".join([*by_file("reason").values(), run("describe", "m.json").out])
    assert (
        "place x" not in spoken
        and "×" not in spoken
        and re.search(r"spectrum \([0-9]{4}–[0-9]{4} Hz", spoken)
    )
    assert "100.0% of 2" in run("evaluate", "m.json", "new", "--places", "places.csv").out
    Path("places.csv").write_text("\n".join(lines[:2]))
    assert "high/high0.wav" in run("classify", "m.json", "new", "--places", "places.csv", status=1).err


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--band", "loud"], 2, "LOW-HIGH"),
        (["--band", "4000-2000"], 1, "must rise"),
        (["--window", "nan"], 1, "window must last"),
        (["--label", "species"], 2, "goes with a table"),
        (["--places", "x.csv"], 1, "Only the potential"),
    ],
)
def test_wrong_options_are_refused(run, chirps, options, status, message):
    assert message in run("learn", chirps, "-o", "m.json", *options, status=status).err


def test_wrong_folders_and_models_are_refused(run, chirps, model, tmp_path):
    assert "subfolders" in run("learn", chirps / "rising", "-o", "m.json", status=1).err
    assert "no recording" in run("classify", model, tmp_path, status=1).err
    for inputs, message in (({}, "not learnt from recordings"), ({"audio": {"window": 1e9}}, "damaged")):
        cs.load(model).replace(inputs=inputs).save("m.json")
        assert message in run("scan", "m.json", chirps, status=1).err


def test_recordings_are_audited_and_recognised_and_their_statuses_come_from_the_vote(run, tmp_path):
    for take in range(6):
        for name, call in (
            ("up", sweep(2_000 + 60 * take, 4_000)),
            ("down", sweep(4_000, 2_000 + 60 * take)),
        ):
            write(tmp_path / "calls" / name / f"{name}{take}.wav", scene(2, [(1, call)]))
    Path("calls/up/up3.wav").rename("calls/down/up3.wav")
    run("audit", "calls", "-o", "out.csv")
    assert max(rows(), key=lambda row: float(row["suspicion"]))["file"] == "down/up3.wav"
    run("learn", "calls", "-o", "m.json")
    assert run("evaluate", "m.json", "calls").out.startswith("These are the training examples")
    run("classify", "m.json", "calls", "--all", "-o", "out.csv")
    assert all(row["probability"] == row[f"probability_{row['nearest']}"] for row in rows())
    assert all(float(row["probability"]) >= 0.75 for row in rows() if row["status"] == "typical")


def test_copies_of_a_recording_are_held_out_together(tmp_path):
    for take in range(8):
        for copy in range(2):
            call = sweep(2_000 + 400 * take, 3_000 + 400 * take)
            write(tmp_path / ("odd" if take % 2 else "even") / f"{take}-{copy}.wav", scene(2, [(1, call)]))
    assert learn_recordings(tmp_path).provenance.held_out.accuracy < 0.7
