import math

import numpy as np
import pytest
from naive import algebra as naive
from naive.algebra_cases import FRUIT, random_cuboids
from pytest import approx

from conceptspace import InputError
from conceptspace.concepts import algebra, write_concept, write_space
from conceptspace.concepts.algebra.betweenness import _at_levels
from conceptspace.regions.cuboids import Cuboids

LAYOUTS = [[0, 1, 2], [0, 0, 0], [0, 1, 0, 1, 2]]
SPOTS = [(0, 0.2), (5, 0.1), (10, 0.2)]
seeds = pytest.mark.parametrize("seed", range(8))
layouts = pytest.mark.parametrize("domains", LAYOUTS)


@pytest.mark.parametrize("unit", [1, 1e4, 1e-9, 1e12])
def test_intersection_does_not_depend_on_units(unit):
    space = write_space({"line": ["x"]})
    a, b = (write_concept("c", space, {"x": (low * unit, (low + 1) * unit)}, c=1 / unit) for low in (0, 3))
    both = a.intersect(b)
    assert [both.cuboids.lows.item() / unit, both.cuboids.highs.item() / unit] == approx([2, 2])
    assert both.membership([[2 * unit]]) == approx(math.exp(-1))


@seeds
@layouts
def test_the_peak_of_an_intersection_is_reached_and_not_beaten(seed, domains):
    rng = np.random.default_rng(seed)
    a, b = (random_cuboids(rng, domains, mu0=mu0) for mu0 in (1.0, rng.uniform(0.3, 1)))
    both = algebra.intersect(a, b)
    assert both.mu0 >= naive.height_of_intersection(a, b) * (1 - 1e-7)
    assert algebra.intersect(b, a).mu0 == approx(both.mu0)
    if both.mu0 < b.mu0:
        peak = (both.lows[0] + both.highs[0]) / 2
        assert [naive.degree(a, peak), naive.degree(b, peak)] == approx([both.mu0] * 2)


@seeds
def test_a_lower_concept_keeps_the_part_that_the_higher_one_reaches(seed):
    rng = np.random.default_rng(seed)
    a, b = (random_cuboids(rng, [0, 0], mu0=mu0, spread=0.2) for mu0 in (0.6, 1.0))
    grid = np.stack(np.meshgrid(*np.linspace(a.lows[0], a.highs[0], 300).T), axis=-1).reshape(-1, 2)
    reached, both = grid[naive.degree(b, grid) >= 0.6], algebra.intersect(a, b)
    assert both.mu0 == 0.6
    assert np.vstack([both.lows, both.highs]) == approx(np.array([reached.min(0), reached.max(0)]), abs=0.01)


def test_equal_weights_meet_on_a_whole_face():
    a, b = (Cuboids.of([0, 1], low, np.add(low, 1), 1, domains=[0, 1]) for low in ([0, 0], [2, 4]))
    both = algebra.intersect(a, b)
    assert (*both.lows[0], *both.highs[0], both.mu0) == approx((1, 2, 2, 3, math.exp(-2)))


def test_concepts_on_different_domains_intersect_on_all_of_them():
    red = write_concept("red", FRUIT.space, {"hue": (0.9, 1)}, c=40)
    both = red.intersect(FRUIT["apple"]).cuboids
    assert (both.lows.tolist(), both.highs.tolist()) == ([[0.9, 0.65, 0.45]], [[1, 0.8, 0.6]])
    assert both.domain_weights == approx(np.array([0.75, 1.5, 1]) * 3 / 3.25)
    with pytest.raises(InputError, match="project"):
        red.unify(FRUIT["apple"])


@seeds
@layouts
def test_size_is_the_sum_over_subsets(seed, domains):
    region = random_cuboids(np.random.default_rng(seed), domains, 1 + seed % 6, 0.7)
    assert math.exp(algebra.log_size(region)) == approx(naive.size(region), 1e-10)


def test_size_of_one_cuboid_is_the_integral_of_its_degree():
    region = random_cuboids(np.random.default_rng(0), [0, 0])
    grid = np.stack(np.meshgrid(*[np.arange(-20, 20, 0.05)] * 2), axis=-1)
    assert math.exp(algebra.log_size(region)) == approx(naive.degree(region, grid).sum() * 0.05**2, 1e-3)


@pytest.mark.parametrize("n", [100, 2000])
def test_size_of_a_prototype_in_many_dimensions(n):
    ball = n / 2 * math.log(math.pi) - math.lgamma(n / 2 + 1)
    expected = math.lgamma(n + 1) + ball - n * math.log(3 / math.sqrt(n))
    assert algebra.log_size(Cuboids.of(range(n), np.zeros(n), np.zeros(n), 3)) == approx(expected)


def test_everything_works_in_a_hundred_dimensions():
    rng = np.random.default_rng(0)
    a, b = (random_cuboids(rng, list(range(10)) * 10, 2, spread=0.4) for _ in range(2))
    assert 0 < algebra.similarity(a, b) < algebra.subsethood(a, b) < 1
    assert algebra.similarity(a, a) == approx(1) and algebra.is_subset(a, a)
    left, middle, right = (Cuboids.of(range(100), [x - r] * 100, [x + r] * 100, 1 / r) for x, r in SPOTS)
    assert algebra.betweenness(left, middle, right) == approx(1, abs=1e-3)
    assert algebra.betweenness(middle, left, right) < 0.6


def test_too_many_terms_are_refused(monkeypatch):
    monkeypatch.setattr("conceptspace.concepts.algebra.size._MOST_WORK", 10**6)
    with pytest.raises(InputError, match="fewer cuboids"):
        algebra.log_size(random_cuboids(np.random.default_rng(0), [0] * 50, 30))


@layouts
def test_crisp_subsets_agree_with_trying_every_corner(domains):
    rng, answers = np.random.default_rng(0), []
    for _ in range(60):
        a, b = (
            random_cuboids(rng, domains, 2, rng.uniform(0.1, 1), 0.1),
            random_cuboids(rng, domains, 4, 1, 0.1),
        )
        a = a.replace(c=100.0)
        corners = np.vstack([naive.corners(*box) for box in zip(a.lows, a.highs, strict=True)])
        answers.append(algebra.is_subset(a, b))
        assert answers[-1] == (naive.degree(b, corners) >= a.mu0).all()
    assert 0 < sum(answers) < 60


@seeds
def test_betweenness_agrees_with_linear_programmes(seed):
    rng = np.random.default_rng(seed)
    sets = [random_cuboids(rng, [0, 1, 2], spread=2) for _ in range(3)]
    level = rng.uniform(0.1, 1)
    assert _at_levels(*sets, np.log([level]))[0] == approx(naive.between_at(*sets, level), abs=2e-3)


@seeds
def test_betweenness_agrees_with_a_grid_in_a_plane(seed):
    rng = np.random.default_rng(seed)
    sets = [random_cuboids(rng, [0, 0], spread=3) for _ in range(3)]
    turns = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])

    def edge(region):
        sides = np.linspace(region.lows[0], region.highs[0], 12)
        reach = math.log(2) / region.rates
        straight = [
            np.where(np.arange(2) == axis, end, sides)
            for axis in (0, 1)
            for end in (region.lows[0] - reach, region.highs[0] + reach)
        ]
        return np.vstack([np.where(ring < 0, region.lows, region.highs) + ring * reach, *straight])

    x, y, z = map(edge, sets)
    direct, before, after = (naive.distance(sets[1], p[:, None], q) for p, q in ((x, z), (y, x), (y, z)))
    best = (direct / (before[:, :, None] + after[:, None])).max(axis=(1, 2))
    best[np.maximum(naive.degree(sets[0], y), naive.degree(sets[2], y)) >= 0.5] = 1
    assert _at_levels(*sets, np.log([0.5]))[0] == approx(best.min(), abs=3e-3)


def test_empty_cuts():
    left, middle, right = (Cuboids.of([0], [x], [x + 1], 5) for x in (0, 3, 6))
    assert algebra.betweenness(left, middle.replace(mu0=0.5), right) == approx(1)
    assert algebra.betweenness(left.replace(mu0=0.5), middle, right) == approx(0.5)
    assert algebra.betweenness(left.replace(mu0=0.01), middle, right) == 0


def test_points():
    pear, rows = FRUIT["pear"], [[0.5, 0.5, 0.5], [0, 0, 0], [2, 1, 1]]
    assert pear.distance(rows, [[0, 0, 0]]) == approx([1.5, 0, 3.5])
    assert pear.point_between(rows, [[0, 0, 0]], [[1, 1, 1]]) == approx([1, 1, 3 / 4])
    assert pear.point_between(rows, rows, rows).tolist() == [1, 1, 1]
