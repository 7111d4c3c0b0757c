"""The phrases of which sentences are made. ``k`` is a concept's position, and ``at`` a dimension's."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.concepts import Concept
from conceptspace.fuzzy import LinguisticVariable
from conceptspace.language.amounts import rounded
from conceptspace.language.grammar import listed, percent
from conceptspace.language.ranges import ranges_of
from conceptspace.language.scales import Scale
from conceptspace.language.vocabulary import Vocabulary
from conceptspace.space import Points
from conceptspace.space.censoring import Censored, side_of
from conceptspace.space.columns import cell_text

#: Labels that mean nothing without their column's name.
_CODE = re.compile(r"[^\w\s].*|\d[\d.,]*|yes|no|true|false", re.IGNORECASE | re.DOTALL)
_KIND = re.compile("(.* )?(class|cluster|group|type|category|species|grade|stage|level|digit)")
#: Labels that cannot follow "A typical".
_STATE = re.compile(
    r"(.*[ _])?(good|bad|low|medium|high|absent|present|positive|negative|(ab)?normal|healthy|sick|benign"
    r"|malignant|alive|dead|live|die|none|other|unknown|\w{2,}[^e]ed)|(no|not|non)[ _-].*|(class|cluster) .*",
    re.IGNORECASE,
)
#: How many of a concept's examples the categories that are called usual must cover.
USUAL_SHARE = 0.7
_MOST_KEPT = 100_000


class Phrases:
    """A model's words for concepts and values. ``kind`` is what its labels are, such as "species"."""

    def __init__(self, concepts: Sequence[Concept], words: Vocabulary, kind: str = "class") -> None:
        self.concepts, self.words, self.space, self._kind = concepts, words, concepts[0].space, kind
        self._scales: dict[int, Scale] = {}
        # A long table asks for the same phrases again and again.
        self.fact, self.oddity = (
            lru_cache(_MOST_KEPT, typed=True)(write) for write in (self._fact, self._oddity)
        )
        self.usual = lru_cache(_MOST_KEPT)(self._usual)

    def scale(self, at: int) -> Scale:
        if at not in self._scales:
            self._scales[at] = Scale(self.concepts, self.words, at)
        return self._scales[at]

    @cached_property
    def ranges(self) -> Floats:
        """(concepts, low and high, dimensions)"""
        return np.array([ranges_of(concept) for concept in self.concepts])

    @cached_property
    def saliences(self) -> Floats:
        """(concepts, dimensions)"""
        return np.array([concept.weights for concept in self.concepts], float)

    @cached_property
    def clusters(self) -> list[Ints]:
        """The groups of dimensions that make one reason between them: bands of channels, and wholes."""
        bands = [np.arange(first, last + 1) for first, last in self.space.bands if last > first]
        wholes = [np.flatnonzero(np.isin(self.space.names, names)) for names in self.words.wholes.values()]
        return [members for members in (*bands, *wholes) if len(members)]

    def ends(self, k: int, at: int) -> tuple[float, float, float]:
        """A concept's low end, middle and high end, each ``Censored`` if it is only a bound."""
        usual, (low, high) = self.concepts[k].usual, self.ranges[k, :, at].tolist()
        if usual is None:
            return low, (low + high) / 2, high
        ends = zip((low, usual.middle.item(at), high), usual.censored.get(at, (0, 0, 0)), strict=True)
        low, middle, high = (Censored.of(*end) for end in ends)
        return low, middle, high

    def concept(self, k: int) -> str:
        """``Gentoo``, ``cluster 2``, ``survived = no``."""
        label = self.concepts[k].name
        text = cell_text(label)
        if own := self.words.concepts.get(str(label)) or self.words.concepts.get(text):
            return own
        if not _CODE.fullmatch(text):
            return text
        plain = _KIND.fullmatch(self._kind) or not text[0].isalnum()
        return f"{self._kind}{' ' if plain else ' = '}{text}"

    def typical(self, k: int) -> str:
        """``A typical oak``, ``A typical oak leaf``, ``Typical of cluster 2``."""
        name, noun = self.concept(k), self.words.noun
        if name.startswith(f"{self._kind} ") or _STATE.fullmatch(name):
            return f"Typical of {name}" if noun == "case" else f"A typical {noun} of {name}"
        silent = noun == "case" or name.lower().endswith(noun.lower())
        return f"A typical {name}" if silent else f"A typical {name} {noun}"

    def variable(self, at: int) -> LinguisticVariable | None:
        """A dimension's graded terms as fuzzy sets."""
        return self.scale(at).variable

    def grade(self, at: int, value: float) -> tuple[str, float] | None:
        """The term that fits a value best, and its degree."""
        variable = self.variable(at)
        if variable is None or value != value:
            return None
        word = self.scale(at).term(value) or variable.best(value)
        return word, float(variable[word](value))

    def quality(self, at: int, value: float) -> str:
        """A value without its number, if it has a term: ``oval``, ``high solidity``."""
        scale = self.scale(at)
        if value != value or scale.whole or side_of(value) or not (term := scale.term(value)):
            return self.fact(at, value)
        return term if scale.has_own_terms else f"{term} {scale.name}"

    def _fact(self, at: int, value: float, lean: int = 0, k: int | None = None) -> str:
        """``oval (aspect ratio 1.4)``, ``high solidity (0.97)``, ``margin “lobed”``.

        ``lean`` is 1 if the value counts for being high and -1 for being low. A grade that says the opposite
        would mislead, and is left out. Given a concept ``k``, it also says how the value fits that concept:
        ``high solidity (0.97, within its usual 0.95–0.99)``.
        """
        scale = self.scale(at)
        if value != value:
            return f"{scale.whole or scale.name} not measured"
        if scale.whole:
            return f"its {scale.whole}"
        if scale.is_category and value < 0:
            return f"a new kind of {scale.name}"
        fit, amount = "" if k is None else self._fit(k, at, value), scale.amount(value)
        term, and_fit = "" if side_of(value) else scale.term(value), f", {fit}" * bool(fit)
        if term and scale.has_own_terms and not scale.phrase(value):
            return f"{term} ({scale.labelled(amount)}{and_fit})"
        misleads = term == scale.terms[1 - lean] != "medium" if term else True
        if scale.phrase(value) or misleads:
            return (scale.phrase(value) or scale.labelled(amount)) + f" ({fit})" * bool(fit)
        if scale.own_comparatives and term != "medium" and lean:
            return self._described(scale, scale.own_comparatives[lean > 0], amount + and_fit)
        return f"{term} {scale.name} ({amount}{and_fit})"

    def _fit(self, k: int, at: int, value: float) -> str:
        """``within its usual 34–44``, ``in 85% of its examples``. Empty if the concept has no such values."""
        scale, (low, _, high) = self.scale(at), self.ends(k, at)
        if frequency := self.frequency(k, at, value):
            return frequency
        if scale.is_category or not (usually := self.usual(k, at, unit=False)):
            return ""
        if not scale.is_exact:
            low, high = rounded(np.array([low, high]), np.array(scale.digits)).tolist()
        outside = scale.side(value, low, high)
        if outside and outside not in (-side_of(value), *map(side_of, self.ends(k, at))):
            return f"near its usual {usually}"
        return "as is usual for it" if low == high else f"within its usual {usually}"

    def cell(self, points: Points, row: int, at: int, digits: int | None = None) -> str:
        """Any value as an amount, be it blank or a category that learning never saw."""
        scale, value = self.scale(at), points.value(row, at)
        if value != value:
            return "not measured"
        return f"“{points.cell(row, at)}”" if scale.is_category and value < 0 else scale.amount(value, digits)

    def _usual(self, k: int, at: int, digits: int | None = None, unit: bool = True) -> str:
        """A concept's usual range or categories. Empty if they are not known, or too many to list."""
        scale, usual = self.scale(at), self.concepts[k].usual
        low, _, high = self.ends(k, at)
        if low != low or high != high or scale.whole:
            return ""
        if scale.is_category and usual is None:
            return scale.amount(low)
        if not scale.is_category or usual is None:
            return (low == high and scale.phrase(low)) or scale.span(low, high, digits, unit)
        shares = usual.frequencies[at]
        commonest = np.argsort(-shares, kind="stable")[:3]
        count = int(np.searchsorted(np.cumsum(shares[commonest]), USUAL_SHARE)) + 1
        return listed(map(scale.amount, commonest[:count]), "or") if count <= len(commonest) else ""

    def frequency(self, k: int, at: int, value: float) -> str:
        """How often a concept has a category or level: ``in 4% of its examples``, or nothing."""
        if not self.concepts[k].n_examples or not (shares := self.shares(k, at)):
            return ""
        share = shares.get(value, 0.0)
        return f"in {percent(share) if share else 'none'} of its examples"

    def shares(self, k: int, at: int) -> dict[float, float]:
        """The share of a concept's examples that have each category, or each of two levels. Else nothing."""
        usual, levels = self.concepts[k].usual, self.scale(at).levels
        if usual is not None and at in usual.frequencies:
            return dict(enumerate(usual.frequencies[at].tolist()))
        if usual is not None and levels and at in usual.upper_shares:
            return {levels[0]: 1 - usual.upper_shares[at], levels[1]: usual.upper_shares[at]}
        return {}

    def _oddity(self, k: int, at: int, value: float, spelling: str = "") -> str:
        """How a value departs from a concept, to follow "but". ``spelling`` is that of a new category.

        ``elongated (aspect ratio 1.9; usually 1.0–1.2)``, ``with higher pH (8.1; usually 6.5–7.2)``
        """
        scale = self.scale(at)
        if scale.whole:
            return f"with an unusual {scale.whole}"
        if scale.is_category:
            return self._odd_category(k, at, value, spelling)
        low, high = self.ranges[k, :, at].tolist()
        if not (side := scale.side(value, low, high)):
            return f"with unusual {scale.name} ({scale.amount(value)})"
        digits = scale.digits_between(value, low, high)
        amount, usually = scale.amount(value, digits), f"usually {self.usual(k, at, digits, unit=False)}"
        if phrase := scale.phrase(value):
            return f"{_after_but(phrase)} ({scale.labelled(amount)}; {usually})"
        if scale.has_own_terms and scale.term(value) != scale.term(scale.wrapped(high if side > 0 else low)):
            return f"{scale.term(value)} ({scale.labelled(amount)}; {usually})"
        if scale.own_comparatives:
            return self._described(scale, scale.own_comparatives[side > 0], f"{amount}; {usually}")
        if scale.is_exact:
            return f"with {scale.labelled(amount)} ({usually})"
        return f"with {scale.comparatives[side > 0]} {scale.name} ({amount}; {usually})"

    def _odd_category(self, k: int, at: int, value: float, spelling: str) -> str:
        scale = self.scale(at)
        usually = f"usually {text}" if (text := self.usual(k, at)) else ""
        if value < 0:
            seen = "seldom or never seen" if getattr(scale.dimension, "has_rare", False) else "never seen"
            return f"with {scale.name} “{spelling}” ({seen} before{'; ' * bool(usually)}{usually})"
        usually = usually or self.frequency(k, at, value)
        fact = _after_but(scale.phrase(value) or "") or f"with {scale.labelled(scale.amount(value))}"
        return f"{fact} ({usually})" if usually else fact

    def _described(self, scale: Scale, adjective: str, amount: str) -> str:
        """The name is left out where the unit and the adjective leave no doubt: ``faster (5 notes/s)``."""
        clear = scale.unit and self._comparative_uses[adjective] == self._unit_uses[scale.unit] == 1
        return f"{adjective} ({amount if clear else scale.labelled(amount)})"

    @cached_property
    def _unit_uses(self) -> Counter[str]:
        return Counter(map(self.words.unit, self.space.names))

    @cached_property
    def _comparative_uses(self) -> Counter[str]:
        return Counter(word for pair in self.words.comparatives.values() for word in pair)


def _after_but(phrase: str) -> str:
    """``but male``, and ``but with a lobed margin``."""
    return f"with {phrase}" if phrase.startswith(("a ", "an ", "no ")) else phrase
