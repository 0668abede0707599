"""Finding WordNet's words in a text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.errors import NotFoundError, UsageError

TEXT = "In addition, she gave the idea up and ran into the well-known geese."


def found(news, text, **options):
    return [(row.token, row.lemma, row.pos) for row in news.disambiguate(text, method="first", **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She gave the idea up.", ("gave up", "give up", "v")),
        ("Interest rates rose.", ("Interest rates", "interest rate", "n")),
        ("The attorneys general met.", ("attorneys general", "attorney general", "n")),
        ("He made up his mind.", ("made up his mind", "make up one's mind", "v")),
        ("He came, of course.", ("of course", "of course", "r")),
        ("It is a well-known fact.", ("well-known", "well-known", "a")),
        ("He went to the shop.", ("went", "go", "v")),
        ("They served in time of war.", ("time", "time", "n")),
        ("They built shelters for the homeless.", ("homeless", "homeless", "n")),
    ],
)
def test_content_words(news, text, expected):
    assert expected in found(news, text)


def test_function_words_and_unknown_names_have_no_row(news):
    assert found(news, "Then Carpenter has flown to Paris.")[1:] == [
        ("flown", "fly", "v"),
        ("Paris", "paris", "n"),
    ]
    assert found(news, "Dogs bark loudly.", pos="adv") == [("loudly", "loudly", "r")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"word": "give up"}, ("gave up", "give up", "v")),
        ({"word": "Gave"}, ("gave up", "give up", "v")),
        ({"word": "run_into"}, ("ran into", "run into", "v")),
        ({"word": "in addition"}, ("In addition", "additionally", "r")),
        ({"word": "addition"}, ("addition", "addition", "n")),
        ({"word": "well-known"}, ("well-known", "well-known", "a")),
        ({"word": "goose"}, ("geese", "goose", "n")),
        ({"word": "well", "pos": "noun"}, ("well", "well", "n")),
        ({"at": TEXT.index("up")}, ("gave up", "give up", "v")),
    ],
)
def test_a_chosen_word(news, options, expected):
    assert found(news, TEXT, **options)[0] == expected


def test_a_plural_has_its_own_senses_too(news):
    text = "He cleaned his glasses."
    assert {lemma for _, lemma, _ in found(news, text, word="glasses")} == {"glass", "glasses"}
    assert {lemma for _, lemma, _ in found(news, text, word="glass")} == {"glass"}


def test_a_satellite_is_an_adjective(news):
    [row] = news.disambiguate("It was a huge dog.", word="huge")
    assert (row.pos, row.sense_key, row.probability) == ("a", "huge%5:00:01:large:00", 1)


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (TEXT, {"word": "cat"}, NotFoundError, "'cat' is not in the sentence"),
        (TEXT, {"word": "idea", "at": 3}, NotFoundError, "at offset 3, where 'addition' stands"),
        ("The blorf ran.", {"word": "blorf"}, NotFoundError, "WordNet has no word 'blorf'"),
        (TEXT, {"word": "idea", "pos": "v"}, NotFoundError, "no verb 'idea', only the noun 'idea'"),
        (TEXT, {"word": "in"}, NotFoundError, "no function word 'In', only"),
        ("A  bank is a bank.", {"word": "bank"}, UsageError, "`at=3` or `at=13`"),
        (TEXT, {"word": " "}, UsageError, "`word` is empty"),
        (TEXT, {"at": 999}, UsageError, "offset 999"),
        (TEXT, {"pos": "name"}, UsageError, "only n, v, a and r"),
        (TEXT, {"method": "lesk"}, UsageError, "choose from combined"),
        (TEXT, {"method": "first", "prior": False}, UsageError, "Leave out `prior=False`"),
    ],
)
def test_mistakes(news, text, options, error, message):
    with pytest.raises(error, match=message):
        news.disambiguate(text, **options)


PIECES = [
    "banks",
    "gave",
    "up",
    "the",
    "ﬁsh",
    "cafe\u0301",
    "in fact",
    "-",
    ".",
    "\r\n",
    "\n\n",
    "\u200b",
    "😀",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join))
def test_start_is_an_offset_into_the_text_as_given(news, text):
    for row in news.disambiguate(text):
        assert text[row.start].replace("ﬁ", "f") == row.token[0]
        assert news.disambiguate(text, at=row.start)[0] == row
