"""Which of WordNet's senses a word has in a text."""

from dataclasses import dataclass

import numpy as np

from ctxdb import lexicon
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.lexicon import Sense
from ctxdb.meaning.passage import Passage, read_passage
from ctxdb.meaning.words import check_choice, check_top, pos_letter
from ctxdb.meaning.wsd.choice import chosen_mention
from ctxdb.meaning.wsd.mentions import Mention, content_words, given_offsets, written
from ctxdb.meaning.wsd.model import METHODS, Model
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT, POS_NAMES
from ctxdb.rows import Rows


@dataclass(frozen=True)
class WordSense:
    token: str
    start: int  # the token's character offset in the text as it was given
    lemma: str
    pos: str
    sense_key: str
    synset: str
    words: list[str]  # of the synset
    gloss: str
    probability: float


@question
def disambiguate(
    store: Store,
    /,
    sentence: str,
    *,
    word: str | None = None,
    at: int | None = None,
    pos: str | None = None,
    method: str = "combined",
    prior: bool = True,
    top: int | None = None,
) -> Rows[WordSense]:
    """The WordNet sense of each content word of `sentence`, which may be a longer text.

    With `word` (in any inflection, or several words) or `at` (a character offset): all the senses of that
    word, best first, or the `top` best. Otherwise `top` is the number of senses for each word, and `pos`
    keeps one part of speech. `method` is "combined", "topic", "paraphrase" or "first".
    `prior=False` leaves out how common WordNet says each sense is.
    """
    passage = read_passage(store, sentence)
    return disambiguate_passage(
        store, passage, word=word, at=at, pos=pos, method=method, prior=prior, top=top
    )


@question
def disambiguate_passage(
    store: Store,
    /,
    passage: Passage,
    *,
    word: str | None = None,
    at: int | None = None,
    pos: str | None = None,
    method: str = "combined",
    prior: bool = True,
    top: int | None = None,
) -> Rows[WordSense]:
    """`disambiguate` for a text that is already parsed."""
    letter = _checked(pos, method, prior, top)
    every_word = word is None and at is None
    if every_word:
        wanted = [mention for mention in content_words(passage) if letter in (None, mention.pos)]
        if not wanted:
            note(f"The text has no {POS_NAMES[letter] if letter else 'content word'} that WordNet knows.")
    else:
        wanted = [chosen_mention(passage, word, at, letter)]
    model = Model(store, passage)
    rows, undecided = Rows(WordSense), []
    starts = given_offsets(passage, [mention.places[0] for mention in wanted])
    for mention, start in zip(wanted, starts, strict=True):
        probabilities = model.probabilities(mention, method, prior=prior)
        if probabilities is None:
            undecided.append(mention.lemma)
            continue
        for place in np.argsort(-probabilities, kind="stable")[: top or (1 if every_word else None)]:
            rows.append(_row(passage, mention, start, mention.senses[place], float(probabilities[place])))
    if undecided:
        note(
            f"`paraphrase` abstains on {', '.join(list(dict.fromkeys(undecided))[:10])}: a sense has no "
            "paraphrase, or the corpus has too few uses. Leave out --no-prior, or use another method."
        )
    return rows


def _checked(pos: str | None, method: str, prior: bool, top: int | None) -> str | None:
    check_choice("method", method, METHODS)
    check_top(top)
    if method == "first" and not prior:
        raise UsageError("--method first is the prior and nothing else. Leave out --no-prior.")
    letter = pos_letter(pos)
    if letter not in (None, *CONTENT):
        raise UsageError(f"--pos cannot be {pos!r}: WordNet has only n, v, a and r.")
    return letter


def _row(passage: Passage, mention: Mention, start: int, sense: Sense, probability: float) -> WordSense:
    synset = lexicon.load().synset(sense.synset)
    return WordSense(
        token=written(passage, mention.places),
        start=start,
        lemma=sense.lemma,
        pos=sense.pos,
        sense_key=sense.key,
        synset=synset.name,
        words=list(synset.lemmas),
        gloss=synset.gloss,
        probability=probability,
    )
