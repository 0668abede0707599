"""Finding the uses that meet a search: the sentences first, and then the places in them."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.collocations import collocates
from ctxdb.meaning.lexicography.parts import Part, array_text
from ctxdb.meaning.lexicography.search import Search, Slot
from ctxdb.meaning.words import MINOR_READING, Known, find_word, pos_letter, readings
from ctxdb.notes import note
from ctxdb.parse.words import fold

LIKE_SHARE = 0.1
LIKE_LEAST = 20
LIKE_NEIGHBOURS = 50
LIKE_COLLOCATES = 150


class Uses(NamedTuple):
    """Three parallel arrays, as the server writes them."""

    sentences: str
    firsts: str
    lasts: str
    size: int

    @property
    def arrays(self) -> dict[str, str]:
        return {"sentences": self.sentences, "firsts": self.firsts, "lasts": self.lasts}


def sense_sentences(store: Store, word: Known, sense: int | None) -> list[int] | None:
    if sense is None:
        return None
    from ctxdb.meaning.exemplars import senses

    return senses.sense_sentences(store, word, sense)


def first_sentences(store: Store, words: Sequence[int], most: int, *, graded: bool) -> str:
    """Sentences with any of the words, from all over the corpus; as quick for frequent words as for rare."""
    return str(store.value("queries/examples.first_sentences", words=words, most=most, graded=int(graded)))


def find_sentences(
    store: Store,
    search: Search,
    *,
    part: Part | None,
    among: Sequence[int] | None = None,
    most: int | None = None,
    graded: bool = False,
    seed: int = 0,
) -> tuple[str, int]:
    """The first `most` sentences with the search's two rarest words, and the number of them all."""
    groups = [slot.words for slot in search.slots if slot.words]
    groups += [{link.word.id: link.word.count} for link in search.links]
    rarest, *others = sorted(groups, key=lambda words: sum(words.values()))
    sentences, total = store.binary(
        "queries/examples.sentences",
        words=list(rarest),
        also=list(others[0]) if others else None,
        within=part and part.multirange,
        among=None if among is None else array_text(among),
        most=most,
        graded=int(graded),
        seed=seed,
    )[0]
    return sentences, total


def count_uses(store: Store, words: Sequence[Known], part: Part | None) -> list[int]:
    if part is None or not words:
        return [word.count for word in words]
    if part.size > part.rest.size:
        return [word.count - n for word, n in zip(words, count_uses(store, words, part.rest), strict=True)]
    ids = [word.id for word in words]
    counts = dict(store.binary("queries/examples.counts", words=ids, within=part.multirange))
    return [counts.get(word, 0) for word in ids]


def first_uses(store: Store, search: Search, most: int) -> tuple[Uses, int]:
    """At least `most` uses of one word or form, best shaped first, and the number of them all."""
    slot = search.slots[0]
    sentences = most * sum(slot.words.values()) // max(slot.count, 1)
    if not slot.lemmas:  # a form may be rarer in good sentences, and a second round costs more than a margin
        sentences += sentences // 2
    while True:
        uses = find_uses(store, search, first_sentences(store, list(slot.words), sentences, graded=True))
        if sentences >= sum(slot.words.values()):
            return uses, uses.size
        if uses.size >= most:
            return uses, slot.count
        sentences *= 2


def find_uses(store: Store, search: Search, sentences: str) -> Uses:
    slots = [_described(place, slot) for place, slot in enumerate(search.slots)]
    slots.sort(key=lambda slot: not set(slot["forms"]) <= set(slot["lemmas"]))  # spellings cost a look-up
    links = [{"word": k.word.id, "relation": k.relation, "distance": k.distance} for k in search.links]
    offset = min(range(len(slots)), key=lambda place: sum(search.slots[place].words.values()) or math.inf)
    found = store.binary(
        "queries/examples.uses",
        sentences=sentences,
        anchors=list(search.slots[offset].words),
        offset=offset,
        length=len(slots),
        particle=search.word is not None and " " in search.word.word,
        slots=json.dumps([] if search.word else slots),
        links=json.dumps(links),
    )
    return Uses(*found[0])


def commonest(store: Store, searches: list[Search], part: Part | None) -> Search:
    """Of the ways in which a text may have been cut into tokens."""
    if len(searches) == 1:
        return searches[0]
    sizes = [find_uses(store, each, find_sentences(store, each, part=part)[0]).size for each in searches]
    if min(sizes):
        note(f"Left out: {min(sizes):,} more, which the parser cut into tokens in another way.")
    return searches[sizes.index(max(sizes))]


def _described(place: int, slot: Slot) -> dict[str, Any]:
    # The server may fold only ASCII, so it is told which letters fold to this spelling's.
    capitals = sorted({c for c in slot.spelling.upper() + "’" if len(fold(c)) == 1})
    return {
        "place": place,
        "lemmas": list(slot.lemmas),
        "forms": list(slot.forms),
        "spelling": slot.spelling,
        "capitals": "".join(capitals),
        "smalls": "".join(map(fold, capitals)),
    }


def uses_like(store: Store, search: Search, uses: Uses, typed: str) -> Uses:
    """Those whose sentences have most of another word, its collocates and its neighbours, best first."""
    other = find_like(store, typed, search.word.pos if search.word else None)
    weights = {other.id: 2.0}
    neighbours = store.binary("queries/examples.neighbours", word=other.id, top=LIKE_NEIGHBOURS)
    for ranked in (collocates(store, other)[:LIKE_COLLOCATES], neighbours):
        for rank, (word, _) in enumerate(ranked):
            weights[word] = weights.get(word, 0) + 1 / math.sqrt(1 + rank / 5)
    own = {word for slot in search.slots for word in slot.words}
    profile = store.rows(Known, "queries/words.by_ids", ids=list(weights.keys() - own))
    profile.sort(key=lambda word: word.id)
    # A word counts for less as it nears one token in a hundred; a tiny corpus cannot tell which do.
    common = max(built(store).tokens / 100, 1000)
    found = store.binary(
        "queries/examples.like",
        **uses.arrays,
        profile=[word.id for word in profile],
        weights=[weights[word.id] * math.log(1 + common / max(word.count, 1)) for word in profile],
        most=max(LIKE_LEAST, round(LIKE_SHARE * uses.size)),
    )
    return Uses(*found[0])


def find_like(store: Store, typed: str, pos: str | None) -> Known:
    """The word that is typed, with this part of speech unless that is a rare reading of it."""
    found, letter = readings(store, typed), pos_letter(pos)
    fitting = (word for word in found if word.pos == letter and word.count > MINOR_READING * found[0].count)
    return next(fitting, None) or find_word(store, typed)
