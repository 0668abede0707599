"""What a task is given, and what it reports."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setup:
    data: Path  # laid out as `evaluate --fetch` leaves it
    seed: int = 0
    methods: tuple[str, ...] = ()  # only these, if any are given
    splits: tuple[str, ...] = ()  # likewise
    predictions: Path | None = None  # where to write the rankings of ls07 and coinco
    score: Path | None = None  # another model's

    def wants(self, method: str) -> bool:
        return not self.methods or any(
            method == name or method.startswith(f"{name} ") for name in self.methods
        )

    def wants_split(self, split: str) -> bool:
        return not self.splits or split in self.splits


@dataclass(frozen=True)
class Score:
    """`gap`, `precision`, `coverage`, `f1` and other shares run from 0 to 100, `spearman` from -1 to 1."""

    task: str
    split: str
    method: str  # starts with the method's name
    metric: str
    value: float
    instances: int
    published: float | None = None
    pos: str = "all"
    low: float | None = None  # a 95% interval, by bootstrap
    high: float | None = None
    note: str = ""  # such as which split the published figure is for
    # The runner fills these in.
    seed: int = 0
    tokens: int = 0
    settings: str = ""
