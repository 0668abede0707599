"""The context options of a question, as the entries `RELATION:WORD` that the SQL functions take."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.meaning.words import spelling_of, unknown_word
from ctxdb.parse.relations import is_relation

Words = str | Sequence[str] | None


class ContextOptions(TypedDict, total=False):
    """Each takes a word or several. `context` takes `RELATION:WORD`, such as "pp_with:fraud"."""

    obj: Words
    subj: Words
    mod: Words
    obj_of: Words
    subj_of: Words
    mod_of: Words
    context: Words


class Pair(NamedTuple):
    """An entry as the corpus knows it; an id is None where it does not."""

    entry: str
    relation_id: int | None
    word_id: int | None
    word: str | None
    pos: str | None


def listed(words: Words) -> list[str]:
    return [words] if isinstance(words, str) else list(words or ())


def is_offset(entry: str) -> bool:
    return re.match(r"[+-]?\d+:", entry) is not None


def entries(store: Store, options: ContextOptions) -> list[str]:
    if unknown := options.keys() - ContextOptions.__annotations__.keys():
        raise UsageError(f"There is no option {min(unknown)!r}.")
    found = []
    for name in ContextOptions.__annotations__:
        for value in listed(options.get(name)):  # type: ignore[arg-type]
            relation, colon, word = value.partition(":") if name == "context" else (name, ":", value)
            if not (colon and word.strip()):
                raise UsageError(f"{value!r} is no context. Give a word, or for --context RELATION:WORD.")
            relation = spelling_of(relation).replace(" ", "_")
            relation = relation if is_offset(f"{relation}:") else _checked(store, relation.replace("-", "_"))
            found.append(f"{relation}:{spelling_of(word)}")
    return found


def _checked(store: Store, relation: str) -> str:
    if not is_relation(relation) and relation not in (names := store.column("queries/words.relations")):
        nearest = difflib.get_close_matches(relation, names, 3) or ["subj", "obj", "mod", "pp_with"]
        raise UsageError(
            f"There is no relation {relation!r}. Try {', '.join(nearest)}, or see `ctxdb sketch`."
        )
    return relation


def relations_of(context: Sequence[str]) -> list[str]:
    return [entry.partition(":")[0] for entry in context if not is_offset(entry)]


def pairs(store: Store, context: Sequence[str]) -> list[Pair]:
    return [Pair(*row) for row in store.run("queries/words.context", context=list(context))]


def unknown_context(store: Store, context: Sequence[str]) -> list[str]:
    """A message for each context word that the corpus lacks."""
    missing = (pair.entry for pair in pairs(store, context) if pair.word_id is None)
    return [unknown_word(store, entry.partition(":")[2]) for entry in missing]
