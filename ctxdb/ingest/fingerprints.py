"""Knowing a document that an earlier version stored, although it cleaned the text otherwise."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ctxdb.db.store import Store
from ctxdb.ingest.assigning.layers import as_read
from ctxdb.ingest.entries import Entry, digest_of, own_fields, texts_of
from ctxdb.ingest.sources import Source
from ctxdb.read.markup import plain_paragraphs

# Loosely, since a sentence may have been ended in the middle of a tag, an entity or a link.
_ENTITY = re.compile(r"& ?#? ?\w{1,31} ?;")
_MARKUP = re.compile(r"<[^<>]{0,2000}>|\] ?\([^()]{0,2000}\)")
_NOT_PLAIN = bytes(byte for byte in range(128) if not (chr(byte).isalnum() or chr(byte) in ".,!?"))
_NOT_LETTERS = re.compile(r"[\W_]+")
TOKENS_AT_ONCE = 1_000_000


class Twin(NamedTuple):
    id: int
    source_id: int
    key: bytes
    digest: bytes


def skeleton(texts: Iterable[str]) -> str:
    """What no decoding and no cleaning changes: the ASCII letters, digits and stops, without markup.

    Of a text that is mostly in another script, which would leave too little, it is all the letters.
    """
    text = _ENTITY.sub(lambda entity: entity[0].replace(" ", ""), " ".join(texts))
    text = _MARKUP.sub("", " ".join(plain_paragraphs(text)))
    plain = text.encode("ascii", "ignore")
    kept = plain.translate(None, _NOT_PLAIN).decode()
    return kept if len(kept) >= len(text) - len(plain) else _NOT_LETTERS.sub("", text)


def fields_skeleton(metadata: dict[str, Any]) -> str:
    """Of the values alone, since a field's name can be misread too."""
    values = own_fields(metadata).values()
    spelled = (v if isinstance(v, str) else json.dumps(v, ensure_ascii=False, sort_keys=True) for v in values)
    return " ".join(sorted(skeleton([value]) for value in spelled))


def fingerprint(texts: Iterable[str], metadata: dict[str, Any]) -> bytes:
    return digest_of([skeleton(texts), fields_skeleton(metadata)])


class Fingerprints:
    """Those of the stored documents are worked out when a source first needs them, and kept."""

    def __init__(self, store: Store, lenders: set[int]) -> None:
        self._store, self._lenders = store, lenders
        self._filled: set[int] = set()

    @cached_property
    def sources(self) -> set[int]:
        """Those that hold documents of an earlier version."""
        return set(self._store.column("store/earlier.sources"))

    @cached_property
    def _lending(self) -> set[int]:
        return self.sources & self._lenders

    def twins(self, entries: Sequence[Entry], source: Source) -> list[list[Twin]]:
        """For each, the earlier documents with its fingerprint. A stream's may be in any source."""
        searched = self._lending | ({source.id} & self.sources) if source.digest else self.sources
        if not (entries and searched):
            return [[] for _ in entries]
        self._fill(searched - self._filled)
        prints = [fingerprint(texts_of(entry.document), entry.document.metadata) for entry in entries]
        found: list[list[Twin]] = [[] for _ in entries]
        for place, *columns in self._store.binary("store/earlier.twins", fingerprints=prints):
            twin = Twin(*columns)
            if twin.source_id == source.id or twin.source_id in self._lenders or not source.digest:
                found[place - 1].append(twin)
        return found

    def _fill(self, sources: set[int]) -> None:
        if not sources:
            return
        store = self._store
        for ids in store.column("store/earlier.unprinted", sources=list(sources), size=TOKENS_AT_ONCE):
            rows = store.binary("store/earlier.contents", ids=ids)
            prints = [fingerprint([text], as_read(*fields)) for _, text, *fields in rows]
            store.run("store/earlier.print", ids=[row[0] for row in rows], fingerprints=prints)
        self._filled |= sources
