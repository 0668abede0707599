"""A user's text, parsed and read by the same rule as the corpus, and a use of a word in it."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter

from ctxdb.core.parsing import model_of
from ctxdb.core.recent import recent
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.mending import analyse_as_corpus
from ctxdb.parse.edges import Analysis
from ctxdb.parse.parsed import Parsed
from ctxdb.parse.parser import load_parser
from ctxdb.parse.relations import UNCOUNTED, inverse_of

MAX_CHARACTERS = 1_000_000
NEARBY = 20  # tokens to each side that count as context


@dataclass(frozen=True)
class Token:
    form: str
    word: str | None  # None for punctuation; a verb's includes its particle
    pos: str | None
    tag: str
    start: int  # in the passage's text
    sentence: int
    head: int | None  # an index into the passage's tokens
    relation: str

    @property
    def end(self) -> int:
        return self.start + len(self.form)

    @property
    def key(self) -> str:
        """How a context entry names its word."""
        return f"{self.word}/{self.pos}" if self.word else ""


@dataclass(frozen=True)
class Passage:
    text: str  # cleaned as a document would be
    tokens: tuple[Token, ...]
    given: str  # as the user gave it

    @classmethod
    def of(cls, parsed: Parsed, analysis: Analysis, texts: Sequence[str], given: str | None) -> "Passage":
        """From the parse of `texts`, which are its paragraphs."""
        text = "\n\n".join(texts)
        paragraph_starts = [0, *accumulate(len(paragraph) + 2 for paragraph in texts)]
        arrays = (parsed.lexeme_ids, parsed.starts, analysis.word_ids, analysis.heads, analysis.relation_ids)
        rows = list(zip(*(array.tolist() for array in arrays), strict=True))
        tokens: list[Token] = []
        for sentence, length in enumerate(parsed.lengths.tolist()):
            first, offset = (
                len(tokens),
                paragraph_starts[parsed.origins[sentence]] + int(parsed.offsets[sentence]),
            )
            for lexeme_id, start, word_id, head, relation_id in rows[first : first + length]:
                lexeme = parsed.lexemes[lexeme_id]
                word, pos = analysis.words[word_id] if word_id >= 0 else (None, None)
                link = (first + head - 1 if head else None, analysis.relations[relation_id])
                tokens.append(Token(lexeme.form, word, pos, lexeme.tag, offset + start, sentence, *link))
        return cls(text, tuple(tokens), text if given is None else given)

    def offset_of(self, index: int) -> int:
        """Where a token starts in the text as it was given."""
        return self._given_starts[index]

    @cached_property
    def _given_starts(self) -> list[int]:
        """Cleaning keeps a text's letters and digits, in their order."""
        if self.given == self.text:
            return [token.start for token in self.tokens]
        cleaned, given = (
            [0, *accumulate(sum(map(str.isalnum, unicodedata.normalize("NFKD", each))) for each in text)]
            for text in (self.text, self.given)
        )
        return [bisect_right(given, cleaned[token.start]) - 1 for token in self.tokens]

    def index_at(self, at: int) -> int:
        """The token at a character offset of the text as it was given."""
        index = bisect_right(self._given_starts, at) - 1
        if index >= 0 and at < len(self.given) and not self.given[at].isspace():
            while not self.tokens[index].word and self.given[at].isalnum() and index:
                index -= 1  # punctuation has no letter by which to place it
            return index
        raise UsageError(f"No word stands at offset {at} of the sentence; --at counts characters from 0.")

    def written(self, places: Sequence[int]) -> str:
        """These tokens as the text has them, without what stands between a verb and its particle."""
        tokens = [self.tokens[place] for place in places]
        gaps = ["", *(" " * (b.start > a.end) for a, b in pairwise(tokens))]
        return "".join(gap + token.form for gap, token in zip(gaps, tokens, strict=True))

    def heads_of(self, places: Sequence[int]) -> list[int]:
        """Those of these tokens that hang from none of the others."""
        heads = [place for place in places if self.tokens[place].head not in places]
        return [place for place in heads if self.tokens[place].word] or heads

    def particle_of(self, index: int) -> int | None:
        token = self.tokens[index]
        particles = (
            other for other in self._dependents.get(index, ()) if self.tokens[other].relation == "prt"
        )
        return next(particles, None) if token.pos == "v" and " " in (token.word or "") else None

    def sentence_of(self, index: int) -> range:
        number, key = self.tokens[index].sentence, attrgetter("sentence")
        return range(bisect_left(self.tokens, number, key=key), bisect_right(self.tokens, number, key=key))

    @cached_property
    def _dependents(self) -> dict[int | None, list[int]]:
        dependents = defaultdict(list)
        for index, token in enumerate(self.tokens):
            dependents[token.head].append(index)
        return dependents

    def links(self, index: int) -> list[tuple[str, int]]:
        """A token's head and dependents, each with the relation from the token's side."""
        token, tokens = self.tokens[index], self.tokens
        linked = [(tokens[i].relation, i) for i in self._dependents.get(index, ())]
        if token.head is not None and token.relation not in UNCOUNTED:
            linked.append((inverse_of(token.relation), token.head))
        return [(relation, i) for relation, i in linked if relation not in UNCOUNTED and tokens[i].word]


@dataclass(frozen=True)
class Use:
    """A word or a phrase in a passage."""

    passage: Passage
    places: tuple[int, ...]  # of its tokens, ascending; a split phrase's have gaps

    @classmethod
    def of_token(cls, passage: Passage, index: int) -> "Use":
        """A verb comes with its particle."""
        particle = passage.particle_of(index)
        return cls(passage, (index,) if particle is None else (min(index, particle), max(index, particle)))

    @cached_property
    def head(self) -> int:
        heads, tokens = self.passage.heads_of(self.places), self.passage.tokens
        if tokens[heads[0]].pos == "v" and heads[0] == self.places[0]:
            return heads[0]
        return next((place for place in reversed(heads) if tokens[place].pos != "f"), heads[-1])

    @property
    def token(self) -> Token:
        """Its head."""
        return self.passage.tokens[self.head]

    def links(self) -> list[tuple[str, int]]:
        """From its head to the words outside it, and to the noun of a preposition that ends it."""
        found = [link for link in self.passage.links(self.head) if link[1] not in self.places]
        last = self.passage.tokens[self.places[-1]]
        if last.relation == "case" and last.head is not None and last.head > self.places[-1]:
            noun = self.passage.tokens[last.head]
            if noun.word and noun.head != self.head and noun.head in self.places:
                found.append((noun.relation, last.head))
        return found

    def context(self, *, nearby: bool = False) -> list[str]:
        """Its entries for the SQL functions; with `nearby`, also the sentence's other tokens by offset."""
        tokens, head = self.passage.tokens, self.head
        found = [f"{relation}:{tokens[other].key}" for relation, other in self.links()]
        if nearby:
            sentence = self.passage.sentence_of(head)
            for side, end in ((-1, sentence.start - 1), (1, sentence.stop)):
                others = (
                    place for place in range(head + side, end, side)[:NEARBY] if place not in self.places
                )
                keys = [tokens[place].key for place in others] or [""]  # an edge reads as punctuation
                found += [f"{side * distance:+}:{key}" for distance, key in enumerate(keys, 1)]
        return found


def passage_of(store: Store, parsed: Parsed, texts: Sequence[str], given: str | None = None) -> Passage:
    """From the parse of `texts`, which are its paragraphs, with the words that the corpus would have."""
    if not parsed.texts:
        return Passage("\n\n".join(texts), (), given or "")
    return Passage.of(parsed, analyse_as_corpus(store, parsed), texts, given)


def read_passage(store: Store, text: str) -> Passage:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Ingest it."
        )
    return _read(store, text)


@recent(64)
def _read(store: Store, text: str) -> Passage:
    from ctxdb.read.cleaning import paragraphs

    texts = paragraphs(text)
    return passage_of(store, load_parser(model_of(store)).parse(texts), texts, text)


def read_tokenised(store: Store, sentences: Sequence[Sequence[str]]) -> Passage:
    """One passage whose tokens and sentences are exactly these."""
    texts = [" ".join(forms) for forms in sentences]
    starts = [[0, *accumulate(len(form) + 1 for form in forms[:-1])] for forms in sentences]
    parsed = load_parser(model_of(store)).parse_tokens(list(zip(texts, sentences, starts, strict=True)))
    return passage_of(store, parsed, texts)
