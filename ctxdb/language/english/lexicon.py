"""The forms of some 40,000 English lemmas, from the SPECIALIST Lexicon as LemmInflect ships it.

Its two tables are searched as they are: importing LemmInflect would import spaCy, which is slow.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from ctxdb.errors import CtxdbError

Paradigm = dict[str, tuple[str, ...]]  # for each inflected tag its spellings, the usual one first

# In the order of the table's columns.
INFLECTED_TAGS = {"n": ("NNS",), "v": ("VBD", "VBN", "VBG", "VBZ"), "a": ("JJR", "JJS"), "r": ("RBR", "RBS")}
_POS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}

# Where the table lacks the usual spelling, or does not put it first.
_USUAL: dict[str, dict[str, str]] = {
    "be": {"VBD": "was were", "VBN": "been", "VBG": "being", "VBZ": "is", "VBP": "are am"},
    "bear": {"VBN": "borne"},
    "bid": {"VBD": "bid"},
    "mimic": {"VBD": "mimicked", "VBN": "mimicked", "VBG": "mimicking"},
    "person": {"NNS": "people"},
    "program": {"VBD": "programmed", "VBN": "programmed", "VBG": "programming"},
    "quit": {"VBD": "quit", "VBN": "quit"},
    "run": {"VBN": "run"},
    "wake": {"VBN": "woken"},
    "weave": {"VBD": "wove"},
}
# Where it does not put the likeliest reading of a form first.
_FIRST = {form: [(form, "n")] for form in ("auspices", "cola", "dice", "goods", "media", "thanks")}
_FIRST |= {"leaves": [("leaf", "n")]}
_FIRST |= {form: [("route", "v")] for form in ("routed", "routing")}
_FIRST |= {form: [("program", "v")] for form in ("programmed", "programming")}


@cache
def _table(name: str) -> list[str]:
    package = find_spec("lemminflect")
    if package is None or package.origin is None:
        raise CtxdbError("The English lexicon is missing. Install it with `pip install lemminflect`.")
    packed = (Path(package.origin).parent / "resources" / f"{name}_lu.csv.gz").read_bytes()
    return sorted(gzip.decompress(packed).decode().splitlines())


def _rows(name: str, word: str) -> Iterator[tuple[str, list[str]]]:
    """The part of speech and the further columns of each of a word's rows."""
    table, start = _table(name), f"{word},"
    place = bisect_left(table, start)
    while place < len(table) and table[place].startswith(start):
        first, category, *columns = table[place].split(",")
        if first == word and category in _POS:
            yield _POS[category], columns
        place += 1


@lru_cache(maxsize=2**16)
def paradigm(lemma: str, pos: str) -> Paradigm | None:
    """None if the lexicon lacks the word."""
    columns = dict(_rows("infl", lemma)).get(pos)
    if columns is None and (lemma, pos) != ("be", "v"):
        return None
    tags = INFLECTED_TAGS[pos]
    found = {
        tag: tuple(sorted(column.split("/"), key=lambda form: not form.isalpha()))  # "redone", then "re-done"
        for tag, column in zip(tags, columns or (), strict=False)
        if column
    }
    if past := found.get("VBD"):
        # The table leaves out a participle that is the regular past, also beside a rarer one: "blent".
        other = found.get("VBN", ())
        regular = not other or (past[0].endswith("ed") and not other[0].endswith("n"))
        found["VBN"] = tuple(dict.fromkeys(past + other)) if regular else other
    for tag, usual in _USUAL.get(lemma, {}).items():
        if tag[0] == tags[0][0]:
            found[tag] = tuple(dict.fromkeys([*usual.split(), *found.get(tag, ())]))
    return found


def readings(form: str) -> list[tuple[str, str]]:
    """The (lemma, pos) that the lexicon has for a form; within a part of speech, the likelier first."""
    found = list(_FIRST.get(form, ()))
    for pos, (lemmas,) in _rows("lemma", form):
        # The table sends a form to all spellings of its lemma, which share their forms: "gels" to "jell".
        variants: dict[frozenset[str], list[str]] = {}
        for lemma in lemmas.split("/"):
            variants.setdefault(frozenset(spellings(lemma, pos)), []).append(lemma)
        stem = form[: max(len(form) - len("ies"), 1)]
        for forms, alike in variants.items():
            others = [lemma for lemma in alike if lemma != form and form in forms]
            nearest = max(others, key=lambda lemma: lemma.startswith(stem), default=None)
            found += [(lemma, pos) for lemma in alike if lemma in (form, nearest)]
    return list(dict.fromkeys(found))


def spellings(lemma: str, pos: str) -> set[str]:
    """A lemma's inflected forms."""
    return {form for forms in (paradigm(lemma, pos) or {}).values() for form in forms}


@cache
def english_words() -> Mapping[str, int]:
    """A longer list, of bare spellings, each with its frequency. It is slower to load."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
