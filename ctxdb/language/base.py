"""What ctxdb asks of a language, with the answers for one that it knows nothing about."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ctxdb.language.grammar import Grammar
from ctxdb.language.substitution import Substitution

Attested = Mapping[tuple[str, str], int]  # how often a corpus has each (spelling, pos) uninflected


@dataclass(frozen=True)
class Language:
    """Forms and lemmas are in lower case, and a `pos` is one of the letters n, v, a and r."""

    code: str
    model: str | None = None  # the spaCy pipeline that parses it unless the user names another
    has_wordnet: bool = False
    mends: bool = False  # whether its parser's lemmas and names are checked; that needs Penn tags
    grammar: Grammar = field(default=Grammar(), repr=False)
    substitution: Substitution | None = field(default=None, repr=False)  # None if it has no encoders

    def lemmas(self, form: str) -> list[tuple[str, str]]:
        """Each (lemma, pos) that a word or phrase can be: by the lexicon or, if that lacks it, by rule."""
        return [(form, pos) for pos in "nvar"]

    def checked_lemma(self, form: str, guess: str, pos: str, tag: str, attested: Attested) -> str:
        """The lemma of a form for which the parser guessed `guess`."""
        return guess

    def knows(self, lemma: str, pos: str) -> bool:
        """Whether the lexicon lists it."""
        return False

    def inflect(self, lemma: str, tag: str) -> str:
        """The usual form for a Penn Treebank tag. A phrase is inflected at its head."""
        return lemma

    def forms(self, lemma: str, pos: str) -> set[str]:
        """All forms of a word or phrase, itself among them."""
        return {lemma}
