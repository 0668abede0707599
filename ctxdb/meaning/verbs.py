"""What a verb's sketch has besides collocates: its patterns and its phrasal verbs."""

import math
from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.meaning.matches import count_uses
from ctxdb.meaning.parts import Part
from ctxdb.meaning.words import Known

PATTERN, PHRASAL = "pattern", "phrasal"  # the relations of these rows
PATTERN_SENTENCES = 400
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


def patterns(store: Store, verb: Known, sentences: str, *, sampled: bool) -> list[Collocate]:
    """How its uses in these sentences divide. A pattern is no word, so its logDice and PMI are 0."""
    found = store.binary("queries/sketch.patterns", word=verb.id, sentences=sentences)
    uses = sum(count for _, count in found)
    heading = f'patterns of "{verb.word}"' + (f", in a sample of {uses:,} uses" if sampled else "")
    return [
        Collocate(PATTERN, _PATTERNS.get(name, name), "", count, 0.0, 0.0, count / uses, heading)
        for name, count in found
    ]


def phrasal_verbs(store: Store, verb: Known, part: Part | None, tokens: int) -> list[Collocate]:
    """Commonest first. The scores are those of the verb and the particle, in the whole corpus."""
    found = [
        (Known(*word), max(particle, word[-1]))
        for *word, particle in store.binary("queries/sketch.phrasal_verbs", verb=verb.word)
    ]
    phrasal = sum(word.count for word, _ in found)
    counts = {word: count for word, _ in found if (count := count_uses(store, word, part))}
    rows = [
        Collocate(
            PHRASAL,
            word.word,
            word.pos,
            counts[word],
            14 + math.log2(2 * word.count / (phrasal + particle)),
            math.log(word.count * tokens / ((verb.count + phrasal) * particle)),
            counts[word] / sum(counts.values()),
            f'phrasal verbs of "{verb.word}"',
        )
        for word, particle in found
        if word in counts
    ]
    return sorted(rows, key=lambda row: (-row.count, row.word))
