"""What a verb's sketch has besides collocates: its patterns and its phrasal verbs."""

import math
from dataclasses import dataclass

from ctxdb.db.state import built
from ctxdb.meaning.lexicography.collocations import log_dice
from ctxdb.meaning.lexicography.matches import count_uses
from ctxdb.meaning.lexicography.sketch_source import Choice, Source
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


def patterns(source: Source) -> list[Collocate]:
    """How its uses divide. A pattern is no word, so its logDice and PMI are 0."""
    verb, (sentences, total) = source.word, source.sentences(PATTERN_SENTENCES)
    sampled = total > PATTERN_SENTENCES
    found = source.store.binary("queries/sketch.patterns", word=verb.id, sentences=sentences)
    uses = sum(count for _, count in found)
    heading = f'patterns of "{verb.word}"' + (f", in a sample of {uses:,} uses" if sampled else "")
    return [
        Collocate(PATTERN, _PATTERNS.get(name, name), "", count, 0.0, 0.0, count / uses, heading)
        for name, count in found
    ]


def phrasal_verbs(source: Source, choice: Choice) -> list[Collocate]:
    """Commonest first. The scores are those of the verb and the particle, in the whole corpus."""
    store, verb, tokens = source.store, source.word, built(source.store).tokens
    found = [
        (Known(*word), max(particle, word[-1]))
        for *word, particle in store.binary("queries/sketch.phrasal_verbs", verb=verb.word)
    ]
    phrasal = sum(word.count for word, _ in found)
    words = [word for word, _ in found]
    counts = dict(zip(words, count_uses(store, words, source.part), strict=True))
    rows = [
        Collocate(
            PHRASAL,
            word.word,
            word.pos,
            counts[word],
            log_dice(word.count, phrasal + particle),
            math.log(word.count * tokens / ((verb.count + phrasal) * particle)),
            counts[word] / sum(counts.values()),
            f'phrasal verbs of "{verb.word}"',
        )
        for word, particle in found
        if counts[word] >= source.min_count(choice)
    ]
    return sorted(rows, key=lambda row: (-row.count, row.word))[: choice.top]
