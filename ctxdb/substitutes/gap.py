"""A target in one sentence, as the encoders and WordNet see it: what they propose, and their evidence.

A feature's name starts with its kind. No feature of a word depends on which others are asked about.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.encoder import Expectation, Mask, Slot, Swap, load_mask, load_swap
from ctxdb.language import Language
from ctxdb.language.substitution import Substitution
from ctxdb.parse.words import CONTENT
from ctxdb.substitutes.relatives import (
    KINDS,
    SISTER,
    Relatives,
    count_of,
    relatives_of,
    shares_of,
)

SUBSTITUTES = 30  # of the mask's, which weigh WordNet's senses
YARDSTICKS = 6  # the best of those, against which a candidate is measured
FROM_MASK, FROM_WORDNET = 20, 14  # proposals; more made the first answer no better
COMPANY_SHARPNESS = 8  # a yardstick that is 0.1 nearer to the target counts for twice as much
Features = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Encoders:
    language: Language
    rules: Substitution
    mask: Mask
    swap: Swap

    @classmethod
    def of(cls, language: Language) -> "Encoders":
        rules = language.substitution
        assert rules is not None
        return cls(language, rules, load_mask(rules.mask), load_swap(rules.swap))


@dataclass(frozen=True, eq=False)
class Gap:
    encoders: Encoders
    slot: Slot
    lemma: str
    pos: str
    tag: str
    wordnet: bool
    links: Sequence[tuple[str, str]]  # each relation, with the word at its other end

    def form(self, word: str) -> str:
        return self.encoders.language.inflect(word, self.tag)

    @cached_property
    def relatives(self) -> Relatives | None:
        """None where WordNet is not to be used, or lacks the target."""
        words = self.lemma.split()
        lemmas = [self.lemma, *[" ".join(words[:-1])] * (self.pos == "v" and len(words) > 2)]  # "run out of"
        listed = (
            relatives_of(each, self.pos) for each in lemmas if self.wordnet and shares_of(each, self.pos)
        )
        return next(listed, None)

    def proposals(self, top: int) -> list[str]:
        """Enough for a list of `top`."""
        more = max(top - 10, 0)
        words = self._substitutes(FROM_MASK + more)
        if self.wordnet and self.pos == "v" and " " in self.lemma:  # one mask cannot say "care for"
            particles = self.encoders.rules.particles
            phrases = (f"{verb} {each}" for verb in words[:YARDSTICKS] for each in particles)
            words += [phrase for phrase in phrases if count_of(phrase, "v")]
        if self.relatives:
            words += self.relatives.likeliest(self._chances, FROM_WORDNET + more)
        return words

    def evidence(self, words: Sequence[str]) -> Features:
        forms = list(map(self.form, words))
        features = self._by_mask(forms) | self._by_swap(words, forms) | self._by_wordnet(words)
        features["word known"] = np.array([self.encoders.language.knows(word, self.pos) for word in words])
        features["word phrase"] = np.array([" " in word or "-" in word for word in words])
        if " " in self.lemma:  # annotators shun phrases, which is half as good a reason where one is replaced
            features["word phrase"] = features["word phrase"] / 2
        around = set(re.findall(r"\w+", f"{self.slot.before} {self.slot.after}".lower()))
        features["word nearby"] = np.array(
            [not around.isdisjoint(pair) for pair in zip(words, forms, strict=True)]
        )
        return {name: values.astype(np.float32) for name, values in features.items()}

    @cached_property
    def _expectations(self) -> dict[str, Expectation]:
        """By the text before the gap: "a" would rule out half the words that "an" allows."""
        rules = self.encoders.rules
        return {
            before: self.encoders.mask.expect(self.slot._replace(before=before), rules.alternative)
            for before in rules.variants(self.slot.before)
        }

    def _substitutes(self, top: int) -> list[str]:
        """The lemmas that the mask expects most, beside the target and instead of it."""
        scored = [
            (-score, form)
            for before, expected in self._expectations.items()
            # About one word in three has the right part of speech.
            for form, score in self.encoders.mask.substitutes(expected.beside + expected.instead, 3 * top)
            if self.encoders.rules.agreeing(self.slot.before, form) == before
        ]
        language = self.encoders.language
        lemmas = dict.fromkeys(
            _lemma_of(language, form, self.pos, self.wordnet) for _, form in sorted(scored)
        )
        return [lemma for lemma in lemmas if lemma and lemma != self.lemma][:top]

    @cached_property
    def _likeliest(self) -> list[str]:
        return self._substitutes(SUBSTITUTES)

    @cached_property
    def _yardsticks(self) -> list[str]:
        return self._likeliest[:YARDSTICKS] or [self.lemma]

    @cached_property
    def _chances(self) -> NDArray[np.float64]:
        assert self.relatives
        return self.relatives.chances({word: 1 / (rank + 3) for rank, word in enumerate(self._likeliest)})

    def _by_mask(self, forms: Sequence[str]) -> Features:
        """Log-probabilities, above those of the yardsticks. A word in pieces has weights of its own too."""

        def measured(form: str) -> tuple[float, ...]:
            expected = self._expectations[self.encoders.rules.agreeing(self.slot.before, form)]
            pieces = self.encoders.mask.network.pieces(form)
            rows = expected.blind[: len(pieces)][-1]
            blind = sum(row[piece] for row, piece in zip(rows, pieces, strict=False)) / len(rows)
            beside, instead = (
                each[pieces].sum() / len(pieces) for each in (expected.beside, expected.instead)
            )
            # A vocabulary lists its pieces from the commonest to the rarest.
            return blind, rows[0][pieces[0]], beside, instead, math.log1p(max(pieces)), len(pieces)

        *scores, rarity, sizes = np.array([measured(form) for form in forms]).T
        usual = np.mean([measured(self.form(word)) for word in self._yardsticks], axis=0)
        blind, first, beside, instead = (score - mean for score, mean in zip(scores, usual, strict=False))
        cut = sizes > 1
        return {
            "mask blind": blind,
            "mask first piece": first,
            "mask beside": beside,
            "mask instead": instead,
            "mask cut": cut,
            "mask pieces": np.log(sizes),
            "mask cut blind": cut * blind,
            "mask cut instead": cut * instead,
            "word rarity": rarity,
        }

    def _by_swap(self, words: Sequence[str], forms: Sequence[str]) -> Features:
        """The low layers know a word, and the high ones its sense here: their difference tells most."""
        known = [self.slot.target, *map(self.form, self._yardsticks)]
        distinct = {form: place for place, form in enumerate(dict.fromkeys([*known, *forms]))}
        vectors = self.encoders.swap.vectors(self.slot, list(distinct))
        target, yardsticks = vectors[0], vectors[[distinct[form] for form in known[1:]], -1]
        own = vectors[[distinct[form] for form in forms]]
        cosines, nearness = (own * target).sum(axis=2), (yardsticks * target[-1]).sum(axis=1)
        others = np.array([[word != other for other in self._yardsticks] for word in words])
        weights = others * np.exp(COMPANY_SHARPNESS * nearness)
        company = ((own[:, -1, None] * yardsticks).sum(axis=2) * weights).sum(axis=1)
        return {f"swap {layer}": values for layer, values in enumerate(cosines.T, 1)} | {
            "swap unmoved": (own[:, -1] * own[:, 0]).sum(axis=1),
            "swap company": company / np.maximum(weights.sum(axis=1), 1e-6),
            "swap rivals": np.full(len(words), nearness.mean()),
        }

    def _by_wordnet(self, words: Sequence[str]) -> Features:
        if self.relatives is None:
            return {}
        strengths = np.array([self.relatives.strengths(word) for word in words])
        here, usual = (
            np.sqrt((strengths * each).sum(axis=2)) for each in (self._chances, self.relatives.priors)
        )
        senses = np.array([len(shares_of(word, self.pos)) for word in words])
        return {f"wordnet {kind} here": here[:, place] for place, kind in enumerate(KINDS)} | {
            "wordnet usual": usual[:, :3].sum(axis=1),
            "wordnet relative": strengths[:, :SISTER].max(axis=(1, 2)) > 0,
            "wordnet senses": np.log1p(senses),
            "wordnet tagged": np.log1p([count_of(word, self.pos) for word in words]),
        }


@lru_cache(maxsize=2**15)
def _lemma_of(language: Language, form: str, pos: str, wordnet: bool) -> str | None:
    """If it can be a word of this kind. Other names and numbers are no paraphrases."""
    if pos not in CONTENT:
        return form if pos == "f" else None
    lemmas = (lemma for lemma, its_pos in language.lemmas(form) if its_pos == pos)
    knows = shares_of if wordnet else language.knows  # the lexicon has "cardiac" as a noun
    return next((lemma for lemma in lemmas if knows(lemma, pos)), None)
