import bz2
import gzip
import io
import json
import lzma
import random
import sys
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.errors import UsageError
from ctxdb.read import KINDS, Document, Problem, ReadOptions, find_files, limits, read_file, read_stream

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def test_every_text_file_gives_the_clean_text(read, inputs, clean):
    found = read(inputs / "text")
    assert [document.paragraphs for document in found.documents] == [clean] * 11
    assert not found.problems


def test_a_picture_is_not_text(read, inputs):
    found = read(inputs / "bad/picture.txt")
    assert not found.documents
    assert "not text" in found.problems[0].message


def test_a_folder_as_it_is(read, tmp_path):
    root = tmp_path / "reports"
    for name in (
        "b.txt",
        "2020/a.txt",
        "NOTES",
        ".git/x.txt",
        "~$b.docx",
        "__MACOSX/b.txt",
        "c.png",
        "d.log",
    ):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("Some text.")
    (root / "program").write_bytes(bytes(range(256)))
    (root / "2020/loop").symlink_to(root, target_is_directory=True)
    found = read(root, root / "b.txt", root / "d.log", tmp_path / "missing.txt")
    assert [document.name for document in found.documents] == ["2020/a.txt", "NOTES", "b.txt", "d.log"]
    assert found.documents[0].metadata == {"folder": "reports/2020", "file": "a.txt"}
    assert [ignored.suffix for ignored in found.ignored] == [".png", ""]
    assert [problem.source for problem in found.problems] == [str(tmp_path / "missing.txt")]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("bz2", bz2), ("zst", zstd)])
def test_compressed(saved, inputs, clean, suffix, module):
    packed = module.compress((inputs / "records/clean.csv").read_bytes())
    assert saved(f"a.csv.{suffix}", packed).paragraphs == clean


def test_archives_inside_archives(saved, zipped, inputs, clean):
    inner = zipped(
        {"x/a.txt.gz": (inputs / "text/clean.txt.gz").read_bytes(), "x/._a.txt": "x", "b.png": "x"}
    )
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, content in {"./bad.pdf": b"no PDF", "./in.zip": inner}.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    found = saved("all.tgz", data.getvalue())
    assert found.paragraphs == clean
    assert found.documents[0].source.endswith("all.tgz/in.zip/x/a.txt.gz")
    assert [problem.source.rpartition("/")[2] for problem in found.problems] == ["bad.pdf"]
    assert len(found.ignored) == 1


def test_a_download_cut_short_keeps_the_records_before_the_cut(saved):
    packed = gzip.compress("".join(f'{{"text": "Record {n**3}."}}\n' for n in range(500)).encode())
    found = saved("cut.jsonl.gz", packed[: len(packed) // 2])
    assert found.paragraphs[:200] == [f"Record {n**3}." for n in range(200)]
    assert "cut short" in found.problems[0].message


def test_progress_adds_up_to_the_size(inputs):
    for file in find_files([inputs / "text", inputs / "bad"]):
        steps = []
        list(read_file(file, ReadOptions(), steps.append))
        assert sum(steps) == file.size


def test_progress_moves_through_a_zip_file(tmp_path, zipped):
    texts = {f"{n}.txt": " ".join(random.Random(n).choices("abcdefgh", k=600_000)) for n in range(4)}
    (tmp_path / "a.zip").write_bytes(zipped(texts))
    (file,) = find_files([tmp_path / "a.zip"])
    steps = []
    items = read_file(file, ReadOptions(), steps.append)
    assert next(items).name == "a.zip/0.txt"
    assert sum(steps) < file.size
    assert (len(list(items)), sum(steps)) == (3, file.size)


def test_other_office_documents_are_refused(saved, zipped):
    found = saved("a.odp", zipped({"mimetype": "application/x"}))
    assert not found.documents
    assert "Save it as .docx" in found.problems[0].message


class Pipe(io.RawIOBase):
    def __init__(self, data):
        self.data = io.BytesIO(data)

    def read(self, size=-1):
        return self.data.read(min(size, 7))


@pytest.mark.parametrize(
    ("name", "records"),
    [
        ("records/clean.jsonl", ["0", "1", "2"]),
        ("text/clean.txt.gz", [None]),
        ("parsed/joined-with-cat.conllu", [None]),
        ("parsed/loose-blank-lines-crlf.conllu", [None]),
        ("odd/hashtags-and-glue.vert", ["a", "b"]),
    ],
)
def test_standard_input_is_told_by_its_start(read, inputs, name, records):
    found = list(read_stream(Pipe((inputs / name).read_bytes()), ReadOptions()))
    assert [(item.source, item.record) for item in found] == [("-", record) for record in records]
    assert [(d.paragraphs, d.sentences) for d in found] == [
        (d.paragraphs, d.sentences) for d in read(inputs / name).documents
    ]


@pytest.mark.parametrize("options", [{"encoding": "klingon"}, {"encoding": "base64"}, {"kind": "troff"}])
def test_wrong_options(saved, options):
    with pytest.raises(UsageError):
        saved("a.txt", "Text.", **options)


def test_an_empty_file_is_noted(saved):
    assert saved("empty.txt", "").notes == ["empty.txt holds no text."]


def test_megabytes_on_one_line(saved):
    text = "The café charges a fee. " * 200_000 + "x" * 10_000
    assert saved("long.txt", text).paragraphs == [text]


def test_a_very_long_text_is_cut_between_paragraphs(saved, monkeypatch, clean):
    monkeypatch.setattr(limits, "PART_CHARACTERS", 200)
    found = saved("book.txt", "\n\n".join(clean))
    assert found.paragraphs == clean
    assert [document.record for document in found.documents] == ["", "#part 2"]


def test_past_the_limits(saved, zipped, monkeypatch):
    assert "limit" in saved("a.txt", "x" * (limits.TOKEN + 1)).problems[0].message
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    for name, packed in [("a.gz", gzip.compress(b"a\n" * 10**6)), ("a.zip", zipped({"a": b"a\n" * 10**6}))]:
        found = saved(name, packed)
        assert not found.documents
        assert "unpacks to more than" in found.problems[0].message
    monkeypatch.setattr(limits, "RECORD", 50)
    found = saved("a.jsonl", f'{{"text": "{"long " * 50}"}}\n{{"text": "Short."}}\n')
    assert (found.lines, found.paragraphs) == ([1], ["Short."])


PIECES = [
    *'\t\n",;{}[]:#_=01 \0\\',
    "text",
    '"text"',
    "\\u0000",
    "\\ud800",
    "NaN",
    "<doc id=",
    ">",
    "é",
    "a b c d",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.sampled_from(KINDS), st.binary() | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
def test_any_bytes_give_storable_documents_or_problems(kind, data):
    for item in read_stream(io.BytesIO(data), ReadOptions(kind=kind)):
        assert isinstance(item, Document | Problem)
        stored = json.dumps(getattr(item, "__dict__", item), ensure_ascii=False, allow_nan=False).encode()
        assert b"\\u0000" not in stored.replace(b"\\\\", b"")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", "# It adds up the fees.\n"),
        ("a.txt", "for (i = 0; i < n; i++) {\n    total += fee[i];\n}\n" * 9),
        ("a.dat", "0.25 17 3.5e-3 north\n" * 30),
        ("a.log", "2024-01-02 09:30:00,123 INFO [db.pool] GET /fees?id=7 200\n" * 9),
        ("a.txt", "VGhlIGNvdW5jaWwgcmFpc2VkIHRoZSBmZWUu0\n" * 9),
    ],
    ids=["program", "listing", "figures", "log", "base64"],
)
def test_what_is_not_prose_is_refused_unless_it_is_called_text(saved, name, content):
    found = saved(name, content)
    assert not found.documents
    assert "not prose" in found.problems[0].message
    assert saved(name, content, kind="text").documents


@pytest.mark.parametrize(
    ("name", "paragraphs"),
    [
        ("aria.html", ["Fees rise", "The council raised the parking fee on Monday."]),
        (
            "script_word.md",
            ["Fees", "Load it with", "The shop raised its prices.", "The bank charged a fee."],
        ),
        ("sup.html", ["The council raised the fee on Monday. Traders left."]),
        ("latin2.html", ["The mayor of Łódź met the rząd on Monday"]),
        ("markup_in_field.jsonl", ["The bank charged a fee.", "I paid & left. It's over."]),
        ("gut.txt", ["The bank charged a fee, and she was very cross"]),
        ("sub.srt", ["I never thought that the bank would charge a fee.", "Did you pay?", "No."]),
        ("tei.xml", ["The bank charged a fee & kept it."]),
        ("mbox", ["The bank didn’t explain why it charged a fee for the transfer last week."]),
    ],
)
def test_how_the_paragraphs_of_awkward_files_begin(read, inputs, name, paragraphs):
    found = read(inputs / "misread" / name).paragraphs
    assert [text[: len(start)] for text, start in zip(found, paragraphs, strict=True)] == paragraphs
