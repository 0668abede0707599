"""How literal a compound is: how close its own uses are to those of its words."""

from dataclasses import dataclass

import numpy as np

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.meaning.exemplars import prototypes
from ctxdb.meaning.exemplars.two_words import find_phrase, occurrences
from ctxdb.meaning.exemplars.uses import Floats, sample, unit
from ctxdb.notes import note
from ctxdb.rows import Rows

FEWEST_USES, ENOUGH_USES = 3, 20
MOST_EXEMPLARS = 3000  # of each word


@dataclass(frozen=True)
class Literalness:
    phrase: str
    score: float
    first: str
    first_score: float
    second: str
    second_score: float
    uses: int  # the sentences that hold the phrase


@question
def compositionality(store: Store, /, phrase: str, *, kind: str | None = None) -> Rows[Literalness]:
    """How literal a compound is, as a whole and in each of its words; higher is more literal.

    The score is the cosine between the compound's own sentences and the sum of its words' other sentences.
    `kind` is as for `phrase`.
    """
    words = find_phrase(store, phrase, kind)
    uses = occurrences(store, words)
    counted = f"{str(words)!r} is in {uses.total} sentence{'s' * (uses.total != 1)} of corpus {store.name!r}"
    if uses.total < FEWEST_USES:
        raise NotFoundError(
            f"{counted}: too few to judge, which takes {FEWEST_USES}. `ctxdb phrase` needs no occurrence."
        )
    if uses.total < ENOUGH_USES:
        note(f"{counted}, so the score is rough and errs low.")
    parts = []
    for word in (words.first, words.second):
        # The compound's own sentences would make a word that is mostly seen in it look literal there.
        others = np.setdiff1d(sample(store, word, MOST_EXEMPLARS).ids, uses.ids)
        if not len(others):
            note(f"The corpus has {word} only in this phrase, so that word scores 0.")
        parts.append(_both_ways(store, prototypes.centroid(store, others, words.firsts + words.seconds)))
    own = _both_ways(store, prototypes.observed(store, words))
    whole, first, second = (min(1.0, float(own @ unit(part))) for part in (parts[0] + parts[1], *parts))
    row = Literalness(str(words), whole, words.first.word, first, words.second.word, second, uses.total)
    return Rows(Literalness, [row])


def _both_ways(store: Store, prototype: Floats) -> Floats:
    """By its very words and by their topics, which few sentences estimate better, in equal parts."""
    return unit(np.concatenate([unit(prototype), prototypes.as_topic(store, prototype)]))
