"""Patterns as users type them."""

import _thread
import itertools
import re
import signal
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxdb.core import stretches
from ctxdb.core.attributes import attribute
from ctxdb.core.matcher import (
    budget,
    expressions,
    find,
    parse_cql,
    sequences,
    simple_pattern,
    tree,
)
from ctxdb.core.sorting import in_order
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from tests.treebank import conllu

TEXT = [
    "The more we give , the more they gave:give .",
    "Terror , terrorists and anti - terror laws:law ?",
    "liberty or freedoms:freedom , ice cream",
    "We do n’t know well - known cafés:café",
    "eat Zoe",
    "eat fish",
    "eat Émile",
    "eat apples",
    "eat",
    'day by day , day by night , " very very',
    "a" * 90,
]


@pytest.fixture(scope="module")
def store(new_corpus, url, tmp_path_factory):
    def token(place, text):
        form, _, lemma = text.partition(":")
        upos = "X" if any(map(str.isalpha, form)) else "PUNCT"
        return f"{form}/{lemma or form}/{upos}/{min(place, 1)}/{'dep' if place else 'root'}"

    parses = conllu(*(" ".join(itertools.starmap(token, enumerate(line.split()))) for line in TEXT))
    path = tmp_path_factory.mktemp("patterns") / "text.conllu"
    path.write_text(parses.replace("give\tX\t_\t_", "give\tX\t_\tMood=Ind|Tense=Past"), encoding="utf-8")
    corpus = new_corpus()
    corpus.ingest(path, build=False)
    corpus.build(wordnet=False)
    with Store(url, corpus=corpus.name) as opened, asking(opened):
        yield opened


def texts(store, hits):
    forms = attribute(store, "word")
    return [
        " ".join(map(forms.text, forms.at(hits.tokens, range(first, last + 1))))
        for first, last in zip(hits.first, hits.last, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"terror.*"', ["terrorists", "terror"]),
        ("'terror'%c;", ["Terror", "terror"]),
        ("“[Tt]error” within s", ["Terror", "terror"]),
        ('"emile"%cd', ["Émile"]),
        ('"cafe.*"%d', ["cafés"]),
        ('"cafe\u0301s"', ["cafés"]),
        (r'"caf\w+"', ["cafés"]),
        ('"?"%l', ["?"]),
        (r'"\"" | """" "very"', ['"']),
        ('[lc="n’t"]', ["n’t"]),
        ('[feats contains "Tense=Past" & word!="give"]', ["gave"]),
        ('"we"%c []{,1} @[lemma="give"]', ["we give"]),
        ('a:[] "by" b:[] :: a.lemma = b.lemma', ["day by day"]),
        ('"day" []+ :: match.word = matchend.word', ["day by day", "day , day"]),
        ("a:[] [word=a.word]", ["very very"]),
        ('"the"%c []* "more"', ["The more", "the more"]),
        ('<s> "eat" </s>', ["eat"]),
        (r'"\." "Terror"', []),
        ('"We" -dep-> "know"', ["We do n’t know"]),
        ('"We" -obj-> []', []),
    ],
)
def test_cql(store, text, expected):
    assert texts(store, find(store, parse_cql(text))) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("terror*", ["Terror", "terrorists", "terror"]),
        ("*ISTS", ["terrorists"]),
        ("liberty|freedom", ["liberty", "freedoms"]),
        ("ice cream | liberty", ["liberty", "ice cream"]),
        ("we|they give", ["we give", "they gave"]),
        ("we|they gave", ["they gave"]),
        ("the more ... the more", ["The more we give , the more"]),
        ("the more…the more", ["The more we give , the more"]),
        ("day * day", ["day by day"]),
        ("anti-*", ["anti - terror"]),
        ("don't ... well-known", ["do n’t know well - known"]),
    ],
)
def test_simple_patterns(store, typed, expected):
    assert texts(store, find(store, simple_pattern(store, typed))) == expected


@pytest.mark.parametrize("typed", ["ice cream", "*", "...", "|", "wait...", "... and", '"f*ck"', ""])
def test_other_text_is_no_pattern(store, typed):
    assert simple_pattern(store, typed) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[lemma="take"▸', "Expected ]"),
        ("▸take", "Expected a token"),
        ('"a" ▸"b', "never closed"),
        ("[lemma=▸take]", "goes in quotes"),
        ('[▸pos="N.*"]', "upos or tag"),
        ('"a" ▸"*ing"', "not a regular expression"),
        ('"a"▸%x', "flags"),
        ("[]▸{3,1}", "smaller count"),
        ("a:[] [] :: a.word = ▸b.word", "label b"),
        ('a:[] :: ▸word = "x"', "needs a label"),
        ('"a" within ▸text', "one sentence"),
        ('▸<p> "a"', "<s> and </s>"),
        ('"a" "b" ▸-obj-> []', "single tokens"),
        ('"a" -obj-> [] ▸"b"', "single tokens"),
        ('("a" ▸-obj-> [])+', "longer pattern"),
        ('▸"((a{999}){999}){999}"', "Lower the counts"),
        ("▸[" + "!" * 3000 + 'word="a"]', "nested"),
        ("▸", "Expected a token"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_pointed_at(text, message):
    with pytest.raises(UsageError, match=re.escape(message)) as raised:
        parse_cql(text.replace("▸", ""))
    assert f"character {text.index('▸') + 1}." in str(raised.value)
    assert str(raised.value).splitlines()[-1].index("^") == text.index("▸") + 2


@given(
    st.lists(
        st.sampled_from(['"a"', "a:", "a.", "word", "-dep->", "::", "<s>", "{2}", *'[]()=!&|*"\\ ']),
        max_size=9,
    )
)
def test_any_text_is_searched_or_refused(store, pieces):
    try:
        hits = find(store, parse_cql("".join(pieces)))
    except UsageError as error:
        assert str(error)
    else:
        assert (hits.first <= hits.last).all()


@given(
    st.lists(
        st.sampled_from(["t", "e", "T", "r", "or", "[Tt]", "[|(]", r"\|", "{0}", "(?i)", *"()|?*+.É"]),
        max_size=6,
    )
)
def test_a_fixed_start_loses_no_value(store, pieces):
    values, condition = attribute(store, "word"), tree.Value("word", "".join(pieces) + ".*")
    try:
        compiled = expressions.compiled(condition)
    except UsageError:
        return
    expected = [bool(compiled.fullmatch(text)) for text in values.texts(range(len(values)))]
    assert expressions.matching(values, condition).tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]*", "needs no token"),
        ("[]{1,999999999999}", "more than 300 tokens"),
        ("(([]{9}){9}){9}", "more than 300 tokens"),
        ('"(a|aa|a?)+(b|c)"', "takes too long"),
        ('[]* a:[] []* b:[] []* c:[] :: a.lc = b.lc & b.lc = c.lc & a.lc = "x"', "too many ways"),
        ("[] -dep_of-> [] -dep-> []", "too many ways"),
        ("[] -object-> []", "no relation 'object'"),
    ],
)
def test_what_would_run_away_is_stopped(store, text, message, monkeypatch):
    monkeypatch.setattr(budget, "ALLOWANCE", 0)
    with pytest.raises(UsageError, match=message):
        find(store, parse_cql(text))


def test_ctrl_c_ends_the_search_and_its_threads(store, monkeypatch, request):
    # A run in the background of a shell starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    interrupted, ended = threading.Lock(), threading.Event()

    def endless(self, stretch, allowed):
        if interrupted.acquire(blocking=False):
            _thread.interrupt_main()
        try:
            while True:
                allowed.spend(0, times=0)
        finally:
            ended.set()

    monkeypatch.setattr(stretches, "STRETCH", 16)
    monkeypatch.setattr(sequences.Program, "run", endless)
    with pytest.raises(KeyboardInterrupt):
        find(store, tree.Token())
    assert ended.wait(30)


def test_lines_sort_as_a_dictionary_does(store):
    hits = find(store, parse_cql('<s> "eat"'))
    ordered = hits.first[in_order(store, hits, "right", 0, 9)]
    forms = attribute(store, "word")
    assert ordered[0] == hits.first[-1]  # the one that nothing follows
    assert list(map(forms.text, forms.at(hits.tokens, ordered[1:] + 1))) == [
        "apples",
        "Émile",
        "fish",
        "Zoe",
    ]


def test_a_lemma_is_the_mended_one(corpus):
    corpus.ingest(
        texts=["One bacterium became two bacteria, and the bacteria spread."], build=False, workers=1
    )
    corpus.build(wordnet=False)
    with asking(corpus.store):
        hits = find(corpus.store, parse_cql('[lemma="bacterium"]'))
        assert texts(corpus.store, hits) == ["bacterium", "bacteria", "bacteria"]
