"""From what a user types to the tokens and links that a concordance looks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.context import ContextOptions, entries, is_offset, pairs, relations_of
from ctxdb.meaning.words import Known, find_word, pos_letter, readings, spelling_of, unknown_word
from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.words import POS_NAMES, word_of

LONGEST_PHRASE = 30  # tokens
# Where the parser cuts what has no space in it: "don't", "bank's", "well-known", "yes,".
_PIECES = re.compile(r"\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|d|m|ll|re|ve)\b|\w+|\S")
_JOINED = re.compile(r"\w['-]\w")

Counts = dict[int, int]  # word ids and their frequencies


@dataclass(frozen=True)
class Slot:
    """A token of a match: one of `lemmas` in any form, or one of `forms` with this spelling."""

    spelling: str
    lemmas: Counts
    forms: Counts
    count: int  # of the lemmas; without any, of the spelling

    @property
    def words(self) -> Counts:
        """Empty for punctuation."""
        return {word: count for word, count in (self.lemmas | self.forms).items() if word}


@dataclass(frozen=True)
class Link:
    word: Known
    relation: int | None
    distance: int | None  # in tokens, for a context such as -1:heavy


@dataclass(frozen=True)
class Search:
    slots: list[Slot]
    links: list[Link]
    word: Known | None = None  # where the one slot is a word in any form

    @classmethod
    def of(cls, word: Known, links: Sequence[Link] = ()) -> "Search":
        return cls([Slot(word.word, {word.id: word.count}, {}, word.count)], list(links), word)


def read_search(
    store: Store, typed: str, pos: str | None, exact: bool, options: ContextOptions
) -> list[Search]:
    """One search; two where the corpus may have "bank's" or "e-mail" both as one token and as several."""
    spelling, context = spelling_of(typed), entries(store, options)
    if quoted := re.fullmatch(r'["“] ?(.+?) ?["”]', spelling):
        spelling, exact = quoted[1], True
    if not spelling:
        raise UsageError("The word is empty. Give a word or a phrase, such as 'charged with'.")
    links = _links(store, context)
    if not exact and _is_one_word(store, spelling):
        found = Search.of(find_word(store, typed, pos, relations=relations_of(context)), links)
    else:
        found = Search(_slots(store, spelling, pos_letter(pos), exact, cut=False), links)
    for place, slot in enumerate(found.slots):
        if not (slot.lemmas or slot.forms):
            raise NotFoundError(_absent(store, slot.spelling, None if place else pos_letter(pos)))
    if not any(slot.words for slot in found.slots):
        raise UsageError(f"{typed!r} holds no word. Punctuation can be looked for only beside one.")
    if _JOINED.search(spelling):
        pieces = _slots(store, spelling, pos_letter(pos), exact, cut=True)
        if len(pieces) > len(found.slots) and all(slot.lemmas or slot.forms for slot in pieces):
            return [found, Search(pieces, links)]
    return [found]


def _slots(store: Store, spelling: str, pos: str | None, exact: bool, *, cut: bool) -> list[Slot]:
    slots: list[Slot] = []
    for chunk in spelling.split():
        letter = None if slots else pos
        whole = _slot(store, chunk, letter, exact)
        kept = whole.words and not (cut and _JOINED.search(chunk))
        pieces = [] if kept else _PIECES.findall(chunk)[: LONGEST_PHRASE + 1]
        slots += [_slot(store, p, None if n else letter, exact) for n, p in enumerate(pieces)] or [whole]
        if len(slots) > LONGEST_PHRASE:
            raise UsageError(f"A phrase may have {LONGEST_PHRASE} words at most; look for a part of it.")
    return slots


def _is_one_word(store: Store, spelling: str) -> bool:
    """Not "look at", which the parser takes for a phrasal verb only now and then."""
    found = readings(store, spelling)
    if not found or " " not in spelling or found[0].pos != "v":
        return bool(found)
    verb, _, particle = found[0].word.partition(" ")
    return bool(found[0].count > store.value("queries/examples.as_preposition", verb=verb, particle=particle))


def _slot(store: Store, spelling: str, pos: str | None, exact: bool) -> Slot:
    if word_of(Lexeme(spelling, "", "", "")) is None:
        return Slot(spelling, {}, {0: 0}, 0)
    found = store.binary("queries/examples.spelled", spelling=spelling, pos=pos)
    lemmas = {word: count for word, count, is_lemma, _ in found if is_lemma and not exact}
    forms = {word: count for word, count, is_lemma, _ in found if not is_lemma}
    spelled = sum(count for _, _, is_lemma, count in found if not is_lemma)
    return Slot(spelling, lemmas, forms, sum(lemmas.values()) or spelled)


def _absent(store: Store, spelling: str, pos: str | None) -> str:
    if not (found := readings(store, spelling)):
        return unknown_word(store, spelling)
    kind = f" as a form of any {POS_NAMES[pos]}" if pos else ""
    return f"The spelling {spelling!r} does not occur{kind} in corpus {store.name!r}, but {found[0]} does."


def _links(store: Store, context: list[str]) -> list[Link]:
    found = pairs(store, context) if context else []
    for pair in found:
        if not pair.word_id:
            raise NotFoundError(unknown_word(store, pair.entry.partition(":")[2]))
    ids = [pair.word_id for pair in found]
    words = {word.id: word for word in store.rows(Known, "queries/words.by_ids", ids=ids)} if ids else {}
    return [
        Link(words[word or 0], relation, int(entry.partition(":")[0]) if is_offset(entry) else None)
        for entry, relation, word, _, _ in found
    ]
