"""Numbers as people type them: decimal commas, thousands separators, minus signs and units."""

import math
import re
from collections import Counter

import polars as pl

UNITS = frozenset(
    """% ‰ $ € £ ¥ ° °C °F deg nm µm μm um mm cm m km in ft mm2 cm2 m2 mm² cm² m² ha µg μg mg g kg lb
    µl ml mL l L ms s sec min h days years yr Hz kHz dB ppm ppb mg/l mg/L mg/dl mg/dL g/l g/L mmol/l
    mmol/L m/s km/h mmHg kPa hPa bpm kcal kWh MB GB""".split()  # noqa: SIM905
)

#: A number whose one mark could be either a decimal mark or a thousands separator.
TWO_WAY = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"

_WITH_UNIT = r"^[-+]?([$€£¥])\s?[-+]?[0-9.,\s]+$|^[-+]?[0-9.,\s]*[0-9]\s?([^0-9\s.,]\S*)$"


def tidy(text: pl.Series) -> pl.Series:
    """Write digits, spaces and signs in their plain forms."""
    plain = text.str.replace_many(["−", "–", "’"], ["-", "-", "'"]).str.replace_all(r"\s", " ")
    wide = [chr(code + 0xFEE0) for code in b"0123456789+-.,"]
    plain = plain.str.replace_many(wide, list("0123456789+-.,"))
    return plain.str.replace(r"^\(([0-9.,' ]+)\)$|^([0-9.,' ]+)-$", "-${1}${2}")


def units_of(text: pl.Series) -> pl.Series:
    """The unit beside each number, or null."""
    unit = text.str.extract(_WITH_UNIT, 1).fill_null(text.str.extract(_WITH_UNIT, 2))
    return unit.set(~unit.is_in(list(UNITS)).fill_null(True), None)


def unit_in_name(name: str) -> str | None:
    """The unit that ends a column's name, as in ``length_mm`` or ``Mass (g)``."""
    last = re.split(r"[\s_(\[]", name.rstrip(")]"))[-1]
    return last if last in UNITS else None


def parse(text: pl.Series, decimal: str) -> pl.Series:
    """Read tidy text with the given decimal mark. Null where it is no finite number written that way."""
    group = "," if decimal == "." else "."
    whole = rf"[1-9][0-9]{{0,2}}([{group}' ][0-9]{{3}})+|[1-9][0-9]?(,[0-9]{{2}})+,[0-9]{{3}}|[0-9]*"
    valid = text.str.contains(rf"^[-+]?({whole})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?$")
    plain = text.str.replace_many([group, "'", " ", decimal], ["", "", "", "."])
    return finite(plain.cast(pl.Float64, strict=False).set(~valid.fill_null(False), None))


def with_decimal_commas(cells: pl.Series) -> pl.Series | None:
    """Quickly read a column that has no points, and a comma that cannot be a thousands separator."""
    head = cells.head(1000)
    shown = head.str.contains(",", literal=True) & ~head.str.contains(TWO_WAY)
    if not shown.any() or cells.str.contains(".", literal=True).any():
        return None
    return finite(cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))


def finite(values: pl.Series) -> pl.Series:
    """Blank out NaN and the infinities."""
    if math.isfinite(values.sum()):
        return values
    return values.set(~values.is_finite().fill_null(True), None)


def marks_shown(text: pl.Series) -> Counter[str]:
    """Count the cells that make sense with only one of the two decimal marks."""
    text = tidy(text).str.strip_chars(" %$€£¥")
    point, comma = parse(text, ".").is_not_null(), parse(text, ",").is_not_null()
    return Counter({".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())})


def clear_winner(votes: Counter[str]) -> str | None:
    """The choice that nearly all the evidence is for, so that a slip of the hand does not decide."""
    for choice, count in votes.most_common(1):
        if count > 0.8 * votes.total():
            return choice
    return None
