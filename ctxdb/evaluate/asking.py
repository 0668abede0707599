"""Putting many questions to a corpus, on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TypeVar

from ctxdb.core.parsing import language_in
from ctxdb.corpus import Corpus
from ctxdb.db.state import asking
from ctxdb.errors import DownloadError, NotFoundError, UsageError
from ctxdb.evaluate.task import Setup
from ctxdb.notes import collect_notes, note
from ctxdb.progress import progress
from ctxdb.substitutes.gap import Encoders

Item = TypeVar("Item")
Answer = TypeVar("Answer")
MOST_CONNECTIONS = 8
CHUNK = 25


def ask_all(
    corpus: Corpus, title: str, items: Sequence[Item], ask: Callable[[Corpus, Item], Answer]
) -> list[Answer | None]:
    """The answer for each item, in order; None where the corpus lacks the word."""
    size = min((os.cpu_count() or 1) + 1, MOST_CONNECTIONS)  # one more, as Python and the server take turns
    idle: SimpleQueue[Corpus] = SimpleQueue()

    def answer(own: Corpus, item: Item) -> Answer | None:
        try:
            return ask(own, item)
        except NotFoundError:
            return None

    def answer_chunk(first: int) -> list[Answer | None]:
        own = idle.get()
        try:
            with collect_notes(), asking(own.store):
                return [answer(own, item) for item in items[first : first + CHUNK]]
        finally:
            idle.put(own)

    answers: list[Answer | None] = []
    with ExitStack() as stack:
        for _ in range(size):
            idle.put(stack.enter_context(Corpus(corpus.store.clone())))
        report = stack.enter_context(progress(title, len(items)))
        pool = ThreadPoolExecutor(size)
        stack.callback(pool.shutdown, cancel_futures=True)
        for chunk in pool.map(answer_chunk, range(0, len(items), CHUNK)):
            answers += chunk
            report(len(answers), f"{len(answers):,} of {len(items):,}")
    return answers


def has_encoders(corpus: Corpus, setup: Setup) -> bool:
    """A question falls back on `blend` without them, and a score must never pass for another method's."""
    try:
        with asking(corpus.store):
            language = language_in(corpus.store)
        if language.substitution is None:
            raise UsageError(f"The encoders know only English, which corpus {corpus.name!r} is not in.")
        Encoders.of(language)
    except (DownloadError, UsageError) as error:
        if setup.methods:
            raise
        note(f"{error} The method neural is left out.")
        return False
    return True


def in_sentence(tokens: Sequence[str], index: int) -> tuple[str, int]:
    """A tokenised sentence as a user would give it: its text, and the offset of one token."""
    return " ".join(tokens), sum(len(token) + 1 for token in tokens[:index])
