"""Lemmas and names, decided on tokens written as FORM/TAG or FORM/TAG/LEMMA."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.language import ENGLISH, language_of
from ctxdb.parse.lemmas import count_uses, decide, mended
from ctxdb.parse.names import kinds_of
from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.words import word_of

UPOS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV", "DT": "DET", "IN": "ADP"}


def lexeme(token):
    form, tag, *lemma = token.split("/")
    return Lexeme(form, lemma[0] if lemma else form, UPOS.get(tag[:3]) or UPOS.get(tag[:2], "X"), tag)


def words(*sentences, language=ENGLISH):
    """For each sentence its words, as word/pos."""
    tokens = [lexeme(token) for sentence in sentences for token in sentence.split()]
    lexemes = list(dict.fromkeys(tokens))
    lengths = np.array([len(sentence.split()) for sentence in sentences], np.int32)
    ids = np.array([lexemes.index(token) for token in tokens], np.int32)
    mends = decide(language, lexemes, count_uses(kinds_of(lexemes), lengths, ids))
    listed = [mends.get(index) for index in range(len(lexemes))]
    lexemes, ids = mended(lexemes, listed, ["dep"], lengths, ids, np.zeros_like(ids))
    found = iter("/".join(word_of(lexemes[each])) for each in ids)
    return [[next(found) for _ in range(length)] for length in lengths]


@pytest.mark.parametrize(
    ("token", "word"),
    [
        ("gutted/VBN/gutte", "gut/v"),
        ("readied/VBD/readie", "ready/v"),
        ("singing/VBG/singe", "sing/v"),
        ("programmed/VBN/programme", "program/v"),
        ("vlogged/VBD/vlogge", "vlog/v"),
        ("retweeted/VBD/retweete", "retweet/v"),
        ("found/VBD/find", "find/v"),
        ("found/VB/found", "found/v"),
        ("lay/VBD/lay", "lie/v"),
        ("’re/VBP/’re", "be/v"),
        ("n’t/NN/n’t", "not/f"),
        ("syphilis/NNS/syphili", "syphilis/n"),
        ("herpes/NNS/herpe", "herpes/n"),
        ("ramen/NNS/raman", "ramen/n"),
        ("bacteria/NNS/bacteria", "bacterium/n"),
        ("bacteria/NN/bacteria", "bacterium/n"),
        ("alveoli/NNS/alveoli", "alveolus/n"),
        ("Taxes/NNS/taxis", "tax/n"),
        ("leaves/NNS/leave", "leaf/n"),
        ("leaves/VBZ/leave", "leave/v"),
        ("bases/NNS/basis", "base/n"),
        ("movies/NNS/movie", "movie/n"),
        ("sovereignties/NNS/sovereigntie", "sovereignty/n"),
        ("ribozymes/NNS/ribozyme", "ribozyme/n"),
        ("data/NNS/datum", "data/n"),
        ("media/NNS/medium", "media/n"),
        ("means/NNS/mean", "means/n"),
        ("goods/NNS/good", "goods/n"),
        ("species/NNS/specie", "species/n"),
        ("economics/NNS/economic", "economics/n"),
        ("interested/JJ/interested", "interested/a"),
        ("better/JJR/well", "good/a"),
        ("more/JJR/more", "more/a"),
    ],
)
def test_a_lemma_is_checked_against_the_lexicon(token, word):
    assert words(token) == [[word]]


def test_the_corpus_decides_for_a_word_that_no_lexicon_has():
    assert words("zorbed/VBD/zorb zorbe/VB")[0] == ["zorbe/v"] * 2
    assert words("zorbed/VBD/zorbe zorb/VB")[0] == ["zorb/v"] * 2
    assert words("zorbella/NNS zorbella/NN zorbellum/NN")[0] == ["zorbellum/n"] * 3


def test_a_spelling_that_is_now_a_noun_and_now_a_name_is_the_noun():
    found = words("cells/NNS copy/VBP DNA/NN", "they/PRP read/VBP DNA/NNP", "they/PRP join/VBP NATO/NNP")
    assert [sentence[-1] for sentence in found] == ["dna/n", "dna/n", "nato/p"]


def test_an_acronym_is_a_noun_on_little_evidence_but_a_numeral_in_names_is_not():
    found = words(
        "copy/VB RNA/NN",
        "is/VBZ RNA/JJ",
        *["copy/VB RNA/NNP", "ask/VB Henry/NNP IV/NNP"] * 20,
        "see/VB IV/NN",
    )
    assert [sentence[-1] for sentence in found[2:4]] == ["rna/n", "iv/p"]


def test_a_word_in_lower_case_is_a_name_only_as_part_of_one():
    found = words("an/DT oven/NNP", "ask/VB van/NNP Gogh/NNP", "the/DT national/NNP", "is/VBZ national/JJ")
    assert [sentence[1] for sentence in found] == ["oven/n", "van/p", "national/a", "national/a"]


def test_a_capital_after_a_determiner_is_a_noun_and_a_bare_one_a_name():
    found = words(
        "we/PRP trust/VBP the/DT Government/NNP",
        "we/PRP met/VBD Senators/NNPS",
        "we/PRP work/VBP for/IN Apple/NNP",
        "we/PRP crossed/VBD the/DT Nile/NNP",
        *["we/PRP eat/VBP an/DT apple/NN"] * 50,
    )
    assert [sentence[-1] for sentence in found[:5]] == [
        "government/n",
        "senator/n",
        "apple/p",
        "nile/p",
        "apple/n",
    ]


def test_a_longer_name_keeps_its_parts():
    found = words("ask/VB the/DT States/NNPS", *["ask/VB the/DT United/NNP States/NNPS"] * 2)
    assert [sentence[-1] for sentence in found] == ["state/n", "states/p", "states/p"]


def test_a_capital_that_opens_a_sentence_or_stands_in_a_heading_says_nothing():
    found = words(
        "Insulin/NNP acts/VBZ",
        "Insulin/NNP Resistance/NNP",
        "Bill/NNP spoke/VBD",
        "thank/VB Bill/NNP",
        *["a/DT bill/NN on/IN insulin/NN"] * 20,
    )
    assert [sentence[0] for sentence in found[:3]] == ["insulin/n", "insulin/n", "bill/p"]


def test_a_name_that_the_parser_once_took_for_a_noun_is_the_name():
    assert words("Obama/NN spoke/VBD", *["ask/VB Obama/NNP"] * 6)[0][0] == "obama/p"


def test_another_language_is_left_alone():
    assert words("die/DT Taxes/NNP gutted/VBN/gutte", language=language_of("de")) == [
        ["die/f", "taxes/p", "gutte/v"]
    ]


TOKENS = "the/DT Bank/NNP Banks/NNPS bank/NN Bank/NN banks/NNS/bank of/IN rose/VBD/rise DNA/NNP DNA/NN big/JJ"


@settings(max_examples=50)
@given(st.lists(st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=6).map(" ".join), min_size=1))
def test_the_order_of_sentences_changes_no_word(sentences):
    assert words(*sentences) == words(*sentences[::-1])[::-1]
