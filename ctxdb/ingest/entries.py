"""What identifies a document: a key within its source, and a digest of its content.

The key is its record id, or else its text. The content is its text and its own fields; from the second
of several equal documents on, also its number among them.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ctxdb.db.where import PLACE_FIELDS
from ctxdb.ingest.ledger import Ledger
from ctxdb.read.document import Document


@dataclass
class Entry:
    """A document on its way in."""

    document: Document
    source_id: int
    key: bytes
    digest: bytes
    repeat: bool  # an equal one came before it
    replaces: list[int] = field(default_factory=list)
    id: int | None = None  # once stored


def digest_of(parts: Iterable[str]) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0")
    return digest.digest()[:16]


def texts_of(document: Document) -> list[str]:
    return document.paragraphs or [sentence.text for sentence in document.sentences]


def characters_of(document: Document) -> int:
    return sum(map(len, texts_of(document)))


def own_fields(metadata: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in metadata.items() if name not in PLACE_FIELDS}


def record_key(document: Document, path: str, record: str) -> bytes:
    """The key that this record would have beside the document: in its file, or its member of an archive."""
    return digest_of([document.source.removeprefix(path), "id", record])


def entry_of(document: Document, source_id: int, path: str, ledger: Ledger) -> Entry:
    """The document as read from that path, noted in the ledger."""
    text = digest_of(document.paragraphs or map(json.dumps, document.sentences)).hex()
    if document.record is None:
        key = digest_of([document.source.removeprefix(path), "text", text])
    else:
        key = record_key(document, path, document.record)
    content = [text, json.dumps(own_fields(document.metadata), sort_keys=True)]
    if (number := ledger.add(key, digest := digest_of(content), document.line)) > 1:
        ledger.add(key, digest := digest_of([*content, str(number)]), document.line)
    return Entry(document, source_id, key, digest, repeat=number > 1)
