"""When two pieces of users' text mean the same."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence

from conceptspace.errors import InputError


def fold(text: str) -> str:
    """The key under which spellings that differ only by case, spaces or letter width meet."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def find_name(wanted: str, names: Iterable[str], what: str = "column") -> str:
    """Return the one of ``names`` that ``wanted`` means, or raise an error that offers the nearest."""
    names = list(names)
    if wanted in names:
        return wanted
    alike = [name for name in names if fold(name) == fold(wanted)]
    if len(alike) == 1:
        return alike[0]
    raise InputError(f"There is no {what} {wanted!r}. {hint(wanted, names, names)}")


def hint(wanted: str, candidates: Sequence[str], names: Sequence[str]) -> str:
    """The candidates that may have been meant, or else all the names."""
    alike = [name for name in candidates if fold(name) == fold(wanted)]
    if nearest := alike or difflib.get_close_matches(wanted, candidates, n=1):
        return f"Did you mean {' or '.join(map(repr, nearest))}?"
    return f"There are: {', '.join(map(repr, names[:12]))}{', …' if len(names) > 12 else '.'}"
