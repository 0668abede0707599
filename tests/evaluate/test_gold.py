"""The gold readers, on invented files that have the published files' quirks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.errors import InputError
from ctxdb.evaluate import gold

FILES = {
    "ls07/lst_all.xml": b"""<?xml version="1.0" ?><corpus><lexelt item="dock.n">
<instance id="1">
<context>&#8220 ; The <head>Dock</head> at Hull &amp; Goole</context></instance>
</lexelt></corpus><?xml version="1.0" ?><corpus>
<instance id="2"><context>They <head>dock</head> \xef pay</context></instance></corpus>""",
    "ls07/lst_trial.preprocessed": b"dock.n\t1\t3\t&#8220 ; the dock at hull & goole\n",
    "ls07/lst_test.preprocessed": b"dock.n.v\t2\t1\tthey dock \xef pay\n"
    b"dock.n\t3\t0\tdock\ndock.n\t4\t0\tdock\n",
    "ls07/lst_all.gold": b"""
dock.n 1 :: quay 3;pn 1;landing  stage 1;quay  1;
dock.n.v 2 :: cut 2;
dock.n 3 :: witness-box 1;
""",
    "ls07/lst.gold.candidates": b"dock.n::quay;witness-box;cut;landing stage;pn;quay \n",
    "coinco/coinco_dev.no_problematic.preprocessed": b"e book.J\t7\t1\tan e-book shop\n",
    "coinco/coinco_test.no_problematic.preprocessed": b"..N\t8\t0\t...so\n",
    "coinco/coinco_all.no_problematic.gold": b"e book.J 7 :: Digital 2;; 1;\xa2 1;\n..N 8 :: . 3;\n",
    "coinco/coinco.no_problematic.candidates": b"e book.J::;online;Digital;\xa2\n",
    "ml2010/phrase-similarities.txt": b"""participant type ver a b c d rating
participant1 verbobjects 2 tea pour milk spill 4
participant2 verbobjects 2 tea pour milk spill 2
participant1 adjectivenouns 0 hot tea cold milk 1
""",
    "reddy2011/MeanAndDeviations.clean.txt": b"#word\tmeans\nhot-n dog-n\t1.5 0.1 0.5 0.1  0.75 0.1 0.75\n",
    "simlex999/SimLex-999.txt": b"word1\tword2\tPOS\tSimLex999\tconc\r\nwet\tdry\tA\t0.5\t3\r\n",
    "men/MEN_dataset_lemma_form.dev": b"t-shirt-n red-j 20.000000\n",
    "men/MEN_dataset_lemma_form.test": b"swim-v pool-n 41.000000\n",
    "wic/dev/dev.data.txt": b"dock\tV\t0-1\tDock it .\tShips docked .\n",
    "wic/dev/dev.gold.txt": b"T\n",
    "semeval2007-task7/eng-coarse-all-words.xml": b"""<?xml version="1.0" encoding="utf8" ?>
<!DOCTYPE corpus SYSTEM "absent.dtd">
<corpus><text id="d1"><sentence id="d1.s1">
A
<instance id="d1.s1.t1" lemma="Dry_dock" pos="n">Dry dock</instance>
leaks
.
</sentence></text></corpus>""",
    "semeval2007-task7/dataset21.test.key": b"d1 d1.s1.t1 Dry_dock%1:06:00:: dock%1:06:01:: "
    b"!! lemma=Dry_dock#n\n",
    "semeval2007-task7/sense_clusters-21.senses": b"Dock%1:06:00:: Dock%1:06:01::\r\n",
    "raganato/ALL/ALL.data.xml": b"""<corpus><text id="senseval2.d0"><sentence id="s">
<wf lemma="so" pos="ADV">So</wf>
<instance id="senseval2.d0.s0.t0" lemma="wet" pos="ADJ">wet</instance>
</sentence></text></corpus>""",
    "raganato/ALL/ALL.gold.key.txt": b"senseval2.d0.s0.t0 wet%3:00:01::\n",
    "semeval2013-wsi/keys/gold/all.key": b"wet.j wet.j.2 a%3/2 b%3/4 b%3/1\n",
    "semeval2013-wsi/contexts/xml-format/wet.j.xml": b"""<instances>
<instance id="wet.j.1" lemma="wet" partOfSpeech="j" tokenEnd="3" tokenStart="0">wet</instance>
<instance id="wet.j.2" lemma="wet" partOfSpeech="j" tokenEnd="13" tokenStart="7">Cold &amp; wetter.</instance>
</instances>""",
}
READERS = {
    "ls07": gold.read_ls07,
    "coinco": gold.read_coinco,
    "ml2010": gold.read_ml2010,
    "reddy2011": gold.read_reddy2011,
    "simlex999": gold.read_simlex999,
    "men": gold.read_men,
    "wic": lambda data: gold.read_wic(data, splits=["dev"]),
    "semeval2007-task7": gold.read_semeval2007_task7,
    "raganato": gold.read_raganato,
    "semeval2013-wsi": gold.read_semeval2013_wsi,
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write(tmp_path_factory.mktemp("gold"), FILES)


def test_ls07(data):
    noun, verb = gold.read_ls07(data)
    assert noun == gold.Substitution(
        id="1",
        split="trial",
        lemma="dock",
        pos="n",
        tokens=("“", "The", "Dock", "at", "Hull", "&", "Goole"),
        target=2,
        gold={"quay": 4, "pn": 1},
        candidates=("cut", "pn", "quay"),
        all_gold={"quay": 4, "landing stage": 1},
    )
    assert (verb.split, verb.pos, verb.tokens[0], verb.candidates) == ("test", "v", "They", noun.candidates)
    assert [each.id for each in gold.read_ls07(data, ranking=False)] == ["1", "2", "3"]


def test_coinco(data):
    spaced, dot = gold.read_coinco(data)
    assert (spaced.split, spaced.lemma, spaced.pos) == ("dev", "e book", "a")
    assert spaced.gold == {"Digital": 2, ";": 1, "\ufffd": 1}
    assert set(spaced.candidates) == {"online", *spaced.gold}
    assert (dot.lemma, dot.candidates) == (".", (".",))


def test_phrases_are_in_spoken_order(data):
    assert gold.read_ml2010(data) == [
        ("verbobjects", ("v", "n"), ("pour", "tea"), ("spill", "milk"), (4, 2)),
        ("adjectivenouns", ("a", "n"), ("hot", "tea"), ("cold", "milk"), (1,)),
    ]


def test_ratings(data):
    assert gold.read_reddy2011(data) == [("hot", "dog", 0.75, 1.5, 0.5)]
    assert gold.read_simlex999(data) == [("test", "wet", "a", "dry", "a", 0.5)]
    assert gold.read_men(data) == [
        ("dev", "t-shirt", "n", "red", "a", 20),
        ("test", "swim", "v", "pool", "n", 41),
    ]


def test_wic(data):
    (pair,) = READERS["wic"](data)
    assert (pair.pos, pair.first[pair.first_target], pair.second[pair.second_target]) == (
        "v",
        "Dock",
        "docked",
    )
    assert pair.same


def test_coarse_senses(data):
    (text,) = gold.read_semeval2007_task7(data)
    assert [token.form for token in text.sentences[0]] == ["A", "Dry dock", "leaks", "."]
    assert text.instances == [("d1.s1.t1", "dry_dock", "n", {"dry_dock%1:06:00::", "dock%1:06:01::"})]
    assert gold.read_clusters(data) == [{"dock%1:06:00::", "dock%1:06:01::"}]


def test_fine_senses(data):
    wet = ("senseval2.d0.s0.t0", "wet", "a", {"wet%3:00:01::"})
    assert gold.read_raganato(data) == [("senseval2", "senseval2.d0", ((("So", None), ("wet", wet)),))]


def test_graded_senses(data):
    (use,) = gold.read_semeval2013_wsi(data)
    assert (use.pos, use.text[use.start : use.end]) == ("a", "wetter")
    assert (use.senses, use.sense) == ({"a%3": 2, "b%3": 4}, "b%3")


@pytest.mark.parametrize("name", gold.catalogue())
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(data, tmp_path, name):
    saved = {file: b"\xef\xbb\xbf" + b"\r\n".join(content.splitlines()) for file, content in FILES.items()}
    assert READERS[name](write(tmp_path, saved)) == READERS[name](data)


@pytest.mark.parametrize("name", gold.catalogue())
def test_a_missing_set_says_how_to_get_it(tmp_path, name):
    with pytest.raises(InputError, match="--fetch"):
        READERS[name](tmp_path)


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(InputError, match=r"SimLex-999.txt, line 3"):
        gold.read_simlex999(write(tmp_path, {"simlex999/SimLex-999.txt": b"header\n\nwet\tdry\n"}))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(file=st.sampled_from(sorted(FILES)), share=st.floats(0, 1))
def test_a_file_cut_short_is_read_or_named(tmp_path_factory, file, share):
    name = file.split("/")[0]
    files = {each: content for each, content in FILES.items() if each.startswith(name)}
    files[file] = files[file][: int(share * len(files[file]))]
    try:
        assert isinstance(READERS[name](write(tmp_path_factory.mktemp("cut"), files)), list)
    except InputError as error:
        assert name in str(error)
