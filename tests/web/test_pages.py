"""The pages as a browser without JavaScript gets them."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from ctxdb.questions.senses import Sense
from ctxdb.web.pages import PAGES
from ctxdb.web.sense_map import LETTER, LINE, lay_out


def page(site, path, status=200, **parameters):
    reply = site.get(path, **parameters)
    assert reply.status == status, reply.text
    return LexborHTMLParser(reply.text)


def texts(node, selector):
    return [" ".join(found.text().split()) for found in node.css(selector)]


def follow(site, link):
    return page(site, link.attributes["href"])


@pytest.mark.parametrize("path", [each.path for each in PAGES])
def test_a_page_with_no_question_says_what_it_is_for(site, path):
    assert texts(page(site, path), "#results h1")


def test_a_sentence_shows_the_chosen_word(site, news):
    text = "The company raised prices, and the bank raised its rate."
    shown = page(site, "/", sentence=text, at=text.rindex("raised"))
    expected = news.query("raise", sentence=text, at=text.rindex("raised"))
    assert texts(shown, ".paraphrases .lemma") == [row.word for row in expected]
    assert texts(shown, ".sentence") == [text]
    assert {"bank", "rate"} <= set(texts(shown, ".parse .form.context"))
    assert texts(shown, "#wordnet small")[0].startswith("raise%2")
    alike = news.examples("raise", pos="v", sentence=text, at=text.rindex("raised"), top=5)
    assert all(row.document in line for row, line in zip(alike, texts(shown, "#alike li"), strict=True))
    assert len(shown.css("#results .source")) == 3


def test_a_word_that_the_corpus_lacks_keeps_its_sense_and_parse(site):
    shown = page(site, "/", sentence="The walrus ate a fish.", word="walrus")
    assert "walrus" in texts(shown, "#wordnet b")[0]
    assert "does not occur" in texts(shown, "#alike .problem")[0]
    assert texts(shown, ".parse .target") == ["walrus"]


def test_two_contexts_stand_side_by_side(site, news):
    shown = page(site, "/contexts", word="raise", context="price", other_context="stake")
    for side, other in (("#side-1", "price"), ("#side-2", "stake")):
        keys = [row.attributes["data-key"] for row in shown.css(f"{side} [data-key]")]
        assert keys == [f"{row.word}/v" for row in news.query("raise", obj=other)]


def test_each_collocate_leads_to_its_own_lines(site):
    boxes = page(site, "/word", word="price", pos="n").css(".box")
    counts, lines = {}, {}
    for box in boxes:
        relation, row = texts(box, "th")[0].split()[0], box.css_first("tbody tr")
        counts[relation] = int(texts(row, "td")[1])
        lines[relation] = int(texts(follow(site, row.css_first("a")), "#lines header span")[0].split()[-1])
    assert lines["obj_of"] == counts["obj_of"] > 1
    assert all(
        0 < lines[relation] <= counts[relation] for relation in counts
    )  # one use may have a link twice


def test_each_sense_leads_to_its_concordance_and_sketch(site):
    later = page(site, "/word", word="bank", pos="n").css_first("#senses a")
    senses = follow(site, later)
    assert senses.css(".map circle")
    for sense in senses.css(".senses li"):
        assert follow(site, sense.css("a")[0]).css(".kwic li")
        assert "Sketch of sense" in texts(follow(site, sense.css("a")[-1]), "#sketch h2")[0]


def test_the_concordance_turns_pages(site):
    second = follow(site, page(site, "/examples", word="oil", sort="left").css_first("[rel=next]"))
    assert texts(second, "#lines header span")[0].startswith("26 to 50 of")
    assert "--sort left" in texts(second, ".command")[0]


def test_difference_phrases_and_keywords(site, odd):
    contrast = page(site, "/difference", word="rise", other="fall", pos="v")
    assert follow(site, contrast.css_first(".contrast td a")).css(".kwic li")
    phrase = page(site, "/phrase", phrase="interest rate", other="oil price")
    assert all(phrase.css(f"#{name} li") for name in ("pair", "nearest", "literal", "lines"))
    keywords = page(site, "/keywords", corpus=odd, against="news")
    assert texts(follow(site, keywords.css_first(".box a")), "mark") == ["buffalo"] * 6


def test_switching_corpus_keeps_the_question(site, odd):
    links = page(site, "/examples", word="fee").css(".corpora a")
    switched = follow(site, next(link for link in links if link.text() == odd))
    assert len(switched.css(".kwic li")) == 2
    assert odd in texts(page(site, "/corpora"), "h2")


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("/word?word=pricee", 404, "The nearest spellings are price"),
        ("/word?word=price&corpus=none", 404, "news"),
        ("/examples?word=price&context=mod:wheat/n", 200, "Leave out a condition"),
        ("/examples?word=price&page=x", 422, "page in the address"),
        ("/?sentence=...", 422, "Type a sentence"),
        ("/?sentence=" + "a+" * 6000, 422, "10,000 characters at most"),
        ("/nowhere", 404, "Go to the first page"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_and_empty_results_say_what_to_do(site, path, status, said):
    assert said in texts(page(site, path, status), "#results")[0]


def test_a_misspelling_is_mended_with_one_click(site):
    offered = page(site, "/difference", 404, word="rise", other="falll").css_first(".problem a")
    assert texts(follow(site, offered), "h1") == ["rise and fall"]


NAMES = "word pos other sentence at context relation other_context where sense top page phrase like path self"
VALUES = st.sampled_from(
    [
        "price",
        "oil price",
        "v",
        "2",
        "-1",
        "9" * 30,
        "obj:rate",
        "sentence",
        "\0",
        "<x-y a=\"'>",
        "\u202e",
        "%",
        "²",
    ]
) | st.text(st.characters(codec="utf-8"), max_size=8)


@settings(max_examples=80)
@given(st.sampled_from(PAGES[:-1]), st.dictionaries(st.sampled_from(NAMES.split()), VALUES, max_size=4))
def test_whatever_is_typed_gets_a_page_and_stays_text(site, chosen, parameters):
    reply = site.get(chosen.path, **{"word": "price"} | parameters)
    assert reply.status in (200, 404, 422), reply.text
    assert not any(active in reply.text for active in ("<x-y", "\0", "\u202e"))


@settings(max_examples=25)
@given(st.integers(1, 6), st.lists(st.text("abc", min_size=1, max_size=70), min_size=1, max_size=28))
def test_a_maps_labels_neither_overlap_nor_leave_it(count, words):
    senses = [Sense(number + 1, 1, 1 / count, None, words, []) for number in range(count)]
    cosines = np.random.default_rng(0).random((len(words), count))
    drawn = lay_out(senses, [SimpleNamespace(word=word, pos="n") for word in words], cosines)
    assert len(drawn.discs) == count
    for label in drawn.labels:
        assert abs(label.x - drawn.width / 2) + len(label.word) * LETTER / 2 <= drawn.width / 2
    for one, two in itertools.combinations(drawn.labels, 2):
        assert abs(one.y - two.y) >= LINE or abs(one.x - two.x) >= len(one.word + two.word) * LETTER / 2


def test_a_neighbour_lies_by_the_sense_whose_topic_it_shares():
    senses = [Sense(number, 1, 0.5, None, ["x"], []) for number in (1, 2)]
    words = [SimpleNamespace(word=word, pos="n") for word in ("shore", "lender")]
    drawn = lay_out(senses, words, np.array([[0.0, 0.6], [0.6, 0.0]]))
    nearest = [min(drawn.discs, key=lambda disc: abs(disc.x - label.x)).sense for label in drawn.labels]
    assert nearest == [label.sense for label in drawn.labels] == [2, 1]
