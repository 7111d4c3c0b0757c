"""T-norms (fuzzy "and") and t-conorms (fuzzy "or") on arrays of degrees.

They are inner loops, so they take the degrees to lie in [0, 1] without checking. NaN stays NaN.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from conceptspace._checks import choose, floats
from conceptspace._typing import Floats
from conceptspace.errors import InputError


@dataclass(frozen=True, repr=False)
class Norm:
    """A commutative, associative and monotone operation on degrees.

    ``identity`` is 1 for a t-norm and 0 for a t-conorm. ``slope(a, b)`` is the derivative by ``a``, or
    None if the norm is not continuous. ``dual_name`` names its De Morgan dual under ``1 - a``.
    """

    name: str
    dual_name: str
    identity: float
    function: Callable[[Floats, Floats], Floats]
    slope: Callable[[Floats, Floats], Floats] | None

    def __call__(self, a: ArrayLike, b: ArrayLike) -> Floats:
        return self.function(floats(a, "Degrees"), floats(b, "Degrees"))[()]

    def reduce(self, degrees: ArrayLike, axis: int = -1) -> Floats:
        """Combine all degrees along ``axis``. No degrees at all give the identity."""
        layers = np.moveaxis(floats(degrees, "Degrees"), axis, 0)
        if len(layers) == 0:
            return np.full(layers.shape[1:], self.identity)[()]
        # Folding in half takes log(n) array operations, so a long axis costs no Python loop.
        leftovers: list[Floats] = []
        while len(layers) > 1:
            half = len(layers) // 2
            leftovers.extend(layers[2 * half :])
            layers = self.function(layers[:half], layers[half : 2 * half])
        return functools.reduce(self, leftovers, layers[0].copy())

    def partials(self, a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
        """The derivatives by ``a`` and by ``b``. At a kink, the mean of the two sides."""
        if self.slope is None:
            raise InputError(f"The {self.name} norm is not continuous, so it has no derivatives.")
        a, b = np.broadcast_arrays(floats(a, "Degrees"), floats(b, "Degrees"))
        blank = np.isnan(a + b)
        return np.where(blank, np.nan, self.slope(a, b))[()], np.where(blank, np.nan, self.slope(b, a))[()]

    @property
    def dual(self) -> "Norm":
        """The norm S with S(a, b) = 1 - T(1 - a, 1 - b)."""
        return t_conorm(self.dual_name) if self.identity else t_norm(self.dual_name)

    def __repr__(self) -> str:
        return f"{'t_norm' if self.identity else 't_conorm'}({self.name!r})"


def _bounded_product(a: Floats, b: Floats) -> Floats:
    # Unlike a + b - 1, this order of operations returns a exactly when b is 1.
    return np.maximum(0.0, np.minimum(a, b) - (1 - np.maximum(a, b)))


def _drastic_product(a: Floats, b: Floats) -> Floats:
    return np.where(np.maximum(a, b) < 1, 0.0, np.minimum(a, b))


def _algebraic_sum(a: Floats, b: Floats) -> Floats:
    larger = np.maximum(a, b)
    return larger + np.minimum(a, b) * (1 - larger)


def _bounded_sum(a: Floats, b: Floats) -> Floats:
    return np.minimum(1.0, a + b)


def _drastic_sum(a: Floats, b: Floats) -> Floats:
    return np.where(np.minimum(a, b) > 0, 1.0, np.maximum(a, b))


def _minimum_slope(a: Floats, b: Floats) -> Floats:
    return np.heaviside(b - a, 0.5)


def _product_slope(a: Floats, b: Floats) -> Floats:
    return b


def _bounded_product_slope(a: Floats, b: Floats) -> Floats:
    return np.heaviside(a + b - 1, 0.5)


def _maximum_slope(a: Floats, b: Floats) -> Floats:
    return np.heaviside(a - b, 0.5)


def _algebraic_sum_slope(a: Floats, b: Floats) -> Floats:
    return 1 - b


def _bounded_sum_slope(a: Floats, b: Floats) -> Floats:
    return np.heaviside(1 - (a + b), 0.5)


def _by_name(*norms: Norm) -> MappingProxyType[str, Norm]:
    return MappingProxyType({norm.name: norm for norm in norms})


T_NORMS = _by_name(
    Norm("minimum", "maximum", 1.0, np.minimum, _minimum_slope),
    Norm("product", "algebraic", 1.0, np.multiply, _product_slope),
    Norm("bounded", "bounded", 1.0, _bounded_product, _bounded_product_slope),
    Norm("drastic", "drastic", 1.0, _drastic_product, None),
)
T_CONORMS = _by_name(
    Norm("maximum", "minimum", 0.0, np.maximum, _maximum_slope),
    Norm("algebraic", "product", 0.0, _algebraic_sum, _algebraic_sum_slope),
    Norm("bounded", "bounded", 0.0, _bounded_sum, _bounded_sum_slope),
    Norm("drastic", "drastic", 0.0, _drastic_sum, None),
)


def t_norm(name: str | Norm = "minimum") -> Norm:
    """``minimum``, ``product`` (ab), ``bounded`` (Łukasiewicz: max(0, a + b - 1)) or ``drastic``."""
    return name if isinstance(name, Norm) and name.identity == 1 else choose(T_NORMS, name, "t-norm")


def t_conorm(name: str | Norm = "maximum") -> Norm:
    """``maximum``, ``algebraic`` (a + b - ab), ``bounded`` (Łukasiewicz: min(1, a + b)) or ``drastic``."""
    return name if isinstance(name, Norm) and name.identity == 0 else choose(T_CONORMS, name, "t-conorm")
