"""How much each axis says about the labels."""

import numpy as np

from conceptspace._typing import Floats, Ints


def equal_frequency_bins(columns: Floats, n_bins: int) -> Ints:
    """Bin numbers (rows, columns) below ``n_bins``. Equal values share a bin, and two values get two."""
    ordered = np.sort(columns, axis=0)
    edges = ordered[np.arange(1, n_bins - 1) * len(columns) // (n_bins - 1)]
    bins = (columns > ordered[0]).astype(np.int8)
    for edge in edges:
        bins += (columns >= edge) & (edge > ordered[0])
    return bins


def joint_counts(bins: Ints, labels: Ints, weights: Floats, n_labels: int) -> Floats:
    """Weighted counts (columns, bins, labels)."""
    n_bins = int(bins.max(initial=0)) + 1
    tables = [np.bincount(labels * n_bins + column, weights, n_labels * n_bins) for column in bins.T]
    return np.array(tables, float).reshape(-1, n_labels, n_bins).transpose(0, 2, 1)


def mutual_information(counts: Floats) -> Floats:
    """In nats, for tables of counts in the last two axes."""
    joint = counts / counts.sum(axis=(-2, -1), keepdims=True)
    apart = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
    return (joint * np.log(np.divide(joint, apart, out=np.ones_like(joint), where=joint > 0))).sum(
        axis=(-2, -1)
    )


def evidence(columns: Floats, labels: Ints, weights: Floats, n_labels: int) -> tuple[Floats, Floats]:
    """Each column's information about the labels beyond chance, and the standard error under chance."""
    n_bins = int(np.clip(len(labels) / (4 * n_labels), 4, 7))
    counts = joint_counts(equal_frequency_bins(columns, n_bins), labels, weights, n_labels)
    freedom = ((counts.sum(axis=2) > 0).sum(axis=1) - 1) * (n_labels - 1)
    effective = weights.sum() ** 2 / (weights @ weights)
    chance = freedom / (2 * effective)
    return np.maximum(mutual_information(counts) - chance, 0), np.sqrt(np.maximum(freedom, 1) / 2) / effective
