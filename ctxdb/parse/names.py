"""Which of the parser's names are nouns with a capital letter.

A noun takes a determiner ("the Government") and a name goes without ("works for Apple"). So each spelling
is judged by the places where the corpus has it, and then counts as a noun up to a `Reach`.
"""

from collections.abc import Sequence
from enum import IntEnum, IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.parse.parsed import Ints, Lexeme

Bytes = NDArray[np.uint8]

# The parser takes a name for a noun, or the reverse, less often than once in this many uses.
SLIP = 5
# A use inside a longer name, before a noun or in lower case says this much less than one that stands alone.
FAINT = 10
# It takes nearly any acronym for a name, "RNA" too, but "NATO" all but never for a noun.
ACRONYM_SLIP = 50
# A noun must be this many times commoner than the name before it takes over the name's own places.
CLEARLY = 3


class Place(IntEnum):
    DETERMINED = 0  # "the Government", "our great Nation"
    OPENING = 1  # where any word has a capital: first in a sentence or quotation, in a heading, "Figure 2"
    MODIFYING = 2  # "Government spending", "the Bush administration"
    BARE = 3  # "works for Apple"
    JOINED = 4  # "the White House"


class Reach(IntEnum):
    """A name is the noun in each `Place` below this."""

    NOWHERE = 0
    DETERMINED = Place.DETERMINED + 1
    OPENINGS = Place.OPENING + 1
    ALONE = Place.JOINED
    EVERYWHERE = len(Place)


class _Kind(IntFlag):
    NAME = 1
    NOUN = 2
    DETERMINER = 4
    OPENER = 8
    NUMBER = 16
    PROSE = 32  # a word that a heading would capitalise, in lower case


# As plain numbers, which are many times quicker.
_NAME, _NOUN, _DETERMINER, _OPENER, _NUMBER, _PROSE = map(int, _Kind)
_BY_POS = {"NOUN": _NOUN | _PROSE, "ADJ": _DETERMINER | _PROSE, "VERB": _PROSE, "AUX": _PROSE}
_BY_TAG = {"DT": _DETERMINER, "PRP$": _DETERMINER, "POS": _DETERMINER, "CD": _NUMBER, "HYPH": _NOUN}
_BY_TAG |= dict.fromkeys(("``", ":", "-LRB-"), _OPENER)


def kinds_of(lexemes: Sequence[Lexeme]) -> Bytes:
    """What each lexeme says about the place of a token beside it."""

    def kind(form: str, pos: str, tag: str) -> int:
        found = _BY_POS.get(pos, 0) | _BY_TAG.get(tag, 0)
        return found if form.islower() else found & ~_PROSE | (_NAME if pos == "PROPN" else 0)

    return np.array([kind(form, pos, tag) for form, _, pos, tag, _ in lexemes], np.uint8)


def places_of(kinds: Bytes, lengths: Ints) -> Bytes:
    """The `Place` of each token, given the kind of each."""
    starts = np.cumsum(lengths) - lengths
    before, after = np.roll(kinds, 1), np.roll(kinds, -1)
    before[starts], after[starts + lengths - 1] = _OPENER, 0
    heading = np.repeat(np.bitwise_or.reduceat(kinds, starts) & _PROSE == 0, lengths)
    places = np.full(len(kinds), Place.BARE, np.uint8)
    for place, where in (  # the last that holds decides
        (Place.MODIFYING, before & _NOUN),
        (Place.DETERMINED, before & _DETERMINER),
        (Place.MODIFYING, after & _NOUN),
        (Place.OPENING, before & _OPENER | after & _NUMBER),
        (Place.JOINED, (before | after) & _NAME),
        (Place.OPENING, heading),
    ):
        places[where.astype(bool)] = place
    return places


class Spelling(NamedTuple):
    """What the corpus has of one spelling, capitals and all."""

    as_name: Sequence[int]  # its uses in each `Place`, with the parser's tag for a name
    as_noun: Sequence[int]  # and for a noun
    lower: int  # the uses of its noun in lower case
    listed: bool  # the lexicon has that noun
    plural: bool


def reach_of(form: str, spelling: Spelling) -> Reach:
    determined, opening, modifying, bare, joined = spelling.as_name
    names, guesses = sum(spelling.as_name), sum(spelling.as_noun)
    inside = guesses - spelling.as_noun[Place.OPENING]
    if form.islower():
        if not (spelling.listed or FAINT * spelling.lower >= names):
            return Reach.NOWHERE
        return Reach.ALONE if 2 * joined > names + guesses else Reach.EVERYWHERE  # "van Gogh"
    if inside and SLIP * inside >= names - opening + inside:
        return Reach.EVERYWHERE
    if inside and form.isupper() and ACRONYM_SLIP * guesses >= names > 2 * joined:  # not "Henry VIII"
        return Reach.EVERYWHERE
    if not (spelling.listed or SLIP * (spelling.lower + guesses) >= names):  # "the Nile"
        return Reach.NOWHERE
    if spelling.plural:  # which needs no determiner
        determined, bare = determined + bare, 0
    noun = 0 if form.isupper() else determined + inside  # "the AMP" is no amp
    named = bare + (joined + modifying) / FAINT
    if noun > bare + joined and noun + spelling.lower / FAINT > CLEARLY * (bare + joined):
        return Reach.EVERYWHERE
    if noun > CLEARLY * named:
        return Reach.ALONE
    # A name opens sentences less often than it stands inside them. Where the parser never wavers about a
    # singular, only a common noun overrules it.
    enough = FAINT * (named + (not guesses and not spelling.plural))
    if opening > CLEARLY * named and spelling.lower >= enough and (spelling.lower or spelling.listed):
        return Reach.OPENINGS
    return Reach.DETERMINED if noun > named else Reach.NOWHERE


def is_name(form: str, spelling: Spelling) -> bool:
    """Whether the parser's nouns of this spelling are slips: "Obama" at the start of a sentence."""
    guesses = sum(spelling.as_noun)
    is_noun = spelling.listed or spelling.lower > guesses
    return not (form.islower() or is_noun) and SLIP * guesses < sum(spelling.as_name)
