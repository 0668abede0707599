"""What an ingest reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ingested:
    corpus: str
    documents: int  # stored by this run, replacements included
    sentences: int
    tokens: int
    already_stored: int
    replaced: int
    changed: int  # differ from the stored document, which was kept
    skipped: int  # records and files that could not be read, and a table's keys that could not be used
    fields_updated: int = 0  # documents whose fields a table or a name pattern has changed
