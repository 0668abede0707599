"""What a two-word phrase means, composed from its words."""

from dataclasses import dataclass

import numpy as np

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.meaning import prototypes
from ctxdb.meaning.embeddings import vectors
from ctxdb.meaning.recent import recent
from ctxdb.meaning.two_words import TwoWords, find_phrase
from ctxdb.meaning.uses import Floats, Ints, unit, vocabulary
from ctxdb.meaning.words import check_choice, check_top
from ctxdb.notes import note
from ctxdb.rows import Rows

PROTOTYPES = ("blend", "static", "multi", "guided", "dynamic", "observed")
COMPOSITIONS = ("add", "mult")
PERCENT, CLUSTERS, TOP = 10.0, 5, 10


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
    if other is None:
        return _nearest(store, first, recipe, top or TOP)
    second = find_phrase(store, other, kind)
    one, two = (unit(_composed(store, words, recipe)) for words in (first, second))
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
            return prototypes.observed(store, words)
        case "static":
            one, two = (prototypes.static(store, word) for word in (first, second))
        case "multi":
            one, two = prototypes.multi(store, words, recipe.clusters)
        case "guided":
            one, two = (prototypes.guided(store, word, words, recipe.clusters) for word in (first, second))
        case _:
            one = prototypes.dynamic(store, first, second, recipe.percent)
            two = prototypes.dynamic(store, second, first, recipe.percent)
    return one * two if recipe.compose == "mult" else unit(one) + unit(two)


def _nearest(store: Store, words: TwoWords, recipe: Recipe, top: int) -> Rows[Near]:
    return Rows(Near)
