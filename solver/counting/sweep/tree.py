"""One problem made ready for the sweep kernel, and walks through its tree."""

import math
import threading
from collections.abc import Iterator, Sequence

import numpy as np

from frenicle.models.lowering.algebra import cell_lattice
from frenicle.models.lowering.system import System
from frenicle.models.numbers import SAFE, Array
from frenicle.solver.counting.gates import Probe, probe
from frenicle.solver.counting.sweep import kernel as k
from frenicle.solver.runtime.native import PRIME, RESIDUES
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import complement_holds
from frenicle.symmetry.discovery import stabiliser_generators, whole_group
from frenicle.symmetry.group import Chain

KEPT = 1 << 24
"""The words, of 32 bits, that one thread has for structures. When they are full it starts again."""
BATCH = 1 << 17
"""The most cells, in all, of the squares that are passed on together."""
MAX_GENERATORS = 512
PROBE = 4e-4
"""The seconds that the nodes of one level take in a sample."""
STEP_SECONDS, CELL_SECONDS = 2e-7, 4e-9


class Tree:
    """Its first level runs through one sum that the rules leave free, from the middle outwards.

    With `sum_codes`, only those values of the reported sum are needed.
    """

    def __init__(self, system: System, symmetry: bool, sum_codes: Array | None = None) -> None:
        self.system, n = system, system.cells
        self.depth, self.spare = 1, len(system.copies) - n
        self.group = whole_group(system) if symmetry else Chain(n)
        self.step_seconds = (STEP_SECONDS + CELL_SECONDS * n) * (1 + self.spare) ** 0.5
        self._probe: Probe | None = None
        self.knows_sums = bool(system.sums) or not system.measure.polynomial.degree
        """Whether the first level tells the reported sum, which it does unless that has weights."""
        if not self.knows_sums:
            sum_codes = None
        self.sums = self.twins = np.zeros(0, dtype=np.int64)
        """For each option of the first level, the reported sum's code and whether it has twins."""
        if (lattice := cell_lattice(system, range(n, n + len(system.sums)))) is None:
            return
        origin, basis = lattice.origin, lattice.basis
        step, turns, twins = 0 * origin, np.zeros(1, dtype=object), np.zeros(1, dtype=bool)
        if lattice.pivots and lattice.pivots[0] >= n:
            step, basis = basis[0], basis[1:]
            cells = list(system.sums[lattice.pivots[0] - n].cells)
            start, stride = origin[cells].sum(), step[cells].sum()
            top = len(cells) * system.codes[1][-1]
            halved = symmetry and sum_codes is None and complement_holds(system)
            codes = sorted(range(top // (1 + halved) + 1), key=lambda code: abs(2 * code - top))
            own = np.array([code for code in codes if (code - start) % stride == 0], dtype=object)
            turns, twins = (own - start) // stride, halved & (2 * own < top).astype(bool)
        first, rise = system.sum_codes(np.array([origin, step])) if self.knows_sums else (0, 0)
        sums = (first + rise * turns) % PRIME
        kept = np.ones(len(sums), bool) if sum_codes is None else np.isin(sums, sum_codes)
        self.sums, self.twins = sums[kept].astype(np.int64), twins[kept].astype(np.int64)
        self.turns = (turns[kept] % PRIME).astype(np.int64)
        self.depth = len(basis) + 1
        # The first row of the basis moves one more cell, which holds the turn.
        self.rows = np.zeros((2 * self.depth + 3, (n // RESIDUES + 1) * RESIDUES), dtype=np.int32)
        self.rows[: self.depth + 1, :n] = np.vstack([step, basis, origin]) % PRIME
        self.rows[0, n] = 1
        self._extra: dict[bytes, Array] = {}
        self.moves = _packed(self.group.generators)
        self._idle: list[_Walker] = []
        self._lock = threading.Lock()

    def probe(self, stop: Stop) -> Probe:
        self._probe = self._probe or self._probed(stop)
        return self._probe

    def _probed(self, stop: Stop) -> Probe:
        """The longer the search, the closer the look."""
        size = 10 + int(PROBE / self.step_seconds / (1 + self.spare) ** 0.5)
        found = probe(lambda gates: self.count(gates, stop), self.depth, size)
        if 2e7 < found.steps < 1e12:
            return probe(lambda gates: self.count(gates, stop), self.depth, 5 * size)
        return found

    def count(self, gates: Array, stop: Stop) -> Array:
        """How many orbits each option of the first level leads to."""
        found = np.zeros_like(self.sums)
        for _ in self._walk(gates, stop, SAFE, found, 0):
            pass
        return found

    def squares(self, gates: Array, stop: Stop, steps: int = SAFE) -> Iterator[Array]:
        """Stacks whose rows are codes and a twin flag. The walk was whole if the gates have then
        passed fewer nodes than `steps`."""
        room = BATCH // self.system.cells
        for rows in self._walk(gates, stop, steps, np.zeros_like(self.sums), room):
            rows[:, -1] = self.twins[rows[:, -1]]
            yield rows

    def _walk(
        self, gates: Array, stop: Stop, steps: int, found: Array, room: int
    ) -> Iterator[Array]:
        if len(self.sums):
            with self._lock:
                walker = self._idle.pop() if self._idle else _Walker(self)
            try:
                yield from walker.walk(gates, stop, steps, found, room)
            finally:
                self._idle.append(walker)

    def generators_fixing(self, cells: list[int]) -> Array:
        """Generators for the kernel, among them a strong set for the stabiliser of the cells."""
        own = {move.tobytes(): move for move in stabiliser_generators(self.system, cells)}
        with self._lock:
            self._extra = own | (self._extra if len(self._extra) < MAX_GENERATORS else {})
            whole = {move.tobytes(): move for move in self.group.generators}
            self.moves = _packed(list((whole | self._extra).values()))
            return self.moves


class _Walker:
    """The kernel's arrays, for one thread at a time. Its structures serve every later walk."""

    def __init__(self, tree: Tree) -> None:
        self._tree, system = tree, tree.system
        n, depth, width = system.cells, tree.depth, tree.rows.shape[1]
        codes = np.array(system.codes[1])
        span = int(codes[-1]) + 1
        words, most = -(-span // 64), max(n, span, len(tree.turns)) + 1
        self._state = np.zeros(k.STATE, dtype=np.int64)
        self._state[: k.FIRST] = n, width, depth, span, words, most
        self._frames = np.zeros((depth, k.FRAME), dtype=np.int64)
        self._options = np.empty((depth, most), dtype=np.int64)
        self._options[0, : len(tree.turns)] = tree.turns
        unused = np.isin(np.arange(128 * words), codes)
        self._masks = np.zeros((depth + 3, 2 * words), dtype=np.int64)
        self._masks[0] = np.packbits(unused | unused[::-1], bitorder="little").view("<i8")
        # Level 0 has one class: the cells that no later level moves.
        placed = np.flatnonzero(~tree.rows[1:depth, :n].any(axis=0))
        kept, start = np.zeros(KEPT, dtype=np.int32), k.BUCKETS + k.MEMBERS
        kept[k.BUCKETS + k.SIZE], kept[k.BUCKETS + k.ALIKE] = len(placed), 1
        kept[start : start + len(placed)] = placed
        self._state[[k.FIRST, k.USED]] = start + len(placed)
        self._fixed = np.zeros(-(-n // 16), dtype=np.int64)
        self._arrays = (
            self._state, self._frames, self._options, tree.rows.copy().ravel(), self._masks.ravel(),
            kept, np.zeros(128 * words + 3 * span, dtype=np.int64),
            np.zeros((k.WORK, width), dtype=np.int64), self._fixed,
        )  # fmt: skip

    def walk(
        self, gates: Array, stop: Stop, steps: int, found: Array, room: int
    ) -> Iterator[Array]:
        """The first stacks are small, so that the first squares are not held back."""
        tree, state, system = self._tree, self._state, self._tree.system
        state[[k.LEVEL, k.KNOWN, k.STEPS]] = 0, 1, steps
        self._frames[0, :6] = k.BUCKETS, 0, len(tree.turns), tree.spare, 1, -1
        order, moves, passed, asked = math.log(tree.group.order), tree.moves, 0, None
        status = k.PAUSED
        while status != k.DONE and state[k.STEPS] > 0:
            squares = np.empty((min(room, 1 + 4 * passed), system.cells + 1), dtype=np.int64)
            state[k.HELD] = 0
            status = k.sweep(*self._arrays, moves, order, gates, stop.flag, found, squares)
            stop.check()
            if status == k.LACKING:
                cells = np.flatnonzero(self._fixed[:, None] >> np.arange(16) & 1).tolist()
                if cells == asked:
                    raise RuntimeError("a stabiliser's order is not that of its generators")
                moves, asked = tree.generators_fixing(cells), cells
            else:
                asked = None
            if held := int(state[k.HELD]):
                passed += held
                yield squares[:held]


def _packed(generators: Sequence[Array]) -> Array:
    """As the kernel reads them."""
    records = {}
    for number, move in enumerate(generators):
        moved = np.flatnonzero(move != np.arange(len(move)))
        mask = np.zeros(-(-len(move) // 16), dtype=np.int64)
        np.bitwise_or.at(mask, moved // 16, 1 << moved % 16)
        tied = moved[(move[move[moved]] != moved) | (moved < move[moved])]
        pairs = np.column_stack([tied, move[tied]]).ravel()
        records[-moved[0], number] = np.concatenate([[1 + len(mask) + len(pairs)], mask, pairs])
    return np.concatenate([*(records[key] for key in sorted(records)), [0]]).astype(np.int32)
