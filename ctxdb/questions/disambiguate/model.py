"""From the evidence to a probability for each sense: p ∝ exp(Σ weight · evidence)."""

from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from ctxdb import lexicon
from ctxdb.arrays import Floats
from ctxdb.core.passage import Passage
from ctxdb.db.store import Store
from ctxdb.questions.disambiguate.facts import CorpusFacts
from ctxdb.questions.disambiguate.mentions import Mention, is_capitalised
from ctxdb.questions.disambiguate.paraphrase import paraphrase_shares
from ctxdb.questions.disambiguate.syntax import syntactic_evidence
from ctxdb.questions.disambiguate.topic import Topics

Method = Literal["combined", "topic", "paraphrase", "first"]
PRIOR = ("count", "order", "examples")

# From scripts/tune_disambiguation.py.
WEIGHTS: dict[str, dict[str, float]] = {
    "topic": {
        "count": 0.41,
        "order": 0.4,
        "examples": 0.52,
        "capital": 2.41,
        "nearby words": 2.55,
        "nearby senses": 1.59,
        "other uses": 1.21,
        "usual topic": 1.26,
        "whole text": 1.12,
    },
    "combined": {
        "count": 0.28,
        "order": 0.43,
        "examples": 0.46,
        "capital": 3.2,
        "nearby words": 1.46,
        "nearby senses": 1.53,
        "other uses": 0.54,
        "usual topic": 1.16,
        "whole text": 1.11,
        "relatives here": 0.7,
        "usual syntax": 0.96,
        "links in gloss": 1.66,
        "links in examples": 1.76,
        "shape of examples": 1.35,
        "verb frames": 0.66,
    },
}


class Model:
    """For one passage, within a question. It keeps the last mention's evidence, for the next method."""

    def __init__(self, store: Store, passage: Passage) -> None:
        self.store, self.passage = store, passage
        self._shares = lru_cache(1)(lambda mention: paraphrase_shares(store, passage, mention))
        self._topical = lru_cache(1)(lambda mention: self._topics.evidence(mention))
        self._syntactic = lru_cache(1)(
            lambda mention: syntactic_evidence(CorpusFacts.of(store), passage, mention)
        )

    @cached_property
    def _topics(self) -> Topics:
        return Topics(CorpusFacts.of(self.store), self.passage)

    def evidence(self, mention: Mention, method: str) -> dict[str, Floats]:
        """What `topic` or `combined` weighs, with a value for each sense."""
        found = _lexical_evidence(self.passage, mention) | self._topical(mention)
        return found | self._syntactic(mention) if method == "combined" else found

    def abstains(self, mention: Mention) -> bool:
        """Whether `paraphrase` has no scores."""
        return self._shares(mention) is None

    def probabilities(self, mention: Mention, method: str, *, prior: bool) -> Floats | None:
        """In the order of the mention's senses; None where `paraphrase`, without the prior, abstains."""
        counts = np.array([sense.count + 1.0 for sense in mention.senses])
        if len(counts) == 1:
            return np.ones(1)
        if method in WEIGHTS:
            evidence = self.evidence(mention, method).items()
            sums = sum(
                WEIGHTS[method][name] * values for name, values in evidence if prior or name not in PRIOR
            )
            scores = np.exp(sums - np.max(sums))
        elif method == "paraphrase" and (shares := self._shares(mention)) is not None:
            scores = shares * counts if prior else shares
        elif prior:
            scores = np.minimum.accumulate(counts)  # a few later senses have greater counts than the first
        else:
            return None
        return scores / scores.sum()


def _lexical_evidence(passage: Passage, mention: Mention) -> dict[str, Floats]:
    wordnet, senses = lexicon.load(), mention.senses
    first = mention.places[0]
    form = passage.tokens[first].form
    opens = not any(passage.tokens[place].word for place in range(passage.sentence_of(first).start, first))
    capital = -1 if form.islower() else 0 if opens else 1
    firsts = {sense.lemma: sense.id for sense in reversed(senses)}
    shown = (
        sum(
            sense.lemma[: max(3, len(sense.lemma) - 1)] in text
            for text in wordnet.synset(sense.synset).examples
        )
        for sense in senses
    )
    return {
        "count": np.log1p([sense.count for sense in senses]),
        "order": -np.log1p([sense.id - firsts[sense.lemma] for sense in senses]),
        "examples": np.log1p(list(shown)),
        "capital": np.array([capital * is_capitalised(sense) for sense in senses], float),
    }
