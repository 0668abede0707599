"""Tiny parsed documents, what a corpus holds, and commands that can be held at a chosen point."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg

INPUTS = Path(__file__).parent / "inputs"
PATIENCE = 120  # seconds; only a fault takes this long
NOUNS = ("bank", "council", "driver", "fee", "tax", "battery", "key")
VERBS = ("charge", "impose", "collect")


def sentence(number):
    """A different sentence for each number; they share words."""
    rows = [
        (NOUNS[number % 7], "NOUN", 2, "nsubj"),
        (VERBS[number % 3], "VERB", 0, "root"),
        (f"kind{number}", "ADJ", 4, "amod"),
        (NOUNS[number // 2 % 7], "NOUN", 2, "obj"),
    ]
    lines = (
        f"{i}\t{w}\t{w}\t{pos}\t_\t_\t{h}\t{label}\t_\t_\n" for i, (w, pos, h, label) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def document(record, *numbers, **fields):
    opening = "# newdoc\n" if record is None else f"# newdoc id = {record}\n"
    described = "".join(f"# meta::{name} = {value}\n" for name, value in fields.items())
    return opening + described + "".join(map(sentence, numbers))


def write(path, *documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(documents), encoding="utf-8")
    return path


def store(corpus, *paths, **options):
    return corpus.ingest(paths, build=False, **options)[0]


def table(corpus, query):
    return sorted(tuple(row.values()) for row in corpus.sql(query))


def numbers(corpus):
    """Of the stored sentences that `sentence` made."""
    return [n for (n,) in table(corpus, r"SELECT substring(text FROM '\d+')::int FROM sentences")]


def names(corpus):
    return [name for (name,) in table(corpus, "SELECT name FROM documents")]


def triples(corpus):
    return table(corpus, "SELECT word, pos, relation, context, context_pos, count FROM triples")


def parses(corpus):
    """Each document's sentences and trees: all that its triples depend on."""
    query = """
        SELECT array_agg(concat_ws(' ', form, lemma, upos, tag, head, label) ORDER BY s.id, position)
        FROM sentences s JOIN parses p ON p.sentence_id = s.id GROUP BY document_id"""
    return table(corpus, query)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


@contextmanager
def running(*arguments, **options):
    """A process that is killed at the end of the block."""
    with subprocess.Popen(list(map(str, arguments)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def command(url, corpus, *arguments):
    """The command line in a process of its own, with batches of a few sentences."""
    program = (
        # A shell's background job ignores Ctrl-C, and so would its children.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from ctxdb import cli; from ctxdb.ingest import batches, workers; "
        "batches.BATCH_CHARACTERS = 100; workers.SCHEDULER_SECONDS = 5; cli.main()"
    )
    return running(
        *(sys.executable, "-c", program, *arguments, "--corpus", corpus.name, "--format", "json"),
        env={**os.environ, "CTXDB_URL": url or ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def ended(process):
    """Its exit status and its messages."""
    _, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err, err
    return process.returncode, err


def at_sentence(corpus, sentence_id, action):
    """Have the server do something when that sentence is stored."""
    corpus.sql(
        f"""CREATE FUNCTION trap() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {action}; RETURN NEW; END $$;
        CREATE TRIGGER trap BEFORE INSERT ON stored_sentences
        FOR EACH ROW WHEN (NEW.id = {sentence_id}) EXECUTE FUNCTION trap()""",
        write=True,
    )


@contextmanager
def holding(corpus, lock):
    """Hold a lock. Yields a function that waits until a process's statement waits for it."""
    with corpus.store.clone() as own:
        connection = own.connection
        connection.execute(f"BEGIN; {lock}")

        def reached(process):
            waiting = (
                "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"
            )
            wait_until(lambda: connection.execute(waiting).rowcount or process.poll() is not None)
            assert process.poll() is None, process.communicate()

        yield reached


def gate(corpus, sentence_id):
    """Within the block, an ingest stops at that sentence, in the middle of its transaction."""
    at_sentence(corpus, sentence_id, "PERFORM pg_advisory_xact_lock(1)")
    return holding(corpus, "SELECT pg_advisory_xact_lock(1)")


def administer(url, statements):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statements)


def leaks(corpus, word):
    """The tables of a corpus, and of the planner's statistics on it, that hold a piece of text."""
    tables = table(corpus, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
    sources = [name for (name,) in tables] + ["(SELECT * FROM pg_stats WHERE schemaname = current_schema)"]
    holding = "SELECT 1 AS found FROM {} t WHERE t::text ILIKE ANY (%s) LIMIT 1"
    patterns = [f"%{word}%", f"%{word.encode().hex()}%"]
    return [source for source in sources if corpus.sql(holding.format(source), [patterns])]
