"""A word's relatives in WordNet, sense by sense. It needs no corpus, and knows phrases and idioms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ctxdb import lexicon
from ctxdb.lexicon.kinship import sense_shares

# How much each kind of relative says for a sense, and how readily it is proposed.
KINDS = {"synonym": 1.0, "similar": 0.5, "broader": 0.4, "narrower": 0.15, "sister": 0.03, "gloss": 0.3}
SISTER = list(KINDS).index("sister")  # the kinds before it can be paraphrases
BROADER = list(KINDS).index("broader")
MOST_SENSES = 25
MOST_LINKED = 60  # synsets of one kind for one sense: "person" has 400 narrower ones
UNSUPPORTED = 0.05  # the support of a sense that none of the mask's substitutes belongs to
_SYMMETRIC = ("similar_to", "also_see", "verb_group")


class Relatives:
    def __init__(self, lemma: str, pos: str) -> None:
        self.lemma, self.pos, shares = lemma, pos, sense_shares(lemma, pos)
        self.priors = np.array(list(shares.values()))
        self._links: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by synset: (kind, sense)
        self._glosses = [_plain(lexicon.load().synset(synset).gloss) for synset in shares]
        for sense, synset in enumerate(shares):
            for kind, others in enumerate(_linked(synset, pos)):
                for other in others[:MOST_LINKED]:
                    self._links[other].append((kind, sense))

    def strengths(self, word: str) -> NDArray[np.float64]:
        """Kinds by senses: the root of the share of the word's uses in which it is such a relative."""
        found = np.zeros((len(KINDS), len(self.priors)))
        for synset, share in shares_of(word, self.pos).items():
            for place in self._links.get(synset, ()):
                found[place] += share
        found[-1] = [f" {word} " in gloss for gloss in self._glosses]
        return np.sqrt(found)

    def chances(self, substitutes: Mapping[str, float]) -> NDArray[np.float64]:
        """p(sense | context) ∝ √prior · the weight of the substitutes that are its relatives."""
        support = np.full(len(self.priors), UNSUPPORTED)
        for word, weight in substitutes.items():
            support += weight * (_WEIGHTS[:, None] * self.strengths(word)).max(axis=0)
        weights = np.sqrt(self.priors) * support
        return weights / (weights.sum() or 1)

    def likeliest(self, chances: NDArray[np.float64], top: int) -> list[str]:
        """Near relatives of the likely senses, and the nearest of each other sense, lest those mislead."""
        words, aptness = self._aptness
        best = np.argsort(-(aptness.sum(axis=1) * chances).sum(axis=1), kind="stable")[:top].tolist()
        # A broader word is mostly the commoner, and would crowd out "recharge".
        others = np.delete(aptness, BROADER, axis=1).sum(axis=1)
        senses = np.argsort(-chances, kind="stable")[:MOST_SENSES]
        best += [int(column.argmax()) for column in others.T[senses] if column.any()]
        return [words[place] for place in dict.fromkeys(best)]

    @cached_property
    def _aptness(self) -> tuple[list[str], NDArray[np.float64]]:
        """Words, and those by kinds by senses: a word that is near, and common in that sense, is apt."""
        wordnet, shape = lexicon.load(), (SISTER, len(self.priors))
        found = defaultdict[str, NDArray[np.float64]](lambda: np.zeros(shape))
        for synset, links in self._links.items():
            links = [link for link in links if link[0] < SISTER]
            for word in wordnet.synset(synset).lemmas if links else ():
                if word.islower() and self.lemma not in word.split():  # no names
                    uses = shares_of(word, self.pos).get(synset, 0) * (1 + count_of(word, self.pos))
                    for kind, sense in links:
                        found[word][kind, sense] += _WEIGHTS[kind] * uses**0.3  # nearness is to matter most
        return list(found), np.array(list(found.values())).reshape(len(found), *shape)


_WEIGHTS = np.array(list(KINDS.values()))
relatives_of = lru_cache(maxsize=256)(Relatives)
shares_of = lru_cache(maxsize=2**15)(sense_shares)


@lru_cache(maxsize=2**15)
def count_of(word: str, pos: str) -> int:
    """Its uses in the text that WordNet's makers tagged."""
    return sum(sense.count for sense in lexicon.load().senses(word, pos))


def _plain(gloss: str) -> str:
    return f" {' '.join(re.findall(r'[a-z-]+', gloss))} "


def _linked(synset: int, pos: str) -> Iterator[list[int]]:
    """The synsets of each of KINDS but the last."""
    wordnet = lexicon.load()
    broader = wordnet.linked(synset, "hypernym")
    yield [synset]
    yield _through_adjectives(synset) if pos == "r" else wordnet.linked(synset, *_SYMMETRIC)
    yield broader
    yield wordnet.linked(synset, "hyponym")
    heads, down = (wordnet.linked(synset, "similar_to"), "similar_to") if pos == "a" else (broader, "hyponym")
    yield [other for head in heads for other in wordnet.linked(head, down) if other != synset]


def _through_adjectives(synset: int) -> list[int]:
    """WordNet links no adverbs to each other, so they take after the adjectives that they come from."""
    wordnet = lexicon.load()
    senses = [other for sense in wordnet.senses_in(synset) for other in wordnet.linked(sense, "pertainym")]
    adjectives = wordnet.sense_synsets[senses].tolist()
    adjectives += [other for each in adjectives for other in wordnet.linked(each, *_SYMMETRIC)]
    adverbs, sources = wordnet.links("pertainym")
    found = adverbs[np.isin(wordnet.sense_synsets[sources], adjectives)]
    return sorted(set(wordnet.sense_synsets[found].tolist()) - {synset})
