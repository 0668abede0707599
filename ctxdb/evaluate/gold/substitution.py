"""Lexical substitution: SemEval-2007 task 10 (LS07) and Concepts in Context (CoInCo)."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import pos_letter, read_lines, read_text

_ENTRY = re.compile(r"(.*?) (\d+)(?:;|$)")
_ITEM = re.compile(r"(.+?\.[a-zA-Z])(?:\.([a-z]))?")
# The XML is ill-formed, so no XML parser reads it.
_CONTEXT = re.compile(r'<instance id="(\d+)">\s*<context>(.*?)</context>', re.DOTALL)
_REFERENCE = re.compile(r"&(#\d+|amp|lt|gt|quot|apos|nbsp) ?;")
_PROPER_NAME_MARK = "pn"


class Substitution(NamedTuple):
    """A word in a sentence, and what annotators would put in its place."""

    id: str
    split: str
    lemma: str
    pos: str
    tokens: tuple[str, ...]
    target: int
    """The word's index in `tokens`."""
    gold: dict[str, int]
    """For ranking: how many annotators gave each substitute that has no space or hyphen."""
    candidates: tuple[str, ...]
    """For ranking: such substitutes from all of the lemma's sentences, in alphabetical order."""
    all_gold: dict[str, int]
    """For the open task: multiwords too, but not the annotators' mark for a proper name."""


def read_ls07(data: Path, *, ranking: bool = True) -> list[Substitution]:
    """The trial and test instances that have `gold`; with `ranking=False`, those that have `all_gold`."""
    folder = data / "ls07"
    cased = {
        number: tuple(re.sub("</?head>", " ", context).split())
        for number, context in _CONTEXT.findall(read_text(folder / "lst_all.xml"))
    }
    instances = _read(
        {split: folder / f"lst_{split}.preprocessed" for split in ("trial", "test")},
        folder / "lst_all.gold",
        folder / "lst.gold.candidates",
        ranking=ranking,
    )
    return [
        _unescape(each._replace(tokens=_recase(each.tokens, cased.get(each.id, ())))) for each in instances
    ]


def read_coinco(data: Path, *, ranking: bool = True) -> list[Substitution]:
    """The dev and test instances, chosen as by `read_ls07`. They are published in lower case."""
    folder = data / "coinco"
    return _read(
        {split: folder / f"coinco_{split}.no_problematic.preprocessed" for split in ("dev", "test")},
        folder / "coinco_all.no_problematic.gold",
        folder / "coinco.no_problematic.candidates",
        ranking=ranking,
    )


def _read(splits: Mapping[str, Path], gold: Path, candidates: Path, *, ranking: bool) -> list[Substitution]:
    parse = partial(
        _instance, golds=dict(read_lines(gold, _gold)), pools=dict(read_lines(candidates, _candidates))
    )
    instances = [each for split, path in splits.items() for each in read_lines(path, partial(parse, split))]
    return [each for each in instances if (each.gold if ranking else each.all_gold)]


def _instance(
    split: str, line: str, *, golds: Mapping[str, Counter[str]], pools: Mapping[str, set[str]]
) -> Substitution:
    item, number, index, sentence = line.split("\t")
    tokens = tuple(sentence.split())
    match = _ITEM.fullmatch(item)
    if not match or not 0 <= int(index) < len(tokens):
        raise ValueError(line)
    # bar.n.v is a use of bar.n's lemma as a verb: the candidates are filed under the first tag.
    lemma, first_tag = match[1].rsplit(".", 1)
    given = golds.get(number, Counter())
    # The mark for a proper name stays in the ranking task, as it does in the published results.
    gold = {word: count for word, count in sorted(given.items()) if _is_one_word(word)}
    return Substitution(
        id=number,
        split=split,
        lemma=lemma.lower(),
        pos=pos_letter(match[2] or first_tag),
        tokens=tokens,
        target=int(index),
        gold=gold,
        candidates=tuple(sorted(pools.get(match[1], set()) | gold.keys())),
        all_gold={word: count for word, count in sorted(given.items()) if word != _PROPER_NAME_MARK},
    )


def _gold(line: str) -> tuple[str, Counter[str]]:
    head, entries = line.split("::", 1)
    counts: Counter[str] = Counter()
    for word, count in _ENTRY.findall(entries.strip()):
        # One substitute can be listed twice, with different spacing.
        if word := " ".join(word.split()):
            counts[word] += int(count)
    return head.split()[-1], counts


def _candidates(line: str) -> tuple[str, set[str]]:
    item, words = line.split("::", 1)
    return item, {word for word in map(str.strip, words.split(";")) if _is_one_word(word)}


def _is_one_word(word: str) -> bool:
    return bool(word) and " " not in word and "-" not in word


def _unescape(instance: Substitution) -> Substitution:
    """Turn character references into characters, also those that the tokeniser cut in two: `&#8221 ;`."""

    def mend(tokens: tuple[str, ...]) -> list[str]:
        return _REFERENCE.sub(lambda found: html.unescape(f"&{found[1]};"), " ".join(tokens)).split()

    before, rest = mend(instance.tokens[: instance.target]), mend(instance.tokens[instance.target :])
    return instance._replace(tokens=(*before, *rest), target=len(before))


def _recase(tokens: tuple[str, ...], original: tuple[str, ...]) -> tuple[str, ...]:
    """Give each token its capitals back, where the original has the same token."""
    original = tuple(map(html.unescape, original))
    recased = list(tokens)
    matcher = SequenceMatcher(a=tokens, b=[token.lower() for token in original], autojunk=False)
    for here, there, length in matcher.get_matching_blocks():
        recased[here : here + length] = original[there : there + length]
    return tuple(recased)
