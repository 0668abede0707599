"""Text as people save it, to the paragraphs that the clean file would give."""

import re
import unicodedata

from ctxdb.read.wrapping import unwrap

_LINE_BREAKS = ("\r\n", "\r", "\v", "\x85", "\u2028")
_BLANK_LINE = re.compile(r"\n\s*\n")
# NUL, soft hyphens, zero-width spaces, direction marks, word joiners, byte order marks.
_INVISIBLE = "\0\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff"
_LOOK_ALIKES = {
    **dict.fromkeys(
        "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f", " "
    ),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")
_DROPPED = re.compile(f"(?<= )[{_INVISIBLE}\ud800-\udfff]+ |[{_INVISIBLE}\ud800-\udfff]+")
_DAMAGE = re.compile(f"[{_INVISIBLE}\ud800-\udfff{''.join(_LOOK_ALIKES)}]")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # as in what is copied from a terminal
_SOFT_BREAK = re.compile("\xad[ \t]*\n[ \t]*")


def paragraphs(text: str) -> list[str]:
    """Split at blank lines, join wrapped lines and mend characters; spacing and case stay."""
    for line_break in _LINE_BREAKS:
        if line_break[0] in text:
            text = text.replace(line_break, "\n")
    if "\f" in text:  # a sentence may run on over a page break
        text = text.replace("\n\f", "\f").replace("\f\n", "\f").replace("\f", "\n")
    found = []
    for block in _BLANK_LINE.split(text.replace("\u2029", "\n\n")):
        if block := mend(block).strip():
            found += unwrap(block) if "\n" in block else [block]
    return found


def mend(text: str) -> str:
    """Compose accents, spell out ligatures, make odd spaces plain and drop what is invisible."""
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if text.isascii() and "\0" not in text:
        return text
    if _DAMAGE.search(text):
        text = _DROPPED.sub("", _SOFT_BREAK.sub("", text))
        text = _LOOK_ALIKE.sub(lambda match: _LOOK_ALIKES[match[0]], text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """A title or a name, mended and with single spaces."""
    return " ".join(mend(text).split())


def storable(text: str) -> str:
    """Spell out what PostgreSQL refuses, so that two different names or ids stay different."""
    return text.replace("\0", "\\x00").encode("utf-8", "backslashreplace").decode("utf-8")
