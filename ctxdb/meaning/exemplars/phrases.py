"""What a two-word phrase means, composed from its words."""

from dataclasses import dataclass

import numpy as np

from ctxdb.db.state import built, question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.embeddings import Kind, vectors
from ctxdb.meaning.exemplars import prototypes
from ctxdb.meaning.exemplars.two_words import TwoWords, find_phrase, occurrences
from ctxdb.meaning.exemplars.uses import Floats, unit, vocabulary
from ctxdb.meaning.words import check_choice, check_top
from ctxdb.notes import note
from ctxdb.rows import Rows

PROTOTYPES = ("blend", "static", "multi", "guided", "dynamic", "observed")
COMPOSITIONS = ("add", "mult")
PERCENT, CLUSTERS, TOP = 20.0, 5, 10
FEW_USES = 20
LIGHT = 1e-3  # a word with this share of the corpus counts half in a sum of dense vectors
SHORTLIST = 300
_EMPTY = "The vector of {!r} is empty: the corpus says too little about its words. --compose add needs less."


@dataclass(frozen=True)
class Near:
    word: str  # or the other phrase
    pos: str  # or the other phrase's kind
    similarity: float


@dataclass(frozen=True)
class Recipe:
    prototype: str
    compose: str
    percent: float
    clusters: int


_DYNAMIC = Recipe("dynamic", "mult", PERCENT, CLUSTERS)


@question
def phrase(
    store: Store,
    /,
    phrase: str,
    other: str | None = None,
    *,
    kind: str | None = None,
    prototype: str | None = None,
    compose: str | None = None,
    percent: float | None = None,
    clusters: int | None = None,
    top: int | None = None,
) -> Rows[Near]:
    """The words nearest to a two-word phrase; with `other`, one row with the similarity of the two phrases.

    `kind` is "noun-noun", "adjective-noun" or "verb-object"; without it, the corpus's triples decide.
    `prototype` is "blend" (the default) or the paper's "static", "multi", "guided", "dynamic" or "observed",
    which `compose` joins by "add" or "mult". A dynamic prototype takes the best `percent` of a word's
    sentences; multi and guided choose among its `clusters` largest senses, or with 0 among all.
    """
    check_top(top)
    recipe = _recipe(prototype, compose, percent, clusters)
    first = find_phrase(store, phrase, kind)
    rarer = min(first.first, first.second, key=lambda word: word.count)
    if rarer.count < FEW_USES:
        note(f"The corpus has little on {rarer} (count {rarer.count}), so this is largely chance.")
    if other is None:
        return _nearest(store, first, recipe, top or TOP)
    second = find_phrase(store, other, kind)
    one, two = (_vector(store, words, recipe) for words in (first, second))
    if not (one.any() and two.any()):
        note(_EMPTY.format(str(second if one.any() else first)))
    return Rows(Near, [Near(str(second), second.kind, min(1.0, float(one @ two)))])


def _recipe(
    prototype: str | None, compose: str | None, percent: float | None, clusters: int | None
) -> Recipe:
    if prototype is None:  # an option of the paper's method asks for that method
        paper = compose is not None or percent is not None
        prototype = "multi" if clusters is not None else "dynamic" if paper else "blend"
    check_choice("prototype", prototype, PROTOTYPES)
    check_choice("compose", "mult" if compose is None else compose, COMPOSITIONS)
    if percent is not None and not 0 < percent <= 100:
        raise UsageError(f"--percent must be above 0 and at most 100, not {percent}.")
    if clusters is not None and clusters < 0:
        raise UsageError(f"--clusters must be 1 or more, or 0 for all senses, not {clusters}.")
    for option, value, applies in (
        ("compose", compose, prototype not in ("blend", "observed")),
        ("percent", percent, prototype == "dynamic"),
        ("clusters", clusters, prototype in ("multi", "guided")),
    ):
        if value is not None and not applies:
            note(f"--{option} has no effect on --prototype {prototype}.")
    return Recipe(
        prototype, compose or "mult", percent or PERCENT, CLUSTERS if clusters is None else clusters
    )


def _composed(store: Store, words: TwoWords, recipe: Recipe) -> Floats:
    first, second = words.first, words.second
    match recipe.prototype:
        case "observed":
            if not len(occurrences(store, words).ids):
                raise NotFoundError(
                    f"{str(words)!r} does not occur in corpus {store.name!r}, so it has no uses to observe. "
                    "Any other --prototype composes it from its words."
                )
            return prototypes.observed(store, words)
        case "static":
            one, two = (prototypes.static(store, word) for word in (first, second))
        case "multi":
            one, two = prototypes.multi(store, words, recipe.clusters)
        case "guided":
            if not len(occurrences(store, words).ids):
                note(f"{str(words)!r} does not occur, so nothing guides: taking each word's largest sense.")
            one, two = (prototypes.guided(store, word, words, recipe.clusters) for word in (first, second))
        case _:
            one = prototypes.dynamic(store, first, second, recipe.percent)
            two = prototypes.dynamic(store, second, first, recipe.percent)
    return one * two if recipe.compose == "mult" else unit(one) + unit(two)


def _dense(store: Store, words: TwoWords, kind: Kind) -> Floats:
    both = (words.first, words.second)
    weights = np.array([1 / (1 + word.count / built(store).tokens / LIGHT) for word in both])
    return unit(weights @ vectors(store, kind, [word.id for word in both]))


def _vector(store: Store, words: TwoWords, recipe: Recipe) -> Floats:
    """At length 1. The blend sets four unit vectors end to end, so that its cosine is the mean of theirs."""
    if recipe.prototype != "blend":
        return unit(_composed(store, words, recipe))
    parts = [_dense(store, words, "topic"), _dense(store, words, "syntax")]
    parts += [unit(_composed(store, words, _DYNAMIC)), unit(prototypes.observed(store, words))]
    return unit(np.concatenate(parts))


def _nearest(store: Store, words: TwoWords, recipe: Recipe, top: int) -> Rows[Near]:
    """Words have no stored prototypes, so a phrase's prototypes meet them among the topic vectors."""
    if recipe.prototype == "blend":
        found = (_composed(store, words, _DYNAMIC), prototypes.observed(store, words))
        own = sum(prototypes.as_topic(store, prototype) for prototype in found)
        query = unit(2 * _dense(store, words, "topic") + own)
    else:
        query = prototypes.as_topic(store, _composed(store, words, recipe))
    ids = prototypes.space_of(store).ids
    others = ~np.isin(ids, words.firsts + words.seconds)
    ids, scores = ids[others], (prototypes.dimension_topics(store) @ query)[others]
    best = np.sort(np.argsort(-scores, kind="stable")[: max(top, SHORTLIST)])
    ids, scores = ids[best], scores[best]
    if recipe.prototype == "blend":
        scores = (2 * scores + vectors(store, "syntax", ids) @ _dense(store, words, "syntax")) / 3
    known = vocabulary(store, ids)
    rows = map(Near, known.words, known.pos.tolist(), scores.tolist())
    nearest = sorted((row for row in rows if row.similarity > 0), key=lambda row: (-row.similarity, row.word))
    if not nearest:
        note(f"Corpus {store.name!r} says too little about {str(words)!r} to find a word near it.")
    return Rows(Near, nearest[:top])
