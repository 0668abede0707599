"""Loading models, and reading `Doc`s that are already parsed."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ctxdb.downloads import spacy_model
from ctxdb.errors import CtxdbError, InputError
from ctxdb.parse.arrays import export, store
from ctxdb.parse.parser import DEFAULT_MODEL, load_parser
from ctxdb.parse.stock import from_docs, load_pipeline


def test_importing_is_light_and_a_second_load_needs_no_spacy():
    load_parser()
    script = (
        "import sys; from ctxdb.parse.parser import load_parser; print('numba' in sys.modules); "
        "print(load_parser().parse(['Geese flew.']).lexemes[1].lemma, 'spacy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "fly", "False"]


def test_a_missing_model_is_named():
    with pytest.raises(CtxdbError, match="no-such-model"):
        load_parser("no-such-model")


def test_a_model_without_a_parser_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(CtxdbError, match="no dependency parser"):
        load_parser(str(tmp_path))


def test_a_damaged_model_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "config.cfg").write_text("not a configuration")
    with pytest.raises(CtxdbError, match="cannot be loaded"):
        load_parser(str(tmp_path))


def test_other_layers_do_not_fit_the_kernels():
    nlp = load_pipeline(DEFAULT_MODEL, spacy_model(DEFAULT_MODEL))
    assert export.fits(nlp)
    nlp.get_pipe("parser").add_label("new")
    assert not export.fits(nlp)


def test_a_damaged_or_unwritable_export_counts_as_absent(tmp_path):
    file, kept = tmp_path / "model.npz", ({"name": "é"}, {"weights": np.arange(3)})
    store.write(file, kept)
    rules, weights = store.read(file)
    assert (rules, weights["weights"].tolist()) == ({"name": "é"}, [0, 1, 2])
    file.write_bytes(file.read_bytes()[:100])
    assert store.read(file) is None
    store.write(file / "below-a-file.npz", kept)
    assert store.read(file / "below-a-file.npz") is None


def test_a_changed_model_is_exported_again(tmp_path):
    (tmp_path / "model").write_text("old")
    before = store.cache_file(str(tmp_path))
    assert store.cache_file(str(tmp_path)) == before
    (tmp_path / "model").write_text("newer")
    assert store.cache_file(str(tmp_path)) != before


@pytest.mark.parametrize(
    ("heads", "labels", "expected"),
    [
        ([0, 2, 3, 3], ["ROOT", "nsubj", "dep", "ROOT"], [2, 0]),
        ([2, 2, 2, 2], ["dep", "nsubj", "ROOT", "dep"], [0, 1]),
    ],
)
def test_dependents_of_whitespace_are_attached_again(heads, labels, expected):
    doc = Doc(Vocab(), [" ", "Dogs", "\n", "bark"], [False] * 4, heads=heads, deps=labels)
    parsed = from_docs([Doc(Vocab(), []), doc])
    assert parsed.texts == ["Dogs\nbark"]
    assert (parsed.origins.tolist(), parsed.offsets.tolist(), parsed.starts.tolist()) == ([1], [1], [0, 5])
    assert parsed.heads.tolist() == expected
    assert parsed.labels[parsed.label_ids[expected.index(0)]] == "ROOT"


def test_a_doc_without_a_parse_is_refused():
    with pytest.raises(InputError, match="no dependencies"):
        from_docs([Doc(Vocab(), ["Dogs", "bark"])])
