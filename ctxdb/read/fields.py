"""Which field of some records is the text, and which the id."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ctxdb.errors import InputError

KEY = "document"  # the column that the keys of a mapping become, in a table of fields
_TEXT_NAMES = (
    "body", "content", "contents", "fulltext", "sentence", "message", "comment", "review", "tweet", "article",
)  # fmt: skip
_ID_NAMES = ("id", "docid", "documentid", "uuid")
_WORDS = re.compile(r"[^\W\d_]{2}\S{0,30}\s+[^\W\d_]")
_PROSE = 4  # words that a value of a text field holds on average, at least
_LEAD = 5  # the text field is plainly so when it is this many times longer than the next


def spelling(name: str) -> str:
    """What is left of a field's name without case, spaces and underscores."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested fields under names such as "review.body"."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and value:
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def matching(wanted: str, names: Sequence[str]) -> str | None:
    """The name that is `wanted`, or else differs from it only in case and spacing."""
    if wanted in names:
        return wanted
    return next((name for name in names if spelling(name) == spelling(wanted)), None)


def as_text(value: Any) -> str | None:
    """A string, or a list of strings as paragraphs."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ("\n\n" if any(" " in item for item in value) else " ").join(value)
    return value if isinstance(value, str) else None


def choose_text(sample: Sequence[Mapping[str, Any]], wanted: str | None) -> str:
    """The text field of these flat records, where there is one plain choice."""
    names = _names(sample)
    if wanted is not None:
        return _required(wanted, names, "--text-field")
    if name := matching("text", names):
        return name
    lengths = {name: _prose_length(sample, name) for name in names}
    ranked = sorted((name for name in names if lengths[name]), key=lambda name: -lengths[name])
    usual = [name for name in ranked if spelling(name.rsplit(".")[-1]).endswith(("text", *_TEXT_NAMES))]
    if len(usual) == 1 and 2 * lengths[usual[0]] >= lengths[ranked[0]]:
        return usual[0]
    if ranked and lengths[ranked[0]] >= _PROSE:
        runner_up = lengths[ranked[1]] if len(ranked) > 1 else 0
        if runner_up < _PROSE or lengths[ranked[0]] >= _LEAD * runner_up:
            return ranked[0]
    elif len(named := [name for name in names if len(names) == 1 or spelling(name) in _TEXT_NAMES]) == 1:
        return named[0]
    raise InputError(
        f"it is not plain which field holds the text. The fields are {_listed(names)}. "
        "Name one with --text-field."
    )


def choose_id(sample: Sequence[Mapping[str, Any]], wanted: str | None) -> str | None:
    names = _names(sample)
    if wanted is not None:
        return _required(wanted, names, "--id-field")
    return next((name for usual in _ID_NAMES if (name := matching(usual, names))), None)


def _names(sample: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for record in sample for name in record))


def _required(wanted: str, names: Sequence[str], option: str) -> str:
    if (name := matching(wanted, names)) is None:
        raise InputError(
            f"there is no field {wanted!r}. The fields are {_listed(names)}. Name one with {option}."
        )
    return name


def _listed(names: Sequence[str]) -> str:
    return (", ".join(repr(name[:60]) for name in names[:40]) or "none") + (
        ", ..." if len(names) > 40 else ""
    )


def _prose_length(sample: Sequence[Mapping[str, Any]], name: str) -> float:
    """The mean number of words in a field's filled values; 0 unless it holds running words."""
    texts = [text[:10_000] for record in sample if (text := as_text(record.get(name)))]
    if not any(map(_WORDS.search, texts)):
        return 0
    return sum(len(text.split()) for text in texts) / len(texts)
