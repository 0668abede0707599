"""The questions that are timed, and how each is put for a case."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.sample import Case

Arguments = dict[str, Any]  # of the Python method; the first is the command's argument


class Question(NamedTuple):
    method: str
    arguments: Callable[[Case], Arguments]
    sql: str | None = None  # its file in benchmarks/sql
    quick: bool = False  # it has a target
    command: bool = True


def _word(case: Case) -> Arguments:
    return {"word": case.word, "pos": case.pos}


def _in_context(case: Case) -> Arguments:
    return _word(case) | {"context": case.context}


def _in_sentence(case: Case) -> Arguments:
    return _word(case) | {"sentence": case.sentence, "at": case.at}


BLEND = {"method": "blend"}
QUESTIONS = {
    "query": Question("query", _in_context),
    "query --sentence": Question("query", _in_sentence),
    "query --method blend": Question("query", lambda case: _in_context(case) | BLEND, "query", quick=True),
    "query --sentence --method blend": Question("query", lambda case: _in_sentence(case) | BLEND),
    "similar": Question("similar", _word, "similar", quick=True),
    "sketch": Question("sketch", _word, "sketch", quick=True),
    "examples": Question("examples", _word, "examples", quick=True),
    "senses": Question("senses", _word),
    "phrase": Question("phrase", lambda case: {"phrase": case.phrase}),
    "compositionality": Question("compositionality", lambda case: {"phrase": case.phrase}),
    "disambiguate": Question("disambiguate", lambda case: {"sentence": case.sentence}),
    "keywords": Question("keywords", lambda case: _word(case) | {"where": case.where}),
    "expand": Question("expand", lambda case: {"text": case.phrase}),
    "contextualize": Question("contextualize", _in_context, "contextualize", command=False),
}
