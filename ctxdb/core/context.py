"""The context options of a question: as entries `RELATION:WORD` for the SQL functions, and to select uses."""

import difflib
import re
from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypedDict

import numpy as np

from ctxdb.core.headword import readings
from ctxdb.core.slots import cuts
from ctxdb.core.uses import Uses
from ctxdb.core.words import relations_of, spelling_of, unknown_word, word_named, words_spelled
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.parameters import About, Texts, listed
from ctxdb.parse.relations import is_relation
from ctxdb.parse.words import POS_NAMES

PANEL = "Context"
_WITH_POS = re.compile(rf"(.+)/([{''.join(POS_NAMES)}])")


class ContextOptions(TypedDict, total=False):
    """Each takes a word or several. A phrase means its head."""

    obj: Annotated[Texts, About("Its object.", "WORD", panel=PANEL)]
    subj: Annotated[Texts, About("Its subject.", "WORD", panel=PANEL)]
    mod: Annotated[Texts, About("An adjective that modifies it.", "WORD", panel=PANEL)]
    obj_of: Annotated[Texts, About("The verb whose object it is.", "WORD", panel=PANEL)]
    subj_of: Annotated[Texts, About("The verb whose subject it is.", "WORD", panel=PANEL)]
    mod_of: Annotated[Texts, About("The noun that it modifies.", "WORD", panel=PANEL)]
    context: Annotated[Texts, About("Any relation: pp_with:fraud.", "RELATION:WORD", panel=PANEL)]


class Pair(NamedTuple):
    """An entry as the SQL functions read it; an id is None where the corpus lacks the name."""

    entry: str
    relation_id: int | None
    word_id: int | None


def is_offset(entry: str) -> bool:
    return re.match(r"[+-]?\d+:", entry) is not None


def entries(store: Store, options: ContextOptions) -> list[str]:
    found = []
    for name in ContextOptions.__annotations__:
        for value in listed(options.get(name)):  # type: ignore[arg-type]
            relation, colon, word = value.partition(":") if name == "context" else (name, ":", value)
            if not (colon and word.strip()):
                raise UsageError(f"{value!r} is no context. Give a word, or for --context RELATION:WORD.")
            relation = (
                relation.strip() if is_offset(f"{relation.strip()}:") else relation_named(store, relation)
            )
            found.append(f"{relation}:{_head(store, spelling_of(word))}")
    return found


def relation_named(store: Store, typed: str) -> str:
    relation, known = re.sub("[ -]", "_", spelling_of(typed)), relations_of(store)
    names = [name for name, key in known.ids.items() if known.counted[abs(key)]]
    if is_relation(relation) or relation in names:
        return relation
    nearest = difflib.get_close_matches(relation, names, 3) or ["subj", "obj", "mod", "pp_with"]
    raise UsageError(f"There is no relation {relation!r}. Try {', '.join(nearest)}, or see `ctxdb sketch`.")


def _head(store: Store, spelling: str) -> str:
    """Of "small business", even where the corpus has only "business"."""
    if spelling.isalpha() or _words(store, spelling):
        return spelling
    spelling = named[1] if (named := _WITH_POS.fullmatch(spelling)) else spelling
    if found := readings(store, spelling):
        return f"{found[0].head.word}/{found[0].head.pos}"
    head = spelling
    for slot in cuts(store, spelling)[-1]:  # the last word before any function word: "bank of issue"
        words = words_spelled(store, slot.spelling)
        if slot.forms != (0,) and not (words and words[0].pos == "f"):
            head = slot.spelling
        elif head != spelling and words:
            break
    return head


def _words(store: Store, spelling: str) -> list[int]:
    """With a part of speech, as in "tax/n", that word; else every reading."""
    named = _WITH_POS.fullmatch(spelling)
    if named and (word := word_named(store, named[1], named[2])):
        return [word.id]
    found = words_spelled(store, named[1] if named else spelling)
    return [word.id for word in found if not named or word.pos == named[2]]


def words_named(store: Store, typed: str) -> list[int]:
    """The ids of a context word, which has to occur."""
    spelling = _head(store, spelling_of(typed))
    if not (found := _words(store, spelling)):
        raise NotFoundError(unknown_word(store, spelling))
    return found


def relations_in(context: Sequence[str]) -> list[str]:
    return [entry.partition(":")[0] for entry in context if not is_offset(entry)]


def pairs(store: Store, context: Sequence[str]) -> list[Pair]:
    return [Pair(*row) for row in store.run("queries/words.context", context=list(context))]


def unknown_context(store: Store, context: Sequence[str]) -> list[str]:
    """A message for each context word that the corpus lacks."""
    spellings = (entry.partition(":")[2] for entry in context)
    return [unknown_word(store, spelling) for spelling in spellings if not _words(store, spelling)]


def as_governed(context: Sequence[str], uses: Uses | None, phrase: str) -> list[str]:
    """With "look after", `pp_after:child` is `obj:child`."""
    own = f"pp_{phrase.rpartition(' ')[2]}:"
    governs = uses is not None and uses.governs
    return [
        f"obj:{entry.removeprefix(own)}" if governs and entry.startswith(own) else entry for entry in context
    ]


def having(store: Store, uses: Uses, context: Sequence[str]) -> Uses:
    """The uses for which every entry holds. A use that has a lone entry's link twice comes twice."""
    if messages := unknown_context(store, context):
        raise NotFoundError(messages[0])
    for entry in context:
        kind, _, spelling = entry.partition(":")
        if is_offset(entry):
            found = uses.beside(int(kind), _words(store, spelling))
        else:
            found = uses.linked(uses.relations.ids.get(kind, 0), _words(store, spelling))
        uses = uses[found if len(context) == 1 else np.unique(found)]
    return uses
