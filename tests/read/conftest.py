from dataclasses import dataclass
from pathlib import Path

import pytest

from ctxdb.notes import collect_notes
from ctxdb.read import Document, Ignored, InputFile, Problem, ReadOptions, find_files, read_file


@dataclass
class Outcome:
    documents: list
    problems: list
    ignored: list
    notes: list

    @property
    def paragraphs(self):
        return [text for document in self.documents for text in document.paragraphs]

    @property
    def sentences(self):
        return [sentence for document in self.documents for sentence in document.sentences]

    @property
    def lines(self):
        return [problem.line for problem in self.problems]

    def column(self, name):
        return [document.metadata.get(name) for document in self.documents]


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent.parent / "inputs"


@pytest.fixture(scope="session")
def clean(inputs):
    return (inputs / "text/clean.txt").read_text("utf-8").strip().split("\n\n")


@pytest.fixture(scope="session")
def read():
    def read(*paths, **options):
        items = []
        with collect_notes() as notes:
            for found in find_files(paths):
                items += read_file(found, ReadOptions(**options)) if isinstance(found, InputFile) else [found]
        kinds = ([item for item in items if isinstance(item, kind)] for kind in (Document, Problem, Ignored))
        return Outcome(*kinds, notes)

    return read


@pytest.fixture(scope="session")
def saved(read, tmp_path_factory):
    """Save some content under a name, and read it."""
    folder = tmp_path_factory.mktemp("saved")

    def saved(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(folder / name, **options)

    return saved


@pytest.fixture(scope="session")
def zipped():
    import io
    import zipfile

    def zipped(members):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return data.getvalue()

    return zipped
