"""The concordance of a word, a form or a phrase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Unpack

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import UsageError
from ctxdb.meaning.context import ContextOptions
from ctxdb.meaning.lexicography.good_examples import Use, best_example, mark_repeats
from ctxdb.meaning.lexicography.matches import (
    Uses,
    commonest,
    count_uses,
    find_sentences,
    find_uses,
    first_uses,
    sense_sentences,
    uses_like,
)
from ctxdb.meaning.lexicography.parts import Part, array_text, part_where, stored_part
from ctxdb.meaning.lexicography.search import Search, read_search
from ctxdb.meaning.words import check_choice, check_top, find_word
from ctxdb.notes import note
from ctxdb.rows import Rows

__all__ = ["SORTS", "Example", "best_example", "examples"]

SORTS = ("good", "left", "right", "document", "random")
POOL = 200  # the uses that are ranked by more than their shape
LARGEST_POOL = 4000  # it grows where boilerplate fills it
LIKE_SENTENCES = 5000
MANY_SENTENCES = 250_000
MOST_AROUND = 100
LAST_LINE = 2**30  # array subscripts have 32 bits


@dataclass(frozen=True)
class Example:
    """`left + match + right` is the sentence; `before` and `after` are the sentences around it."""

    document: str
    left: str
    match: str
    right: str
    before: str
    after: str
    sentence_id: int
    number: int  # of this line, from 1
    total: int  # the uses on all pages


@question
def examples(
    store: Store,
    /,
    word: str,
    *,
    pos: str | None = None,
    exact: bool = False,
    like: str | None = None,
    where: Where = None,
    sense: int | None = None,
    sort: str = "good",
    seed: int = 0,
    around: int = 0,
    top: int = 20,
    page: int = 1,
    offset: int = 0,
    **context: Unpack[ContextOptions],
) -> Rows[Example]:
    """A line for each use of a word in any form, of an `exact` form, or of a phrase ("charged with").

    Context options (`obj="tax"`), `where` and `sense` select uses; `like` keeps the tenth that belongs
    most with another word. `sort` is good (good examples first), left, right, document or random.
    `around` adds so many sentences on each side. `page` counts pages of `top` lines, after `offset` lines.
    """
    check_top(top)
    check_choice("sort", sort, SORTS)
    for name, value, least in (("page", page, 1), ("offset", offset, 0), ("around", around, 0)):
        if value < least:
            raise UsageError(f"--{name} must be {least} or more, not {value}.")
    if around > MOST_AROUND:
        raise UsageError(f"--around may be {MOST_AROUND} at most, not {around}; `ctxdb sql` reads documents.")
    start = min(offset + (page - 1) * top, LAST_LINE)
    end, seed = min(start + top, LAST_LINE + 1), seed % 2**63

    part = part_where(store, where) or stored_part(store)
    search = commonest(store, read_search(store, word, pos, exact, context), part)
    head = search.word
    if head is None and sense is not None:
        head = find_word(store, search.slots[0].spelling, pos)
    among = sense_sentences(store, head, sense) if head else None

    most = LIKE_SENTENCES if like else end + POOL if sort in ("good", "random") else None
    uses, total = _select(store, search, part, among, most, seed if sort == "random" and not like else None)
    if like:
        if total > uses.size:
            note(f"--like chose among {uses.size:,} well-shaped uses of the {total:,}.")
        uses = uses_like(store, search, uses, like)
        total = uses.size

    if sort == "good":

        def longer(most: int) -> Uses:
            return uses if uses.size == total else _select(store, search, part, among, most, None)[0]

        chosen = _good(store, uses, longer, start, end, rerank=not like)
    elif sort == "random" and not like:
        chosen = _between(store, uses, start, end)
    else:
        chosen = _between(store, uses, start, end, "sorted", sort=sort, seed=seed)
    if not chosen:
        note(f"That page is past the last of the {total:,} uses." if total else "No use meets all of that.")
    return Rows(Example, _lines(store, chosen, around, start, total))


def _select(
    store: Store,
    search: Search,
    part: Part | None,
    among: list[int] | None,
    most: int | None,
    seed: int | None,
) -> tuple[Uses, int]:
    """The uses by grade, or at random with a seed, and their number. The first `most` will do."""
    alone = not search.links and among is None and len(search.slots) == 1
    if most and alone and seed is None and not part and (search.word or not search.slots[0].lemmas):
        return first_uses(store, search, most)
    # Each sentence of a plain word has a use, and they can be counted without being placed.
    plain = search.word if most and alone else None
    sentences, found = find_sentences(
        store,
        search,
        part=part,
        among=among,
        most=most if plain else None,
        graded=seed is None,
        seed=seed or 0,
    )
    if plain is None and found > MANY_SENTENCES:
        note(f"Reading {found:,} sentences; a rarer word or --where would be quicker.")
    uses = find_uses(store, search, sentences)
    return uses, count_uses(store, [plain], part)[0] if plain else uses.size


def _between(
    store: Store, uses: Uses, start: int, end: int, query: str = "in_order", **options: object
) -> list[Use]:
    found = store.binary(f"queries/examples.{query}", **uses.arrays, start=start, end=end, **options)
    return list(map(Use._make, found))


def _good(
    store: Store, uses: Uses, longer: Callable[[int], Uses], start: int, end: int, *, rerank: bool
) -> list[Use]:
    """The pool without its near-duplicates, then the uses outside it, then those duplicates.

    `uses` may stop anywhere past `end + POOL`; `longer` gives more. Every page sees the same order.
    """
    distinct: list[Use] = []
    repeats: list[Use] = []
    earlier: list[set[int]] = []
    pool = 0
    while pool < min(uses.size, LARGEST_POOL) and len(distinct) < POOL // 2:
        if pool == POOL:
            uses = longer(end + LARGEST_POOL)
        for use, repeated in mark_repeats(
            store, _between(store, uses, pool, pool + POOL), earlier, rerank=rerank
        ):
            (repeats if repeated else distinct).append(use)
            if len(distinct) == end:
                return distinct[start:]
        pool += POOL
    others = _between(store, uses, max(pool, start + len(repeats)), end + len(repeats))
    passed = uses.size - len(repeats)
    return distinct[start:] + others + repeats[max(0, start - passed) : max(0, end - passed)]


def _lines(store: Store, chosen: Sequence[Use], around: int, start: int, total: int) -> list[Example]:
    ids = array_text(use.sentence_id for use in chosen)
    found = {row[0]: row[1:] for row in store.binary("queries/examples.lines", sentences=ids, around=around)}
    lines = []
    for number, (sentence, first, last) in enumerate(chosen, start + 1):
        if sentence not in found:  # removed at this very moment
            continue
        document, text, starts, before, after = found[sentence]
        # The words of a contraction may share their start.
        end = next((each for each in starts[last:] if each > starts[last - 1]), len(text))
        left, match = text[: starts[first - 1]], text[starts[first - 1] : end].rstrip()
        right = text[len(left) + len(match) :]
        lines.append(
            Example(document, left, match, right, before or "", after or "", sentence, number, total)
        )
    return lines
