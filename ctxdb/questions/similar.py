"""Words like a word, and how alike two words, or two uses, are."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from ctxdb.arrays import unit
from ctxdb.core.context import PANEL
from ctxdb.core.dense import vectors
from ctxdb.core.headword import Headword, Other, Typed, readings, resolve
from ctxdb.core.locator import At, Sentence
from ctxdb.core.part import Where
from ctxdb.core.selection import Sense
from ctxdb.core.target import Target, find_target
from ctxdb.core.words import OtherPos, Pos
from ctxdb.db.state import DIMENSIONS, built, question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.questions.query.counted import WordNet, nothing_like
from ctxdb.rows import Rows

SHARPNESS = 2  # a use's paraphrases count by their scores to this power
TOPIC_SHARE = 0.2  # of two uses' similarity; the rest is their paraphrases'


@dataclass(frozen=True)
class Similar:
    word: str
    pos: str
    similarity: float  # from 0 to 1
    count: int  # its frequency
    source: str | None  # what vouches for it: "corpus", "wordnet" or "both"


@command(
    "similar tax",
    "similar tax levy",
    'similar bank --sentence "We sat on the river bank." --other-sentence "The bank raised its rates."',
)
@question
def similar(
    store: Store,
    /,
    word: Typed,
    other: Other = None,
    *,
    pos: Pos = None,
    other_pos: OtherPos = None,
    sentence: Sentence = None,
    other_sentence: Annotated[
        str | None, About("A text with the use to compare.", "TEXT", panel=PANEL)
    ] = None,
    at: At = None,
    other_at: Annotated[int | None, About("That use's offset in it.", "OFFSET", panel=PANEL)] = None,
    where: Where = None,
    sense: Sense = None,
    method: Annotated[Literal["blend", "cosine"], About("cosine is the paper's similarity.")] = "blend",
    wordnet: WordNet = True,
    top: Top = 10,
) -> Rows[Similar]:
    """The words most like a word, or how alike two words or two uses are.

    With two sentences, the word's use in the first is compared to its use, or the other's, in the second.
    """
    if any(option is not None for option in (sentence, other_sentence, at, other_at)):
        if sentence is None or other_sentence is None or method != "blend":
            raise UsageError(
                "Comparing two uses takes both --sentence and --other-sentence, and the method blend. "
                "For the words like one use, try `ctxdb query WORD --sentence TEXT`."
            )
        one = find_target(store, word, pos=pos, sentence=sentence, at=at, where=where, sense=sense)
        other_pos = other_pos or (None if other else pos)
        two = find_target(
            store, other or word, pos=other_pos, sentence=other_sentence, at=other_at, where=where
        )
        return _row(two.headword, _of_uses(store, one, two, wordnet), "corpus")
    if other is not None:
        first, second = _pair(store, word, other, pos, other_pos)
        if first == second:
            return _row(second, 1.0, "corpus")
        values = {**built(store).settings, "id": first.head.id, "other": second.head.id, "wordnet": wordnet}
        return _row(second, *store.binary(f"queries/thesaurus.{method}_pair", **values)[0])
    target = find_target(store, word, pos=pos, where=where, sense=sense)
    known = target.headword.head
    asked = {"id": known.id, "word": known.word, "pos": known.pos, "top": top, "wordnet": wordnet}
    rows = store.rows(Similar, f"queries/thesaurus.{method}", **asked)
    if not rows:
        note(nothing_like(target.headword, known.count))
    return rows


def _row(word: Headword, similarity: float, source: str | None) -> Rows[Similar]:
    return Rows(Similar, [Similar(word.word, word.pos, similarity, word.count, source)])


def _pair(
    store: Store, word: str, other: str, pos: str | None, other_pos: str | None
) -> tuple[Headword, Headword]:
    """Where the user leaves it open, the part of speech in which both are commonest."""
    options = [
        {known.pos: known.count for known in reversed(readings(store, typed))} for typed in (word, other)
    ]
    shared = sorted(options[0].keys() & options[1].keys())
    given = pos or other_pos
    if given is not None:
        letter = resolve(store, word if pos else other, given).pos
        common = letter if letter in shared else None
    else:
        common = max(shared, key=lambda letter: options[0][letter] * options[1][letter], default=None)
        if common and any(option[common] < 0.05 * max(option.values()) for option in options):
            common = None
    return resolve(store, word, pos or common), resolve(store, other, other_pos or common)


def _of_uses(store: Store, one: Target, two: Target, wordnet: bool) -> float:
    """The cosine of the two uses' paraphrases, as dense vectors, and of their sentences' topics."""
    if (one.headword, one.context) == (two.headword, two.context):
        return 1.0
    (words, topic), (other_words, other_topic) = (_use(store, target, wordnet) for target in (one, two))
    similarity = (1 - TOPIC_SHARE) * float(words @ other_words) + TOPIC_SHARE * float(topic @ other_topic)
    return min(max(similarity, 0.0), 1.0)


def _use(store: Store, target: Target, wordnet: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    ids, scores, topic = store.binary(
        "queries/thesaurus.use", id=target.headword.head.id, context=target.context, wordnet=wordnet
    )[0]
    words = np.array(scores or [1.0]) ** SHARPNESS @ vectors(
        store, "syntax", ids or [target.headword.head.id]
    )
    return unit(words), np.array(topic or np.zeros(DIMENSIONS))
