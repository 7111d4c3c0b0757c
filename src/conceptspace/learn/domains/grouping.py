"""A quick grouping of every dimension into domains, for learners that do not search for their own."""

from collections.abc import Callable, Iterable

import numpy as np

from conceptspace._typing import Floats
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.learn.domains.naming import name_groups, theme, topics
from conceptspace.learn.training import Training

#: Dimensions go together when their mean correlation with each other is at least this.
_CLOSE = 0.6
_SAMPLE_ROWS = 500
#: A wide table is grouped this many neighbouring columns at a time.
_WINDOW = 256


def find_domains(training: Training, words: Vocabulary | None = None) -> dict[str, tuple[str, ...]]:
    """Put each dimension in one named domain.

    Dimensions go together if their names share a topic (bill), else a theme (size), else if they are
    closely correlated. One that goes with no other is a domain by itself.
    """
    words, space = words or Vocabulary(), training.space
    loose = dict(enumerate(map(words.name, space.names)))
    groups = _take_alike(loose, topics, most=len(space) - 1)
    groups += _take_alike(loose, lambda name: filter(None, [theme(name)]), most=len(space))
    rows = np.arange(0, len(training), -(-len(training) // _SAMPLE_ROWS))
    filled, rest = training.points[rows].filled, np.array(list(loose), int)
    for start in range(0, len(rest), _WINDOW):
        window = rest[start : start + _WINDOW]
        groups += [window[group].tolist() for group in _correlated(filled[:, space.starts[window]])]
    return name_groups([[space.names[at] for at in group] for group in sorted(groups)], words)


def _take_alike(loose: dict[int, str], keys: Callable[[str], Iterable[str]], most: int) -> list[list[int]]:
    """Remove from ``loose`` the groups of 2 to ``most`` names that share a key, the largest first."""
    holders: dict[str, list[int]] = {}
    for at, name in loose.items():
        for key in keys(name):
            holders.setdefault(key, []).append(at)
    groups = []
    for members in sorted(holders.values(), key=len, reverse=True):
        free = [at for at in members if at in loose]
        if len(free) > 1 and len(members) <= most:
            groups.append(free)
            for at in free:
                del loose[at]
    return groups


def _correlated(columns: Floats) -> list[list[int]]:
    """Average linkage: merge the two closest groups until none are close."""
    offsets = columns - columns.mean(axis=0, dtype=float)
    units = offsets / np.maximum(np.linalg.norm(offsets, axis=0), 1e-6)
    closeness = np.abs(units.T @ units)
    np.fill_diagonal(closeness, -np.inf)
    groups = {at: [at] for at in range(len(closeness))}
    while closeness.max() >= _CLOSE:
        kept, merged = sorted(divmod(int(closeness.argmax()), len(closeness)))
        share = len(groups[kept]) / (len(groups[kept]) + len(groups[merged]))
        closeness[kept] = closeness[:, kept] = share * closeness[kept] + (1 - share) * closeness[merged]
        closeness[merged] = closeness[:, merged] = -np.inf
        groups[kept] += groups.pop(merged)
    return [sorted(group) for group in groups.values()]
