"""Frequency lists: of the corpus's words and n-grams, or of a word's or a pattern's hits."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.collation import sort_key
from ctxdb.core.attributes import Name, attribute
from ctxdb.core.counting import MILLION, Cells
from ctxdb.core.groups import Value, grouped, typed_values
from ctxdb.core.items import By, clusters, list_ngrams, list_uses, neighbours
from ctxdb.core.ngrams import LONGEST, Ngrams
from ctxdb.core.part import Part, Where, part_where, whole
from ctxdb.core.selection import Cql, Exact, Sense, labelled_share, search
from ctxdb.core.uses import Uses
from ctxdb.core.words import Pos, letters_of, pos_letter
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.rows import Rows

ALWAYS_OF_TOKENS = ("lemma", "form", "upos")  # a field named `tag` or `word` goes before that attribute
WITH_PUNCTUATION = ("upos", "tag", "feats")


@dataclass(frozen=True)
class Frequency:
    item: Value
    count: int
    per_million: float  # tokens, punctuation included: of the part, or with a field of that value's documents
    documents: int  # that have it
    dispersion: float | None  # Juilland's D: 1 for the same rate in all documents, 0 if only one has it
    pattern: str  # in a list of the corpus, the pattern that finds its lines


@command(
    "frequency --pos noun",
    "frequency --ngram 4",
    "frequency 'terror*' --by year",
    "frequency rain --by -1:lemma",
    """frequency '[upos="ADJ"] [lemma="nation"]' --cql --by lemma""",
    slow=True,
)
@question
def frequency(
    store: Store,
    /,
    word: Annotated[str | None, About("A word, phrase or pattern; without one, all words.", "WORD")] = None,
    *,
    by: Annotated[
        str | None,
        About("What is counted: lemma, form, upos, a field, or -1:lemma for the token before.", "WHAT"),
    ] = None,
    ngram: Annotated[int, About("Runs of so many words.", "N", least=1, most=LONGEST)] = 1,
    pos: Pos = None,
    cql: Cql = False,
    exact: Exact = False,
    where: Where = None,
    sense: Sense = None,
    min_count: Annotated[int, About("Only items that are seen so often.", "N", least=0)] = 1,
    top: Top = 20,
) -> Rows[Frequency]:
    """A frequency list: of the corpus's words or n-grams, or of the hits of a word or pattern.

    Words are counted by lemma, hits and n-grams by form, unless `by` says otherwise. With a word,
    the n-grams are those that hold it.
    """
    part = part_where(store, where)
    typed, own = counted_by(store, by, word is not None, ngram)
    if ngram > 1 and (own is None or own.offset):
        raise UsageError(f"N-grams are counted by form, lemma or upos, not by {typed}.")
    if word is None and (cql or exact or sense or (own and own.offset)):
        raise UsageError("The word is missing, as in `ctxdb frequency rain --by -1:lemma`.")
    if word is None and pos and (ngram > 1 or own is None):
        raise UsageError(
            """--pos does not go with that. Give a pattern, such as '[upos="NOUN"]', with --cql."""
        )
    uses = None
    if word is not None:
        uses = search(store, word, pos=pos, exact=exact, cql=cql, part=part, sense=sense)
    if own is None:
        rows = Rows(Frequency, _by_field(store, uses, typed, part, top, min_count))
    else:
        rows = Rows(Frequency, _by_tokens(store, uses, own, ngram, pos, part or whole(store), top, min_count))
    if word is not None and sense:
        share = labelled_share(store, word, pos, part)
        rows[:] = [replace(row, per_million=row.per_million / share) for row in rows]
    if not rows:
        note(f"Nothing is seen {min_count:,} times." if min_count > 1 else "There is nothing to count.")
    return rows


def counted_by(store: Store, by: str | None, of_hits: bool, length: int) -> tuple[str, By | None]:
    """`by` or its default, and unless that is a field, which tokens' attribute it means."""
    typed = by or ("form" if of_hits or length > 1 else "lemma")
    is_field = typed not in ALWAYS_OF_TOKENS and store.value("store/where.has_field", field=typed)
    return typed, None if is_field else By.read(typed)


def _by_tokens(
    store: Store, uses: Uses | None, by: By, length: int, pos: str | None, part: Part, top: int, least: int
) -> Iterator[Frequency]:
    if uses is None:
        letter, punctuation = pos_letter(pos), length == 1 and by.name in WITH_PUNCTUATION
        words = letters_of(store) == letter if letter else None
        ngrams = Ngrams(part.tokens, part.ranges, attribute(store, by.name), length, punctuation, words)
        items, cells = list_ngrams(ngrams, top, least)
    else:
        counted = neighbours(uses, by.offset)[1] if by.offset else uses
        if lacking := len(uses) - len(counted):
            note(f"Left out: {lacking:,} of the {len(uses):,} hits, whose sentences have no such token.")
        counted = clusters(store, uses, by.name, length) if length > 1 else counted
        items, cells = list_uses(store, counted, by.name, top, least)
    patterns = [_pattern(by.name, item) if uses is None else "" for item in items]
    sizes, documents = np.full(len(items), part.size), np.full(len(items), part.documents)
    return _rows(
        part, [" ".join(item) for item in items], cells, sizes, documents, patterns, range(len(items))
    )


def _by_field(
    store: Store, uses: Uses | None, name: str, part: Part | None, top: int, least: int
) -> Iterator[Frequency]:
    field, groups = grouped(store, name, part)
    lengths = groups.lengths[groups.documents]
    cells = groups.cells(lengths if uses is None else groups.counts(uses.first))
    counts, values = cells.totals(groups.size), typed_values(field)
    least = max(least, int(np.sort(counts)[-top]) if top < len(counts) else 0)

    def rank(group: int) -> tuple[int, Value, Value]:
        value = values[group]
        return -counts[group], sort_key(value) if isinstance(value, str) else value, value

    order = sorted(np.flatnonzero(counts >= least).tolist(), key=rank)[:top]
    documents = np.bincount(groups.groups, minlength=groups.size)
    return _rows(whole(store), values, cells, groups.totals(lengths), documents, [""] * groups.size, order)


def _rows(
    part: Part,
    items: Sequence[Value],
    cells: Cells,
    sizes: Ints,
    documents: Ints,
    patterns: list[str],
    order: Sequence[int],
) -> Iterator[Frequency]:
    """Each item was looked for in so many tokens (`sizes`) of so many `documents`."""
    counts, ranges = cells.totals(len(items)).tolist(), cells.ranges(len(items)).tolist()
    evenness = cells.dispersion(len(items), np.diff(part.tokens.document_starts), documents).tolist()
    for n in order:
        dispersion = None if math.isnan(evenness[n]) else evenness[n]
        yield Frequency(
            items[n], counts[n], MILLION * counts[n] / int(sizes[n]), ranges[n], dispersion, patterns[n]
        )


def _pattern(name: Name, values: list[str]) -> str:
    escaped = (re.sub(r'[\\.^$*+?{}\[\]()|"]', r"\\\g<0>", value) for value in values)
    return " ".join(f'[{name}="{value}"]' for value in escaped)
