"""The corpus's words and relations, by spelling and by id."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctxdb.arrays import Floats, Ints, Mask, places_in
from ctxdb.core.recent import recent
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.parameters import About
from ctxdb.parse.words import POS_NAMES, fold

Pos = Annotated[str | None, About("Its part of speech: noun, verb, adj, adv or name.", "n|v|a|r|p")]
OtherPos = Annotated[str | None, About("The other word's part of speech.", "n|v|a|r|p")]
_POS_SPELLINGS = {name: letter for letter, name in POS_NAMES.items()} | {"adj": "a", "adv": "r", "j": "a"}
LONGEST_QUOTED = 100  # characters of what was typed, in a message


@dataclass(frozen=True)
class Known:
    """A row of the vocabulary."""

    id: int
    word: str
    pos: str
    count: int


@dataclass(frozen=True)
class Vocabulary:
    """Some rows of the vocabulary as arrays, by ascending id."""

    ids: Ints
    words: list[str]
    pos: NDArray[np.str_]
    counts: Floats

    def places(self, ids: ArrayLike) -> Ints:
        return places_in(self.ids, ids)

    def __getitem__(self, word_id: int) -> Known:
        place = int(self.places(word_id))
        return Known(word_id, self.words[place], str(self.pos[place]), int(self.counts[place]))


class Relations(NamedTuple):
    names: dict[int, str]  # an inverse has the opposite id
    ids: dict[str, int]
    counted: Mask  # by id: whether it gives triples

    def among(self, relation_ids: Ints, *names: str) -> Mask:
        return np.isin(relation_ids, [self.ids[name] for name in names if name in self.ids])


def spelling_of(typed: str) -> str:
    return fold(" ".join(typed.replace("\0", "").split()))


def pos_letter(pos: str | None) -> str | None:
    if pos is None:
        return None
    letter = _POS_SPELLINGS.get(pos.lower(), pos.lower())
    if letter not in POS_NAMES:
        choices = ", ".join(f"{letter} ({name})" for letter, name in POS_NAMES.items())
        raise UsageError(f"{pos!r} is no part of speech; choose from {choices}.")
    return letter


@recent(4096)
def words_spelled(store: Store, spelling: str) -> list[Known]:
    """The words of which this is the lemma or a form, likeliest first."""
    return list(store.rows(Known, "queries/words.readings", spelling=spelling))


def word_named(store: Store, lemma: str, pos: str | None) -> Known | None:
    return next((word for word in words_spelled(store, lemma) if (word.word, word.pos) == (lemma, pos)), None)


def vocabulary(store: Store, ids: ArrayLike) -> Vocabulary:
    rows = store.binary("queries/words.by_ids", ids=np.unique(ids).tolist())
    found, words, pos, counts = zip(*rows, strict=True) if rows else ((), (), (), ())
    return Vocabulary(np.array(found, np.int64), list(words), np.array(pos, "U1"), np.array(counts, float))


@recent(4)
def commonest(store: Store, most: int, letters: tuple[str, ...]) -> Vocabulary:
    return vocabulary(store, store.column("queries/words.commonest_ids", most=most, letters=list(letters)))


@recent()
def letters_of(store: Store) -> NDArray[np.str_]:
    """Each word's part of speech, by its id."""
    ids, letters = store.binary("queries/words.letters")[0]
    ids = np.frombuffer(ids or b"", ">i4")
    found = np.full(ids.max(initial=0) + 1, "", "U1")
    found[ids] = np.frombuffer((letters or "").encode("utf-32-le"), "<U1")
    return found


@recent(4096)
def prepositional_uses(store: Store, phrasal_verb: str) -> int:
    """How often its verb has its particle as a preposition instead."""
    verb, _, particle = phrasal_verb.partition(" ")
    return int(store.value("queries/words.as_preposition", verb=verb, particle=particle))


def neighbours(store: Store, word: Known, most: int) -> list[tuple[int, float]]:
    """Their ids and cosines, the nearest first."""
    return store.binary("queries/words.neighbours", word=word.id, most=most)


@recent()
def relations_of(store: Store) -> Relations:
    rows = store.binary("queries/words.relations")
    counted = np.zeros(max((key for key, *_ in rows), default=0) + 1, bool)
    counted[[key for key, _, is_counted in rows if is_counted and key > 0]] = True
    return Relations({key: name for key, name, _ in rows}, {name: key for key, name, _ in rows}, counted)


def unknown_word(store: Store, typed: str) -> str:
    from rapidfuzz import distance, process

    spelling = spelling_of(typed)[:LONGEST_QUOTED]
    words = store.column("queries/words.alike", spelling=spelling)  # commonest first, which settles ties
    edits = 1 + (len(spelling) > 4)
    found = process.extract(spelling, words, scorer=distance.OSA.distance, score_cutoff=edits, limit=4)
    nearest = [word for word, _, _ in found]
    advice = f" The nearest spellings are {', '.join(nearest)}." if nearest else ""
    return f"{typed[:LONGEST_QUOTED]!r} does not occur in corpus {store.name!r}.{advice}"
