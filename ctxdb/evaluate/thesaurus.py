"""How many of a word's nearest neighbours WordNet holds to be close. It needs no gold files."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from ctxdb import lexicon
from ctxdb.corpus import Corpus
from ctxdb.db.state import asking
from ctxdb.evaluate.asking import ask_all
from ctxdb.evaluate.similarity import MODELS
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT

WORDS = 250  # the commonest of each part of speech
TOP = 10
LINKS = ("hypernym", "hyponym", "similar_to", "also_see", "verb_group")


def run(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    """The default thesaurus uses WordNet, and so is scored without it."""
    wordnet = lexicon.load()
    with asking(corpus.store):
        common = {
            pos: corpus.store.column("queries/words.commonest", pos=pos, top=20 * WORDS) for pos in CONTENT
        }
    words = [
        (word, pos) for pos in CONTENT for word in [w for w in common[pos] if wordnet.senses(w, pos)][:WORDS]
    ]
    if not words:
        note("WordNet has none of this corpus's words, so the thesaurus cannot be scored.")
        return
    close = [_close_words(wordnet, *word) for word in words]
    choose = random.Random(setup.seed).sample

    def ask(options: dict[str, Any], own: Corpus, word: tuple[str, str]) -> list[str]:
        return [row.word for row in own.similar(word[0], pos=word[1], top=TOP, **options)]

    for name in filter(setup.wants, ("random", "cosine", "blend without WordNet")):
        if name == "random":
            answers: list[Any] = [choose(common[pos], min(TOP, len(common[pos]))) for _, pos in words]
        else:
            answers = ask_all(corpus, f"thesaurus, {name}", words, partial(ask, MODELS[name]))
        for k in (1, TOP):
            shares = [
                len(gold.intersection((found or [])[:k])) / k
                for gold, found in zip(close, answers, strict=True)
            ]
            for pos in ("all", *CONTENT):
                if kept := [
                    share for share, word in zip(shares, words, strict=True) if pos in ("all", word[1])
                ]:
                    mean = 100 * sum(kept) / len(kept)
                    yield Score("thesaurus", "all", name, f"precision_at_{k}", mean, len(kept), pos=pos)


def _close_words(wordnet: lexicon.Lexicon, word: str, pos: str) -> set[str]:
    """Synonyms, words one link away, and sisters."""
    synsets = {sense.synset for sense in wordnet.senses(word, pos)}
    parents = {parent for synset in synsets for parent in wordnet.linked(synset, "hypernym", "similar_to")}
    near = {other for synset in synsets for other in wordnet.linked(synset, *LINKS)}
    sisters = {other for parent in parents for other in wordnet.linked(parent, "hyponym", "similar_to")}
    return {
        lemma.lower() for synset in synsets | near | sisters for lemma in wordnet.synset(synset).lemmas
    } - {word}
