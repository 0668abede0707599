"""What a two-word phrase means, composed from its words."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from ctxdb.arrays import Floats, unit
from ctxdb.core import dense
from ctxdb.core.headword import Headword, Other
from ctxdb.core.part import Where, part_where
from ctxdb.core.words import vocabulary
from ctxdb.db.state import built, question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.questions.phrase import prototypes
from ctxdb.questions.phrase.two_words import Kind, TwoWords, TypedPair, find_pair, occurrences
from ctxdb.rows import Rows

Prototype = Literal["blend", "static", "multi", "guided", "dynamic", "observed"]
Composition = Literal["add", "mult"]
PERCENT, CLUSTERS = 20.0, 5
FEW_USES = 20
LIGHT = 1e-3  # a word with this share of the corpus counts half in a sum of dense vectors
SHORTLIST = 300
_EMPTY = (
    "The vector of {!r} is empty: the corpus says too little about its words. `--compose add` needs less."
)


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


@command(
    'phrase "house hunting"',
    'phrase "use the knowledge" "exercise influence"',
    'phrase "tax charge" "interest rate" --prototype dynamic --compose mult --percent 2',
    slow=True,
)
@question
def phrase(
    store: Store,
    /,
    phrase: TypedPair,
    other: Other = None,
    *,
    kind: Kind = None,
    where: Where = None,
    prototype: Annotated[Prototype | None, About("blend, the default, or one of the paper's five.")] = None,
    compose: Annotated[
        Composition | None, About("How to join the paper's prototypes; default: mult.")
    ] = None,
    percent: Annotated[
        float | None,
        About("For dynamic: the share of a word's sentences; default: 20.", "N", least=0, most=100),
    ] = None,
    clusters: Annotated[
        int | None, About("For multi and guided: the N largest senses, 0 for all; default: 5.", "N", least=0)
    ] = None,
    top: Top = 10,
) -> Rows[Near]:
    """The words nearest to a two-word phrase, or the similarity of two phrases.

    It is composed from its words, so the phrase itself need not occur.
    """
    part = part_where(store, where)
    recipe = _recipe(prototype, compose, percent, clusters)
    first = find_pair(store, phrase, kind, part)
    rarer = min(first.first, first.second, key=lambda word: word.count)
    if rarer.count < FEW_USES:
        note(
            f"The corpus has little on {Headword.of(rarer)} (count {rarer.count}), so this is largely chance."
        )
    if other is None:
        return _nearest(store, first, recipe, top)
    second = find_pair(store, other, kind, part)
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
    if percent == 0:
        raise UsageError("--percent must be above 0.")
    for option, value, applies in (
        ("compose", compose, prototype not in ("blend", "observed")),
        ("percent", percent, prototype == "dynamic"),
        ("clusters", clusters, prototype in ("multi", "guided")),
    ):
        if value is not None and not applies:
            note(f"--{option} has no effect on `--prototype {prototype}`.")
    return Recipe(
        prototype, compose or "mult", percent or PERCENT, CLUSTERS if clusters is None else clusters
    )


def _composed(store: Store, words: TwoWords, recipe: Recipe) -> Floats:
    first, second = words.first, words.second
    match recipe.prototype:
        case "observed":
            if not len(occurrences(store, words)):
                raise NotFoundError(
                    f"{str(words)!r} does not occur {_there(store, words)}, so it has no uses to observe. "
                    "Any other --prototype composes it from its words."
                )
            return prototypes.observed(store, words)
        case "static":
            one, two = (prototypes.static(store, word, words.part) for word in (first, second))
        case "multi":
            one, two = prototypes.multi(store, words, recipe.clusters)
        case "guided":
            if not len(occurrences(store, words)):
                note(f"{str(words)!r} does not occur, so nothing guides: taking each word's largest sense.")
            one, two = (prototypes.guided(store, word, words, recipe.clusters) for word in (first, second))
        case _:
            one = prototypes.dynamic(store, first, second, words.part, recipe.percent)
            two = prototypes.dynamic(store, second, first, words.part, recipe.percent)
    return one * two if recipe.compose == "mult" else unit(one) + unit(two)


def _there(store: Store, words: TwoWords) -> str:
    return "in that part" if words.part else f"in corpus {store.name!r}"


def _dense(store: Store, words: TwoWords, kind: dense.Kind) -> Floats:
    both = (words.first, words.second)
    weights = dense.damping([word.count for word in both], built(store).tokens, LIGHT)
    return unit(weights @ dense.vectors(store, kind, [word.id for word in both]))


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
    ids = prototypes.dimensions(store).ids
    others = ~np.isin(ids, words.firsts + words.seconds)
    ids, scores = ids[others], (prototypes.dimension_topics(store) @ query)[others]
    best = np.sort(np.argsort(-scores, kind="stable")[: max(top, SHORTLIST)])
    ids, scores = ids[best], scores[best]
    if recipe.prototype == "blend":
        scores = (2 * scores + dense.vectors(store, "syntax", ids) @ _dense(store, words, "syntax")) / 3
    known = vocabulary(store, ids)
    rows = map(Near, known.words, known.pos.tolist(), scores.tolist())
    nearest = sorted((row for row in rows if row.similarity > 0), key=lambda row: (-row.similarity, row.word))
    if not nearest:
        note(f"Corpus {store.name!r} says too little about {str(words)!r} to find a word near it.")
    return Rows(Near, nearest[:top])
