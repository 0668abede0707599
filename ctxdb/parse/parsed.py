"""A batch of parsed sentences as flat arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]


class Lexeme(NamedTuple):
    """What the parser says of a token, apart from its place in the tree."""

    form: str
    lemma: str
    pos: str  # a Universal Dependencies tag
    tag: str
    features: str = ""


@dataclass
class Parsed:
    lexemes: list[Lexeme]
    labels: list[str]

    # One entry for each sentence; no sentence is empty.
    texts: list[str]
    origins: Ints  # which of the given texts it came from
    offsets: Ints  # where in that text it starts
    lengths: Ints  # its number of tokens

    # One entry for each token.
    lexeme_ids: Ints  # into `lexemes`
    heads: Ints  # from 1 within the sentence; 0 for the root
    label_ids: Ints  # into `labels`
    starts: Ints  # in the sentence's text
