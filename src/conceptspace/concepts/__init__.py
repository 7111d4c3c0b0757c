"""Concepts, and what can be done with them."""

from conceptspace.concepts.concept import Concept, Label

__all__ = ["Concept", "Label"]
