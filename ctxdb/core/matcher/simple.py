"""The patterns that need no flag: terror*, liberty|freedom, and the more ... the more."""

import re

from ctxdb.core.matcher.tree import (
    Alternative,
    AnyOf,
    Not,
    Pattern,
    Sequence,
    Spelled,
    Token,
    Value,
    Words,
    gap,
)
from ctxdb.core.parsing import language_in
from ctxdb.db.store import Store
from ctxdb.parse.words import fold

GAP = "..."
_ANY_WORD = Token(Not(Words((0,))))  # no punctuation


def simple_pattern(store: Store, typed: str) -> Pattern | None:
    """None for a plain word or phrase, and for one in quotes.

    A bar between spaces parts whole phrases; within a word it parts that word's alternatives.
    """
    text = " ".join(fold(typed).replace("…", GAP).split())
    if not re.search(r"\w", text) or re.fullmatch(r'["“].*["”]', text):
        return None
    text = re.sub(r"(?<=[^\s.]) ?\.\.\. ?(?=[^\s.])", f" {GAP} ", text)
    if not ("*" in text or f" {GAP} " in text or re.search(r"\S ?\| ?\S", text)):
        return None
    pieces = token_pieces(store, r"[\w*]")
    phrases = [phrase.split() for phrase in re.split(r" \| ?|\| ", text) if phrase]
    return _one_of(
        [Sequence(tuple(_part(chunks, n, pieces) for n in range(len(chunks)))) for chunks in phrases]
    )


def token_pieces(store: Store, letter: str = r"\w") -> re.Pattern[str]:
    """Finds the tokens into which the parser may cut "don't", "bank's", "well-known" or "yes,"."""
    clitics = "|".join(map(re.escape, language_in(store).grammar.clitics)) or "(?!)"
    return re.compile(rf"{letter}+?(?=(?:{clitics})\b)|(?<={letter})(?:{clitics})\b|{letter}+|\S")


def _part(chunks: list[str], place: int, pieces: re.Pattern[str]) -> Pattern:
    if chunks[place] == GAP and 0 < place < len(chunks) - 1:
        return gap()
    return _one_of(
        [_word(option, pieces.findall(option)) for option in chunks[place].split("|") if option]
        or [_token("|")]
    )


def _word(text: str, pieces: list[str]) -> Pattern:
    """As one token, or cut as the parser may have cut it."""
    whole = _token(text)
    return whole if len(pieces) < 2 else Alternative((whole, Sequence(tuple(map(_token, pieces)))))


def _token(text: str) -> Token:
    if "*" not in text:
        return Token(AnyOf((Spelled(text), Value("lemma_lc", text, "l"))))
    if not text.strip("*"):
        return _ANY_WORD
    return Token(Value("lc", ".*".join(map(re.escape, re.split(r"\*+", text)))))


def _one_of(options: list[Pattern]) -> Pattern:
    conditions = [each.condition for each in options if isinstance(each, Token) and each.condition]
    if len(options) > 1 and len(conditions) == len(options):
        return Token(AnyOf(tuple(conditions)))
    return options[0] if len(options) == 1 else Alternative(tuple(options))
