"""A field-guide entry for each concept."""

from functools import cached_property
from itertools import islice

import numpy as np

from conceptspace._typing import Floats, Ints
from conceptspace.concepts.usual import Usual
from conceptspace.language.conjunctions import conjunction_lines
from conceptspace.language.grammar import counted, listed, percent, stopped
from conceptspace.language.phrases import USUAL_SHARE, Phrases
from conceptspace.language.ranges import spanning
from conceptspace.language.reasons import leaders
from conceptspace.language.variants import variants_of
from conceptspace.space import Points
from conceptspace.space.censoring import side_of

#: Below this, two concepts overlap too much on a dimension for it to be named as a difference.
_LEAST_GAP = 0.25
_MOST_USUAL = 6
_MOST_LISTED = 12
#: A concept is set beside at most this many others.
_MOST_OTHERS = 40


class Guide:
    """``confusions`` are held-out counts (true concept, answer), if the model has them."""

    def __init__(self, phrases: Phrases, confusions: Ints | None) -> None:
        self._phrases, self._concepts, self._confusions = phrases, phrases.concepts, confusions
        self._domains = phrases.words.domains_in(phrases.space)

    def entry(self, k: int) -> str:
        concept = self._concepts[k]
        size = counted(concept.n_examples, "example") if concept.n_examples else "written by hand"
        marks = self._marks(k)
        lines = [
            f"Set apart by: {listed(self._mark(k, at) for at in marks)}." if marks else "",
            *self._usual(k, marks),
            spanning(concept.usual.n_spanned) if concept.usual and concept.usual.n_spanned else "",
            *conjunction_lines(self._phrases, k),
            self._variants(k),
            *self._confused(k),
        ]
        if not any(lines):
            lines = [f"Made of {counted(concept.n_regions, 'region')}."]
        return "\n  ".join([f"{self._phrases.concept(k)} ({size})", *filter(None, lines)])

    def domains(self) -> str:
        """The dimensions that belong together, or nothing if each stands alone."""
        lines = []
        for domain, names in self._domains.items():
            if len(names) > 1:
                shown = [*map(self._phrases.words.name, names[:_MOST_LISTED])]
                members = listed([*shown, f"{len(names) - len(shown):,} more" * (len(names) > len(shown))])
                lines.append(f"{domain}: {members}" if self._is_titled(domain) else members)
        return "\n  ".join(["Domains (dimensions that belong together)", *lines]) if lines else ""

    def _is_titled(self, domain: str) -> bool:
        """Whether a domain has a name of its own, and not just those of its dimensions."""
        names = self._domains[domain]
        listing = len(names) == 1 or " and " in domain
        return domain in self._phrases.words.domains or not listing

    def _gaps(self, k: int, other: int) -> Floats:
        """How far apart two concepts' examples lie on each dimension, from 0 to 1."""
        own, rival = self._of(k), self._of(other)
        offsets = self._phrases.space.offsets(own.middle, rival.middle)
        gaps = np.tanh(1.3 * np.abs(offsets) / (own.spread + rival.spread).mean(axis=0))
        for at, shares in own.frequencies.items():
            gaps[at] = np.abs(shares - rival.frequencies[at]).max()
        for at in own.upper_shares.keys() & rival.upper_shares.keys():
            gaps[at] = abs(own.upper_shares[at] - rival.upper_shares[at])
        gaps[self._phrases.space.collection_dates] = 0
        return np.where((own.measured > 0) & (rival.measured > 0), np.nan_to_num(gaps), 0)

    def _others(self, k: int) -> list[int]:
        """The other concepts that have examples, if this one has."""
        learnt = [other for other, concept in enumerate(self._concepts) if concept.usual is not None]
        return [other for other in learnt if other != k] if k in learnt else []

    def _some_others(self, k: int) -> list[int]:
        others = self._others(k)
        return others[:: len(others) // _MOST_OTHERS + 1]

    def _of(self, k: int) -> Usual:
        usual = self._concepts[k].usual
        assert usual is not None
        return usual

    def _marks(self, k: int) -> list[int]:
        """The dimensions on which the concept differs from the rest, and that the model relies on."""
        if not (others := self._some_others(k)):
            return []
        gaps = np.mean([self._gaps(k, other) for other in others], axis=0)
        for at in (*self._of(k).frequencies, *self._of(k).upper_shares):
            _, own, theirs = self._commoner(k, others, at)
            gaps[at] = own - theirs
        merits = gaps * np.sqrt(np.maximum(self._phrases.saliences[k], 0)) * (gaps >= _LEAST_GAP)
        return [at for at in self._ranked(merits)[:3] if merits[at] > merits.max() / 5]

    def _ranked(self, merits: Floats) -> list[int]:
        """The dimensions, best first. Only the best of a band or a whole is among them."""
        kept = leaders(merits[None] + 1e-300, self._phrases.clusters)[0]
        return [at for at in np.argsort(-kept, kind="stable").tolist() if kept[at] > 0]

    def _commoner(self, k: int, others: list[int], at: int) -> tuple[float, float, float]:
        """The category or level that most exceeds its mean share in the others; its own share, and theirs."""
        own, rivals = self._phrases.shares(k, at), [self._phrases.shares(other, at) for other in others]
        known = [list(shares.values()) for shares in rivals if any(shares.values())] or [list(own.values())]
        theirs = np.mean(known, axis=0)
        best = int((list(own.values()) - theirs).argmax())
        return *list(own.items())[best], theirs[best]

    def _mark(self, k: int, at: int) -> str:
        phrases, scale, others = self._phrases, self._phrases.scale(at), self._some_others(k)
        if scale.whole:
            return f"its {scale.whole}"
        if phrases.shares(k, at):
            value, own, theirs = self._commoner(k, others, at)
            shares = f" ({percent(own)}, against {percent(theirs)} of the others)"
            return phrases.fact(at, float(value)) + shares * bool(self._concepts[k].n_examples)
        middle, span = scale.wrapped(phrases.ends(k, at)[1]), phrases.usual(k, at)
        if side_of(middle):
            return scale.labelled(span) + f" (median {scale.amount(middle)})" * (span != scale.amount(middle))
        if scale.has_own_terms and scale.term(middle):
            return f"{scale.term(middle)} ({scale.labelled(span)})"
        low, high = phrases.ranges[k, :, at]
        if scale.is_circular and low < high:
            return f"{scale.name} around {scale.amount(scale.wrapped((low + high) / 2))} ({span})"
        if scale.is_exact or (scale.is_plain and low == high):
            return scale.labelled(span)
        middles = sorted(end for other in others if (end := phrases.ends(other, at)[1]) == end) or [middle]
        above, theirs = np.mean(np.sign(middle - np.array(middles))), middles[len(middles) // 2]
        if scale.is_plain or low <= theirs <= high:  # The range alone would not show a difference.
            word = f"{scale.comparatives[bool(above > 0)]} " * bool(abs(above) >= 0.5)
            if abs(above) >= 0.5 and theirs != middle:
                medians = f"median {scale.amount(middle)}, against {scale.amount(theirs)} for the others"
                return f"{word}{scale.name} ({medians})"
            return f"{scale.name} ({span}, median {scale.amount(middle)})"
        if scale.term(middle) == "medium" and abs(above) == 1:
            return f"{scale.comparatives[bool(above > 0)]} {scale.name} ({span})"
        if (scale.term(low), scale.term(high)) == (scale.terms[0], scale.terms[-1]):
            span += f", median {scale.amount(middle)}"  # The range alone would not bear the term out.
        return f"{phrases.quality(at, middle)} ({span})" if scale.term(middle) else scale.labelled(span)

    def _usual(self, k: int, marks: list[int]) -> list[str]:
        """The usual values of the most salient other dimensions, by domain."""
        phrases = self._phrases
        ranked = self._ranked(np.maximum(phrases.saliences[k], 0))
        known = list(islice((at for at in ranked if at not in marks and self._tells(k, at)), _MOST_USUAL))
        homes = {
            name: domain
            for domain, names in self._domains.items()
            if self._is_titled(domain)
            for name in names
        }
        groups: dict[str, list[str]] = {}
        for at in known:
            scale = phrases.scale(at)
            one_value = scale.is_category or phrases.shares(k, at)
            text = (
                phrases.fact(at, phrases.ends(k, at)[1])
                if one_value
                else scale.labelled(phrases.usual(k, at))
            )
            groups.setdefault(homes.get(phrases.space.names[at], ""), []).append(text)
        rest = groups.pop("", [])
        for domain in [d for d, texts in groups.items() if len(texts) == 1]:
            rest += groups.pop(domain)
        lines = [f"Usual {domain}: {'; '.join(texts)}." for domain, texts in groups.items()]
        return [
            *lines,
            f"{'Also usual' if marks or lines else 'Usually'}: {'; '.join(rest)}." if rest else "",
        ]

    def _tells(self, k: int, at: int) -> bool:
        """Whether the usual values are known and, among categories, narrow down to one."""
        if not self._phrases.usual(k, at):
            return False
        return max(self._phrases.shares(k, at).values(), default=1) >= USUAL_SHARE

    def _variants(self, k: int) -> str:
        def about(at: int, value: float) -> str:
            scale = self._phrases.scale(at)
            value = round(value) if scale.is_whole or scale.is_date else value
            return f"{scale.name} around {scale.amount(value)}"

        kinds = [
            f"{percent(variant.share)} with {listed(about(*middle) for middle in variant.middles.items())}"
            for variant in variants_of(self._concepts[k])
        ]
        return f"Variants: about {'; about '.join(kinds)}." if kinds else ""

    def _confused(self, k: int) -> list[str]:
        """The concepts that held-out examples were taken for or, failing any, the most similar one."""
        phrases, lines = self._phrases, []
        if self._confusions is not None and (total := int(self._confusions[k].sum())):
            counts = np.where(np.arange(len(self._concepts)) == k, 0, self._confusions[k])
            lines = [
                f"{counts[other]:,} of {counted(total, 'held-out example')} "
                f"{'was' if counts[other] == 1 else 'were'} taken for "
                f"{phrases.concept(other)}{self._difference(k, other)}."
                for other in np.argsort(-counts, kind="stable")[:2].tolist()
                if counts[other]
            ]
            if lines:
                return lines
            lines = [f"Not taken for anything else in {counted(total, 'held-out example')}."]
        if others := self._others(k):
            other = min(others, key=lambda other: self._distances[k, other])
            lines.append(stopped(f"Most like {phrases.concept(other)}{self._difference(k, other)}"))
        return lines if len(self._concepts) > 1 else []

    @cached_property
    def _distances(self) -> Floats:
        """A quick measure of how far apart each two concepts' medians lie."""
        learnt = [k for k, concept in enumerate(self._concepts) if concept.usual is not None]
        middles = np.array([self._of(k).middle for k in learnt])
        places = Points(self._phrases.space, middles).filled.astype(float)
        weights = np.array([self._phrases.saliences[k] for k in learnt])[:, self._phrases.space.owners]
        distances = np.full((len(self._concepts),) * 2, np.inf)
        distances[np.ix_(learnt, learnt)] = (weights @ (places**2).T - 2 * (weights * places) @ places.T) + (
            weights * places**2
        ).sum(axis=1, keepdims=True)
        return distances

    def _difference(self, k: int, other: int) -> str:
        """How to tell the other concept from this one."""
        if other not in self._others(k):
            return ""
        gaps = self._gaps(k, other)
        widest = [at for at in self._ranked(gaps)[:2] if gaps[at] >= _LEAST_GAP]
        if not widest:
            return "; no single dimension tells them apart"
        return f", which tends to have {listed(self._contrast(k, other, at) for at in widest)}"

    def _contrast(self, k: int, other: int, at: int) -> str:
        phrases, scale, own, rival = self._phrases, self._phrases.scale(at), self._of(k), self._of(other)
        if scale.whole:
            return f"another {scale.whole}"
        if phrases.shares(other, at):
            value, *shares = self._commoner(other, [k], at)
            counts = self._concepts[k].n_examples and self._concepts[other].n_examples
            return phrases.fact(at, float(value)) + f" ({' against '.join(map(percent, shares))})" * bool(
                counts
            )
        theirs, ours = phrases.usual(other, at), phrases.usual(k, at)
        if scale.is_exact:
            return f"{scale.labelled(theirs)} (against {ours})"
        higher = bool(rival.middle[at] > own.middle[at])
        shifts = np.sign(phrases.ranges[other, :, at] - phrases.ranges[k, :, at])
        if (shifts != (1 if higher else -1)).any():  # The ranges would not show the difference.
            theirs, ours = (
                f"median {scale.amount(phrases.ends(other, at)[1])}",
                scale.amount(phrases.ends(k, at)[1]),
            )
        return f"{scale.comparatives[higher]} {scale.name} ({theirs} against {ours})"
