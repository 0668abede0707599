"""Running an automaton from every token of a stretch at once.

All attempts move in step: after k steps, bit i of a state's bitset says that the attempt which started at
place i is in that state at token i + k. A step is thus a few bitwise operations for 64 attempts, and a
label is one number for them all. An attempt ends with its first match, as in CQP's standard strategy.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.matcher.automaton import Automaton
from ctxdb.core.matcher.budget import Budget
from ctxdb.core.matcher.conditions import Compiler, Equal, Passes, Table, Test, holds, masks_in, of_one_length
from ctxdb.core.matcher.matches import Bits, Matches
from ctxdb.core.matcher.tree import FIRST, LAST, Condition, Pattern, labels_in
from ctxdb.core.stretches import PIECE, Stretch

Bound = tuple[tuple[str, int], ...]  # labels, and the steps at which they got their tokens
Active = dict[tuple[int, Bound], Bits]
COMPARING_COST = 12  # of 64 pairs of ids, in bitwise steps


class Program:
    """A sequence pattern, ready to run."""

    def __init__(self, compiler: Compiler, pattern: Pattern, constraint: Condition | None) -> None:
        self.automaton = Automaton.of(pattern)
        conditions = [token.condition for token in self.automaton.tokens]
        self.tests = [compiler.test(condition) if condition else None for condition in conditions]
        self.constraint = compiler.test(constraint) if constraint else None
        self.labels = set().union(*map(labels_in, [*conditions, constraint]))
        masks = dict.fromkeys(mask for test in [*self.tests, self.constraint] for mask in masks_in(test))
        # Eight masks as the bits of one table, since the look-up is most of a scan's time.
        self.octets: list[tuple[list[Table], NDArray[np.uint8]]] = []
        for column in {mask.column for mask in masks}:
            alike = [mask for mask in masks if mask.column == column]
            for eight in (alike[start : start + 8] for start in range(0, len(alike), 8)):
                entries = of_one_length([mask.entries.view(np.uint8) for mask in eight])
                self.octets.append(
                    (eight, np.bitwise_or.reduce([e * (1 << n) for n, e in enumerate(entries)]))
                )

    def run(self, stretch: Stretch, budget: Budget) -> Matches:
        return Matches(stretch, *_Scan(self, stretch, budget).matches())


class _Scan:
    def __init__(self, program: Program, stretch: Stretch, budget: Budget) -> None:
        self.program, self.stretch, self.budget = program, stretch, budget
        self.width = -(-stretch.size // 64)  # of a bitset
        self.live: NDArray[np.intp] | None = None  # the 64-bit words that still have attempts; None for all
        self.masks: dict[Table, Bits] = {}
        self.values: dict[Table, NDArray[Any]] = {}
        for tables, entries in program.octets:
            self.masks.update(zip(tables, self._bitsets(tables, entries), strict=True))
        self.everywhere = np.zeros(self.width + 2, "<u8")
        self.everywhere[: self.width] = ~np.uint64(0)
        self.everywhere[self.width - 1] >>= np.uint64(-stretch.size % 64)
        opening = stretch.opening()
        self.opens = self._packed(opening)
        self.closes = self._packed(stretch.opening(1)) if any(program.automaton.last.values()) else self.opens
        opening[stretch.offsets[:-1]] = True
        self.continues = ~self._packed(opening) & self.everywhere  # the sentence of the token before
        self._shifted: dict[tuple[int, int], Bits] = {}

    def _bitsets(self, tables: list[Table], entries: NDArray[np.uint8]) -> Bits:
        """A row for each. They are packed a piece at a time, while that is still in the cache."""
        ids, bits = self.stretch.read(tables[0].column), np.zeros((len(tables), self.width + 2), "<u8")
        for start in range(0, len(ids), PIECE):
            codes = entries.take(ids[start : start + PIECE], mode="clip")
            for bit, row in enumerate(bits.view(np.uint8)):
                packed = np.packbits(codes & (1 << bit), bitorder="little")
                row[start // 8 : start // 8 + len(packed)] = packed
        return bits

    def _packed(self, flags: NDArray[Any]) -> Bits:
        """With two words of zeros after the last, for reading past the end."""
        packed, bits = np.packbits(flags, bitorder="little"), np.zeros(self.width + 2, "<u8")
        bits.view(np.uint8)[: len(packed)] = packed
        return bits

    def matches(self) -> tuple[Bits, list[Bits] | int]:
        """Where a match starts, and how many more tokens it has: one number, or a bitset for each digit."""
        found = np.zeros(self.width, "<u8")
        digits: list[Bits] = []  # of the step at which each was found, in binary
        steps = set()
        entering: Active = {
            (state, ()): (self.opens if at_edge else self.everywhere)[: self.width]
            for state, at_edge in self.program.automaton.first.items()
        }
        step = 0
        while entering:
            self._shifted.clear()
            active = self._enter(entering, step)
            done = self._accepted(active, step)
            if done is not None:
                steps.add(step)
                digits += [np.zeros_like(found) for _ in range(step.bit_length() - len(digits))]
                for bits in (found, *(digit for n, digit in enumerate(digits) if step >> n & 1)):
                    bits[slice(None) if self.live is None else self.live] |= done
            step += 1
            entering = self._advance(active, done, step)
        return found, digits if len(steps) > 1 else max(steps, default=0)

    def _enter(self, entering: Active, step: int) -> Active:
        """The attempts whose token passes the test of the state that they enter."""
        active: Active = {}
        for (state, bound), bits in entering.items():
            self.budget.spend(len(bits))
            label, test = self.program.automaton.tokens[state].label, self.program.tests[state]
            if label and label in self.program.labels:
                bound = tuple(sorted({**dict(bound), label: step}.items()))
            if test:
                bits = bits & self._holds(test, bound, step)
            if bits.max():
                _add(active, (state, bound), bits)
        return active

    def _accepted(self, active: Active, step: int) -> Bits | None:
        done = None
        for (state, bound), bits in active.items():
            if state in self.program.automaton.last:
                if self.program.automaton.last[state]:
                    bits = bits & self.at(self.closes, step)
                if self.program.constraint:
                    bits = bits & self._holds(self.program.constraint, (*bound, (LAST, step)), step)
                done = bits if done is None else done | bits
        return done if done is not None and done.max() else None

    def _advance(self, active: Active, done: Bits | None, step: int) -> Active:
        entering: Active = {}
        going_on = None
        for (state, bound), bits in active.items():
            if following := self.program.automaton.following[state]:
                if going_on is None:
                    going_on = self.at(self.continues, step)
                    going_on = going_on if done is None else going_on & ~done
                self.budget.spend(len(bits), times=len(following))
                bits = bits & going_on
                for successor in following:
                    _add(entering, (successor, bound), bits)
        return self._compacted(entering)

    def _compacted(self, entering: Active) -> Active:
        """Without the words whose attempts have all ended, once those are most."""
        if not entering:
            return entering
        alive = reduce(np.bitwise_or, {id(bits): bits for bits in entering.values()}.values()) != 0
        if np.count_nonzero(alive) > len(alive) // (4 if self.live is None else 2):
            return entering
        kept = np.flatnonzero(alive)
        self.live = kept if self.live is None else self.live[kept]
        return {key: bits[kept] for key, bits in entering.items()} if len(kept) else {}

    def _holds(self, test: Test, bound: Bound, step: int) -> Bits:
        return holds(test, _Window(self, {None: step, FIRST: 0, **dict(bound)}))

    def at(self, bits: Bits, step: int) -> Bits:
        """For each live attempt, the bit of the token so many after its start."""
        if (id(bits), step) not in self._shifted:
            words, shift = divmod(step, 64)
            low: NDArray[Any] = self._words(bits, words)
            self._shifted[id(bits), step] = (
                low >> shift | self._words(bits, words + 1) << 64 - shift if shift else low
            )
        return self._shifted[id(bits), step]

    def _words(self, bits: Bits, ahead: int) -> Bits:
        if self.live is None and ahead <= 2:
            return bits[ahead : ahead + self.width]
        return bits.take((np.arange(self.width) if self.live is None else self.live) + ahead, mode="clip")

    def values_at(self, table: Table, step: int) -> NDArray[Any]:
        """For each live attempt, the table's entry for the token so many after its start."""
        end = step + 64 * self.width
        if table not in self.values or len(self.values[table]) < end:
            self.values[table] = self.stretch.look_up(
                table.column, table.entries, padded=end + 3 * step + 256
            )
        rows = self.values[table][step:end].reshape(-1, 64)
        return rows if self.live is None else rows[self.live]


@dataclass
class _Window:
    """Reads tests for the live attempts. A test of a label that has no token fails."""

    scan: _Scan
    steps: dict[str | None, int]

    def passes(self, test: Passes) -> Bits:
        if test.label not in self.steps:
            return self._nowhere()
        return self.scan.at(self.scan.masks[test.table], self.steps[test.label])

    def equal(self, test: Equal) -> Bits:
        if not set(test.labels) <= set(self.steps):
            return self._nowhere()
        one, other = (self.scan.values_at(test.tables[n], self.steps[test.labels[n]]) for n in (0, 1))
        self.scan.budget.spend(len(one) * COMPARING_COST)
        return np.packbits((one == other).ravel(), bitorder="little").view("<u8")

    def _nowhere(self) -> Bits:
        return np.zeros_like(self.scan.at(self.scan.opens, 0))


def _add(active: Active, key: tuple[int, Bound], bits: Bits) -> None:
    active[key] = active[key] | bits if key in active else bits
