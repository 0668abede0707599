"""How literal a compound is: how close its own uses are to those of its words."""

from dataclasses import dataclass

import numpy as np

from ctxdb.arrays import Floats, unit
from ctxdb.core.headword import Headword
from ctxdb.core.part import Where, described, part_where
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.notes import note
from ctxdb.parameters import command
from ctxdb.questions.phrase import prototypes
from ctxdb.questions.phrase.two_words import Kind, TypedPair, find_pair, occurrences
from ctxdb.rows import Rows

FEWEST_USES, ENOUGH_USES = 3, 20


@dataclass(frozen=True)
class Literalness:
    phrase: str
    score: float
    first: str
    first_score: float
    second: str
    second_score: float
    uses: int


@command('compositionality "climate change"', 'compositionality "ivory tower"', slow=True)
@question
def compositionality(
    store: Store, /, phrase: TypedPair, *, kind: Kind = None, where: Where = None
) -> Rows[Literalness]:
    """How literal a compound is, as a whole and in each word; higher is more literal.

    The score is the cosine between the compound's own sentences and the sum of its words' other sentences.
    """
    words = find_pair(store, phrase, kind, part_where(store, where))
    uses, there = occurrences(store, words), described(where) or f"corpus {store.name!r}"
    counted = f"{str(words)!r} has {len(uses)} use{'s' * (len(uses) != 1)} in {there}"
    if len(uses) < FEWEST_USES:
        raise NotFoundError(
            f"{counted}: too few to judge, which takes {FEWEST_USES}. `ctxdb phrase` needs no occurrence."
        )
    if len(uses) < ENOUGH_USES:
        note(f"{counted}, so the score is rough and errs low.")
    parts = []
    for word in (words.first, words.second):
        # The compound's own sentences would make a word that is mostly seen in it look literal there.
        others = prototypes.exemplars(store, word, words.part)
        others = others[~np.isin(others.sentences(), uses.sentences())]
        if not len(others):
            note(f"No other sentence was found for {Headword.of(word)}, so that word scores 0.")
        parts.append(_both_ways(store, prototypes.centroid(store, others, words.firsts + words.seconds)))
    own = _both_ways(store, prototypes.observed(store, words))
    whole, first, second = (min(1.0, float(own @ unit(part))) for part in (parts[0] + parts[1], *parts))
    row = Literalness(str(words), whole, words.first.word, first, words.second.word, second, len(uses))
    return Rows(Literalness, [row])


def _both_ways(store: Store, prototype: Floats) -> Floats:
    """By its very words and by their topics, which few sentences estimate better, in equal parts."""
    return unit(np.concatenate([unit(prototype), prototypes.as_topic(store, prototype)]))
