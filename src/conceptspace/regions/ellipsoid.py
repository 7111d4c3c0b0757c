"""An ellipsoid: one prototype, with the spread and correlations of the examples around it."""

import numpy as np

from conceptspace._checks import require_positive
from conceptspace._typing import Floats
from conceptspace.regions.whitened import Whitened
from conceptspace.space import Space


class Ellipsoid(Whitened, tag="ellipsoid", frozen=True):
    """Degree (1 + |W (x - centre)|² / tail) ^ -((tail + axes) / 2): a bell with heavy tails."""

    tail: float

    def check(self, space: Space) -> None:
        super().check(space)
        require_positive(self.tail, "ellipsoid's tail")

    def batch_key(self) -> object:
        return self.axes.tobytes(), self.tail

    def falloff(self, squares: Floats) -> Floats:
        return np.log1p(squares / self.tail) * (-(self.tail + len(self.axes)) / 2)
