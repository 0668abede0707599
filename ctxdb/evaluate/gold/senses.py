"""Texts labelled with WordNet senses: SemEval-2007 task 7, and the five sets that Raganato et al. unified."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ctxdb.evaluate.gold.files import pos_letter, read_lines, read_xml

RAGANATO_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")


class SenseInstance(NamedTuple):
    """A word to be disambiguated. Lemma and keys are in lower case, as in WordNet's index."""

    id: str
    lemma: str
    """Several words are joined by underscores."""
    pos: str
    keys: frozenset[str]
    """An answer is right if it is one of these."""


class GoldToken(NamedTuple):
    """A token, or a multiword with spaces in its form."""

    form: str
    instance: SenseInstance | None = None


class Text(NamedTuple):
    """A text of the set named by `source`."""

    source: str
    id: str
    sentences: tuple[tuple[GoldToken, ...], ...]

    @property
    def instances(self) -> list[SenseInstance]:
        return [token.instance for sentence in self.sentences for token in sentence if token.instance]


def read_semeval2007_task7(data: Path) -> list[Text]:
    """The coarse-grained task. Its keys are WordNet 2.1's; nearly all are the same in 3.0."""
    folder = data / "semeval2007-task7"
    keys = dict(
        read_lines(folder / "dataset21.test.key", lambda line: _keys(line.split("!!")[0].split()[1:]))
    )
    return _texts(folder / "eng-coarse-all-words.xml", keys, source=folder.name)


def read_clusters(data: Path) -> list[frozenset[str]]:
    """The coarse task's clusters of sense keys. A sense that is in none is a cluster by itself."""
    path = data / "semeval2007-task7" / "sense_clusters-21.senses"
    return read_lines(path, lambda line: frozenset(line.lower().split()))


def read_raganato(data: Path) -> list[Text]:
    """The texts of all five sets, with WordNet 3.0's keys; `source` is one of RAGANATO_SETS."""
    folder = data / "raganato" / "ALL"
    keys = dict(read_lines(folder / "ALL.gold.key.txt", lambda line: _keys(line.split())))
    texts = _texts(folder / "ALL.data.xml", keys, source="")
    return [text._replace(source=text.id.split(".")[0]) for text in texts]


def _keys(fields: list[str]) -> tuple[str, frozenset[str]]:
    instance, first, *others = fields
    return instance, frozenset(key.lower() for key in (first, *others))


def _texts(path: Path, keys: Mapping[str, frozenset[str]], *, source: str) -> list[Text]:
    with read_xml(path) as corpus:
        return [
            Text(
                source, text.attrib["id"], tuple(tuple(_tokens(each, keys)) for each in text.iter("sentence"))
            )
            for text in corpus.iter("text")
        ]


def _tokens(sentence: Element, keys: Mapping[str, frozenset[str]]) -> Iterator[GoldToken]:
    """Plain tokens are <wf> elements in one format, and bare text between the instances in the other."""
    yield from map(GoldToken, (sentence.text or "").split())
    for element in sentence:
        instance = None
        if element.tag == "instance":
            name, lemma, tag = (element.attrib[attribute] for attribute in ("id", "lemma", "pos"))
            instance = SenseInstance(name, lemma.lower(), pos_letter(tag), keys[name])
        yield GoldToken((element.text or "").strip(), instance)
        yield from map(GoldToken, (element.tail or "").split())
