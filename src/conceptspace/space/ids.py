"""Telling the columns that name or count rows from those that measure them."""

import re

import numpy as np

from conceptspace._typing import Floats, Ints

COUNTER = "it counts the rows"
OWN_TEXT = "nearly every row has its own text, as ids and comments do"
GROUPS = "it is an id that repeats, so rows that share it are held out together"

_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$|^(?i:id)[\W_]")
_SUBJECTS = "sample|specimen|subject|patient|participant|individual"
_SUBJECT_NAME = re.compile(rf"(?i)^({_SUBJECTS})([\W_]*(no|nr|number|code|name|#))?\.?$")
_SERIAL_NAME = re.compile(
    rf"(?i)^(index|idx|row|key|serial|case|record|{_SUBJECTS}|no|nr|#)\.?$|[\W_](no|nr|number|code|key|#)\.?$"
)
#: With fewer values, a column such as site_id is a category that new cases will share.
_LEAST_GROUPS = 10


def named_as_id(name: str) -> bool:
    """Whether a column's name says that it holds ids: ``id``, ``site_id``, ``PassengerId``."""
    return bool(_ID_NAME.search(name))


def may_name_groups(name: str) -> bool:
    """Whether a column's name says that it tells which individual a row came from."""
    return named_as_id(name) or bool(_SUBJECT_NAME.search(name))


def names_groups(codes: Ints, labels: Ints) -> bool:
    """Whether such a column has many individuals, some in several rows, and several to a concept."""
    if not _LEAST_GROUPS <= len(np.unique(codes)) < len(codes):
        return False
    return len(np.unique(codes * (labels.max() + 1) + labels)) >= 2 * len(np.unique(labels))


def names_its_rows(counts: Ints | Floats) -> bool:
    """Whether a text column whose distinct values occur ``counts`` times is an id or free text."""
    filled = int(counts.sum())
    if len(counts) == filled:
        return filled >= 5
    return len(counts) >= 20 and len(counts) > 0.4 * filled


def numbers_its_rows(name: str, numbers: Floats, saved_index: bool = False) -> str | None:
    """Why a column of numbers, given without its blanks, is an id; or None if it is not.

    ``saved_index`` says that it has no name, though other columns do.
    """
    if len(numbers) < 2 or any(np.any(part != np.floor(part)) for part in (numbers[:100], numbers)):
        return None
    by_one = np.mean(np.diff(numbers) == 1)
    named = saved_index or named_as_id(name) or bool(_SERIAL_NAME.search(name))
    # A count may start again in each group; a few rows may count up by chance.
    if (by_one == 1 and (named or len(numbers) >= 8)) or (by_one >= 0.8 and len(numbers) >= 20):
        return COUNTER
    shuffled = len(numbers) >= 20 and np.ptp(numbers) == len(numbers) - 1
    if (shuffled or saved_index or (named and len(numbers) >= 5)) and len(np.unique(numbers)) == len(numbers):
        return "it is an id: every row has its own number"
    return None
