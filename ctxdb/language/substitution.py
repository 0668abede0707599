"""What it takes to put one word in another's place, for a language that has encoders."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from ctxdb.downloads.hub import Pretrained


class Substitution(ABC):
    mask: Pretrained
    swap: Pretrained
    weights: Path  # the ranker's, fitted to those two
    alternative: str  # the word "or"
    particles: tuple[str, ...]  # and prepositions, that make one verb with the verb before them

    @abstractmethod
    def tag_of(self, before: str, form: str, lemma: str, pos: str, guess: str = "") -> str:
        """The tag that inflects the lemma to this form: the parser's `guess`, if that does."""

    @abstractmethod
    def agreeing(self, before: str, form: str) -> str:
        """The text before a word, changed where it has to agree with that word."""

    @abstractmethod
    def variants(self, before: str) -> list[str]:
        """All that `agreeing` can make of it."""

    @abstractmethod
    def frame(self, pos: str, links: Sequence[tuple[str, str]]) -> tuple[str, str]:
        """What stands before and after an uninflected word in a sentence with each (relation, word)."""

    @abstractmethod
    def share_stem(self, word: str, other: str) -> bool:
        """Whether two single words differ by their endings alone."""

    @abstractmethod
    def are_converse(self, word: str, other: str, pos: str) -> bool:
        """Whether they name the two sides of one relation, as "buy" and "sell" do."""
