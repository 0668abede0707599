"""Each question through each interface, for frequent, middling and rare words.

An interface is warmed with other words, and is then asked about each word once: no answer comes from
a cache of ctxdb's. The interfaces get the same words, so the first of them, Python, warms the server's pages.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from benchmarks.catalogue import QUESTIONS, Question
from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, Memory, timed
from benchmarks.results import Result
from benchmarks.sample import Case, draw
from benchmarks.scratch import query_text
from benchmarks.web import Client, path_of, serving
from ctxdb import Corpus, CtxdbError, NotFoundError, UsageError
from ctxdb.notes import collect_notes

MEDIAN_MS, P95_MS = 30, 100
Ask = Callable[[Case], bool]  # whether there was an answer


def run(plan: Plan) -> Iterator[Result]:
    if unknown := set(plan.question or ()) - QUESTIONS.keys():
        raise UsageError(f"There is no question {min(unknown)!r}; choose from {', '.join(QUESTIONS)}.")
    with ExitStack() as stack:
        corpus = stack.enter_context(plan.connect())
        bands = draw(corpus, plan.samples + 1, plan.seed)
        warming = [cases.pop() for cases in bands.values()]
        explorer = stack.enter_context(serving(corpus.name))
        for name in plan.question or QUESTIONS:
            question = QUESTIONS[name]
            ways: list[tuple[str, Ask, int]] = [("python", partial(_python, corpus, question), os.getpid())]
            if question.sql:
                ways.append(("sql", partial(_sql, corpus, query_text(question.sql), question), 0))
            if path_of(question.method) in explorer.paths:
                client = stack.enter_context(closing(Client(explorer.port)))
                ways.append(("web", partial(_web, client, question), explorer.pid))
            for interface, ask, pid in ways:
                for case in warming:
                    ask(case)
                for band, cases in bands.items():
                    result = _warm(Result(name, interface, band), ask, cases, pid)
                    if question.quick and interface != "sql":
                        result = result.wanting("value", "<=", MEDIAN_MS).wanting("p95", "<=", P95_MS)
                    yield result
            for band, cases in bands.items() if question.command and plan.commands else ():
                yield _commands(Result(name, "command", band), corpus, question, cases[: plan.commands])


def _warm(result: Result, ask: Ask, cases: Sequence[Case], pid: int) -> Result:
    seconds = []
    with ExitStack() as stack:
        memory = stack.enter_context(Memory(pid, alone=True)) if pid else None
        for case in cases:
            began = time.perf_counter()
            if ask(case):
                seconds.append(time.perf_counter() - began)
    return _summary(result, seconds, len(cases), memory.megabytes if memory else None)


def _commands(result: Result, corpus: Corpus, question: Question, cases: Sequence[Case]) -> Result:
    runs = []
    for case in cases:
        (_, first), *options = question.arguments(case).items()
        flags = [f"--{name}={value}" for name, value in options]
        runs.append(timed(*CTXDB, question.method, *flags, "--corpus", corpus.name, "--", first, check=False))
    seconds = [each.seconds for each in runs if not each.status]
    return _summary(result, seconds, len(runs), max((each.megabytes for each in runs), default=None))


def _summary(result: Result, seconds: list[float], asked: int, megabytes: int | None) -> Result:
    """A refusal is quick, so it is counted and not timed."""
    note = f"{asked - len(seconds)} unanswered" if len(seconds) < asked else None
    return replace(result.timed(seconds), peak_mb=megabytes, note=note)


def _python(corpus: Corpus, question: Question, case: Case) -> bool:
    try:
        with collect_notes():
            getattr(corpus, question.method)(**question.arguments(case))
    except (NotFoundError, UsageError):
        return False
    return True


def _sql(corpus: Corpus, text: str, question: Question, case: Case) -> bool:
    corpus.store.connection.execute(text, question.arguments(case)).fetchall()
    return True


def _web(client: Client, question: Question, case: Case) -> bool:
    status, body = client.get(path_of(question.method), question.arguments(case))
    if status >= 500:
        raise CtxdbError(f"The explorer failed on {question.method} of {case.word!r}: {body[:200]!r}")
    return status == 200
