"""The shapes that concepts are made of, one file for each kind."""

import functools
import importlib
import operator
import pkgutil
from typing import TYPE_CHECKING

from conceptspace.regions.base import Region

if TYPE_CHECKING:
    AnyRegion = Region
else:
    for _module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{_module.name}")
    AnyRegion = functools.reduce(operator.or_, Region.__subclasses__())

__all__ = ["AnyRegion", "Region"]
