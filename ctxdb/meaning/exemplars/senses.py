"""The senses of a word, induced from its uses in the corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ctxdb.db.state import built, question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.exemplars.induction import METHODS, Induction, induce
from ctxdb.meaning.exemplars.uses import context_of_entries
from ctxdb.meaning.exemplars.whispers import log_likelihood
from ctxdb.meaning.recent import recent
from ctxdb.meaning.target import find_target
from ctxdb.meaning.words import Known, check_choice, check_top
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT
from ctxdb.rows import Rows

DEFAULT = METHODS[0]
TOP, WORDS, EXAMPLES = 10, 10, 3
TYPICAL = 60  # a sense's examples are the best formed of so many typical sentences
TELLING_WITHIN = 8  # tokens of the word


@dataclass(frozen=True)
class Sense:
    sense: int  # from 1, by falling size
    size: int  # its sentences, among those that were clustered
    share: float
    score: float | None  # how well it fits the given sentence
    words: list[str]
    examples: list[str]


class _Portrait(NamedTuple):
    words: list[str]
    typical: list[int]  # sentence ids, the most typical first


@question
def senses(
    store: Store,
    /,
    word: str,
    *,
    pos: str | None = None,
    method: str = DEFAULT,
    sentence: str | None = None,
    at: int | None = None,
    seed: int = 0,
    top: int | None = None,
) -> Rows[Sense]:
    """The senses that a word has in this corpus, largest first, each with its telling words and examples.

    With `sentence`, they are ranked for that use and keep their numbers. `method` is "contexts", which
    clusters dense vectors of the word's contexts, or "paper", which clusters a graph of its sentences.
    """
    check_top(top)
    check_choice("method", method, METHODS)
    if seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}.")
    target = find_target(store, word, pos, sentence, at, {})
    found = _induced(store, target.word, method, seed)
    sizes = np.bincount(found.labels[found.labels >= 0]).tolist()
    order, scores = list(range(len(sizes))), None
    if sentence is not None:
        scores = found.closeness(context_of_entries(store, target.context))[0].tolist()
        order.sort(key=scores.__getitem__, reverse=True)
        if len(sizes) > 1 and max(scores) == min(scores):
            note("Nothing in the sentence tells the senses apart, so they come by size.")
    if top is None and len(sizes) > TOP:
        note(f"Showing {TOP} of {len(sizes)} senses; --top shows more.")
    rows = Rows(Sense)
    for label in order[: top or TOP]:
        words, typical = _portrait(store, target.word, method, seed, label)
        share, score = sizes[label] / len(found.labels), scores[label] if scores else None
        rows.append(Sense(label + 1, sizes[label], share, score, list(words), _examples(store, typical)))
    return rows


@question
def sense_sentences(store: Store, /, word: Known, sense: int) -> list[int]:
    """The ascending ids of the sentences of one of the default method's senses."""
    found = _induced(store, word, DEFAULT, 0)
    count = int(found.labels.max()) + 1
    if not 1 <= sense <= count:
        raise NotFoundError(
            f"There is no sense {sense} of {word}, which has {count} in corpus {store.name!r}. "
            "`ctxdb senses` lists them."
        )
    return found.sample.ids[found.labels == sense - 1].tolist()


def _induced(store: Store, word: Known, method: str, seed: int) -> Induction:
    found = induce(store, word, method, seed)
    size, total = len(found.sample.ids), found.sample.total
    if size < total:
        note(f"The senses of {word} come from a sample: {size:,} of its {total:,} sentences.")
    return found


@recent(256)
def _portrait(store: Store, word: Known, method: str, seed: int, label: int) -> _Portrait:
    """A telling word is commoner in this sense than in the corpus, and than in the other senses."""
    found = induce(store, word, method, seed)
    contexts, known = found.contexts, found.vocabulary
    near = (contexts.relations == 0) & (np.abs(contexts.offsets) <= TELLING_WITHIN)
    places, inside = known.places(contexts.words[near]), found.labels[contexts.uses[near]] == label
    here, elsewhere = (np.bincount(places[side], minlength=len(known.ids)) for side in (inside, ~inside))
    strength = log_likelihood(here, here.sum(), known.counts - here, built(store).tokens - here.sum())
    if found.labels.max() > 0:
        strength = np.minimum(strength, log_likelihood(here, here.sum(), elsewhere, elsewhere.sum()))
    strength[known.pos == "p"] /= 2  # a name says less to a reader
    telling = np.flatnonzero(np.isin(known.pos, (*CONTENT, "p")) & (strength > 0))
    ranked = sorted(telling.tolist(), key=lambda place: (-strength[place], known.words[place]))
    words = dict.fromkeys(known.words[place] for place in ranked if known.words[place] != word.word)
    members = np.flatnonzero(found.labels == label)
    fits = found.typicality[members]
    typical = members[np.argsort(-fits, kind="stable")][: min(TYPICAL, max(EXAMPLES, len(members) // 2))]
    return _Portrait(list(words)[:WORDS], found.sample.ids[typical].tolist())


def _examples(store: Store, typical: list[int]) -> list[str]:
    """Read afresh each time, so that a removed document is never shown."""
    chosen: dict[str, set[str]] = {}
    for text in store.column("queries/uses.texts", ids=typical):
        words = set(text.lower().split())
        if all(3 * len(words & other) < len(words | other) for other in chosen.values()):
            chosen[text] = words
        if len(chosen) == EXAMPLES:
            break
    return list(chosen)
