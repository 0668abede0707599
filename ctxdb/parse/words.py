"""A word is a lemma in lower case with a part of speech."""

import unicodedata
from typing import NamedTuple

from ctxdb.parse.parsed import Lexeme

POS_NAMES = {
    "n": "noun",
    "v": "verb",
    "a": "adjective",
    "r": "adverb",
    "p": "name",
    "m": "number",
    "f": "function word",
    "x": "other word",
}
CONTENT = ("n", "v", "a", "r")
MAX_WORD = 100  # characters; a longer token is kept in its sentence, but is no word

_SIGNS = frozenset("%$€£&")
_LETTERS = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r", "PROPN": "p", "NUM": "m"}
_LETTERS |= dict.fromkeys(("PRON", "DET", "ADP", "PART", "CCONJ", "SCONJ", "CONJ"), "f")
# For files that have Penn Treebank tags only.
_PENN = {"NNP": "p", "NP": "p", "NN": "n", "VB": "v", "VV": "v", "VH": "v", "JJ": "a", "RB": "r", "CD": "m"}
_PENN |= dict.fromkeys(("PR", "PP", "DT", "IN", "TO", "CC", "MD", "WD", "WP", "WR", "RP", "EX", "PO"), "f")


class Word(NamedTuple):
    word: str
    pos: str


def fold(text: str) -> str:
    """The spelling under which a form or lemma is counted and looked up."""
    text = text.lower()
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("’", "'")


def word_of(lexeme: Lexeme) -> Word | None:
    form, lemma, upos, tag, _ = lexeme
    word = fold(lemma or form)
    if len(word) > MAX_WORD or not (word.isalpha() or any(map(str.isalnum, word)) or word in _SIGNS):
        return None
    return None if upos in ("PUNCT", "SPACE") else Word(word, pos_letter(upos, tag))


def pos_letter(upos: str, tag: str) -> str:
    return _LETTERS.get(upos, "x") if upos else _PENN.get(tag[:3]) or _PENN.get(tag[:2], "x")
