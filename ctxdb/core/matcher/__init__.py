"""The one matcher, of words, phrases and patterns.

text -> `cql` or `simple` -> a `tree` -> `search`, which reads the corpus in `stretches`: all of it, or the
surroundings of the pattern's rarest token (`anchors`). There `conditions` become bitsets, over which
`sequences` runs the pattern's `automaton`; `relations` follows the edges of the tree instead.
"""

from ctxdb.core.matcher.hits import Hits
from ctxdb.core.matcher.search import find
from ctxdb.core.matcher.simple import simple_pattern
from ctxdb.core.matcher.tree import (
    AllOf,
    Alternative,
    AnyOf,
    Not,
    Pattern,
    Related,
    Repeat,
    Sequence,
    Spelled,
    Token,
    Value,
    Words,
    gap,
    optional,
)

__all__ = [
    "AllOf",
    "Alternative",
    "AnyOf",
    "Hits",
    "Not",
    "Pattern",
    "Related",
    "Repeat",
    "Sequence",
    "Spelled",
    "Token",
    "Value",
    "Words",
    "find",
    "gap",
    "optional",
    "parse_cql",
    "simple_pattern",
]


def parse_cql(text: str) -> Pattern:
    """A pattern in CQP's language. Only this loads the parser."""
    from ctxdb.core.matcher import cql

    return cql.parse(text)
