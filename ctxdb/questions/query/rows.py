"""The rows of `query`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paraphrase:
    word: str
    pos: str
    score: float  # for neural and blend, from 0 to 1; for the paper's methods, the dot product
    uses: int  # of this word with the context words or their near neighbours; without a context, all its uses
    count: int  # its frequency: 0 marks a word that the corpus lacks
    source: str | None  # what vouches for it: "corpus", "wordnet", "both" or "encoder"; None if nothing does
    contextualised: bool  # false where the context was of no use
    form: str  # inflected like the target
    method: str  # the one that answered


@dataclass(frozen=True)
class Explained(Paraphrase):
    carriers: list[str]  # the context words that carried it
    shares: dict[str, float]  # the features of neural or blend, in log-odds against an average candidate
    example: str | None
