"""Corpora and files that last as long as one part does, and the benchmark's own SQL."""

import json
import lzma
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.plan import Plan
from benchmarks.processes import CTXDB, Run, timed
from ctxdb import Corpus, UsageError, connect


def query_text(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def scratch_corpus() -> Iterator[Corpus]:
    with connect(corpus=f"benchmark_{uuid.uuid4().hex[:8]}") as corpus:
        corpus.store.corpora()  # the server starts now, and not within a timing
        try:
            yield corpus
        finally:
            if corpus.name in corpus.store.corpora():
                corpus.remove(everything=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="ctxdb-benchmark-") as folder:
        yield Path(folder)


def command(corpus: Corpus, *arguments: object) -> tuple[Run, dict[str, Any]]:
    """A whole command on a corpus, and the first row of its result."""
    run = timed(*CTXDB, *arguments, "--corpus", corpus.name, "--format", "json")
    return run, json.loads(run.out)[0]


def documents(plan: Plan) -> Iterator[str]:
    """The texts of --text, until there are --words words."""
    if not plan.text:
        raise UsageError("This part needs --text FILE.")
    words = 0
    for path in plan.text:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
            for line in filter(bytes.strip, lines):
                yield (text := json.loads(line)["text"])
                words += len(text.split())
                if plan.words and words >= plan.words:
                    return


def write_documents(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    return path
