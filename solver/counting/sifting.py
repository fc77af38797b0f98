"""Searching without the rules that spoil a problem's symmetry, and sifting each orbit for them.

An engine meets one square of each orbit of the loosened problem. `symmetry/tuples.py` explains how
the rules that were set aside are then tried on a few tuples of cells, and not on every image. An
expression that the count is broken down by is worked out on tuples in the same way.
"""

import collections
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from frenicle.models.checking.statements import mentions_sum
from frenicle.models.lowering.conditions import Coding, Condition
from frenicle.models.lowering.evaluating import met
from frenicle.models.numbers import Array
from frenicle.models.polynomials import Polynomial
from frenicle.solver.counting.breakdown import Valuing
from frenicle.solver.counting.orbits import OrbitSearch
from frenicle.solver.counting.protocols import Take
from frenicle.solver.counting.reckoning import add_each, averaged
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.classes import Classes
from frenicle.symmetry.discovery import group_refusal, whole_group
from frenicle.symmetry.group import Chain
from frenicle.symmetry.loosening import Keeping, Loosened, loosened
from frenicle.symmetry.tuples import Orbit, Views, views_of
from frenicle.symmetry.wider import torus_moves

MAX_TUPLE_CELLS = 10**8
"""The most cells, in all, of the tuples that a rule and its images are tried on."""
BLOCK = 2**18
"""The tuples times the squares that are tried at once, which should fit a processor's cache."""
GATHERED = 2**20
"""The cells of the squares that are gathered before any is tried."""
SQUARE_SECONDS, TRIAL_SECONDS, TUPLE_SECONDS = 5e-8, 1e-9, 1e-6
"""For each square that an engine hands over, each trial on one, and listing each tuple."""


class Loosening:
    """A request parted into one that keeps its symmetry, and the rules to sift for."""

    def __init__(self, request: Request, keeping: Keeping) -> None:
        self.keeping, self._asked = keeping, request

    @cached_property
    def parts(self) -> Loosened | None:
        return loosened(self._asked.system.problem, self.keeping)

    @cached_property
    def request(self) -> Request:
        """What the engine is asked."""
        assert self.parts
        problem, asked = self.parts.problem, self._asked
        return Request(problem, "none", visiting=asked.visiting, sums=asked.sums)

    @cached_property
    def refusal(self) -> str | None:
        if self.parts is None:
            return "there is nothing to set aside"
        system = self.request.system
        if reason := group_refusal(system):
            return reason
        if system.problem.figure.listed_moves is None or not self.classes.even:
            return "the rules that are left are lopsided still"
        if self._orbit_size(self._viewed) * len(self._viewed) > MAX_TUPLE_CELLS:
            return "the rules that break the symmetry speak of too many cells"
        return None

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.request.system)

    @cached_property
    def _read(self) -> list[int]:
        """The cells that the rules, and any expression to break the count down by, speak of."""
        assert self.parts
        return sorted({*self.parts.cells, *(self._asked.by.cells if self._asked.by else ())})

    @cached_property
    def _viewed(self) -> list[int]:
        """The cells that the rules, and their images if classes are wanted, speak of."""
        chosen = self._asked.by_cell
        cells = self._read if chosen is None else [*self._read, chosen]
        moves = self.classes.sure[: 1 if self._asked.raw_only or self._asked.visiting else None]
        return list(np.unique(np.array(moves)[:, cells]).tolist())

    def _orbit_size(self, cells: list[int]) -> int:
        system = self.request.system
        return whole_group(system).order // whole_group(system, fixing=cells).order

    def seconds(self, orbits: float) -> float:
        """Guess what sifting adds to a search that meets this many orbits."""
        tuples, views = self._orbit_size(self._read), self._orbit_size(self._viewed)
        if self._asked.visiting and not self._asked.drawing:
            trials = whole_group(self.request.system).order * self.request.problem.cells
        else:
            trials = tuples * len(self._read) + (views if self._asked.by else views // 64)
        return views * TUPLE_SECONDS + orbits * (
            SQUARE_SECONDS + min(trials, 1e200) * TRIAL_SECONDS
        )


class Sifting(OrbitSearch):
    """Its pieces and its orbits are those of the engine that searches the loosened problem.

    A tally's "distinct" and "wider" are the squares whose classes hold a solution, so they have
    yet to be divided by the size of a class.
    """

    def __init__(
        self, request: Request, loosening: Loosening, inner: OrbitSearch, stop: Stop
    ) -> None:
        super().__init__(request, None, stop)
        assert loosening.parts
        self._inner, self._aside = inner, loosening.parts.aside
        self._cells = np.array(loosening.parts.cells, dtype=np.intp)
        self.group, self.pieces, self.steps = inner.group, inner.pieces, inner.steps
        self.split: Split = {"keeping": loosening.keeping.value, "loosened": inner.split}
        self._by_sum = any(map(mentions_sum, self._aside))
        self._conditions: dict[int | None, tuple[Coding, list[Condition]]] = {}
        self._moves = {"raw": loosening.classes.sure[:1]}
        """For each count, the moves that make its classes."""
        if not request.raw_only and not self.reckoning.is_even:
            self._moves["distinct"] = loosening.classes.sure
        self._looks_at_each = request.up_to == "complement"
        if request.up_to == "torus" and not self.reckoning.is_even:
            torus = Classes(inner.system, moves=torus_moves(request.problem))
            self._moves["wider"] = torus.sure
            entries = self.group.order * self.system.cells
            self._looks_at_each = not torus.even or entries > MAX_TUPLE_CELLS

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        self._inner.search(piece, stop, take)

    def _lowered(self, sum_code: int | None) -> tuple[Coding, list[Condition]]:
        """Return the rules set aside as conditions, for squares whose sum has this code."""
        if sum_code not in self._conditions:
            system = self._inner.system
            total = (
                None
                if sum_code is None
                else Polynomial.number(system.measure.scale.number(sum_code))
            )
            coding = Coding(system.scales[1], system.codes[1], total)
            own = [each for rule in self._aside for each in coding.conditions(rule)]
            self._conditions[sum_code] = coding, own
        return self._conditions[sum_code]

    def _passing(self, columns: Array, tuples: Array, sum_code: int) -> Array:
        """Try the rules on each tuple, in squares that are given a cell to a row."""
        coding, conditions = self._lowered(sum_code if self._by_sum else None)
        read = dict(zip(self._cells.tolist(), columns[tuples.T], strict=True))
        good = np.ones((len(tuples), columns.shape[1]), dtype=bool)
        for condition in conditions:
            good &= met(condition, coding, read.__getitem__)
        return good

    def _by_sums(self, squares: Array) -> Iterator[tuple[int, Array]]:
        """Yield each sum's code with its squares, a cell to a row and in the narrowest type."""
        kind = np.min_scalar_type(-1 - self.system.codes[1][-1])
        sums, columns = self._inner.system.sum_codes(squares), squares.T.astype(kind, order="C")
        codes = np.unique(sums).tolist() if (sums != sums[:1]).any() else sums[:1].tolist()
        for code in codes:
            yield code, columns if len(codes) == 1 else columns[:, sums == code]

    def solutions(self, representatives: Array) -> Iterator[Array]:
        for stack in self.group.expand(representatives):
            for code, columns in self._by_sums(stack):
                good = self._passing(columns, self._cells[None], code)[0]
                yield columns[:, good].T.astype(np.int64)

    def wanted(self, representatives: Array) -> Iterator[Array]:
        return map(self.reckoning.least, self.solutions(representatives))

    @cached_property
    def rule_orbit(self) -> Orbit:
        """The tuples that the rules are tried on, under the engine's own group."""
        return Orbit(self._cells.tolist(), self.group)

    def keeping(self, squares: Array, stop: Stop) -> Array:
        """Tell, for each of those tuples and each square, whether the rules hold there."""
        tuples, sums = self.rule_orbit.tuples, self._inner.system.sum_codes(squares)
        good = np.empty((len(tuples), len(squares)), dtype=bool)
        for code, columns in self._by_sums(squares):
            bits = self._passing_bits(columns, tuples, code, _width(tuples), stop).view(np.uint8)
            own = slice(None) if columns.shape[1] == len(squares) else sums == code
            good[:, own] = np.unpackbits(bits, axis=1, count=columns.shape[1])
        return good

    @cached_property
    def _views(self) -> tuple[Array, dict[tuple[str, bool], Views]]:
        """The tuples to try, and the views for each count, without the chosen cell and with it."""
        orbit, cell = Orbit(self._cells.tolist(), self._geometric_closure), self.request.by_cell
        views = {}
        for name, listed in self._moves.items():
            moves = np.array(listed)
            views[name, False] = views_of(self._cells, orbit, moves, None, self.group)
            if cell is not None:
                keeping = moves[moves[:, cell] == cell]
                views[name, True] = views_of(self._cells, orbit, keeping, cell, self.group)
        return orbit.tuples, views

    @cached_property
    def _value_views(self) -> tuple[list[int], Array, dict[str, Views]]:
        """The cells of the rules and then of the expression, their tuples, and the views."""
        by = self.request.by
        assert by
        cells = self._cells.tolist() if self._aside else []
        others = [cell for cell in by.cells if cell not in cells]
        cells = [*cells, *others] or [0]
        alike = [list(map(cells.index, own)) for own in by.alike(others)]
        orbit = Orbit(cells, self._geometric_closure, alike)
        views = {
            name: views_of(np.array(cells), orbit, np.array(moves), None, self.group, alike)
            for name, moves in self._moves.items()
        }
        return cells, orbit.tuples, views

    @property
    def _geometric_closure(self) -> Chain:
        """The group after each of the moves, which an engine's own group need not hold."""
        moves = np.array(list(self._moves.values())[-1])
        return replace(self.group, levels=[*self.group.levels, moves], base=(), generators=())

    def tally(self, piece: int, stop: Stop) -> Tally:
        if self._looks_at_each:
            return self.tally_each(piece, stop)
        tally: Tally = collections.Counter()
        held: list[Array] = []

        def sift() -> None:
            squares = np.vstack(held)
            held.clear()
            for code, columns in self._by_sums(squares):
                self._sift(columns, code, tally, stop)
                if self.reckoning.valuing:
                    self._sift_values(self.reckoning.valuing, columns, code, tally, stop)

        def gather(squares: Array) -> None:
            held.append(squares)
            if sum(stack.size for stack in held) > GATHERED:
                sift()

        self._inner.representatives(piece, stop, gather)
        if held:
            sift()
        return tally

    def _sift(self, columns: Array, sum_code: int, tally: Tally, stop: Stop) -> None:
        """Add up what the orbits of these squares hold. All of them have the same sum."""
        with self.preparing:
            tuples, views = self._views
        width = _width(tuples)
        for start in range(0, columns.shape[1], 8 * width):
            block = columns[:, start : start + 8 * width]
            bits = self._passing_bits(block, tuples, sum_code, width, stop)
            for (name, by_cell), own in views.items():
                self._add(tally, name, by_cell, own, bits, block, sum_code)

    def _sift_values(
        self, valuing: Valuing, columns: Array, sum_code: int, tally: Tally, stop: Stop
    ) -> None:
        """Add up what the orbits of these squares hold, by the value of the expression."""
        with self.preparing:
            cells, tuples, views = self._value_views

        def codes_on(tuples: Array, block: Array) -> Array:
            stop.check()
            codes = valuing.codes(dict(zip(cells, block[tuples.T], strict=True)).__getitem__)
            if self._aside:
                codes = codes * self._passing(block, tuples[:, : len(self._cells)], sum_code)
            return np.broadcast_to(codes, (len(tuples), block.shape[1]))

        width = max(8, BLOCK // len(tuples))
        height = BLOCK // width
        for left in range(0, columns.shape[1], width):
            block, tops = columns[:, left : left + width], range(0, len(tuples), height)
            codes = np.vstack([codes_on(tuples[top : top + height], block) for top in tops])
            for name, own in views.items():
                for top in range(0, len(own.members), height):
                    stop.check()
                    seen = _each_once(codes[own.members[top : top + height].T])
                    add_each(tally, name, "value", seen, own.weight)
                    del tally[name, "value", 0]
            valuing.note([key[2] for key in tally if key[:2] == ("raw", "value")])

    def _passing_bits(
        self, columns: Array, tuples: Array, sum_code: int, width: int, stop: Stop
    ) -> Array:
        """Return a row for each tuple, with a bit for each square that passes on it."""
        count = columns.shape[1]
        bits = np.zeros((len(tuples), -(-count // 64) * 8), dtype=np.uint8)
        height = max(1, BLOCK // min(width, count))
        for left in range(0, count, width):
            for top in range(0, len(tuples), height):
                stop.check()
                own = columns[:, left : left + width], tuples[top : top + height]
                packed = np.packbits(self._passing(*own, sum_code), axis=1)
                bits[top : top + height, left // 8 : left // 8 + packed.shape[1]] = packed
        return bits.view(np.uint64)

    def _add(
        self,
        tally: Tally,
        name: str,
        by_cell: bool,
        views: Views,
        bits: Array,
        columns: Array,
        sum_code: int,
    ) -> None:
        height = max(1, BLOCK // bits.shape[1] // 8)
        for top in range(0, len(views.members), height):
            members = views.members[top : top + height]
            held = bits[members[:, 0]]
            for member in members.T[1:]:
                held |= bits[member]
            if views.cells is not None:
                chosen = views.cells[top : top + height]
                for cell in np.unique(chosen).tolist():
                    times = _times(held[chosen == cell], columns.shape[1])
                    add_each(tally, name, "cell", columns[cell], views.weight, times)
            elif found := int(np.bitwise_count(held).sum()):
                tally[name, "sum", sum_code] += found * views.weight
                if self.reckoning.by_top:
                    times = _times(held, columns.shape[1])
                    add_each(tally, name, "top", columns.max(axis=0), views.weight, times)

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        if self._looks_at_each:
            return self.reckoning.totals(tally)
        cell = self.request.by_cell

        def size(name: str, axis: str) -> int:
            moves = self._moves[name]
            return sum(int(move[cell] == cell) for move in moves) if axis == "cell" else len(moves)

        return self.reckoning.totals(averaged(tally, size))


def _width(tuples: Array) -> int:
    """Return how many squares are tried on these tuples at once."""
    return max(64, BLOCK // len(tuples) // 64 * 64)


def _each_once(members: Array) -> Array:
    """Put 0 for each code that an earlier member of its view has too. A member is a plane."""
    for k in range(1, len(members)):
        members[k] *= (members[:k] != members[k]).all(axis=0)
    return members


def _times(held: Array, squares: int) -> Array:
    """Return, for each square, the number of rows in which its bit is set."""
    each = np.unpackbits(held.view(np.uint8), axis=1, count=squares)
    return np.asarray(each.sum(axis=0, dtype=np.min_scalar_type(len(held))))
