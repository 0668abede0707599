"""What is worked out once for each distinct chunk, token and lexeme."""

import re
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from ctxdb.parse.arrays.encoder import WIDTH, embed
from ctxdb.parse.arrays.hashing import hash_strings
from ctxdb.parse.arrays.lemmas import Lemmatizer
from ctxdb.parse.arrays.tokenizer import Tokenizer
from ctxdb.parse.parsed import Ints, Lexeme

# Past any of these the vocabulary starts afresh, which keeps it near 300 MB.
MOST_TYPES = 200_000
MOST_ENTRIES = 1_000_000
MOST_CHARACTERS = 20_000_000

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A dictionary that computes what it lacks; a hit runs no Python code."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        value = self[key] = self._compute(key)
        return value


def _character_class(code: int) -> str:
    character = chr(code)
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "d" if character.isdigit() else character


@lru_cache(maxsize=10_000)
def _shape(classes: str) -> str:
    return "LONG" if len(classes) >= 100 else re.sub(r"(.)\1{4,}", r"\1\1\1\1", classes)


class FormTable:
    """Numbers each type: a form with its norm and with or without a space after it."""

    def __init__(self, rules: dict[str, Any], weights: dict[str, Any]) -> None:
        self._tokenizer, self._lemmatizer = Tokenizer(rules), Lemmatizer(rules)
        self._symbols, self._norms = rules["symbols"], dict(rules["norms"])
        self._layers = [weights[name] for name in ("tables", "layout", "mix", "mix_bias", "mix_norm")]
        self._classes = Memo(_character_class)
        self._chunks = Memo(self._split)
        self._lexemes = Memo(self._lexeme)
        self._numbers: dict[tuple[str, str, bool], int] = {}
        self._types: list[tuple[str, str, bool]] = []
        self._word_rules: list[int] = []
        self._characters = 0
        self.embeddings = np.empty(0, np.float32)
        self.lengths = self._signals = np.empty(0, np.int32)

    def trim(self) -> None:
        """Forget everything once there is too much. Numbers given out before are then void."""
        entries = len(self._chunks) + len(self._lexemes) + len(self._classes)
        if len(self._types) > MOST_TYPES or entries > MOST_ENTRIES or self._characters > MOST_CHARACTERS:
            for store in (
                self._chunks,
                self._lexemes,
                self._classes,
                self._numbers,
                self._types,
                self._word_rules,
            ):
                store.clear()
            self._characters = 0

    def number(self, form: str, norm: str, spaced: bool) -> int:
        key = (form, norm, spaced)
        number = self._numbers.get(key)
        if number is None:
            self._types.append(key)
            number = self._numbers[key] = len(self._types) - 1
            self._characters += len(form)
        return number

    def _split(self, chunk: str) -> bytes:
        self._characters += len(chunk)
        *inner, (form, norm) = self._tokenizer.split(chunk.rstrip())
        numbers = [self.number(*token, False) for token in inner] if inner else []
        numbers.append(self.number(form, norm, chunk[-1] != " "))
        return array("i", numbers).tobytes()

    def tokenise(self, text: str) -> bytes:
        """The types of a text that is not blank, as packed 32-bit integers."""
        chunks = text.split()
        chunks[-1] += " "  # marks the one chunk that no space follows
        return b"".join(map(self._chunks.__getitem__, chunks))

    def _ids(self, strings: Sequence[str]) -> list[int]:
        return list(map(self._symbols.get, strings, hash_strings(strings)))

    def embed_new(self) -> None:
        """Fill the arrays for the types that were numbered since the last call."""
        start, end = len(self._word_rules), len(self._types)
        if start == end:
            return
        if end > len(self.lengths):
            size = max(end, MOST_TYPES) * 5 // 4  # pages that are never written cost nothing
            self.embeddings = _grown(self.embeddings[: start * WIDTH], size * WIDTH)
            self.lengths, self._signals = (
                _grown(self.lengths[:start], size),
                _grown(self._signals[:start], size),
            )
        forms, given, spaced = zip(*self._types[start:], strict=True)
        lowers = [form.lower() for form in forms]
        usual: Any = map(self._norms.get, self._ids(forms), lowers)
        keys = np.zeros((end - start, 6), np.uint64)  # the last, IS_SPACE, is never set
        keys[:, 0] = self._ids([norm or other for norm, other in zip(given, usual, strict=True)])
        keys[:, 1] = self._ids([form[0] for form in forms])
        keys[:, 2] = self._ids([form[-3:] for form in forms])
        keys[:, 3] = self._ids([_shape(form[:100].translate(self._classes)) for form in forms])
        keys[:, 4] = spaced
        self.embeddings[start * WIDTH : end * WIDTH] = embed(keys, *self._layers)
        self.lengths[start:end] = list(map(len, forms))
        met, low = list(map(self._lemmatizer.word_rules, lowers)), (1 << self._lemmatizer.pairs) - 1
        self._signals[start:end] = [rules & low for rules in met]
        self._word_rules += met

    def _lexeme(self, key: int) -> Lexeme:
        number, tag, role, context = key >> 32, key >> 26 & 63, key >> 20 & 63, key & 0xFFFFF
        return self._lemmatizer.lexeme(self._types[number][0], self._word_rules[number], tag, role, context)

    def lexemes(self, types: Ints, tags: Ints, labels: Ints, bounds: Ints) -> tuple[list[Lexeme], Ints]:
        """Lexemes, some perhaps twice, and each token's place among them."""
        contexts = self._lemmatizer.contexts(self._signals[types], tags, labels, bounds)
        keys = (types.astype(np.int64) << 6 | tags) << 26 | self._lemmatizer.roles[labels] << 20 | contexts
        distinct, places = np.unique(keys, return_inverse=True)
        return list(map(self._lexemes.__getitem__, distinct.tolist())), places.astype(np.int32)


def _grown(old: Any, size: int) -> Any:
    new = np.empty(size, old.dtype)
    new[: len(old)] = old
    return new
