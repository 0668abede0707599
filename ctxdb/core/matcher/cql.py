"""Reading CQP's query language, with relations added."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

import lark

from ctxdb.core.attributes import NAMES, Name
from ctxdb.core.matcher import tree
from ctxdb.core.matcher.expressions import compiled, is_literal
from ctxdb.errors import UsageError

GRAMMAR = r"""
start: choice ["::" either] ["within" scope] ";"?
scope: NAME | TAG
?choice: sequence ("|" sequence)*
?sequence: item+ | path
path: token (ARROW token)+
?item: atom | atom REPEAT -> repeated
?atom: token | "(" choice ")" | TAG -> edge
token: "@"? [LABEL] test
?test: "[" [either] "]" -> bracketed | STRING [FLAGS] -> form
?either: both ("|" both)*
?both: term ("&" term)*
?term: "!" term -> negated | "(" either ")"
     | reference OPERATOR STRING [FLAGS] -> value
     | reference OPERATOR reference -> same
reference: [NAME "."] NAME

NAME: /[^\W\d]\w*/
LABEL.2: /[^\W\d]\w*\s*:(?!:)/
OPERATOR: "=" | "!=" | "contains"
STRING: /"(\\.|""|[^"\\])*"/ | /'(\\.|''|[^'\\])*'/ | /[“„][^“”]*[”“]/
FLAGS: /%[a-z]+/
REPEAT: /[?*+]|\{\s*(\d+\s*(,\s*\d*)?|,\s*\d+)\s*\}/
TAG: /<\/?\w+\s*\/?>/
ARROW: /-[^\s"]+?->/
%ignore /\s+/
"""
LONGEST = 20_000  # characters
DEEPEST = 50  # brackets and negations, one inside the other
SHOWN = 50  # characters on each side of a fault
_WANTED = {
    "LSQB": 'a token, such as "word" or [lemma="word"]',
    "STRING": "a text in quotes",
    "OPERATOR": "= or !=",
    "NAME": "a name",
    "RSQB": "]",
    "RPAR": ")",
}
_OTHER_NAMES = {"form": "word", "pos": "upos or tag", "xpos": "tag", "features": "feats", "dep": "deprel"}


class _Fault(Exception):
    def __init__(self, place: int | None, message: str) -> None:
        self.place, self.message = place or 0, message


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr")


def parse(text: str) -> tree.Pattern:
    if len(text) > LONGEST:
        raise UsageError(f"A pattern may have {LONGEST:,} characters at most, not {len(text):,}.")
    text = re.sub(r"\s", " ", text)
    try:
        try:
            parsed = _parser().parse(text)
        except lark.UnexpectedInput as error:
            raise _unexpected(text, error) from None
        if _depth(parsed) > DEEPEST:
            raise _Fault(0, f"Brackets may be nested {DEEPEST} deep at most.")
        try:
            return _Builder().transform(parsed)
        except lark.exceptions.VisitError as error:
            raise error.orig_exc from None
    except _Fault as fault:
        start = max(fault.place - SHOWN, 0)
        raise UsageError(
            f"The pattern has a fault at character {fault.place + 1}. {fault.message}\n"
            f"  {text[start : fault.place + SHOWN]}\n  {' ' * (fault.place - start)}^"
        ) from None


def _depth(parsed: lark.Tree[Any]) -> int:
    level, depth = [parsed], 0
    while level := [child for node in level for child in node.children if isinstance(child, lark.Tree)]:
        depth += 1
    return depth


def _unexpected(text: str, error: Any) -> _Fault:
    ended = getattr(error, "token", None) is not None and error.token.type == "$END"
    place = len(text.rstrip()) if ended else error.pos_in_stream
    accepted = error.interactive_parser.accepts()
    if text[place : place + 1] in ('"', "'") and isinstance(error, lark.UnexpectedCharacters):
        return _Fault(place, "This quote is never closed.")
    if re.match(r"-\S+->", text[place:]) or ("ARROW" in accepted and "REPEAT" not in accepted):
        return _Fault(place, 'A relation links single tokens, as in [lemma="pay"] -obj-> [upos="NOUN"].')
    wanted = [words for name, words in _WANTED.items() if name in accepted]
    if "LSQB" in accepted:
        wanted.remove(_WANTED["STRING"])
    return _Fault(place, f"Expected {', or '.join(wanted) or 'the end'}.")


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, tree.Pattern]):
    """A method for each rule of the grammar."""

    def __init__(self) -> None:
        super().__init__()
        self.labels = {tree.FIRST}
        self.used: list[lark.Token] = []
        self.unlabelled: list[lark.Token] = []  # attributes that no token has claimed yet
        self.paths: list[tuple[tree.Related, lark.Token]] = []

    def start(self, pattern: tree.Pattern, constraint: tree.Condition | None, _: None) -> tree.Pattern:
        for path, arrow in self.paths:
            if path is not pattern:
                raise _Fault(arrow.start_pos, "A relation cannot be a part of a longer pattern.")
        for name in self.unlabelled:
            raise _Fault(name.start_pos, f"After :: an attribute needs a label, as in a.{name}.")
        self._check_labels({tree.LAST})
        return tree.Constrained(pattern, constraint) if constraint else pattern

    def _check_labels(self, also: set[str]) -> None:
        for label in self.used:
            if label not in self.labels | also:
                raise _Fault(
                    label.start_pos, f"No token before this has the label {label}, as in {label}:[]."
                )
        self.used.clear()

    def scope(self, name: lark.Token) -> None:
        if name.strip("</> ") != "s":
            raise _Fault(name.start_pos, "A match is always within s, one sentence.")

    def choice(self, *options: tree.Pattern) -> tree.Pattern:
        return tree.Alternative(options)

    def sequence(self, *parts: tree.Pattern) -> tree.Pattern:
        return tree.Sequence(parts)

    def path(self, *items: Any) -> tree.Pattern:
        path = tree.Related(items[::2], tuple(arrow[1:-2] for arrow in items[1::2]))
        self.paths.append((path, items[1]))
        return path

    def repeated(self, part: tree.Pattern, repeat: lark.Token) -> tree.Pattern:
        counts = {"?": "0,1", "*": "0,", "+": "1,"}.get(repeat, repeat.strip("{}")).split(",")
        least, most = (int(count.strip()[:9]) if count.strip() else None for count in (counts[0], counts[-1]))
        if most is not None and most < (least or 0):
            raise _Fault(repeat.start_pos, "The smaller count comes first.")
        return tree.Repeat(part, least or 0, most)

    def edge(self, tag: lark.Token) -> tree.Pattern:
        if tag not in ("<s>", "</s>"):
            raise _Fault(tag.start_pos, "The tags are <s> and </s>; a condition on documents chooses a part.")
        return tree.Edge("start" if tag == "<s>" else "end")

    def token(self, label: lark.Token | None, token: tree.Token) -> tree.Token:
        if label:
            token = replace(token, label=label.rstrip(": "))
            self.labels.add(label.rstrip(": "))
        self._check_labels(set())
        self.unlabelled.clear()
        return token

    def bracketed(self, condition: tree.Condition | None) -> tree.Token:
        return tree.Token(condition)

    def form(self, string: lark.Token, flags: lark.Token | None) -> tree.Token:
        return tree.Token(_value("word", string, flags))

    def either(self, *conditions: tree.Condition) -> tree.Condition:
        return tree.AnyOf(conditions)

    def both(self, *conditions: tree.Condition) -> tree.Condition:
        return tree.AllOf(conditions)

    def negated(self, condition: tree.Condition) -> tree.Condition:
        return tree.Not(condition)

    def reference(self, label: lark.Token | None, name: lark.Token) -> tuple[str | None, str]:
        if name not in NAMES:
            hint = f"Use {_OTHER_NAMES[name]}." if name in _OTHER_NAMES else f"There are {', '.join(NAMES)}."
            quotes = " A text goes in quotes." if name not in _OTHER_NAMES else ""
            raise _Fault(name.start_pos, f"There is no attribute {name}. {hint}{quotes}")
        (self.used if label else self.unlabelled).append(label or name)
        return label and str(label), str(name)

    def value(self, reference: Any, operator: str, string: lark.Token, flags: Any) -> tree.Condition:
        label, name = reference
        value = _value(name, string, flags)
        if operator == "contains":  # one of the features, which stand between bars
            inner = re.escape(value.expression) if "l" in value.flags else value.expression
            value = tree.Value(name, rf"(?:.*\|)?(?:{inner})(?:\|.*)?", value.flags.replace("l", ""))
        condition = tree.At(label, value) if label else value
        return tree.Not(condition) if operator == "!=" else condition

    def same(self, one: Any, operator: lark.Token, other: Any) -> tree.Condition:
        if operator == "contains":
            raise _Fault(operator.start_pos, "After contains comes a text in quotes.")
        same = tree.Same((one[0], other[0]), (one[1], other[1]))
        return tree.Not(same) if operator == "!=" else same


def _value(name: Name, string: lark.Token, flags: lark.Token | None) -> tree.Value:
    if flags and not set(flags) <= set("%cdl"):
        raise _Fault(flags.start_pos, "The flags are %c (any case), %d (any accents) and %l (literally).")
    text = string[1:-1].replace(string[0] * 2, string[0])
    value = tree.Value(name, text, flags[1:] if flags else "")
    try:
        if not is_literal(value):
            compiled(value)
    except UsageError as error:
        raise _Fault(string.start_pos, str(error)) from None
    return value
