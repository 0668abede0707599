"""How good a sentence is as an example, by its shape alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctxdb.parse.edges import Analysis
from ctxdb.parse.parsed import Ints, Lexeme

WORST = 4
PLAIN_MARKS = set(".,!?-'’")
POINTING_BACK = {"he", "she", "it", "they", "this", "these", "that", "those", "but", "and", "however", "so"}


def grades(
    lexemes: Sequence[Lexeme], lengths: Ints, lexeme_ids: Ints, analysis: Analysis
) -> NDArray[np.intp]:
    """0 for a whole, plain sentence of moderate length that stands alone, up to WORST."""
    starts = np.cumsum(lengths) - lengths

    def total(flags: list[bool], ids: Ints) -> Ints:
        return np.add.reduceat(np.array(flags, np.int32)[ids], starts)

    forms = [lexeme.form for lexeme in lexemes]
    clutter = total(
        [not (form.replace("'", "").isalpha() or form in PLAIN_MARKS) for form in forms], lexeme_ids
    )
    names = total([lexeme.pos == "PROPN" for lexeme in lexemes], lexeme_ids)
    openers = [forms[index] for index in lexeme_ids[starts].tolist()]
    whole = np.array([not form[0].islower() and form[0].isalpha() for form in openers])
    whole &= np.array([form in (".", "!", "?", "。") for form in forms])[lexeme_ids[starts + lengths - 1]]
    whole &= total([name in ("subj", "aux") for name in analysis.relations], analysis.relation_ids) > 0
    faults = 3 * ~whole + np.array([form.lower() in POINTING_BACK for form in openers])
    faults += np.digitize(lengths, (26, 36, 50)) + np.digitize(-lengths, (-7, -5))
    faults += np.digitize(clutter, (1, 4)) + (names > 2)
    return np.minimum(faults, WORST)
