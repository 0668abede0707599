"""Word sketches: a word's collocates by relation."""

from typing import Any

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import UsageError
from ctxdb.meaning.context import Words, entries, listed, relations_of
from ctxdb.meaning.lexicography.collocations import MINOR_RELATION, collocates, relation_names
from ctxdb.meaning.lexicography.contrasts import Contrast, contrasts
from ctxdb.meaning.lexicography.headings import heading
from ctxdb.meaning.lexicography.matches import find_like, sense_sentences
from ctxdb.meaning.lexicography.parts import part_where
from ctxdb.meaning.lexicography.sketch_source import Choice, Source, in_order
from ctxdb.meaning.lexicography.verbs import PATTERN, PHRASAL, Collocate, patterns, phrasal_verbs
from ctxdb.meaning.words import check_top, find_word
from ctxdb.notes import note
from ctxdb.rows import Rows

__all__ = ["Collocate", "Contrast", "collocates", "sketch"]


@question
def sketch(
    store: Store,
    /,
    word: str,
    other: str | None = None,
    *,
    pos: str | None = None,
    other_pos: str | None = None,
    relation: Words = None,
    where: Where = None,
    sense: int | None = None,
    min_count: int | None = None,
    top: int = 10,
) -> Rows[Any]:
    """The `top` collocates of a word in each relation, by logDice, as `Collocate` rows.

    Relations under 0.5% of its uses are left out, unless `relation` names them or is "all". `min_count`
    grows from 1 to 4 with the word's frequency, unless given. `where` and `sense` count some uses only.
    A verb also has rows under the relations "phrasal" and "pattern".
    With `other`, `Contrast` rows: in each relation, from the first word's collocates to the other's.
    """
    check_top(top)
    if min_count is not None and min_count < 1:
        raise UsageError(f"--min-count must be 1 or more, not {min_count}.")
    if other is None and other_pos is not None:
        raise UsageError("--other-pos is the part of speech of a second word, which is missing.")
    asked = [name.strip().lower() for names in listed(relation) for name in names.split(",")]
    ordinary = [f"{name}:_" for name in asked if name not in (PATTERN, PHRASAL, "all")]
    named = relations_of(entries(store, {"context": ordinary}))
    every = not asked or "all" in asked
    relations = None if every else [key for key, name in relation_names(store).items() if name in named]
    choice = Choice(top, relations, 0 if asked else MINOR_RELATION, min_count)

    if pos is None and (other_pos or PATTERN in asked or PHRASAL in asked):
        first = find_like(store, word, other_pos or "v")
    else:
        first = find_word(store, word, pos, relations=named)
    part = part_where(store, where)
    source = Source(store, first, part, sense_sentences(store, first, sense))
    rows: Rows[Any]
    if other is not None:
        second = find_word(store, other, other_pos) if other_pos else find_like(store, other, first.pos)
        rows = Rows(Contrast, contrasts(source, Source(store, second, part), choice))
    else:
        rows = Rows(Collocate, _collocates(source, choice))
        if first.pos == "v" and (every or PHRASAL in asked) and sense is None:
            rows += phrasal_verbs(source, choice)
        if first.pos == "v" and (every or PATTERN in asked):
            rows += patterns(source)
    if not rows:
        advice = "--min-count 1 adds the rare" if source.min_count(choice) > 1 else "see `ctxdb examples`"
        note(f"No collocate of {first} was found{' there' if asked or part else ''}; {advice}.")
    return rows


def _collocates(source: Source, choice: Choice) -> list[Collocate]:
    lists, rows = source.best(choice), []
    for key, name in in_order(source.store, {key: ranked[0].total for key, ranked in lists.items()}):
        title = heading(name, source.word.word, source.word.pos)
        for each in lists[key]:
            figures = each.count, each.logdice, each.pmi, each.count / each.total
            rows.append(Collocate(name, each.word, each.pos, *figures, title))
    return rows
