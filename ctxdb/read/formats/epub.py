"""EPUB books: the chapters in reading order make one document."""

import io
import posixpath
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from ctxdb.errors import InputError
from ctxdb.read.containers import whole_file
from ctxdb.read.decoding import buffered
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.formats import html
from ctxdb.read.metadata import header
from ctxdb.read.origin import Origin
from ctxdb.read.rendering import rendered

_METADATA = {"title": "title", "creator": "author", "date": "date", "language": "language"}


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    with whole_file(stream) as file, ZipFile(file) as book:
        path = fromstring(book.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
        package = fromstring(book.read(path))
        chapters = _chapters(package, posixpath.dirname(path))
        if _encrypted(book).intersection(chapters):
            raise InputError("the book is encrypted (DRM). Use a copy that is not.")
        found = []
        for chapter in chapters:
            with book.open(chapter) as member:
                page = html.parse(buffered(member), None)
            page.strip_tags(["nav"])
            found += rendered(page.body)
    values = {key: package.findtext(f".//{{*}}{tag}", "") for tag, key in _METADATA.items()}
    return origin.whole(found, metadata=header(values))


def _chapters(package: Any, folder: str) -> list[str]:
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in package.iterfind(".//{*}manifest/{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = dict.fromkeys(item.get("idref") for item in package.iterfind(".//{*}spine/{*}itemref"))
    return [pages[name] for name in spine if name in pages]


def _encrypted(book: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = fromstring(book.read("META-INF/encryption.xml"))
    return {unquote(entry.get("URI", "")) for entry in listing.iterfind(".//{*}CipherReference")}
