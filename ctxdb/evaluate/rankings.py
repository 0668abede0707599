"""Ranking the substitutes of gold instances with each of ctxdb's models."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ctxdb.corpus import Corpus
from ctxdb.evaluate.asking import ask_all, in_sentence
from ctxdb.evaluate.gold import Substitution

PAPER_METHODS = ("none", "strict", "similarity")
OPEN_TOP = 10


class Ranking(NamedTuple):
    words: list[str]
    contextualised: bool = True


def models(spaces: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each model's name, and the options of `query` that give it."""
    found: dict[str, dict[str, Any]] = {}
    for space in spaces:
        for weight in ("pmi", "count"):
            for method in PAPER_METHODS:
                name = " ".join(part for part in (method, space, weight) if part not in ("syntax", "pmi"))
                found[name] = {"method": method, "space": space, "weight": weight}
    return found | {
        "blend": {"method": "blend"},
        "blend without WordNet": {"method": "blend", "wordnet": False},
        "neural": {"method": "neural"},
        "neural without the corpus": {"method": "neural", "counts": False},
    }


def unordered(words: Iterable[str]) -> list[str]:
    """An order that owes nothing to the files, for words that a model does not rank."""
    return sorted(words, key=lambda word: hashlib.sha256(word.encode()).digest())


def rank(
    corpus: Corpus,
    name: str,
    options: dict[str, Any],
    instances: Sequence[Substitution],
    *,
    open_task: bool = False,
) -> list[Ranking]:
    def question(each: Substitution) -> tuple[Any, ...]:
        context = (None, None) if options["method"] == "none" else in_sentence(each.tokens, each.target)
        return each.lemma, each.pos, *context, None if open_task else each.candidates

    def ask(own: Corpus, asked: tuple[Any, ...]) -> Ranking | None:
        lemma, pos, sentence, at, candidates = asked
        if not any(map(str.isalnum, lemma)):  # a few of CoInCo's targets are punctuation
            return None
        top = OPEN_TOP if open_task else None
        rows = own.query(lemma, pos=pos, sentence=sentence, at=at, candidates=candidates, top=top, **options)
        return Ranking([row.word for row in rows], any(row.contextualised for row in rows))

    distinct = list(dict.fromkeys(map(question, instances)))
    answers = dict(zip(distinct, ask_all(corpus, name, distinct, ask), strict=True))
    return [
        answers[question(each)]
        or Ranking([] if open_task else unordered(each.candidates), contextualised=False)
        for each in instances
    ]
