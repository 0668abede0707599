"""Ratings of word pairs: SimLex-999 (similarity) and MEN (relatedness)."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import pos_letter, read_lines


class WordPair(NamedTuple):
    """Two lemmas and their mean rating."""

    split: str
    first: str
    first_pos: str
    second: str
    second_pos: str
    rating: float


def read_simlex999(data: Path) -> list[WordPair]:
    """Pairs rated from 0 to 10. The set has no dev part, so each is `test`."""
    return read_lines(data / "simlex999" / "SimLex-999.txt", _simlex_pair, header=True)


def read_men(data: Path) -> list[WordPair]:
    """The dev and test pairs, rated from 0 to 50."""
    return [
        pair
        for split in ("dev", "test")
        for pair in read_lines(data / "men" / f"MEN_dataset_lemma_form.{split}", partial(_men_pair, split))
    ]


def _simlex_pair(line: str) -> WordPair:
    first, second, tag, rating, *_ = line.split("\t")
    return WordPair("test", first, pos_letter(tag), second, pos_letter(tag), float(rating))


def _men_pair(split: str, line: str) -> WordPair:
    one, other, rating = line.split()
    (first, first_tag), (second, second_tag) = one.rsplit("-", 1), other.rsplit("-", 1)
    return WordPair(split, first, pos_letter(first_tag), second, pos_letter(second_tag), float(rating))
