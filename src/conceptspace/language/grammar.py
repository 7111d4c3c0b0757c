"""The little English that sentences need."""

from collections.abc import Iterable


def listed(phrases: Iterable[str], link: str = "and") -> str:
    """``a``, ``a and b``, ``a, b and c``. Empty phrases are skipped."""
    *most, last = [*filter(None, phrases)] or [""]
    return f"{', '.join(most)} {link} {last}" if most else last


def counted(count: int, noun: str) -> str:
    """``1 example``, ``1,200 examples``."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    """A share that is rounded to neither none nor all, unless it is so."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def stopped(text: str) -> str:
    """With a full stop, unless it ends in one, as "Alnus sp." does."""
    return text if text.endswith(".") else f"{text}."
