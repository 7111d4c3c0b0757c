import sys

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sounds import RATE, falling, rising, scene, sweep, trill, write, write_chirps

import conceptspace as cs
from conceptspace.learn.sound_qualities import SoundQualities
from conceptspace.qualities.sound.decoding import UnreadableError, open_sound, read_power
from conceptspace.qualities.sound.files import find_recordings
from conceptspace.qualities.sound.listening import listen, spectrogram
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.windows import _summits
from conceptspace.qualities.sound.words import sound_vocabulary


@pytest.fixture
def measured(tmp_path):
    def measured(call, rate=RATE, seconds=4, **settings):
        path = write(tmp_path / "x.wav", scene(seconds, [(seconds / 4, call)], rate), rate)
        heard = listen(path, AudioSettings(**settings))
        return heard.foreground().rows().median().row(0, named=True)

    return measured


def test_a_chirp_measures_as_it_was_made(measured):
    up, down = measured(rising()), measured(falling())
    expected = {"pitch": 3_000, "lowest_pitch": 2_200, "highest_pitch": 3_800, "note_length": 0.3}
    expected |= {"phrase_length": 0.3, "note_count": 1, "note_slope": 1, "sweep_speed": 1 / 0.3}
    assert {name: up[name] for name in expected} == pytest.approx(expected, rel=0.06)
    assert up["rising"] > 90 < down["falling"]
    assert down["note_slope"] == pytest.approx(-1, rel=0.06)


@pytest.mark.parametrize("rate", [4, 9, 20])
def test_a_trill_measures_as_it_was_made(measured, rate):
    found = measured(trill(5_000, rate, 2.0))
    assert found["note_rate"] == pytest.approx(rate, rel=0.03)
    assert found["note_length"] == pytest.approx(0.5 / rate, abs=0.012)
    assert found["pitch"] == pytest.approx(5_000, abs=10)


def test_harmonics_are_less_pure_than_a_whistle(measured):
    whistle, stack = (measured(sum(sweep(k * 900, k * 900) for k in range(1, n)) / n) for n in (2, 7))
    assert whistle["purity"] > 90 > 40 > stack["purity"]


@pytest.mark.parametrize(("pitch", "rate", "seconds"), [(45_000, 250_000, 0.02), (40, 1_000, 3.0)])
def test_the_time_scale_follows_the_band(measured, pitch, rate, seconds):
    call = sweep(pitch, pitch, seconds, rate)
    found = measured(call, rate, 20 * seconds, low=pitch / 3, high=pitch * 2.5)
    assert found["pitch"] == pytest.approx(pitch, rel=0.02)
    assert found["phrase_length"] == pytest.approx(seconds, rel=0.2)


@pytest.mark.parametrize("rate", [8_000, 22_050, 44_100])
def test_streamed_spectra_match_the_definition(tmp_path, rate):
    path = write(
        tmp_path / "x.wav", np.c_[scene(12, rate=rate, noise=0.1), scene(12, rate=rate, seed=1)], rate
    )
    samples, settings, length = soundfile.read(path)[0], AudioSettings(high=3_000), round(rate / 100)
    with open_sound(path, settings) as sound:
        power = read_power(sound, settings, 7, sound.n_hops(settings))
    taper = np.sin(np.pi * (np.arange(length) + 0.5) / length)[:, None] ** 2 * 4 / length
    frames = [samples[int((7 + at) * rate * 0.005) :][:length] * taper for at in range(len(power))]
    expected = (np.abs(np.fft.rfft(frames, axis=1)) ** 2).sum(axis=2)[:, :31]
    np.testing.assert_allclose(power, expected, rtol=1e-3, atol=1e-8)


@given(st.lists(st.integers(0, 50), max_size=40, unique=True), st.integers(1, 6))
def test_summits_are_the_greatest_within_reach(levels, reach):
    expected = [
        0 < level == max(levels[max(at - reach, 0) : at + reach + 1]) for at, level in enumerate(levels)
    ]
    assert _summits(np.array(levels, float), reach).tolist() == expected


def test_threads_do_not_change_what_is_heard(tmp_path):
    path = write(
        tmp_path / "x.flac", scene(400, [(t, rising(9_000)) for t in range(5, 400, 9)], 9_000), 9_000
    )
    one, two = (listen(path, n_jobs=n) for n in (1, 2))
    assert len(one) == 44
    assert one.duration == pytest.approx(400)
    np.testing.assert_array_equal(one.values, two.values)


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg", "mp3"])
def test_half_a_file_is_refused(tmp_path, suffix):
    path = write(tmp_path / f"x.{suffix}", scene(6, noise=0.1))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UnreadableError, match=r"cut short|cannot be decoded"):
        listen(path)


def test_odd_samples(tmp_path):
    with pytest.raises(UnreadableError, match="not finite"):
        listen(write(tmp_path / "x.wav", scene(1, [(0.5, [np.nan])]), subtype="FLOAT"))
    for samples in (np.ones(3) / 2, np.ones(RATE) / 2, scene(0.012, noise=0.1)):
        assert not len(listen(write(tmp_path / "x.wav", samples)))


def test_the_fuzzy_spectrum_and_the_spectrogram(tmp_path):
    path = write(tmp_path / "x.wav", scene(3, [(1, rising())]))
    number = listen(path, AudioSettings(0, 18_000, measure="spectrum")).fuzzy_spectrum()
    assert np.array(number.cut(0.5)) * 18_000 == pytest.approx([2_000, 4_000], abs=100)
    times, frequencies, amplitude = spectrogram(path, start=0.5, end=2)
    assert frequencies[amplitude[np.searchsorted(times, 1.15)].argmax()] == 3_000
    assert (amplitude[times < 0.9] > 0).mean() < 0.01


@pytest.mark.skipif(sys.platform == "win32", reason="Making links needs a privilege.")
def test_folders_are_searched_through_links_but_not_in_circles(tmp_path):
    write(tmp_path / "birds/wren/2024/a.wav", scene(0.1))
    write(tmp_path / "elsewhere/b.wav", scene(0.1))
    (tmp_path / "birds/tit").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "birds/wren/again").symlink_to(tmp_path / "birds")
    found = [(r.name, r.label) for r in find_recordings(tmp_path / "birds")]
    assert found == [("tit/b.wav", "tit"), ("wren/2024/a.wav", "wren")]


def test_users_words_take_precedence():
    words = sound_vocabulary(words={"noun": "song", "names": {"pitch": "Tonhöhe"}})
    assert (words.noun, words.name("pitch"), words.name("trill")) == (
        "song",
        "Tonhöhe",
        "pulsing at 12–24 Hz",
    )
    assert list(words.domains) == ["pitch", "tone", "notes", "contour", "rhythm"]


def test_the_transformer_in_a_pipeline(tmp_path):
    paths = sorted(write_chirps(tmp_path).glob("*/*.wav"))
    labels, qualities = [path.parent.name for path in paths], SoundQualities().set_output(transform="pandas")
    pipeline = make_pipeline(qualities, cs.ConceptClassifier(words=qualities.vocabulary()))
    assert pipeline.fit(paths[1:-1], labels[1:-1]).predict(paths).tolist() == labels
    assert qualities.windows(paths[:2])["recording"].to_list() == [0, 1]
    assert qualities.transform([write(tmp_path / "quiet.wav", scene(1))]).isna().all(axis=None)
    with pytest.raises(cs.InputError, match="paths"):
        qualities.transform(np.ones((3, 2)))
