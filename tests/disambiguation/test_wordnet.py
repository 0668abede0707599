"""The compiled WordNet says what NLTK's reader says."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxdb import lexicon
from ctxdb.downloads import wordnet


def test_all_of_wordnet_is_there():
    compiled = lexicon.load()
    assert (compiled.synset_count, len(compiled.entries()), len(compiled.sense_keys)) == (
        117_659,
        155_287,
        206_941,
    )


@given(st.integers(0, 206_940))
def test_a_sense_agrees_with_nltk(number):
    compiled = lexicon.load()
    lemma, pos = compiled.word_of(number)
    senses = compiled.senses(lemma, pos)
    sense = senses[number - senses[0].id]
    synset = compiled.synset(sense.synset)
    theirs = wordnet().synset(synset.name)
    lemmas = [each for each in theirs.lemmas() if each.name().lower().replace("_", " ") == lemma]
    assert sense.key in [each.key() for each in lemmas]
    assert wordnet().synsets(lemma.replace(" ", "_"), pos).index(theirs) == senses.index(sense)
    assert number in compiled.senses_in(synset.id)
    assert (synset.lexname, list(synset.examples)) == (theirs.lexname(), theirs.examples())
    assert set(compiled.frames(number)) == {frame for each in lemmas for frame in each.frame_ids()}
    for kind, linked in (("hypernym", theirs.hypernyms()), ("similar_to", theirs.similar_tos())):
        assert {compiled.synset(i).name for i in compiled.linked(synset.id, kind)} == {
            s.name() for s in linked
        }
    derived = {other.key() for each in lemmas for other in each.derivationally_related_forms()}
    assert {compiled.sense_keys[i] for i in compiled.linked(number, "derivation")} == derived


def test_counts_and_antonyms():
    compiled = lexicon.load()
    assert [sense.count for sense in compiled.senses("bank", "n")[:2]] == [25, 20]
    wet = compiled.senses("wet", "a")[0]
    assert [compiled.word_of(i) for i in compiled.linked(wet.id, "antonym")] == [("dry", "a")]


@pytest.mark.parametrize(
    ("form", "pos", "lemmas"),
    [
        ("geese", "n", ["goose"]),
        ("glasses", "n", ["glasses", "glass"]),
        ("ran", "v", ["run"]),
        ("ran", "n", []),
    ],
)
def test_inflections(form, pos, lemmas):
    assert lexicon.load().lemmas_of(form, pos) == lemmas


def test_loading_needs_no_nltk():
    lexicon.load()
    code = "import sys, ctxdb.lexicon as l; assert l.load().senses('cat', 'n') and 'nltk' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
