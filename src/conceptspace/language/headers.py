"""What a column's header tells: a readable name, a unit, and the adjectives that suit it."""

import re

_LENGTH = "length|width|height|depth|diameter|radius|distance|elevation|altitude|thickness|span|perimeter"
_TIME = "time|duration|period|interval|delay|latency|gap|age"

#: Endings that can only be units, and how each is written.
_UNITS = (
    {unit.lower(): unit for unit in re.split(" ", "nm mm cm km ft mg kg ms Hz kHz MHz dB kPa hPa mmHg mV")}
    | {unit: unit for unit in ("ppm", "ppb", "bpm", "rpm", "mph", "kcal", "mmol", "lb", "lbs", "oz")}
    | {unit: unit for unit in ("years", "months", "weeks", "days", "hours", "minutes", "seconds")}
    | {"um": "µm", "ug": "µg", "ul": "µL", "ml": "mL", "kmh": "km/h", "sec": "s", "yr": "years"}
    | {"mm2": "mm²", "cm2": "cm²", "km2": "km²", "mm3": "mm³", "cm3": "cm³", "degc": "°C", "celsius": "°C"}
    | {"pct": "%", "percent": "%", "%": "%", "deg": "°", "degrees": "°"}
    | {"mg l": "mg/L", "mg dl": "mg/dL", "mg kg": "mg/kg", "mmol l": "mmol/L", "g cm3": "g/cm³"}
    | {"km h": "km/h", "deg c": "°C"}
)
#: Endings that are units only after the right quantity: ``mass_g`` is in grams, and ``colour_g`` is green.
_DOUBTFUL_UNITS = {
    "g": ("g", "mass|weight"),
    "m": ("m", _LENGTH),
    "in": ("in", _LENGTH),
    "m2": ("m²", "area"),
    "ha": ("ha", "area"),
    "m3": ("m³", "volume"),
    "l": ("L", "volume"),
    "s": ("s", _TIME),
    "min": ("min", "time|duration"),
    "h": ("h", _TIME),
    "c": ("°C", "temp|temperature"),
    "f": ("°F", "temp|temperature"),
    "k": ("K", "temp|temperature"),
    "m s": ("m/s", "speed|velocity"),
}
_BRACKETED = re.compile(r"(.*\S)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")
_UNIT_SIGNS = re.compile(r"[/%‰°µμ²³^]|^per\b")
_WORD_BREAKS = re.compile(r"[\s_]+|(?<=[A-Za-z]{2})[.-](?=[A-Za-z])|(?<=[a-z]{2})(?=[A-Z][a-z])")
_LINKS = ("of", "per", "in", "on", "to", "at", "since", "for")

_ADJECTIVES = {
    "length|duration|distance|time|interval|period|delay|latency|gap": ("short", "long"),
    "width|depth|height|thickness|diameter|radius|perimeter|area|size|volume|span|angle": ("small", "large"),
    "age": ("young", "old"),
    "year|month|date|day|hour": ("early", "late"),
}


def read_header(header: str) -> tuple[str, str]:
    """The name and the unit, which may be empty: ``body_mass_g`` and ``Body Mass (g)`` give the same."""
    stem, unit = header.strip(), ""
    if bracketed := _BRACKETED.fullmatch(stem):
        inside = bracketed[2]
        if inside.lower() in _UNITS.keys() | _DOUBTFUL_UNITS.keys() or _UNIT_SIGNS.search(inside):
            stem, unit = bracketed[1], _UNITS.get(inside, inside)
    words = [word for word in _WORD_BREAKS.split(stem) if word]
    if not unit:
        words, unit = _split_unit(words)
    # Symbols such as Na, pH and BMI keep their capitals, unless the whole header shouts.
    if "".join(words).isupper() and any(re.fullmatch("[A-Z]{6,}", word) for word in words):
        words = [word.lower() if len(word) > 2 or word == "OF" else word for word in words]
    plain = (word.lower() if re.fullmatch(r"[A-Z][a-z]{2,}\d*|Of|To", word) else word for word in words)
    return " ".join(plain) or header, unit


def _split_unit(words: list[str]) -> tuple[list[str], str]:
    for count in (3, 2, 1):
        stem, ending = words[:-count], " ".join(words[-count:]).lower().replace(" per ", " ")
        if len(stem) > 1 and stem[-1].lower() == "in":
            stem = stem[:-1]
        if not stem or stem[-1].lower() in _LINKS:
            continue
        if ending in _UNITS:
            return stem, _UNITS[ending]
        if ending in _DOUBTFUL_UNITS:
            unit, quantities = _DOUBTFUL_UNITS[ending]
            if any(re.fullmatch(quantities, word.lower()) for word in stem):
                return stem, unit
    return words, ""


def adjectives(name: str) -> tuple[str, str]:
    """The words for little and much of a quantity: a length is short or long, and most are low or high."""
    head = re.split(r" (?:of|per) ", name.lower())[0].rsplit(" ", 1)[-1]
    return next((pair for heads, pair in _ADJECTIVES.items() if re.fullmatch(heads, head)), ("low", "high"))


def comparative(adjective: str) -> str:
    """For the words that ``adjectives`` gives."""
    return re.sub("e$", "", re.sub("y$", "i", adjective)) + "er"
