"""PDF files: the prose of the text layer."""

import io

from pdfminer.pdfdocument import PDFEncryptionError

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read.containers import whole_file
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.pages import layout
from ctxdb.read.pages.flow import flowed
from ctxdb.read.pages.margins import without_margins

_OCR = "Run OCR on it first, as ocrmypdf does."


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    with whole_file(stream) as file:
        try:
            pages = list(layout.pages(file))
        except PDFEncryptionError:
            raise InputError("the PDF is locked with a password. Save a copy without one.") from None
    if not pages:
        raise InputError("the PDF has no pages; it may be damaged. Save or download it again.")
    text = "".join(line.text for page in pages for line in page)
    if not text:
        raise InputError(f"the PDF has no text; it is probably scanned. {_OCR}")
    if 3 * text.count(layout.UNKNOWN) > len(text):
        raise InputError(f"the PDF's fonts do not say which letters they show. {_OCR}")
    if 4 * (blank := pages.count([])) > len(pages):
        note(f"{origin.name}: {blank} of {len(pages)} pages have no text; they may be scanned.")
    return origin.whole(flowed(without_margins(pages)))
