"""Names for groups of dimensions, from the words in the dimensions' own names."""

import re
from collections import Counter
from collections.abc import Sequence

from conceptspace.language.grammar import listed
from conceptspace.language.vocabulary import Vocabulary

# A name takes the first theme that one of its words belongs to: a length ratio is a shape, and not a size.
_THEMES = {
    "shape": "shape aspect eccentricity elongation elongatedness roundness circularity compactness convexity "
    "concavity solidity curvature symmetry asymmetry rectangularity isoperimetric lobedness indentation",
    "colour": "colour color hue saturation chroma lightness red green blue",
    "texture": "texture smoothness roughness contrast uniformity homogeneity",
    "position": "position latitude longitude lat lon altitude elevation easting northing",
    "time": "time date year month day hour season",
    "size": "size length width height depth diameter radius perimeter area volume mass weight thickness",
}
_THEME_OF = {word: theme for theme, words in _THEMES.items() for word in words.split()}
#: Words that names may share without being about the same thing.
_EMPTY = re.compile(
    "the|and|for|per|with|from|has|was|non|not|other|mean|average|avg|median|min|max|minimum|maximum|std|"
    "total|sum|num|number|count|rate|ratio|index|score|value|level|factor|type|status|class|high|low|major|"
    "minor|first|last|scaled|about|measured|column|col|feature|var|variable|axis"
)


def topics(name: str) -> list[str]:
    """The words that tell what a dimension is about: ``bill`` in ``bill length``."""
    words = dict.fromkeys(re.findall(r"[^\W\d_]{3,}", name))
    return [word for word in words if word.lower() not in _THEME_OF and not _EMPTY.fullmatch(word.lower())]


def theme(name: str) -> str | None:
    """The kind of quality that a dimension measures, if its name tells: ``size`` for ``bill length``."""
    found = {_THEME_OF.get(word) for word in re.findall(r"[a-z]+", name.lower())}
    if "ratio" in name.lower().split() and "size" in found:
        return "shape"
    return next((known for known in _THEMES if known in found), None)


def name_groups(
    groups: Sequence[Sequence[str]], words: Vocabulary, taken: Sequence[str] = ()
) -> dict[str, tuple[str, ...]]:
    """Name each group for a topic or theme that is its alone, or else by listing its members."""
    spoken = [[words.name(dimension) for dimension in group] for group in groups]
    shared = [_in_common(names) for names in spoken]
    uses = Counter([*shared, *taken])
    named: dict[str, tuple[str, ...]] = {}
    for group, names, common in zip(groups, spoken, shared, strict=True):
        members = names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"]
        name = common if common and uses[common] == 1 else listed(members)
        while name in named or name in taken:
            name += " (other)"
        named[name] = tuple(group)
    return named


def _in_common(names: Sequence[str]) -> str | None:
    if len(names) == 1:
        return names[0]
    first, *others = map(topics, names)
    if common := [word for word in first if all(word in other for other in others)]:
        return " ".join(common)
    themes = set(map(theme, names))
    return themes.pop() if len(themes) == 1 else None
