"""Uses: spans in the corpus's sentences, and the words linked to them and around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctxdb.arrays import Ints, Mask
from ctxdb.core.matcher import Hits
from ctxdb.core.part import Part
from ctxdb.core.postings import Positions, spread
from ctxdb.core.tokens import Tokens, tokens_of
from ctxdb.core.words import Known, Relations, relations_of
from ctxdb.db.store import Store

WIDEST = 62  # tokens in a use that is split: `gaps` has a bit for each
BLOCK = 50_000  # uses whose sentences are read at a time, which bounds the memory


class Links(NamedTuple):
    """An entry for each triple of a use."""

    uses: Ints  # indexes
    relations: Ints  # from the use's side
    words: Ints


class Neighbourhood(NamedTuple):
    """An entry for each word in a use's sentence."""

    uses: Ints  # indexes
    offsets: Ints  # in tokens from the head, not counting the use's own
    words: Ints


@dataclass(frozen=True, eq=False)
class Uses:
    """In the corpus's order, unless they were picked in another."""

    tokens: Tokens
    relations: Relations
    first: Positions
    last: Positions
    given_head: Positions | None  # without it, `head` is worked out when it is first needed
    gaps: NDArray[np.int64] | None = None  # bit n: the token n after the first is no part of it
    governs: bool = False  # it ends in a preposition whose noun is its object, as "look after" does
    members: Positions | None = None  # of a relation pattern: a column for each of its tokens

    @cached_property
    def head(self) -> Positions:
        """The token that links it to the rest of its sentence."""
        return Hits(self.tokens, self.first, self.last, self.given_head).head

    @classmethod
    def at(cls, store: Store, first: Positions, last: Positions, head: Positions) -> "Uses":
        return cls(tokens_of(store), relations_of(store), first, last, head)

    @classmethod
    def of_hits(cls, store: Store, hits: Hits) -> "Uses":
        return cls(
            hits.tokens, relations_of(store), hits.first, hits.last, hits.given_head, members=hits.members
        )

    @classmethod
    def of_members(cls, store: Store, members: Positions, head: int) -> "Uses":
        """From a row of ascending positions for each use, whose column `head` is the head."""
        first, last = members[:, 0], members[:, -1]
        gaps = (2 << last - first) - 1 - np.bitwise_or.reduce(1 << members - first[:, None], axis=1)
        return replace(cls.at(store, first, last, members[:, head]), gaps=gaps)

    @classmethod
    def of_word(cls, store: Store, word: Known) -> "Uses":
        """A phrasal verb's reach to its particle."""
        tokens = tokens_of(store)
        found = tokens.positions([word.id])
        uses = cls.at(store, found, found, found)
        if " " not in word.word or word.pos != "v":
            return uses
        owners, below = uses.dependents()
        after = uses.relations.among(tokens.relations[below], "prt") & (below > found[owners])
        after &= below < found[owners] + WIDEST
        particles = found.copy()
        particles[owners[after][::-1]] = below[after][::-1]  # the first of two
        return cls.of_members(store, np.stack([found, particles], axis=1), 0)

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Any) -> "Uses":
        first = self.first[chosen]

        def picked(column: Any) -> Any:
            return first if column is self.first else None if column is None else column[chosen]

        columns = ("last", "given_head", "gaps", "members")
        return replace(self, first=first, **{name: picked(getattr(self, name)) for name in columns})

    def joined(self, others: Sequence["Uses"]) -> "Uses":
        """With those of the others that start elsewhere."""
        parts = [self, *filter(len, others)]
        if len(parts) == 1:
            return self
        first = np.concatenate([each.first for each in parts])
        last, head = (
            first
            if all(getattr(each, name) is each.first for each in parts)
            else np.concatenate([getattr(each, name) for each in parts])
            for name in ("last", "head")
        )
        gaps = None
        if any(each.gaps is not None for each in parts):
            gaps = np.concatenate([0 * each.first if each.gaps is None else each.gaps for each in parts])
        merged = replace(self, first=first, last=last, given_head=head, gaps=gaps)
        merged = merged[np.argsort(first, kind="stable")]
        distinct = np.diff(merged.first, prepend=-1) > 0
        return merged if distinct.all() else merged[distinct]

    def indexes_within(self, part: Part) -> Ints:
        starts, ends = self.first.searchsorted(part.ranges).T
        return spread(starts, ends - starts)

    def within(self, part: Part | None) -> "Uses":
        return self if part is None else self[self.indexes_within(part)]

    def sample(self, most: int, seed: int = 0) -> "Uses":
        if len(self) <= most:
            return self
        return self[np.sort(np.random.default_rng(seed).choice(len(self), most, replace=False))]

    def sentences(self) -> Ints:
        """For each, an index into the sentences of `tokens`."""
        return self.tokens.sentence_at(self.first)

    def own(self, indexes: Ints, positions: Positions) -> Mask:
        """Whether each position is one of that use's own tokens."""
        offsets = positions - self.first[indexes]
        inside = (offsets >= 0) & (positions <= self.last[indexes])
        if self.gaps is not None:
            inside &= self.gaps[indexes] >> offsets.clip(0, WIDEST) & 1 == 0
        return inside

    def dependents(self) -> tuple[Ints, Positions]:
        """The tokens that hang from each head, with the indexes of their uses."""
        found = [np.zeros((2, 0), np.int64), *map(np.stack, self._dependents())]
        owners, positions = np.concatenate(found, axis=1)
        return owners, positions

    def _dependents(self) -> Iterator[tuple[Ints, Positions]]:
        tokens = self.tokens
        for start in range(0, len(self), BLOCK):
            heads = self.head[start : start + BLOCK]
            sentences = tokens.sentence_at(heads)
            starts, ends = tokens.starts[sentences], tokens.starts[sentences + 1]
            low, high = starts.min(), ends.max()
            if 2 * (ends - starts).sum() > high - low and (np.diff(heads) > 0).all():
                # Most sentences have one, so one reading of the whole stretch is the quicker.
                owners = np.full(high - low, -1, np.int32)
                owners[heads - low] = np.arange(len(heads))
                offsets = tokens.heads[low:high]
                owners = owners.take(np.arange(high - low) + offsets)
                below = np.flatnonzero((owners >= 0) & (offsets != 0))
                yield start + owners[below], low + below
            else:
                positions = spread(starts, ends - starts)
                wanted = np.repeat(heads, ends - starts) - positions
                below = np.flatnonzero((tokens.heads.take(positions) == wanted) & (wanted != 0))
                yield start + np.cumsum(ends - starts).searchsorted(below, "right"), positions[below]

    def links(self) -> Links:
        """The triples between each head and the words outside its use."""
        tokens, everyone = self.tokens, np.arange(len(self))
        owners, below = self.dependents()
        relations = tokens.relations[below].astype(np.int32)
        if self.governs and "obj" in self.relations.ids:
            nouns = self.last + tokens.heads[self.last]
            marked = self.relations.among(tokens.relations[self.last], "case") & (nouns > self.last)
            others = ~marked[owners] | (below != nouns[owners])
            owners, below = (
                np.append(owners[others], everyone[marked]),
                np.append(below[others], nouns[marked]),
            )
            relations = np.append(relations[others], np.full(marked.sum(), self.relations.ids["obj"]))
        owners, positions = np.append(owners, everyone), np.append(below, self.head + tokens.heads[self.head])
        relations = np.append(relations, -tokens.relations[self.head].astype(np.int32))
        words = tokens.words[positions]
        kept = self.relations.counted[np.abs(relations)] & (words > 0) & ~self.own(owners, positions)
        return Links(owners[kept], relations[kept], words[kept])

    def nearby(self, reach: int | None = None) -> Neighbourhood:
        """The other words of each use's sentence: all, or those within `reach` tokens of it."""
        tokens, sentences = self.tokens, self.sentences()
        starts, ends = tokens.starts[sentences], tokens.starts[sentences + 1]
        if reach is not None:
            starts, ends = np.maximum(starts, self.first - reach), np.minimum(ends, self.last + reach + 1)
        positions, owners = spread(starts, ends - starts), np.repeat(np.arange(len(self)), ends - starts)
        outside = ~self.own(owners, positions)
        passed = np.cumsum(outside)
        at_head = passed[np.cumsum(ends - starts) - (ends - self.head)]
        offsets = passed - at_head[owners] - (positions < self.head[owners])
        words = tokens.words[positions]
        kept = outside & (words > 0)
        return Neighbourhood(owners[kept], offsets[kept], words[kept])

    def linked(self, relation: int, word_ids: ArrayLike) -> Ints:
        """The indexes of those that have this link; twice for one that has it twice, as triples count."""
        near: Ints = np.arange(len(self))
        postings = self.tokens.postings
        if postings.counts(postings.pairs_of_words(word_ids)).sum() < 10 * len(self):  # else no saving
            near = self.indexes_within(Part.around(self.tokens, self.tokens.positions(word_ids)))
        links = self[near].links()
        return near[np.sort(links.uses[(links.relations == relation) & np.isin(links.words, word_ids)])]

    def beside(self, distance: int, word_ids: ArrayLike) -> Ints:
        """The indexes of those that have one of these words so many tokens before (negative) or after."""
        tokens = self.tokens
        places = (self.first if distance < 0 else self.last) + distance
        found = np.flatnonzero(np.isin(tokens.words.take(places, mode="clip"), word_ids))
        return found[tokens.sentence_at(places[found]) == tokens.sentence_at(self.first[found])]
