"""One line of the benchmark's output."""

import operator
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ctxdb.cli.table import print_rows
from ctxdb.rows import Rows

_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt}
_SCALES = {"s": 1, "ms": 1000}


@dataclass(frozen=True)
class Result:
    what: str
    interface: str | None = None
    words: str | None = None  # their band of frequency
    n: int | None = None
    value: float | None = None  # the median, where there are several timings
    p95: float | None = None
    unit: str | None = None
    peak_mb: int | None = None
    peer: str | None = None
    peer_value: float | None = None
    ratio: float | None = None  # value / peer_value
    target: str | None = None
    met: bool | None = None
    note: str | None = None

    def timed(self, seconds: Sequence[float], unit: str = "ms") -> Self:
        if not seconds:
            return replace(self, n=0)
        median, p95 = (np.percentile(seconds, [50, 95]) * _SCALES[unit]).tolist()
        return replace(self, n=len(seconds), value=median, p95=p95 if len(seconds) > 1 else None, unit=unit)

    def beside(self, peer: str, value: float) -> Self:
        ratio = self.value / value if self.value is not None and value else None
        return replace(self, peer=peer, peer_value=value, ratio=ratio)

    def wanting(self, column: str, test: str, bound: float) -> Self:
        """Add a target, such as ("ratio", ">=", 6)."""
        found = getattr(self, column)
        met = self.met is not False and found is not None and bool(_TESTS[test](found, bound))
        return replace(
            self, target=", ".join(filter(None, [self.target, f"{column} {test} {bound:.4g}"])), met=met
        )


def print_results(part: str, results: Sequence[Result]) -> None:
    rows = Rows(Result, results)
    print(f"\n{part}")
    print_rows(rows, without=[name for name in rows.columns if all(getattr(r, name) is None for r in rows)])
    sys.stdout.flush()
