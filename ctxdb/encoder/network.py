"""A converted model, which reads a sentence with a gap and many fillings of that gap in one pass.

The sentence is read with a mask in the gap. Each filling attends to the rest of the sentence and to
itself, and nothing attends to it. So it costs only its own pieces, and no filling affects another.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

MOST_THREADS = 4  # a pass is too short for more to help
MOST_SIDE, MOST_FILLING = 48, 12  # pieces; they bound the work on text such as a long address
PASS_PIECES = 144  # attention grows with the square of a pass, so more fillings go into the next
_HIDDEN = np.float32(-1e4)  # added to an attention score, it leaves a weight of exactly 0


class Slot(NamedTuple):
    """A target in its sentence."""

    before: str
    target: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Slot":
        return cls(text[:start], text[start:end], text[end:])


class Output(NamedTuple):
    """For the rows that were asked for."""

    vectors: Floats  # layers by rows by width
    predicted: Floats | None = None  # rows by vocabulary, log-probabilities


class Network:
    """Several threads may use one at once."""

    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # PostgreSQL needs the cores
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # none applies
        options.enable_mem_pattern = False  # it would keep a plan for each length of sentence
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from 1.0 on
        self._folder = folder
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")
        distances = folder / "distances.npy"
        self._distances = np.load(distances) if distances.exists() else None
        self.start, self.end, self.mask, self.unknown = np.load(folder / "specials.npy").tolist()

    @cached_property
    def vocabulary(self) -> list[str]:
        return (self._folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n")

    def pieces(self, words: str) -> list[int]:
        """Those of a target or a candidate: at least one."""
        return self._encode(words)[:MOST_FILLING] or [self.unknown]

    def sides(self, slot: Slot, reach: int) -> tuple[list[int], list[int]]:
        """The pieces of `reach` words to each side."""
        before = " ".join(slot.before.rsplit(maxsplit=reach)[-reach:])
        after = " ".join(slot.after.split(maxsplit=reach)[:reach])
        return self._encode(before)[-MOST_SIDE:], self._encode(after)[:MOST_SIDE]

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def read(self, pieces: Sequence[int], rows: Sequence[int]) -> Output:
        """An ordinary pass, in which all pieces attend to each other."""
        places = np.arange(len(pieces))
        return self._run(pieces, places, places - places[:, None], np.ones((len(pieces),) * 2, bool), rows)

    def fill(
        self, left: list[int], right: list[int], fillings: Sequence[list[int]]
    ) -> Iterator[tuple[Output, list[slice]]]:
        """For each pass, its output and each filling's rows in that. Row 0 is the mask in the gap."""
        sentence = [self.start, *left, self.mask, *right, self.end]
        taken: list[list[int]] = []
        size = len(sentence)
        for filling in fillings:
            if size + len(filling) > PASS_PIECES:
                yield self._fill(sentence, len(left) + 1, taken)
                taken, size = [], len(sentence)
            taken.append(filling)
            size += len(filling)
        yield self._fill(sentence, len(left) + 1, taken)

    def _fill(self, sentence: list[int], gap: int, fillings: list[list[int]]) -> tuple[Output, list[slice]]:
        length, sizes = len(sentence), [len(filling) for filling in fillings]
        pieces = sentence + [piece for filling in fillings for piece in filling]
        places = np.array([*range(length), *(gap + offset for size in sizes for offset in range(size))])
        owners = np.repeat(np.arange(len(sizes) + 1), [length, *sizes])
        visible = owners == owners[:, None]
        visible[length:, :gap] = visible[length:, gap + 1 : length] = True
        distances = places - places[:, None]
        distances[length:, gap + 1 : length] += np.repeat(sizes, sizes).astype(int)[:, None] - 1
        output = self._run(pieces, places, distances, visible, [gap, *range(length, len(pieces))])
        ends = 1 + np.cumsum(sizes)
        return output, [slice(end - size, end) for end, size in zip(ends.tolist(), sizes, strict=True)]

    def _run(
        self,
        pieces: Sequence[int],
        places: NDArray[np.intp],
        distances: NDArray[np.intp],
        visible: NDArray[np.bool_],
        rows: Sequence[int],
    ) -> Output:
        bias = (~visible * _HIDDEN)[None]
        if self._distances is not None:
            middle = self._distances.shape[1] // 2
            bias = bias + self._distances.take(distances + middle, axis=1, mode="clip")
        embedded = self._pieces[list(pieces)] + self._positions[places]
        inputs = {"embedded": embedded, "bias": bias, "rows": np.array(rows, np.int64)}
        return Output(*self._session.run(None, inputs))


def _threads() -> int:
    """OMP_NUM_THREADS is how people limit numerical libraries, and ONNX Runtime does not read it."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else min(os.cpu_count() or 1, MOST_THREADS)
