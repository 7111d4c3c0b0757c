import numpy as np
import pytest

from conceptspace.learn.logic_tensor import SHAPES, TRAINING_LOGIC
from conceptspace.learn.tensor.objective import Objective
from conceptspace.learn.tensor.satisfiability import LabelClauses, RuleClauses
from conceptspace.learn.tensor.targets import Targets
from conceptspace.learn.training import Training
from conceptspace.logic import read_rules
from conceptspace.logic.formula import Name
from conceptspace.regions.base import joint_scorer
from conceptspace.space import Linear, Space


def problem(name, n_fields, contest=True):
    rng = np.random.default_rng(0)
    labels = np.arange(30) % 3
    points = Space(tuple(map(Linear.plain, "wxyz"))).encode(rng.normal(size=(30, 4)) + labels[:, None])
    training = Training.of(points, labels, tuple("abc"), rng.uniform(0.5, 1.5, 30), np.bincount(labels))
    shape = SHAPES[name](training, n_fields, rng)
    rules = read_rules(["wet and very a implies not b with 2", "exists: b and c"])
    concepts = {Name(name): k for k, name in enumerate("abc")}
    clauses = RuleClauses(rules, TRAINING_LOGIC, {Name("wet"): rng.random(30)}, concepts)
    labelled = LabelClauses.of(Targets.single(training).matrix, training.weights)
    inputs = np.tile(shape.inputs(points).astype(float), 2)
    return Objective(shape, inputs, labelled, clauses, contest), shape, points, rng


@pytest.mark.parametrize(("n_fields", "contest"), [(1, True), (2, True), (2, False)])
@pytest.mark.parametrize("name", SHAPES)
def test_gradients_agree_with_differences(name, n_fields, contest):
    objective, _, _, rng = problem(name, n_fields, contest)
    vector = rng.normal(size=objective.size) / 2
    steps = np.eye(objective.size) * 1e-5
    differences = [(objective(vector + step)[0] - objective(vector - step)[0]) / 2e-5 for step in steps]
    assert objective(vector)[1] == pytest.approx(differences, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("name", SHAPES)
def test_stored_regions_are_what_was_trained(name):
    objective, shape, points, rng = problem(name, 2)
    values = objective.values(rng.normal(size=objective.size))
    stored = [joint_scorer(regions)(points).max(axis=1) for regions in shape.regions(values)]
    np.testing.assert_allclose(stored, objective.forward(values)[0][:, :30], atol=1e-4)


@pytest.mark.parametrize("name", ["cuboid", "prototype", "rbf", "convex"])
def test_one_field_is_convex_whatever_its_parameters(name):
    objective, shape, _, rng = problem(name, 1)
    for _ in range(20):
        values = objective.values(3 * rng.normal(size=objective.size))
        a, b, share = *rng.normal(0, 3, (2, 4, 300)), rng.random(300)
        at_a, at_b, between = (shape.forward(values, x)[0] for x in (a, b, a + share * (b - a)))
        assert (between >= np.minimum(at_a, at_b) - 1e-9).all()


def test_several_cuboids_are_star_shaped():
    objective, shape, _, rng = problem("cuboid", 4)
    for _ in range(20):
        values = objective.values(3 * rng.normal(size=objective.size))
        far = rng.normal(0, 3, (4, 300))
        nearer = far + rng.random(300) * (values["point"][0].T - far)
        assert (shape.forward(values, nearer)[0][0] >= shape.forward(values, far)[0][0] - 1e-9).all()
