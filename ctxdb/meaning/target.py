"""The word that a question is about, with its context from options or from a sentence."""

from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.meaning.context import ContextOptions, entries, relations_of, unknown_context
from ctxdb.meaning.passage import Passage, read_passage
from ctxdb.meaning.words import Known, find_word, pos_letter, readings
from ctxdb.notes import note


@dataclass(frozen=True)
class Target:
    word: Known
    context: list[str]
    agrees: bool = True  # false where the parse gives the token another part of speech


def find_target(
    store: Store, typed: str, pos: str | None, sentence: str | None, at: int | None, options: ContextOptions
) -> Target:
    given = entries(store, options)
    if sentence is None and at is not None:
        raise UsageError("--at is an offset into --sentence, which is missing.")
    for message in unknown_context(store, given) if given else ():
        note(message)
    if sentence is None:
        return Target(find_word(store, typed, pos, relations=relations_of(given)), given)
    passage, letter, found = read_passage(store, sentence), pos_letter(pos), readings(store, typed)
    index = passage.find(typed, at=at, pos=letter, lemmas=[word.word for word in found])
    target = target_at(store, passage, index, typed, letter, found)
    return Target(target.word, [*given, *target.context], target.agrees)


def target_at(
    store: Store, passage: Passage, index: int, typed: str, pos: str | None, found: list[Known]
) -> Target:
    """`found` are the readings of what the user typed."""
    token = passage.tokens[index]
    wanted = pos or token.pos
    fitting = [word for word in found if word.pos == wanted]
    word = next((word for word in fitting if word.word == token.word), fitting[0] if fitting else None)
    verb, _, particle = (token.word or "").partition(" ")
    if particle and wanted == "v" == token.pos and (word is None or word.word == verb):
        word = next((known for known in readings(store, f"{verb} {particle}") if known.pos == "v"), word)
    if word is None and pos is None and token.word and not found and index in passage.matches(typed):
        word = next(iter(readings(store, token.word)), None)  # a form that the corpus lacks
    word = word or find_word(store, typed, pos)
    agrees = word.pos == token.pos or {word.pos, token.pos} == {"n", "p"}
    return Target(word, passage.context(index, nearby=True), agrees)
