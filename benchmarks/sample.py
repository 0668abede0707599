"""Words of three frequencies, drawn by a seed, each with a context from its triples and a sentence."""

import random
from dataclasses import dataclass

from benchmarks.scratch import query_text
from ctxdb import Corpus, UsageError
from ctxdb.notes import collect_notes

# Stretches of the content words in order of frequency, as shares of them all.
BANDS = {"frequent": (0, 0.01), "middling": (0.05, 0.15), "rare": (0.5, 1)}
_WORD_FIRST = ("obj", "subj_of", "mod_of", "compound_of")


@dataclass(frozen=True)
class Case:
    word: str
    pos: str
    context: str  # RELATION:WORD
    phrase: str  # the word and its context, in the usual order
    sentence: str
    at: int
    where: str  # chooses 1% of the documents


def draw(corpus: Corpus, size: int, seed: int) -> dict[str, list[Case]]:
    """Up to `size` different words for each band."""
    words, chance = corpus.sql(query_text("words")), random.Random(seed)
    where = f"name<={corpus.sql(query_text('part'))[0].name}"
    cases: dict[str, list[Case]] = {}
    for band, (low, high) in BANDS.items():
        stretch = words[int(low * len(words)) : int(high * len(words)) + 1]
        cases[band] = []
        for row in chance.sample(stretch, len(stretch)):
            if len(cases[band]) == size:
                break
            if case := _case(corpus, row.word, row.pos, where, chance):
                cases[band].append(case)
        if not cases[band]:
            raise UsageError(f"Corpus {corpus.name!r} is too small to have {band} words.")
    return cases


def _case(corpus: Corpus, word: str, pos: str, where: str, chance: random.Random) -> Case | None:
    triples = corpus.sql(query_text("contexts"), {"word": word, "pos": pos})
    if not triples:
        return None
    triple = chance.choices(triples, [row["count"] for row in triples])[0]
    with collect_notes():
        line = corpus.examples(word, pos=pos, sort="random", seed=chance.randrange(10**6), top=1)[0]
    phrase = " ".join([word, triple.context][:: 1 if triple.relation in _WORD_FIRST else -1])
    context = f"{triple.relation}:{triple.context}"
    return Case(word, pos, context, phrase, line.left + line.match + line.right, len(line.left), where)
