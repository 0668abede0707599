"""What WordNet says of two words that a search engine might take for one another."""

from functools import lru_cache

from ctxdb import lexicon

_NEGATIONS = ("un", "in", "im", "il", "ir", "non", "non-", "dis", "anti", "anti-", "de", "mis")
_LINKS = ("hypernym", "hyponym", "similar_to", "verb_group")
NEAR, FAR = 0.6, 0.2
SENSE_PRIOR = 0.5  # uses added to a first sense's count, and 1/n of that to the n-th's


def sense_shares(word: str, pos: str) -> dict[int, float]:
    """For each of a word's synsets, its share of the word's uses."""
    senses = lexicon.load().senses(word, pos)
    weights = {sense.synset: sense.count + SENSE_PRIOR / rank for rank, sense in enumerate(senses, 1)}
    total = sum(weights.values())
    return {synset: weight / total for synset, weight in weights.items()}


def closeness(word: str, other: str, pos: str) -> float:
    """1 for synonyms, less for words one link apart or unknown to WordNet, and little for the rest.

    The rest are mostly sisters: "summer" fits wherever "spring" does, and finds the wrong documents.
    """
    first, second = sense_shares(word, pos).keys(), sense_shares(other, pos).keys()
    if first & second:
        return 1.0
    linked = (near for synset in first for near in lexicon.load().linked(synset, *_LINKS))
    return NEAR if not (first and second) or not second.isdisjoint(linked) else FAR


def keeps_compound(words: tuple[str, str], changed: tuple[str, str]) -> bool | None:
    """Whether the changed two words are the same noun of WordNet's; None if the first two are no noun.

    A "prison cell" is a "jail cell", but a "hot dog" is no "warm dog".
    """
    before, after = (sense_shares(" ".join(pair), "n").keys() for pair in (words, changed))
    return not before.isdisjoint(after) if before else None


def opposed(word: str, other: str, pos: str) -> bool:
    """Whether one word may be the other's opposite.

    This is wider than WordNet's antonyms, which link "increase" to "decrease" but not to "diminish".
    """
    return negates(word, other) or not _opposites(word, pos).isdisjoint(_poles(other, pos))


def negates(word: str, other: str) -> bool:
    """Whether one is the other with a negative prefix."""
    return any(word == prefix + other or other == prefix + word for prefix in _NEGATIONS)


@lru_cache(maxsize=2**14)
def _poles(word: str, pos: str) -> set[int]:
    """A word's synsets, and those that stand for them: an adjective's cluster, a verb's hypernym."""
    own = set(sense_shares(word, pos))
    links = {"a": ("similar_to",), "v": ("hypernym",)}.get(pos, ())
    return own.union(*(lexicon.load().linked(synset, *links) for synset in own))


@lru_cache(maxsize=1024)
def _opposites(word: str, pos: str) -> frozenset[int]:
    wordnet = lexicon.load()
    senses = (sense for synset in _poles(word, pos) for sense in wordnet.senses_in(synset))
    return frozenset(
        int(wordnet.sense_synsets[other]) for sense in senses for other in wordnet.linked(sense, "antonym")
    )
