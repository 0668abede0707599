"""A full build beside gensim's skip-gram, and adding 1% more documents beside that build.

The scratch corpus is a copy of --corpus's stored parses, so only that 1% is parsed.
"""

import math
import random
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from psycopg import sql

from benchmarks.plan import Plan
from benchmarks.processes import apart
from benchmarks.results import Result
from benchmarks.scratch import command, query_text, scratch_corpus, scratch_folder, write_documents
from ctxdb import Corpus, UsageError
from ctxdb.db.schema import prepare

ADDED = 0.01


def run(plan: Plan) -> Iterator[Result]:
    if not find_spec("gensim"):
        raise UsageError("This part needs gensim: `pip install gensim`.")
    with plan.connect() as source, scratch_corpus() as corpus, scratch_folder() as folder:
        added = write_documents(folder / "added.jsonl", _copy(source, corpus, plan))
        build, status = command(corpus, "build")
        tokens = status["tokens"]
        seconds, sampled = _gensim(corpus, folder / "tokens.txt", plan)
        note = f"gensim took {seconds:.1f} s on {sampled:,} tokens, scaled" if sampled < tokens else None
        result = Result("build", n=tokens, value=build.seconds, unit="s", peak_mb=build.megabytes, note=note)
        yield result.beside("gensim skip-gram", seconds * tokens / sampled).wanting("ratio", "<=", 1 / 2)

        adding, row = command(corpus, "ingest", added)
        result = Result(
            "add 1% of documents", n=row["tokens"], value=adding.seconds, unit="s", peak_mb=adding.megabytes
        )
        yield result.beside("the full build", build.seconds).wanting("ratio", "<=", 1 / 3)
        if plan.verify:
            extended = corpus.sql(query_text("digest"))[0]
            command(corpus, "build", "--full")
            full = corpus.sql(query_text("digest"))[0]
            same = extended.counts == full.counts and math.isclose(
                extended.weights, full.weights, rel_tol=1e-7
            )
            yield replace(Result("same triples and weights", n=full.triples), peer="a full build", met=same)


def _copy(source: Corpus, corpus: Corpus, plan: Plan) -> list[str]:
    """Copy all but 1% of the chosen documents; return the texts of that 1%."""
    ids = [row.id for row in source.sql(query_text("documents"))]
    if len(ids) < 2:
        raise UsageError(f"Corpus {source.name!r} has too few documents to hold some back.")
    ids = random.Random(plan.seed).sample(ids, max(2, round(plan.share * len(ids))))
    held = math.ceil(ADDED * len(ids))
    with corpus.store.writing():
        prepare(corpus.store)
        names = {"source": sql.Identifier(source.name), "kept": sql.Literal(ids[held:])}
        corpus.store.connection.execute(sql.SQL(query_text("copy")).format(**names))
    return [row.text for row in source.sql(query_text("texts"), {"ids": ids[:held]})]


def _gensim(corpus: Corpus, path: Path, plan: Plan) -> tuple[float, int]:
    """Its seconds and its tokens. A sample has a smaller vocabulary, so scaling up favours gensim."""
    tokens, values = 0, {"share": plan.gensim_share, "seed": plan.seed}
    with path.open("w", encoding="utf-8") as file, corpus.store.connection.cursor() as cursor:
        for line, length in cursor.stream(query_text("tokens"), values):
            file.write(f"{line}\n")
            tokens += length
    return apart(_skip_gram, str(path), plan.cores), tokens


def _skip_gram(path: str, cores: int) -> float:
    from gensim.models import Word2Vec

    began = time.perf_counter()
    Word2Vec(corpus_file=path, sg=1, workers=cores)
    return time.perf_counter() - began
