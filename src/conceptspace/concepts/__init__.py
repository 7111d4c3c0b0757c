"""Concepts, and what can be done with them."""

from conceptspace.concepts.concept import Concept, Label
from conceptspace.concepts.written import write_concept, write_space

__all__ = ["Concept", "Label", "write_concept", "write_space"]
