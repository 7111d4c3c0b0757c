"""Fuzzy sets, their logic, fuzzy numbers and type-2 sets. This layer needs only NumPy."""

from conceptspace.fuzzy._operators import DEFUZZIFIERS
from conceptspace.fuzzy.discrete import DiscreteSet
from conceptspace.fuzzy.hedges import HEDGES, Complement, Hedge
from conceptspace.fuzzy.integral import integrate, weighted_sum
from conceptspace.fuzzy.linear import PiecewiseLinear, Singleton, Trapezoid, Triangle
from conceptspace.fuzzy.metrics import (
    FUZZY_METRICS,
    great_circle,
    max_hausdorff,
    mean_hausdorff,
    minkowski,
    supremum,
)
from conceptspace.fuzzy.norms import T_CONORMS, T_NORMS, Norm, t_conorm, t_norm
from conceptspace.fuzzy.number import FuzzyNumber
from conceptspace.fuzzy.pairs import PairMetric, Pairs
from conceptspace.fuzzy.ranking import (
    RANKINGS,
    Adamo,
    ByRelation,
    compare,
    possibility,
    preference,
    rank_scores,
)
from conceptspace.fuzzy.relations import FuzzyRelation, extend
from conceptspace.fuzzy.sets import Combined, Constant, FuzzySet, Interval, Modified
from conceptspace.fuzzy.smooth import (
    SIDES,
    Bell,
    Gaussian,
    LeftRight,
    Sigmoid,
    SigmoidDifference,
    SigmoidProduct,
)
from conceptspace.fuzzy.type2 import Type2Set
from conceptspace.fuzzy.variables import LinguisticVariable

__all__ = [
    "DEFUZZIFIERS",
    "FUZZY_METRICS",
    "HEDGES",
    "RANKINGS",
    "SIDES",
    "T_CONORMS",
    "T_NORMS",
    "Adamo",
    "Bell",
    "ByRelation",
    "Combined",
    "Complement",
    "Constant",
    "DiscreteSet",
    "FuzzyNumber",
    "FuzzyRelation",
    "FuzzySet",
    "Gaussian",
    "Hedge",
    "Interval",
    "LeftRight",
    "LinguisticVariable",
    "Modified",
    "Norm",
    "PairMetric",
    "Pairs",
    "PiecewiseLinear",
    "Sigmoid",
    "SigmoidDifference",
    "SigmoidProduct",
    "Singleton",
    "Trapezoid",
    "Triangle",
    "Type2Set",
    "compare",
    "extend",
    "great_circle",
    "integrate",
    "max_hausdorff",
    "mean_hausdorff",
    "minkowski",
    "possibility",
    "preference",
    "rank_scores",
    "supremum",
    "t_conorm",
    "t_norm",
    "weighted_sum",
]
