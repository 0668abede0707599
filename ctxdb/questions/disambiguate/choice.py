"""From --word, --at and --pos to one mention."""

from ctxdb import lexicon
from ctxdb.core.locator import Places, locate
from ctxdb.core.passage import Passage
from ctxdb.core.words import spelling_of
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.language import ENGLISH
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT, POS_NAMES, fold
from ctxdb.questions.disambiguate.mentions import (
    Mention,
    content_words,
    lemmas_for,
    likely_pos,
    mention_of,
    with_particle,
)


def chosen_mention(passage: Passage, word: str | None, at: int | None, pos: str | None) -> Mention:
    """`word` or `at` must be given."""
    place = None if at is None else passage.index_at(at)
    if word is None:
        assert place is not None
        covering = (m for m in content_words(passage) if place in m.places and pos in (None, m.pos))
        return next(covering, None) or _read(passage, (place,), "", pos)
    spelling = spelling_of(word.replace("_", " "))
    if not spelling:
        raise UsageError("--word is empty. Give a word of the sentence, or leave --word out for all of them.")
    places = locate(passage, word, _lemmas, at=at, pos=pos).places
    if " " not in spelling and passage.particle_of(places[0]) and not with_particle(passage, places[0]):
        places = places[:1]  # WordNet lacks the phrasal verb
    return _read(passage, places, spelling, pos)


def _lemmas(spelling: str) -> set[str]:
    if spelling == ENGLISH.grammar.anyones:
        return set(ENGLISH.grammar.possessives)
    return {lemma for pos in CONTENT for lemma in lemmas_for(spelling, pos)}


def _readings(passage: Passage, places: Places, spelling: str) -> dict[str, Mention]:
    """By part of speech. Where the user has named an inflected form's lemma, only that lemma's."""
    text = fold(passage.written(places))
    named = {
        pos: Mention(places, tuple(lexicon.load().senses(spelling, pos)))
        for pos in CONTENT
        if spelling != text and spelling in lemmas_for(text, pos)
    }
    return named or {pos: found for pos in CONTENT if (found := mention_of(passage, places, pos))}


def _read(passage: Passage, places: Places, spelling: str, pos: str | None) -> Mention:
    first = passage.tokens[places[0]]
    if " " in (first.word or "") and " " not in spelling and pos not in (None, "v"):
        places = places[:1]  # it is no verb, and so has no particle
    text, head = passage.written(places), passage.tokens[passage.heads_of(places)[-1]]
    likely = likely_pos(head)
    if len(places) > 1:
        as_parsed = (
            m.pos for m in content_words(passage, passage.sentence_of(places[0])) if m.places == places
        )
        likely = next(as_parsed, "") + ("ranv" if first.pos == "f" else likely_pos(first) + "navr")
    readings = _readings(passage, places, spelling)
    if not readings:
        raise NotFoundError(
            f"WordNet has no word {text!r}. It has nouns, verbs, adjectives and adverbs, and few names."
        )
    if pos and pos not in readings:
        readings = _readings(passage, places, "")
    if found := next((readings[letter] for letter in pos or likely if letter in readings), None):
        if not pos and len(places) == 1 and head.pos in CONTENT and not lemmas_for(fold(text), head.pos):
            note(f"WordNet has no {POS_NAMES[head.pos]} {text!r}; taking the {POS_NAMES[found.pos]}.")
        return found
    others = " and ".join(f"the {POS_NAMES[m.pos]} {m.lemma!r} (`--pos {m.pos}`)" for m in readings.values())
    raise NotFoundError(f"WordNet has no {POS_NAMES[pos or head.pos or 'x']} {text!r}, only {others}.")
