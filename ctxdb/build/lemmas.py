"""Which stored lexemes are mended. One lexeme is one word in all of a build's sentences, old and new.

So a build that finds reason to change its mind about an old lexeme counts everything again. While the
neighbours may lag behind a large corpus's growth, so may that: only the new lexemes are looked at.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.arrays import unpack
from ctxdb.db.store import Store
from ctxdb.language import language_of
from ctxdb.mending import corrections_of, follow_build
from ctxdb.parse.lemmas import Counts, Mend, corrected, count_uses, decide
from ctxdb.parse.names import Place, kinds_of
from ctxdb.parse.parsed import Lexeme

FILE = "build/05_lemmas"
STRETCH_TOKENS = 3_000_000


@dataclass
class _Survey:
    ids: list[int]
    lexemes: list[Lexeme]
    uses: Counts  # in the sentences that ctxdb parsed
    given: NDArray[np.bool_]  # a file that came parsed has the lexeme, and so vouches for it


class Mending:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._language = language_of(store.value(f"{FILE}.language"))
        self._corrections = store.value(f"{FILE}.corrections")

    @cached_property
    def mends(self) -> dict[int, Mend]:
        """By the stored lexeme's id."""
        survey = self._survey("lexemes", since=0)
        own = np.flatnonzero(~survey.given).tolist()
        found = decide(self._language, [survey.lexemes[index] for index in own], survey.uses[own])
        return self._corrected(survey, {survey.ids[own[place]]: mend for place, mend in found.items()})

    def extends(self, since: int, *, lagging: bool) -> bool:
        """Whether the words of the last build, which ended with sentence `since`, can stay as they are."""
        store = self._store
        language, last_lexeme, corrections = store.binary(f"{FILE}.last")[0]
        if (language, corrections) != (self._language.code, self._corrections):
            return False
        last = {lexeme_id: Mend(*mend) for lexeme_id, *mend in store.binary(f"{FILE}.last_mends")}
        if not lagging:
            return last == {each: mend for each, mend in self.mends.items() if each <= last_lexeme}

        survey = self._survey("new_lexemes", since=since, last_lexeme=last_lexeme)
        vouched = {survey.ids[index] for index in np.flatnonzero(survey.given).tolist()}
        new = [index for index, each in enumerate(survey.ids) if each > last_lexeme and each not in vouched]
        found = follow_build(
            store, self._language, [survey.lexemes[index] for index in new], survey.uses[new]
        )
        kept = {each: mend for each, mend in last.items() if each not in vouched}
        mends = self._corrected(
            survey, kept | {survey.ids[new[place]]: mend for place, mend in found.items()}
        )
        if any(mends.get(each) != last.get(each) for each in survey.ids if each <= last_lexeme):
            return False
        self.mends = mends
        return True

    def write(self) -> None:
        columns = {name: [getattr(mend, name) for mend in self.mends.values()] for name in Mend._fields}
        columns["reach"] = list(map(int, columns["reach"]))
        self._store.run(f"{FILE}.write", id=list(self.mends), **columns)
        self._store.run(f"{FILE}.record", language=self._language.code, corrections=self._corrections)

    def _corrected(self, survey: _Survey, mends: dict[int, Mend]) -> dict[int, Mend]:
        return corrected(zip(survey.ids, survey.lexemes, strict=True), mends, corrections_of(self._store))

    def _survey(self, query: str, **values: int) -> _Survey:
        rows = self._store.binary(f"{FILE}.{query}", **values)
        ids, lexemes = [row[0] for row in rows], [Lexeme(*row[1:]) for row in rows]
        index = np.zeros(max(ids, default=0) + 1, np.int32)
        index[ids] = np.arange(len(ids))
        kinds = kinds_of(lexemes)
        survey = _Survey(ids, lexemes, np.zeros((len(ids), len(Place)), np.int64), np.zeros(len(ids), bool))
        for first, last in self._store.binary("build/10_words.stretches", size=STRETCH_TOKENS, **values):
            given, lengths, stored = self._store.binary(f"{FILE}.read", first=first, last=last)[0]
            given, lengths, tokens = np.array(given), unpack(lengths, "int4"), index[unpack(stored, "int4")]
            in_given = np.repeat(given, lengths)
            survey.given[tokens[in_given]] = True
            survey.uses += count_uses(kinds, lengths[~given], tokens[~in_given])
        return survey
