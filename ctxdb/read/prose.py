"""Prose, as against figures, code and data."""

import re

from ctxdb.errors import InputError
from ctxdb.read.wrapping import is_stopped

_WORD = re.compile(r"[\"'“‘(\[¿¡*_]*[^\W\d_]+(?:[-'’—–/.]{1,2}[^\W\d_]+)*[-\"'”’)\].,;:!?…—*_]*")
_SENTENCE_WORDS = 4  # at least
_SENTENCE_SHARE = 0.8
_ADDRESS = re.compile(r"https?://\S+|(?<!\S)[@#]\w+")  # short posts are full of them
_SIGN = re.compile(r"[{}()\[\]<>=;\\_$|]")
_PLACES, _SAMPLE, _TELLING = (
    200,
    40_000,
    200,
)  # paragraphs and characters to look at, and the fewest characters
_DATA = 0.35  # share of plain words, which in prose is over 0.7
_CODE, _CODE_SIGNS = 0.7, 0.04  # the same where code's signs are this share of the characters


class NotProseError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "it is not prose, but code, settings, figures or other data. To read it all the same, "
            "name its format with --kind."
        )


def word_share(text: str) -> float:
    """The share of plain words among what stands between spaces."""
    chunks = text.split()
    return sum(_WORD.fullmatch(chunk) is not None for chunk in chunks) / max(len(chunks), 1)


def is_sentences(text: str) -> bool:
    text = text.strip()
    return (
        is_stopped(text)
        and not (text.endswith(":") and text[0].islower())  # as Python's "for line in lines:"
        and len(text.split(None, _SENTENCE_WORDS)) >= _SENTENCE_WORDS
        and word_share(text) >= _SENTENCE_SHARE
    )


def check_prose(found: list[str]) -> None:
    """Refuse a text that is plainly code, a log, figures or encoded data."""
    step = max(len(found) // _PLACES, 1)  # from all over the text, which may open with a table
    sample = " ".join(text[: _SAMPLE // min(len(found), _PLACES)] for text in found[::step])
    # Other scripts are not measured by spaces; the check of the language speaks of those.
    if len(sample) < _TELLING or len(sample.encode()) > 1.2 * len(sample):
        return
    words, signs = word_share(_ADDRESS.sub("", sample)), len(_SIGN.findall(sample)) / len(sample)
    if words < _DATA or (words < _CODE and signs > _CODE_SIGNS):
        raise NotProseError
