"""The paper's model in plain Python, to hold the SQL against."""

from collections import Counter, defaultdict
from math import log, sqrt


class Reference:
    def __init__(self, edges, *, min_count=1, similarity_min_count=1, similarity_min_pmi=0.0):
        """`edges` are (word, relation, context), in both directions."""
        self.counts = Counter(edges)
        left, right, whole = Counter(), Counter(), Counter()
        for word, relation, context in edges:
            left[word, relation] += 1
            right[relation, context] += 1
            whole[relation] += 1
        self.pmi = {
            (w, r, c): log(n * whole[r] / (left[w, r] * right[r, c])) for (w, r, c), n in self.counts.items()
        }
        self.kept = {
            triple for triple, pmi in self.pmi.items() if pmi >= 0 and self.counts[triple] >= min_count
        }
        self.cut = defaultdict(dict)
        for triple in self.kept:
            if self.counts[triple] >= similarity_min_count and self.pmi[triple] >= similarity_min_pmi:
                self.cut[triple[0]][triple[1:]] = self.pmi[triple]

    def vector(self, word, weight):
        values = self.pmi if weight == "pmi" else self.counts
        return {triple[1:]: values[triple] for triple in self.kept if triple[0] == word}

    def similarity(self, one, other):
        a, b = self.cut[one], self.cut[other]
        return 1 if one == other else dot(a, b) / (sqrt(dot(a, a) * dot(b, b)) or 1)

    def contextualised(self, word, pairs, method, weight):
        basic = self.vector(word, weight)
        factor = self.similarity if method == "similarity" else lambda one, other: one == other
        vector = {(r, c): v * sum(factor(w, c) for s, w in pairs if s == r) for (r, c), v in basic.items()}
        return vector if method != "none" and any(vector.values()) else basic

    def score(self, word, pairs, candidate, method, weight):
        return dot(self.contextualised(word, pairs, method, weight), self.vector(candidate, weight))


def dot(a, b):
    return sum(value * b.get(key, 0) for key, value in a.items())
