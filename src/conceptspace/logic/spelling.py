"""Which words belong to the formula language, and how a name is written so that it reads back."""

import re

from conceptspace.fuzzy import HEDGES

# Combining marks are not \w, but many scripts spell their words with them.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]"
_JOINT = r"[-+./'’]"
WORD = rf"[-+]?\.?{_LETTER}+(?:{_JOINT}{_LETTER}+)*%?"
QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'|`(?:[^`]|``)*`"""


def _keyword(*phrases: str) -> str:
    """A pattern for whole words in any case, so that "orange" does not begin with "or"."""
    choices = "|".join(phrase.replace(" ", r"\s+") for phrase in phrases)
    return rf"(?ai:{choices})(?!{_LETTER}|{_JOINT}{_LETTER}|%)"


#: The pattern of each of the grammar's keywords, with the symbols that mean the same.
KEYWORDS = {
    "_NOT": _keyword("not") + r"|~|¬|!(?!=)",
    "_AND": _keyword("and") + r"|&|∧",
    "_OR": _keyword("or") + r"|\||∨",
    "_IMPLIES": _keyword("implies") + r"|->|=>|>>|→",
    "_IF": _keyword("if"),
    "_THEN": _keyword("then"),
    "_IS": _keyword("is"),
    "_FOR_ALL": _keyword("for all", "forall") + "|∀",
    "_EXISTS": _keyword("exists", "there exists") + "|∃",
    "HEDGE": _keyword(*HEDGES),
    "WEIGHT": _keyword("with") + r"\s+[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*\Z",
}


def quote(name: str) -> str:
    """The name as it stands if it is plain words, and otherwise in double quotes."""
    words = name.split(" ")
    plain = all(re.fullmatch(WORD, word) for word in words)
    if plain and not re.search(rf"(?:^| )(?:{'|'.join(KEYWORDS.values())})", name):
        return name
    return '"' + name.replace('"', '""') + '"'


def unquote(text: str) -> str:
    mark = text[0]
    return text[1:-1].replace(2 * mark, mark)
