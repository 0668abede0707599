"""Which of an attribute's values a regular expression matches."""

import math
import re
import time
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.collation import sort_key, without_accents
from ctxdb.core.attributes import Attribute
from ctxdb.core.matcher.tree import Value
from ctxdb.errors import UsageError

# A sound expression takes about a microsecond for a value; one that backtracks may take years.
SECONDS = 1.0
SECONDS_FOR_A_VALUE = 5e-6
MOST_REPEATS = 20_000  # the counts in braces, multiplied: compiling unrolls them
BATCH = 20_000

_PLAIN = r"[^\\.^$*+?{}\[\]()|]|\\[^0-9A-Za-z]"  # a character that stands for itself
_LITERAL = re.compile(f"(?:{_PLAIN})*")
_PIECES = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.DOTALL)  # an escape, a class or a character
_FIXED = re.compile(rf"({_PLAIN}|\[\w\w\])(?![*?{{])")


def matching(values: Attribute, condition: Value) -> NDArray[np.bool_]:
    """For each value, whether the condition holds."""
    found = np.zeros(len(values), np.bool_)
    expression, flags = _as_stored(condition), condition.flags
    if is_literal(condition):
        text = expression if "l" in flags else re.sub(r"\\(.)", r"\1", expression)
        near = values.like(text)
        found[near.start : near.stop] = [
            _plain(each, flags) == _plain(text, flags) for each in values.texts(near)
        ]
        return found
    pattern = compiled(condition)
    deadline = time.thread_time() + SECONDS + SECONDS_FOR_A_VALUE * len(values)
    for batch in _batches(values, expression):
        texts = values.texts(batch)
        texts = list(map(without_accents, texts)) if "d" in flags else texts
        found[batch.start : batch.stop] = matches(pattern, texts, deadline)
    return found


def compiled(condition: Value) -> Any:
    import regex

    expression = _as_stored(condition)
    counts = re.findall(r"\)\{(\d+)", expression), re.findall(r"(?<!\))\{(\d+)", expression)
    of_groups, of_characters = ([max(int(count[:9]), 1) for count in each] for each in counts)
    if math.prod(of_groups) * max(of_characters, default=1) > MOST_REPEATS:
        raise UsageError(
            f'"{expression}" repeats more often than any word is long. Lower the counts in braces.'
        )
    try:
        return regex.compile(
            without_accents(expression) if "d" in condition.flags else expression,
            regex.IGNORECASE if "c" in condition.flags else 0,
        )
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(
            f'"{expression}" is not a regular expression: {getattr(error, "msg", "it is too large")}. '
            'In a pattern ".*" is any letters, and "\\?" is a question mark.'
        ) from None


def is_literal(condition: Value) -> bool:
    return "l" in condition.flags or bool(_LITERAL.fullmatch(condition.expression))


def _as_stored(condition: Value) -> str:
    expression = unicodedata.normalize("NFC", condition.expression)
    return expression.replace("’", "'") if condition.attribute.endswith("lc") else expression


def _plain(text: str, flags: str) -> str:
    text = without_accents(text) if "d" in flags else text
    return text.lower() if "c" in flags else text


def matches(pattern: Any, texts: list[str], deadline: float | None = None) -> list[bool]:
    """`deadline` is in this thread's processor time."""
    found: list[bool] = []
    fullmatch, deadline = pattern.fullmatch, deadline or time.thread_time() + SECONDS
    try:
        for start in range(0, len(texts), 32):  # so many may each come close to the timeout unnoticed
            found += [fullmatch(text, timeout=SECONDS / 4) is not None for text in texts[start : start + 32]]
            if time.thread_time() > deadline:
                raise TimeoutError
    except (TimeoutError, MemoryError):
        raise UsageError(
            f'The regular expression "{pattern.pattern}" takes too long, and was stopped. '
            "A repeat inside a repeat, as in (.*)*, is the usual cause."
        ) from None
    return found


def _batches(values: Attribute, expression: str) -> Iterator[range]:
    """The values that start as the expression does, which stand together in the alphabet."""
    starts = _fixed_starts(expression)
    for near in {values.like(start, prefix=True) for start in ([""] if "" in starts else starts)}:
        yield from (near[start : start + BATCH] for start in range(0, len(near), BATCH))


def _fixed_starts(expression: str) -> set[str]:
    """Every match starts with one of these, but for case and accents."""
    branches, depth = [""], 0
    for piece in _PIECES.findall(expression):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            branches.append("")
        else:
            branches[-1] += piece
    if "(?" in expression or "[:" in expression:  # flags and named classes change how the rest is read
        return {""}
    if len(branches) > 1:
        return set().union(*map(_fixed_starts, branches))
    if grouped := re.match(r"\(([^()\[\\]*)\)(?![*?{])", expression):
        return _fixed_starts(grouped[1])
    return {_fixed_start(expression)}


def _fixed_start(branch: str) -> str:
    start, place = "", 0
    while piece := _FIXED.match(branch, place):
        text = piece[1]
        if text[0] == "[" and sort_key(text[1]) != sort_key(text[2]):  # [Tt] is one letter
            break
        start, place = start + text[text[0] in "[\\"], piece.end()
    return start
