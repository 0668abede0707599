"""English."""

from dataclasses import dataclass

from ctxdb.language.base import Attested, Language
from ctxdb.language.english import checking, inflection, lexicon
from ctxdb.language.english.grammar import GRAMMAR
from ctxdb.language.english.substitution import SUBSTITUTION
from ctxdb.language.grammar import Grammar
from ctxdb.language.substitution import Substitution


@dataclass(frozen=True)
class English(Language):
    code: str = "en"
    model: str = "en_core_web_sm"
    has_wordnet: bool = True
    grammar: Grammar = GRAMMAR
    substitution: Substitution = SUBSTITUTION
    mends: bool = True

    def lemmas(self, form: str) -> list[tuple[str, str]]:
        return inflection.lemmas(form)

    def checked_lemma(self, form: str, guess: str, pos: str, tag: str, attested: Attested) -> str:
        return checking.checked_lemma(form, guess, pos, tag, attested)

    def knows(self, lemma: str, pos: str) -> bool:
        return lexicon.paradigm(lemma, pos) is not None

    def inflect(self, lemma: str, tag: str) -> str:
        return inflection.inflect(lemma, tag)

    def forms(self, lemma: str, pos: str) -> set[str]:
        return inflection.forms(lemma, pos)
