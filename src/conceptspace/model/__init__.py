"""The one model behind every method, and its file."""

from conceptspace.model.file import load
from conceptspace.model.model import ConceptModel

__all__ = ["ConceptModel", "load"]
