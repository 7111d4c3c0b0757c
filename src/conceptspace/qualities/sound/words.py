"""The qualities of a sound: their domains, names, units and comparatives."""

from typing import Any, NamedTuple

import msgspec

from conceptspace.language.vocabulary import Vocabulary
from conceptspace.qualities.sound.places import AXES
from conceptspace.qualities.sound.settings import USUAL_FRAME, AudioSettings


class Quality(NamedTuple):
    domain: str
    name: str
    unit: str
    #: The words for less and for more, if there are any.
    comparatives: tuple[str, ...]
    signed: bool


#: The bands of rates at which loudness and pitch fluctuate, in Hz at the usual frame.
RATES = (1, 3, 6, 12, 24, 48, 100)
PULSES = ("slow_beat", "beat", "fast_beat", "trill", "rattle", "buzz")
WAVERS = ("slow_swing", "swing", "fast_swing", "warble", "vibrato", "flutter")
REGISTERS = tuple(f"register_{number}" for number in range(1, 11))

_BY_DOMAIN: dict[str, dict[str, tuple[str, ...]]] = {
    "pitch": {
        "pitch": ("pitch", "Hz", "lower", "higher"),
        "lowest_pitch": ("lowest pitch", "Hz"),
        "highest_pitch": ("highest pitch", "Hz"),
        "pitch_range": ("pitch range", "octaves"),
        "band_bottom": ("bottom of the band", "Hz"),
        "band_top": ("top of the band", "Hz"),
        "band_span": ("span of the band", "octaves"),
        **dict.fromkeys(REGISTERS, ("share of sound near {}", "%")),
    },
    "tone": {
        "bandwidth": ("bandwidth", "Hz"),
        "noisiness": ("noise width", "Hz"),
        "purity": ("purity", "%", "harsher", "purer"),
        "overtones": ("share of overtones", "%"),
        "undertones": ("share of undertones", "%"),
        "ripple": ("spectral ripple", "%"),
        "steadiness": ("steadiness", "%", "less steady", "steadier"),
        "sustain": ("sustain", "%", "less sustained", "more sustained"),
        "roughness": ("roughness", "dB a frame", "smoother", "rougher"),
    },
    "notes": {
        "note_length": ("note length", "s"),
        "note_gap": ("gap between notes", "s"),
        "note_rate": ("note rate", "notes a second", "slower", "faster"),
        "note_count": ("note count", "notes"),
        "length_variety": ("variety of note length", "doublings"),
        "pitch_variety": ("variety of note pitch", "octaves"),
        "note_step": ("step between notes", "octaves"),
        "attack": ("place of the stress in a note", "%"),
        "fading": ("share of fading sound", "%"),
    },
    "contour": {
        "note_span": ("span of a note", "octaves"),
        "note_slope": ("rise within a note", "octaves"),
        "note_arch": ("arch of a note", "octaves"),
        "rising": ("share of rising pitch", "%"),
        "falling": ("share of falling pitch", "%"),
        "level": ("share of level pitch", "%"),
        "leaping": ("share of leaps", "%"),
        "sweep_speed": ("sweep speed", "octaves a second"),
        "sweep_direction": ("upward sweep", "%", "more falling", "more rising"),
        "smoothness": ("smoothness of glides", "%", "more jagged", "more gliding"),
        "drift": ("rise over the phrase", "octaves"),
        **dict.fromkeys(WAVERS, ("pitch wavering at {}", "dB")),
    },
    "rhythm": {
        **dict.fromkeys(PULSES, ("pulsing at {}", "dB")),
        "irregularity": ("irregularity", "doublings", "more regular", "less regular"),
        "repetition": ("repetition", "%", "less repetitive", "more repetitive"),
        "repeat_time": ("time to a repeat", "s"),
        "sameness": ("sameness", "%", "more varied", "more monotonous"),
        "fullness": ("fullness", "%", "sparser", "fuller"),
        "phrase_length": ("phrase length", "s"),
    },
}
_TERMS: dict[str, tuple[str, ...]] = {
    "pitch": ("low-pitched", "mid-pitched", "high-pitched"),
    "note_rate": ("slow", "moderately fast", "fast"),
    "purity": ("harsh", "fairly pure", "pure"),
}
_SIGNED = ("note_slope", "note_arch", "sweep_direction", "smoothness", "drift")

#: By column name, in the order of the columns.
QUALITIES = {
    column: Quality(domain, name, unit, tuple(comparatives), unit == "dB" or column in _SIGNED)
    for domain, entries in _BY_DOMAIN.items()
    for column, (name, unit, *comparatives) in entries.items()
}


def spectrum_vocabulary(settings: AudioSettings, with_places: bool) -> Vocabulary:
    """A spectrum is scaled to end at 1, and a place is a point on the unit sphere."""
    wholes: dict[str, tuple[str, ...]] = {"place": AXES} if with_places else {}
    return Vocabulary("sound", units={"spectrum": "Hz"}, factors={"spectrum": settings.high}, wholes=wholes)


def sound_vocabulary(
    settings: AudioSettings | None = None, words: Any = None, with_places: bool = False
) -> Vocabulary:
    """The words for what the settings measure. The user's ``words`` take precedence."""
    settings = settings or AudioSettings()
    if settings.measure == "spectrum":
        own = spectrum_vocabulary(settings, with_places)
    else:
        rates = [f"{rate * USUAL_FRAME / settings.frame:.3g}" for rate in RATES]
        bands = {
            name: f"{rates[k]}–{rates[k + 1]} Hz" for row in (PULSES, WAVERS) for k, name in enumerate(row)
        }
        for name, centre in zip(REGISTERS, settings.registers(len(REGISTERS)), strict=True):
            bands[name] = f"{float(f'{centre:.2g}'):g} Hz"
        own = Vocabulary(
            "sound",
            {column: quality.name.format(bands.get(column)) for column, quality in QUALITIES.items()},
            {column: quality.unit for column, quality in QUALITIES.items()},
            comparatives={
                c: (q.comparatives[0], q.comparatives[1]) for c, q in QUALITIES.items() if q.comparatives
            },
            terms=_TERMS,
            domains={domain: tuple(entries) for domain, entries in _BY_DOMAIN.items()},
        )
    given, unset = Vocabulary.read(words), Vocabulary()
    changes = {
        field: getattr(own, field) | value if isinstance(value, dict) and field != "domains" else value
        for field, value in msgspec.structs.asdict(given).items()
        if value != getattr(unset, field)
    }
    return own.replace(**changes)
