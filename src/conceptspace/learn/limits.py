"""Finding, on held-out cases, where each concept ends and what a typical case must be like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptspace._compute import map_threads
from conceptspace._typing import Bools, Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.concepts.extent import DEVIATES, EDGE_MEMBERSHIP, MEDIAN_MEMBERSHIP, deviate_of, p_values_of
from conceptspace.concepts.usual import NEVER_SEEN
from conceptspace.language.verdicts import TYPICAL
from conceptspace.learn.checks import Check
from conceptspace.learn.conformal import conformal_quantile, distance_quantiles, independent_count
from conceptspace.model import ConceptModel
from conceptspace.model.calibration import Standing, log_odds_against
from conceptspace.model.performance import Confusion

#: The share of ordinary cases in which some value is said to stand out.
ODD_RATE = 0.05
#: A label is likely from this probability, at which it is right three times as often as not.
LEAST_PROBABILITY = 0.75
#: A typical case lies no farther out than this share of its concept's cases do.
LEAST_P_VALUE = 0.05
#: Doubt is limited so that this share of known cases stays typical. Strangers gather among the rest.
TYPICAL_SHARE = 0.84
#: Where fewer are typical anyway, this share of those stays so.
_MOST_KEPT = 0.93
#: Fewer held-out cases than this cannot place a limit on doubt.
_LEAST_FOR_DOUBT = 20
#: However alike the cases' odds are, it takes this change of log odds to count as one deviate.
_LEAST_ODDS_SPREAD = 2.0


class Observed(NamedTuple):
    """Held-out cases as their folds' models saw them."""

    labels: Ints
    weights: Floats
    repeats: Floats
    units: Ints
    nearest: Ints
    close: Bools
    probability: Floats
    unweighted_probability: Floats
    log_odds: Floats
    #: From the case's own concept, and from the nearest.
    own_distance: Floats
    distance: Floats
    own_oddity: Floats
    oddity: Floats


def with_limits(
    model: ConceptModel,
    checks: Sequence[Check],
    unknown_rate: float,
    n_jobs: int | None,
    stretch: float = 1.0,
) -> ConceptModel:
    """The model with its reaches, p-values and limits set by the checks, and their answers as its record.

    ``stretch`` multiplies the distances, if new cases are known to lie farther or nearer than these.
    """
    parts = map_threads(lambda check: _observe(check, model), checks, n_jobs)
    nothing = Observed._make([np.arange(0)] * len(Observed._fields))
    seen = Observed(*map(np.concatenate, zip(*parts or [nothing], strict=True)))
    seen = seen._replace(own_distance=seen.own_distance * stretch, distance=seen.distance * stretch)
    quantiles = distance_quantiles(
        np.log(seen.own_distance), seen.labels, seen.weights, seen.units, len(model), _n_linked(model)
    )
    concepts = tuple(_with_reach(c, own, unknown_rate) for c, own in zip(model, quantiles, strict=True))
    reaches = np.array([concept.extent.reach for concept in concepts if concept.extent])
    ordinary = (seen.own_distance <= reaches[seen.labels]) & (seen.own_oddity < NEVER_SEEN)
    model = model.replace(
        concepts=concepts,
        oddity_limit=_oddity_limit(seen.own_oddity[ordinary], seen.weights[ordinary], seen.units[ordinary]),
        calibration=model.calibration.replace(least_p_value=LEAST_P_VALUE, doubt_limit=None),
    )
    if not parts:
        return model
    standing = _standing(model, seen, seen.distance / reaches[seen.nearest])
    model = _with_doubt_limit(model, standing, seen)
    status = model.calibration.statuses(standing)
    held_out = Confusion.of(
        seen.labels, seen.nearest, len(model), status, seen.probability, seen.repeats, seen.units
    )
    return model.replace(provenance=model.provenance.replace(held_out=held_out))


def _n_linked(model: ConceptModel) -> int:
    extent = model.concepts[0].extent
    return model.space.n_axes if extent is None else len(extent.axes)


def _observe(check: Check, calibrated: ConceptModel) -> Observed:
    model, cases, scores = check.model, check.cases, check.scores(calibrated)
    nearest, probabilities = scores.argmax(axis=1), model.decision.probabilities(scores)
    close = model.decision.contest(cases.points, scores)[1] if len(model) > 1 else np.zeros(len(cases), bool)
    distances, oddities = np.empty((2, 2, len(cases)))
    sides = np.array([cases.labels, nearest])
    for k in np.unique(sides):
        rows = np.flatnonzero((sides == k).any(axis=0))
        concept, points, chosen = model.concepts[k], cases.points[rows], sides[:, rows] == k
        distances[:, rows] = np.where(chosen, concept.remoteness(points), distances[:, rows])
        oddities[:, rows] = np.where(chosen, concept.oddities(points).max(axis=1), oddities[:, rows])
    winners, members = (np.arange(len(cases)), nearest), np.unique(cases.units, return_inverse=True)[1]
    return Observed(
        cases.labels,
        # A group counts once, however many examples it has.
        cases.weights / np.bincount(members)[members],
        cases.repeats,
        cases.units,
        nearest,
        close,
        probabilities[winners],
        calibrated.calibration.unweighted(probabilities)[winners],
        log_odds_against(probabilities, nearest),
        *distances,
        *oddities,
    )


def _with_reach(concept: Concept, quantiles: Floats, unknown_rate: float) -> Concept:
    """The reach is the distance with a p-value of ``unknown_rate``."""
    assert concept.extent is not None
    deviate = deviate_of(max(unknown_rate, 1e-6))
    beyond = max(deviate - DEVIATES[-1], 0) * np.ptp(quantiles) / np.ptp(DEVIATES)
    median, reach = np.interp([0, deviate], DEVIATES, quantiles) + np.array([0, beyond])
    steepness = np.log(np.log(EDGE_MEMBERSHIP) / np.log(MEDIAN_MEMBERSHIP)) / max(reach - median, 1e-3)
    extent = concept.extent.replace(
        reach=float(np.exp(reach)),
        steepness=float(np.clip(steepness, 1, 16)),
        log_quantiles=quantiles - reach,
    )
    return concept.replace(extent=extent)


def _oddity_limit(oddities: Floats, weights: Floats, units: Ints) -> float:
    """The greatest oddity of a case that only a few ordinary cases exceed."""
    if (count := independent_count(weights, units)) * ODD_RATE < 1:
        return float(max(oddities.max(initial=0), 1.0))
    return max(float(conformal_quantile(oddities, weights, count, 1 - ODD_RATE)), 0.1)


def _standing(model: ConceptModel, seen: Observed, novelty: Floats) -> Standing:
    deviates = np.empty(len(novelty))
    for k in np.unique(seen.nearest):
        deviates[seen.nearest == k] = model.concepts[k].deviates(novelty[seen.nearest == k])
    return Standing(
        unknown=novelty > model.novelty_limit,
        close=seen.close,
        stands_out=seen.oddity > model.oddity_limit,
        probability=seen.probability,
        unweighted_probability=seen.unweighted_probability,
        p_value=p_values_of(deviates),
        deviates=deviates,
        log_odds=seen.log_odds,
    )


def _with_doubt_limit(model: ConceptModel, standing: Standing, seen: Observed) -> ConceptModel:
    """Distance and the odds against the label count alike, each in units of its spread among known cases."""
    typical = model.calibration.statuses(standing) == TYPICAL
    weights = seen.weights[typical]
    if (count := independent_count(weights, seen.units[typical])) < _LEAST_FOR_DOUBT:
        return model
    low, high = conformal_quantile(standing.log_odds, seen.weights, count, p_values_of(np.array([1, -1])))
    calibration = model.calibration.replace(odds_weight=1 / max(float(high - low) / 2, _LEAST_ODDS_SPREAD))
    kept = min(TYPICAL_SHARE * seen.weights.sum() / weights.sum(), _MOST_KEPT)
    limit = conformal_quantile(calibration.doubt(standing)[typical], weights, count, kept)
    return model.replace(calibration=calibration.replace(doubt_limit=float(limit)))
