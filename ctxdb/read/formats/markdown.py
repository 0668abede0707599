"""Markdown: the prose as it is rendered, with front matter as metadata."""

import io
import re
from typing import Any

import yaml
from markdown_it import MarkdownIt

from ctxdb.read.cleaning import mend
from ctxdb.read.decoding import whole_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.markup import FORMATTING, html_paragraphs
from ctxdb.read.metadata import jsonable, typed
from ctxdb.read.origin import Origin
from ctxdb.read.prose import is_sentences

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\S.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# With line breaks kept, `paragraphs` can tell wrapped lines from items.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,50}\]:|\[\^[^\]\s]{1,50}\]", re.MULTILINE)
# At a line's start, these take all that follows for HTML, up to their end.
_OPENER = re.compile(r"^( {0,3})<(script|style|textarea|pre|!--)", re.IGNORECASE | re.MULTILINE)
_NAME = re.compile(r"</?([\w:-]*)")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    metadata, text = _front_matter(mend(whole_text(stream, options.encoding)))
    text = _without_unclosed(_FOOTNOTE.sub(lambda mark: "\n" if mark[0].endswith(":") else "", text))
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type in ("code_block", "fence") and not token.info:
            # Prose gets into one by an indent, or after a fence that is never closed.
            prose = filter(is_sentences, re.split(r"\n\s*\n", token.content))
            token.type = "html_block"
            token.content = "".join(_MARKDOWN.render(" ".join(part.split())) for part in prose)
        for child in token.children or ():
            if child.type == "html_inline" and _is_word(child.content):
                child.type = "text"
    page = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return origin.whole(html_paragraphs(page), metadata=metadata)


def _without_unclosed(text: str) -> str:
    lower = text.lower()
    ends = {name: lower.rfind(f"</{name}") for name in ("script", "style", "textarea", "pre")}
    ends["!--"] = text.rfind("-->")
    return _OPENER.sub(
        lambda tag: tag[0] if tag.start() < ends[tag[2].lower()] else f"{tag[1]}&lt;{tag[2]}", text
    )


def _is_word(tag: str) -> bool:
    """Whether a tag within a sentence is talked about, as <script> or <filename>."""
    name = _NAME.findall(tag)[0].lower()
    return bool(name) and "=" not in tag and not FORMATTING.fullmatch(name)


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The plain values and lists at the top, and the text after them."""
    match = _FRONT_MATTER.match(text)
    try:
        matter = match and yaml.load(match[1], yaml.BaseLoader)  # builds only strings, lists and mappings
    except yaml.YAMLError:
        matter = None
    if not match or not isinstance(matter, dict):
        return {}, text
    metadata: dict[str, Any] = {}
    for key, value in matter.items():
        if isinstance(value, str):
            metadata[key] = typed(value)
        elif isinstance(value, list):
            metadata[key] = [item for item in value if isinstance(item, str)]
    return jsonable(metadata), text[match.end() :]
