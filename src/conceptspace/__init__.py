"""Learn concepts from examples, classify new cases, and say why in your own words and units."""

import importlib
from typing import Any

# Names load on first use, so that the command line does not wait for what it does not need.
_HOMES = {
    "AudioSettings": "qualities.sound.settings",
    "Concept": "concepts",
    "ConceptClassifier": "learn.classifier",
    "ConceptModel": "model",
    "DomainClassifier": "learn.domain_classifier",
    "DomainSpace": "learn.domains.view",
    "Evidence": "language.explanation",
    "Explanation": "language.explanation",
    "Explanations": "language.explanation",
    "FuzzyCMeans": "learn.cmeans",
    "FuzzyNumber": "fuzzy",
    "HyperboxClassifier": "learn.hyperbox_classifier",
    "HyperboxClustering": "learn.hyperbox_clustering",
    "InputError": "errors",
    "LogicTensorClassifier": "learn.logic_tensor",
    "PotentialClassifier": "learn.potential",
    "Region": "regions",
    "Relations": "model.relations",
    "SeriesQualities": "learn.series_qualities",
    "SoundQualities": "learn.sound_qualities",
    "Space": "space",
    "Vocabulary": "language.vocabulary",
    "audit": "learn.audit",
    "classify_recordings": "model.recordings",
    "learn_recordings": "learn.recordings",
    "load": "model",
    "scan_recordings": "model.scanning",
    "write_concept": "concepts",
    "write_space": "concepts",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "fuzzy":
        return importlib.import_module(f"{__name__}.fuzzy")
    if name == "plot":
        return importlib.import_module(f"{__name__}.report.plot")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
