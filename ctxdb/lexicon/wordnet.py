"""Look-ups in the compiled WordNet. Synsets and senses count from 0; a column is read when first used."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]

# The kinds of link, with WordNet's symbols for them.
SYNSET_LINKS = {
    "hypernym": "@",
    "hyponym": "~",
    "instance_hypernym": "@i",
    "instance_hyponym": "~i",
    "similar_to": "&",
    "also_see": "^",
    "verb_group": "$",
    "entailment": "*",
    "cause": ">",
    "attribute": "=",
    "member_meronym": "%m",
    "part_meronym": "%p",
    "substance_meronym": "%s",
    "member_holonym": "#m",
    "part_holonym": "#p",
    "substance_holonym": "#s",
    "topic_domain": ";c",
    "region_domain": ";r",
    "usage_domain": ";u",
    "topic_member": "-c",
    "region_member": "-r",
    "usage_member": "-u",
}
SENSE_LINKS = {"antonym": "!", "derivation": "+", "pertainym": "\\", "participle": "<", "see_verb": "^"}

# WordNet's rules of detachment: an ending, and what stands for it in the lemma.
_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}


class Synset(NamedTuple):
    id: int
    name: str  # NLTK's, such as bank.n.01
    pos: str  # n, v, a or r; a satellite is an adjective
    lemmas: tuple[str, ...]  # with spaces, and WordNet's capitals
    gloss: str
    examples: tuple[str, ...]
    lexname: str  # the lexicographer file, such as noun.group


class Sense(NamedTuple):
    id: int
    lemma: str  # with spaces, in lower case
    pos: str
    key: str
    count: int  # type: ignore[assignment]
    synset: int


class Lexicon:
    """For one word use `senses`, `synset` and `linked`; for all of WordNet, the columns and `links`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._arrays: dict[str, Ints] = {}
        self._views: dict[str, list[memoryview]] = {}

    def _lines(self, name: str) -> list[str]:
        return (self.folder / f"{name}.txt").read_text(encoding="utf-8").split("\n")

    def _array(self, name: str) -> Ints:
        if name not in self._arrays:
            self._arrays[name] = np.load(self.folder / f"{name}.npy")
        return self._arrays[name]

    @cached_property
    def _entries(self) -> list[str]:
        return self._lines("entries")

    @cached_property
    def _synsets(self) -> list[str]:
        return self._lines("synsets")

    @cached_property
    def sense_keys(self) -> list[str]:
        return self._lines("sense_keys")

    @property
    def sense_synsets(self) -> Ints:
        return self._array("sense_synsets")

    @property
    def sense_counts(self) -> Ints:
        return self._array("sense_counts")

    @property
    def entry_starts(self) -> Ints:
        """The senses of the i-th of `entries()` are `entry_starts[i]` to `entry_starts[i + 1]`, in order."""
        return self._array("entry_starts")

    @property
    def synset_count(self) -> int:
        return len(self._synsets)

    @cached_property
    def exceptions(self) -> dict[tuple[str, str], list[str]]:
        """The lemmas of each irregular (form, pos)."""
        rows = (line.split("\t") for line in self._lines("exceptions"))
        return {(form, pos): lemmas for form, pos, *lemmas in rows}

    def entries(self) -> list[tuple[str, str]]:
        """Every (lemma, pos), sorted."""
        return [(entry[:-2], entry[-1]) for entry in self._entries]

    def entry(self, lemma: str, pos: str) -> int | None:
        """Where a lower-case lemma stands among `entries()`."""
        wanted = f"{lemma}\t{pos}"
        place = bisect_left(self._entries, wanted)
        return place if self._entries[place : place + 1] == [wanted] else None

    def starts_entry(self, prefix: str) -> bool:
        """Whether some lemma begins so."""
        place = bisect_left(self._entries, prefix)
        return place < len(self._entries) and self._entries[place].startswith(prefix)

    def senses(self, lemma: str, pos: str) -> list[Sense]:
        """In WordNet's order, commonest first; none if WordNet lacks the lower-case lemma."""
        entry = self.entry(lemma, pos)
        if entry is None:
            return []
        keys, counts, synsets = self.sense_keys, self.sense_counts, self.sense_synsets
        ids = range(self.entry_starts[entry], self.entry_starts[entry + 1])
        return [Sense(i, lemma, pos, keys[i], int(counts[i]), int(synsets[i])) for i in ids]

    def senses_in(self, synset: int) -> list[int]:
        """The ids of a synset's senses."""
        order, starts = self._by_synset
        return order[starts[synset] : starts[synset + 1]].tolist()

    @cached_property
    def _by_synset(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return np.argsort(self.sense_synsets), np.append(0, np.bincount(self.sense_synsets).cumsum())

    @cached_property
    def sense_entries(self) -> NDArray[np.intp]:
        """Where each sense's lemma stands among `entries()`."""
        return np.repeat(np.arange(len(self.entry_starts) - 1), np.diff(self.entry_starts))

    def word_of(self, sense: int) -> tuple[str, str]:
        """A sense's lemma and part of speech."""
        entry = self._entries[self.sense_entries[sense]]
        return entry[:-2], entry[-1]

    def lemmas_of(self, form: str, pos: str) -> list[str]:
        """The lemmas that a lower-case form may stand for: itself first, if it is one."""
        return [lemma for lemma in self.stems(form, pos) if self.entry(lemma, pos) is not None]

    def stems(self, form: str, pos: str) -> list[str]:
        """A form and what is left without its inflection, whether or not WordNet has them."""
        rules = (rule.split(":") for rule in _ENDINGS[pos].split())
        regular = [form.removesuffix(ending) + stem for ending, stem in rules if form.endswith(ending)]
        return list(dict.fromkeys([form, *self.exceptions.get((form, pos), regular)]))

    def synset(self, id: int) -> Synset:
        name, pos, lexname, lemmas, gloss, *examples = self._synsets[id].split("\t")
        return Synset(id, name, pos, tuple(lemmas.split("|")), gloss, tuple(examples), lexname)

    def synsets(self) -> Iterator[Synset]:
        return map(self.synset, range(self.synset_count))

    def frames(self, sense: int) -> list[int]:
        """The numbers of a verb sense's sentence frames; 8 is "Somebody ----s something"."""
        return self.linked(sense, "frame")

    def links(self, kind: str) -> Ints:
        """Two rows, sources (ascending) and targets: synsets for SYNSET_LINKS, senses for SENSE_LINKS."""
        return self._array(f"link_{kind}")

    def linked(self, source: int, *kinds: str) -> list[int]:
        """What a synset, or a sense, points to by these kinds of link."""
        found: list[int] = []
        for kind in kinds:
            if kind not in self._views:  # for a single look-up these are quicker than NumPy
                self._views[kind] = [row.data for row in self.links(kind)]
            sources, targets = self._views[kind]
            found += targets[bisect_left(sources, source) : bisect_left(sources, source + 1)]
        return found
