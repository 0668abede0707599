"""A user's text, parsed and read by the same rule as the corpus."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter

from ctxdb.db.state import Built
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError, NotFoundError, UsageError
from ctxdb.meaning.words import spelling_of
from ctxdb.parse.edges import analyse
from ctxdb.parse.parsed import Parsed
from ctxdb.parse.parser import DEFAULT_MODEL, load_parser
from ctxdb.parse.relations import UNCOUNTED, inverse_of
from ctxdb.parse.words import fold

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
    def of(cls, parsed: Parsed, texts: Sequence[str], given: str | None = None) -> "Passage":
        """From the parse of `texts`, which are its paragraphs."""
        text = "\n\n".join(texts)
        if not parsed.texts:
            return cls(text, (), text if given is None else given)
        analysis = analyse(
            parsed.lexemes, parsed.labels, parsed.lengths, parsed.lexeme_ids, parsed.heads, parsed.label_ids
        )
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

    def index_at(self, at: int) -> int:
        """The token at a character offset of the text as it was given."""
        if 0 <= at < len(self.given):
            if self.given != self.text:
                at = len("\n\n".join(_paragraphs(self.given[:at] + "x"))) - 1
            for index, token in enumerate(self.tokens):
                if token.start <= at < token.end:
                    return index
        raise UsageError(f"No word stands at offset {at} of the sentence; --at counts characters from 0.")

    def matches(self, typed: str, lemmas: Sequence[str] = ()) -> list[int]:
        """The tokens that are this word, in any of its forms; `lemmas` are what it may stand for."""
        spelling = spelling_of(typed)
        wanted = {spelling, *lemmas}

        def names(token: Token) -> set[str]:
            form, (verb, _, particle) = fold(token.form), (token.word or "").partition(" ")
            return {form, verb, token.word or form, f"{form} {particle}".strip()}

        found = [index for index, token in enumerate(self.tokens) if names(token) & wanted]
        written = [index for index in found if fold(self.tokens[index].form) == spelling]
        inflected = all(self.tokens[index].word != spelling for index in found)
        return written if written and inflected else found

    def find(self, typed: str, *, at: int | None, pos: str | None = None, lemmas: Sequence[str] = ()) -> int:
        if at is not None:
            return self.index_at(at)
        found = self.matches(typed, lemmas)
        found = [index for index in found if self.tokens[index].pos == pos] or found
        if not found:
            raise NotFoundError(f"{typed!r} is not in the sentence.")
        if len(found) > 1:
            offsets = " or ".join(f"--at {self.tokens[index].start}" for index in found[:8])
            raise UsageError(f"{typed!r} occurs {len(found)} times in the sentence; choose with {offsets}.")
        return found[0]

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

    def context(self, index: int, *, nearby: bool = False) -> list[str]:
        """A token's context for the SQL functions; with `nearby`, also the sentence's tokens by offset."""
        found = [f"{relation}:{self.tokens[other].key}" for relation, other in self.links(index)]
        if nearby:
            sentence, token = self.sentence_of(index), self.tokens[index]
            # The sentence's edges read as punctuation, and a verb's particle is a part of the verb.
            for side, places in (
                (-1, range(index - 1, sentence.start - 1, -1)),
                (1, range(index + 1, sentence.stop)),
            ):
                others = (self.tokens[place] for place in places[:NEARBY])
                keys = [
                    o.key for o in others if (o.head, o.relation) != (index, "prt") or token.pos != "v"
                ] or [""]
                found += [f"{side * distance:+}:{key}" for distance, key in enumerate(keys, 1)]
        return found


def _paragraphs(text: str) -> list[str]:
    from ctxdb.read.cleaning import paragraphs

    return paragraphs(text)


def model_of(store: Store) -> str:
    """The parser of the corpus's own documents."""
    if Built not in store.cache:
        return DEFAULT_MODEL
    if model := store.cache[Built].settings.get("model"):
        return model
    if "english" not in store.cache:
        store.cache["english"] = store.value("queries/words.english")
    if not store.cache["english"]:
        raise CtxdbError(
            f"Corpus {store.name!r} is not in English and came parsed, so there is no parser for it. "
            "Give the context as options (--obj WORD), or name a spaCy model with `ingest --model`."
        )
    return DEFAULT_MODEL


def read_passage(store: Store, text: str) -> Passage:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Ingest it."
        )
    return _read(model_of(store), text)


@lru_cache(maxsize=64)
def _read(model: str, text: str) -> Passage:
    texts = _paragraphs(text)
    return Passage.of(load_parser(model).parse(texts), texts, text)


def read_tokenised(store: Store, sentences: Sequence[Sequence[str]]) -> Passage:
    """One passage whose tokens and sentences are exactly these."""
    texts = [" ".join(forms) for forms in sentences]
    starts = [[0, *accumulate(len(form) + 1 for form in forms[:-1])] for forms in sentences]
    return Passage.of(
        load_parser(model_of(store)).parse_tokens(list(zip(texts, sentences, starts, strict=True))), texts
    )
