"""The shapes that concepts are made of, one file for each kind."""

from typing import TYPE_CHECKING

from conceptspace.regions.base import Region
from conceptspace.regions.centre import Centre
from conceptspace.regions.cuboids import Cuboids
from conceptspace.regions.ellipsoid import Ellipsoid
from conceptspace.regions.fuzzy_masses import FuzzyMasses
from conceptspace.regions.hull import Hull
from conceptspace.regions.hyperbox import Hyperboxes
from conceptspace.regions.interactions import Interactions
from conceptspace.regions.masses import Masses
from conceptspace.regions.profile import Profile
from conceptspace.regions.radial import Radial
from conceptspace.regions.tensor import Tensor

if TYPE_CHECKING:
    AnyRegion = Region
else:
    # The kinds that a model file may hold.
    AnyRegion = (
        Centre
        | Cuboids
        | Ellipsoid
        | FuzzyMasses
        | Hull
        | Hyperboxes
        | Interactions
        | Masses
        | Profile
        | Radial
        | Tensor
    )

__all__ = ["AnyRegion", "Region"]
