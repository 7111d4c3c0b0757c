import numpy as np
import pytest
from naive.tensor import membership

from conceptspace.errors import InputError
from conceptspace.regions.radial import Radial
from conceptspace.regions.tensor import Tensor
from conceptspace.space import Linear, Space

SPACE = Space(tuple(map(Linear.plain, "abcd")))
rng = np.random.default_rng(0)
AXES, CENTRE = np.array([0, 1, 3]), rng.normal(size=3)
RADIAL = Radial(AXES, CENTRE, np.tril(rng.normal(size=(3, 3))) / 2)
TENSOR = Tensor(AXES, CENTRE, np.triu(rng.normal(size=(2, 4, 4))) / 3, np.array([3.0, -1.0]))
X = rng.normal(size=(150, 4))


@pytest.mark.parametrize("region", [RADIAL, TENSOR])
def test_degrees_and_shares(region):
    points = SPACE.encode(X)
    assert region.degree(points) == pytest.approx([membership(region, row) for row in X], rel=1e-4)
    fall = np.log(membership(region, np.insert(CENTRE, 2, 0))) - region.log_degree(points)
    assert region.shares(points).sum(axis=1) == pytest.approx(fall, abs=1e-4)
    assert not region.shares(points)[:, 2].any()
    assert region.degree(points[70:71]) == region.degree(points)[70]


@pytest.mark.parametrize(
    "region",
    [
        RADIAL.replace(axes=AXES + 1),
        RADIAL.replace(whitening=np.eye(2)),
        TENSOR.replace(centre=np.zeros(2)),
        TENSOR.replace(gains=np.ones(3)),
        TENSOR.replace(forms=np.ones((2, 4, 4))),
        TENSOR.replace(forms=np.ones((0, 4, 4)), gains=np.ones(0)),
    ],
)
def test_a_misfit_is_refused(region):
    with pytest.raises(InputError):
        region.check(SPACE)
