"""`--batch` files as people save them."""

import json
import os
import subprocess
import sys

import pytest

from tests.storing import INPUTS, running

LINE = '{"word": "charge", "obj": "fee", "candidates": ["impose", "café"], "top": 2}'


@pytest.fixture(scope="module")
def asking(new_corpus):
    (corpus := new_corpus()).ingest(INPUTS / "parsed" / "clean.conllu")
    return "query", "--corpus", corpus.name, "--method", "none", "--batch"


def words(line):
    return sorted(row["word"] for row in json.loads(line))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(encoding, asking, run, tmp_path):
    (path := tmp_path / "batch.jsonl").write_bytes(f"{LINE}\r\n\r\n{LINE}".encode(encoding))
    done = run(*asking, path)
    assert done.status == 0
    assert list(map(words, done.out.splitlines())) == [["café", "impose"]] * 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("```json", "one object on each line"),
        (f"[{LINE}]", "one object on each line"),
        ('{"word": "charge", "object": "fee"}', "no key 'object'"),
        ('{"word": "charge", "top": 0}', "`top` cannot be 0"),
        ('{"word": "charge", "top": NaN}', "'top' cannot be"),
        ('{"obj": "fee"}', "word is missing"),
    ],
)
def test_a_bad_line_has_its_own_error(line, said, asking, run):
    done = run(*asking, "-", stdin=f"{line}\n{LINE}\n")
    bad, good = done.out.splitlines()
    assert done.status == 1
    assert said in json.loads(bad)["error"]
    assert words(good) == ["café", "impose"]


def test_an_empty_file_has_no_answers(asking, run):
    assert run(*asking, "-", stdin="") == (0, "", "")


def test_a_pipe_is_answered_line_by_line(asking, url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with running(
        sys.executable, "-m", "ctxdb", *asking, "-", env={**os.environ, "CTXDB_URL": url}, **pipes
    ) as process:
        print(LINE, file=process.stdin, flush=True)
        assert words(process.stdout.readline()) == ["café", "impose"]
