"""The rows of `query`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paraphrase:
    word: str
    pos: str
    score: float  # for blend, from 0 to 1; for the paper's methods, the dot product
    uses: int  # of this word with the context words or their near neighbours; without a context, all its uses
    count: int  # its frequency
    source: str | None  # what vouches for it: "corpus", "wordnet" or "both"; None for an unknown word
    contextualised: bool  # false where the context was of no use


@dataclass(frozen=True)
class Explained(Paraphrase):
    carriers: list[str]  # the context words that carried it
    shares: dict[str, float]  # blend's features, in log-odds against an average candidate
    example: str | None
