"""A sequence pattern as Glushkov's automaton, with a state for each token that the pattern spells out."""

from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from ctxdb.core.matcher.tree import Alternative, Edge, Pattern, Repeat, Sequence, Token
from ctxdb.errors import UsageError

MOST_STATES = 300

Edges = frozenset[str]  # the sides of the sentence that have to be here
NO_EDGES: Edges = frozenset()


class Fragment(NamedTuple):
    """How a part of the pattern can be entered, left, and passed without a token."""

    first: set[tuple[int, Edges]]
    last: set[tuple[int, Edges]]
    empty: set[Edges]


@dataclass
class Automaton:
    tokens: list[Token] = field(default_factory=list)
    following: list[set[int]] = field(default_factory=list)
    # The states in which a match may start or end, and whether the sentence then has to as well.
    first: dict[int, bool] = field(default_factory=dict)
    last: dict[int, bool] = field(default_factory=dict)

    @classmethod
    def of(cls, pattern: Pattern) -> "Automaton":
        made = cls()
        whole = made._fragment(pattern)
        if NO_EDGES in whole.empty or not made.tokens:
            raise UsageError(
                "The pattern needs no token at all, so it would match everywhere. "
                "Give it one that is not optional: + instead of *, for example."
            )
        for states, found, side in ((whole.first, made.first, "start"), (whole.last, made.last, "end")):
            for state, edges in states:
                if edges <= {side}:
                    found[state] = bool(edges) and found.get(state, True)
        return made

    def _fragment(self, pattern: Pattern) -> Fragment:
        match pattern:
            case Token():
                if len(self.tokens) == MOST_STATES:
                    raise _too_long()
                self.tokens.append(pattern)
                self.following.append(set())
                only = {(len(self.tokens) - 1, NO_EDGES)}
                return Fragment(only, only, set())
            case Edge(side):
                return Fragment(set(), set(), {frozenset([side])})
            case Sequence(parts):
                return reduce(self._then, map(self._fragment, parts), _nothing())
            case Alternative(options):
                return reduce(_either, map(self._fragment, options), Fragment(set(), set(), set()))
            case Repeat():
                return self._repeated(pattern)
        raise UsageError("A relation or a constraint goes with the whole pattern, not with a part of it.")

    def _repeated(self, repeat: Repeat) -> Fragment:
        """x{2,4} is x x (x x?)?, in which a state has one successor; x{2,} is x x+."""
        copies: list[Fragment] = []
        before = len(self.tokens)
        for _ in range(max(repeat.least, 1) if repeat.most is None else repeat.most):
            copies.append(self._fragment(repeat.part))
            if len(self.tokens) == before:  # only edges, of which one is as good as many
                break
        if repeat.most is None:
            self._link(copies[-1], copies[-1])
        whole = _nothing()
        for number, copy in reversed(list(enumerate(copies))):
            whole = self._then(copy, whole)
            whole = whole if number < repeat.least else _either(whole, _nothing())
        return whole

    def _then(self, one: Fragment, other: Fragment) -> Fragment:
        self._link(one, other)
        return Fragment(
            one.first | {(state, edges | more) for state, edges in other.first for more in one.empty},
            other.last | {(state, edges | more) for state, edges in one.last for more in other.empty},
            {edges | more for edges in one.empty for more in other.empty},
        )

    def _link(self, one: Fragment, other: Fragment) -> None:
        """A match stays within a sentence, so no edge comes between two of its tokens."""
        entered = {state for state, edges in other.first if not edges}
        for state, edges in one.last:
            if not edges:
                self.following[state] |= entered


def _nothing() -> Fragment:
    return Fragment(set(), set(), {NO_EDGES})


def _either(one: Fragment, other: Fragment) -> Fragment:
    return Fragment(one.first | other.first, one.last | other.last, one.empty | other.empty)


def _too_long() -> UsageError:
    return UsageError(
        f"With its repeats written out, the pattern has more than {MOST_STATES} tokens. "
        "A match stays within a sentence, so * or + can stand for a large count."
    )
