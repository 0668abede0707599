"""What tells two words apart: their collocates, by the difference in logDice."""

import math
from dataclasses import dataclass
from itertools import zip_longest

from ctxdb.core.collocations import Choice, Collocation, Collocations, by_relation
from ctxdb.core.headword import Headword
from ctxdb.core.words import relations_of
from ctxdb.db.store import Store
from ctxdb.questions.sketch.headings import heading, in_order, is_minor

SHARED = 1.0  # logDice: a collocate that is not twice as typical of either word goes with both


@dataclass(frozen=True)
class Contrast:
    """A collocate of two words. The figures of a word that it was never seen with are 0."""

    relation: str
    word: str
    pos: str
    count: int
    logdice: float
    pmi: float
    other_count: int
    other_logdice: float
    other_pmi: float
    difference: float  # in logDice; above 0 for the first word
    favours: str  # one of the two headwords, or "" for both
    headword: str
    other_headword: str
    heading: str


def contrasts(store: Store, sides: list[tuple[Headword, Collocations, Choice]]) -> list[Contrast]:
    (one, _, choice), (other, *_) = sides
    lists = [by_relation(found.best(own), own.top) for _, found, own in sides]
    totals = {key: sum(side[key][0].total for side in lists if key in side) for key in lists[0] | lists[1]}
    chosen: list[tuple[str, list[Collocation]]] = []
    for key, name in in_order(relations_of(store).names, totals):
        if not (choice.least and is_minor(name)):
            # The two take turns, so that the more frequent word does not crowd out the other.
            turns = zip_longest(lists[0].get(key, ()), lists[1].get(key, ()))
            found = {each.word_id: each for pair in turns for each in pair if each}
            chosen.append((name, list(found.values())[: choice.top]))
    keys = [each.key for _, found_there in chosen for each in found_there]
    figures = [{each.key: each for each in side.given(keys)} for _, side, _ in sides]
    labels = one.word, other.word
    if labels[0] == labels[1]:
        labels = f"{one.word}/{one.pos}", f"{other.word}/{other.pos}"

    def row(relation: str, seen: Collocation) -> Contrast:
        pair = figures[0].get(seen.key), figures[1].get(seen.key)
        first, second = ((each.count, each.logdice, each.pmi) if each else (0, 0.0, 0.0) for each in pair)
        difference = first[1] - second[1]
        if None in pair:  # logDice may be below 0
            difference = math.copysign(max(seen.logdice, SHARED), first[0] - second[0])
        favours = "" if abs(difference) < SHARED else labels[difference < 0]
        title = heading(relation, " | ".join(labels), one.pos)
        return Contrast(relation, seen.word, seen.pos, *first, *second, difference, favours, *labels, title)

    rows: list[Contrast] = []
    for name, block in chosen:
        rows += sorted((row(name, each) for each in block), key=lambda r: (-r.difference, r.word, r.pos))
    return rows
