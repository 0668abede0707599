"""A vector of sixteen floats for numba kernels, and the matrix product that is written with it.

BLAS rounds a row differently according to where in the matrix it stands, so a parse would depend
on its batch. Here every row is summed in the same order. LLVM maps the vector to any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LANES = 16
ROWS = 6  # 6 x 16 sums fill twelve of AVX2's sixteen registers
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function; numba keeps the result beside the source or else in the user's cache.

    numba notices a change only in the function's own file: after editing this one, delete the `.nbi` files.
    """
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither place can be written to
        return njit(nogil=True, error_model="numpy")(function)


class Float32x16(types.Type):
    """The vector, as numba's type inference knows it."""


_vector = Float32x16("float32x16")
register_model(Float32x16)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any, emit: Callable[..., Any], *kinds: Any) -> Any:
    return result(*kinds), lambda context, builder, _, values: emit(context, builder, *values)


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [at])


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@intrinsic
def _load(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return _operation(_vector, emit, array, types.intp)


@intrinsic
def _store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)
        return context.get_dummy_value()

    return _operation(types.none, emit, array, types.intp, vector)


@intrinsic
def _repeat(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        return _spread(builder, builder.load(_address(context, builder, array, *values)))

    return _operation(_vector, emit, array, types.intp)


@intrinsic
def _fill(_: Any, value: Any) -> Any:
    return _operation(_vector, lambda _, builder, x: _spread(builder, x), types.float32)


@intrinsic
def _fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    return _operation(_vector, lambda _, builder, *xs: _call(builder, "llvm.fmuladd.v16f32", *xs), a, b, c)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def _larger(_: Any, a: Any, b: Any) -> Any:
    return _operation(_vector, lambda _, builder, x, y: _greater(builder, x, y), a, b)


def _reduction(combine: Callable[..., Any]) -> Any:
    def emit(_: Any, builder: Any, x: Any) -> Any:
        for half in (8, 4, 2, 1):
            order = ir.VectorType(_INDEX, LANES)([lane ^ half for lane in range(LANES)])
            x = combine(builder, x, builder.shuffle_vector(x, x, order))
        return builder.extract_element(x, _INDEX(0))

    return intrinsic(lambda _, vector: _operation(types.float32, emit, vector))


def _define(symbol: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    apply: Any = intrinsic(
        lambda _, a, b: _operation(_vector, lambda _, builder, x, y: instruction(builder, x, y), a, b)
    )
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)

# Places count floats from the start of a contiguous array of any shape, and are not checked.
load: Any = _load  # load(array, at)
store: Any = _store  # store(array, at, vector)
repeat: Any = _repeat  # repeat(array, at): one float in every lane
fill: Any = _fill  # fill(number)
fma: Any = _fma  # fma(a, b, c) = a * b + c
larger: Any = _larger
total = _reduction(ir.IRBuilder.fadd)
largest = _reduction(_greater)


@kernel
def floats(count: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + LANES, np.float32)
    skip = -(np.intp(spare.ctypes.data) // 4) % LANES
    return spare[skip : skip + count]


@kernel
def multiply(x: Floats, rows: int, depth: int, weights: Floats, out: Floats) -> None:
    """out = x @ weights, for weights in panels of LANES columns. Rows are rounded up to ROWS."""
    width = len(weights) // depth
    for column in range(0, width, LANES):
        for row in range(0, rows, ROWS):
            a = b = c = d = e = f = fill(0)
            for k in range(depth):
                w, at = load(weights, column * depth + k * LANES), row * depth + k
                a = fma(repeat(x, at), w, a)
                b = fma(repeat(x, at + depth), w, b)
                c = fma(repeat(x, at + 2 * depth), w, c)
                d = fma(repeat(x, at + 3 * depth), w, d)
                e = fma(repeat(x, at + 4 * depth), w, e)
                f = fma(repeat(x, at + 5 * depth), w, f)
            at = row * width + column
            store(out, at, a)
            store(out, at + width, b)
            store(out, at + 2 * width, c)
            store(out, at + 3 * width, d)
            store(out, at + 4 * width, e)
            store(out, at + 5 * width, f)
