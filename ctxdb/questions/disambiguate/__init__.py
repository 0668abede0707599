"""Which of WordNet's senses a word has in a text."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ctxdb import lexicon
from ctxdb.core.passage import Passage, read_passage
from ctxdb.core.words import pos_letter
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.lexicon import Sense
from ctxdb.notes import note
from ctxdb.parameters import About, command
from ctxdb.parse.words import CONTENT, POS_NAMES
from ctxdb.questions.disambiguate.choice import chosen_mention
from ctxdb.questions.disambiguate.mentions import Mention, content_words
from ctxdb.questions.disambiguate.model import Method, Model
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


@command(
    'disambiguate "She sat on the bank of the river and cast her line."',
    'disambiguate "He gave the idea up." --word "give up" --top 3',
    "disambiguate --batch sentences.jsonl",
)
@question
def disambiguate(
    store: Store,
    /,
    sentence: Annotated[str, About("Or several; the others count as topic.", "SENTENCE")],
    *,
    word: Annotated[
        str | None, About("Rank this word's senses. Any inflection; may be several words.", "WORD")
    ] = None,
    at: Annotated[int | None, About("The word's character offset, from 0.", "OFFSET")] = None,
    pos: Annotated[
        str | None, About("The word's part of speech; without a word, only these.", "n|v|a|r")
    ] = None,
    method: Annotated[
        Method, About("All the evidence, the text's topic, the paper's method, or WordNet's first sense.")
    ] = "combined",
    prior: Annotated[bool, About("Use how common WordNet says each sense is.")] = True,
    top: Annotated[int | None, About("How many senses for each word.", "N", least=1)] = None,
) -> Rows[WordSense]:
    """The WordNet sense of each content word of a sentence.

    With a word or an offset, all the senses of that word, best first.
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
    letter = _checked(pos, method, prior)
    every_word = word is None and at is None
    if every_word:
        wanted = [mention for mention in content_words(passage) if letter in (None, mention.pos)]
        if not wanted:
            note(f"The text has no {POS_NAMES[letter] if letter else 'content word'} that WordNet knows.")
    else:
        wanted = [chosen_mention(passage, word, at, letter)]
    model = Model(store, passage)
    rows, undecided = Rows(WordSense), []
    for mention in wanted:
        probabilities = model.probabilities(mention, method, prior=prior)
        if probabilities is None:
            undecided.append(mention.lemma)
            continue
        for place in np.argsort(-probabilities, kind="stable")[: top or (1 if every_word else None)]:
            rows.append(_row(passage, mention, mention.senses[place], float(probabilities[place])))
    if undecided:
        note(
            f"`paraphrase` abstains on {', '.join(list(dict.fromkeys(undecided))[:10])}: a sense has no "
            "paraphrase, or the corpus has too few uses. Leave out --no-prior, or use another method."
        )
    return rows


def _checked(pos: str | None, method: str, prior: bool) -> str | None:
    if method == "first" and not prior:
        raise UsageError("`--method first` is the prior and nothing else. Leave out --no-prior.")
    letter = pos_letter(pos)
    if letter not in (None, *CONTENT):
        raise UsageError(f"--pos cannot be {pos!r}: WordNet has only n, v, a and r.")
    return letter


def _row(passage: Passage, mention: Mention, sense: Sense, probability: float) -> WordSense:
    synset = lexicon.load().synset(sense.synset)
    return WordSense(
        token=passage.written(mention.places),
        start=passage.offset_of(mention.places[0]),
        lemma=sense.lemma,
        pos=sense.pos,
        sense_key=sense.key,
        synset=synset.name,
        words=list(synset.lemmas),
        gloss=synset.gloss,
        probability=probability,
    )
