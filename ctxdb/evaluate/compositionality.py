"""How literal compounds are, against people's ratings (Reddy, McCarthy and Manandhar 2011)."""

from collections.abc import Iterator
from contextlib import suppress

from ctxdb.corpus import Corpus
from ctxdb.errors import NotFoundError
from ctxdb.evaluate.gold import read_reddy2011
from ctxdb.evaluate.measures import bootstrap_interval, spearman
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import collect_notes

TASK, SPLIT = "compositionality", "all"
# Each method's name, its column, and the rating that it is held against.
METHODS = (
    ("phrase", "score", "rating"),
    ("first word", "first_score", "modifier_rating"),
    ("second word", "second_score", "head_rating"),
)


def run(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    wanted = [method for method in METHODS if setup.wants(method[0])]
    if not wanted or not setup.wants_split(SPLIT):
        return
    gold, answered = read_reddy2011(setup.data), []
    for compound in gold:
        with collect_notes(), suppress(NotFoundError):
            answered.append((corpus.compositionality(f"{compound.modifier} {compound.head}")[0], compound))
    for method, column, rating in wanted:
        if answered:
            found = [getattr(row, column) for row, _ in answered]
            rated = [getattr(compound, rating) for _, compound in answered]
            low, high = bootstrap_interval(found, rated, statistic=spearman, seed=setup.seed)
            yield Score(
                TASK, SPLIT, method, "spearman", spearman(found, rated), len(found), low=low, high=high
            )
    yield Score(TASK, SPLIT, wanted[0][0], "coverage", 100 * len(answered) / max(len(gold), 1), len(gold))
