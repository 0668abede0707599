"""NumPy arrays to and from PostgreSQL's binary form, without a Python object for each element."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ELEMENTS = {"int2": (">i2", 21), "int4": (">i4", 23), "int8": (">i8", 20), "float4": (">f4", 700)}


def _cell(element: str) -> np.dtype[Any]:
    return np.dtype([("size", ">i4"), ("value", _ELEMENTS[element][0])])


def pack(values: NDArray[Any], lengths: NDArray[Any], element: str) -> list[bytes]:
    """Cut `values` into arrays of the given lengths."""
    cells = np.empty(values.size, _cell(element))
    cells["size"], cells["value"] = cells["value"].itemsize, values.ravel()
    data, oid = cells.tobytes(), _ELEMENTS[element][1]
    ends = (np.cumsum(lengths, dtype=np.int64) * cells.itemsize).tolist()
    header = struct.Struct(">5i").pack  # dimensions, has nulls, element type, length, lower bound
    return [
        header(1, 0, oid, length, 1) + data[end - length * cells.itemsize : end]
        for length, end in zip(lengths.tolist(), ends, strict=True)
    ]


def pack_rows(matrix: NDArray[Any]) -> list[bytes]:
    return pack(matrix, np.full(len(matrix), matrix.shape[1]), "float4")


def unpack(data: bytes | None, element: str) -> NDArray[Any]:
    """The elements in `substr(array_send(a), 21)`, or in several such values joined."""
    values = np.frombuffer(data or b"", _cell(element))["value"]
    return values.astype(values.dtype.newbyteorder("="))
