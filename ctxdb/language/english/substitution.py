"""Putting one English word in another's place."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ctxdb.language.english import converses, encoders, inflection
from ctxdb.language.english.lexicon import INFLECTED_TAGS
from ctxdb.language.substitution import Substitution

_PLAIN_TAGS = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
_AUXILIARY = re.compile(r"\b(?:ha(?:s|d|ve|ving)|is|are|was|were|be|been|being) (?:\S+ )?$", re.IGNORECASE)
_ARTICLE = re.compile(r"\ban?(?=\s+$)", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!uni(?![mn])|u[bkrst][aeiou]|eu|once|one\b)[aeiou]|hour|hon[eo][sru]|heir")
_ENDING = re.compile(
    r"(?:e|y|e?s|ie[sd]|ed|ing|i?(?:er|est|ly|ness|ful|ous)|or|ally|al|ic|ical|ity|ment|ion|ation|ive|ish|[ae]n(?:t|ce|cy)"
    r"|[ai]ble|is[mt]|i[sz]e|ate|wards?|st)$"
)
SHORTEST_STEM = 3
# How a link reads: the text before the word, and after it.
_LINKS = {
    "subj": ("the {} will ", ""),
    "obj_of": ("they will {} the ", ""),
    "advmod_of": ("they will {} ", ""),
    "poss": ("the {}'s ", ""),
    **dict.fromkeys(("mod", "compound", "advmod"), ("{} ", "")),
    "obj": ("", " the {}"),
    "subj_of": ("", " will {}"),
    "conj": ("", " and {}"),
}
_OPENINGS = {"v": "they will ", "r": "they did it ", "a": "it was a "}


class EnglishSubstitution(Substitution):
    mask, swap = encoders.MASK, encoders.SWAP
    weights = Path(__file__).with_name("ranker.json")
    alternative = "or"
    particles = ("up", "down", "out", "off", "for", "to", "on", "with", "at", "into", "about", "of", "over")

    def tag_of(self, before: str, form: str, lemma: str, pos: str, guess: str = "") -> str:
        if pos not in _PLAIN_TAGS:
            return ""
        plain, form = _PLAIN_TAGS[pos], form.lower()
        tags = [plain, *INFLECTED_TAGS[pos], *["VBP"] * (pos == "v")]
        fitting = [tag for tag in tags if inflection.inflect(lemma, tag) == form]
        if guess in (fitting or tags):  # another spelling fits no tag: "learnt"
            return guess
        return "VBN" if "VBN" in fitting and _AUXILIARY.search(before[-40:]) else next(iter(fitting), plain)

    def agreeing(self, before: str, form: str) -> str:
        return self.variants(before)[-1 if _VOWEL_SOUND.match(form.lower()) else 0]

    def variants(self, before: str) -> list[str]:
        article = _ARTICLE.search(before, max(len(before) - 8, 0))
        return [f"{before[: article.start()]}{each} " for each in ("a", "an")] if article else [before]

    def frame(self, pos: str, links: Sequence[tuple[str, str]]) -> tuple[str, str]:
        opening, before, after = _OPENINGS.get(pos, "the "), "", ""
        for relation, word in sorted(links, key=lambda link: link[0].startswith("pp_")):
            left, right = _LINKS.get(relation, ("", " {}"))
            if relation.startswith("pp_obj_"):
                left, right = f"they {{}} {relation[7:].replace('_', ' ')} the ", ""
            elif relation.startswith("pp_"):
                right = f" {relation[3:].replace('_', ' ')} the {{}}"
            if left.startswith("the"):
                opening = left.replace("{}", word)
            else:
                before += left.replace("{}", word)
            after += right.replace("{}", word)
        return opening + before, after + (" thing." if pos == "a" and not after else ".")

    def share_stem(self, word: str, other: str) -> bool:
        return not _stems(word).isdisjoint(_stems(other))

    def are_converse(self, word: str, other: str, pos: str) -> bool:
        return converses.are_converse(word, other, pos)


SUBSTITUTION = EnglishSubstitution()


@lru_cache(maxsize=2**14)
def _stems(word: str) -> set[str]:
    """Itself, its lemmas, and what is left without an ending or the doubled consonant before that."""
    stems = {word[:end] for end in range(SHORTEST_STEM, len(word)) if _ENDING.match(word, end)}
    stems |= {stem[:-1] for stem in stems if stem[-1] == stem[-2]}
    return {word, *stems, *(lemma for lemma, _ in inflection.lemmas(word))}
