"""A listed word's counts as its lines have them: within a part, and for a phrase.

The built tables count whole words in the whole corpus, and know "look after" only where the parser took it
for a phrasal verb.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ctxdb.arrays import Ints, values_at
from ctxdb.core.headword import Headword, readings
from ctxdb.core.sparse import dimensions_of
from ctxdb.core.target import Target
from ctxdb.core.uses import Uses
from ctxdb.core.words import vocabulary
from ctxdb.db.store import Store
from ctxdb.questions.query.rows import Paraphrase


def phrase_named(store: Store, spelling: str, pos: str) -> Headword | None:
    """The phrase that a row with this word and part of speech leads to, if it is no single word."""
    found = [] if spelling.isalpha() else readings(store, spelling)
    fitting = next((each for each in found if each.pos == pos or {each.pos, pos} == {"n", "p"}), None)
    return fitting if fitting and fitting.phrase is not None else None


def source_for(source: str | None, count: int) -> str | None:
    """What vouches for a word, once it has been counted again."""
    if count:
        return source or "corpus"
    return "wordnet" if source in ("wordnet", "both") else None


class Tally:
    """For the rows of one ranking; `asked` are the parameters of its query."""

    def __init__(self, store: Store, target: Target, asked: dict[str, Any]) -> None:
        self._store, self._part, self._asked = store, target.part, asked
        self._ids: dict[str, int | None] = {}
        self.carriers: dict[str, list[tuple[str, str, str]]] = {}  # of the rows that were counted again

    def uses_of(self, row: Paraphrase) -> Uses | None:
        if phrase := phrase_named(self._store, row.word, row.pos):
            return phrase.uses(self._store).within(self._part)
        if word_id := self._ids[row.word]:
            return Uses.of_word(self._store, vocabulary(self._store, [word_id])[word_id]).within(self._part)
        return None

    def recounted(self, row: Paraphrase, word_id: int | None) -> Paraphrase:
        self._ids[row.word] = word_id
        if self._part is None and not phrase_named(self._store, row.word, row.pos):
            return row
        if (uses := self.uses_of(row)) is None:
            return row
        row = replace(row, count=len(uses), uses=len(uses), source=source_for(row.source, len(uses)))
        if (self._asked["method"] != "blend" and not row.contextualised) or self._close is None:
            self.carriers[row.word] = []
            return row
        (relations, contexts), links = self._close, uses.links()
        seen = np.unique(dimensions_of(links.relations, links.words), return_counts=True)
        counts = values_at(*seen, dimensions_of(relations, contexts))
        carrying = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        known = vocabulary(self._store, contexts[carrying])
        self.carriers[row.word] = [
            (uses.relations.names[relation], known[context].word, known[context].pos)
            for relation, context in zip(
                relations[carrying].tolist(), contexts[carrying].tolist(), strict=True
            )
        ]
        return replace(row, uses=int(counts.sum()))

    @cached_property
    def _close(self) -> tuple[Ints, Ints] | None:
        """The relations and context words that `uses` counts; None if the context has no links."""
        if not (found := self._store.binary("queries/paraphrases.close_contexts", **self._asked)):
            return None
        relations, contexts = np.array(found).T
        return relations, contexts
