"""The concordance of a word, a form, a phrase or a pattern."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, Unpack

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.collation import sort_key
from ctxdb.core import sorting
from ctxdb.core.collocations import collocates
from ctxdb.core.context import ContextOptions, entries
from ctxdb.core.good_examples import by_shape, good_first
from ctxdb.core.headword import Typed, resolve_like
from ctxdb.core.matcher import Hits
from ctxdb.core.part import Where, part_where
from ctxdb.core.selection import Cql, Exact, Sense, search
from ctxdb.core.uses import Uses
from ctxdb.core.words import Pos, neighbours, vocabulary
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.parameters import About, Seed, Top, command
from ctxdb.rows import Rows

Sort = Literal["good", "left", "right", "document", "random"]
LIKE_USES = 5000  # that `like` chooses among
LIKE_SHARE, LIKE_LEAST = 0.1, 20  # that it keeps
LIKE_NEIGHBOURS, LIKE_COLLOCATES = 50, 150
SHORT_SENTENCE = 15  # tokens: a shorter one gains nothing by its shortness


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


@command(
    "examples charge --obj fee",
    'examples "charged with" --sort right --page 2',
    "examples charge --like accuse --around 1",
)
@question
def examples(
    store: Store,
    /,
    word: Typed,
    *,
    pos: Pos = None,
    exact: Exact = False,
    cql: Cql = False,
    like: Annotated[str | None, About("Only the tenth that belongs most with this word.", "WORD")] = None,
    where: Where = None,
    sense: Sense = None,
    sort: Annotated[
        Sort, About("Good examples first; by the words on one side; by document; at random.")
    ] = "good",
    seed: Seed = 0,
    around: Annotated[int, About("Add so many sentences on each side.", "N", least=0, most=100)] = 0,
    top: Top = 20,
    page: Annotated[int, About("Which page of rows.", "N", least=1)] = 1,
    offset: Annotated[int, About("Skip so many rows.", "N", least=0)] = 0,
    **context: Unpack[ContextOptions],
) -> Rows[Example]:
    """The concordance of a word, a form, a phrase or a pattern, good examples first.

    A word is found in all its forms and, without a part of speech, in all its readings. An inflected
    phrase is found as it is typed. Every context option must hold.
    """
    part, links = part_where(store, where), entries(store, context)
    uses = search(store, word, pos=pos, exact=exact, cql=cql, part=part, sense=sense, context=links)
    if like and len(uses):
        uses = _like(store, uses, like)
    start = min(offset + (page - 1) * top, len(uses))
    end = min(start + top, len(uses))
    if start == end:
        note(f"That page is past the last of the {len(uses):,} uses." if len(uses) else _nothing(word, cql))
        return Rows(Example)
    if sort == "good":
        chosen = uses[good_first(store, uses, start, end, ranked=bool(like))]
    else:
        uses = uses[np.argsort(uses.first)] if like else uses
        chosen = uses[_in_order(store, uses, sort, seed, start, end)]
    return Rows(Example, _lines(store, chosen, around, start, len(uses)))


def _nothing(typed: str, cql: bool) -> str:
    return "Nothing matches that pattern there." if cql else f"No use of {typed!r} meets those conditions."


def _in_order(store: Store, uses: Uses, sort: Sort, seed: int, start: int, end: int) -> Ints:
    if sort == "random":
        return np.random.default_rng(seed).permutation(len(uses))[start:end]
    if sort == "document":
        return _by_document(store, uses, start, end)
    return sorting.in_order(store, Hits(uses.tokens, uses.first, uses.last, uses.head), sort, start, end)


def _by_document(store: Store, uses: Uses, start: int, end: int) -> Ints:
    tokens = uses.tokens
    bounds = uses.first.searchsorted(tokens.document_starts)
    holding = np.flatnonzero(np.diff(bounds))
    names = store.column("queries/examples.names", documents=tokens.document_ids[holding].tolist())
    holding = holding[sorted(range(len(names)), key=lambda place: sort_key(names[place]))]
    passed, ranks = np.cumsum(np.diff(bounds)[holding]), np.arange(start, end)
    return ranks + (bounds[holding + 1] - passed)[passed.searchsorted(ranks, "right")]


def _like(store: Store, uses: Uses, typed: str) -> Uses:
    """Those whose sentences have most of another word, its collocates and its neighbours, best first."""
    if len(uses) > LIKE_USES:
        note(f"--like chose among {LIKE_USES:,} of the {len(uses):,} uses.")
    uses = uses[by_shape(uses, 0, LIKE_USES)]
    tokens, sentences, near = uses.tokens, uses.sentences(), uses.nearby()
    own = vocabulary(store, tokens.words[uses.head])
    other = resolve_like(store, typed, str(own.pos[own.counts.argmax()]) if len(own.ids) else None)
    weights = {other.head.id: 2.0}
    for ranked in (
        collocates(store, other)[:LIKE_COLLOCATES],
        neighbours(store, other.head, LIKE_NEIGHBOURS),
    ):
        for rank, (word, _) in enumerate(ranked):
            weights[word] = weights.get(word, 0) + 1 / math.sqrt(1 + rank / 5)
    profile = vocabulary(store, np.setdiff1d(list(weights), own.ids))
    # A word counts for less as it nears one token in a hundred; a tiny corpus cannot tell which do.
    rarity = np.log1p(max(tokens.size / 100, 1000) / np.maximum(profile.counts, 1))
    held, places = np.zeros((len(uses), len(profile.ids) + 1), bool), profile.places(near.words)
    held[near.uses, places] = True
    lengths = np.maximum(tokens.starts[sentences + 1] - tokens.starts[sentences], SHORT_SENTENCE)
    likeness = held[:, :-1] @ (rarity * [weights[word] for word in profile.ids.tolist()])
    likeness /= np.sqrt(lengths) * (1 + tokens.grades[sentences] / 5)
    best = np.argsort(-likeness, kind="stable")[: max(LIKE_LEAST, round(LIKE_SHARE * len(uses)))]
    return uses[best[likeness[best] > 0]]


def _lines(store: Store, uses: Uses, around: int, start: int, total: int) -> list[Example]:
    sentences = uses.sentences()
    ids, opening = uses.tokens.sentence_ids[sentences].tolist(), uses.tokens.starts[sentences]
    found = {row[0]: row[1:] for row in store.binary("queries/examples.lines", sentences=ids, around=around)}
    spans = zip(ids, (uses.first - opening).tolist(), (uses.last - opening).tolist(), strict=True)
    lines = []
    for number, (sentence, first, last) in enumerate(spans, start + 1):
        if sentence not in found:  # removed at this very moment
            continue
        document, text, starts, before, after = found[sentence]
        # The words of a contraction may share their start.
        end = next((each for each in starts[last + 1 :] if each > starts[last]), len(text))
        left, match = text[: starts[first]], text[starts[first] : end].rstrip()
        right = text[len(left) + len(match) :]
        lines.append(
            Example(document, left, match, right, before or "", after or "", sentence, number, total)
        )
    return lines
