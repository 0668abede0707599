"""Where a sketch takes a word's collocations from: the whole corpus, or a count of some of its sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.collocations import (
    Collocation,
    best_collocations,
    given_collocations,
    relation_names,
)
from ctxdb.meaning.lexicography.headings import place_of
from ctxdb.meaning.lexicography.matches import find_sentences, first_sentences
from ctxdb.meaning.lexicography.parts import Part
from ctxdb.meaning.lexicography.recounting import in_part, in_sense, meetings
from ctxdb.meaning.lexicography.search import Search
from ctxdb.meaning.words import Known
from ctxdb.notes import note

MOST_SENTENCES = 50_000  # of one word in a part, beyond which a sample is counted
# logDice overrates one meeting with a rare word, so from each of these numbers of uses it takes one more.
FREQUENT = (500, 3000, 20_000)


@dataclass(frozen=True)
class Choice:
    """Which collocations to show."""

    top: int
    relations: list[int] | None
    share: float  # of the word's uses, that a relation must have
    min_count: int | None


class Source:
    def __init__(self, store: Store, word: Known, part: Part | None, among: list[int] | None = None) -> None:
        self.store, self.word, self.part, self.among = store, word, part, among
        self.narrowed = part is not None or among is not None
        self.uses = word.count
        self._counted: list[Collocation] = []
        if self.narrowed:
            sentences, total = self.sentences(MOST_SENTENCES)
            self.uses = min(total, MOST_SENTENCES)
            if total > self.uses:
                note(f"The counts are of a sample: {self.uses:,} of the {total:,} sentences with {word}.")
            met, _ = meetings(store, word, sentences)
            scale = total / max(self.uses, 1)
            self._counted = (
                in_part(store, met, part, scale) if among is None and part else in_sense(store, word, met)
            )

    def sentences(self, most: int) -> tuple[str, int]:
        """A sample, and the size of what it is drawn from."""
        if self.narrowed:
            return find_sentences(
                self.store, Search.of(self.word), part=self.part, among=self.among, most=most
            )
        return first_sentences(self.store, [self.word.id], most, graded=False), self.word.count

    def min_count(self, choice: Choice) -> int:
        return choice.min_count or 1 + sum(self.uses >= bound for bound in FREQUENT)

    def best(self, choice: Choice) -> dict[int, list[Collocation]]:
        """By relation."""
        least, min_count, relations = choice.share * self.uses, self.min_count(choice), choice.relations
        found = self._counted
        if not self.narrowed:
            found = best_collocations(
                self.store, self.word, top=choice.top, least=least, min_count=min_count, relations=relations
            )
        lists = defaultdict(list)
        for each in sorted(found, key=lambda each: (-each.logdice, -each.count, each.word, each.pos)):
            wanted = relations is None or each.relation_id in relations
            if wanted and each.total >= least and each.count >= min_count:
                lists[each.relation_id].append(each)
        return {relation: ranked[: choice.top] for relation, ranked in lists.items()}

    def given(self, keys: Sequence[tuple[int, int]]) -> dict[tuple[int, int], Collocation]:
        found = self._counted if self.narrowed else given_collocations(self.store, self.word, keys)
        return {each.key: each for each in found}


def in_order(store: Store, totals: dict[int, int]) -> list[tuple[int, str]]:
    """These relations' ids and names as a sketch lists them."""
    names = relation_names(store)
    order = sorted(totals, key=lambda key: (place_of(names[key]), -totals[key], names[key]))
    return [(key, names[key]) for key in order]
