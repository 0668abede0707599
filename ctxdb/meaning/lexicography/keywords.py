"""Keywords: what is typical of one corpus, or of a part of it, against another."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from ctxdb.db.state import asking, question
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.lexicography.headings import phrase_of
from ctxdb.meaning.lexicography.keyness import Item, Seen, Side, log_likelihood, simple_maths
from ctxdb.meaning.lexicography.parts import described, part_where
from ctxdb.meaning.words import Known, check_choice, check_top, find_word, pos_letter, readings
from ctxdb.notes import note
from ctxdb.rows import Rows

KINDS = ("word", "collocation")
MILLION = 1_000_000
SIGNIFICANT = 10.83  # G² at p = 0.001
LEAST_COUNT = 3
SMOOTHING = 20.0  # a million words
COMPANY_SMOOTHING = 3000.0  # a million uses of the word


@dataclass(frozen=True)
class Keyword:
    """A word or collocation that is typical of one side. The `other_` figures are always of the reference."""

    kind: str  # word or collocation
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


class _Sizes(NamedTuple):
    own: int
    other: int


@question
def keywords(
    store: Store,
    /,
    word: str | None = None,
    *,
    pos: str | None = None,
    against: str | None = None,
    where: Where = None,
    against_where: Where = None,
    kind: str | None = None,
    smoothing: float | None = None,
    top: int = 20,
) -> Rows[Keyword]:
    """The `top` words and the `top` collocations typical of this corpus, or of its `where` part.

    The reference is the corpus `against`, or its (or this corpus's) part `against_where`, or else the rest
    of this corpus. With a `word`: its `top` collocations on each side. `kind` is word or collocation.
    Keyness is (per_million + smoothing) / (other_per_million + smoothing);
    more smoothing favours common items.
    """
    check_top(top)
    if kind is not None:
        check_choice("kind", kind, KINDS[1:] if word else KINDS)
    if smoothing is not None and not 1e-6 <= smoothing < math.inf:
        raise UsageError(f"--smoothing must be above 0, not {smoothing}; 1 favours rare words, 1000 common.")
    with ExitStack() as stack:
        focus, reference, is_rest = _sides(store, stack, where, against, against_where)
        if word is not None:
            found = find_word(store, word, pos)
            return Rows(Keyword, _company(focus, reference, found, smoothing or COMPANY_SMOOTHING, top))
        seen = focus.candidates(
            words=kind != "collocation", collocations=kind != "word", pos=pos_letter(pos), top=top
        )
        items = list(seen)
        counts = [each.times for each in seen.values()] if focus.part else focus.counts(items)
        if is_rest and not focus.sampled:
            everything = Side(store, None, "")
            others = [both - own for both, own in zip(everything.counts(items), counts, strict=True)]
            sizes = _Sizes(focus.size, everything.size - focus.size)
        else:
            others, sizes = reference.counts(items), _Sizes(focus.size, reference.size)
        for side, size in zip((focus, reference), sizes, strict=True):
            if not size:
                raise NotFoundError(f"There are no words in {side.label}, so nothing can be compared.")
        pairs = dict(zip(items, zip(counts, others, strict=True), strict=True))
        rows = Rows(Keyword)
        for name in KINDS:
            chosen = {item: pair for item, pair in pairs.items() if bool(item.relation) == (name != "word")}
            rows += _typical(focus, seen, chosen, sizes, smoothing or SMOOTHING, top)
        if not rows:
            note(f"Nothing is more frequent in {focus.label} than in {reference.label}.")
        return rows


def _sides(
    store: Store, stack: ExitStack, where: Where, against: str | None, against_where: Where
) -> tuple[Side, Side, bool]:
    """The focus, the reference, and whether that is the rest of the same corpus."""
    part = part_where(store, where)
    focus = Side(store, part, described(where) if where else store.name)
    if against not in (None, store.name):
        other = stack.enter_context(store.clone())
        other.name = Store(corpus=against).name
        stack.enter_context(asking(other))
        label = f"{against} ({described(against_where)})" if against_where else other.name
        return focus, Side(other, part_where(other, against_where), label), False
    if other_part := part_where(store, against_where):
        return focus, Side(store, other_part, described(against_where)), False
    if part is None:
        others = ", ".join(name for name in store.corpora() if name != store.name) or "there is none yet"
        raise UsageError(
            f"Say what to compare: --against another corpus ({others}), or --where FIELD=VALUE for a part."
        )
    if against:
        return focus, Side(store, None, store.name), False
    return focus, Side(store, part.rest, "the rest"), True


def _company(focus: Side, reference: Side, word: Known, smoothing: float, top: int) -> list[Keyword]:
    same = (
        each
        for each in readings(reference.store, word.word)
        if (each.word, each.pos) == (word.word, word.pos)
    )
    (own, uses), (other, other_uses) = focus.company(word), reference.company(next(same, None))
    for side, count in ((focus, uses), (reference, other_uses)):
        if not count:
            raise NotFoundError(
                f"There is no use of {word} in {side.label}, so its company cannot be compared."
            )
    none, sizes = Seen(0, 0, 0), _Sizes(uses, other_uses)
    pairs = {item: (own.get(item, none).times, other.get(item, none).times) for item in own | other}
    rows = _typical(focus, own, pairs, sizes, smoothing, top)
    rows += _typical(reference, other, pairs, sizes, smoothing, top, reverse=True)
    if not rows:
        note(f"The company of {word} does not differ between {focus.label} and {reference.label}.")
    return rows


def _typical(
    side: Side,
    seen: dict[Item, Seen],
    pairs: dict[Item, tuple[int, int]],
    sizes: _Sizes,
    smoothing: float,
    top: int,
    *,
    reverse: bool = False,
) -> list[Keyword]:
    """The best items of one side that are no accident; if none is, the best there are."""
    ranked = []
    for item, counts in pairs.items():
        rates = MILLION * counts[0] / sizes.own, MILLION * counts[1] / sizes.other
        keyness = simple_maths(rates[reverse], rates[not reverse], smoothing)
        if keyness > 1:
            ranked.append(
                (keyness, log_likelihood(counts[0], sizes.own, counts[1], sizes.other), item, rates)
            )
    ranked.sort(key=lambda entry: (-entry[0], entry[2]))
    sure = [entry for entry in ranked if entry[1] >= SIGNIFICANT and pairs[entry[2]][reverse] >= LEAST_COUNT]

    def spread() -> Iterator[int]:
        for start in range(0, len(sure), 2 * top):
            confined = side.confined([seen[entry[2]] for entry in sure[start : start + 2 * top]])
            yield from (index for index, one in enumerate(confined, start) if not one)

    best = [sure[index] for _, index in zip(range(top), spread(), strict=False)]
    if ranked and not best:
        note(f"There is too little text to be sure of what is typical of {side.label}; see log_likelihood.")
        best = ranked[:top]
    return [
        Keyword(
            KINDS[bool(item.relation)],
            phrase_of(item.word, item.relation, item.other),
            *item,
            *pairs[item],
            *rates,
            keyness,
            evidence,
            side.label,
        )
        for keyness, evidence, item, rates in best
    ]
