"""How literal noun compounds are (Reddy, McCarthy and Manandhar 2011)."""

from pathlib import Path
from typing import NamedTuple

from ctxdb.evaluate.gold.files import read_lines


class Compound(NamedTuple):
    """Mean ratings from 0 (not literal) to 5. The modifier is not always a noun."""

    modifier: str
    head: str
    rating: float
    modifier_rating: float
    head_rating: float


def read_reddy2011(data: Path) -> list[Compound]:
    """The rated compounds."""
    return read_lines(data / "reddy2011" / "MeanAndDeviations.clean.txt", _compound, header=True)


def _compound(line: str) -> Compound:
    modifier, head, modifier_mean, _, head_mean, _, mean, _, _ = line.split()
    return Compound(
        modifier.removesuffix("-n"),
        head.removesuffix("-n"),
        float(mean),
        float(modifier_mean),
        float(head_mean),
    )
