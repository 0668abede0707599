"""A sense as weighted words, from WordNet alone.

A word is written `lemma/pos`, or as a bare spelling where it comes from a gloss.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ctxdb import lexicon
from ctxdb.lexicon import SYNSET_LINKS, Sense

Bag = dict[str, float]

MOST_LINKS = 25  # of one kind; "person" has 400 hyponyms
_TOPICAL = [kind for kind in SYNSET_LINKS if not kind.startswith(("usage", "region"))]
_LEXICAL = ("derivation", "pertainym", "antonym", "participle")


def spellings(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", text.lower())


@lru_cache(maxsize=50_000)
def words_of(synset: int) -> list[str]:
    """Those of its lemmas, gloss and examples."""
    _, _, pos, lemmas, gloss, examples, _ = lexicon.load().synset(synset)
    single = [f"{lemma.lower()}/{pos}" for lemma in lemmas if lemma.isalpha()]
    return single + spellings(
        " ".join((*(lemma for lemma in lemmas if not lemma.isalpha()), gloss, *examples))
    )


def _some(synsets: list[int]) -> list[int]:
    """All, or those whose senses are commonest."""
    wordnet = lexicon.load()
    if len(synsets) > MOST_LINKS:
        synsets = sorted(synsets, key=lambda synset: -wordnet.sense_counts[wordnet.senses_in(synset)].sum())
    return synsets[:MOST_LINKS]


def linked_words(synset: int) -> Bag:
    """The words of the synsets one link away. Many links of a kind, or many words, count for less each."""
    wordnet = lexicon.load()
    weights: dict[int, float] = {}
    for kind in _TOPICAL:
        if linked := wordnet.linked(synset, kind):
            weights |= dict.fromkeys(_some(linked), min(len(linked), MOST_LINKS) ** -0.5)
    senses = [other for sense in wordnet.senses_in(synset) for other in wordnet.linked(sense, *_LEXICAL)]
    if derived := sorted(set(wordnet.sense_synsets[senses].tolist())):
        weights |= dict.fromkeys(derived, len(derived) ** -0.25)
    bag: Bag = defaultdict(float)
    for other, weight in weights.items():
        words = words_of(other)
        each = weight / max(len(words), 1) ** 0.5
        for word in words:
            bag[word] += each
    return bag


@cache
def _shares() -> NDArray[np.float64]:
    """p(sense | lemma) for every sense."""
    wordnet = lexicon.load()
    counts = wordnet.sense_counts + 0.5
    return counts / np.add.reduceat(counts, wordnet.entry_starts[:-1])[wordnet.sense_entries]


def relatives(sense: Sense) -> list[tuple[float, Bag]]:
    """Words that could stand for it, in groups by closeness; each by how often it has the related sense."""
    wordnet, synset = lexicon.load(), sense.synset
    above = wordnet.linked(synset, "hypernym", "similar_to")
    groups = (
        (1.0, [synset]),
        (0.6, wordnet.linked(synset, "hypernym", "instance_hypernym")),
        (0.6, wordnet.linked(synset, "similar_to", "verb_group", "also_see")),
        (0.5, wordnet.linked(synset, "hyponym", "instance_hyponym")),
        (0.3, [sister for parent in above for sister in _children(parent)]),
        (0.3, [grandparent for parent in above for grandparent in wordnet.linked(parent, "hypernym")]),
    )
    found = []
    for closeness, synsets in groups:
        bag: Bag = defaultdict(float)
        for other in (other for each in synsets for other in wordnet.senses_in(each)):
            lemma, pos = wordnet.word_of(other)
            if lemma != sense.lemma and (pos == "v" or " " not in lemma):
                bag[f"{lemma}/{pos}"] += _shares()[other]
        found.append((closeness, bag))
    return found


@lru_cache(maxsize=10_000)
def _children(synset: int) -> list[int]:
    return _some(lexicon.load().linked(synset, "hyponym", "similar_to"))


@cache
def ordinary_words(pos: str) -> list[str]:
    """An even sample of the words that WordNet counted, the commonest damped."""
    wordnet = lexicon.load()
    totals = np.minimum(wordnet.sense_counts, 20).cumsum()
    senses = totals.searchsorted(np.linspace(1, totals[-1], 600))
    return [f"{lemma}/{own}" for lemma, own in map(wordnet.word_of, senses) if pos in (own, "")]
