"""Compare ctxdb's parser with stock spaCy (no NER, its best batch size) on one core.

    python benchmarks/parser.py CORPUS.jsonl.xz [--words 5000000] [--sample 50000]

ctxdb parses all the words, from empty caches. spaCy is timed on paragraphs drawn evenly from them,
after a pass that fills its caches, and the two parses of those paragraphs are compared.
Times are the process's CPU time, without loading.
"""

import argparse
import json
import lzma
import time
from collections.abc import Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from ctxdb.downloads import spacy_model
from ctxdb.parse.parsed import Parsed
from ctxdb.parse.parser import DEFAULT_MODEL, load_parser
from ctxdb.parse.stock import from_docs, load_pipeline

PARAGRAPHS_A_CALL = 1000

Tokens = dict[tuple[int, int], dict[str, object]]


def read_paragraphs(path: Path, words: int) -> Iterator[str]:
    """From JSON Lines with a "text" field."""
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        for line in lines:
            for paragraph in json.loads(line)["text"].split("\n\n"):
                chunks = paragraph.split()
                yield " ".join(chunks)
                words -= len(chunks)
                if words <= 0:
                    return


def tokens(parsed: Parsed) -> Tokens:
    """Each token's analysis, by its paragraph and place."""
    found, first = {}, 0
    for origin, offset, length in zip(parsed.origins, parsed.offsets, parsed.lengths, strict=True):
        for i in range(first, first + length):
            lexeme, head = parsed.lexemes[parsed.lexeme_ids[i]], parsed.heads[i]
            found[origin, offset + parsed.starts[i]] = {
                "tokens": lexeme.form,
                "tags": (lexeme.tag, lexeme.pos),
                "lemmas": lexeme.lemma,
                "arcs": (
                    head and offset + parsed.starts[first + head - 1],
                    parsed.labels[parsed.label_ids[i]],
                ),
            }
        first += length
    return found


def compare(paragraphs: list[str], sample: list[str], batch_sizes: list[int]) -> None:
    parser, nlp = load_parser(), load_pipeline(DEFAULT_MODEL, spacy_model(DEFAULT_MODEL))
    parser.parse(["Load the compiled code."])
    with threadpool_limits(1):
        start, count = time.process_time(), 0
        for at in range(0, len(paragraphs), PARAGRAPHS_A_CALL):
            count += len(parser.parse(paragraphs[at : at + PARAGRAPHS_A_CALL]).heads)
        rate = count / (time.process_time() - start)
        print(f"ctxdb: {rate:,.0f} tokens/s on {count:,} tokens")

        expected, best = tokens(from_docs(list(nlp.pipe(sample, batch_size=32)))), 0.0
        for size in batch_sizes:
            start = time.process_time()
            stock = sum(map(len, nlp.pipe(sample, batch_size=size))) / (time.process_time() - start)
            print(f"spaCy, batches of {size}: {stock:,.0f} tokens/s")
            best = max(best, stock)
    print(f"ratio: {rate / best:.1f}")
    for what, share in agreement(expected, sample).items():
        print(f"same {what}: {share:.4%} of {len(expected):,}")


def agreement(expected: Tokens, sample: list[str]) -> dict[str, float]:
    """The share of spaCy's tokens on which ctxdb's parser agrees."""
    found = tokens(load_parser().parse(sample))
    return {
        what: sum(found.get(place, {}).get(what) == token[what] for place, token in expected.items())
        / len(expected)
        for what in ("tokens", "tags", "lemmas", "arcs")
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("corpus", type=Path)
    options.add_argument("--words", type=int, default=5_000_000, help="how many words ctxdb parses")
    options.add_argument("--sample", type=int, default=50_000, help="how many words spaCy parses")
    options.add_argument("--batch-sizes", type=int, nargs="+", default=[16, 32, 64, 256])
    given = options.parse_args()
    paragraphs = list(read_paragraphs(given.corpus, given.words))
    step = max(1, sum(paragraph.count(" ") + 1 for paragraph in paragraphs) // given.sample)
    compare(paragraphs, paragraphs[::step], given.batch_sizes)


if __name__ == "__main__":
    main()
