"""What a pattern is made of."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ctxdb.core.attributes import Name

FIRST, LAST = "match", "matchend"  # the labels that every sequence has


@dataclass(frozen=True)
class Words:
    """The token's built word is one of these."""

    ids: tuple[int, ...]


@dataclass(frozen=True)
class Spelled:
    """The token's folded form is this."""

    spelling: str


@dataclass(frozen=True)
class Value:
    """A regular expression matches the whole of an attribute.

    The flags are CQP's: c ignores case, d ignores accents, l takes the expression literally.
    """

    attribute: Name
    expression: str
    flags: str = ""


@dataclass(frozen=True)
class At:
    """The token with that label meets the condition."""

    label: str
    condition: Value


@dataclass(frozen=True)
class Same:
    """Two tokens have the same text in these attributes. Without a label, it is the token at hand."""

    labels: tuple[str | None, str | None]
    attributes: tuple[Name, Name]


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class AllOf:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple["Condition", ...]


Condition: TypeAlias = Words | Spelled | Value | At | Same | Not | AllOf | AnyOf


@dataclass(frozen=True)
class Token:
    condition: Condition | None = None
    label: str | None = None


@dataclass(frozen=True)
class Edge:
    """The sentence starts or ends here."""

    side: Literal["start", "end"]


@dataclass(frozen=True)
class Sequence:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Alternative:
    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    part: "Pattern"
    least: int
    most: int | None


@dataclass(frozen=True)
class Related:
    """Each token stands in a relation, a regular expression, to the next. Only as a whole pattern."""

    tokens: tuple[Token, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Constrained:
    """A match must also meet a condition on its labelled tokens. Only as a whole pattern."""

    pattern: "Pattern"
    condition: Condition


Pattern: TypeAlias = Token | Edge | Sequence | Alternative | Repeat | Related | Constrained


def optional(part: Pattern) -> Repeat:
    return Repeat(part, 0, 1)


def gap(least: int = 0, most: int | None = None) -> Repeat:
    return Repeat(Token(), least, most)


def labels_in(condition: Condition | None) -> set[str]:
    match condition:
        case At(label):
            return {label}
        case Same(labels):
            return {label for label in labels if label}
        case Not(inner):
            return labels_in(inner)
        case AllOf(conditions) | AnyOf(conditions):
            return set().union(*map(labels_in, conditions))
    return set()
