"""Word sketches: a headword's collocates by relation."""

from typing import Annotated

from ctxdb.core.collocations import MINOR_RELATION, Choice, Collocations, by_relation, collocations
from ctxdb.core.context import relation_named
from ctxdb.core.headword import Headword, Other, Typed, resolve, resolve_like
from ctxdb.core.part import Where, described, part_where
from ctxdb.core.selection import Sense, uses_of
from ctxdb.core.words import OtherPos, Pos, relations_of
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Texts, command, listed
from ctxdb.questions.sketch.contrasts import Contrast, contrasts
from ctxdb.questions.sketch.headings import heading, in_order
from ctxdb.questions.sketch.verbs import PATTERN, PHRASAL, Collocate, patterns, phrasal_verbs
from ctxdb.rows import Rows

__all__ = ["Collocate", "Contrast", "sketch"]

# logDice overrates one meeting with a rare word, so from each of these numbers of uses it takes one more.
FREQUENT = (500, 3000, 20_000)


@command(
    "sketch charge --pos verb",
    "sketch strong powerful",
    'sketch "black hole" --where folder=physics --relation mod --top 30',
)
@question
def sketch(
    store: Store,
    /,
    word: Typed,
    other: Other = None,
    *,
    pos: Pos = None,
    other_pos: OtherPos = None,
    relation: Annotated[
        Texts, About("Only these: obj, pp_with, pattern, phrasal. `all` adds the rare ones.", "NAME")
    ] = None,
    where: Where = None,
    sense: Sense = None,
    min_count: Annotated[
        int | None, About("Only collocates seen so often; default: 1 to 4, by frequency.", "N", least=1)
    ] = None,
    top: Annotated[int, About("How many rows for each relation.", "N", least=1)] = 10,
) -> Rows[Collocate] | Rows[Contrast]:
    """A word's collocates by relation; with two words, what tells them apart.

    They come by logDice. Relations under 0.5% of its uses are left out, unless they are asked for.
    A verb also has rows under the relations "phrasal" and "pattern".
    """
    if other is None and other_pos is not None:
        raise UsageError("--other-pos is the part of speech of a second word, which is missing.")
    asked = [name.strip().lower() for names in listed(relation) for name in names.split(",")]
    named = [relation_named(store, name) for name in asked if name not in (PATTERN, PHRASAL, "all")]
    every = not asked or "all" in asked
    relations = None if every else [key for name, key in relations_of(store).ids.items() if name in named]
    if pos is None and (other_pos or PATTERN in asked or PHRASAL in asked):
        first = resolve_like(store, word, other_pos or "v")
    else:
        first = resolve(store, word, pos, relations=named)
    part = part_where(store, where)

    def choice(found: Collocations) -> Choice:
        least = min_count or 1 + sum(found.size >= bound for bound in FREQUENT)
        return Choice(top, relations, 0 if asked else MINOR_RELATION * found.size, least)

    own = collocations(store, first, part, sense)
    rows: Rows[Collocate] | Rows[Contrast]
    if other is not None:
        second = resolve(store, other, other_pos) if other_pos else resolve_like(store, other, first.pos)
        sides = [(first, own), (second, collocations(store, second, part))]
        rows = Rows(Contrast, contrasts(store, [(*side, choice(side[1])) for side in sides]))
    else:
        rows = Rows(Collocate, _collocates(store, first, own, choice(own)))
        if first.pos == "v" and first.phrase is None and (every or PHRASAL in asked) and sense is None:
            rows += phrasal_verbs(store, first.head, part, choice(own))
        if first.pos == "v" and first.phrase is None and (every or PATTERN in asked):
            rows += patterns(store, first.word, uses_of(store, first, part, sense))
    if not own.size:
        note(f"There is no use of {first} in {described(where)}.")
    elif not rows:
        advice = "--min-count 1 adds the rare" if choice(own).min_count > 1 else "see `ctxdb examples`"
        note(f"No collocate of {first} was found{' there' if asked or part else ''}; {advice}.")
    return rows


def _collocates(store: Store, headword: Headword, found: Collocations, choice: Choice) -> list[Collocate]:
    lists, rows = by_relation(found.best(choice), choice.top), []
    totals = {key: ranked[0].total for key, ranked in lists.items()}
    for key, name in in_order(relations_of(store).names, totals):
        title = heading(name, headword.word, headword.pos)
        for each in lists[key]:
            figures = each.count, each.logdice, each.pmi, each.count / each.total
            rows.append(Collocate(name, each.word, each.pos, *figures, title))
    return rows
