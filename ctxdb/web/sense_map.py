"""A map of a word: its senses stand in a ring, and each pulls the neighbours that share its topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.arrays import unit
from ctxdb.core.dense import vectors
from ctxdb.core.words import Known
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.questions.senses import Sense

SIZE = np.array([440.0, 380.0])
RING = np.array([135.0, 115.0])
MOST_SENSES = 6
SHARPNESS = 12.0  # a sense's pull is exp(SHARPNESS · cosine)
LETTER, LINE = 7.8, 19.0  # pixels
LONGEST_LABEL = 18  # characters

Point = NDArray[np.float64]


@dataclass(frozen=True)
class Disc:
    sense: int
    label: str
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class MapLabel:
    word: str
    pos: str
    sense: int  # the one that pulls it more than all others do, or 0
    x: float
    y: float


@dataclass(frozen=True)
class Map:
    discs: list[Disc]
    labels: list[MapLabel]
    width: float = SIZE[0]
    height: float = SIZE[1]


def _around(angles: NDArray[Any]) -> Point:
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


class _Sheet:
    """Boxes that do not overlap."""

    _steps = np.arange(1500)
    _spiral = _around(_steps * 2.4) * np.sqrt(_steps)[:, None] * 6  # a sunflower's: dense, the nearest first

    def __init__(self) -> None:
        self.taken: list[tuple[Point, Point]] = []

    def place(self, wanted: Point, width: float, height: float) -> Point | None:
        half, spots = np.array([width, height]) / 2, wanted + self._spiral
        free = ((spots >= half) & (spots <= SIZE - half)).all(axis=1)
        for centre, other in self.taken:
            free &= (np.abs(spots - centre) >= half + other).any(axis=1)
        if not free.any():
            return None
        self.taken.append((spots[free.argmax()], half))
        return self.taken[-1][0]


def lay_out(senses: Sequence[Sense], neighbours: Sequence[Any], cosines: NDArray[Any]) -> Map:
    """`cosines` has a row for each neighbour and a column for each sense."""
    ring = _around(np.pi * (2 * np.arange(len(senses)) / len(senses) - 0.75))
    low, high = ring.min(axis=0), ring.max(axis=0)
    ring = RING * (2 * ring - low - high) / np.maximum(high - low, 1e-9)  # stretched to fill the sheet
    sheet, discs, labels = _Sheet(), [], []
    for sense, anchor in zip(senses, ring + SIZE / 2, strict=True):
        label, radius = ", ".join(sense.words[:2]), 10 + 18 * sense.share**0.5
        label = label if len(label) <= LONGEST_LABEL else sense.words[0][:LONGEST_LABEL]
        spot = sheet.place(anchor, max(2 * radius, len(label) * LETTER), 2 * radius + LINE + 6)
        if spot is not None:
            discs.append(Disc(sense.sense, label, spot[0], spot[1] - LINE / 2, radius))
    # What all the neighbours share with a sense says nothing about any one of them.
    pulls = np.exp(SHARPNESS * (cosines - cosines.mean(axis=0) / 2))
    for row, pull in zip(neighbours, pulls / pulls.sum(axis=1, keepdims=True), strict=True):
        spot = sheet.place(SIZE / 2 + 0.8 * pull @ ring, len(row.word) * LETTER + 10, LINE)
        if spot is not None:
            labels.append(
                MapLabel(row.word, row.pos, senses[pull.argmax()].sense * (pull.max() > 0.5), *spot)
            )
    return Map(discs, labels)


@question
def draw_map(store: Store, /, senses: Sequence[Sense], neighbours: Sequence[Any]) -> Map | None:
    senses, neighbours = senses[:MOST_SENSES], [row for row in neighbours if row.count]
    if not senses or not neighbours:
        return None
    words = [row.word for row in neighbours] + [word for sense in senses for word in sense.words]
    known = store.rows(Known, "queries/explorer.words", words=words)
    found = vectors(store, "topic", [word.id for word in known])
    exact = {(word.word, word.pos): vector for word, vector in zip(known, found, strict=True)}
    commonest = {word: vector for (word, _), vector in exact.items()}
    nothing = np.zeros(found.shape[1])
    centres = [sum((commonest.get(word, nothing) for word in sense.words), nothing) for sense in senses]
    points = np.array([exact.get((row.word, row.pos), nothing) for row in neighbours])
    return lay_out(senses, neighbours, points @ unit(np.array(centres)).T)
