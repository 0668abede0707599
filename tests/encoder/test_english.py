"""Putting one English word in another's place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxdb.language import ENGLISH

RULES = ENGLISH.substitution


@pytest.mark.parametrize(
    ("before", "form", "lemma", "pos", "guess", "tag"),
    [
        ("They ", "cut", "cut", "v", "VBD", "VBD"),
        ("She has just ", "raised", "raise", "v", "", "VBN"),
        ("She ", "raised", "raise", "v", "JJ", "VBD"),
        ("She ", "took off", "take off", "v", "", "VBD"),
        ("", "Mice", "mouse", "n", "NNP", "NNS"),
    ],
)
def test_a_tag_gives_the_targets_own_form(before, form, lemma, pos, guess, tag):
    assert RULES.tag_of(before, form, lemma, pos, guess) == tag


@pytest.mark.parametrize("phrase", ["an idea", "a plan", "an hour", "a useful", "an unusual", "a unique"])
def test_the_article_agrees(phrase):
    assert RULES.agreeing("It is an ", phrase.split()[1]) + phrase.split()[1] == f"It is {phrase}"
    assert RULES.agreeing("The sofa ", "is") == "The sofa "


@given(st.text(), st.text())
def test_agreement_gives_one_of_the_variants(before, form):
    assert RULES.agreeing(before, form) in RULES.variants(before)


def test_stems():
    same = [("run", "runner"), ("happy", "happiness"), ("electric", "electrical"), ("good", "better")]
    assert all(RULES.share_stem(*pair) for pair in same)
    other = [("charge", "recharge"), ("car", "carriage"), ("start", "startle"), ("contain", "control")]
    assert not any(RULES.share_stem(*pair) for pair in other)


def test_a_frame_has_each_link_in_its_place():
    links = [("pp_with", "fraud"), ("obj", "man"), ("subj", "court")]
    assert RULES.frame("v", links) == ("the court will ", " the man with the fraud.")
    assert RULES.frame("n", [("mod", "big"), ("obj_of", "rob")]) == ("they will rob the big ", ".")
