"""Tags and trees from token vectors: spaCy's greedy, non-monotonic arc-eager parser."""

import numpy as np

from ctxdb.parse.arrays.encoder import WIDTH
from ctxdb.parse.arrays.simd import (
    LANES,
    ROWS,
    Floats,
    fill,
    floats,
    fma,
    kernel,
    larger,
    largest,
    load,
    multiply,
    repeat,
    store,
)
from ctxdb.parse.parsed import Ints

MOVES = "SDLRB"  # as spaCy names them
SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
HIDDEN = 64
SLOTS = 8  # the tokens that a state is scored by
SLOT = 2 * HIDDEN  # two maxout pieces
TAGS, ACTIONS = 64, 112  # the classes, padded to whole vectors
NONE = -1


@kernel
def _best(scores: Floats, at: int, offsets: Floats, start: int, count: int) -> int:
    """The first class with the highest score plus offset."""
    tops = fill(-np.inf)
    for j in range(0, count, LANES):
        tops = larger(tops, load(scores, at + j) + load(offsets, start + j))
    top, best = largest(tops), 0
    while best < count - 1 and scores[at + best] + offsets[start + best] != top:
        best += 1
    return best


@kernel
def _score(features: Floats, slots: tuple[int, ...], upper: Floats, hidden: Floats, scores: Floats) -> None:
    """Score every action. Row 0 of the features stands for an empty slot; token i has row i + 1."""
    for j in range(0, HIDDEN, LANES):
        one = other = fill(0)
        for slot in range(SLOTS):
            at = ((slots[slot] + 1) * SLOTS + slot) * SLOT + j
            one, other = one + load(features, at), other + load(features, at + HIDDEN)
        at = HIDDEN * ACTIONS + j  # the hidden layer's bias follows the weights
        store(hidden, j, larger(one + load(upper, at), other + load(upper, at + HIDDEN)))
    a = b = c = d = e = f = g = fill(0)
    for k in range(HIDDEN):
        h, at = repeat(hidden, k), k * ACTIONS
        a = fma(h, load(upper, at), a)
        b = fma(h, load(upper, at + LANES), b)
        c = fma(h, load(upper, at + 2 * LANES), c)
        d = fma(h, load(upper, at + 3 * LANES), d)
        e = fma(h, load(upper, at + 4 * LANES), e)
        f = fma(h, load(upper, at + 5 * LANES), f)
        g = fma(h, load(upper, at + 6 * LANES), g)
    for j, sums in enumerate((a, b, c, d, e, f, g)):
        store(scores, j * LANES, sums)


@kernel
def _attach(
    features: Floats, upper: Floats, offsets: Floats, moves: Ints, whole: bool, heads: Ints, actions: Ints
) -> None:
    """Parse one text. `offsets` has the actions' biases for each set of allowed moves."""
    n = len(heads)
    # Index NONE reads a spare last entry, which stays NONE.
    state = np.full((7, n + 4), NONE, np.int32)
    stack, buffer, left, right, elder, opens, returned = (
        state[0],
        state[1],
        state[2],
        state[3],
        state[4],
        state[5],
        state[6],
    )
    hidden, scores = floats(HIDDEN), floats(ACTIONS)
    for i in range(n):
        buffer[i] = n - 1 - i
    depth, waiting = 0, n
    while depth or waiting:
        b0, b1, s0 = buffer[waiting - 1], buffer[waiting - 2], stack[depth - 1]
        joins = depth > 0 and waiting > 0 and opens[b0] == NONE
        allowed = (
            (depth == 0 or (joins and waiting > 1 and returned[b0] == NONE)) << SHIFT
            | (depth > 0 and not (whole and depth == 1 and waiting > 0)) << REDUCE
            | joins << LEFT
            | joins << RIGHT
            | (not whole and waiting > 1 and b1 == b0 + 1 and opens[b1] == NONE) << BREAK
        )
        action = 0
        if allowed == 1 << SHIFT:
            move = SHIFT
        elif allowed == 1 << REDUCE:
            move = REDUCE
        else:
            slots = (b0, b1, s0, stack[depth - 2], stack[depth - 3], left[b0], left[s0], right[s0])
            _score(features, slots, upper, hidden, scores)
            action = _best(scores, 0, offsets, allowed * ACTIONS, ACTIONS)
            move = moves[action]
        if move == BREAK:
            opens[b1] = 1
        elif move == LEFT:
            if heads[s0] != NONE:
                right[heads[s0]] = elder[s0]
            heads[s0], actions[s0], left[b0], returned[b0] = b0, action, s0, NONE
            depth -= 1
        elif move == REDUCE:
            if depth > 1 and heads[s0] == NONE:
                buffer[waiting], returned[s0] = s0, 1
                waiting += 1
            depth -= 1
        else:
            if move == RIGHT:
                heads[b0], actions[b0], elder[b0], right[s0] = s0, action, right[s0], b0
            stack[depth] = b0
            depth, waiting = depth + 1, waiting - 1


@kernel
def _lower_arcs(heads: Ints, actions: Ints, labelling: Ints, labels: Ints) -> None:
    """Label the arcs. One labelled `a||b` moves to the nearest `b` below its head, breadth first."""
    n, lifted = len(heads), False
    for i in range(n):
        labels[i] = labelling[actions[i], 0]
        lifted |= labelling[actions[i], 1] != NONE
    if not lifted:
        return
    links = np.full((3, n + 1), NONE, np.int32)
    eldest, sibling, queue = links[0], links[1], links[2]
    for i in range(n - 1, -1, -1):
        sibling[i], eldest[heads[i]] = eldest[heads[i]], i
    for i in range(n):
        wanted = labelling[actions[i], 1]
        queue[0], done, size = heads[i], 0, 1
        while wanted != NONE and done < size:
            child = eldest[queue[done]]
            while wanted != NONE and child != NONE:
                if child != i and heads[child] == queue[done]:
                    if labels[child] == wanted and (child < i or labelling[actions[child], 1] == NONE):
                        heads[i], wanted = child, NONE
                    queue[size] = child
                    size += 1
                child = sibling[child]
            done += 1


@kernel
def analyse(
    x: Floats,
    bounds: Ints,
    whole: bool,
    outputs: Floats,
    tag_bias: Floats,
    lower: Floats,
    empty: Floats,
    upper: Floats,
    offsets: Floats,
    moves: Ints,
    labelling: Ints,
) -> Ints:
    """Three rows: each token's tag, head (a root is its own) and label. `whole` forbids sentence breaks."""
    found = np.empty((4, bounds[-1]), np.int32)
    rows = 0
    for text in range(len(bounds) - 1):
        rows = max(rows, bounds[text + 1] - bounds[text] + ROWS)
    tag_scores, narrow, features = floats(rows * TAGS), floats(rows * HIDDEN), floats(rows * SLOTS * SLOT)
    for j in range(0, SLOTS * SLOT, LANES):
        store(features, j, load(empty, j))
    for text in range(len(bounds) - 1):
        start, end = bounds[text], bounds[text + 1]
        multiply(x[start * WIDTH :], end - start, WIDTH, outputs[: TAGS * WIDTH], tag_scores)
        multiply(x[start * WIDTH :], end - start, WIDTH, outputs[TAGS * WIDTH :], narrow)
        multiply(narrow, end - start, HIDDEN, lower, features[SLOTS * SLOT :])
        heads, actions = found[1, start:end], found[3, start:end]
        for i in range(end - start):
            found[0, start + i] = _best(tag_scores, i * TAGS, tag_bias, 0, TAGS)
            heads[i], actions[i] = NONE, 0
        _attach(features, upper, offsets, moves, whole, heads, actions)
        _lower_arcs(heads, actions, labelling, found[2, start:end])
        for i in range(end - start):
            heads[i] = start + (i if heads[i] == NONE else heads[i])
    return found[:3]
