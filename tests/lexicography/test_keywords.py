import math

import pytest

from ctxdb.errors import NotFoundError, UsageError
from ctxdb.language import ENGLISH
from ctxdb.notes import collect_notes
from ctxdb.questions.keywords import sides
from tests.lexicography.conftest import clause

BIOLOGY = [clause("Cell", "make", "make", "protein")] * 12 + [clause("Author", "make", "make", "point")] * 8
PRISON = [clause("Guard", "lock", "lock", "cell")] * 15 + [clause("Author", "make", "make", "point")] * 15
PART = "file=biology.conllu"


@pytest.fixture(scope="module")
def both(made):
    return made(biology=BIOLOGY, prison=PRISON)


@pytest.fixture(scope="module")
def prison(made):
    return made(prison=PRISON)


def counts(rows):
    return [(row.phrase, row.count, row.other_count) for row in rows]


def test_figures_worked_out_on_paper(both):
    rows = both.keywords(where=PART)
    assert counts(rows[:1]) == [("protein", 12, 0)]
    assert sorted(counts(rows[1:])) == [("cell make", 12, 0), ("make protein", 12, 0)]
    # 12 of the part's 60 words, and none of the other 90.
    assert rows[0].per_million == 200_000
    assert rows[0].keyness == pytest.approx((200_000 + 20) / 20)
    assert rows[0].log_likelihood == pytest.approx(2 * 12 * math.log(150 / 60))


@pytest.mark.parametrize("word", [None, "cell"])
def test_the_rest_another_part_and_another_corpus_agree(both, prison, word):
    expected = [(row.phrase, row.keyness) for row in both.keywords(word, where=PART)]
    for options in ({"against_where": "file=prison.conllu"}, {"against": prison.name}):
        assert [(row.phrase, row.keyness) for row in both.keywords(word, where=PART, **options)] == expected


def test_a_whole_corpus_against_a_part_of_another(both, prison):
    rows = prison.keywords(against=both.name, against_where=PART, kind="word")
    assert counts(rows) == [("guard", 15, 0), ("lock", 15, 0)]
    assert counts(prison.keywords(against=both.name, against_where=PART, kind="word", pos="v")) == [
        ("lock", 15, 0)
    ]


def test_the_company_of_a_word_on_both_sides(both):
    rows = both.keywords("cells", where=PART)
    assert counts(rows) == [("cell make", 12, 0), ("lock cell", 0, 15)]
    assert [row.typical_of for row in rows] == [PART, "the rest"]


def test_one_documents_habit_is_no_keyword(made):
    spread = {f"a{n}": [clause("Cell", "make", "make", "protein")] * (n + 1) for n in range(5)}
    corpus = made(**spread, a9=[clause("Hobbit", "make", "make", "ring")] * 15, prison=PRISON)
    words = [row.word for row in corpus.keywords(where="file<b", kind="word", pos="n")]
    assert words == ["protein"]


def test_little_text_gets_a_note(small):
    with collect_notes() as notes:
        assert small.keywords(where="file=money.conllu")[0].word == "fee"
    assert "beyond chance" in notes[0]


def test_reading_in_blocks_loses_no_keyword(news, monkeypatch):
    asked = {"where": "name>=reuters/test/16000", "smoothing": 1, "top": 30}
    monkeypatch.setattr(sides, "BLOCK", 10**9)
    at_once = news.keywords(**asked)
    monkeypatch.setattr(sides, "BLOCK", 5)
    assert news.keywords(**asked) == at_once
    assert len(at_once) > 40  # 30 words, and as many collocations as are beyond chance


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, UsageError, "Say what to compare"),
        ({"against": "absent"}, NotFoundError, "no corpus 'absent'"),
        ({"where": "file!=none"}, NotFoundError, "no words in the rest"),
        ({"where": PART, "word": "guard"}, NotFoundError, "no use of the noun 'guard'"),
        ({"where": PART, "smoothing": 0}, UsageError, "`smoothing`"),
        ({"where": PART, "kind": "name"}, UsageError, "`kind`"),
    ],
)
def test_mistakes_are_explained(both, options, error, message):
    with pytest.raises(error, match=message):
        both.keywords(**options)


def test_phrases_read_as_english():
    phrase_of = ENGLISH.grammar.phrase_of
    assert phrase_of("rain", "mod", "heavy") == phrase_of("heavy", "mod_of", "rain") == "heavy rain"
    assert phrase_of("door", "pp_of", "cell") == phrase_of("cell", "pp_obj_of", "door") == "door of cell"


def test_layout(both, run):
    lines = run("keywords", "cell", "--where", PART, "--corpus", both.name).out.splitlines()
    assert lines[0] == f"Collocations typical of {PART}"
    assert lines[2].split()[:5] == ["cell", "make", "subj_of", "12", "0"]
    assert "Collocations typical of the rest" in lines
