"""A radial basis function: a Gaussian bell of height 1."""

from conceptspace._typing import Floats
from conceptspace.regions.whitened import Whitened


class Radial(Whitened, tag="radial", frozen=True):
    """Degree exp(-|W (x - centre)|² / 2)."""

    def falloff(self, squares: Floats) -> Floats:
        return squares / -2
