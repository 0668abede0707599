"""One rule gives the same edges from spaCy's labels and from Universal Dependencies."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.words import Word, word_of
from tests.treebank import edges, passage

# The edges, then the sentence in spaCy's labels and in Universal Dependencies.
CASES = {
    "preposition": (
        ["charge obj he", "charge pp_with fraud"],
        "Charge/charge/VERB/0/ROOT him/he/PRON/1/dobj with/with/ADP/1/prep fraud/fraud/NOUN/3/pobj",
        "Charge/charge/VERB/0/root him/he/PRON/1/obj with/with/ADP/4/case fraud/fraud/NOUN/1/obl",
    ),
    "nested prepositions": (
        ["rate pp_of tax", "tax pp_on fuel"],
        "rate/rate/NOUN/0/ROOT of/of/ADP/1/prep tax/tax/NOUN/2/pobj on/on/ADP/3/prep fuel/fuel/NOUN/4/pobj",
        "rate/rate/NOUN/0/root of/of/ADP/3/case tax/tax/NOUN/1/nmod on/on/ADP/5/case fuel/fuel/NOUN/3/nmod",
    ),
    "two-word preposition": (
        ["run pp_out house"],
        "ran/run/VERB/0/ROOT out/out/ADP/1/prep of/of/ADP/2/prep houses/house/NOUN/3/pobj",
        "ran/run/VERB/0/root out/out/ADP/4/case of/of/ADP/4/case houses/house/NOUN/1/obl",
    ),
    "passive": (
        ["impose aux be", "impose obj tax", "impose subj king"],
        "Tax/tax/NOUN/3/nsubjpass was/be/AUX/3/auxpass imposed/impose/VERB/0/ROOT by/by/ADP/3/agent "
        "kings/king/NOUN/4/pobj",
        "Tax/tax/NOUN/3/nsubj:pass was/be/AUX/3/aux:pass imposed/impose/VERB/0/root by/by/ADP/5/case "
        "kings/king/NOUN/3/obl",
    ),
    "by, in the active": (
        ["travel pp_by train"],
        "travel/travel/VERB/0/ROOT by/by/ADP/1/prep train/train/NOUN/2/pobj",
        "travel/travel/VERB/0/root by/by/ADP/3/case train/train/NOUN/1/obl",
    ),
    "particle": (
        ["give up obj key", "key mod old"],
        "gave/give/VERB/0/ROOT old/old/ADJ/3/amod keys/key/NOUN/1/dobj up/up/ADP/1/prt ././PUNCT/1/punct",
        "gave/give/VERB/0/root old/old/ADJ/3/amod keys/key/NOUN/1/obj up/up/ADP/1/compound:prt",
    ),
    "copula": (
        ["high advmod not", "high cop be", "high subj fee"],
        "Fees/fee/NOUN/2/nsubj are/be/AUX/0/ROOT not/not/PART/2/neg high/high/ADJ/2/acomp",
        "Fees/fee/NOUN/4/nsubj are/be/AUX/4/cop not/not/PART/4/advmod high/high/ADJ/0/root",
    ),
    "be with a place": (
        ["be pp_in box", "be subj cat", "box det a"],
        "Cats/cat/NOUN/2/nsubj are/be/AUX/0/ROOT in/in/ADP/2/prep a/a/DET/5/det box/box/NOUN/3/pobj",
        "Cats/cat/NOUN/5/nsubj are/be/AUX/5/cop in/in/ADP/5/case a/a/DET/5/det box/box/NOUN/0/root",
    ),
    "conjuncts": (
        ["car cc and", "car conj bike", "car conj boat"],
        "cars/car/NOUN/0/ROOT bikes/bike/NOUN/1/conj and/and/CCONJ/2/cc boats/boat/NOUN/2/conj",
        "cars/car/NOUN/0/root bikes/bike/NOUN/1/conj and/and/CCONJ/4/cc boats/boat/NOUN/1/conj",
    ),
    "name and possessive": (
        ["house poss twain", "twain compound mark"],
        "Mark/Mark/PROPN/2/compound Twain/Twain/PROPN/4/poss 's/'s/PART/2/case house/house/NOUN/0/ROOT",
        "Mark/Mark/PROPN/4/nmod:poss Twain/Twain/PROPN/1/flat 's/'s/PART/1/case house/house/NOUN/0/root",
    ),
    "clauses": (
        ["pay mark to", "try advcl work", "try xcomp pay", "work mark by"],
        "try/try/VERB/0/ROOT to/to/PART/3/aux pay/pay/VERB/1/xcomp by/by/ADP/1/prep "
        "working/work/VERB/4/pcomp",
        "try/try/VERB/0/root to/to/PART/3/mark pay/pay/VERB/1/xcomp by/by/SCONJ/5/mark "
        "working/work/VERB/1/advcl",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_both_label_schemes_give_these_edges(case):
    expected, spacy, universal = CASES[case]
    assert edges(spacy) == edges(universal) == expected


@pytest.mark.parametrize(
    ("lexeme", "word"),
    [
        (Lexeme("Taxes", "Tax", "NOUN", "NNS"), Word("tax", "n")),
        (Lexeme("leaves", "leave", "VERB", "VBZ"), Word("leave", "v")),
        (Lexeme("Häuser", "", "NOUN", ""), Word("häuser", "n")),
        (Lexeme("dogs", "dog", "", "NNS"), Word("dog", "n")),
        (Lexeme("--", "--", "SYM", ":"), None),
        (Lexeme("x" * 101, "x" * 101, "NOUN", "NN"), None),
    ],
)
def test_words(lexeme, word):
    assert word_of(lexeme) == word


LABELS = "prep pobj pcomp agent attr acomp cop case obl nmod flat conj cc prt aux nsubj expl dative auxpass"
TOKENS = ["be/be/AUX", "of/of/ADP", "by/by/ADP", "tax/tax/NOUN", "pay/pay/VERB", "././PUNCT"]


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 9)) + 1)))
    heads = {token: draw(st.sampled_from(order[:place])) if place else 0 for place, token in enumerate(order)}
    return " ".join(
        f"{draw(st.sampled_from(TOKENS))}/{heads[token]}/{draw(st.sampled_from(LABELS.split()))}"
        for token in sorted(order)
    )


@given(st.lists(trees(), min_size=1, max_size=4))
def test_any_tree_stays_a_tree_whatever_is_beside_it(sentences):
    tokens = passage(*sentences).tokens
    for token in tokens:
        steps, top = 0, token
        while top.head is not None and steps <= len(tokens):
            steps, top = steps + 1, tokens[top.head]
        assert (top.relation, top.head, top.sentence) == ("root", None, token.sentence)
    assert sum(token.head is None for token in tokens) == len(sentences)
    assert edges(*sentences) == sorted(edge for sentence in sentences for edge in edges(sentence))
