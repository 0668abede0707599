"""The learning curve: GAP on seeded samples of the corpus's sentences, built in a scratch corpus."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from ctxdb.build.run import run_build
from ctxdb.corpus import Corpus
from ctxdb.db.schema import prepare
from ctxdb.db.store import Store
from ctxdb.evaluate.asking import has_encoders
from ctxdb.evaluate.rankings import PAPER_METHODS, rank
from ctxdb.evaluate.substitution import FITTED, READERS, gaps_of
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import collect_notes

SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)
SCRATCH = "ctxdb_scratch_"  # such corpora are not listed
_PUBLISHED = {("ls07", "similarity", 0.05): 46.0, ("ls07", "similarity", 1.0): 51.7}


def run(tasks: list[str], corpus: Corpus, setup: Setup) -> Iterator[Score]:
    methods = [each for each in (*PAPER_METHODS, *FITTED) if each in (setup.methods or PAPER_METHODS)]
    if "neural" in methods:
        has_encoders(corpus, setup)  # it was asked for by name, so this raises if there are none
    blend = not set(methods).isdisjoint(FITTED)
    instances = {
        task: [each for each in READERS[task](setup.data) if setup.wants_split(each.split)] for task in tasks
    }
    with _scratch(corpus) as sample:
        for low, share in zip((0, *SHARES), SHARES, strict=False):
            if share < 1:
                sample.store.run("store/subset.grow", seed=setup.seed, low=low, high=share)
                with collect_notes():
                    run_build(sample.store, preset=None, spaces=[], full=False, given={"blend": blend})
            asked = sample if share < 1 else corpus
            tokens = asked.status()[0].tokens
            for task, method in ((task, method) for task in tasks if instances[task] for method in methods):
                rankings = rank(asked, f"{task}, {method}, {share:.0%}", {"method": method}, instances[task])
                gaps = gaps_of(instances[task], rankings)
                yield Score(
                    task,
                    "+".join(setup.splits) or "all",
                    method,
                    f"gap_at_{100 * share:g}%",
                    100 * sum(gaps) / len(gaps),
                    len(gaps),
                    _PUBLISHED.get((task, method, share)),
                    tokens=tokens,
                )


@contextmanager
def _scratch(corpus: Corpus) -> Iterator[Corpus]:
    name = SCRATCH + hashlib.sha256(corpus.name.encode()).hexdigest()[:12]

    def drop() -> None:
        if name in sample.store.corpora():
            sample.store.run("store/subset.close")
            sample.remove(everything=True)

    with Corpus(Store(corpus.store.url, corpus=name)) as sample, sample.store.writing():
        drop()  # what a killed run has left
        try:
            prepare(sample.store)
            sample.store.define("store/subset.vocabulary", source=corpus.name)
            yield sample
        finally:
            drop()
