"""From what a user types to a word or a phrase of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from ctxdb.core import phrases
from ctxdb.core.matcher import find, simple_pattern
from ctxdb.core.recent import recent
from ctxdb.core.slots import JOINED, cuts
from ctxdb.core.tokens import Tokens, tokens_of
from ctxdb.core.uses import Uses
from ctxdb.core.words import (
    LONGEST_QUOTED,
    Known,
    pos_letter,
    prepositional_uses,
    relations_of,
    spelling_of,
    unknown_word,
    words_spelled,
)
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About
from ctxdb.parse.words import POS_NAMES

Typed = Annotated[str, About("A word or a phrase, in any case or inflection.", "WORD")]
Other = Annotated[str | None, About("Another, to compare it with.", "OTHER")]
MINOR_READING = 0.02  # of the likeliest reading's uses: less is mostly the tagger's mistakes
NOUN_OR_NAME = 0.1  # of the other's uses: a capital, or the lack of one, chooses a reading that has so many


@dataclass(frozen=True)
class Headword:
    """What a question is about."""

    word: str  # a lemma; a phrase, with its head uninflected
    pos: str
    count: int
    head: Known  # the word itself, or the one that a phrase's head mostly is
    phrase: Uses | None = field(default=None, compare=False)  # its uses, unless it is one word

    @classmethod
    def of(cls, word: Known) -> "Headword":
        return cls(word.word, word.pos, word.count, word)

    def __str__(self) -> str:
        kind = POS_NAMES[self.pos] if self.phrase is None else "phrase"
        return f"the {kind} {self.word!r}"

    def uses(self, store: Store) -> Uses:
        return Uses.of_word(store, self.head) if self.phrase is None else self.phrase


def readings(store: Store, typed: str) -> list[Headword]:
    """All that it may stand for, likeliest first. No two have the same lemma and part of speech."""
    spelling = spelling_of(typed)
    words = [Headword.of(word) for word in words_spelled(store, spelling)]
    if words and _is_one_word(store, spelling, words[0].head):
        return _likeliest_first(words, typed)
    phrase = _phrase(store, tokens_of(store), spelling) if spelling else None
    if phrase is None or (words and " " not in spelling and 2 * words[0].count > phrase.count):  # "e-mail"
        return _likeliest_first(words, typed) if words else []
    return [phrase, *(word for word in words if (word.word, word.pos) != (phrase.word, phrase.pos))]


def _is_one_word(store: Store, spelling: str, word: Known) -> bool:
    """The parser takes "give up" for a phrasal verb nearly always, and "look after" only now and then."""
    if " " not in spelling:
        return not JOINED.search(spelling)
    return word.count > prepositional_uses(store, word.word)


def phrase_reading(store: Store, typed: str) -> Headword | None:
    """Its reading as several tokens, even where one word of the vocabulary has most of those uses."""
    spelling = spelling_of(typed)
    return _phrase(store, tokens_of(store), spelling) if " " in spelling or JOINED.search(spelling) else None


@recent(64)
def _phrase(store: Store, _: Tokens, spelling: str) -> Headword | None:
    if pattern := simple_pattern(store, spelling):
        hits = find(store, pattern)
        uses = Uses.at(store, hits.first, hits.last, hits.head)
        found = phrases.described(store, spelling, uses) if len(uses) else None
    else:
        found = phrases.find_phrase(store, spelling) if len(cuts(store, spelling)[-1]) > 1 else None
    if found is None or not found.head.id:
        return None
    return Headword(found.spelling, found.pos, len(found.uses), found.head, found.uses)


def _likeliest_first(words: list[Headword], typed: str) -> list[Headword]:
    first = words[0]
    if first.pos == "f":  # whoever asks about "be" or "have" means the verb, not the auxiliary
        wanted, share = "v", MINOR_READING
    elif first.pos in ("n", "p"):
        wanted, share = "p" if typed.strip().istitle() else "n", NOUN_OR_NAME
    else:
        return words
    return sorted(words, key=lambda word: word.pos != wanted or word.count < share * first.count)


def resolve(store: Store, typed: str, pos: str | None = None, *, relations: Sequence[str] = ()) -> Headword:
    """The reading that the user means, with a note if others were likely.

    A lemma with its part of speech is always that word, so that any row leads back to it.
    Otherwise the first of the `relations` that it stands in decides, or else frequency.
    """
    letter, spelling, found = pos_letter(pos), spelling_of(typed), readings(store, typed)
    if not found:
        raise not_found(store, typed)
    if letter:
        fitting = [word for word in found if word.pos == letter] or _phrase_as(store, found[0], letter)
        if not fitting:
            others = " and ".join(map(str, found[:3]))
            raise NotFoundError(f"Corpus {store.name!r} has no {POS_NAMES[letter]} {typed!r}, only {others}.")
        chosen = next((word for word in fitting if word.word == spelling), fitting[0])
        if chosen != fitting[0]:
            note(f"Taking {typed!r} as {chosen}, not as a form of {fitting[0].word!r}.")
        return chosen
    if relations and len(found) > 1 and found[0].phrase is None:
        relation = relations_of(store).ids.get(relations[0])
        chosen_id = store.value("queries/words.in_relation", spelling=spelling, relation=relation)
        return next((word for word in found if word.head.id == chosen_id), found[0])
    if rivals := [word for word in found[1:] if word.count > MINOR_READING * found[0].count]:
        how = "--pos chooses another" if rivals[0].pos != found[0].pos else f"it is also {rivals[0]}"
        note(f"Taking {typed!r} as {found[0]}; {how}.")
    return found[0]


def _phrase_as(store: Store, phrase: Headword, pos: str) -> list[Headword]:
    """A phrase's uses whose head has another part of speech than it mostly has."""
    if phrase.phrase is None:
        return []
    if {pos, phrase.pos} == {"n", "p"} or pos == phrase.head.pos:  # capitals and participles part nothing
        return [phrase]
    uses = phrases.with_head_in(store, phrase.phrase, pos)
    head = phrases.described(store, phrase.word, uses).head if len(uses) else None
    return [Headword(phrase.word, pos, len(uses), head, uses)] if head else []


def resolve_like(store: Store, typed: str, pos: str | None) -> Headword:
    """With this part of speech, unless that is a rare reading of it."""
    found, letter = readings(store, typed), pos_letter(pos)
    fitting = (word for word in found if word.pos == letter and word.count > MINOR_READING * found[0].count)
    return next(fitting, None) or resolve(store, typed)


def not_found(store: Store, typed: str) -> Exception:
    """Why there is no reading."""
    spelling, quoted = spelling_of(typed), repr(typed[:LONGEST_QUOTED])
    if not spelling:
        return UsageError("The word is empty. Give a word or a phrase, such as 'charged with'.")
    if simple_pattern(store, spelling):
        return NotFoundError(f"Nothing in corpus {store.name!r} matches {quoted}.")
    slots = cuts(store, spelling)[-1]
    if not any(any(slot.lemmas + slot.forms) or not slot.occurs for slot in slots):
        return UsageError(f"{quoted} holds no word. Punctuation can be looked for only beside one.")
    if missing := [
        slot.spelling for slot in slots if not (slot.occurs or words_spelled(store, slot.spelling))
    ]:
        return NotFoundError(unknown_word(store, typed if len(slots) == 1 else missing[0]))
    return NotFoundError(f"The phrase {quoted} does not occur in corpus {store.name!r}, though its words do.")


def is_own_headword(store: Store, word: Known) -> bool:
    """False for "look after" as a phrasal verb: a few uses of a phrase, which that spelling stands for."""
    return word.word.isalpha() or Headword.of(word) in (
        each for each in readings(store, word.word) if each.phrase is None
    )
