"""Word-in-Context: whether two uses of a word have the same sense."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import malformed, pos_letter, read_lines


class UsePair(NamedTuple):
    """Two tokenised sentences, with the word's index in each."""

    split: str
    lemma: str
    pos: str
    first: tuple[str, ...]
    first_target: int
    second: tuple[str, ...]
    second_target: int
    same: bool


def read_wic(data: Path, *, splits: Sequence[str] = ("train", "dev", "test")) -> list[UsePair]:
    """The pairs of these splits."""
    found = []
    for split in splits:
        folder = data / "wic" / split
        pairs = read_lines(folder / f"{split}.data.txt", partial(_pair, split))
        labels = read_lines(folder / f"{split}.gold.txt", lambda line: {"T": True, "F": False}[line.strip()])
        if len(pairs) != len(labels):
            raise malformed(folder, f"{len(pairs)} pairs but {len(labels)} labels")
        found += [pair._replace(same=same) for pair, same in zip(pairs, labels, strict=True)]
    return found


def _pair(split: str, line: str) -> UsePair:
    lemma, tag, indices, one, other = line.split("\t")
    first, second = tuple(one.split()), tuple(other.split())
    first_target, second_target = map(int, indices.split("-"))
    if first_target >= len(first) or second_target >= len(second):
        raise ValueError(line)
    return UsePair(split, lemma, pos_letter(tag), first, first_target, second, second_target, same=False)
