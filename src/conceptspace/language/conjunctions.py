"""A concept's chief interactions, in words."""

import math

from conceptspace.language.grammar import listed, percent
from conceptspace.language.phrases import Phrases
from conceptspace.regions.interactions import Condition, Interactions


def conjunction_lines(phrases: Phrases, k: int) -> list[str]:
    """``Marked by depth above 63, when it also has table above 59: 85% of such examples were Good, ...``"""
    return [
        f"Marked by {_condition(phrases, pair.first)}, when it also has {_condition(phrases, pair.second)}: "
        f"{percent(pair.share)} of such examples were {phrases.concept(k)}, "
        f"against {percent(pair.share_without)} with the first alone."
        for region in phrases.concepts[k].regions
        if isinstance(region, Interactions)
        for pair in region.chief
    ]


def _condition(phrases: Phrases, condition: Condition) -> str:
    scale, value = phrases.scale(condition.dimension), condition.value
    if condition.categories:
        return scale.labelled(listed(map(scale.amount, condition.categories), "or"))
    if scale.levels:
        return phrases.fact(condition.dimension, scale.levels[condition.above])
    if scale.is_whole or scale.is_date:
        ends = ("or earlier", "or later") if scale.is_date else ("or less", "or more")
        return f"{scale.name} {scale.amount(math.floor(value) + condition.above)} {ends[condition.above]}"
    return f"{scale.name} {'above' if condition.above else 'up to'} {scale.amount(value)}"
