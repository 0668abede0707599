"""The token vectors: hashed embeddings, then four residual convolutions with maxout."""

import numpy as np

from ctxdb.parse.arrays.hashing import Hashes, table_rows
from ctxdb.parse.arrays.simd import (
    LANES,
    ROWS,
    Floats,
    fill,
    floats,
    fma,
    kernel,
    larger,
    load,
    multiply,
    store,
    total,
)
from ctxdb.parse.parsed import Ints

WIDTH = 96
DEPTH = 4
PIECES = 3
GROUP = PIECES * LANES  # the columns whose maxout gives one vector
BLOCK = 48  # rows of one matrix product
TILE, POINTS = 4, 6  # Winograd's F(4, 3): four outputs from six products instead of twelve
MARGIN = 2 * DEPTH + TILE - 1  # spaCy pads a text with DEPTH rows on each side; a tile may overhang
LAYER = POINTS * WIDTH * PIECES * WIDTH


@kernel
def _normalise(x: Floats, at: int, norm: Floats, layer: int, out: Floats, to: int) -> None:
    """Add the layer normalisation of one row to `out`."""
    sums = squares = fill(0)
    for j in range(0, WIDTH, LANES):
        sums = sums + load(x, at + j)
    mean = fill(total(sums) / np.float32(WIDTH))
    for j in range(0, WIDTH, LANES):
        centred = load(x, at + j) - mean
        squares = fma(centred, centred, squares)
    scale = fill(np.float32(1) / np.sqrt(total(squares) / np.float32(WIDTH) + np.float32(1e-8)))
    for j in range(0, WIDTH, LANES):
        gain, shift = load(norm, 2 * layer * WIDTH + j), load(norm, (2 * layer + 1) * WIDTH + j)
        store(out, to + j, fma((load(x, at + j) - mean) * scale, gain, shift) + load(out, to + j))


@kernel
def embed(keys: Hashes, tables: Floats, layout: Ints, weights: Floats, bias: Floats, norm: Floats) -> Floats:
    """A vector for each row of keys. `layout` has each table's seed, size and first row."""
    count, columns = keys.shape
    out, best = floats(count * WIDTH), floats(WIDTH)
    block = min(BLOCK, count + ROWS)
    joined, pieces = floats(block * columns * WIDTH), floats(block * PIECES * WIDTH)
    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        for row in range(rows):
            for column in range(columns):
                a, b, c, d = table_rows(keys[first + row, column], layout[column, 0], layout[column, 1])
                for j in range(0, WIDTH, LANES):
                    at = layout[column, 2] * WIDTH + j
                    found = load(tables, at + a * WIDTH) + load(tables, at + b * WIDTH)
                    found = found + load(tables, at + c * WIDTH) + load(tables, at + d * WIDTH)
                    store(joined, (row * columns + column) * WIDTH + j, found)
        multiply(joined, rows, columns * WIDTH, weights, pieces)
        for row in range(rows):
            for j in range(0, WIDTH, LANES):
                top = fill(-np.inf)
                for at in range(PIECES * j, PIECES * j + GROUP, LANES):
                    top = larger(top, load(pieces, row * PIECES * WIDTH + at) + load(bias, at))
                store(best, j, top)
            _normalise(best, 0, norm, 0, out, (first + row) * WIDTH)
    return out


@kernel
def _to_points(x: Floats, tiles: Ints, points: Floats) -> None:
    """Winograd's input transform of the six rows around each tile."""
    two, four, five, step = fill(2), fill(4), fill(5), BLOCK * WIDTH
    for tile in range(len(tiles)):
        for j in range(0, WIDTH, LANES):
            at, to = (tiles[tile] - 1) * WIDTH + j, tile * WIDTH + j
            a, b, c = load(x, at), load(x, at + WIDTH), load(x, at + 2 * WIDTH)
            d, e, f = load(x, at + 3 * WIDTH), load(x, at + 4 * WIDTH), load(x, at + 5 * WIDTH)
            even, odd = e - four * c, d - four * b
            store(points, to, fma(four, a, e - five * c))
            store(points, to + step, even + odd)
            store(points, to + 2 * step, even - odd)
            even, odd = e - c, two * (d - b)
            store(points, to + 3 * step, even + odd)
            store(points, to + 4 * step, even - odd)
            store(points, to + 5 * step, fma(four, b, f - five * d))


@kernel
def _from_points(products: Floats, tiles: int, bias: Floats, column: int, best: Floats) -> None:
    """Winograd's output transform, and the maxout, of one group of columns."""
    step = BLOCK * GROUP
    for tile in range(tiles):
        first = second = third = fourth = fill(-np.inf)
        for piece in range(0, GROUP, LANES):
            at = tile * GROUP + piece
            b = load(products, at + step) + load(bias, PIECES * column + piece)  # every output has b once
            c, d, e = (
                load(products, at + 2 * step),
                load(products, at + 3 * step),
                load(products, at + 4 * step),
            )
            first = larger(first, load(products, at) + (b + c) + (d + e))
            second = larger(second, fma(fill(2), d - e, b - c))
            third = larger(third, fma(fill(4), d + e, b + c))
            fourth = larger(fourth, fma(fill(8), d - e, b - c) + load(products, at + 5 * step))
        to = tile * TILE * WIDTH + column
        store(best, to, first)
        store(best, to + WIDTH, second)
        store(best, to + 2 * WIDTH, third)
        store(best, to + 3 * WIDTH, fourth)


@kernel
def encode(
    types: Ints, bounds: Ints, embeddings: Floats, weights: Floats, bias: Floats, norm: Floats
) -> Floats:
    """The vectors of the texts types[bounds[i]:bounds[i + 1]], with ROWS spare rows at the end.

    No tile reads another text's rows, so not even the rounding depends on the batch.
    """
    texts = len(bounds) - 1
    x = floats((len(types) + MARGIN * texts + ROWS) * WIDTH)
    for text in range(texts):
        for token in range(bounds[text], bounds[text + 1]):
            for j in range(0, WIDTH, LANES):
                to = (token + MARGIN * text + DEPTH) * WIDTH + j
                store(x, to, load(embeddings, types[token] * WIDTH + j))
    tiles = np.empty(len(x) // (TILE * WIDTH) + 1, np.int32)
    points, products = floats(POINTS * BLOCK * WIDTH), floats(POINTS * BLOCK * GROUP)
    best, held = floats(BLOCK * TILE * WIDTH), floats(WIDTH)
    for layer in range(DEPTH):
        count, reach = 0, DEPTH - 1 - layer  # padding further out than `reach` no longer matters
        for text in range(texts):
            shift = MARGIN * text + DEPTH
            for row in range(bounds[text] + shift - reach, bounds[text + 1] + shift + reach, TILE):
                tiles[count] = row
                count += 1
        last = 0
        for first in range(0, count, BLOCK):
            block = tiles[first : min(first + BLOCK, count)]
            _to_points(x, block, points)
            if last:  # the block before left its last row for this one to read unchanged
                _normalise(held, 0, norm, layer, x, last * WIDTH)
            for column in range(0, WIDTH, LANES):
                for point in range(POINTS):
                    at = layer * LAYER + (point * WIDTH + column) * PIECES * WIDTH
                    panels = weights[at : at + GROUP * WIDTH]
                    multiply(
                        points[point * BLOCK * WIDTH :],
                        len(block),
                        WIDTH,
                        panels,
                        products[point * BLOCK * GROUP :],
                    )
                _from_points(products, len(block), bias[layer * PIECES * WIDTH :], column, best)
            rows = TILE * len(block)
            for row in range(rows - 1):
                _normalise(best, row * WIDTH, norm, layer, x, (block[row // TILE] + row % TILE) * WIDTH)
            last = block[-1] + TILE - 1
            for j in range(0, WIDTH, LANES):
                store(held, j, load(best, (rows - 1) * WIDTH + j))
        _normalise(held, 0, norm, layer, x, last * WIDTH)
    for text in range(texts):
        for at in range(bounds[text] * WIDTH, bounds[text + 1] * WIDTH, LANES):
            store(x, at, load(x, at + (MARGIN * text + DEPTH) * WIDTH))
    return x
