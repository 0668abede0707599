"""A phrase as it is typed, cut into the tokens that the corpus has for it."""

import re
from typing import NamedTuple

from ctxdb.core.matcher import AnyOf, Spelled, Token, Words
from ctxdb.core.matcher.simple import token_pieces
from ctxdb.core.parsing import language_in
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.words import word_of

LONGEST_PHRASE = 30  # tokens
JOINED = re.compile(r"\w['-]\w")  # "bank's" and "e-mail" may be one token or several


class Slot(NamedTuple):
    """One token of a phrase: any form of a word whose lemma it spells, or else that very spelling."""

    spelling: str
    start: int  # in the phrase
    lemmas: tuple[int, ...]
    forms: tuple[int, ...]  # the words that have been spelled so; 0 for punctuation

    @property
    def token(self) -> Token:
        spelled = Spelled(self.spelling)
        return Token(AnyOf((Words(self.lemmas), spelled)) if self.lemmas else spelled)

    @property
    def occurs(self) -> bool:
        return bool(self.lemmas or self.forms)


def cuts(store: Store, spelling: str, *, exact: bool = False) -> list[list[Slot]]:
    """One way to cut it; two where the corpus may have a piece both as one token and as several."""
    found = [_cut(store, spelling, exact, eagerly=False)]
    if JOINED.search(spelling) and len(finer := _cut(store, spelling, exact, eagerly=True)) > len(found[0]):
        found.append(finer)
    return found


def _cut(store: Store, spelling: str, exact: bool, *, eagerly: bool) -> list[Slot]:
    grammar = language_in(store).grammar
    pieces = token_pieces(store)
    slots: list[Slot] = []
    for chunk in re.finditer(r"\S+", spelling):
        whole = _slot(store, chunk, exact)
        if chunk[0] == grammar.anyones and not (exact or eagerly):
            owners = (_words(store, each)[1] for each in grammar.possessives)
            slots.append(whole._replace(lemmas=tuple(sorted(set().union(*owners)))))
        elif any(whole.lemmas + whole.forms) and not (eagerly and JOINED.search(chunk[0])):
            slots.append(whole)
        else:
            found = zip(pieces.finditer(spelling, *chunk.span()), range(LONGEST_PHRASE + 1), strict=False)
            slots += [_slot(store, piece, exact) for piece, _ in found]
        if len(slots) > LONGEST_PHRASE:
            raise UsageError(f"A phrase may have {LONGEST_PHRASE} words at most; look for a part of it.")
    return slots


def _slot(store: Store, piece: re.Match[str], exact: bool) -> Slot:
    if word_of(Lexeme(piece[0], "", "", "")) is None:
        return Slot(piece[0], piece.start(), (), (0,))
    lemmas, forms = _words(store, piece[0])
    return Slot(piece[0], piece.start(), () if exact else lemmas, forms)


def _words(store: Store, spelling: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    lemmas, forms = store.binary("queries/words.of_token", spelling=spelling)[0]
    return tuple(lemmas), tuple(forms)
