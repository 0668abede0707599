import json
import re
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxdb
from ctxdb.cli.layouts import lexicon as lexicon_layout
from ctxdb.core.context import pairs
from ctxdb.core.good_examples import best_example
from ctxdb.core.headword import resolve
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes
from ctxdb.questions.examples import Sort
from tests.lexicography.conftest import DOCUMENTS, clause

SORTS = get_args(Sort)
ALL = 100_000


def marked(rows):
    return sorted(f"{row.left}[{row.match}]{row.right}" for row in rows)


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        (
            "charge",
            {"obj": "fees"},
            ["Banks [charge] fees.", "Fees were [CHARGED].", "Shops [charged] fees."],
        ),
        ("charge", {"obj": "fee", "subj": "shop"}, ["Shops [charged] fees."]),
        ("charge", {"obj": "bank"}, []),
        ("fee", {"obj_of": "pay"}, ["Banks pay [fees]."]),
        ("charge", {"context": "pp_with:fraud"}, ["Émile was [charged] with fraud."]),
        ("charge", {"context": "-1:bulls"}, ["Bulls [charge] and charge"]),
        ("charge", {"context": "pp_under:fee"}, []),
        ("charged with", {}, ["Émile was [charged with] fraud."]),
        ("be charge", {}, ["Fees [were CHARGED].", "Émile [was charged] with fraud."]),
        ("be charge", {"obj": "fee"}, ["Fees [were CHARGED]."]),
        ("charged fees", {}, ["Shops [charged fees]."]),
        ("charge fees", {"exact": True}, ["Banks [charge fees]."]),
        ("charged.", {}, ["Fees were [CHARGED.]"]),
        ("émile", {"exact": True}, ["[Émile] was charged with fraud."]),
        ("charge up", {}, ["Cars [charged up]."]),
        (
            '"charged"',
            {"where": "file=other.conllu"},
            ["Cars [charged] up.", "Émile was [charged] with fraud."],
        ),
    ],
)
def test_selection(small, word, options, expected):
    rows = small.examples(word, **options)
    assert marked(rows) == expected
    assert all(row.total == len(expected) for row in rows)


def test_each_use_in_a_sentence_has_a_line(small):
    rows = small.examples("Charged")
    assert len(rows) == rows[0].total == 9
    assert {"Bulls [charge] and charge", "Bulls charge and [charge]"} < set(marked(rows))


def test_a_text_is_found_however_it_was_cut(made):
    cut = "Bank/bank/NOUN/3/nmod:poss 's/'s/PART/1/case fees/fee/NOUN/0/root"
    corpus = made(one=[cut, cut, "Bank's/bank's/NOUN/0/root", "X-ray/x-ray/NOUN/0/root"])
    assert marked(corpus.examples("bank’s")) == ["[Bank 's] fees", "[Bank 's] fees", "[Bank's]"]
    assert marked(corpus.examples("x-ray")) == ["[X-ray]"]


def test_the_sentences_around_stay_within_the_document(small):
    (row,) = small.examples("car", obj_of="charge", around=1)
    assert (row.before, row.after) == ("", "Émile was charged with fraud.")
    (row,) = small.examples("toll", around=2)
    assert row.before == "Banks charge fees. Shops charged fees."


SEARCHES = [
    ("price", {"pos": "n"}),
    ("prices", {"exact": True}),
    ("said it", {}),
    ("say", {"subj": "company"}),
    ("price", {"pos": "n", "where": "name>=reuters/test/16000"}),
    ("price", {"pos": "n", "like": "oil"}),
]


@settings(max_examples=15)
@given(st.sampled_from(SEARCHES), st.sampled_from(SORTS), st.integers(40, 170))
def test_pages_neither_repeat_nor_lose_a_use(news, search, sort, top):
    word, options = search
    whole = news.examples(word, sort=sort, top=ALL, **options)
    assert len({(row.sentence_id, row.left) for row in whole}) == len(whole) == whole[0].total
    pages = range(1, len(whole) // top + 3)
    assert [
        row for page in pages for row in news.examples(word, sort=sort, top=top, page=page, **options)
    ] == whole
    assert news.examples(word, sort=sort, offset=3, top=2, **options) == whole[3:5]


def test_lines_are_the_stored_sentences_and_all_of_them(news):
    stored = news.sql("""
        SELECT s.id, s.text, d.name, form FROM tokens JOIN sentences s ON s.id = sentence_id
        JOIN documents d ON d.id = document_id WHERE word = 'rate' AND pos = 'n'""")
    rows = news.examples("rate", pos="n", top=ALL)
    lines = sorted(
        (row.sentence_id, row.left + row.match + row.right, row.document, row.match) for row in rows
    )
    assert lines == sorted(tuple(row.values()) for row in stored)


def test_orders(news):
    def ordered(sort, **options):
        return news.examples("rate", pos="n", sort=sort, top=ALL, **options)

    for keys in (
        [found[0] for row in ordered("right") if (found := re.findall(r"^ ([a-z]+) ", row.right.lower()))],
        [found[0] for row in ordered("left") if (found := re.findall(r" ([a-z]+) $", row.left.lower()))],
        [row.document for row in ordered("document")],
    ):
        assert keys == sorted(keys)
    assert ordered("random", seed=1) == ordered("random", seed=1) != ordered("random", seed=2)


def test_accents_do_not_send_a_line_to_the_end(corpus):
    names = ["apples", "Émile", "fish", "Zoe"]
    corpus.ingest(
        texts=[{"id": f"{name} file", "text": f"We saw {name}."} for name in names[::-1]], workers=1
    )
    for sort in ("right", "document"):
        assert [row.right for row in corpus.examples("saw", sort=sort)] == [f" {name}." for name in names]


def test_good_examples_are_whole_and_unlike_each_other(corpus):
    copies = [
        f"The bank charges a small fee for every account in region {name} today." for name in "ABCDEFGH"
    ]
    others = [
        "Most hotels will charge their guests for a late breakfast.",
        "to charge them (see 4.2; §7) -- n/a",
    ]
    corpus.ingest(texts=[others[1], *copies, others[0]], workers=1)
    lines = [row.left + row.match + row.right for row in corpus.examples("charge", pos="v")]
    assert others[0] in lines[:2]
    assert lines[2] == others[1], lines
    assert set(lines[3:]) < set(copies)


def test_boilerplate_does_not_fill_the_first_page(made):
    nouns = [f"thing{letter}" for letter in "abcdefghij"]
    boilerplate = [clause("Bank", "charge", "charge", "fee")] * 900
    corpus = made(one=boilerplate + [clause("Shop", "charge", "charge", noun) for noun in nouns])
    assert len(set(marked(corpus.examples("charge", top=11)))) == 11
    pages = [row for page in range(1, 5) for row in corpus.examples("charge", top=250, page=page)]
    assert len({row.sentence_id for row in pages}) == len(pages) == 910
    assert corpus.examples("charge", offset=8, top=6) == pages[8:14]


def test_like_keeps_the_uses_that_belong_with_a_word(small):
    rows = small.examples("charge", like="pay")
    assert "Banks [charge] fees." in marked(rows[:2])
    assert not any("fraud" in row.right for row in rows)


def test_a_removed_document_leaves_at_once(made, url):
    corpus = made(**DOCUMENTS, third=[clause("Hotel", "charge", "charge", "guest")])
    assert corpus.examples("charge")[0].total == 10
    for file, left, exact in (("third", 9, 4), ("money", 5, 2)):
        with ctxdb.connect(url, corpus=corpus.name) as elsewhere:
            elsewhere.remove(where=f"file={file}.conllu")
        for sort in SORTS:
            assert [row.total for row in corpus.examples("charge", sort=sort)] == [left] * left
        assert corpus.examples("charged", exact=True)[0].total == exact
    with pytest.raises(NotFoundError, match="'fee' does not occur"):
        corpus.examples("fee")


def test_best_example_tries_the_links_in_order(small):
    with asking(small.store):
        charge = resolve(small.store, "charge").uses(small.store)

        def best(*context):
            return best_example(
                small.store, charge, [(p.relation_id, p.word_id) for p in pairs(small.store, context)]
            )

        assert best("obj:fine", "obj:toll", "obj:car") == "Banks charge tolls."
        assert best("subj:driver") == "Drivers charge cars."
        assert "charge" in best("obj:fine").lower()


@pytest.mark.parametrize(
    ("word", "options", "error", "message"),
    [
        (" ", {}, UsageError, "empty"),
        ("?!", {}, UsageError, "no word"),
        ("fee " * 40, {}, UsageError, "30 words"),
        ("charge", {"sort": "best"}, UsageError, "choose from"),
        ("charge", {"page": 0}, UsageError, "`page` cannot be 0"),
        ("charge", {"around": 1000}, UsageError, "the most is 100"),
        ("charged wiht", {}, NotFoundError, "nearest spellings are with"),
        ("charge", {"obj": "zebra"}, NotFoundError, "'zebra' does not occur"),
        ("charging", {"exact": True}, NotFoundError, "but the verb 'charge' does"),
    ],
)
def test_mistakes_are_explained(small, word, options, error, message):
    with pytest.raises(error, match=message):
        small.examples(word, **options)


@pytest.mark.parametrize("sort", SORTS)
def test_a_page_past_the_end_says_so(small, sort):
    with collect_notes() as notes:
        assert small.examples("charge", page=10**20, top=10**20, sort=sort, seed=10**30) == []
    assert notes == ["That page is past the last of the 9 uses."]


def test_lines_are_aligned_on_the_match(news, run, monkeypatch):
    monkeypatch.setattr(lexicon_layout, "terminal_width", lambda: 80)
    *lines, footer = run(
        "examples", "exported", "--exact", "--corpus", news.name, "--top", 3
    ).out.splitlines()
    assert len({line.index("exported") for line in lines}) == 1
    assert max(map(len, lines)) <= 80
    assert footer.startswith("Uses 1 to 3 of ")


def test_terminal_escapes_stay_text(corpus, run):
    corpus.ingest(texts=[{"id": "a\x1b[2J", "text": "Banks charge \u202e fees. They do."}], workers=1)
    for extra in ([], ["--around", 1]):
        out = run("examples", "banks", "--corpus", corpus.name, *extra).out
        assert "Banks" in out
        assert not {"\x1b", "\u202e"} & set(out)


def test_batch(small, run):
    line = json.dumps({"word": "charge", "obj": "toll"})
    (row,) = run("examples", "--batch", "-", "--corpus", small.name, stdin=line).rows
    assert (row["left"], row["match"], row["right"]) == ("Banks ", "charge", " tolls.")
