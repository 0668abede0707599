"""The matches of a pattern."""

from functools import cached_property

import numpy as np

from ctxdb.core.postings import Positions
from ctxdb.core.tokens import Tokens


class Hits:
    """Spans from `first` to `last`, both included, in the corpus's order. The arrays may be one and the same.

    A relation pattern has a hit for each way to match it, and `members`: a column of positions for each
    of its tokens. The tokens between those are no part of the match.
    """

    def __init__(
        self,
        tokens: Tokens,
        first: Positions,
        last: Positions,
        head: Positions | None = None,
        members: Positions | None = None,
    ) -> None:
        self.tokens = tokens
        self.first = first
        self.last = last
        self.members = members
        self.given_head = head

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def head(self) -> Positions:
        """A relation pattern's first token; else the first of the match whose own head is outside it."""
        if self.given_head is not None:
            return self.given_head
        head, unsettled = self.first.copy(), np.flatnonzero(self.last > self.first)
        while len(unsettled):
            own, last = head[unsettled], self.last[unsettled]
            above = own + self.tokens.heads[own]
            inside = (above != own) & (above >= self.first[unsettled]) & (above <= last)
            unsettled = unsettled[inside & (own < last)]
            head[unsettled] += 1
        return head
