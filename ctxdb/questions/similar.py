"""Words like a word, and how alike two words, or two uses, are."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from ctxdb.arrays import Floats, unit
from ctxdb.core import sparse
from ctxdb.core.alike import likeness
from ctxdb.core.context import PANEL
from ctxdb.core.dense import vectors
from ctxdb.core.headword import Headword, Other, Typed, readings, resolve
from ctxdb.core.locator import At, Sentence
from ctxdb.core.parsing import language_in
from ctxdb.core.part import Part, Where
from ctxdb.core.profile import Profile, for_blend, profile_of, profiled
from ctxdb.core.selection import Sense
from ctxdb.core.target import Target, find_target, narrowed
from ctxdb.core.words import OtherPos, Pos, vocabulary, word_named
from ctxdb.db.state import DIMENSIONS, built, question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.questions.query.counted import WordNet, nothing_like
from ctxdb.questions.query.methods import chosen_method
from ctxdb.questions.query.tally import phrase_named
from ctxdb.rows import Rows
from ctxdb.substitutes.gap import Encoders

SHARPNESS = 2  # a use's paraphrases count by their scores to this power
ENCODERS_SHARE = 0.5  # of two uses' similarity by `neural`; the rest is blend's
TOPIC_SHARE = 0.2  # of two uses' similarity; the rest is their paraphrases'


@dataclass(frozen=True)
class Similar:
    word: str
    pos: str
    similarity: float  # from 0 to 1
    count: int  # its frequency
    source: str | None  # what vouches for it: "corpus", "wordnet", "both" or "encoder"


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
    method: Annotated[
        Literal["neural", "blend", "cosine"] | None,
        About("The default is blend for words and neural for two uses; cosine is the paper's similarity."),
    ] = None,
    wordnet: WordNet = True,
    top: Top = 10,
) -> Rows[Similar]:
    """The words most like a word, or how alike two words or two uses are.

    With two sentences, the word's use in the first is compared to its use, or the other's, in the second.
    A part holds for both words, and a sense for the first.
    """
    if any(option is not None for option in (sentence, other_sentence, at, other_at)):
        if sentence is None or other_sentence is None or method == "cosine":
            raise UsageError(
                "Comparing two uses takes both --sentence and --other-sentence, and neural or blend. "
                "For the words like one use, try `ctxdb query WORD --sentence TEXT`."
            )
        neural = method != "blend" and chosen_method(store, "neural" if method else None) == "neural"
        one = find_target(
            store, word, pos=pos, sentence=sentence, at=at, where=where, sense=sense, beyond=neural
        )
        other_pos = other_pos or (None if other else pos)
        two = find_target(
            store,
            other or word,
            pos=other_pos,
            sentence=other_sentence,
            at=other_at,
            where=where,
            beyond=neural,
        )
        if not (neural and one.use and two.use):
            return _row(two, _of_uses(store, one, two, wordnet), "corpus")
        encoded = min(max(likeness(Encoders.of(language_in(store)), one.use, two.use), 0), 1)
        if not (one.headword.count and two.headword.count):
            return _row(two, round(encoded, 6), "encoder")
        mixed = ENCODERS_SHARE * encoded + (1 - ENCODERS_SHARE) * _of_uses(store, one, two, wordnet)
        return _row(two, round(mixed, 6), "corpus")  # rounded, so that a use and itself give exactly 1
    if method == "neural":
        raise UsageError("The method neural compares two uses: give --sentence and --other-sentence.")
    if other is not None:
        first, second = (
            Target(each, [], uses=each.phrase) for each in _pair(store, word, other, pos, other_pos)
        )
        one, two = narrowed(store, first, where, sense), narrowed(store, second, where, None)
        if one.headword == two.headword and sense is None:
            return _row(two, 1.0, "corpus")
        if method == "cosine":
            return _row(two, _cosine(store, one, two), "corpus")
        return _row(two, *_blended(store, one, two, wordnet))
    target = find_target(store, word, pos=pos, where=where, sense=sense)
    rows = _by_cosine(store, target, top) if method == "cosine" else _by_blend(store, target, top, wordnet)
    if not rows:
        note(nothing_like(target))
    return Rows(Similar, [_recounted(store, row, target.part) for row in rows])


def _row(target: Target, similarity: float, source: str | None) -> Rows[Similar]:
    word = target.headword
    count = word.count if target.uses is None else len(target.uses)
    return Rows(Similar, [Similar(word.word, word.pos, similarity, count, source)])


def _by_blend(store: Store, target: Target, top: int, wordnet: bool) -> list[Similar]:
    described = for_blend(store, target, wordnet=wordnet)
    return store.rows(Similar, "queries/thesaurus.blend", **described, top=top, wordnet=wordnet)


def _by_cosine(store: Store, target: Target, top: int) -> list[Similar]:
    word = target.headword
    if (profile := profile_of(store, target)) is None:
        return store.rows(Similar, "queries/thesaurus.cosine", id=word.head.id, pos=word.pos, top=top)
    # The estimates that choose whose cosines are worked out are rough, so they choose several times as many.
    found = sparse.neighbours(store, profile.cut, profile.wanted, max(sparse.EXACT, 4 * top))
    ids, cosines = found.ids[found.exact][:top].tolist(), found.cosines[found.exact][:top].tolist()
    known = map(vocabulary(store, ids).__getitem__, ids)
    return [
        Similar(each.word, each.pos, cosine, each.count, "corpus")
        for each, cosine in zip(known, cosines, strict=True)
    ]


def _recounted(store: Store, row: Similar, part: Part | None) -> Similar:
    """With the number of lines that it leads to, where the built tables have another."""
    if phrase := phrase_named(store, row.word, row.pos):
        return replace(row, count=len(phrase.uses(store).within(part)))
    if part is not None and (known := word_named(store, row.word, row.pos)):
        return replace(row, count=int(part.frequencies[known.id]))
    return row


def _profiles(store: Store, *targets: Target) -> list[Profile]:
    """Also of a whole word, so that it compares with a target that has one."""
    return [
        profile_of(store, each) or profiled(store, each.headword, each.headword.uses(store), None)
        for each in targets
    ]


def _cosine(store: Store, one: Target, two: Target) -> float:
    if one.uses is not None or two.uses is not None:
        return Profile.cosine(*_profiles(store, one, two))
    ids = {"id": one.headword.head.id, "other": two.headword.head.id}
    return store.value("queries/thesaurus.cosine_pair", **built(store).settings, **ids)


def _blended(store: Store, one: Target, two: Target, wordnet: bool) -> tuple[float, str | None]:
    """The mean of the two directions, and what vouches for the pair."""
    stored = one.uses is None and two.uses is None
    profiles = [None, None] if stored else _profiles(store, two, one)
    found = []
    for target, other, profile in zip((one, two), (two.headword, one.headword), profiles, strict=True):
        described = for_blend(
            store, target, wordnet=wordnet, others={other.word: profile} if profile else None
        )
        asked = {"other": other.word, "other_pos": other.pos, "wordnet": wordnet}
        found += store.binary("queries/thesaurus.blend_pair", **described, **asked)
    scores, sources = zip(*found, strict=True)
    return sum(scores) / 2, max(filter(None, sources), default=None)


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


def _use(store: Store, target: Target, wordnet: bool) -> tuple[Floats, Floats]:
    asked = {**for_blend(store, target, wordnet=wordnet), "context": target.context, "wordnet": wordnet}
    ids, scores, topic = store.binary("queries/thesaurus.use", **asked)[0]
    if ids:
        words = np.array(scores) ** SHARPNESS @ vectors(store, "syntax", ids)
    elif profile := profile_of(store, target):
        words = profile.vectors["syntax"]
    else:
        words = vectors(store, "syntax", [target.headword.head.id])[0]
    return unit(words), np.array(topic or np.zeros(DIMENSIONS))
