"""The shapes built on quadratic forms: RBF, convex and original.

They are trained in a basis that undoes the concepts' pooled correlations. Each form is the sum of a part
that all concepts share and a smaller part of the concept's own.
"""

from collections.abc import Callable

import numpy as np

from conceptspace._typing import Floats
from conceptspace.learn.extents import linked_axes
from conceptspace.learn.tensor.shape import Backward, Parameter, Shape, Values, field_centres, nearest_field
from conceptspace.learn.training import Training
from conceptspace.regions import Region
from conceptspace.regions.radial import Radial
from conceptspace.regions.tensor import Tensor, log_sigmoid
from conceptspace.space import Points


class _Quadric(Shape):
    """Each field has a level that depends on the offset d of a point from the field's centre."""

    def __init__(self, training: Training, n_fields: int, rng: np.random.Generator) -> None:
        self.axes = linked_axes(training)
        rows, size = self.coordinates(training.points), len(self.axes)
        self._means = field_centres(rows, training, 1, rng)[:, 0]
        offsets = rows - self._means[training.labels]
        freedom = len(training) - training.n_concepts
        covariance = ((offsets.T * training.weights) @ offsets + size * np.eye(size)) / (freedom + size)
        # Lower triangular, so that its product with another such matrix is too.
        self._basis = np.linalg.inv(np.linalg.cholesky(covariance + 0.05 * np.eye(size)))
        self._centres = field_centres(rows @ self._basis.T, training, n_fields, rng)
        self._lower = np.tri(size)
        self.parameters = self._parameters(*self._centres.shape)

    def _parameters(self, n_concepts: int, n_fields: int, size: int) -> dict[str, Parameter]:
        raise NotImplementedError

    def inputs(self, points: Points) -> Floats:
        return self._basis.astype(np.float32) @ super().inputs(points)

    def _tensors(self, values: Values, quadratic: Floats, linear: Floats, level: Floats) -> list[Tensor]:
        """Regions from each field's x' quadratic x + linear · x + level, given in the training basis."""
        tensors = []
        for k, mean in enumerate(self._means):
            origin, size = self._basis @ mean, len(mean)
            slope = linear[k] + (quadratic[k] + quadratic[k].mT) @ origin
            forms = np.zeros((len(slope), size + 1, size + 1))
            forms[:, 0, 0] = level[k] + (linear[k] + quadratic[k] @ origin) @ origin
            forms[:, 0, 1:] = slope @ self._basis
            forms[:, 1:, 1:] = self._basis.T @ quadratic[k] @ self._basis
            upper = np.triu(forms) + np.tril(forms, -1).mT
            tensors.append(Tensor(self.axes, mean, upper, np.exp(values["gain"][k])))
        return tensors


class Bells(_Quadric):
    """RBF: the highest of exp(-|A (x - centre)|² / 2), with A lower triangular and of full rank."""

    def _parameters(self, n_concepts: int, n_fields: int, size: int) -> dict[str, Parameter]:
        self.sharpness = size / 2
        diagonal, below = np.eye(size), np.tri(size, k=-1) / np.sqrt(size)
        return {
            "centre": Parameter(self._centres, 0.3),
            "shared": Parameter(np.zeros((size, size)), 0.3 * diagonal + 0.3 * below),
            "own": Parameter(np.zeros((n_concepts, n_fields, size, size)), 0.15 * diagonal + 0.15 * below),
        }

    def forward(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        squares, onward = self._squares(values, inputs)
        least, shares = nearest_field(squares)
        return least / -2, lambda upstream: onward(upstream[:, None] * shares / -2)

    def regions(self, values: Values) -> list[tuple[Region, ...]]:
        centres = values["centre"] @ np.linalg.inv(self._basis).T
        whitenings = np.tril(self._factors(values) @ self._basis)
        return [
            tuple(Radial(self.axes, *field) for field in zip(*fields, strict=True))
            for fields in zip(centres, whitenings, strict=True)
        ]

    def _factors(self, values: Values) -> Floats:
        """A: (concepts, fields, axes, axes). Its diagonal is learnt as a logarithm."""
        factors, at = (values["shared"] + values["own"]) * self._lower, np.arange(len(self.axes))
        factors[..., at, at] = np.exp(factors[..., at, at])
        return factors / np.sqrt(len(at))

    def _squares(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        """|A (x - centre)|²: (concepts, fields, rows)."""
        factors, centres, size = self._factors(values), values["centre"][..., None], len(inputs)
        images = (factors.reshape(-1, size).astype(inputs.dtype) @ inputs).reshape(*factors.shape[:3], -1)
        images -= (factors @ centres).astype(inputs.dtype)

        def backward(upstream: Floats) -> Values:
            pulls = images * (2 * upstream[:, :, None]).astype(inputs.dtype)
            totals, at = pulls.sum(axis=3, keepdims=True), np.arange(size)
            slopes = (pulls.reshape(-1, inputs.shape[1]) @ inputs.T).reshape(factors.shape)
            slopes = (slopes - totals * centres.mT) * (self._lower / np.sqrt(size))
            slopes[..., at, at] *= factors[..., at, at] * np.sqrt(size)
            return {
                "centre": -(factors.mT @ totals)[..., 0],
                "shared": slopes.sum(axis=(0, 1)),
                "own": slopes,
            }

        return np.einsum("kfar,kfar->kfr", images, images), backward


class Convex(Bells):
    """sigmoid(Σ u tanh(level - |A (x - centre)|² / 4)). Every u is positive, so one field is convex."""

    def _parameters(self, n_concepts: int, n_fields: int, size: int) -> dict[str, Parameter]:
        parameters = super()._parameters(n_concepts, n_fields, size)
        self.sharpness = size / 4
        return parameters | _head(n_concepts, n_fields)

    def forward(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        squares, onward = self._squares(values, inputs)
        return _squashed(values, squares / -4, lambda upstream: onward(upstream / -4))

    def regions(self, values: Values) -> list[tuple[Region, ...]]:
        factors, centres = self._factors(values), values["centre"]
        quadratic = factors.mT @ factors / -4
        pull = (quadratic @ centres[..., None])[..., 0]
        level = values["level"] + (pull * centres).sum(axis=2)
        return [(tensor,) for tensor in self._tensors(values, quadratic, -2 * pull, level)]


class Original(_Quadric):
    """sigmoid(Σ u tanh(x' W x + v · x + level)) with any W. It starts as the convex shape does."""

    def _parameters(self, n_concepts: int, n_fields: int, size: int) -> dict[str, Parameter]:
        self.sharpness = size / 4
        curvature, head = 1 / (4 * size), _head(n_concepts, n_fields)
        spread = curvature * (np.eye(size) + np.tri(size, k=-1) / np.sqrt(size))
        start, looseness = head["level"]
        return head | {
            "level": Parameter(start - curvature * (self._centres**2).sum(axis=2), looseness),
            "linear": Parameter(2 * curvature * self._centres, 0.8 * curvature),
            "shared": Parameter(-curvature * np.eye(size), spread),
            "own": Parameter(np.zeros((n_concepts, n_fields, size, size)), 0.5 * spread),
        }

    def forward(self, values: Values, inputs: Floats) -> tuple[Floats, Backward]:
        forms, size = values["shared"] + values["own"], len(inputs)
        images = (forms.reshape(-1, size).astype(inputs.dtype) @ inputs).reshape(*forms.shape[:3], -1)
        images += values["linear"][..., None].astype(inputs.dtype)

        def backward(upstream: Floats) -> Values:
            pulls = upstream[:, :, None].astype(inputs.dtype) * inputs
            slopes = (pulls.reshape(-1, inputs.shape[1]) @ inputs.T).reshape(forms.shape)
            return {"linear": pulls.sum(axis=3), "shared": slopes.sum(axis=(0, 1)), "own": slopes}

        return _squashed(values, np.einsum("kfar,ar->kfr", images, inputs), backward)

    def regions(self, values: Values) -> list[tuple[Region, ...]]:
        tensors = self._tensors(values, values["shared"] + values["own"], values["linear"], values["level"])
        return [(tensor,) for tensor in tensors]


def _head(n_concepts: int, n_fields: int) -> dict[str, Parameter]:
    """The gains u, as logarithms, and each field's level at its centre."""
    return {
        "gain": Parameter(np.full((n_concepts, n_fields), np.log(5 / n_fields)), 0.3),
        "level": Parameter(np.full((n_concepts, n_fields), 0.3), 0.3),
    }


def _squashed(values: Values, levels: Floats, onward: Callable[[Floats], Values]) -> tuple[Floats, Backward]:
    """ln sigmoid(Σ u tanh(level + levels)) for levels (concepts, fields, rows)."""
    gains = np.exp(values["gain"])[..., None].astype(levels.dtype)
    squashed = np.tanh(levels + values["level"][..., None].astype(levels.dtype))
    logs = log_sigmoid((gains * squashed).sum(axis=1))

    def backward(upstream: Floats) -> Values:
        pulls = (upstream * -np.expm1(logs))[:, None] * gains
        by_level = pulls * (1 - squashed**2)
        return onward(by_level) | {"gain": (pulls * squashed).sum(axis=2), "level": by_level.sum(axis=2)}

    return logs, backward
