"""The markup that is left in plain text and in text fields: HTML, entities, emphasis and links."""

import html
import re
from html.entities import html5

from selectolax.lexbor import LexborHTMLParser

from ctxdb.read.cleaning import paragraphs
from ctxdb.read.footnotes import without_marks
from ctxdb.read.rendering import BLOCK, rendered

FORMATTING = re.compile(
    f"{BLOCK.pattern}|a|abbr|b|big|br|cite|code|del|em|font|html|i|img|ins|kbd|mark|o:p|q|s|small|span|"
    "picture|samp|source|strike|var|strong|su[bp]|tbody|tfoot|thead|tt|u|wbr"
)
_NEVER_CLOSED = ("br", "hr", "p", "li", "wbr")
_SWALLOWING = ("script", "style", "textarea", "title", "iframe", "select", "template", "svg", "object")
# A tag's attributes have values, which tells it from "a<b and c>d".
_TAG = re.compile(r"<!--|<!doctype\s|<(/?)([a-z][\w:-]*+)(\s[^<>=]*+=[^<>]*+)?\s*+/?>|<", re.IGNORECASE)
# Unless tags lay a text out from its start, its own line breaks do.
_LAID_OUT = re.compile(rf"\s*<(?:!|(?:html|{BLOCK.pattern})\b)", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(<br ?/?>\r?\n|<[a-z][^<>]*+>)|\n", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")
# Not in snake_case, __init__, 2*3*4, a handle or an address.
_EMPHASIS = re.compile(
    r"(?<![\w*@#/\\=])(?<!\w\.)(_(?!_)|\*{1,3}+)(?=[\w\"“‘'(])"
    r"((?:(?!\1).){1,2000}+)(?<!\s)\1(?![\w*@/\\]|\.\w)"
)
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((?:https?://|/)(?:[^\s()]|\([^\s()]*\)){1,2000}\)")
_BBCODE = re.compile(
    r"\[(b|i|u|url|quote|color|size)(?:=[^\[\]]{1,300})?\](.{1,2000}?)\[/\1\]", re.IGNORECASE
)


def plain_paragraphs(text: str) -> list[str]:
    """The paragraphs without markup. What only looks like it, as a tag that is talked about, stays."""
    if "&" in text and not _is_html(text):  # HTML is often escaped as a whole
        text = _ENTITY.sub(_character, text)
    if _is_html(text):
        text = _ENTITY.sub(r"&\1", text).replace("\0", "")
        if not _LAID_OUT.match(text):
            text = _LINE_BREAK.sub(lambda found: found[1] or "<br>", text)
        found = html_paragraphs(text)
    else:
        found = paragraphs(without_marks(text))
    return [_unmarked(paragraph) for paragraph in found]


def html_paragraphs(text: str) -> list[str]:
    """The paragraphs of a piece of HTML in which a tag may be a word, as <script> is if it never ends."""
    closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}

    def escaped(tag: re.Match[str]) -> str:
        name = (tag[2] or "").lower()
        real = name in closed or name in _NEVER_CLOSED or (tag[3] and name not in _SWALLOWING)
        comment = tag[0].startswith("<!") and (tag[0] != "<!--" or tag.start() < last_comment)
        return tag[0] if real or comment else html.escape(tag[0])

    last_comment = text.rfind("-->")
    return rendered(LexborHTMLParser(_TAG.sub(escaped, text)).body)


def _is_html(text: str) -> bool:
    return "<" in text and any(
        FORMATTING.fullmatch(name := tag[2].lower()) and (tag[1] or tag[3] or name in ("br", "p"))
        for tag in _TAG.finditer(text)
        if tag[2]
    )


def _character(entity: re.Match[str]) -> str:
    """Only whole entities: html.unescape would also read the &copy of a URL's &copy=1."""
    return html.unescape(f"&{entity[1]}") if entity[1][0] == "#" else html5.get(entity[1], entity[0])


def _unmarked(text: str) -> str:
    for _ in range(2):  # one mark may hold another
        if "[" in text:
            text = _BBCODE.sub(r"\2", _LINK.sub(r"\1", text))
        if "_" in text or "*" in text:
            text = _EMPHASIS.sub(r"\2", text)
    return text
