"""From --word, --at and --pos to one mention."""

from ctxdb import lexicon
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.passage import Passage
from ctxdb.meaning.words import spelling_of
from ctxdb.meaning.wsd.mentions import (
    LONGEST,
    Mention,
    content_words,
    given_offsets,
    heads_of,
    lemmas_for,
    likely_pos,
    mention_of,
    with_particle,
    written,
)
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT, POS_NAMES, fold

Places = tuple[int, ...]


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
    found = _occurrences(passage, spelling, place)
    if not found and place is not None:
        there = passage.tokens[place].form
        raise NotFoundError(f"{word!r} is not in the sentence at offset {at}, where {there!r} stands.")
    if not found:
        raise NotFoundError(f"{word!r} is not in the sentence. Give --word one of its words, in any form.")
    found = [places for places in found if passage.tokens[places[0]].pos == pos] or found
    if len(found) > 1:
        starts = given_offsets(passage, [places[0] for places in found[:8]])
        offsets = " or ".join(f"--at {start}" for start in starts)
        raise UsageError(f"{word!r} occurs {len(found)} times in the sentence; choose with {offsets}.")
    return _read(passage, found[0], spelling, pos)


def _lemmas(spelling: str) -> set[str]:
    return {lemma for pos in CONTENT for lemma in lemmas_for(spelling, pos)}


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("-", "")


def _occurrences(passage: Passage, spelling: str, place: int | None) -> list[Places]:
    """Where the text has the word, in any form; with `place`, only where it covers that token."""
    tokens, lemmas = passage.tokens, _lemmas(spelling)
    firsts = range(len(tokens)) if place is None else range(max(0, place - LONGEST), place + 1)
    initials = {each[:1] for each in (spelling, *lemmas)}
    found: dict[int, Places] = {}
    for first in passage.matches(spelling, sorted(lemmas)):
        verb = with_particle(passage, first)
        found[first] = verb.places if verb else (first,)
    for first in firsts:  # several tokens, or one that the parser gave another lemma
        if {fold(tokens[first].form)[:1], (tokens[first].word or "")[:1]} & initials:
            for stop in range(first + 1, min(first + 2 * len(spelling.split()) + 4, len(tokens) + 1)):
                text = fold(written(passage, range(first, stop)))
                if _squeezed(text) == _squeezed(spelling) or lemmas & _lemmas(text):
                    if stop > first + 1 or first not in found:
                        found[first] = tuple(range(first, stop))
                    break
    if place is not None:
        return [places for places in found.values() if place in places][:1]
    as_typed = [places for places in found.values() if fold(written(passage, places)) == spelling]
    inflected = all(tokens[first].word != spelling for first in found)
    return sorted(as_typed if as_typed and inflected else found.values())


def _readings(passage: Passage, places: Places, spelling: str) -> dict[str, Mention]:
    """By part of speech. Where the user has named an inflected form's lemma, only that lemma's."""
    text = fold(written(passage, places))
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
    text, head = written(passage, places), passage.tokens[heads_of(passage, places)[-1]]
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
    others = " and ".join(f"the {POS_NAMES[m.pos]} {m.lemma!r} (--pos {m.pos})" for m in readings.values())
    raise NotFoundError(f"WordNet has no {POS_NAMES[pos or head.pos or 'x']} {text!r}, only {others}.")
