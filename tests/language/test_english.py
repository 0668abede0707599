import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxdb.language import ENGLISH, language_of

INFLECTED = [
    ("give up", "VBD", "gave up"),
    ("look after", "VBZ", "looks after"),
    ("take into account", "VBN", "taken into account"),
    ("double-check", "VBD", "double-checked"),
    ("black hole", "NNS", "black holes"),
    ("point of view", "NNS", "points of view"),
    ("mother-in-law", "NNS", "mothers-in-law"),
    ("check-in", "NNS", "check-ins"),
    ("bacterium", "NNS", "bacteria"),
    ("be", "VBP", "are"),
    ("run", "VBN", "run"),
    ("stay", "VBN", "stayed"),
    ("show", "VBN", "shown"),
    ("can", "VBD", "canned"),
    ("good", "JJR", "better"),
    ("vlog", "VBG", "vlogging"),
    ("outswim", "VBD", "outswam"),
    ("ribozyme", "NNS", "ribozymes"),
]


@pytest.mark.parametrize(("lemma", "tag", "form"), INFLECTED)
def test_a_word_or_phrase_is_inflected_and_found_again(lemma, tag, form):
    pos = {"N": "n", "V": "v", "J": "a"}[tag[0]]
    assert ENGLISH.inflect(lemma, tag) == form
    assert form in ENGLISH.forms(lemma, pos)
    assert (lemma, pos) in ENGLISH.lemmas(form)


def test_long_adjectives_take_more_and_capitals_stay():
    assert ENGLISH.inflect("famous", "JJR") == "more famous"
    assert ENGLISH.inflect("quickly", "RBS") == "most quickly"
    assert ENGLISH.inflect("CD", "NNS") == "CDs"
    assert ENGLISH.inflect("of", "IN") == "of"


def test_the_lexicon_gives_every_reading_and_no_guess():
    assert set(ENGLISH.lemmas("found")) == {("find", "v"), ("found", "v")}
    assert ENGLISH.lemmas("gutted") == [("gut", "v")]
    assert ENGLISH.lemmas("syphilis") == [("syphilis", "n")]
    assert ("jell", "v") not in ENGLISH.lemmas("gels")


@given(st.text("abeinorsty -", max_size=12))
def test_each_lemma_of_a_form_has_that_form(form):
    assert ENGLISH.lemmas(form)
    assert all(form in ENGLISH.forms(lemma, pos) for lemma, pos in ENGLISH.lemmas(form))


def test_a_language_without_a_module_leaves_words_alone():
    finnish = language_of("fi")
    assert (finnish.code, finnish.model, finnish.has_wordnet) == ("fi", None, False)
    assert finnish.inflect("talo", "NNS") == "talo"
    assert finnish.forms("talo", "n") == {"talo"}
    assert {lemma for lemma, _ in finnish.lemmas("talos")} == {"talos"}


def test_the_lexicon_is_read_without_spacy():
    code = "import sys, ctxdb.language as l; l.ENGLISH.lemmas('ran'); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
