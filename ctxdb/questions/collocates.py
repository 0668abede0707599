"""Collocates: the words that stand near a word or a pattern more often than chance would have it."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from ctxdb.arrays import Floats, Ints
from ctxdb.core import windows
from ctxdb.core.keyness import log_likelihood
from ctxdb.core.part import Where, part_where, whole
from ctxdb.core.selection import Cql, Exact, Searched, Sense, search
from ctxdb.core.words import Pos, letters_of, pos_letter, vocabulary
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.rows import Rows

Measure = Literal["logdice", "mi", "t", "ll"]
# MI is highest for words that are seen once, so it wants a floor; a rare word has few to spare.
MI_LEAST = 5
HITS_FOR_A_COUNT = 50


@dataclass(frozen=True)
class Collocate:
    word: str
    pos: str
    count: int  # in the windows; once for each window that a token is in
    score: float
    frequency: int  # of the word, in the corpus or the part
    expected: float  # the count that chance would give


@command(
    "collocates rain",
    "collocates 'ice cream' --window 3:0 --measure mi",
    """collocates '[lemma="take"] "up"' --cql --window 0:3""",
    slow=True,
)
@question
def collocates(
    store: Store,
    /,
    word: Searched,
    *,
    window: windows.Span = windows.DEFAULT,
    measure: Annotated[Measure, About("The measure of association.")] = "logdice",
    pos: Pos = None,
    collocate_pos: Annotated[
        str | None, About("Only collocates of this part of speech.", "n|v|a|r|p")
    ] = None,
    cql: Cql = False,
    exact: Exact = False,
    where: Where = None,
    sense: Sense = None,
    min_count: Annotated[
        int | None, About("Only words that are seen so often: 1, or for mi up to 5.", "N", least=1)
    ] = None,
    top: Top = 20,
) -> Rows[Collocate]:
    """The words within a window around a word or pattern, by the strength of their association.

    The window stays within the sentence, and punctuation takes up room in it. `sketch` has the
    collocates by grammatical relation instead.
    """
    span, part, letter = windows.Window.read(window), part_where(store, where), pos_letter(collocate_pos)
    uses = search(store, word, pos=pos, exact=exact, cql=cql, part=part, sense=sense)
    part = part or whole(store)
    counts = span.counts(uses, len(part.frequencies))
    least = min_count or (min(MI_LEAST, 1 + len(uses) // HITS_FOR_A_COUNT) if measure == "mi" else 1)
    ids = np.flatnonzero(counts[1:] >= least) + 1
    ids = ids[letters_of(store)[ids] == letter] if letter else ids
    seen, frequencies, room = counts[ids], part.frequencies[ids], int(counts.sum())
    scores = association(measure, seen, frequencies, len(uses), room, part.size)
    best = np.lexsort([-seen, -scores])[:top].tolist()
    known, rows = vocabulary(store, ids[best]), Rows(Collocate)
    for n in best:
        other, frequency = known[int(ids[n])], int(frequencies[n])
        expected = room * frequency / part.size
        rows.append(Collocate(other.word, other.pos, int(seen[n]), float(scores[n]), frequency, expected))
    if not rows:
        note(
            f"No such word is in the windows of the {len(uses):,} hits." if len(uses) else "There is no hit."
        )
    return rows


def association(measure: Measure, seen: Ints, frequencies: Ints, hits: int, room: int, size: int) -> Floats:
    """Of words that are `seen` in the `room` of all the hits' windows, with `frequencies` in `size` tokens.

    expected = room · frequency / size        logDice = 14 + log2(2 · seen / (hits + frequency))
    MI = log2(seen / expected)                t = (seen - expected) / sqrt(seen)
    ll = G² of the windows against all other tokens; negative for a word that is rarer there
    """
    expected = frequencies * (room / max(size, 1))
    if measure == "logdice":
        return 14 + np.log2(2 * seen / (hits + frequencies))
    if measure == "mi":
        return np.log2(seen / expected)
    if measure == "t":
        return (seen - expected) / np.sqrt(seen)
    elsewhere = np.maximum(frequencies - seen, 0)  # windows overlap, so a token may be seen twice
    return log_likelihood(seen, room, elsewhere, np.maximum(size - room, elsewhere))
