"""Where in a user's sentence the word or phrase that they typed stands."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated

from ctxdb.core.context import PANEL
from ctxdb.core.passage import Passage, Use
from ctxdb.core.phrases import REACH
from ctxdb.core.slots import LONGEST_PHRASE
from ctxdb.core.words import LONGEST_QUOTED, spelling_of
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.parameters import About
from ctxdb.parse.words import fold

Sentence = Annotated[str | None, About("A text that holds the word.", "TEXT", panel=PANEL)]
At = Annotated[int | None, About("The word's character offset in it, from 0.", "OFFSET", panel=PANEL)]
OFFERED = 8  # offsets, in the message about a word that occurs several times

Lemmas = Callable[[str], Iterable[str]]  # what a form may stand for
Places = tuple[int, ...]


def locate(passage: Passage, typed: str, lemmas: Lemmas, *, at: int | None, pos: str | None = None) -> Use:
    """Its one use, or the one at the offset `at`."""
    index, quoted = None if at is None else passage.index_at(at), repr(typed[:LONGEST_QUOTED])
    found = occurrences(passage, typed, lemmas, index)
    if not found and index is not None:
        there = passage.tokens[index].form
        raise NotFoundError(f"{quoted} is not in the sentence at offset {at}, where {there!r} stands.")
    if not found:
        raise NotFoundError(f"{quoted} is not in the sentence. Give one of its words, in any form.")
    found = [use for use in found if use.token.pos == pos] or found
    if len(found) > 1 and index is None:
        offsets = " or ".join(f"--at {passage.offset_of(use.places[0])}" for use in found[:OFFERED])
        raise UsageError(f"{quoted} occurs {len(found)} times in the sentence; choose with {offsets}.")
    return found[0]


def occurrences(passage: Passage, typed: str, lemmas: Lemmas, covering: int | None = None) -> list[Use]:
    """As it is typed or as the parser's lemma; only failing that, in whatever else it may stand for."""
    pieces = re.split(r"[ _]|(?<=\w)-(?=\w)", spelling_of(typed))[: LONGEST_PHRASE + 1]
    firsts = range(len(passage.tokens)) if covering is None else passage.sentence_of(covering)
    for names in (lambda form: {form}, cache(lambda form: {form, *lemmas(form)})):
        matched = (_match(passage, first, pieces, names) for first in firsts)
        found = [places for places in matched if places and (covering is None or covering in places)]
        if found:
            return [Use(passage, each) if each[1:] else Use.of_token(passage, each[0]) for each in found]
    return []


def _match(passage: Passage, first: int, pieces: list[str], names: Callable[[str], set[str]]) -> Places:
    tokens, stop = passage.tokens, passage.sentence_of(first).stop

    def spells(place: int, piece: str) -> bool:
        token = tokens[place]
        lemma = (token.word or "").partition(" ")[0]
        return not names(piece).isdisjoint({lemma, *names(fold(token.form))})

    def rest(place: int, left: list[str]) -> Places | None:
        """The pieces from this token on, however the text joins or cuts them: "e-mail", "email"."""
        for count in range(len(left), 0, -1) if place < stop else ():
            wanted, last = "".join(left[:count]), place
            written = fold(tokens[place].form).replace("-", "")
            while written != wanted and wanted.startswith(written) and last + 1 < stop:
                last += 1
                written += fold(tokens[last].form).replace("-", "")
            if written != wanted or not (tokens[place].word or left[0] == fold(tokens[place].form)):
                last = place
                if not spells(place, "-".join(left[:count])):
                    continue
            own = tuple(range(place, last + 1))
            if count == len(left):
                return own
            for following in _next(passage, first, last, stop):
                if others := rest(following, left[count:]):
                    hyphen = (last + 1,) * (following == last + 2 and tokens[last + 1].form == "-")
                    return own + hyphen + others
        return None

    return rest(first, pieces) or ()


def _next(passage: Passage, first: int, last: int, stop: int) -> list[int]:
    """Where a phrase may go on: at once, after a hyphen, or within its verb's own clause."""
    tokens = passage.tokens
    if last + 1 < stop and tokens[last + 1].form == "-":
        return [last + 2]

    def is_below(place: int) -> bool:
        head = tokens[place].head
        return head == first or (head is not None and tokens[head].pos != "v" and is_below(head))

    later = range(last + 2, min(last + 1 + REACH, stop)) if tokens[first].pos == "v" else ()
    particle = passage.particle_of(first)
    return [last + 1, *filter(is_below, later), *([particle] if particle and particle > last else [])]
