"""The senses of a word, induced from its uses in the corpus."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ctxdb.core.good_examples import texts_of
from ctxdb.core.headword import Headword, Typed
from ctxdb.core.keyness import log_likelihood
from ctxdb.core.locator import At, Sentence
from ctxdb.core.part import Part, Where
from ctxdb.core.recent import recent
from ctxdb.core.senses import DEFAULT, Labelled, labelled
from ctxdb.core.senses.contexts import Contexts
from ctxdb.core.senses.induction import Method, induce
from ctxdb.core.target import find_target
from ctxdb.core.words import Pos, vocabulary
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.notes import collect_notes, note
from ctxdb.parameters import About, Seed, command
from ctxdb.parse.words import CONTENT
from ctxdb.rows import Rows

TOP, WORDS, EXAMPLES = 10, 10, 3
TYPICAL = 60  # a sense's examples are the best formed of so many typical uses
TELLING_WITHIN = 8  # tokens of the word


@dataclass(frozen=True)
class Sense:
    sense: int  # from 1, by falling size in the whole corpus
    size: int  # its uses, among those that were clustered
    share: float
    score: float | None  # how well it fits the given sentence
    words: list[str]
    examples: list[str]


@command(
    "senses bank",
    'senses cell --sentence "The guard locked him in a cell."',
    "senses charge --pos verb --method paper",
    slow=True,
)
@question
def senses(
    store: Store,
    /,
    word: Typed,
    *,
    pos: Pos = None,
    method: Annotated[Method, About("Cluster dense contexts, or the paper's graph of sentences.")] = DEFAULT,
    sentence: Sentence = None,
    at: At = None,
    where: Where = None,
    seed: Seed = 0,
    top: Annotated[int | None, About("How many rows; default: 10.", "N", least=1)] = None,
) -> Rows[Sense]:
    """The senses of a word, induced from this corpus, each with its telling words and examples.

    They come largest first, or ranked for the use in a sentence. A sense keeps its number in any part.
    """
    target = find_target(store, word, pos=pos, sentence=sentence, at=at, where=where)
    found = labelled(store, target.headword, target.part, method, seed)
    sizes = np.bincount(found.labels[found.labels >= 0])
    order, scores = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist(), None
    if sentence is not None:
        closeness = induce(store, target.headword, method, seed).closeness
        scores = closeness(Contexts.of_entries(store, target.context))[0].tolist()
        order.sort(key=scores.__getitem__, reverse=True)
        if len(order) > 1 and max(scores) == min(scores):
            note("Nothing in the sentence tells the senses apart, so they come by size.")
    if top is None and len(order) > TOP:
        note(f"Showing {TOP} of {len(order)} senses; --top shows more.")
    rows = Rows(Sense)
    for label in order[: top or TOP]:
        size, score = int(sizes[label]), scores[label] if scores else None
        words = _telling_words(store, target.headword, target.part, method, seed)[label]
        rows.append(
            Sense(label + 1, size, size / len(found.labels), score, [*words], _examples(store, found, label))
        )
    return rows


@recent(32)
def _telling_words(
    store: Store, headword: Headword, part: Part | None, method: Method, seed: int
) -> list[list[str]]:
    """For each sense, the words that are commoner in it than in the corpus, and than in the other senses."""
    with collect_notes():
        found = labelled(store, headword, part, method, seed)
    near = found.uses.nearby(TELLING_WITHIN)
    known = vocabulary(store, near.words)
    places, labels = known.places(near.words), found.labels[near.uses]
    everywhere, lists = np.bincount(places, minlength=len(known.ids)), []
    for label in range(found.labels.max() + 1):
        here = np.bincount(places[labels == label], minlength=len(known.ids))
        size, elsewhere = here.sum(), everywhere - here
        strength = log_likelihood(here, size, (known.counts - here).clip(0), found.uses.tokens.size - size)
        if elsewhere.any():
            strength = np.minimum(strength, log_likelihood(here, size, elsewhere, elsewhere.sum()))
        strength[known.pos == "p"] /= 2  # a name says less to a reader
        telling = np.flatnonzero(np.isin(known.pos, (*CONTENT, "p")) & (strength > 0))
        ranked = sorted((-strength[place], known.words[place]) for place in telling.tolist())
        lists.append(list(dict.fromkeys(word for _, word in ranked if word != headword.word))[:WORDS])
    return lists


def _examples(store: Store, found: Labelled, label: int) -> list[str]:
    members = np.flatnonzero(found.labels == label)
    members = members[np.argsort(-found.typicality[members], kind="stable")]
    typical = found.uses[members[: min(TYPICAL, max(EXAMPLES, len(members) // 2))]]
    chosen: dict[str, set[str]] = {}
    for text in texts_of(
        store, typical[np.argsort(typical.tokens.grades[typical.sentences()], kind="stable")]
    ):
        words = set(text.lower().split())
        if all(3 * len(words & other) < len(words | other) for other in chosen.values()):
            chosen[text] = words
        if len(chosen) == EXAMPLES:
            break
    return list(chosen)
