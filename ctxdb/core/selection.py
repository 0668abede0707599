"""The uses that a question is about: a headword's, or all that a search finds, in a part and a sense."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from ctxdb.core import matcher, phrases
from ctxdb.core.context import as_governed, having, relations_in
from ctxdb.core.headword import Headword, not_found, phrase_reading, readings, resolve
from ctxdb.core.part import Part
from ctxdb.core.slots import cuts
from ctxdb.core.uses import Uses
from ctxdb.core.words import pos_letter, spelling_of, vocabulary
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes, note
from ctxdb.parameters import About

Sense = Annotated[int | None, About("Only this sense, as `ctxdb senses` numbers it.", "N", least=1)]
Exact = Annotated[bool, About("Only this form, with no others and no wildcards.")]
Searched = Annotated[str, About("A word, a phrase, or a pattern such as terror*.", "WORD")]
Cql = Annotated[bool, About("WORD is a pattern in CQP's language.")]
NAMED_READINGS = 4


class Found(NamedTuple):
    """One reading of what was typed."""

    name: str
    uses: Uses


def uses_of(store: Store, headword: Headword, part: Part | None = None, sense: int | None = None) -> Uses:
    if sense is None:
        return headword.uses(store).within(part)
    from ctxdb.core.senses import sense_uses

    return sense_uses(store, headword, part, sense)


def labelled_share(store: Store, typed: str, pos: str | None, part: Part | None) -> float:
    """Of a word's uses, the share that has been given senses. A sense's rate is divided by it."""
    from ctxdb.core.senses import labelled

    with collect_notes():  # the search has said them
        found = labelled(store, resolve(store, typed, pos), part)
    if len(found.uses) == found.total:
        return 1.0
    note("The counts are the sample's, and the rates are estimated from it.")
    return len(found.uses) / found.total


def search(
    store: Store,
    typed: str,
    *,
    pos: str | None = None,
    exact: bool = False,
    cql: bool = False,
    part: Part | None = None,
    sense: int | None = None,
    context: Sequence[str] = (),
) -> Uses:
    """The lines of a concordance, and so what every count counts. Without `pos`, of every reading."""
    spelling = spelling_of(typed)
    if not cql and len(spelling) > 2 and spelling[0] in '"“' and spelling[-1] in '"”':
        spelling, exact = spelling[1:-1].strip(), True
    if cql and sense is not None:
        raise UsageError("--sense goes with a word or a phrase, not with a pattern.")
    if cql:
        hits = matcher.find(store, matcher.parse_cql(typed), None if part is None else part.ranges)
        found = [Found("", _with_pos(store, Uses.of_hits(store, hits), pos))]
    elif exact:
        found = [Found("", _with_pos(store, _exactly(store, spelling), pos))]
    elif pos is None and sense is None:
        found = _every_reading(store, typed)
    else:
        headword = resolve(store, typed, pos, relations=relations_in(context))
        found = [Found("", _as_inflected(store, headword, spelling))]
    if sense is not None:
        headword = resolve(store, spelling if exact else typed, pos, relations=relations_in(context))
        chosen, uses = uses_of(store, headword, part, sense), found[0].uses
        found = [Found("", uses[np.isin(uses.head, chosen.head)])]
    narrowed = [
        Found(name, having(store, uses.within(part), as_governed(context, uses, spelling)))
        for name, uses in found
    ]
    narrowed = [each for each in narrowed if len(each.uses)] or narrowed[:1]
    if len(narrowed) > 1:
        named = [f"{name} ({len(uses):,})" for name, uses in narrowed[:NAMED_READINGS]]
        if others := sum(len(uses) for _, uses in narrowed[NAMED_READINGS:]):
            named.append(f"others ({others:,})")
        note(f"Reading {typed!r} as {', '.join(named[:-1])} and {named[-1]}; --pos chooses one.")
    return narrowed[0].uses.joined([uses for _, uses in narrowed[1:]])


def _every_reading(store: Store, typed: str) -> list[Found]:
    """The likeliest and those whose lemma is typed, in all their forms; the others as it is spelled."""
    spelling, words = spelling_of(typed), readings(store, typed)
    if not words:
        raise not_found(store, typed)
    found = []
    for word in words:
        if word is words[0] or word.word == spelling or " " in word.word:
            found.append(Found(str(word), _as_inflected(store, word, spelling)))
        else:
            found.append(Found(f"a form of {word}", _spelled(store, word, spelling)))
    if (phrase := phrase_reading(store, typed)) and not any(word is phrase for word in words):
        found.append(Found("other uses of those words", _as_inflected(store, phrase, spelling)))
    if any(word.phrase is not None for word in (*words, phrase) if word):  # which may overlap
        for index, (name, uses) in enumerate(found[1:], 1):
            earlier = np.concatenate([each.uses.first for each in found[:index]])
            found[index] = Found(name, uses[~np.isin(uses.first, earlier)])
    return found


def _as_inflected(store: Store, headword: Headword, spelling: str) -> Uses:
    """A word in all its forms, but an inflected phrase as it is typed."""
    if headword.phrase is None or headword.word == spelling:
        return headword.uses(store)
    found, uses = phrases.as_typed(store, spelling), headword.phrase
    return uses[np.isin(uses.first, found[0].uses.first if found else [])]


def _spelled(store: Store, word: Headword, spelling: str) -> Uses:
    """ "found" for the verb "find", and so for "find out" too."""
    slot = cuts(store, spelling, exact=True)[0][0]
    known = vocabulary(store, slot.forms)
    own = [
        key
        for key, lemma, pos in zip(known.ids.tolist(), known.words, known.pos, strict=True)
        if (lemma.partition(" ")[0], pos) == (word.word, word.pos)
    ]
    token = matcher.Token(matcher.AllOf((matcher.Words(tuple(own)), matcher.Spelled(spelling))))
    hits = matcher.find(store, token)
    return Uses.of_hits(store, hits)


def _exactly(store: Store, spelling: str) -> Uses:
    if spelling and (found := phrases.as_typed(store, spelling, exact=True)) and found[0].head.id:
        return found[0].uses
    for slot in cuts(store, spelling, exact=True)[0]:
        if not slot.occurs and (words := readings(store, slot.spelling)):
            raise NotFoundError(
                f"The spelling {slot.spelling!r} does not occur in corpus {store.name!r}, "
                f"but {words[0]} does."
            )
    if readings(store, spelling):
        raise NotFoundError(f"{spelling!r} does not occur in just that form in corpus {store.name!r}.")
    raise not_found(store, spelling)


def _with_pos(store: Store, uses: Uses, pos: str | None) -> Uses:
    letter = pos_letter(pos)
    return uses if letter is None else phrases.with_head_in(store, uses, letter)
