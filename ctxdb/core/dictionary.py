"""A typed word or phrase as the lexicon and WordNet read it, whether or not the corpus has it."""

from collections.abc import Sequence
from dataclasses import replace

from ctxdb import lexicon
from ctxdb.core.headword import Headword, readings
from ctxdb.core.parsing import language_in
from ctxdb.core.passage import Use
from ctxdb.core.words import Known, spelling_of
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT

# The part of speech that a context option implies.
_IMPLIED = {"obj": "v", "subj": "v", "mod": "n", "obj_of": "n", "subj_of": "n", "mod_of": "a"}


def lacking(word: str, pos: str) -> Headword:
    return Headword.of(Known(0, word, pos, 0))


def listed(store: Store, spelling: str) -> list[tuple[str, str]]:
    """Each (lemma, pos) that a dictionary has for it: "lost his temper" is "lose one's temper"."""
    language = language_in(store)
    if not store.value("queries/profiles.has_wordnet"):
        return [each for each in language.lemmas(spelling) if language.knows(*each)]
    grammar, wordnet = language.grammar, lexicon.load()
    general = " ".join(grammar.anyones if word in grammar.possessives else word for word in spelling.split())
    found = []
    for written in dict.fromkeys((spelling, general, spelling.replace("-", " "), spelling.replace(" ", "-"))):
        guesses = [*language.lemmas(written), *((written, pos) for pos in CONTENT)]
        found += [each for each in guesses if language.knows(*each) or wordnet.entry(*each) is not None]
    return list(dict.fromkeys(found))


def overruling(
    store: Store, typed: str, pos: str | None, use: Use | None, relations: Sequence[str]
) -> Headword | None:
    """The dictionary's reading, where the context calls for one that the corpus lacks or files otherwise."""
    several = use is not None and len(use.places) > 1
    spelling = spelling_of(use.passage.written(use.places) if use and several else typed)
    wanted = pos or (use.token.pos if use else next(filter(None, map(_IMPLIED.get, relations)), None))
    known = readings(store, spelling if several else typed)
    if not several and known and (wanted is None or any(word.pos == wanted for word in known)):
        return None
    found = listed(store, spelling)
    fitting = [each for each in found if each[1] == wanted]
    if not fitting and not pos and (several or not known):  # a phrase need not be of its head's kind
        fitting = found
    if not fitting and use and not pos and (serving := _serves_as(use)):
        fitting = [(spelling, serving)]
    if not fitting and use and several and wanted == "v" and all(word.pos != "v" for word in known):
        return as_parsed(use, pos)  # "hand in" a paper, where the corpus has only "a hand in"
    if not fitting:
        return None
    lemma, letter = next((each for each in fitting if use and each[0] == use.token.word), fitting[0])
    known = readings(store, lemma) or known
    if same := next((word for word in known if (word.word, word.pos) == (lemma, letter)), None):
        return same
    phrase = next((word for word in known if word.phrase is not None), None)
    return replace(phrase, word=lemma, pos=letter) if phrase else lacking(lemma, letter)


def _serves_as(use: Use) -> str | None:
    """With its preposition "in a hurry" is an adverb after "left", and an adjective after "was"."""
    tokens, first = use.passage.tokens, use.places[0]
    if tokens[first].relation != "case" or len(use.places) == 1:
        return None
    before = tokens[first - 1] if first else None
    return "a" if before and (before.relation == "cop" or before.word == "be") else "r"


def without_article(store: Store, use: Use, typed: str) -> tuple[Use, str]:
    """ "A piece of cake" is listed without its article, and "a lot" with it."""
    first, _, rest = spelling_of(typed).partition(" ")
    if first in language_in(store).grammar.determiners and rest and not listed(store, spelling_of(typed)):
        return Use(use.passage, use.places[1:] or use.places), rest
    return use, typed


def as_parsed(use: Use, pos: str | None) -> Headword:
    """What neither the corpus nor a dictionary has, by the parse alone."""
    head = use.token
    before, _, after = spelling_of(use.passage.written(use.places)).partition(spelling_of(head.form))
    lemma = (head.word or spelling_of(head.form)).partition(" ")[0]
    return lacking(before + lemma + after, pos or head.pos or "x")
