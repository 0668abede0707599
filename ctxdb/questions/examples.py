"""The concordance of a word, a form, a phrase or a pattern."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Unpack

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.collation import sort_key
from ctxdb.core import sorting, windows
from ctxdb.core.alike import most_like
from ctxdb.core.collocations import collocates
from ctxdb.core.context import PANEL, ContextOptions, entries, words_named
from ctxdb.core.good_examples import by_shape, good_first
from ctxdb.core.groups import values_of
from ctxdb.core.headword import resolve_like
from ctxdb.core.items import with_item
from ctxdb.core.locator import At
from ctxdb.core.part import Where, part_where
from ctxdb.core.passage import read_passage
from ctxdb.core.selection import Cql, Exact, Searched, Sense, search
from ctxdb.core.target import use_in
from ctxdb.core.uses import Uses
from ctxdb.core.words import Pos, neighbours, vocabulary
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Seed, Texts, Top, command, listed
from ctxdb.rows import Record, Rows

Sort = Literal["good", "left", "right", "document", "random"]
LIKE_USES = 5000  # that `like` chooses among
LIKE_SHARE, LIKE_LEAST = 0.1, 20  # that it keeps
LIKE_NEIGHBOURS, LIKE_COLLOCATES = 50, 150
BATCH = 5000  # lines that are fetched at a time, and that `write` gets instead of the result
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
    position: int  # of the match's first token in the sentence, from 1, as the view `tokens` has it
    last_position: int


@command(
    "examples charge --obj fee",
    'examples "charged with" --sort right --page 2',
    "examples charge --like accuse --around 1",
    """examples '[upos="ADJ"] [lemma="nation"]' --cql --show year --all --format csv""",
)
@question
def examples(
    store: Store,
    /,
    word: Searched,
    *,
    pos: Pos = None,
    exact: Exact = False,
    cql: Cql = False,
    like: Annotated[str | None, About("Only the tenth that belongs most with this word.", "WORD")] = None,
    sentence: Annotated[
        str | None, About("The uses most like the one in this text.", "TEXT", panel=PANEL)
    ] = None,
    at: At = None,
    near: Annotated[str | None, About("Only with this word in the window, as a collocate.", "WORD")] = None,
    window: windows.Span = windows.DEFAULT,
    having: Annotated[
        str | None, About("Only what `frequency` counts under an item: -1:lemma=heavy.", "BY=ITEM")
    ] = None,
    where: Where = None,
    sense: Sense = None,
    sort: Annotated[
        Sort, About("Good examples first; by the words on one side; by document; at random.")
    ] = "good",
    seed: Seed = 0,
    around: Annotated[int, About("Add so many sentences on each side.", "N", least=0, most=100)] = 0,
    show: Annotated[Texts, About("Add this field of the document as a column.", "FIELD")] = None,
    top: Top = 20,
    all: Annotated[bool, About("Every line; CSV and TSV are written as they come.", local=True)] = False,
    page: Annotated[int, About("Which page of rows.", "N", least=1)] = 1,
    offset: Annotated[int, About("Skip so many rows.", "N", least=0)] = 0,
    write: Callable[[Rows[Any]], None] | None = None,
    **context: Unpack[ContextOptions],
) -> Rows[Example]:
    """The concordance of a word, a form, a phrase or a pattern, good examples first.

    A word is found in all its forms and, without a part of speech, in all its readings. An inflected
    phrase is found as it is typed. Every context option must hold.
    """
    if sentence is None and at is not None:
        raise UsageError("--at is an offset into --sentence, which is missing.")
    part, links = part_where(store, where), entries(store, context)
    uses = search(store, word, pos=pos, exact=exact, cql=cql, part=part, sense=sense, context=links)
    if having:
        uses = with_item(store, uses, having)
    if near:
        uses = windows.Window.read(window).having(uses, words_named(store, near))
    if like and len(uses):
        uses = _like(store, uses, like)
    if sentence is not None and len(uses):
        uses = most_like(store, uses, use_in(store, read_passage(store, sentence), word, pos, at))
    ranked = bool(like) or sentence is not None
    start = min(offset + (page - 1) * top, len(uses))
    end = len(uses) if all else min(start + top, len(uses))
    if start == end:
        note(f"That page is past the last of the {len(uses):,} uses." if len(uses) else _nothing(word, cql))
        chosen = uses[:0]
    elif sort == "good":
        chosen = uses[good_first(store, uses, start, end, ranked=ranked)]
    else:
        uses = uses[np.argsort(uses.first)] if ranked else uses
        chosen = uses[_in_order(store, uses, sort, seed, start, end)]
    rows = _lines(store, chosen[:0], around, listed(show), start, len(uses))
    for passed in range(0, len(chosen), BATCH):
        batch = _lines(
            store, chosen[passed : passed + BATCH], around, listed(show), start + passed, len(uses)
        )
        (write or rows.extend)(batch)
    return rows


def _nothing(typed: str, cql: bool) -> str:
    return "Nothing matches that pattern there." if cql else f"No use of {typed!r} meets those conditions."


def _in_order(store: Store, uses: Uses, sort: Sort, seed: int, start: int, end: int) -> Ints:
    if sort == "random":
        return np.random.default_rng(seed).permutation(len(uses))[start:end]
    if sort == "left" or sort == "right":
        return sorting.in_order(store, uses, sort, start, end)
    return _by_document(store, uses, start, end)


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


def _lines(store: Store, uses: Uses, around: int, show: list[str], start: int, total: int) -> Rows[Any]:
    """With fields to `show`, the rows are records, which have those columns too."""
    sentences = uses.sentences()
    ids, opening = uses.tokens.sentence_ids[sentences].tolist(), uses.tokens.starts[sentences]
    found = {row[0]: row[1:] for row in store.binary("queries/examples.lines", sentences=ids, around=around)}
    spans = zip(ids, (uses.first - opening).tolist(), (uses.last - opening).tolist(), strict=True)
    lines = Rows(Example)
    for number, (sentence, first, last) in enumerate(spans, start + 1):
        if sentence not in found:  # removed at this very moment
            continue
        document, text, starts, before, after = found[sentence]
        # The words of a contraction may share their start.
        end = next((each for each in starts[last + 1 :] if each > starts[last]), len(text))
        left, match = text[: starts[first]], text[starts[first] : end].rstrip()
        right = text[len(left) + len(match) :]
        texts = (document, left, match, right, before or "", after or "")
        lines.append(Example(*texts, sentence, number, total, first + 1, last + 1))
    if not show:
        return lines
    documents = uses.tokens.document_at(uses.first)
    shown = {
        f"field_{name}" if name in lines.columns else name: values_of(store, name, documents) for name in show
    }
    records = (
        Record(vars(line), **{name: values[line.number - start - 1] for name, values in shown.items()})
        for line in lines
    )
    return Rows(Record, records, columns=[*lines.columns, *shown])
