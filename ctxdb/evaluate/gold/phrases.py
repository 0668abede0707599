"""Similarity of two-word phrases (Mitchell and Lapata 2010)."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import read_lines

_POS = {"adjectivenouns": ("a", "n"), "compoundnouns": ("n", "n"), "verbobjects": ("v", "n")}
_Phrase = tuple[str, str]


class PhrasePair(NamedTuple):
    """Two phrases, their words in the order in which they are spoken."""

    kind: str
    """adjectivenouns, compoundnouns or verbobjects."""
    pos: tuple[str, str]
    first: _Phrase
    second: _Phrase
    ratings: tuple[int, ...]
    """Each participant's, from 1 to 7. Published correlations are with these, not with their mean."""


def read_ml2010(data: Path) -> list[PhrasePair]:
    """The pairs of all three kinds."""
    ratings = defaultdict(list)
    for pair, rating in read_lines(data / "ml2010" / "phrase-similarities.txt", _judgement, header=True):
        ratings[pair].append(rating)
    return [pair._replace(ratings=tuple(given)) for pair, given in ratings.items()]


def _judgement(line: str) -> tuple[PhrasePair, int]:
    _participant, kind, _group, a, b, c, d, rating = line.split()
    # The file has the object before its verb.
    first, second = ((b, a), (d, c)) if kind == "verbobjects" else ((a, b), (c, d))
    return PhrasePair(kind, _POS[kind], first, second, ()), int(rating)
