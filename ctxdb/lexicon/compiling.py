"""From NLTK's reader of WordNet to the files that `Lexicon` reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ctxdb.downloads import wordnet
from ctxdb.lexicon.wordnet import SENSE_LINKS, SYNSET_LINKS
from ctxdb.notes import note

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POS_OF_KEY = dict(zip("12345", "nvara", strict=True))


class _Indexed(NamedTuple):
    lemma: str
    pos: str
    number: int
    key: str
    offset: int
    uses: int


def compile_wordnet(folder: Path) -> Path:
    reader = wordnet()
    note("Indexing WordNet, once; this takes some seconds.")
    synsets = list(reader.all_synsets())
    synset_ids = {(_pos(synset.pos()), synset.offset()): i for i, synset in enumerate(synsets)}
    senses = sorted(_sense_index(reader))
    sense_synsets = [synset_ids[sense.pos, sense.offset] for sense in senses]
    sizes: dict[str, int] = defaultdict(int)
    for sense in senses:
        sizes[f"{sense.lemma}\t{sense.pos}"] += 1
    sense_ids = {(sense_synsets[i], sense.lemma): i for i, sense in enumerate(senses)}

    texts: dict[str, Iterable[str]] = {
        "entries": sizes,
        "synsets": map(_line, synsets),
        "sense_keys": (sense.key for sense in senses),
        "exceptions": _exceptions(reader),
    }
    arrays: dict[str, Any] = {
        "entry_starts": [0, *accumulate(sizes.values())],
        "sense_synsets": sense_synsets,
        "sense_counts": [sense.uses for sense in senses],
    }
    frames = {
        (sense_ids[i, _spaced(lemma.name()).lower()], frame)
        for i, synset in enumerate(synsets)
        for lemma in synset.lemmas()
        for frame in lemma.frame_ids()
    }
    for kind, pairs in (_links(synsets, synset_ids, sense_ids) | {"frame": frames}).items():
        arrays[f"link_{kind}"] = np.transpose(sorted(pairs))
    folder.mkdir()
    for name, lines in texts.items():
        (folder / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(values, np.int32))
    return folder


def _pos(letter: str) -> str:
    return "a" if letter == "s" else letter


def _spaced(lemma: str) -> str:
    return lemma.replace("_", " ")


def _line(synset: Any) -> str:
    lemmas = "|".join(map(_spaced, synset.lemma_names()))
    fields = (synset.name(), _pos(synset.pos()), synset.lexname(), lemmas, synset.definition().strip("; "))
    return "\t".join((*fields, *synset.examples()))


def _sense_index(reader: Any) -> Iterator[_Indexed]:
    # One pass: `Lemma.count` searches a file for each sense, and misses those of some satellites.
    with reader.open("index.sense") as file:
        for key, offset, number, uses in map(str.split, file.read().splitlines()):
            lemma, _, code = key.partition("%")
            yield _Indexed(_spaced(lemma), _POS_OF_KEY[code[0]], int(number), key, int(offset), int(uses))


def _exceptions(reader: Any) -> Iterator[str]:
    for pos, name in _FILES.items():
        lemmas: dict[str, list[str]] = defaultdict(list)
        with reader.open(f"{name}.exc") as file:
            for form, *found in map(str.split, file.read().splitlines()):
                lemmas[form] += found
        yield from (_spaced("\t".join((form, pos, *found))) for form, found in lemmas.items())


def _links(
    synsets: list[Any], synset_ids: dict[tuple[str, int], int], sense_ids: dict[tuple[int, str], int]
) -> dict[str, set[tuple[int, int]]]:
    """Read from the pointers themselves: NLTK's methods would parse each target's line again."""
    links: dict[str, set[tuple[int, int]]] = {kind: set() for kind in SYNSET_LINKS | SENSE_LINKS}
    of_synsets = {symbol: kind for kind, symbol in SYNSET_LINKS.items()}
    of_senses = {symbol: kind for kind, symbol in SENSE_LINKS.items()}
    for source, synset in enumerate(synsets):
        for symbol, targets in synset._pointers.items():
            links[of_synsets[symbol]].update((source, synset_ids[_pos(pos), at]) for pos, at in targets)
        for (name, symbol), targets in synset._lemma_pointers.items():
            for pos, offset, place in targets:
                target = synset_ids[_pos(pos), offset]
                if symbol in of_senses:
                    other = _spaced(synsets[target].lemma_names()[place]).lower()
                    pair = sense_ids[source, _spaced(name).lower()], sense_ids[target, other]
                    links[of_senses[symbol]].add(pair)
                else:  # a few domains are given for one word of a synset
                    links[of_synsets[symbol]].add((source, target))
    return links
