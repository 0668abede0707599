"""What a verb's sketch has besides collocates: its patterns and its phrasal verbs."""

import math
from dataclasses import dataclass

from ctxdb.core.collocations import Choice, log_dice
from ctxdb.core.headword import resolve
from ctxdb.core.part import Part
from ctxdb.core.uses import Uses
from ctxdb.core.words import Known, prepositional_uses
from ctxdb.db.state import built
from ctxdb.db.store import Store

PATTERN, PHRASAL = "pattern", "phrasal"  # the relations of these rows
PATTERN_USES = 400
_PATTERNS = {"clause": "with a clause", "complement": "with a complement"}


@dataclass(frozen=True)
class Collocate:
    """A row of a sketch. `share` is its part of the relation's count."""

    relation: str
    word: str
    pos: str
    count: int
    logdice: float
    pmi: float
    share: float
    heading: str


def patterns(store: Store, verb: str, uses: Uses) -> list[Collocate]:
    """How its uses divide. A pattern is no word, so its logDice and PMI are 0."""
    sample, tokens = uses.sample(PATTERN_USES), uses.tokens
    sentences = sample.sentences()
    found = store.binary(
        "queries/sketch.patterns",
        sentences=tokens.sentence_ids[sentences].tolist(),
        places=(sample.head - tokens.starts[sentences] + 1).tolist(),
    )
    heading = f'patterns of "{verb}"' + (f", in a sample of {len(sample):,} uses" * (len(sample) < len(uses)))
    return [
        Collocate(PATTERN, _PATTERNS.get(name, name), "", count, 0.0, 0.0, count / len(sample), heading)
        for name, count in found
    ]


def phrasal_verbs(store: Store, verb: Known, part: Part | None, choice: Choice) -> list[Collocate]:
    """Commonest first, each counted as a headword. Verb and particle are scored in the whole corpus."""
    found = [
        (Known(*word), max(particle, word[-1]))
        for *word, particle in store.binary("queries/sketch.phrasal_verbs", verb=verb.word)
    ]
    phrasal, tokens = sum(word.count for word, _ in found), built(store).tokens
    found = [(word, particle) for word, particle in found if word.count >= choice.min_count]
    if choice.least:  # the others are mostly prepositions, and have their own relations
        found = [each for each in found if each[0].count > prepositional_uses(store, each[0].word)]
    headwords = {word: resolve(store, word.word, "v") for word, _ in found}
    counts = {
        word: len(each.uses(store).within(part)) if part else each.count for word, each in headwords.items()
    }
    rows = [
        Collocate(
            PHRASAL,
            word.word,
            word.pos,
            counts[word],
            float(log_dice(word.count, phrasal + particle)),
            math.log(word.count * tokens / ((verb.count + phrasal) * particle)),
            counts[word] / sum(counts.values()),
            f'phrasal verbs of "{verb.word}"',
        )
        for word, particle in sorted(found, key=lambda each: (-counts[each[0]], each[0].word))
        if counts[word] >= choice.min_count
    ]
    return rows[: choice.top]
