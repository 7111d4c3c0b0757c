"""Named dimensions, and users' tables as points among them."""

from conceptspace.space.dimensions import Category, Circular, Dimension, Fuzzy, Linear
from conceptspace.space.space import Points, Space

__all__ = ["Category", "Circular", "Dimension", "Fuzzy", "Linear", "Points", "Space"]
