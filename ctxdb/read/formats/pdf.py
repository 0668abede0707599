"""PDF files: the text layer, without page numbers and running heads."""

import io
import re
from collections import Counter
from contextlib import closing

import pypdfium2

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read.cleaning import paragraphs
from ctxdb.read.containers import whole_file
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin

_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's mark for one
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?0(?: ?(?:of|/) ?0)?[-–— ]*")
_MARGIN = 2  # lines at the top and at the foot of a page


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    with whole_file(stream) as file:
        try:
            with closing(pypdfium2.PdfDocument(file)) as pdf:
                pages = [_lines(page) for page in pdf]
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError("the PDF is locked with a password. Save a copy without one.") from None
            raise
    found = paragraphs("\n".join(_body(pages)))
    if not found:
        raise InputError(
            "the PDF has no text; it is probably scanned. Run OCR on it first, as ocrmypdf does."
        )
    if 4 * (blank := pages.count([])) > len(pages):
        note(f"{origin.name}: {blank} of {len(pages)} pages have no text; they may be scanned.")
    return origin.whole(found)


def _lines(page: pypdfium2.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as layer:
        text = _LINE_END_HYPHEN.sub("-\n", layer.get_text_range())
    return [line for line in text.splitlines() if line.strip()]


def _body(pages: list[list[str]]) -> list[str]:
    """Lines in the margin that recur, numbers aside, are not part of the sentence that runs past them."""
    margins = Counter(shape for page in pages for shape in set(map(_shape, page[:_MARGIN] + page[-_MARGIN:])))
    often = max(min(3, len(pages)), 2, len(pages) // 4)

    def is_body(line: str) -> bool:
        shape = _shape(line)
        return not _PAGE_NUMBER.fullmatch(shape) and (margins[shape] < often or shape.endswith("."))

    return [
        line
        for page in pages
        for place, line in enumerate(page)
        if _MARGIN <= place < len(page) - _MARGIN or is_body(line)
    ]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip().lower())
