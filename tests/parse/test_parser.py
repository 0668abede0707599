"""The array parser gives stock spaCy's parse, whatever the spacing, the batch or its caches."""

import pickle
import random
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.downloads import spacy_model
from ctxdb.errors import InputError
from ctxdb.parse import stock
from ctxdb.parse.arrays import vocabulary
from ctxdb.parse.arrays.encoder import WIDTH, encode
from ctxdb.parse.arrays.engine import ArrayEngine
from ctxdb.parse.assemble import bounds_of
from ctxdb.parse.parser import DEFAULT_MODEL, LONGEST_SENTENCE, load_parser
from ctxdb.parse.stock import from_docs, load_pipeline

PARAGRAPHS = [
    "The bank charged a fee. She charged the battery, and the geese were flying south.",
    "I have a dog, and he has eaten. There is a cat; that is what they did. Let's go, y'all!",
    "We're gonna win, ain't we? You gotta see 'em. C'mon, it can’t be better or worse.",
    "What did you talk about? Who do you think she gave it to? What do you want to buy?",
    "A hearing is scheduled on the issue today. A man came in who was wearing a hat.",
    'Dr. Smith (b. 1950) paid US$3.50/kg at 5p.m., e.g. in the U.S.: see https://example.org/a?b=1 :) "Why?"',
    "The well-known naïve café—its colour… faded... X marks the agent's det; 10km, 3-4 °C, 東京 😀.",
    "Yes",
    "let",
    "'s go",
]
WORDS = " ".join(PARAGRAPHS).split()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def shuffled(count):
    """Paragraphs of shuffled phrases, which lead the parser into its rarer moves."""
    rng = random.Random(0)
    starts = ([rng.randrange(len(WORDS)) for _ in range(rng.randint(1, 12))] for _ in range(count))
    return [" ".join(word for at in some for word in WORDS[at : at + 6]) for some in starts]


def sentences(parsed):
    """(origin, [(lexeme, head, label), ...]) for each sentence."""
    tokens = zip(parsed.lexeme_ids, parsed.heads.tolist(), parsed.label_ids, strict=True)
    rows = iter([(parsed.lexemes[lexeme], head, parsed.labels[label]) for lexeme, head, label in tokens])
    pairs = zip(parsed.origins.tolist(), parsed.lengths, strict=True)
    return [(origin, [next(rows) for _ in range(length)]) for origin, length in pairs]


def check(parsed, paragraphs):
    """Every sentence is a slice with one root, and the tokens spell out all that is not whitespace."""
    starts, spelled = iter(parsed.starts), [""] * len(paragraphs)
    for text, offset, (origin, rows) in zip(parsed.texts, parsed.offsets, sentences(parsed), strict=True):
        assert text == text.strip() == paragraphs[origin][offset : offset + len(text)]
        assert 0 < len(rows) <= LONGEST_SENTENCE
        assert [label for _, head, label in rows if head == 0] == ["ROOT"]
        assert all(0 <= head <= len(rows) for _, head, _ in rows)
        assert all(text.startswith(lexeme.form, next(starts)) for lexeme, _, _ in rows)
        spelled[origin] += "".join(lexeme.form for lexeme, _, _ in rows)
    assert spelled == ["".join(paragraph.split()) for paragraph in paragraphs]
    assert set(parsed.lexeme_ids.tolist()) == set(range(len(set(parsed.lexemes))))


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline(DEFAULT_MODEL, spacy_model(DEFAULT_MODEL))


@pytest.fixture(scope="module")
def parser():
    return load_parser()


@pytest.fixture(scope="module")
def other(nlp):
    """The same model by its folder, which takes the stock path."""
    return load_parser(str(nlp.path))


@pytest.fixture(params=["parser", "other"])
def either(request):
    return request.getfixturevalue(request.param)


def test_the_default_model_runs_on_arrays_and_another_does_not(parser, other):
    assert isinstance(parser._engine, ArrayEngine)
    assert isinstance(other._engine, stock.StockEngine)
    assert parser is load_parser(DEFAULT_MODEL)
    assert parser.name.startswith("en_core_web_sm 3.8.")
    assert parser.language == other.language == "en"


def test_the_parse_is_stock_spacys(either, nlp):
    found, expected = either.parse(PARAGRAPHS), from_docs(list(nlp.pipe(PARAGRAPHS)))
    assert sentences(found) == sentences(expected)
    assert found.texts == expected.texts
    assert found.starts.tolist() == expected.starts.tolist()


def test_shuffled_text_agrees_with_stock_spacy(parser, nlp):
    paragraphs = shuffled(200)
    found, expected = sentences(parser.parse(paragraphs)), sentences(from_docs(list(nlp.pipe(paragraphs))))
    # Another processor's rounding may tip a tie.
    assert sum(sentence not in found for sentence in expected) <= 1


def test_rules_read_the_label_and_the_neighbour(parser):
    lexemes = {(x.form, x.lemma, x.pos) for x in parser.parse(PARAGRAPHS[1:2]).lexemes}
    assert lexemes >= {("have", "have", "VERB"), ("has", "have", "AUX"), ("'s", "us", "PRON")}
    assert lexemes >= {("is", "be", "VERB"), ("is", "be", "AUX")}


def test_a_lifted_arc_returns_to_its_head(parser):
    ((_, rows),) = sentences(parser.parse(["What did you talk about?"]))
    assert rows[0][1:] == (5, "pobj")


def test_chunks_are_split_as_spacy_splits_them(parser, nlp):
    signs = [
        *"()[]\"'“”’.,;:!?-–—/$%+*^<>=_#@&°",
        "...",
        "'s",
        "km",
        "5",
        "19",
        "a",
        "The",
        "USA",
        "é",
        "x.org",
    ]
    specials = sorted(text for text in nlp.tokenizer.rules if not text.isspace())

    @settings(seeded, max_examples=700)
    @given(st.lists(st.sampled_from(signs) | st.sampled_from(specials), min_size=1, max_size=5).map("".join))
    def agree(chunk):
        found = parser._engine._vocabulary._tokenizer.split(chunk)
        expected = [(token.text, token.norm_) for token in nlp.tokenizer(chunk)]
        assert [(form, norm or nlp.vocab[form].norm_) for form, norm in found] == expected

    agree()


@seeded
@given(
    st.lists(
        st.lists(st.integers(0, 0x10FFFF).map(chr)).map("".join)
        | st.lists(st.sampled_from("ab .\n\t\xa0\x1f\u3000\x00\ud800😀")).map("".join),
        max_size=5,
    )
)
def test_any_text_is_covered_and_spacing_changes_nothing(parser, paragraphs):
    parsed = parser.parse(paragraphs)
    check(parsed, paragraphs)
    assert sentences(parsed) == sentences(parser.parse([" ".join(p.split()) for p in paragraphs]))


def test_sentences_keep_their_spacing(either):
    parsed = either.parse(["", " \n", "  She  charged\nthe battery.\t It was flat. "])
    assert parsed.texts == ["She  charged\nthe battery.", "It was flat."]
    assert parsed.origins.tolist() == [2, 2]
    assert parsed.offsets.tolist() == [2, 29]
    assert parsed.starts.tolist() == [0, 5, 13, 17, 24, 0, 3, 7, 11]
    assert sentences(pickle.loads(pickle.dumps(parsed))) == sentences(parsed)
    assert either.parse([]).texts == either.parse_tokens([]).texts == []


def test_a_text_has_the_same_vectors_to_the_bit_in_any_batch(parser):
    engine, paragraphs = parser._engine, shuffled(60)

    def vectors(texts):
        packed = [engine._vocabulary.tokenise(text) for text in texts]
        engine._vocabulary.embed_new()
        types, bounds = (
            np.frombuffer(bytearray().join(packed), np.int32),
            bounds_of([len(p) // 4 for p in packed]),
        )
        return encode(types, bounds, engine._vocabulary.embeddings, *engine._encoder)[: len(types) * WIDTH]

    assert vectors(paragraphs).tobytes() == b"".join(vectors([text]).tobytes() for text in paragraphs)


def test_batches_threads_and_forgetting_change_nothing(parser, monkeypatch):
    paragraphs = shuffled(120)
    together = [rows for _, rows in sentences(parser.parse(paragraphs))]
    monkeypatch.setattr(vocabulary, "MOST_TYPES", 50)
    with ThreadPoolExecutor(4) as threads:
        apart = list(threads.map(lambda text: load_parser().parse([text]), paragraphs))
    assert [rows for parsed in apart for _, rows in sentences(parsed)] == together


@pytest.mark.parametrize("limit", ["MOST_TYPES", "MOST_ENTRIES", "MOST_CHARACTERS"])
def test_the_caches_are_bounded(parser, monkeypatch, limit):
    monkeypatch.setattr(vocabulary, limit, 100)
    for batch in range(10):
        parser.parse([" ".join(f"w{batch}x{i}" for i in range(60))])
    assert len(parser._engine._vocabulary._types) <= 160


def test_the_stock_pipeline_sheds_its_strings(other, monkeypatch):
    before = sentences(other.parse(["Zyxxy charged the battery."]))
    monkeypatch.setattr(stock, "MOST_STRINGS", 0)
    other.parse(["She left."])
    monkeypatch.undo()
    assert "Zyxxy" not in other._engine._nlp.vocab.strings
    assert sentences(other.parse(["Zyxxy charged the battery."])) == before


def test_a_long_paragraph_is_cut_between_sentences(parser):
    paragraph = "The old man from St. Ives charged the battery. " * 6000
    parsed = parser.parse([paragraph])
    check(parsed, [paragraph])
    assert set(parsed.texts) == {"The old man from St. Ives charged the battery."}


@pytest.mark.parametrize("unit", ["a", ".", "!", "a.:", "word "])
def test_a_long_run_is_covered(parser, unit):
    paragraphs = [unit * (100_000 // len(unit))]
    check(parser.parse(paragraphs), paragraphs)


def test_the_stock_path_covers_long_runs(other):
    paragraphs = ["a" * 100_000, "!" * 3000]
    check(other.parse(paragraphs), paragraphs)


def test_given_tokens_are_kept_as_one_sentence(parser, other):
    given = [
        ("I can't  go. She left.", ["I", "can't", "go", ".", "She", "left", "."], [0, 2, 9, 11, 13, 17, 21])
    ]
    given += [("", [], []), ("New York grew", ["New York", "grew"], [0, 9])]
    for text in shuffled(30):
        words = list(re.finditer(r"\S+", text))
        given.append((text, [word.group() for word in words], [word.start() for word in words]))
    parsed = parser.parse_tokens(given)
    found = sentences(parsed)
    assert found == sentences(other.parse_tokens(given))
    assert [(origin, [row[0].form for row in rows]) for origin, rows in found] == [
        (origin, forms) for origin, (_, forms, _) in enumerate(given) if forms
    ]
    assert all([head for _, head, _ in rows].count(0) == 1 for _, rows in found)
    assert parsed.starts.tolist() == [start for _, _, starts in given for start in starts]


@pytest.mark.parametrize(
    ("forms", "message"), [(["a"] * 40_000, "40,000 tokens"), (["a", ""], "blank"), (["a\nb"], "line break")]
)
def test_bad_tokens_are_refused(parser, forms, message):
    with pytest.raises(InputError, match=message):
        parser.parse_tokens([(" ".join(forms), forms, range(len(forms)))])
