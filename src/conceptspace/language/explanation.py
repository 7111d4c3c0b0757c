"""Plain data about one case."""

from typing import Any

import msgspec

from conceptspace.concepts import Label


class Evidence(msgspec.Struct, frozen=True):
    """One dimension's part in a verdict."""

    dimension: str
    #: The case's cell, in the user's units.
    value: Any
    strength: float
    #: The nearest concept's usual range, or its commonest category twice.
    low: Any
    high: Any


class Explanation(msgspec.Struct, frozen=True):
    """A verdict with its reasons, strongest first. ``str()`` gives the sentence."""

    #: None when the status is ``unknown``.
    label: Label | None
    status: str
    nearest: Label
    membership: float
    probability: float
    novelty: float
    runner_up: Label | None
    because: tuple[Evidence, ...]
    but: tuple[Evidence, ...]
    sentence: str

    def __str__(self) -> str:
        return self.sentence
