"""Which raised text marks a footnote, and which belongs to its word."""

import re
import unicodedata

_MARK = re.compile(
    r"(?:\[[^\]]{1,30}\])+|[*∗†‡§¶]+|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})(?:[,–-] ?(?:\d{1,3}|[a-z]))*[,)]?"
)
# What takes an exponent: a number short of a year, a variable, a unit, an operator.
_BASE = re.compile(
    r"(?:(?<!\d)\d{1,3}|(?<![^\W\d])(?<!\w['’])(?:[^\W\d_]|[cdkmµμn]m|ft|yd|mi|mc|sin|cos)|[∀-⋿|])[)\"]?\Z"
)
_TYPED = re.compile(r"[⁰¹²³⁴-⁹]++(?!\w)|\[(?<=[^\d\s][.,;!?”\"]\[)\d{1,3}\](?:\[\d{1,3}\])*+")


def without_marks(text: str) -> str:
    """Without the marks that are typed, as in fee¹ and Monday.[2]"""

    def kept(found: re.Match[str]) -> str:
        before = text[max(found.start() - 8, 0) : found.start()]
        return "" if is_mark(unicodedata.normalize("NFKC", found[0]), before) else found[0]

    return text if text.isascii() and "[" not in text else _TYPED.sub(kept, text)


def is_mark(raised: str, before: str) -> bool:
    """True of fee¹, Monday.²˒³ and fee[a]; false of 4ᵗʰ, m² and 10⁶."""
    raised = raised.strip()
    return _MARK.fullmatch(raised) is not None and (raised[0] in "[*†‡" or not _BASE.search(before[-8:]))
