"""Rules that turn concepts' scores into labels, probabilities and ties, one file for each."""

import functools
import importlib
import operator
import pkgutil
from typing import TYPE_CHECKING

from conceptspace.model.decisions.softmax import Decision

if TYPE_CHECKING:
    AnyDecision = Decision
else:
    for _module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{_module.name}")
    AnyDecision = functools.reduce(operator.or_, Decision.__subclasses__(), Decision)

__all__ = ["AnyDecision", "Decision"]
