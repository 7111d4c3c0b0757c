"""Dates as people type them. Times with an offset become UTC."""

from collections import Counter

import polars as pl

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: str(number) for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_TIME = (
    r"(?:[t, ]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?<sign>[-+])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?)?$"
)
_DAY = r"^(?<year>\d{4})[-/.](?<month>\d\d?|[a-z]{3,9})[-/.](?<day>\d\d?)"

#: Each rewrites one way of spelling a day as year-month-day.
_NAMED_MONTH = (
    (r"^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})[-/ .,]*(\d{4}|\d\d)\b", "${3}-${2}-${1}"),
    (r"^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b", "${3}-${1}-${2}"),
    (r"^(\d{4})-(\d\d)$", "${1}-${2}-1"),
)
_SERIAL_OF_1970 = 25_569
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b"


def parse(text: pl.Series, order: str) -> pl.Series:
    """Read dates, taking those that end in the year as ``dmy`` or ``mdy``. Null where there is none."""
    cell = pl.col("cell").str.to_lowercase()
    cell = cell.str.replace(_YEAR_LAST, "${3}-${2}-${1}" if order == "dmy" else "${3}-${1}-${2}")
    for pattern, rewritten in _NAMED_MONTH:
        cell = cell.str.replace(pattern, rewritten)
    # Two-digit years turn over at 1969, as in POSIX.
    cell = cell.str.replace(r"^(69|[7-9]\d)-", "19${1}-").str.replace(r"^(\d\d)-", "20${1}-")
    parts = text.to_frame("cell").select(cell.str.extract_groups(_DAY + _TIME)).unnest("cell")

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    day = pl.concat_str("year", pl.col("month").replace(_MONTH_NUMBERS), "day", separator="-")
    afternoon = 12 * (pl.col("half") == "pm").cast(pl.Float64)
    hour = (number("hour") % 12 + afternoon).fill_null(number("hour"))
    zone = (60 * number("zone_hour") + number("zone_minute")) * pl.when(sign="-").then(-1).otherwise(1)
    seconds = 60 * (60 * hour + number("minute") - zone) + number("second")
    moment = day.str.to_datetime("%Y-%m-%d", strict=False, time_unit="us") + pl.duration(
        microseconds=(1e6 * seconds).round().cast(pl.Int64)
    )
    on_the_clock = (number("hour") <= 24) & (number("minute") < 60) & (number("second") < 61)
    return parts.select(pl.when(on_the_clock).then(moment).alias(text.name)).to_series()


def from_serials(text: pl.Series) -> pl.Series:
    """Read a spreadsheet's day counts, from 1954 to 2064. Null for anything else."""
    days = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    days = days.set(~days.is_between(20_000, 60_000).fill_null(True), None)
    seconds = ((days - _SERIAL_OF_1970) * 86_400).round().cast(pl.Int64)
    return (seconds * 1_000_000).cast(pl.Datetime("us"))


def could_be_dates(text: pl.Series) -> pl.Series:
    """A quick test that every date passes. Short dotted numbers such as 1.2.10 are versions or codes."""
    shaped = text.str.contains(r"\d[-/. ]*(\d\d?[-/.]|[A-Za-z]{3,9}[-/ .,]*)\d\d?|\d,? \d{4}|^\d{4}-\d\d$")
    return shaped & ~text.str.contains(r"^(\d\.\d\d?|\d\d?\.\d)\.\d\d$")


def orders_shown(text: pl.Series) -> Counter[str]:
    """Count the cells that are dates in only one order. Dotted dates always put the day first."""
    text = text.filter(text.str.contains(_YEAR_LAST))
    if text.is_empty():
        return Counter()
    day_first, month_first = parse(text, "dmy").is_not_null(), parse(text, "mdy").is_not_null()
    votes = Counter(dmy=int((day_first & ~month_first).sum()), mdy=int((month_first & ~day_first).sum()))
    return +votes or Counter(dmy=int(text.str.contains(r"^\d+\.").sum()))
