"""The methods that learn from labels, and their estimators."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

import conceptspace
from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.qualities.sound.settings import AudioSettings


class Method(StrEnum):
    concepts = "concepts"
    potential = "potential"
    domains = "domains"
    hyperbox = "hyperbox"
    logic = "logic"


MethodOption = Annotated[Method, typer.Option(help="How to learn.")]

_ESTIMATORS = {
    Method.concepts: "ConceptClassifier",
    Method.potential: "PotentialClassifier",
    Method.domains: "DomainClassifier",
    Method.hyperbox: "HyperboxClassifier",
    Method.logic: "LogicTensorClassifier",
}


def for_table(
    method: Method, settings: dict[str, Any], circular: list[str] | None, weight: str | None
) -> Any:
    if method == Method.hyperbox:
        options.refuse("the other methods", weight=weight)
    return getattr(conceptspace, _ESTIMATORS[method])(circular=options.periods(circular), **settings)


def for_recordings(method: Method, settings: dict[str, Any]) -> tuple[Any, "AudioSettings"]:
    """The estimator, and how it usually listens."""
    from conceptspace.learn.recordings import PAPER_SETTINGS, UNKNOWN_RATE
    from conceptspace.qualities.sound.settings import AudioSettings

    make, settings = getattr(conceptspace, _ESTIMATORS[method]), {"unknown_rate": UNKNOWN_RATE} | settings
    if method == Method.potential:
        return make.paper(**settings), PAPER_SETTINGS
    return make(**settings), AudioSettings()
