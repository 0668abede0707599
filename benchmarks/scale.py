"""Ingesting and building a text, beside every tenth document of it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.plan import Plan
from benchmarks.processes import Run
from benchmarks.results import Result
from benchmarks.scratch import command, documents, scratch_corpus, scratch_folder, write_documents


def run(plan: Plan) -> Iterator[Result]:
    with scratch_folder() as folder:
        tenth = write_documents(folder / "tenth.jsonl", islice(documents(plan), 0, None, 10))
        small, few = _costs(tenth)
        large, many = _costs(write_documents(folder / "whole.jsonl", documents(plan)))
    peer, growth = f"{few:,} tokens", many / few
    for name, costs in large.items():
        result = Result(name, n=many, value=costs.seconds, unit="s", note=f"{growth:.1f} times the text")
        yield result.beside(peer, small[name].seconds).wanting("ratio", "<=", 1.2 * growth)
        result = Result(f"{name}, memory", n=many, value=costs.megabytes, unit="MB")
        yield result.beside(peer, small[name].megabytes)


def _costs(file: Path) -> tuple[dict[str, Run], int]:
    with scratch_corpus() as corpus:
        ingest, row = command(corpus, "ingest", file, "--no-build")
        build, _ = command(corpus, "build")
    return {"ingest --no-build": ingest, "build": build}, row["tokens"]
