"""Words like a word, and how alike two words, or two uses, are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.state import DIMENSIONS, built, question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.meaning.embeddings import vectors
from ctxdb.meaning.target import Target, find_target
from ctxdb.meaning.words import Known, check_choice, check_top, find_word, readings, too_little
from ctxdb.notes import note
from ctxdb.rows import Rows

METHODS = ("blend", "cosine")
TOP = 10
SHARPNESS = 2  # a use's paraphrases count by their scores to this power
TOPIC_SHARE = 0.2  # of two uses' similarity; the rest is their paraphrases'


@dataclass(frozen=True)
class Similar:
    word: str
    pos: str
    similarity: float  # from 0 to 1
    count: int  # its frequency
    source: str | None  # what vouches for it: "corpus", "wordnet" or "both"


@question
def similar(
    store: Store,
    /,
    word: str,
    other: str | None = None,
    *,
    pos: str | None = None,
    other_pos: str | None = None,
    sentence: str | None = None,
    other_sentence: str | None = None,
    at: int | None = None,
    other_at: int | None = None,
    method: str = "blend",
    wordnet: bool = True,
    top: int | None = None,
) -> Rows[Similar]:
    """The `top` ten words most like a word; with `other`, one row for that pair.

    With `sentence` and `other_sentence`, the similarity of the word's use in the first to its use, or
    the other word's, in the second. `method` is "blend", or "cosine" for the paper's similarity.
    """
    check_top(top)
    check_choice("method", method, METHODS)
    if any(option is not None for option in (sentence, other_sentence, at, other_at)):
        if sentence is None or other_sentence is None or method != "blend":
            raise UsageError(
                "Comparing two uses takes both --sentence and --other-sentence, and the method blend. "
                "For the words like one use, try `ctxdb query WORD --sentence TEXT`."
            )
        one = find_target(store, word, pos, sentence, at, {})
        two = find_target(
            store, other or word, other_pos or (None if other else pos), other_sentence, other_at, {}
        )
        return _row(two.word, _of_uses(store, one, two, wordnet), "corpus")
    if other is not None:
        first, second = _pair(store, word, other, pos, other_pos)
        if first.id == second.id:
            return _row(second, 1.0, "corpus")
        values = {**built(store).settings, "id": first.id, "other": second.id, "wordnet": wordnet}
        return _row(second, *store.binary(f"queries/thesaurus.{method}_pair", **values)[0])
    known = find_word(store, word, pos)
    asked = {"id": known.id, "word": known.word, "pos": known.pos, "top": top or TOP, "wordnet": wordnet}
    rows = store.rows(Similar, f"queries/thesaurus.{method}", **asked)
    if not rows:
        note(too_little(known))
    return rows


def _row(word: Known, similarity: float, source: str | None) -> Rows[Similar]:
    return Rows(Similar, [Similar(word.word, word.pos, similarity, word.count, source)])


def _pair(store: Store, word: str, other: str, pos: str | None, other_pos: str | None) -> tuple[Known, Known]:
    """Where the user leaves it open, the part of speech in which both are commonest."""
    options = [
        {known.pos: known.count for known in reversed(readings(store, typed))} for typed in (word, other)
    ]
    shared = sorted(options[0].keys() & options[1].keys())
    given = pos or other_pos
    if given is not None:
        letter = find_word(store, word if pos else other, given).pos
        common = letter if letter in shared else None
    else:
        common = max(shared, key=lambda letter: options[0][letter] * options[1][letter], default=None)
        if common and any(option[common] < 0.05 * max(option.values()) for option in options):
            common = None
    return find_word(store, word, pos or common), find_word(store, other, other_pos or common)


def _of_uses(store: Store, one: Target, two: Target, wordnet: bool) -> float:
    """The cosine of the two uses' paraphrases, as dense vectors, and of their sentences' topics."""
    if (one.word, one.context) == (two.word, two.context):
        return 1.0
    (words, topic), (other_words, other_topic) = (_use(store, target, wordnet) for target in (one, two))
    similarity = (1 - TOPIC_SHARE) * float(words @ other_words) + TOPIC_SHARE * float(topic @ other_topic)
    return min(max(similarity, 0.0), 1.0)


def _use(store: Store, target: Target, wordnet: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    ids, scores, topic = store.binary(
        "queries/thesaurus.use", id=target.word.id, context=target.context, wordnet=wordnet
    )[0]
    words = np.array(scores or [1.0]) ** SHARPNESS @ vectors(store, "syntax", ids or [target.word.id])
    return words / max(float(np.linalg.norm(words)), 1e-12), np.array(topic or np.zeros(DIMENSIONS))
