"""The rule that turns a parse into words and edges, for `build` and for a single sentence alike.

Either label scheme becomes one tree whose edges link content words: a preposition is folded into
the relation, a particle joins its verb, a passive reads as the active, the predicate of a copula
is the head, and conjuncts hang from the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.parse.parsed import Ints, Lexeme
from ctxdb.parse.relations import MAX_NAME, relation_of
from ctxdb.parse.words import Word, word_of

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]
LONGEST_CHAIN = 15  # doublings: enough for the longest sentence


@dataclass
class Analysis:
    """For each token its word (-1 for punctuation), its head (from 1; 0 for the root) and its relation."""

    words: list[Word]
    relations: list[str]
    word_ids: Ints
    heads: Ints
    relation_ids: Ints


class _Tree:
    """All tokens of a batch, followed by one more that stands above every root."""

    def __init__(
        self,
        lexemes: Sequence[Lexeme],
        labels: Sequence[str],
        lexeme_ids: Ints,
        heads: Places,
        label_ids: Ints,
    ) -> None:
        self.words: dict[Word, int] = {}
        self.relations = {"root": 0}
        self.top = len(heads)
        self.head = np.append(heads, self.top)
        words = [self.word_id(word_of(lexeme)) for lexeme in lexemes]
        self.word = np.append(np.array(words, np.int32)[lexeme_ids], np.int32(-1))
        relations = [self.relation_id(relation_of(label)) for label in labels]
        self.relation = np.append(np.array(relations, np.int32)[label_ids], np.int32(0))
        self.passive = np.append(np.array(["pass" in label for label in labels], bool)[label_ids], False)

    def word_id(self, word: Word | None) -> int:
        return -1 if word is None else self.words.setdefault(word, len(self.words))

    def relation_id(self, name: str) -> int:
        return self.relations.setdefault(name, len(self.relations))

    def where(self, *names: str) -> Places:
        return np.flatnonzero(self.labelled(slice(None), *names))

    def labelled(self, places: Any, *names: str) -> Mask:
        return np.array([name in names for name in self.relations])[self.relation[places]]

    def has_pos(self, places: Places, letters: str) -> Mask:
        return np.array([word.pos in letters for word in self.words] + [False])[self.word[places]]

    def is_word(self, places: Places, text: str) -> Mask:
        return np.isin(self.word[places], [self.words.get(Word(text, pos), -2) for pos in "fvr"])

    def name(self, places: Places, relation: str) -> None:
        self.relation[places] = self.relation_id(relation)

    def first_child(self, children: Places) -> Places:
        """For every token the first of `children` that hangs from it, or -1."""
        first = np.full(len(self.head), -1)
        parents, index = np.unique(self.head[children], return_index=True)
        first[parents] = children[index]
        first[self.top] = -1
        return first

    def eldest(self, children: Places) -> Places:
        """Those of `children` that come first under their head."""
        return children[self.first_child(children)[self.head[children]] == children]

    def promote(self, children: Places, relation: str | None = None) -> None:
        """Each child takes the place of its head, and its other dependents; the head hangs from it.

        The heads differ from each other, and none of them is among the children.
        """
        parents = self.head[children]
        heir = np.arange(len(self.head))
        heir[parents] = children
        self.head[children] = self.head[parents]
        self.relation[children], self.relation[parents] = self.relation[parents], self.relation[children]
        self.head = heir[self.head]
        self.head[parents] = children
        if relation:
            self.name(parents, relation)

    def lowest(self, children: Places) -> Places:
        """Without those that head another of them, so that all can be promoted at once."""
        children = self.eldest(children)
        return children[self.first_child(children)[children] < 0]

    def reword(self, places: Places, others: Places, combine: Any) -> None:
        """Give each token the word that `combine` makes of its own and the other token's."""
        listed, pairs = list(self.words), self.word[places].astype(np.int64) << 32 | self.word[others]
        distinct, index = np.unique(pairs, return_inverse=True)
        made = [self.word_id(combine(listed[p >> 32], listed[p & 0xFFFFFFFF])) for p in distinct.tolist()]
        self.word[places] = np.array(made, np.int32)[index]


def analyse(
    lexemes: Sequence[Lexeme],
    labels: Sequence[str],
    lengths: Ints,
    lexeme_ids: Ints,
    heads: Ints,
    label_ids: Ints,
) -> Analysis:
    """The arguments are the like-named parts of a `Parsed`."""
    first = np.repeat(np.cumsum(lengths) - lengths, lengths)
    tree = _Tree(lexemes, labels, lexeme_ids, np.where(heads > 0, first + heads - 1, len(heads)), label_ids)
    tree.name(np.flatnonzero(tree.head == tree.top), "root")
    _lower_prepositions(tree)
    _settle_copulas(tree)
    _settle_lists(tree)
    _fold_prepositions(tree)
    _settle_words(tree)
    heads = np.where(tree.head[:-1] == tree.top, 0, tree.head[:-1] - first + 1).astype(np.int32)
    return Analysis(list(tree.words), list(tree.relations), tree.word[:-1], heads, tree.relation[:-1])


def _lower_prepositions(tree: _Tree) -> None:
    """spaCy hangs a noun from its preposition; turn that over."""
    inner = tree.where("prep", "pcomp")  # the second word of "out of" and "because of"
    inner = inner[tree.has_pos(inner, "f") & (tree.head[inner] == inner - 1) & tree.has_pos(inner - 1, "f")]
    inner = inner[tree.labelled(inner - 1, "prep", "agent")]
    outer = np.arange(len(tree.head))
    outer[inner] = inner - 1
    tree.head = outer[tree.head]
    tree.name(inner, "case")

    for _ in range(2):  # twice, for the few that hang from another
        nouns = tree.lowest(tree.where("pobj"))
        nouns = nouns[
            tree.labelled(tree.head[nouns], "prep", "agent", "iobj", "conj", "root", "pcomp", "ccomp")
        ]
        tree.promote(nouns, "case")
        tree.name(nouns[tree.labelled(nouns, "agent")], "by")
        tree.name(nouns[tree.labelled(nouns, "prep", "iobj", "pcomp")], "obl")
    clauses = tree.lowest(tree.where("pcomp"))  # "by paying"
    clauses = clauses[tree.labelled(tree.head[clauses], "prep", "agent")]
    tree.promote(clauses, "mark")
    tree.name(clauses, "advcl")
    tree.name(clauses[tree.has_pos(tree.head[clauses], "np")], "acl")
    tree.name(tree.where("pobj", "pcomp"), "obl")
    tree.name(tree.where("prep", "agent"), "case")  # stranded


def _settle_copulas(tree: _Tree) -> None:
    """In "the fee is high" the head is "high"; in "it is in the box" and "there is a fee" it is "be"."""
    copulas = tree.eldest(tree.where("cop"))
    cases = tree.where("case")
    markers = tree.first_child(cases[cases < tree.head[cases]])
    copulas = copulas[(markers[tree.head[copulas]] >= 0) & tree.is_word(copulas, "be")]
    copulas = copulas[~tree.labelled(tree.head[copulas], "cop")]
    nouns = tree.head[copulas]
    marker = np.full(len(tree.head), len(tree.head))
    marker[nouns] = markers[nouns]
    below = np.flatnonzero(marker[tree.head] <= np.arange(len(tree.head)))  # the phrase's own dependents
    below = below[~tree.labelled(below, "subj", "cop", "aux", "punct", "advcl", "parataxis")]
    owners = tree.head[below]
    tree.promote(copulas, "obl")
    tree.head[below] = owners

    predicates = tree.where("attr", "acomp")
    existential = tree.first_child(tree.where("expl"))[tree.head[predicates]] >= 0
    tree.name(predicates[existential], "subj")
    predicates = predicates[~existential & tree.is_word(tree.head[predicates], "be")]
    tree.promote(tree.lowest(predicates), "cop")
    tree.name(tree.where("attr", "acomp"), "xcomp")


def _settle_lists(tree: _Tree) -> None:
    """A name's head is its last part. Conjuncts and their conjunctions hang from the first conjunct."""
    parts = tree.where("flat")[::-1]
    parts = parts[np.unique(tree.head[parts], return_index=True)[1]]
    tree.promote(tree.lowest(np.sort(parts)))
    tree.name(tree.where("flat"), "compound")

    linked = tree.where("conj", "cc")
    for _ in range(LONGEST_CHAIN):
        chained = linked[tree.labelled(tree.head[linked], "conj")]
        if not len(chained):
            break
        tree.head[chained] = tree.head[tree.head[chained]]


def _fold_prepositions(tree: _Tree) -> None:
    cases = tree.where("case")
    markers = tree.first_child(cases[tree.word[cases] >= 0])
    passive = tree.first_child(np.flatnonzero(tree.passive)) >= 0
    tree.name(tree.where("by"), "subj")
    nouns = tree.where("obl", "nmod")
    bare, nouns = nouns[markers[nouns] < 0], nouns[markers[nouns] >= 0]
    tree.name(bare[tree.labelled(bare, "nmod") & (bare < tree.head[bare])], "compound")
    prepositions, index = np.unique(tree.word[markers[nouns]], return_inverse=True)
    listed = list(tree.words)
    names = [
        f"pp_{listed[word].word.replace(' ', '_').replace(':', '_')}"[:MAX_NAME] for word in prepositions
    ]
    tree.relation[nouns] = np.array([tree.relation_id(name) for name in names], np.int32)[index]
    tree.name(nouns[tree.labelled(nouns, "pp_by") & passive[tree.head[nouns]]], "subj")


def _settle_words(tree: _Tree) -> None:
    auxiliaries = tree.where("aux")
    tree.name(auxiliaries[tree.is_word(auxiliaries, "to")], "mark")
    helpers = tree.where("aux", "cop", "case", "prt", "mark")
    helpers = helpers[
        tree.has_pos(helpers, "vr") | (tree.labelled(helpers, "prt") & tree.has_pos(helpers, "na"))
    ]
    tree.reword(helpers, helpers, lambda word, _: Word(word.word, "f"))
    particles = tree.eldest(tree.where("prt"))
    particles = particles[tree.has_pos(tree.head[particles], "v") & (tree.word[particles] >= 0)]
    tree.reword(
        tree.head[particles], particles, lambda verb, particle: Word(f"{verb.word} {particle.word}", "v")
    )
