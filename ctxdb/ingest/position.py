"""How far an ingest has come. Reading runs ahead, so bytes count once their text is dealt with."""

from collections import deque


class Position:
    def __init__(self) -> None:
        self._settled = 0
        self._furthest = 0.0
        self._marks = deque([[0, 0], [0, 0]])  # so many characters came out of the first so many bytes

    def read_bytes(self, count: int) -> None:
        characters, size = self._marks[-1]
        if characters > self._marks[-2][0]:
            self._marks.append([characters, size])
        self._marks[-1][1] += count

    def read_text(self, characters: int) -> None:
        self._marks[-1][0] += characters

    def settle(self, characters: int) -> None:
        """So many more are stored, or need not be."""
        self._settled += characters

    def pass_over(self, count: int) -> None:
        """Bytes that need no reading count as one character, which is dealt with."""
        self.read_bytes(count)
        self.read_text(1)
        self.settle(1)

    def bytes_done(self) -> float:
        marks = self._marks
        while len(marks) > 2 and marks[1][0] <= self._settled:
            marks.popleft()
        (first, start), (last, end) = marks[0], marks[1]
        share = min((self._settled - first) / (last - first), 1) if last > first else 0
        self._furthest = max(self._furthest, start + share * (end - start))
        return self._furthest
