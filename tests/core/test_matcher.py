"""The matcher, held to one that tries every way from every token."""

import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.core import sorting, stretches
from ctxdb.core.matcher import anchors, find, parse_cql, tree
from ctxdb.core.tokens import tokens_of
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from tests.treebank import ingest

LEXEMES = ["a/a/DET", "A/a/DET", "be/be/VERB", "is/be/VERB", "cat/cat/NOUN", "cats/cat/NOUN", "dog/dog/NOUN"]
ROWS = """
SELECT p.sentence_id, p.form AS word, lower(p.form) AS lc, p.lemma, p.upos, p.label AS deprel,
       b.words[p.position] AS word_id, t.head, t.relation
FROM parses p JOIN built_sentences b ON b.id = p.sentence_id JOIN tokens t USING (sentence_id, position)
ORDER BY p.sentence_id, p.position
"""


@pytest.fixture(scope="module")
def store(new_corpus, url, tmp_path_factory):
    rng = random.Random(1)

    def token(place):
        lexeme = "rare/rare/ADJ" if rng.random() < 0.03 else rng.choice(LEXEMES)
        label = rng.choice(["obj", "amod", "nsubj"]) if place else "root"
        return f"{lexeme}/{rng.randint(1, place) if place else 0}/{label}"

    lengths = [rng.randint(1, 9) for _ in range(45)] + [200, 1, 3]
    sentences = [" ".join(map(token, range(length))) for length in lengths]
    corpus = ingest(new_corpus(), tmp_path_factory.mktemp("matcher"), sentences, wordnet=False)
    with Store(url, corpus=corpus.name) as opened, asking(opened):
        yield opened


@pytest.fixture(scope="module")
def sentences(store):
    cursor, found = store.connection.execute(ROWS), {}
    for position, row in enumerate(cursor):
        token = dict(zip([column.name for column in cursor.description], row, strict=True), at=position)
        found.setdefault(token["sentence_id"], []).append(token)
    return list(found.values())


def holds(condition, tokens):
    """`tokens` has the labelled ones, and the one at hand under None."""
    match condition:
        case None:
            return True
        case tree.Words(ids):
            return tokens[None]["word_id"] in ids
        case tree.Spelled(spelling):
            return tokens[None]["lc"] == spelling
        case tree.Value(name, expression, flags):
            return bool(re.fullmatch(expression, tokens[None][name], re.I if "c" in flags else 0))
        case tree.At(label, value):
            return label in tokens and holds(value, {None: tokens[label]})
        case tree.Same((one, other), names):
            return one in tokens and other in tokens and tokens[one][names[0]] == tokens[other][names[1]]
        case tree.Not(inner):
            return not holds(inner, tokens)
    combine = all if isinstance(condition, tree.AllOf) else any
    return combine(holds(each, tokens) for each in condition.conditions)


def ways(pattern, sentence, states):
    """From a set of (next token, labels) to those after the pattern."""
    match pattern:
        case tree.Token(condition, label):
            moved = (
                (at, frozenset({**dict(labels), label: at}.items()) if label else labels)
                for at, labels in states
                if at < len(sentence)
            )
            return {
                (at + 1, labels)
                for at, labels in moved
                if holds(condition, {name: sentence[n] for name, n in [*labels, (None, at)]})
            }
        case tree.Edge(side):
            return {state for state in states if state[0] == (0 if side == "start" else len(sentence))}
        case tree.Sequence(parts):
            for part in parts:
                states = ways(part, sentence, states)
            return states
        case tree.Alternative(options):
            return set().union(*(ways(option, sentence, states) for option in options))
    found, count = set(), 0
    while states and (pattern.most is None or count <= pattern.most):
        if count >= pattern.least:
            states = states - found
            found |= states
        states, count = ways(pattern.part, sentence, states), count + 1
    return found


def naive(pattern, constraint, sentences):
    found = []
    for sentence in sentences:
        for start in range(len(sentence)):
            ends = [
                sentence[end - 1]["at"]
                for end, labels in ways(pattern, sentence, {(start, frozenset())})
                if end > start and holds(constraint, {name: sentence[n] for name, n in labels})
            ]
            if ends and (not found or min(ends) > found[-1][1]):
                found.append((sentence[start]["at"], min(ends)))
    return found


def tuples(items, least=2):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


def combined(leaves):
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds(tree.Not, inner)
            | st.builds(tree.AllOf, tuples(inner))
            | st.builds(tree.AnyOf, tuples(inner))
        ),
        max_leaves=3,
    )


FORMS = ["rare", "a", "cats?", "(be|do)g?", "c.*|i.", "absent", "[Aa]", "a?r.*"]
OTHERS = ["word A c", "lemma be", "lc .*s", "upos NOUN", "upos DET|VERB", "deprel obj", "deprel .*j"]
VALUES = st.sampled_from([tree.Value("word", f) for f in FORMS] + [tree.Value(*o.split()) for o in OTHERS])
PLAIN = VALUES | st.builds(tree.Words, tuples(st.integers(0, 6), 1)) | st.just(tree.Spelled("a"))
NAMES = st.sampled_from([("lemma", "lemma"), ("word", "lemma"), ("deprel", "deprel")])
CONSTRAINTS = combined(
    st.builds(tree.At, st.sampled_from("ab"), VALUES) | st.builds(tree.Same, st.just(("a", "b")), NAMES)
)
COUNTS = st.sampled_from([(0, 1), (0, None), (1, None), (2, None), (0, 3), (2, 2), (1, 2), (0, 0)])


def patterns(tokens):
    return st.recursive(
        st.one_of(tokens, tokens, tokens, st.builds(tree.Edge, st.sampled_from(["start", "end"]))),
        lambda inner: (
            st.builds(tree.Sequence, tuples(inner))
            | st.builds(tree.Alternative, tuples(inner))
            | st.builds(lambda part, counts: tree.Repeat(part, *counts), inner, COUNTS)
        ),
        max_leaves=4,
    )


TOKENS = st.builds(tree.Token, st.none() | combined(PLAIN) | VALUES)
LABELLED = st.builds(
    tree.Token,
    st.none() | VALUES | st.builds(tree.Same, st.just((None, "a")), NAMES),
    st.sampled_from([None, "a", "b"]),
)
TUNINGS = st.tuples(st.booleans(), st.sampled_from([40, 1 << 22]), st.sampled_from([0, 500]))


def found_in(store, pattern, sentences, tuning):
    """By postings or by a scan, in one stretch or in many, sliced or gathered."""
    ranges = np.array([(each[0]["at"], each[-1]["at"] + 1) for each in sentences], np.int64).reshape(-1, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(anchors, "ANCHOR_COST", -1000 if tuning[0] else 10**9)
        patch.setattr(stretches, "STRETCH", tuning[1])
        patch.setattr(stretches, "LONG_RANGE", tuning[2])
        return find(store, pattern, ranges)


def spans(hits):
    return list(zip(hits.first.tolist(), hits.last.tolist(), strict=True))


def compare(store, sentences, pattern, constraint, tuning):
    try:
        hits = found_in(
            store, tree.Constrained(pattern, constraint) if constraint else pattern, sentences, tuning
        )
    except UsageError:  # it needs no token
        assert ways(pattern, [], {(0, frozenset())})
        return
    assert spans(hits) == naive(pattern, constraint, sentences)


@settings(max_examples=300)
@given(st.builds(tree.Sequence, tuples(patterns(TOKENS), 1)), st.sets(st.integers(0, 47)), TUNINGS)
def test_sequences_match_as_they_do_naively(store, sentences, pattern, left_out, tuning):
    short = [each for n, each in enumerate(sentences) if n not in left_out and len(each) < 100]
    compare(store, short, pattern, None, tuning)


@settings(max_examples=150)
@given(st.builds(tree.Sequence, tuples(patterns(LABELLED))), st.none() | CONSTRAINTS, TUNINGS)
def test_labels_match_as_they_do_naively(store, sentences, pattern, constraint, tuning):
    compare(store, sentences[:20], pattern, constraint, tuning)


@pytest.mark.parametrize(
    "text",
    ["<s> []+ </s>", '"rare" []{70} []', '"a" []{129,} "rare"', "<s> a:[] []* b:[] </s> :: a.lc != b.lc"],
)
@pytest.mark.parametrize("chosen", [slice(None), slice(45, 46)])
def test_a_match_may_be_longer_than_a_machine_word(store, sentences, text, chosen):
    pattern = parse_cql(text)
    parts = (pattern.pattern, pattern.condition) if isinstance(pattern, tree.Constrained) else (pattern, None)
    compare(store, sentences[chosen], *parts, (False, 1 << 22, 0))


def linked(sentence, token, relation):
    for other in sentence:
        down = other["head"] and sentence[other["head"] - 1] is token and other["relation"]
        up = token["head"] and sentence[token["head"] - 1] is other and f"{token['relation']}_of"
        if re.fullmatch(relation, down or up or "!"):
            yield other


@given(
    st.lists(
        st.tuples(TOKENS, st.sampled_from(["obj", "mod_of", "subj|obj_of", r"\w+"])), min_size=2, max_size=3
    ),
    TUNINGS,
)
def test_relations_match_as_they_do_naively(store, sentences, steps, tuning):
    tokens, relations = zip(*steps, strict=True)
    expected = []
    for sentence in sentences[:30]:
        paths = [[token] for token in sentence]
        for relation in relations[1:]:
            paths = [
                [*path, t] for path in paths for t in linked(sentence, path[-1], relation) if t not in path
            ]
        passing = (p for p in paths if all(holds(t.condition, {None: p[n]}) for n, t in enumerate(tokens)))
        expected += [[token["at"] for token in path] for path in passing]
    hits = found_in(store, tree.Related(tokens, relations[1:]), sentences[:30], tuning)
    assert sorted(hits.members.tolist()) == sorted(expected)
    assert spans(hits) == sorted((min(path), max(path)) for path in expected)
    assert hits.head.tolist() == hits.members[:, 0].tolist()


def test_a_relation_has_as_many_hits_as_its_triple_counts(store):
    counted = "SELECT count FROM triples WHERE (word, relation, context) = ('cat', 'obj_of', 'be')"
    hits = find(store, parse_cql('[lemma="cat"] -obj_of-> [lemma="be"]'))
    assert len(hits) == store.connection.execute(counted).fetchone()[0]


def test_a_relation_takes_a_constraint(store):
    same = find(store, parse_cql("a:[] -obj-> b:[] :: a.lemma = b.lemma"))
    each = [
        find(store, parse_cql(f'[lemma="{w}"] -obj-> [lemma="{w}"]'))
        for w in ("a", "be", "cat", "dog", "rare")
    ]
    assert spans(same) == sorted(span for hits in each for span in spans(hits)) != []
    assert spans(find(store, parse_cql("a:[] -obj-> [lemma=a.lemma]"))) == spans(same)


def test_the_head_is_the_first_token_that_hangs_from_outside(store):
    hits, heads = find(store, parse_cql("[]{3}")), tokens_of(store).heads
    assert hits.head.tolist() == [
        next(at for at in range(first, last + 1) if not (heads[at] and first <= at + heads[at] <= last))
        for first, last in spans(hits)
    ]


@given(
    st.sampled_from(["left", "right"]), st.integers(0, 450), st.integers(0, 450), st.sampled_from([0, 1000])
)
def test_a_page_is_a_slice_of_the_sorted_lines(store, sentences, by, start, length, few):
    sides = [s[:n][::-1] if by == "left" else s[n + 1 :] for s in sentences for n in range(len(s))]
    expected = sorted(range(len(sides)), key=lambda n: [token["lc"] for token in sides[n][: sorting.DEPTH]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorting, "FEW", few)
        page = sorting.in_order(store, find(store, tree.Token()), by, start, start + length)
    assert page.tolist() == expected[start : start + length]
