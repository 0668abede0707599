"""Evidence from a word's head and dependents."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb import lexicon
from ctxdb.arrays import Floats, unit, values_at
from ctxdb.core.passage import Passage
from ctxdb.lexicon import Sense
from ctxdb.questions.disambiguate.facts import CorpusFacts, CorpusWord
from ctxdb.questions.disambiguate.frames import frame_fit, frames_seen
from ctxdb.questions.disambiguate.mentions import Mention
from ctxdb.questions.disambiguate.profiles import relatives, spellings
from ctxdb.questions.disambiguate.usage import Usage, example_uses, usage_of

CLASS_SHARE = 0.18  # of the tokens, roughly, are of the part of speech that a slot takes
NO_EXAMPLE = 0.3  # the likeness of shape that a sense without examples is given


class _Relatives(NamedTuple):
    ids: NDArray[np.int32]
    weights: Floats  # for their counts; the greatest is 1
    uses: float  # their weighted count in the corpus
    likeness: float  # of their syntax vectors to the word's own
    gloss: list[CorpusWord]  # the words of the sense's gloss and examples


def _relatives(facts: CorpusFacts, senses: Sequence[Sense]) -> list[_Relatives]:
    known: dict[int, _Relatives] = facts.store.cache.setdefault(_Relatives, {})
    new = {sense: relatives(sense) for sense in senses if sense.id not in known}
    synsets = {sense: lexicon.load().synset(sense.synset) for sense in new}
    glosses = {sense: spellings(" ".join((each.gloss, *each.examples))) for sense, each in synsets.items()}
    words = [word for groups in new.values() for _, bag in groups for word in bag]
    words += [word for sense in new for word in (*glosses[sense], f"{sense.lemma}/{sense.pos}")]
    facts.vectors("syntax", facts.entries(words))  # in one query
    for sense, groups in new.items():
        closeness: dict[CorpusWord, float] = defaultdict(float)
        for group_weight, bag in groups:
            pairs = [(e, share) for e, share in zip(facts.entries(bag), bag.values(), strict=True) if e.id]
            trust = [share * np.log(2 + entry.uses) / 8 for entry, share in pairs]
            scale = group_weight / max(1, sum(trust)) ** 0.5
            for (entry, _), each in zip(pairs, trust, strict=True):
                closeness[entry] += scale * each
        [itself] = facts.entries([f"{sense.lemma}/{sense.pos}"])
        gloss = [entry for entry in facts.entries(glosses[sense]) if entry.id not in (0, itself.id)]
        values, uses = np.array(list(closeness.values())), np.array([entry.uses for entry in closeness])
        vector = values @ facts.vectors("syntax", list(closeness))
        genus = [entry for entry in gloss if entry.pos == sense.pos][:2]
        vector += [0.3 * entry.weight for entry in genus] @ facts.vectors("syntax", genus)
        weights = values / np.sqrt(uses)
        weights /= weights.max(initial=1e-9)
        likeness = float(unit(vector) @ facts.vectors("syntax", [itself])[0])
        ids = np.array([entry.id for entry in closeness], np.int32)
        known[sense.id] = _Relatives(ids, weights, float(weights @ uses), likeness, gloss)
    return [known[sense.id] for sense in senses]


def _slot_fit(facts: CorpusFacts, use: Usage, related: Sequence[_Relatives]) -> Floats:
    """Over the links, ln((seen + 1) / (expected + 1)) for a sense's relatives in the word's place."""
    fit = np.zeros(len(related))
    others = facts.entries(word for _, word in use.links)
    for (relation, _), other in zip(use.links, others, strict=True):
        if fillers := facts.fillers(relation, other.id):
            for row, (ids, weights, uses, *_) in enumerate(related):
                seen = weights @ values_at(fillers.ids, fillers.counts, ids)
                expected = uses * fillers.total / (CLASS_SHARE * facts.tokens)
                fit[row] += np.log((seen + 1) / (expected + 1))
    return fit / max(1, len(use.links)) ** 0.5


def _nearest(facts: CorpusFacts, entry: CorpusWord, others: Sequence[CorpusWord]) -> float:
    """The greatest likeness of a word to any of the others, from 0 to 1."""
    if not others:
        return 0
    vectors = facts.vectors("syntax", [entry, *others])
    return float((vectors[1:] @ vectors[0]).max(initial=0))


def syntactic_evidence(facts: CorpusFacts, passage: Passage, mention: Mention) -> dict[str, Floats]:
    use = usage_of(passage, mention.head(passage), mention.places)
    related = _relatives(facts, mention.senses)
    examples = example_uses(facts.store, [sense.synset for sense in mention.senses])
    words = [word for each in (use, *(use for uses in examples for use in uses)) for _, word in each.links]
    entry = dict(zip(words, facts.entries(words), strict=True))
    facts.vectors("syntax", list(entry.values()))  # in one query
    links = [
        (relation, entry[word])
        for relation, word in use.links
        if entry[word].pos in ("n", "v", "a", "r", "p")
    ]

    def like_examples(uses: list[Usage]) -> float:
        theirs = [link for each in uses for link in each.links]
        alike = ((own, [entry[word] for name, word in theirs if name == relation]) for relation, own in links)
        return sum(_nearest(facts, own, others) for own, others in alike)

    def like_gloss(gloss: list[CorpusWord]) -> float:
        alike = ((own, [other for other in gloss if other.pos == own.pos]) for _, own in links)
        return sum(own.weight * _nearest(facts, own, others) for own, others in alike)

    def like_shape(uses: list[Usage]) -> float:
        return max(
            (len(use.shape & each.shape) / len(use.shape | each.shape) for each in uses), default=NO_EXAMPLE
        )

    seen = frames_seen(passage, mention.places) if mention.pos == "v" else set()
    return {
        "relatives here": _slot_fit(facts, use, related),
        "usual syntax": np.array([each.likeness for each in related]),
        "links in gloss": np.array([like_gloss(each.gloss) for each in related]),
        "links in examples": np.array([like_examples(uses) for uses in examples]),
        "shape of examples": np.array([like_shape(uses) for uses in examples]),
        "verb frames": np.array([frame_fit(sense, seen) for sense in mention.senses]),
    }
