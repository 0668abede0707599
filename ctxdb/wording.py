"""A message in its reader's terms. Messages are written once, as for the command line."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Reader = Literal["shell", "python", "json", "page"]  # json is a batch, or the explorer's API

_reader: ContextVar[Reader | None] = ContextVar("reader", default=None)
# In quotes stands the user's own text. Outside backticks only a number or a METAVAR is an option's value.
_PARTS = re.compile(
    r"""(?<!\w)'[^']*'|"[^"]*"|`(?P<typed>[^`]*)`"""
    r"|(?<![\w-])--(?P<name>[a-z]+(?:-[a-z]+)*)(?: (?P<value>\d+(?:\.\d+)?|[A-Z][A-Z=:]*)(?![\w-]))?"
)
_PAGE_NAMES = {"pos": "part of speech", "where": "documents with", "at": "offset", "top": "rows"}
_ONLY_IN_A_SHELL = ("db",)


@contextmanager
def addressing(reader: Reader, *, unless_known: bool = False) -> Iterator[None]:
    """Word the block's errors and notes for this reader."""
    token = _reader.set((unless_known and _reader.get()) or reader)
    try:
        yield
    finally:
        _reader.reset(token)


def worded(message: str) -> str:
    """`--at 5` is `at=5` in Python, `"at": 5` in a batch, and “offset” 5 on a page."""
    reader = _reader.get()
    if reader in (None, "shell"):
        return message

    def reword(found: re.Match[str]) -> str:
        typed = found["typed"] or ""
        if found["name"]:
            return _option(reader, found["name"], found["value"])
        if typed.startswith("--"):
            name, _, value = typed[2:].partition(" ")
            return _option(reader, name, value or None)
        return _call(typed) if reader == "python" and typed.startswith("ctxdb ") else found[0]

    return _PARTS.sub(reword, message)


def _literal(value: str) -> str:
    return value if re.fullmatch(r"[\d.]+|[A-Z]+", value) else f'"{value}"'


def _keyword(option: str, value: str | None) -> str:
    name = option.removeprefix("no-").replace("-", "_")
    if value is None:
        return f"{name}={not option.startswith('no-')}"
    return f"{name}={_literal(value)}"


def _option(reader: Reader | None, option: str, value: str | None) -> str:
    negated, name = option.startswith("no-"), option.removeprefix("no-").replace("-", "_")
    if reader == "page":
        shown = _PAGE_NAMES.get(name, option.replace("-", " "))
        return f"“{shown}”" + (f" {value}" if value else "")
    if not (value or negated):
        return f"`{name}`"
    if reader == "python":
        return f"`{_keyword(option, value)}`"
    return f'`"{name}": {_literal(value) if value else "false"}`'


def _call(line: str) -> str:
    """A command line as the method's call."""
    try:
        _, name, *words = shlex.split(line)
    except ValueError:
        return f"`{line}`"
    if name in _ONLY_IN_A_SHELL:
        return f"`{line}`"
    arguments = []
    while words:
        word = words.pop(0)
        if not word.startswith("--"):
            arguments.append(_literal(word))
            continue
        value = words.pop(0) if words and not words[0].startswith("--") else None
        if word != "--corpus":  # the object has its own
            arguments.append(_keyword(word[2:], value))
    return f"`corpus.{name}({', '.join(arguments)})`"
