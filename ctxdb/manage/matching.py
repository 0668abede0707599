"""What a `remove` means: the documents that go, and those whose text another copy of their file keeps."""

import os
from collections import defaultdict
from dataclasses import dataclass, field

from ctxdb.db.store import Store
from ctxdb.db.where import Where, fields_in, places_where
from ctxdb.errors import NotFoundError
from ctxdb.ingest.sources import bequeath
from ctxdb.read.cleaning import storable

SHOWN = 10
SHOWN_CHARACTERS = 60

Place = tuple[int, int | None]  # a document, and the copy in which it was matched; None for its own file


@dataclass
class Match:
    deleted: list[int] = field(default_factory=list)
    heirs: dict[int, int] = field(default_factory=dict)  # a document, and the copy that becomes its file
    copies: list[int] = field(default_factory=list)  # those of which everything was matched
    staying: str = ""  # what to tell the user about the text that stays


def match(store: Store, names: list[str], where: Where) -> Match:
    chosen = _places(store, names, where)
    others: defaultdict[int, list[int]] = defaultdict(list)  # a document's copies that were not matched
    for document, copy in store.binary("store/where.copied"):
        if (document, copy) not in chosen:
            others[document].append(copy)
    found, kept = Match(), list[Place]()
    for document in sorted({document for document, _ in chosen}):
        if (document, None) not in chosen:
            kept.append((document, None))
        elif document in others:
            found.heirs[document] = others[document][0]
            kept.append((document, others[document][0]))
        else:
            found.deleted.append(document)
    unmatched = {copy for copies in others.values() for copy in copies}
    found.copies = sorted({copy for _, copy in chosen if copy is not None} - unmatched)
    if kept:
        path = store.value("store/copies.path", document=kept[0][0], copy=kept[0][1])
        found.staying = (
            f"The text of {len(kept):,} of the documents stays in the corpus, under an exact copy of their "
            f"file{', such as' if len(kept) > 1 else ':'} {path}. Remove that too for the text to go."
        )
    return found


def _places(store: Store, names: list[str], where: Where) -> set[Place]:
    names = [storable(name) for name in names]
    paths = [os.path.realpath(os.path.expanduser(name)) for name in names]  # noqa: PTH111
    named = store.binary("store/remove.named", names=names, paths=paths, separator=os.sep)
    if unknown := [name for name, places in named if not places]:
        raise NotFoundError(f"No document has the name or the path {unknown[0]!r}. Nothing was removed.")
    chosen: set[Place] = {(document, copy) for _, places in named for document, copy in places}
    if meeting := places_where(store, where, strict=True):
        met: set[Place] = {*((document, None) for document in meeting.documents), *meeting.copied}
        chosen = chosen & met if names else met
    if not chosen:
        raise NotFoundError("No document meets that condition. Nothing was removed.")
    return chosen


def shown(store: Store, found: Match, where: Where) -> list[str]:
    """A line for each document that goes, with the values that chose it; of many, an even sample."""
    count, wanted = len(found.deleted), {name.lower() for name in fields_in(where)}
    ids = [found.deleted[step * (count - 1) // (SHOWN - 1)] for step in range(SHOWN) if count]
    lines = []
    for name, metadata, text in store.binary("store/remove.shown", ids=ids, characters=SHOWN_CHARACTERS):
        values = [
            f"{key}={value}"[:SHOWN_CHARACTERS] for key, value in metadata.items() if key.lower() in wanted
        ]
        line = "  ".join(["", name, *values, text or ""])
        lines.append("".join(character if character.isprintable() else " " for character in line))
    if count > SHOWN:
        lines.append(f"  and {count - SHOWN:,} more")
    return [*lines, found.staying] if found.staying else lines


def carry_out(store: Store, found: Match) -> None:
    """For the writer, within a transaction."""
    if found.heirs:
        bequeath(store, found.heirs)
    store.run("store/copies.delete", ids=found.copies)
    if found.deleted:
        store.run("store/documents.delete", ids=found.deleted)
    store.script("store/sources.forget_empty")
