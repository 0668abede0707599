"""Keywords: what is typical of one corpus, or of a part of it, against another."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Annotated, Literal, NamedTuple

import numpy as np

from ctxdb.core.counting import MILLION
from ctxdb.core.headword import Headword, is_own_headword, readings, resolve
from ctxdb.core.keyness import log_likelihood, simple_maths
from ctxdb.core.ngrams import LONGEST
from ctxdb.core.parsing import language_in
from ctxdb.core.part import Where, described, part_where
from ctxdb.core.selection import Sense
from ctxdb.core.words import Pos, pos_letter, word_named
from ctxdb.db import where as conditions
from ctxdb.db.state import asking, question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, command
from ctxdb.questions.keywords.ngrams import JOINT, SideNgrams
from ctxdb.questions.keywords.sides import Company, Counts, Item, Side, commonest_first, side_of
from ctxdb.rows import Rows

SIGNIFICANT = 10.83  # G² at p = 0.001
LEAST_COUNT = 3
SMOOTHING = 20.0  # a million words
COMPANY_SMOOTHING = 3000.0  # a million uses of the word


@dataclass(frozen=True)
class Keyword:
    """A word or collocation that is typical of one side. The `other_` figures are always of the reference."""

    kind: str  # word, collocation or ngram
    phrase: str  # as it would be said: "cell membrane"
    word: str
    pos: str
    relation: str
    collocate: str
    collocate_pos: str
    count: int
    other_count: int
    per_million: float  # words; in a word's company, uses of that word
    other_per_million: float
    keyness: float  # how many times as frequent it is on its own side, smoothed
    log_likelihood: float
    typical_of: str


class _Weighed(NamedTuple):
    item: Item
    counts: tuple[int, int]  # on its own side first
    keyness: float
    evidence: float


@dataclass(frozen=True)
class _Comparison:
    side: Side
    sizes: tuple[int, int]  # what the counts are out of, on this side first
    smoothing: float
    top: int
    is_reference: bool = False

    def best(
        self,
        blocks: Iterator[Counts],
        others: Callable[[list[Item]], list[int]],
        fits: Callable[[Item], bool],
    ) -> list[Keyword]:
        """The best items that `fit` and are no accident; if none is, the best there are.

        The blocks come commonest first, and are read until no rarer item could be among the best.
        """
        ranked: list[_Weighed] = []
        best: list[_Weighed] = []
        fits = cache(fits)
        for block in blocks:
            ranked = sorted(
                ranked + self._weigh(block, others(list(block))), key=lambda e: (-e.keyness, e.item)
            )
            sure = (e for e in ranked if e.evidence >= SIGNIFICANT and e.counts[0] >= LEAST_COUNT)
            best = list(islice((each for each in sure if fits(each.item)), self.top))
            rarer = min(block.values(), default=1) - 1
            reach = simple_maths(MILLION * rarer / self.sizes[0], 0, self.smoothing)
            if (rarer < LEAST_COUNT and ranked) or (len(best) == self.top and reach < best[-1].keyness):
                break
        if ranked and not best:
            note(
                f"Nothing is typical of {self.side.label} beyond chance or one document; see log_likelihood."
            )
        return list(map(self._row, best or ranked[: self.top]))

    def _weigh(self, block: Counts, others: list[int]) -> list[_Weighed]:
        own, other = np.array(list(block.values())), np.array(others)
        keyness = simple_maths(MILLION * own / self.sizes[0], MILLION * other / self.sizes[1], self.smoothing)
        evidence = abs(log_likelihood(own, self.sizes[0], other, self.sizes[1], cells=2))
        found = map(
            _Weighed, block, zip(own.tolist(), others, strict=True), keyness.tolist(), evidence.tolist()
        )
        return [each for each in found if each.keyness > 1]

    def _row(self, weighed: _Weighed) -> Keyword:
        item, counts, keyness, evidence = weighed
        kind = "collocation" if item.relation else "ngram" if JOINT in item.word else "word"
        item = item._replace(word=item.word.replace(JOINT, " "))
        rates = [MILLION * count / size for count, size in zip(counts, self.sizes, strict=True)]
        own, other = (1, 0) if self.is_reference else (0, 1)
        return Keyword(
            kind,
            language_in(self.side.store).grammar.phrase_of(item.word, item.relation, item.other),
            *item,
            *(counts[own], counts[other]),
            *(rates[own], rates[other]),
            keyness,
            evidence,
            self.side.label,
        )


@command(
    "keywords --corpus reports --against demo",
    "keywords --where year=2020 --against-where year=2010",
    "keywords cell --where folder=biology",
    "keywords --where party=Whig --ngram 3",
    slow=True,
)
@question
def keywords(
    store: Store,
    /,
    word: Annotated[str | None, About("Compare this word's company.", "WORD")] = None,
    *,
    pos: Pos = None,
    where: Where = None,
    sense: Sense = None,
    against: Annotated[str | None, About("The reference; default: the rest.", "CORPUS")] = None,
    against_where: Annotated[conditions.Where, About("Only these documents of it.", "FIELD=VALUE")] = None,
    kind: Annotated[Literal["word", "collocation"] | None, About("Only this kind.")] = None,
    ngram: Annotated[int, About("Runs of so many forms instead.", "N", least=1, most=LONGEST)] = 1,
    smoothing: Annotated[
        float | None, About("1 favours rare items, 1000 common ones; default: 20.", "N", least=0.001)
    ] = None,
    top: Annotated[int, About("How many rows in each list.", "N", least=1)] = 20,
) -> Rows[Keyword]:
    """The words and collocations typical of a corpus, or of a part, against another.

    With a word, its collocations that are typical of each side.
    Keyness is (per_million + smoothing) / (other_per_million + smoothing).
    """
    if word is not None and kind == "word":
        raise UsageError("--kind cannot be 'word' with a word, whose company is collocations.")
    if sense is not None and (word is None or against not in (None, store.name)):
        raise UsageError("--sense goes with a word, in two parts of one corpus.")
    if ngram > 1 and (word is not None or kind or pos):
        raise UsageError("--ngram compares all runs of words, and goes with no word, --kind or --pos.")
    top = min(top, 2**31)
    with ExitStack() as stack:
        focus, reference = _sides(store, stack, where, against, against_where)
        if word is not None:
            found = resolve(store, word, pos)
            return Rows(
                Keyword, _company(focus, reference, found, sense, smoothing or COMPANY_SMOOTHING, top)
            )
        for side in (focus, reference):
            if not side.size:
                raise NotFoundError(f"There are no words in {side.label}, so nothing can be compared.")

        def fits(item: Item) -> bool:
            known = word_named(store, item.word, item.pos)
            return known is not None and is_own_headword(store, known) and focus.is_spread(item)

        comparison = _Comparison(focus, (focus.size, reference.size), smoothing or SMOOTHING, top)
        rows = Rows(Keyword)
        if ngram > 1:
            own, other = SideNgrams(focus, ngram), SideNgrams(reference, ngram)
            rows += comparison.best(own.blocks(), other.counts, own.is_spread)
        for name, blocks in (("word", focus.words), ("collocation", focus.collocations)):
            if kind in (None, name) and ngram == 1:
                rows += comparison.best(
                    blocks(pos_letter(pos)), lambda items: reference.counts(items).tolist(), fits
                )
        if not rows:
            note(f"Nothing is more frequent in {focus.label} than in {reference.label}.")
        return rows


def _sides(
    store: Store, stack: ExitStack, where: Where, against: str | None, against_where: Where
) -> tuple[Side, Side]:
    """The focus, and the reference."""
    part = part_where(store, where)
    focus = side_of(store, part, described(where) if where else store.name)
    if against not in (None, store.name):
        other = stack.enter_context(store.clone())
        other.name = Store(corpus=against).name
        stack.enter_context(asking(other))
        label = f"{against} ({described(against_where)})" if against_where else other.name
        return focus, side_of(other, part_where(other, against_where), label)
    if against_where:
        return focus, side_of(store, part_where(store, against_where), described(against_where))
    if part is None:
        others = ", ".join(name for name in store.corpora() if name != store.name) or "there is none yet"
        raise UsageError(
            f"Say what to compare: --against another corpus ({others}), or --where FIELD=VALUE for a part."
        )
    return focus, side_of(store, None, store.name) if against else Side(store, part.rest, "the rest", focus)


def _company(
    focus: Side, reference: Side, word: Headword, sense: int | None, smoothing: float, top: int
) -> list[Keyword]:
    same = (each for each in readings(reference.store, word.word) if each.pos == word.pos)
    words = word, word if reference.store is focus.store else next(same, None)
    own, other = focus.company(words[0], sense), reference.company(words[1], sense)
    for side, company in ((focus, own), (reference, other)):
        if not company.uses:
            raise NotFoundError(
                f"There is no use of {word} in {side.label}, so its company cannot be compared."
            )

    def typical(side: Side, here: Company, there: Company) -> list[Keyword]:
        return _Comparison(side, (here.uses, there.uses), smoothing, top, side is reference).best(
            _in_blocks(here.counts),
            lambda items: [there.counts.get(item, 0) for item in items],
            here.is_spread,
        )

    rows = typical(focus, own, other) + typical(reference, other, own)
    if not rows:
        note(f"The company of {word} does not differ between {focus.label} and {reference.label}.")
    return rows


def _in_blocks(counts: Counts) -> Iterator[Counts]:
    items, numbers = list(counts), np.fromiter(counts.values(), np.int64)
    return ({items[n]: int(numbers[n]) for n in block.tolist()} for block in commonest_first(numbers))
