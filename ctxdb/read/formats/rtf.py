"""Rich Text Format: body, tables and footnotes, with tracked changes accepted."""

import io
import re
from collections.abc import Iterator

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from ctxdb.errors import InputError
from ctxdb.read.cleaning import paragraphs
from ctxdb.read.containers import whole_file
from ctxdb.read.decoding import decode
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.footnotes import without_marks
from ctxdb.read.metadata import header
from ctxdb.read.origin import Origin

_CREATED = re.compile(r"\\creatim\s*\\yr([1-9]\d{3})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")
_BRACE = re.compile(r"\\.|[{}]")
_WORD = re.compile(r"\\\\|\\(cell|nestcell|line|page)(?![a-z]) ?")
_RAISED = re.compile(r"(\\super(?:\s*\\[a-z]+-?\d*)* )(\d{1,3})(?=\s*(?:\}|\\nosupersub))")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DELETED = re.compile(r"\{(?:\\[a-z]++-?\d*+\s*+)*?\\deleted(?![a-z0])[^{}]*+\}")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    with whole_file(stream) as file:
        source = remove_pict_groups(decode(file.read(), None)).lstrip("\ufeff \r\n")
    if not source.startswith(r"{\rtf"):
        raise InputError("it is not in Rich Text Format. Give it the suffix of its real format.")
    code_page = "".join(_CODE_PAGE.findall(source)[:1])
    values = {
        name: _text(f"{{{code_page} {group}}}")
        for name in ("title", "author")
        for group in _groups(source, name)
    }
    if created := _CREATED.search(source):
        values["date"] = "{}-{:0>2}-{:0>2}".format(*created.groups())
    notes = [f"{{{code_page} {group}}}" for group in _groups(source, "footnote")]
    text = "\n".join(map(_text, [source, *notes]))
    return origin.whole(paragraphs(without_marks(text.replace("\n", "\n\n"))), metadata=header(values))


def _text(source: str) -> str:
    """striprtf would put bars between cells, and a link's address after its words."""
    source = _DELETED.sub("", source).replace("HYPERLINK", "")
    source = _RAISED.sub(lambda found: found[1] + found[2].translate(_SUPERSCRIPTS), source)
    source = _WORD.sub(lambda word: {None: word[0], "line": "{\\u11 ?}"}.get(word[1], "\\par "), source)
    text = rtf_to_text(source, errors="replace")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # \u gives halves of emoji


def _groups(source: str, word: str) -> Iterator[str]:
    """What stands in each group that the control word opens, and that striprtf passes over."""
    end = 0
    for opening in re.finditer(rf"\{{(?:\\\*)?\\{word}(?![a-z]) ?", source):
        if opening.start() < end:
            continue
        depth, end = 1, len(source)
        for brace in _BRACE.finditer(source, opening.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                end = brace.start()
                break
        yield source[opening.end() : end]
