"""Finding what was typed in the user's sentence."""

import pytest

from ctxdb.core.passage import read_passage
from ctxdb.core.target import use_in
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError


def located(corpus, typed, sentence, at=None):
    with asking(corpus.store):
        return use_in(corpus.store, read_passage(corpus.store, sentence), typed, None, at)


@pytest.mark.parametrize(
    ("typed", "sentence", "written", "head"),
    [
        ("raised", "The bank raises its rates.", "raises", "raises"),
        ("look after", "She looked after the children.", "looked after", "looked"),
        ("give", "He gave the idea up.", "gave up", "gave"),
        ("give up", "He gave the idea up.", "gave up", "gave"),
        ("take into account", "They took all the risks into account.", "took into account", "took"),
        ("black hole", "Two black holes merged.", "black holes", "holes"),
        ("well-known", "It is a well-known fact.", "well-known", "known"),
        ("ice cream", "She ate an ice-cream.", "ice-cream", "cream"),
        ("email", "Send an e-mail today.", "e-mail", None),
        ("make up one's mind", "She made up her mind.", "made up her mind", "made"),
    ],
)
def test_a_use(news, typed, sentence, written, head):
    use = located(news, typed, sentence)
    assert use.passage.written(use.places) == written
    assert head in (None, use.token.form)


def test_a_phrase_has_the_context_outside_it(news):
    context = located(news, "black hole", "Huge black holes merge.").context(nearby=True)
    assert {"mod:huge/a", "-1:huge/a"} <= set(context)
    assert not any("black" in entry for entry in context)


@pytest.mark.parametrize(
    "sentence", ["They\u00ad\u200b raise it,\n\n\n\nand raise more.", "  They  raise, \r\n raise."]
)
def test_the_offsets_that_are_offered_are_into_the_text_as_given(news, sentence):
    first, second = sentence.index("raise"), sentence.rindex("raise")
    with pytest.raises(UsageError, match=f"--at {first} or --at {second}"):
        located(news, "raise", sentence)
    assert located(news, "raise", sentence, first).head < located(news, "raise", sentence, second + 4).head


def test_words_that_do_not_hang_together_are_no_phrase(news):
    with pytest.raises(NotFoundError, match="not in the sentence"):
        located(news, "black hole", "The black cat hid in a hole.")
