"""The two sides that `keywords` compares, their counts, and the measures of keyness."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.collocations import relation_names
from ctxdb.meaning.lexicography.headings import is_minor
from ctxdb.meaning.lexicography.matches import find_sentences
from ctxdb.meaning.lexicography.parts import Part, array_text, whole
from ctxdb.meaning.lexicography.recounting import meetings
from ctxdb.meaning.lexicography.search import Search
from ctxdb.meaning.words import Known
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT

MOST_SENTENCES = 40_000  # of a side, beyond which a sample is counted
MOST_USES = 10_000  # the same, of one word's sentences
CANDIDATES = 5000  # of each kind
SEVERAL_DOCUMENTS = 5
LETTERS = [*CONTENT, "p"]
COLLOCATIONS = "^(subj|obj|mod|compound|advmod|pp_.*)$"


class Item(NamedTuple):
    """A word; with a relation, a collocation."""

    word: str
    pos: str
    relation: str = ""
    other: str = ""
    other_pos: str = ""


class Seen(NamedTuple):
    times: int
    first: int  # sentence ids
    last: int


@dataclass(frozen=True)
class Side:
    store: Store
    part: Part | None  # None for the whole corpus
    label: str

    @cached_property
    def sample(self) -> str:
        return array_text((self.part or whole(self.store)).sample(MOST_SENTENCES))

    @property
    def sampled(self) -> bool:
        return self.part is not None and self.part.size > MOST_SENTENCES

    @cached_property
    def size(self) -> int:
        """The words that its counts are out of."""
        if self.part is None:
            if "words in all" not in self.store.cache:
                self.store.cache["words in all"] = self.store.value("queries/keywords.size", sentences=None)
            return int(self.store.cache["words in all"] or 0)
        if self.sampled:
            note(
                f"The counts of {self.label} are of a sample: "
                f"{MOST_SENTENCES:,} of its {self.part.size:,} sentences."
            )
        return int(self.store.value("queries/keywords.size", sentences=self.sample) or 0)

    def candidates(self, *, words: bool, collocations: bool, pos: str | None, top: int) -> dict[Item, Seen]:
        """Its commonest items. Those of a whole corpus have the counts of its sample."""
        most = max(CANDIDATES, min(top, 2**30))
        found = self.store.binary(
            "queries/keywords.candidates",
            sentences=self.sample,
            relations=COLLOCATIONS if collocations else "^$",
            letters=[pos] if pos else LETTERS,
            content=LETTERS,
            words=2 * most * words,
            collocations=most * collocations,
        )
        return {Item(*row[:5]): Seen(*row[5:]) for row in found}

    def counts(self, items: Sequence[Item]) -> list[int]:
        found = self.store.binary(
            "queries/keywords.counts",
            items=json.dumps([item._asdict() for item in items]),
            sentences=self.part and self.sample,
        )
        counts = dict(found)
        return [counts.get(place) or 0 for place in range(1, len(items) + 1)]

    def company(self, word: Known | None) -> tuple[dict[Item, Seen], int]:
        """A word's collocations, and the number of its uses that they are out of."""
        if word is None:
            return {}, 0
        sentences, total = find_sentences(self.store, Search.of(word), part=self.part, most=MOST_USES)
        if total > MOST_USES:
            note(
                f"The counts of {self.label} are of a sample: "
                f"{MOST_USES:,} of {total:,} sentences with {word}."
            )
        met, uses = meetings(self.store, word, sentences)
        names = relation_names(self.store)
        return {
            Item(word.word, word.pos, names[m.relation_id], m.word, m.pos): Seen(m.times, m.first, m.last)
            for m in met
            if m.pos in LETTERS and not is_minor(names[m.relation_id])
        }, uses

    @cached_property
    def has_several_documents(self) -> bool:
        sentences = array_text((self.part or whole(self.store)).sample(100))
        return bool(self.store.value("queries/keywords.documents", sentences=sentences) >= SEVERAL_DOCUMENTS)

    def confined(self, seen: Sequence[Seen]) -> list[bool]:
        """Whether each is the habit of one document among several, as a character's name is."""
        if not self.has_several_documents:
            return [False] * len(seen)
        firsts, lasts = array_text(each.first for each in seen), array_text(each.last for each in seen)
        return [
            bool(one)
            for one in self.store.column("queries/keywords.in_one_document", firsts=firsts, lasts=lasts)
        ]


def simple_maths(rate: float, other_rate: float, smoothing: float) -> float:
    """Kilgarriff's keyness. The greater the smoothing, the more it favours what is common."""
    return (rate + smoothing) / (other_rate + smoothing)


def log_likelihood(count: int, size: int, other_count: int, other_size: int) -> float:
    """Dunning's G² for two rates, in the form that Rayson and Garside give."""
    rate = (count + other_count) / (size + other_size)
    pairs = ((count, size), (other_count, other_size))
    return max(0.0, 2 * sum(seen * math.log(seen / (rate * total)) for seen, total in pairs if seen))
