"""The uses of a phrase: its tokens in a row, or apart where its grammar allows. No list is needed."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ctxdb.arrays import Mask
from ctxdb.core import matcher
from ctxdb.core.part import Part
from ctxdb.core.postings import Positions, spread
from ctxdb.core.slots import Slot, cuts
from ctxdb.core.tokens import tokens_of
from ctxdb.core.uses import Uses
from ctxdb.core.words import Known, letters_of, vocabulary, words_spelled
from ctxdb.db.store import Store

SAMPLE = 1000  # uses, from which a phrase's head and kind are told
REACH = 8  # tokens from one word of a split phrase to the next
LONGEST_SPLIT = 7  # words; REACH times this fits the width of a use
FUNCTION_HEAD = 0.3  # a function word's claim to be the head, beside a content word's
NAME_SHARE = 0.9  # a phrase is a name if so many of its heads are; the rest is capitals in titles
PREPOSITION_SHARE = 0.3  # of the uses: a last word that is a preposition so often is one
PARTICLE_SHARE = 0.2  # likewise, a particle
PASSIVE_SHARE = 0.3  # "accused of" is mostly passive, so its verb takes an object; "look after" is not
MOST_GUESSES = 2  # at the lemmas of a phrase that does not occur as it is typed, for each inflected word
NEW_FORMS = 1.1  # a hyphenated participle is a verb if its other forms add so many uses


class Phrase(NamedTuple):
    spelling: str  # with its head uninflected
    pos: str
    head: Known  # the word that its head mostly is
    uses: Uses


def find_phrase(store: Store, spelling: str) -> Phrase | None:
    """In any inflection of its head, whichever is typed."""
    found = as_typed(store, spelling)
    for lemma in _uninflected(store, spelling, found):
        other = as_typed(store, lemma)
        if found and other and found[0].pos == "v" and " " not in spelling:  # "well-known" is no verb
            if len(other[0].uses) < NEW_FORMS * len(found[0].uses):
                return found[0]._replace(pos="a")
        elif not found:
            if other:  # "larger numbers" is found as "large numbers", whose head is still inflected
                return find_phrase(store, lemma)
            continue
        if phrase := _with_split(store, lemma, other):
            return phrase
    return _with_split(store, spelling, found)


def as_typed(store: Store, spelling: str, *, exact: bool = False) -> tuple[Phrase, Slot] | None:
    """Its tokens in a row, however they were cut, and the slot of its head."""
    found = []
    for slots in cuts(store, spelling, exact=exact):
        if all(slot.occurs for slot in slots):
            hits = matcher.find(store, matcher.Sequence(tuple(slot.token for slot in slots)))
            if len(hits):
                head = _head_of(store, hits.first[:: 1 + len(hits) // SAMPLE], len(slots))
                found.append((Uses.at(store, hits.first, hits.last, hits.first + head), slots[head]))
    if not found:
        return None
    (uses, slot), *others = sorted(found, key=lambda each: -len(each[0]))
    return described(store, spelling, uses.joined([other for other, _ in others])), slot


def described(store: Store, spelling: str, uses: Uses) -> Phrase:
    """What these uses mostly are."""
    tokens, sample = uses.tokens, uses.sample(SAMPLE)
    words = Counter(tokens.words[sample.head].tolist())
    known = vocabulary(store, list(words))
    letters = Counter[str]()
    for word in known.ids.tolist():
        letters[known[word].pos] += words[word]
    if letters["p"] < NAME_SHARE * (letters["p"] + letters["n"]):
        letters["n"] += letters.pop("p", 0)
    pos = max(+letters, key=letters.__getitem__, default="x")
    ranked = sorted(map(known.__getitem__, known.ids.tolist()), key=lambda word: -words[word.id])
    head = next((word for word in ranked if word.pos == pos), ranked[0] if ranked else Known(0, "", "x", 0))
    if pos == "v" and uses.relations.among(tokens.relations[sample.head], "mod", "compound").mean() > 0.5:
        pos = "a"  # "a peace-loving people"
    return Phrase(spelling, pos, head, replace(uses, governs=pos == "v" and _governs(sample)))


def with_head_in(store: Store, uses: Uses, pos: str) -> Uses:
    return uses[np.flatnonzero(letters_of(store)[uses.tokens.words[uses.head]] == pos)]


def _head_of(store: Store, firsts: Positions, length: int) -> int:
    """The place in the phrase of the word that most often hangs from outside it; of two, the later."""
    tokens, places = tokens_of(store), np.arange(length)
    members = firsts[:, None] + places
    above, words = places + tokens.heads[members], tokens.words[members]
    known = vocabulary(store, words)
    claims = np.append(np.where(known.pos == "f", FUNCTION_HEAD, 1), 0)[known.places(words)]
    outside = (above == places) | (above < 0) | (above >= length)
    return length - 1 - int((claims * (outside + 0.01)).sum(axis=0)[::-1].argmax())


def _uninflected(store: Store, spelling: str, found: tuple[Phrase, Slot] | None) -> list[str]:
    """What a dictionary might list it as."""

    def with_lemma(text: str, slot: Slot, word: Known) -> str:
        lemma = word.word.partition(" ")[0]  # without a particle
        return text[: slot.start] + lemma + text[slot.start + len(slot.spelling) :]

    if found:
        phrase, slot = found
        inflects = phrase.pos == "n" or (phrase.pos == "v" and (slot.start == 0 or " " not in spelling))
        lemmas = (
            [with_lemma(spelling, slot, phrase.head)]
            if inflects and phrase.head.id not in slot.lemmas
            else []
        )
    else:
        lemmas = [spelling]
        for slot in cuts(store, spelling)[-1][::-1]:  # from the end, so that the starts still hold
            words = (word for word in words_spelled(store, slot.spelling) if word.pos in ("n", "v", "a"))
            if (word := next(words, None)) and word.id not in slot.lemmas:
                lemmas += [with_lemma(each, slot, word) for each in lemmas[:MOST_GUESSES]]
    return [lemma for lemma in dict.fromkeys(lemmas) if lemma != spelling]


def _prepositional(uses: Uses) -> Mask:
    tokens = uses.tokens
    return uses.relations.among(tokens.relations[uses.last], "case") & (tokens.heads[uses.last] > 0)


def _is_particle(uses: Uses) -> bool:
    """If the parser often says so, as of "take on", it is left to tell that from "take a seat on"."""
    return bool(uses.relations.among(uses.tokens.relations[uses.last], "prt").mean() >= PARTICLE_SHARE)


def _takes_object(uses: Uses) -> bool:
    """Whether, of the uses whose last word is the preposition of a noun, many have an object besides."""
    uses = replace(uses[_prepositional(uses)], governs=False)
    links = uses.links()
    return bool(uses.relations.among(links.relations, "obj").sum() > PASSIVE_SHARE * len(uses))


def _governs(uses: Uses) -> bool:
    return _prepositional(uses).mean() >= PREPOSITION_SHARE and not _takes_object(uses)


def _with_split(store: Store, spelling: str, found: tuple[Phrase, Slot] | None) -> Phrase | None:
    """A verb's phrase also has the uses in which an object or a modifier stands among its words."""
    phrase = found[0] if found else None
    if " " not in spelling or (found and (found[0].pos, found[1].start) != ("v", 0)):
        return phrase
    slots = cuts(store, spelling)[0]
    verbs = vocabulary(store, slots[0].lemmas)
    if len(slots) > LONGEST_SPLIT or "v" not in verbs.pos or not all(any(s.lemmas + s.forms) for s in slots):
        return phrase
    slots[0] = slots[0]._replace(lemmas=tuple(verbs.ids[verbs.pos == "v"].tolist()))
    # "look the part after all" is no use of "look after", but "accuse him of" is one of "accuse of".
    objects = phrase is None or len(slots) > 2 or not (phrase.uses.governs or _is_particle(phrase.uses))
    split = _split(store, slots, objects=objects)
    if phrase is None:
        return described(store, spelling, split) if len(split) else None
    return phrase._replace(uses=phrase.uses.joined([split]))


def _split(store: Store, slots: list[Slot], *, objects: bool) -> Uses:
    tokens = tokens_of(store)
    members = tokens.positions(slots[0].lemmas)[:, None]
    for slot in slots[1:]:
        following = tokens.words.take(members[:, -1:] + np.arange(1, REACH + 1), mode="clip")
        rows, steps = np.nonzero(np.isin(following, slot.lemmas or slot.forms))
        nearest = np.diff(rows, prepend=-1) > 0
        members = np.column_stack([members[rows], members[rows, -1] + steps + 1])[nearest]
        members = members[members[:, -1] < tokens.size]
        if not slot.lemmas:  # "shake hands" has no other form of "hand"
            spelled = matcher.find(store, slot.token, Part.around(tokens, np.sort(members[:, -1])).ranges)
            members = members[np.isin(members[:, -1], spelled.first)]
    members = members[members[:, -1] - members[:, 0] >= len(slots)]
    uses = Uses.of_members(store, members, 0)
    return uses[_hang_together(uses, members) & _gaps_fit(uses, objects=objects)]


def _hang_together(uses: Uses, members: Positions) -> Mask:
    """Each word after the verb hangs from another of them; a last preposition, through its noun."""
    tokens, everyone = uses.tokens, np.arange(len(uses))[:, None]
    above = members[:, 1:] + tokens.heads[members[:, 1:]]
    inside = uses.own(everyone, above) & (above != members[:, 1:])
    nouns = above[:, -1]
    inside[:, -1] |= _prepositional(uses) & uses.own(everyone[:, 0], nouns + tokens.heads[nouns])
    return np.asarray(inside.all(axis=1))


def _gaps_fit(uses: Uses, *, objects: bool) -> Mask:
    """What stands between is the verb's adverb or object, or an adjective: "take full advantage"."""
    tokens, among, lengths = uses.tokens, uses.relations.among, uses.last - uses.first
    positions, owners = spread(uses.first, lengths), np.repeat(np.arange(len(uses)), lengths)
    between = ~uses.own(owners, positions)
    positions, owners = positions[between], owners[between]
    above, relations = positions + tokens.heads[positions], tokens.relations[positions]
    may_have_object = objects | among(tokens.relations[uses.last], "prt")
    fits = np.select(
        [above == uses.head[owners], uses.own(owners, above)],
        [
            among(relations, "advmod") | (among(relations, "obj", "iobj") & may_have_object[owners]),
            among(relations, "mod", "advmod", "compound"),
        ],
        (above > uses.first[owners])
        & (above < uses.last[owners])
        & (above != positions)
        & (may_have_object[owners] | among(relations, "advmod")),
    )
    return np.bincount(owners, ~fits, len(uses)) == 0
