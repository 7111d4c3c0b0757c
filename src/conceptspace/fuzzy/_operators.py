"""What continuous sets, discrete sets and relations have in common."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from conceptspace._checks import choose
from conceptspace.fuzzy.hedges import Complement, Hedge, Modifier
from conceptspace.fuzzy.norms import Norm, t_conorm, t_norm

Kind = TypeVar("Kind")

DEFUZZIFIERS = ("centroid", "bisector", "mean_of_maxima", "smallest_of_maxima", "largest_of_maxima")

#: Degrees closer than this count as equal in the tests of shape.
DEGREE_TOLERANCE = 1e-12


class Operators(ABC, Generic[Kind]):
    """Pointwise logic. ``&``, ``|`` and ``~`` are the minimum, the maximum and 1 - a."""

    @abstractmethod
    def _combine(self, other: Any, norm: Norm) -> Kind: ...

    @abstractmethod
    def _modify(self, modifier: Modifier) -> Kind: ...

    def intersect(self, other: Kind, norm: str | Norm = "minimum") -> Kind:
        """Both, by a t-norm."""
        return self._combine(other, t_norm(norm))

    def union(self, other: Kind, norm: str | Norm = "maximum") -> Kind:
        """Either, by a t-conorm."""
        return self._combine(other, t_conorm(norm))

    def complement(self, name: str = "standard", parameter: float | None = None) -> Kind:
        """The opposite, by a :class:`Complement`."""
        return self._modify(Complement(name, parameter))

    def hedge(self, name: str | float) -> Kind:
        """The same, sharpened or softened by a :class:`Hedge`."""
        return self._modify(Hedge(name))

    def __and__(self, other: Kind) -> Kind:
        return self.intersect(other)

    def __or__(self, other: Kind) -> Kind:
        return self.union(other)

    def __invert__(self) -> Kind:
        return self.complement()


class SetOfValues(Operators[Kind]):
    """A fuzzy set of one variable. Each way to reduce it to a number gives NaN if it is empty."""

    @abstractmethod
    def core(self) -> list[Any]: ...

    @abstractmethod
    def is_subset(self, other: Kind) -> bool: ...

    @abstractmethod
    def _maxima(self) -> list[tuple[float, float]]:
        """The intervals on which the degree is highest, from left to right."""

    def is_normal(self) -> bool:
        """Whether some value has degree 1."""
        return bool(self.core())

    def __le__(self, other: Kind) -> bool:
        return self.is_subset(other)

    def mean_of_maxima(self) -> float:
        """The mean of the values of highest degree. Plateaus count by their length."""
        maxima = self._maxima()
        if len(maxima) == 1:
            return sum(maxima[0]) / 2
        lengths = [high - low for low, high in maxima]
        weights = lengths if any(lengths) else [1.0] * len(maxima)
        moment = sum(weight * sum(ends) / 2 for weight, ends in zip(weights, maxima, strict=True))
        return moment / sum(weights) if maxima else float("nan")

    def smallest_of_maxima(self) -> float:
        """The least value of highest degree."""
        return min((low for low, _ in self._maxima()), default=float("nan"))

    def largest_of_maxima(self) -> float:
        """The greatest value of highest degree."""
        return max((high for _, high in self._maxima()), default=float("nan"))

    def defuzzify(self, method: str = "centroid") -> float:
        """One number for the set, by a method named in ``DEFUZZIFIERS``."""
        return choose({name: getattr(self, name) for name in DEFUZZIFIERS}, method, "defuzzifier")()
