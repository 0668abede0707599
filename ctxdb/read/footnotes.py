"""Which raised text marks a footnote, and which belongs to its word."""

import re

_MARK = re.compile(
    r"\[[^\]]{1,30}\]|[*∗†‡§¶]+|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})(?:[,–-] ?(?:\d{1,3}|[a-z]))*[,)]?"
)
# What takes an exponent: a number short of a year, a variable, a unit.
_BASE = re.compile(r"(?:(?<!\d)\d{1,3}|(?<![\w'’])(?:[^\W\d_]|[cdkmµμn]m|ft|yd|mi|mc|sin|cos))\Z")


def is_mark(raised: str, before: str) -> bool:
    """True of fee¹, Monday.²˒³ and fee[a]; false of 4ᵗʰ, m² and 10⁶."""
    raised = raised.strip()
    return _MARK.fullmatch(raised) is not None and (raised[0] in "[*†‡" or not _BASE.search(before[-8:]))
