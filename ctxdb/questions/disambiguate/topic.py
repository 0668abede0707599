"""Evidence from what the text is about: cosines of a sense's topic vector with the words around."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ctxdb.arrays import Floats, unit
from ctxdb.core.passage import Passage
from ctxdb.db.state import DIMENSIONS
from ctxdb.lexicon import Sense
from ctxdb.parse.words import CONTENT
from ctxdb.questions.disambiguate.facts import CorpusFacts
from ctxdb.questions.disambiguate.mentions import Mention, content_words
from ctxdb.questions.disambiguate.profiles import linked_words, words_of

LINKED = 1.5  # the linked synsets together, against the sense's own words
HALF_WEIGHT = 3  # tokens away
REACH, TEXT_REACH = 40, 2000  # tokens to each side, for the sentence and for the text
SHORT_TEXT = 10  # words of no topic that are added to a text, so that a short one counts for less


class Topics:
    """For one passage."""

    def __init__(self, facts: CorpusFacts, passage: Passage) -> None:
        self.facts, self.passage = facts, passage
        self._senses: dict[int, Floats] = facts.store.cache.setdefault(Topics, {})
        entries = facts.entries(token.key for token in passage.tokens)
        distinct = {entry: row for row, entry in enumerate(dict.fromkeys(entries))}
        self._vectors = facts.vectors("topic", list(distinct))
        self._rows = np.array([distinct[entry] for entry in entries])
        self._ids = np.array([entry.id for entry in entries])
        self._weights = np.array([entry.weight for entry in entries], np.float32)
        self._sentences: dict[range, tuple[list[Mention], Floats]] = {}
        self._around_word: dict[tuple[int, str], Floats] = {}

    def _own_ids(self, lemma: str) -> set[int]:
        """The word itself, which says nothing about its sense."""
        return {entry.id for entry in self.facts.entries(f"{lemma}/{pos}" for pos in CONTENT)}

    def sense_vectors(self, senses: Sequence[Sense]) -> Floats:
        if new := [sense for sense in dict.fromkeys(senses) if sense.id not in self._senses]:
            self.facts.entries(f"{sense.lemma}/{pos}" for sense in new for pos in CONTENT)  # in one query
            bags = [dict[str, float](Counter(words_of(sense.synset))) for sense in new]
            bags += [linked_words(sense.synset) for sense in new]
            sums = self.facts.sums("topic", bags, without=[self._own_ids(s.lemma) for s in new] * 2)
            vectors = unit(sums[: len(new)] + LINKED * sums[len(new) :])
            self._senses.update(zip((sense.id for sense in new), vectors, strict=True))
        return np.array([self._senses[sense.id] for sense in senses])

    def _around(self, place: int, mention: Mention) -> Floats:
        """The sentence's other words, the nearer and the syntactically linked counting for more."""
        sentence = self.passage.sentence_of(place)
        others = np.arange(max(sentence.start, place - REACH), min(sentence.stop, place + REACH + 1))
        linked, own = {other for _, other in self.passage.links(place)}, self._own_ids(mention.lemma)
        own.update(self._ids[list(mention.places)].tolist())
        factors = [0 if self._ids[other] in own else 1 + (other in linked) for other in others.tolist()]
        weights = self._weights[others] * factors / (1 + abs(others - place) / HALF_WEIGHT)
        return unit(weights @ self._vectors[self._rows[others]])

    def _senses_around(self, head: int, mention: Mention) -> Floats:
        """Likewise, each word as the mean of its own senses: WordNet knows words that the corpus lacks."""
        sentence = self.passage.sentence_of(head)
        if sentence not in self._sentences:
            mentions = content_words(self.passage, sentence)
            self.sense_vectors([sense for each in mentions for sense in each.senses])  # in one query
            means = [
                [s.count + 1 for s in each.senses] @ self.sense_vectors(each.senses) for each in mentions
            ]
            self._sentences = {sentence: (mentions, unit(np.reshape(means, (-1, DIMENSIONS))))}
        mentions, vectors = self._sentences[sentence]
        weights = np.zeros(len(mentions))
        for row, other in enumerate(mentions):
            if other.lemma != mention.lemma and set(other.places).isdisjoint(mention.places):
                place = other.head(self.passage)
                weights[row] = (self._weights[place] or 1) / (1 + abs(place - head) / HALF_WEIGHT)
        return unit(weights @ vectors)

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        places = defaultdict(list)
        for place, word_id in enumerate(self._ids.tolist()):
            places[word_id].append(place)
        return places

    def _echoes(self, head: int, senses: Floats) -> Floats:
        """ln of the mean cubed cosine with the text's words: a few close ones outweigh many others."""
        part = slice(max(0, head - TEXT_REACH), head + TEXT_REACH)
        rows, inverse = np.unique(self._rows[part], return_inverse=True)
        weights = np.bincount(inverse, self._weights[part]) * (rows != self._rows[head])
        cubes = np.maximum(senses @ self._vectors[rows].T, 0) ** 3
        return np.log(cubes @ weights / (weights.sum() + SHORT_TEXT) + 0.001)

    def evidence(self, mention: Mention) -> dict[str, Floats]:
        head = mention.head(self.passage)
        senses_around, around = self._senses_around(head, mention), self._around(head, mention)
        word_id = int(self._ids[head])
        uses = self._places[word_id] if word_id else [head]
        word = word_id or -head, mention.lemma
        if word not in self._around_word:
            self._around_word[word] = np.sum([self._around(place, mention) for place in uses], axis=0)
        itself = self.facts.entries([f"{mention.lemma}/{mention.pos}"])
        contexts = {
            "nearby words": around,
            "nearby senses": senses_around,
            "other uses": unit(self._around_word[word]),
            "usual topic": self.facts.vectors("topic", itself)[0],
        }
        senses = self.sense_vectors(mention.senses)
        # What a text is about says little of its verbs and adverbs.
        echoes = self._echoes(head, senses) if mention.pos in "na" else np.zeros(len(senses))
        return {name: senses @ context for name, context in contexts.items()} | {"whole text": echoes}
