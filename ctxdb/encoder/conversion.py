"""From a model's published weights to an ONNX graph that multiplies in 8 bits.

The graph takes `embedded` (pieces by width), `bias` (what is added to the attention between each two
pieces) and `rows` (the pieces whose vectors are wanted). It gives `vectors` (layers by rows by width) and,
for a model that fills masks, `predicted` (rows by vocabulary, log-probabilities).

A piece's result depends, to the last bit, only on the pieces that it attends to. That is why each row is
quantised by its own scale, and why the softmax is spelled out.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from ctxdb.errors import InputError

LAYERS = 6  # all of DistilBERT's; MPNet's upper six turn from the word to the sentence
HEAD_WIDTH = 64
# Without VNNI, x86 adds two products of a byte and a weight in 16 bits, and clips the sum.
# 2 · 255 · 64 fits, so these weights give the same products on every processor.
LARGEST_WEIGHT = 64
_FLOAT, _INTEGER = TensorProto.FLOAT, TensorProto.INT64


class Architecture(NamedTuple):
    """What its tensors and special pieces are called."""

    embeddings: str
    layer: str
    parts: str  # query, key, value, output, norm, up, down, norm
    first_position: int
    specials: tuple[str, str, str, str]  # start, end, mask, unknown
    distances: str | None = None
    fills_masks: bool = False


ARCHITECTURES = (
    Architecture(
        "distilbert.embeddings",
        "distilbert.transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm "
        "ffn.lin1 ffn.lin2 output_layer_norm",
        0,
        ("[CLS]", "[SEP]", "[MASK]", "[UNK]"),
        fills_masks=True,
    ),
    Architecture(
        "embeddings",
        "encoder.layer",
        "attention.attn.q attention.attn.k attention.attn.v attention.attn.o attention.LayerNorm "
        "intermediate.dense output.dense output.LayerNorm",
        2,
        ("<s>", "</s>", "<mask>", "[UNK]"),
        distances="encoder.relative_attention_bias.weight",
    ),
)


def convert(weights: Path, tokenizer: Path, folder: Path) -> Path:
    """Write all that `Network` loads into a new folder."""
    folder.mkdir()
    try:
        with safe_open(weights, "numpy") as tensors:
            names = set(tensors.keys())
            kind = next(each for each in ARCHITECTURES if f"{each.embeddings}.LayerNorm.bias" in names)
            graph = _Graph(tensors, kind)
            (folder / "graph.onnx").write_bytes(graph.serialised())
            np.save(folder / "pieces.npy", graph.embeddings("word").astype(np.float16))
            np.save(folder / "positions.npy", graph.embeddings("position")[kind.first_position :])
            if kind.distances:
                np.save(folder / "distances.npy", _by_distance(graph.tensor(kind.distances)))
        _write_tokenizer(tokenizer, kind, folder)
    except (SafetensorError, StopIteration, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"{weights.parent} holds no whole DistilBERT or MPNet model ({error or 'another architecture'}). "
            "Delete it and download it again."
        ) from error
    return folder


def _write_tokenizer(source: Path, kind: Architecture, folder: Path) -> None:
    """Without its added tokens, so that "[MASK]" in a user's text is only text."""
    settings = json.loads(source.read_bytes())
    settings |= {"added_tokens": [], "padding": None, "truncation": None, "post_processor": None}
    (folder / "tokenizer.json").write_text(json.dumps(settings), encoding="utf-8")
    ids = settings["model"]["vocab"]
    np.save(folder / "specials.npy", [ids[piece] for piece in kind.specials])
    (folder / "vocabulary.txt").write_text("\n".join(sorted(ids, key=ids.get)), encoding="utf-8")


def _by_distance(buckets: NDArray[np.float32]) -> NDArray[np.float32]:
    """MPNet's bias for each head and each distance from -128 to 128, beyond which it stays the same.

    Each side has 16 buckets: eight of one distance, and eight that widen logarithmically.
    """
    distances = np.arange(-128, 129)
    size = abs(distances)
    far = np.minimum(8 + (2 * np.log2(np.maximum(size, 8) / 8)).astype(int), 15)
    return buckets[16 * (distances > 0) + np.where(size < 8, size, far)].T.copy()


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, tensors: Any, kind: Architecture) -> None:
        self.tensors, self.kind = tensors, kind
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def tensor(self, name: str) -> NDArray[np.float32]:
        return self.tensors.get_tensor(name).astype(np.float32, copy=False)

    def embeddings(self, of: str) -> NDArray[np.float32]:
        return self.tensor(f"{self.kind.embeddings}.{of}_embeddings.weight")

    def serialised(self) -> bytes:
        states, wanted = self.norm("embedded", f"{self.kind.embeddings}.LayerNorm"), []
        for number in range(LAYERS):
            last = number == LAYERS - 1
            states = self.layer(states, number, only_rows=last)
            wanted.append(self.op("Unsqueeze", states if last else self.op("Gather", states, "rows"), [0]))
        results = {"vectors": self.op("Concat", *wanted, axis=0)}
        if self.kind.fills_masks:
            states = self.norm(self.gelu(states, "vocab_transform"), "vocab_layer_norm")
            scores = self.product(self.quantised(states), self.embeddings("word"))
            scores = self.op("Add", scores, self.tensor("vocab_projector.bias"))
            results["predicted"] = self.op("LogSoftmax", scores)
        self.nodes += [helper.make_node("Identity", [result], [name]) for name, result in results.items()]
        declared = helper.make_tensor_value_info
        inputs = [declared("embedded", _FLOAT, None), declared("bias", _FLOAT, None)]
        inputs.append(declared("rows", _INTEGER, None))
        outputs = [declared(name, _FLOAT, None) for name in results]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()

    def layer(self, states: str, number: int, *, only_rows: bool) -> str:
        names = (f"{self.kind.layer}.{number}.{part}" for part in self.kind.parts.split())
        query, key, value, output, first_norm, up, down, second_norm = names
        heads = len(self.tensor(f"{query}.bias")) // HEAD_WIDTH
        everything = asking = self.quantised(states)
        bias = "bias"
        if only_rows:
            states, bias = self.op("Gather", states, "rows"), self.op("Gather", bias, "rows", axis=1)
            asking = self.quantised(states)

        def by_head(source: tuple[str, str], name: str, order: list[int], factor: float = 1) -> str:
            parted = self.op("Reshape", self.linear(source, name, factor), [-1, heads, HEAD_WIDTH])
            return self.op("Transpose", parted, perm=order)

        queries = by_head(asking, query, [1, 0, 2], HEAD_WIDTH**-0.5)
        keys, values = by_head(everything, key, [1, 2, 0]), by_head(everything, value, [1, 0, 2])
        mixed = self.attend(self.op("Add", self.op("MatMul", queries, keys), bias), values)
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, heads * HEAD_WIDTH])
        states = self.norm(self.op("Add", states, self.linear(self.quantised(mixed), output)), first_norm)
        change = self.linear(self.quantised(self.gelu(states, up)), down)
        return self.norm(self.op("Add", states, change), second_norm)

    def attend(self, scores: str, values: str) -> str:
        """softmax(scores) · values, with the softmax's sums from a column of ones beside the values.

        `Softmax` adds in an order that shifts with the hidden pieces, and 8 bits magnify the last digit.
        A matrix product adds from left to right, where their zeros change nothing.
        """
        weights = self.op("Exp", self.op("Sub", scores, self.op("ReduceMax", scores, [-1])))
        sums = self.op("MatMul", weights, self.op("Pad", values, [0, 0, 0, 0, 0, 1], np.float32(1)))
        weighted = self.op("Slice", sums, [0], [HEAD_WIDTH], [2])
        return self.op("Div", weighted, self.op("Slice", sums, [HEAD_WIDTH], [HEAD_WIDTH + 1], [2]))

    def quantised(self, states: str) -> tuple[str, str]:
        """Each row as bytes, and its scale."""
        scales = self.op("ReduceMax", self.op("Abs", states), [-1])
        scaled = self.op("Div", states, scales)
        return self.op("QuantizeLinear", scaled, np.float32(1 / 127), np.uint8(128)), scales

    def product(self, source: tuple[str, str], weights: NDArray[np.float32]) -> str:
        steps = np.maximum(abs(weights).max(axis=1), 1e-9) / LARGEST_WEIGHT
        rounded = np.rint(weights / steps[:, None]).astype(np.int8).T
        operands = source[0], rounded, np.float32(1 / 127), steps, np.uint8(128)
        return self.op("Mul", self.op("MatMulIntegerToFloat", *operands, domain="com.microsoft"), source[1])

    def linear(self, source: tuple[str, str], name: str, factor: float = 1) -> str:
        weights, bias = (factor * self.tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return self.op("Add", self.product(source, weights), bias)

    def gelu(self, states: str, name: str) -> str:
        product = self.product(self.quantised(states), self.tensor(f"{name}.weight"))
        return self.op("BiasGelu", product, self.tensor(f"{name}.bias"), domain="com.microsoft")

    def norm(self, states: str, name: str) -> str:
        scale, shift = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", states, scale, shift, epsilon=1e-5)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a result, or a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"result{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name
