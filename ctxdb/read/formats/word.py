"""Word documents: body, tables, text boxes and footnotes, with tracked changes accepted."""

import io

import mammoth
from selectolax.lexbor import LexborHTMLParser

from ctxdb.errors import InputError
from ctxdb.read.containers import whole_file
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.rendering import rendered


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    if not stream.peek(2).startswith(b"PK"):
        raise InputError(
            "it is locked with a password, or is not a .docx file. Save it as .docx without one."
        )
    with whole_file(stream) as file:
        data = io.BytesIO(file.read())  # mammoth takes a file's name for a path; a temporary file has none
    page = mammoth.convert_to_html(data, convert_image=lambda image: [], include_embedded_style_map=False)
    return origin.whole(rendered(LexborHTMLParser(page.value).body))
