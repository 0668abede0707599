"""WordNet's words in a passage: inflected, of several tokens, or split by an object."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb import lexicon
from ctxdb.core.passage import Passage, Token
from ctxdb.language import ENGLISH
from ctxdb.lexicon import Sense
from ctxdb.parse.words import CONTENT, fold

LONGEST = 9  # tokens in a lemma
# "depend on" is a word, but "go to" is seldom one: a verb takes its preposition if WordNet
# counted the two together at least so often, for each use of the verb alone.
PREPOSITIONAL_SHARE = 0.2
_OMITTED = {"in addition": "additionally"}  # WordNet 3.0 has the sense, but not under this spelling
_POSSESSIVE = re.compile(rf"\b(?:{'|'.join(ENGLISH.grammar.possessives)})\b")


@dataclass(frozen=True)
class Mention:
    """A use of one of WordNet's words."""

    places: tuple[int, ...]  # of its tokens in the passage
    senses: tuple[Sense, ...]  # the first sense first

    @property
    def lemma(self) -> str:
        return self.senses[0].lemma

    @property
    def pos(self) -> str:
        return self.senses[0].pos

    def head(self, passage: Passage) -> int:
        """The token that links it to the rest of the sentence."""
        return self.places[0] if self.pos == "v" else passage.heads_of(self.places)[-1]


def is_capitalised(sense: Sense) -> bool:
    return sense.lemma not in lexicon.load().synset(sense.synset).lemmas


def _uses(lemma: str, pos: str) -> int:
    return sum(sense.count + 1 for sense in lexicon.load().senses(lemma, pos))


def lemmas_for(spelling: str, pos: str) -> list[str]:
    """What a word or phrase may stand for; any one word of a phrase may be inflected."""
    wordnet, words = lexicon.load(), spelling.split(" ")
    found = [_OMITTED.get(spelling, spelling)]
    for place, word in enumerate(words):
        found += [" ".join([*words[:place], stem, *words[place + 1 :]]) for stem in wordnet.stems(word, pos)]
    found += [_POSSESSIVE.sub("one's", each) for each in found if " " in each]
    for old, new in (("-", " "), (" ", "-"), ("-", ""), (".", "")):
        found += [each.replace(old, new) for each in found if old in each]
    return [lemma for lemma in dict.fromkeys(found) if wordnet.entry(lemma, pos) is not None]


def mention_of(passage: Passage, places: Sequence[int], pos: str) -> Mention | None:
    """These tokens as a word with this part of speech, if WordNet has one."""
    wordnet, token = lexicon.load(), passage.tokens[places[0]]
    spelling = fold(passage.written(places))
    parsed = (token.word or "").partition(" ")[0] + spelling[len(fold(token.form)) :]
    lemmas = lemmas_for(spelling, pos)
    if wordnet.entry(parsed, pos) is not None and (token.pos == pos or (pos == "v" and token.tag[:1] == "V")):
        lemma = parsed
    elif lemmas:
        lemma = max(lemmas, key=lambda each: _uses(each, pos))
    else:
        return None
    senses = wordnet.senses(lemma, pos)
    if pos == "n" and lemma != spelling:  # "glasses" and "arms" have senses of their own
        own = wordnet.senses(spelling, pos)
        senses += [sense for sense in own if not (token.form.islower() and is_capitalised(sense))]
    return Mention(tuple(places), tuple(senses))


def with_particle(passage: Passage, place: int) -> Mention | None:
    """A verb and its particle, wherever that stands."""
    particle = passage.particle_of(place)
    return mention_of(passage, (place, particle), "v") if particle and particle > place else None


def _spans(passage: Passage, first: int) -> list[range]:
    """The runs of tokens from `first` with which some lemma begins, the longest first."""
    wordnet, tokens = lexicon.load(), passage.tokens
    spans, beginnings = [], [""]
    for last in range(first, min(first + LONGEST, len(tokens))):
        form = fold(tokens[last].form)
        spellings = {form, (tokens[last].word or form).partition(" ")[0], _POSSESSIVE.sub("one's", form)}
        joints = (
            [""] if last == first else [" ", "-", ""] if tokens[last].start == tokens[last - 1].end else " -"
        )
        longer = {begun + joint + each for begun in beginnings for joint in joints for each in spellings}
        if form != "-":  # a lemma may have a space for the text's hyphen
            beginnings = [each for each in longer if each in _OMITTED or wordnet.starts_entry(each)]
        if not beginnings or tokens[last].sentence != tokens[first].sentence:
            break
        if last > first and tokens[last].word:
            spans.append(range(first, last + 1))
    return spans[::-1]


def _phrase(passage: Passage, span: range) -> Mention | None:
    """The span as one word, if WordNet has it and the parse agrees."""
    tokens, heads = passage.tokens, passage.heads_of(span)
    head, last = tokens[heads[-1]], tokens[span[-1]]
    if likely_pos(tokens[span[0]]).startswith("v") and (verb := mention_of(passage, span, "v")):
        bare = _uses((tokens[span[0]].word or "").partition(" ")[0], "v")
        loose = len(span) == 2 and last.pos == "f" and last.relation != "prt"
        if not loose or _uses(verb.lemma, "v") >= PREPOSITIONAL_SHARE * bare:
            return verb
    text = passage.written(span)
    spaced = " " in text
    nominal = head.pos in ("n", "p") and tokens[span[0]].pos != "f"
    modifies = head.pos == "a" or head.relation == "mod" or (head.relation == "compound" and not spaced)
    for pos in ("an" if modifies else "na") if nominal else ("ar" if modifies else "ra"):
        found = mention_of(passage, span, pos)
        if not found or (spaced and text.islower() and all(map(is_capitalised, found.senses))):
            continue
        # "in time" is no adverb in "in time of war".
        open_ended = pos != "n" and any(
            other not in span and tokens[other].head in span and tokens[other].relation.startswith("pp_")
            for other in passage.sentence_of(span[0])
        )
        if (len(heads) == 1 or not spaced) and not (open_ended and head.pos == "n"):
            return found
    return None


def likely_pos(token: Token) -> str:
    """WordNet's parts of speech that a token could have, the parser's choice first."""
    if token.pos == "f" and token.relation in ("case", "mark", "cc"):
        return ""
    if token.pos == "f":
        return "v" if token.tag.startswith("V") else "ra" if token.relation == "advmod" else "ar"
    if token.pos == "v" and token.relation == "mod":  # "a gripping tale"
        return "avnr"
    if token.pos == "a" and token.relation.partition("_")[0] in ("subj", "obj", "pp"):
        return "navr"  # "shelters for the homeless"
    if token.pos == "m":
        return "an" if token.relation == "nummod" else "na"
    return {"v": "vanr", "a": "avnr", "r": "ranv"}.get(token.pos or "", "navr")


def _single(passage: Passage, place: int) -> Mention | None:
    token = passage.tokens[place]
    if token.pos == "p" and token.form.istitle():  # Mr. Baker is no baker
        found = mention_of(passage, [place], "n")
        return found if found and any(map(is_capitalised, found.senses)) else None
    choices = likely_pos(token)[:2] if token.pos in (*CONTENT, "p") else ""
    return next(filter(None, (mention_of(passage, [place], pos) for pos in choices)), None)


def content_words(passage: Passage, within: range | None = None) -> list[Mention]:
    """Every content word that WordNet has; of overlapping ones, the first and longest."""
    found: list[Mention] = []
    taken: set[int] = set()
    for place in within or range(len(passage.tokens)):
        if passage.tokens[place].word and place not in taken:
            phrases = (_phrase(passage, span) for span in _spans(passage, place) if taken.isdisjoint(span))
            mention = next(filter(None, phrases), None) or with_particle(passage, place)
            if mention := mention or _single(passage, place):
                found.append(mention)
                taken.update(mention.places)
    return found
