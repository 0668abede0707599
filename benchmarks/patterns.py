"""Patterns, sorts and counts, warm, in passes.

A pass is NumPy's `mask[tokens].sum()` over the corpus's token ids. One is timed beside each question, so
that the figures hold on another machine, and on a busy one. The corpus has to be in English.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean, median
from typing import Any

import numpy as np

from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, timed
from benchmarks.results import Result
from ctxdb import Corpus
from ctxdb.core.tokens import tokens_of
from ctxdb.db.state import asking
from ctxdb.notes import collect_notes

RUNS = 3
ADJECTIVE_NOUN = '[upos="ADJ"] [upos="NOUN"]'
USUAL = (
    '"of" "the"',
    '[upos="ADJ"]+ [upos="NOUN"]',
    '[upos="ADJ"] [lemma="nation"]',
    '"terror.*"%c',
    '[lemma="take"] []{0,3} "of"',
)
# Each with the most passes that it may take.
OTHERS = {
    '[upos="DET"] []* [upos="VERB"]': 2,
    'a:[] "by" b:[] :: a.lemma = b.lemma': 2,
    'a:[upos!="PUNCT"] b:[] :: a.word = b.word': 2,
    '[upos="ADJ"] [lemma="volcano"]': 0.15,
    '"whale" []* "ship"': 0.15,
    '[deprel="nsubjpass"] [lemma="be"] [tag="VBN"]': 5,
    '[upos="VERB"] -obj-> [upos="NOUN"]': 5,
    '".*ness"': 5,
}
WORDS = {"the": 5, "nation": 1}


def run(plan: Plan) -> Iterator[Result]:
    with plan.connect() as corpus, collect_notes():
        measure = partial(_measured, _one_pass(corpus))
        usual = [measure(text, 2, partial(corpus.examples, text, cql=True)) for text in USUAL]
        yield from usual
        mean = geometric_mean(each.ratio or 1 for each in usual)
        yield Result("their geometric mean", ratio=mean).wanting("ratio", "<=", 0.8)
        for text, most in OTHERS.items():
            yield measure(text, most, partial(corpus.examples, text, cql=True))
        for what, most, ask in _counts(corpus):
            yield measure(what, most, ask)
        options = ("--corpus", corpus.name)
        runs = [timed(*CTXDB, "examples", USUAL[1], "--cql", *options) for _ in range(RUNS)]
        whole = Result("a whole command", peak_mb=runs[-1].megabytes).timed([each.seconds for each in runs])
        yield whole.wanting("value", "<=", (usual[1].value or 0) + 1000)
        ngrams = timed(*CTXDB, "frequency", "--ngram", 4, *options)
        result = Result("frequency --ngram 4", "command", peak_mb=ngrams.megabytes).timed([ngrams.seconds])
        result = result.beside("a pass", median(each.peer_value or 0 for each in usual))
        yield result.wanting("ratio", "<=", 60).wanting("peak_mb", "<=", 4000)


def _counts(corpus: Corpus) -> Iterator[tuple[str, float, Callable[[], Any]]]:
    fields = [row for row in corpus.fields() if row.values > 1]
    dated = next((row.field for row in fields if row.type in ("date", "number")), None)
    for word, most in WORDS.items():
        for sort in ("good", "left", "right", "document", "random"):
            yield f"examples {word} --sort {sort}", most, partial(corpus.examples, word, sort=sort)
        yield f"frequency {word} --by 1:lemma", most, partial(corpus.frequency, word, by="1:lemma")
        yield f"collocates {word}", most, partial(corpus.collocates, word)
        if dated:
            yield f"trend {word}", most, partial(corpus.trend, word, over=dated)
    yield "frequency", 5, corpus.frequency
    yield f"frequency {ADJECTIVE_NOUN}", 5, partial(corpus.frequency, ADJECTIVE_NOUN, cql=True, by="lemma")
    if fields:
        field = min(fields, key=lambda row: row.values).field
        where = {field: corpus.fields(field, top=1)[0].value}
        yield f"frequency the --by {field}", 5, partial(corpus.frequency, "the", by=field)
        yield f"keywords --where {field}=...", 5, partial(corpus.keywords, where=where)


def _one_pass(corpus: Corpus) -> Callable[[], Any]:
    with asking(corpus.store):
        tokens = tokens_of(corpus.store).lexemes
    mask = np.random.default_rng(0).random(tokens.max() + 1) < 0.1
    return lambda: mask[tokens].sum()


def _measured(one_pass: Callable[[], Any], what: str, most: float, ask: Callable[[], Any]) -> Result:
    ask()
    ours, passes = zip(*((_seconds(ask), _seconds(one_pass)) for _ in range(RUNS)), strict=True)
    return (
        Result(what, "python")
        .timed(ours)
        .beside("a pass", 1000 * median(passes))
        .wanting("ratio", "<=", most)
    )


def _seconds(work: Callable[[], Any]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
