"""From a block's verdicts and reasons to its sentences. A phrase that many rows share is written once."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from conceptspace._typing import Bools, Floats, Ints
from conceptspace.language.amounts import NEAR, rounded
from conceptspace.language.grammar import listed, stopped
from conceptspace.language.phrases import Phrases
from conceptspace.language.ranges import spanning
from conceptspace.language.reasons import MOST_REASONS, Contest, Picks
from conceptspace.language.verdicts import AMBIGUOUS, TYPICAL, UNUSUAL, Verdicts
from conceptspace.space import Points
from conceptspace.space.censoring import Censored
from conceptspace.space.dimensions import UNSEEN

#: Below this, a case in which nothing stands out is still not called a typical one.
_EDGE_MEMBERSHIP = 0.15
#: An unusual case with a lower p-value is said to lie far out, and one with a higher to lean to a rival.
_FAR_P_VALUE = 0.2
#: From this share of the evidence unmeasured, that is given as the cause of doubt.
_MUCH_MISSING = 0.4
#: Below this probability, a rival is said to fit about as well.
_EVEN = 0.6
_GIVES_RANGE = re.compile(r"usual(ly)? (below |-)?[0-9]")
_COMBINATION = "each value is usual for it, but not their combination"


def write_sentences(
    phrases: Phrases,
    points: Points,
    verdicts: Verdicts,
    picks: tuple[Picks, Picks, Picks],
    contest: Contest,
    openings: Mapping[int, str],
) -> list[str]:
    """``picks`` are the reasons for, the oddities and the reasons against. ``openings`` are by row."""
    because, but, against = picks
    status, nearest, rival = verdicts.status, verdicts.nearest, verdicts.runner_up
    contested, far_out = status == AMBIGUOUS, (status == UNUSUAL) & (but.at[:, 0] < 0)
    reasons = _facts(phrases, because, (status == TYPICAL) | contested, nearest, rival, status == TYPICAL)
    objections = _facts(phrases, against, contested | far_out, rival, nearest, np.zeros_like(contested))
    departures = _departures(phrases, points, but, nearest)
    name, typical = cache(phrases.concept), cache(phrases.typical)
    sentences, at_edge = [], (verdicts.membership < _EDGE_MEMBERSHIP).tolist()
    # A list for every row would keep the garbage collector busy, so the rows come as passing tuples.
    phrased = (zip(*texts.T.tolist(), strict=True) for texts in (reasons, objections, departures))
    rows = zip(status.tolist(), nearest.tolist(), rival.tolist(), *phrased, strict=True)
    for row, (state, k, other, pros, cons, odd) in enumerate(rows):
        opening = openings.get(row)
        if state == TYPICAL:
            opening = opening or (f"At the edge of {name(k)}" if at_edge[row] else typical(k))
            text = f"{opening}: {listed(pros) or 'nothing stands out'}"
        elif state == UNUSUAL:
            leans = other >= 0 and verdicts.p_value[row] >= _FAR_P_VALUE
            how = _joined(odd) or (
                _leaning(name(other), cons) if leans else f"far out for it: {_COMBINATION}"
            )
            text = f"{opening or f'Like {name(k)}'}, but {how}"
        elif state == AMBIGUOUS:
            if verdicts.missing[row] >= _MUCH_MISSING:
                opening = f"Too little was measured to tell {name(k)} from {name(other)}"
            balance = _balance(name(k), name(other), pros, cons, odd[0], verdicts.probability[row] < _EVEN)
            text = f"{opening or f'Between {name(k)} and {name(other)}'}: {balance}"
            if verdicts.favoured[row]:
                text = f"{stopped(text)} Only its class weight puts {name(k)} ahead"
        else:
            clear = but.strength[row, 0] > 1 or phrases.concepts[k].usual is None
            text = f"{stopped(opening or 'Like nothing known')} {_nearest(name(k), odd, clear)}"
        sentences.append(text)
    _mention_blanks(phrases, sentences, contest.blanks(phrases.saliences))
    _mention_few_examples(phrases, sentences, nearest)
    for row in np.flatnonzero(points.unmeasured).tolist():
        sentences[row] = "Nothing was measured."
    return list(map(stopped, sentences))


def _facts(
    phrases: Phrases, picks: Picks, needed: Bools, towards: Ints, away: Ints, with_fit: Bools
) -> np.ndarray:
    """Phrases (rows, places) for the ``needed`` rows, as reasons for one concept against another.

    Where ``with_fit``, each also says how the value fits the concept that it speaks for.
    """
    at = np.where(needed[:, None], picks.at, -1)
    ours, theirs = (phrases.ranges[k[:, None], :, at] for k in (towards, away))
    with np.errstate(invalid="ignore"):
        leans = np.sign(np.nan_to_num((ours - theirs).sum(axis=2))).astype(int)

    def phrase(code: int, at: int, value: float) -> str:
        k, lean = divmod(code, 3)
        return phrases.fact(at, value, lean - 1, k - 1 if k else None)

    codes = 3 * np.where(with_fit, towards + 1, 0)[:, None] + leans + 1
    return _each(phrase, codes, at, _shown(phrases, at, picks.value), picks.side)


def _departures(phrases: Phrases, points: Points, but: Picks, nearest: Ints) -> np.ndarray:
    def phrase(k: int, at: int, value: float) -> str:
        new = value < 0 and phrases.scale(at).is_category
        return phrases.oddity(k, at, value, points.unseen[at][UNSEEN - int(value)] if new else "")

    at, values, sides = but.at[:, :MOST_REASONS], but.value[:, :MOST_REASONS], but.side[:, :MOST_REASONS]
    concepts = np.broadcast_to(nearest[:, None], at.shape)
    shown, ends = _shown(phrases, at, values), phrases.ranges[concepts, :, at]
    # A value that rounds to about the end of the range keeps its digits, so that the two can be told apart.
    near = (np.abs(ends - values[..., None]) <= NEAR * np.abs(values[..., None])).any(axis=2)
    return _each(phrase, concepts, at, np.where(near, values, shown), sides)


def _shown(phrases: Phrases, at: Ints, values: Floats) -> Floats:
    """The values as they will be written."""
    digits = np.full(len(phrases.space), 17)
    for position in np.unique(at[at >= 0]).tolist():
        if not (scale := phrases.scale(position)).is_exact:
            digits[position] = scale.digits
    return rounded(values, digits[at])


def _each(
    write: Callable[[int, int, float], str], groups: Ints, at: Ints, values: Floats, sides: Ints
) -> np.ndarray:
    """``write(group, at, value)`` for each filled place, called once for each distinct combination."""
    texts, filled = np.full(at.shape, "", object), at >= 0
    groups, at, values, sides = groups[filled], at[filled], values[filled], sides[filled]
    _, codes = np.unique(values, return_inverse=True)
    keys = ((groups * (at.max(initial=0) + 1) + at) * 3 + sides) * len(values) + codes
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    cells = values[first].tolist()
    cells = map(Censored.of, cells, sides[first].tolist()) if sides.any() else cells
    distinct = map(write, groups[first].tolist(), at[first].tolist(), cells)
    texts[filled] = np.array(list(distinct), object)[inverse]
    return texts


def _joined(departures: Iterable[str]) -> str:
    """Adjectives come first, and the rest share one "with"."""
    qualities, things = [], []
    for phrase in departures:
        if phrase.startswith("with "):
            things.append(phrase[5:])
        elif phrase:
            qualities.append(phrase)
    return listed([*qualities, f"with {listed(things)}" if things else ""])


def _pointing(reasons: Sequence[str], name: str) -> str:
    return f"{listed(reasons)} point{'s' * (len(reasons) == 1)} to {name}"


def _leaning(rival: str, cons: Sequence[str]) -> str:
    reasons = [reason for reason in cons if reason]
    return f"nearer to {rival} than most" + f": {_pointing(reasons, rival)}" * bool(reasons)


def _balance(first: str, second: str, pros: Sequence[str], cons: Sequence[str], odd: str, even: bool) -> str:
    """What pulls each way, and the chief oddity, in three reasons at most."""
    room = MOST_REASONS - bool(odd)
    pros = [reason for reason in pros if reason][: room - bool(cons[0])]
    cons = [reason for reason in cons if reason][: room - len(pros)]
    if pros and cons:
        text = f"{_pointing(pros, first)}, but {listed(cons)} to {second}"
    elif pros:
        text = (
            f"{_pointing(pros, first)}, but {second} {'fits about as well' if even else 'is not ruled out'}"
        )
    elif cons:
        text = f"{_pointing(cons, second)}, but {first} fits at least as well"
    else:
        text = "both fit about equally well" if even else "neither is ruled out"
    if not odd:
        return text
    how = odd if odd.startswith("with ") else f"being {odd}"
    return f"{stopped(text)} It is also unusual for {first}, {how}"


def _nearest(name: str, departures: Sequence[str], clear: bool) -> str:
    """Unless some value is ``clear``ly odd, it is their combination that makes the case unknown."""
    if departures[0]:
        rest = "" if clear or departures[-1] else "; the combination of values is unusual too"
        return f"Nearest is {name}, but {_joined(departures)}{rest}"
    return f"Nearest is {name}" + ("" if clear else f": {_COMBINATION}")


def _mention_blanks(phrases: Phrases, sentences: list[str], blanks: Picks) -> None:
    for row in np.flatnonzero(blanks.at[:, 0] >= 0).tolist():
        names = [
            phrases.scale(at).whole or phrases.scale(at).name for at in blanks.at[row].tolist() if at >= 0
        ]
        if names := [name for name in dict.fromkeys(names) if f"{name} not measured" not in sentences[row]]:
            verb = "was" if len(names) == 1 else "were"
            sentences[row] = f"{sentences[row]}; {listed(names)} {verb} not measured"


def _mention_few_examples(phrases: Phrases, sentences: list[str], nearest: Ints) -> None:
    """A range that is only the least and greatest of a few examples must not pass for more."""
    counts = np.array(
        [0 if concept.usual is None else concept.usual.n_spanned for concept in phrases.concepts]
    )
    for row in np.flatnonzero(counts[nearest]).tolist():
        if _GIVES_RANGE.search(sentences[row]):
            sentences[row] = f"{stopped(sentences[row])} {spanning(counts[nearest[row]])}"
