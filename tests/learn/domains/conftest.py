import numpy as np
import pandas as pd
import pytest

from conceptspace.learn.training import Training
from conceptspace.space.columns import Columns
from conceptspace.space.learning import learn_space


@pytest.fixture
def make_training():
    """Training rows from a dict of columns and whole labels from 0."""

    def make(columns, labels=None):
        points, _ = learn_space(Columns(pd.DataFrame(columns)))
        labels = np.zeros(len(points), int) if labels is None else np.asarray(labels, int)
        names = tuple(range(labels.max() + 1))
        return Training.of(points, labels, names, np.ones(len(points)), np.bincount(labels))

    return make
