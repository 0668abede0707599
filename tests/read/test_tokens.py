import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.read import GivenToken, limits


def row(name, form, head="_", label="_", misc="_"):
    return f"{name}\t{form}\t_\tNOUN\t_\t_\t{head}\t{label}\t_\t{misc}\n"


GOOD = row(1, "Dogs", 2, "nsubj") + row(2, "bark", 0, "root")


def test_every_parsed_file_gives_the_clean_trees(read, inputs):
    def trees(path):
        found = read(path)
        assert [document.parsed for document in found.documents] == [True]
        return [[token._replace(start=0) for token in sentence.tokens] for sentence in found.sentences]

    expected = trees(inputs / "parsed/clean.conllu")
    assert list(map(len, expected)) == [6, 8, 6]
    assert expected[0][0] == GivenToken("Banks", 0, "bank", "NOUN", head=4, label="nsubj")
    for path in (inputs / "parsed").iterdir():
        assert trees(path) == expected


def test_head_out_of_range(read, inputs):
    found = read(inputs / "bad/head-out-of-range.conllu")
    assert (len(found.sentences), found.lines) == (2, [12])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (row(1, "a", 2, "dep") + row(2, "b", 1, "dep"), "cycle"),
        (row(1, "a", 0, "root") + row(3, "b", 1, "dep"), "missing"),
        (row(1, "a", 0, "root") + row(2, "b"), "head"),
        ("1\ta\ta\n", "columns"),
        ("".join(row(n + 1, "a") for n in range(limits.SENTENCE + 1)), "limit"),
    ],
    ids=lambda value: value[:8],
)
def test_a_bad_sentence_costs_only_itself(saved, bad, cause):
    found = saved("a.conllu", f"{GOOD}\n{bad}\n{GOOD}")
    assert len(found.sentences) == 2
    assert cause in found.problems[0].message


def test_text_and_starts(saved):
    words = row("1-2", "dalla") + row(1, "da") + row(2, "la") + row("3-3", "1 000", misc="SpaceAfter=No")
    words += row(3, "1 000") + row(4, "!")
    found = saved("a.conllu", f"# text = dalla  1 000 !\n{words}# text = something else\n{words}")
    assert [sentence.text for sentence in found.sentences] == ["dalla  1 000 !", "dalla 1 000!"]
    assert [token.start for token in found.sentences[0].tokens] == [0, 0, 7, 13]
    assert found.sentences[0].tokens[0].lemma == ""
    assert not found.documents[0].parsed


def test_documents_and_parts(saved, monkeypatch):
    monkeypatch.setattr(limits, "PART_SENTENCES", 2)
    start = f"{GOOD}\n" * 3
    found = saved("a.conllu", f"{start}# newdoc id = news/1\n# meta::year = 2020\n{GOOD}# newdoc\n{GOOD}")
    sizes = [(document.record, len(document.sentences)) for document in found.documents]
    assert sizes == [("", 2), ("#part 2", 1), ("news/1", 1), (None, 1)]
    assert found.column("year") == [None, None, 2020, None]


def test_sentences_without_trees_are_set_apart(saved):
    found = saved("a.conllu", f"{GOOD}\n{row(1, 'Hello')}")
    assert [document.parsed for document in found.documents] == [True, False]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=5))
def test_heads_are_taken_exactly_when_they_reach_a_root(saved, heads):
    rooted = {0}
    for _ in heads:
        rooted |= {position for position, head in enumerate(heads, 1) if head in rooted}
    found = saved("a.conllu", "".join(row(n, "w", head, "dep") for n, head in enumerate(heads, 1)))
    is_tree = len(rooted) > len(heads)
    assert [[token.head for token in sentence.tokens] for sentence in found.sentences] == [heads] * is_tree
    assert len(found.problems) == (not is_tree)


def test_hashtags_and_glue(read, inputs):
    found = read(inputs / "odd/hashtags-and-glue.vert")
    assert [sentence.text for sentence in found.sentences] == [
        "#nlp fans love dogs, really",
        "Cats chase mice",
    ]
    assert [(document.record, document.parsed) for document in found.documents] == [
        ("a", False),
        ("b", False),
    ]
    assert found.sentences[0].tokens[1] == GivenToken("fans", 5, "fan", tag="NNS")


@pytest.mark.parametrize(
    "lines",
    [
        "Dogs dog NNS 1 2 nsubj|barked bark VBD 2 0 root",
        "1 Dogs NNS dog-n 2 nsubj|2 barked VBD bark-v 0 root",
        "<!--_#vrt_positional-attributes:_word_deprel_dephead_pos_lemma_-->|"
        "Dogs nsubj 2 NNS dog|barked root 0 VBD bark",
    ],
)
def test_vertical_columns_in_any_order(saved, lines):
    found = saved("a.vrt", lines.replace(" ", "\t").replace("_", " ").replace("|", "\n"))
    assert found.documents[0].parsed
    assert found.sentences[0].tokens == [
        GivenToken("Dogs", 0, "dog", tag="NNS", head=2, label="nsubj"),
        GivenToken("barked", 5, "bark", tag="VBD", label="root"),
    ]


def test_vertical_structure(saved):
    text = '<doc id="d" year="1999" by="A &amp; B">\n<text n="1">\nI\n<3\nR&amp;D\n.\nYes\n</text>\n</doc>\n'
    found = saved("a.vert", text + "<doc>\n<s>\nNo\n.\nMore\n</s>\n")
    assert [sentence.text for sentence in found.sentences] == ["I <3 R&D .", "Yes", "No . More"]
    assert (found.column("year"), found.column("by")) == ([1999, None], ["A & B", None])
