"""The whole `ctxdb ingest --no-build` command beside stock spaCy's parsing alone, on the same cores."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from threading import Barrier

from benchmarks.plan import Plan
from benchmarks.results import Result
from benchmarks.scratch import command, documents, scratch_corpus, scratch_folder, write_documents
from ctxdb.downloads import spacy_model
from ctxdb.parse.parser import DEFAULT_MODEL
from ctxdb.read.cleaning import paragraphs

BATCH_SIZES = (32, 128)
AGREEMENT = {"tags": 99.9, "lemmas": 99.9, "arcs": 99.8}  # per cent


def run(plan: Plan) -> Iterator[Result]:
    sample = _sample(plan)
    rates, shares, compared = _spacy(sample, plan.cores)  # first, so that downloads and compiling are done
    with scratch_folder() as folder, scratch_corpus() as corpus:
        whole = plan.text and not plan.words
        files = plan.text if whole else [write_documents(folder / "text.jsonl", documents(plan))]
        ingest, row = command(corpus, "ingest", *files or (), "--no-build", "--workers", plan.cores)
    size = max(rates, key=rates.__getitem__)
    note = (
        f"{ingest.seconds:.1f} s; spaCy without NER or loading, on {compared:,} tokens, in batches of {size}"
    )
    rate = row["tokens"] / ingest.seconds
    result = Result(
        "ingest --no-build", n=row["tokens"], value=rate, unit="tokens/s", peak_mb=ingest.megabytes, note=note
    )
    yield result.beside("spaCy", rates[size]).wanting("ratio", ">=", 6)
    for what, least in AGREEMENT.items():
        differing = f"{round((1 - shares[what]) * compared):,} differ"
        result = Result(f"same {what}", n=compared, value=100 * shares[what], unit="%", note=differing)
        yield result.wanting("value", ">=", least)


def _sample(plan: Plan) -> list[str]:
    share = plan.spacy_words / sum(len(text.split()) for text in documents(plan))
    chance = random.Random(plan.seed).random
    return [
        " ".join(each.split()) for text in documents(plan) for each in paragraphs(text) if chance() < share
    ]


def _spacy(sample: list[str], cores: int) -> tuple[dict[int, float], dict[str, float], int]:
    """Tokens a second for each batch size, the agreement with ctxdb's parser, and the number of tokens."""
    context = get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:
        barrier = manager.Barrier(cores)
        found = list(pool.map(_parse, [sample[core::cores] for core in range(cores)], [barrier] * cores))
    compared = sum(count for _, _, count in found)
    rates = {size: sum(each[size] for each, _, _ in found) for size in BATCH_SIZES}
    shares = {what: sum(each[what] * count for _, each, count in found) / compared for what in AGREEMENT}
    return rates, shares, compared


def _parse(sample: list[str], barrier: Barrier) -> tuple[dict[int, float], dict[str, float], int]:
    """One core's share. An untimed pass fills spaCy's caches."""
    from threadpoolctl import threadpool_limits

    from benchmarks.parser import agreement, tokens
    from ctxdb.parse.stock import from_docs, load_pipeline

    try:
        nlp, rates = load_pipeline(DEFAULT_MODEL, spacy_model(DEFAULT_MODEL)), {}
        with threadpool_limits(1):
            expected = tokens(from_docs(list(nlp.pipe(sample, batch_size=BATCH_SIZES[0]))))
            for size in BATCH_SIZES:
                barrier.wait()
                began = time.perf_counter()
                rates[size] = sum(map(len, nlp.pipe(sample, batch_size=size))) / (time.perf_counter() - began)
        barrier.wait()
    except Exception:
        barrier.abort()  # or the other cores would wait for ever
        raise
    return rates, agreement(expected, sample), len(expected)
