"""How the squares that are met become counts of classes, and a tally becomes totals.

A tally's keys are (what is counted, an axis, a code on it). What is counted is "raw", "distinct",
"classes" under the whole group, or "wider" with complement or on a torus. The axis is "sum", "cell"
for the chosen cell's value, "value" for an expression's, "top" for the greatest value, or "all".
"""

import collections
from collections.abc import Callable
from functools import cached_property
from operator import add

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.breakdown import Valuing
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Row, Totals
from frenicle.solver.runtime.pieces import Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.classes import Classes
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.group import Chain
from frenicle.symmetry.wider import WIDER, Wider, torus_moves

MAX_BINS = 4096
"""Codes below this are counted in bins, which is quicker than sorting them."""


class Reckoning:
    """The classes that a request asks for."""

    def __init__(self, request: Request) -> None:
        self._request, self._system = request, request.system
        self.by_top = request.bounds is not None and len(request.bounds) > 1
        self.whole: dict[str, Chain] = {}
        """For classes under the whole group: that group, and its part that keeps the cell."""
        if request.up_to == "all":
            self.whole["sum"] = self.whole["top"] = whole_group(request.rules)
            if request.by_cell is not None:
                self.whole["cell"] = whole_group(request.rules, fixing=[request.by_cell])
        self.valuing = Valuing(request.by.term, self._system.coding) if request.by else None

    @cached_property
    def classes(self) -> Classes:
        return Classes(self._system, self._request.symmetry, self._request.sum_codes)

    @cached_property
    def torus(self) -> Classes | None:
        """The classes on a torus, if they are asked for and its moves keep the problem."""
        request = self._request
        if request.up_to != "torus" or not request.symmetry or self.classes.doubtful:
            return None
        found = Classes(self._system, moves=torus_moves(request.problem))
        return None if found.doubtful else found

    @cached_property
    def _wider(self) -> Wider | None:
        up_to = self._request.up_to
        return Wider(self._system, self.classes, up_to) if up_to in WIDER else None

    @cached_property
    def is_even(self) -> bool:
        """Whether every count follows from the raw one, as the classes in a row have one size."""
        if self.valuing or self._request.raw_only:
            return not self.valuing
        return self.classes.even and (self._request.up_to not in WIDER or self.torus is not None)

    @cached_property
    def free_group(self) -> Chain | None:
        """The group whose orbits are the classes, if all are as large as it. It has a base."""
        up_to = self._request.up_to
        if up_to == "none":
            return Chain(self._system.cells)
        if self.whole:
            return self.whole["sum"] if self._system.problem.distinct else None
        classes = self.classes if up_to == "dihedral" else self.torus
        return classes.chain if classes and self.classes.even else None

    def least(self, squares: Array) -> Array:
        """Return those of some solutions that are the least solutions of their classes."""
        if self._request.up_to == "none":
            return squares
        least = self.whole["sum"].is_least if self.whole else (self._wider or self.classes).first
        return np.asarray(squares[least(squares)])

    def look_at(self, squares: Array, tally: Tally) -> None:
        """Tally some solutions one by one, which serves where classes differ in size."""
        classes, cell = self.classes, self._request.by_cell
        first = classes.first(squares)
        tally["distinct", "all", 0] += int(first.sum())
        if self._wider:
            self._look_wider(self._wider, squares, first, tally)
        axes = {"top": (squares.max(axis=1), first)} if self.by_top else {}
        if classes.doubtful:
            first = classes.first(squares, same_sum=True)
        axes["sum"] = self._system.sum_codes(squares), first
        if cell is not None:
            axes["cell"] = squares[:, cell], classes.first(squares, same=cell)
        if self.valuing:
            value = self.valuing.of_squares
            raw = self._request.raw_only
            axes["value"] = value(squares), first if raw else classes.first(squares, same=value)
            self.valuing.note(np.unique(axes["value"][0]).tolist())
        for axis, (codes, first) in axes.items():
            add_each(tally, "raw", axis, codes)
            add_each(tally, "distinct", axis, codes[first])
            if self._request.tries_classes:
                add_each(tally, "classes", axis, codes[self.whole[axis].is_least(squares)])

    def _look_wider(self, wider: Wider, squares: Array, first: Array, tally: Tally) -> None:
        """Only the least of a class under rotation and reflection can be the least of a wider."""
        system, cell = self._system, self._request.by_cell
        least = squares[first][wider.first(squares[first])]
        tally["wider", "all", 0] += len(least)
        if self.by_top:
            add_each(tally, "wider", "top", least.max(axis=1))
        problem = system.problem
        if problem.has_sum and problem.sum is None and 0 not in problem.sums_from_values:
            least = squares[wider.first(squares, same_sum=True)]
        add_each(tally, "wider", "sum", system.sum_codes(least))
        if cell is not None:
            add_each(tally, "wider", "cell", squares[wider.first(squares, same=cell), cell])
        if self.valuing:
            value = self.valuing.of_squares
            add_each(tally, "wider", "value", value(squares)[wider.first(squares, same=value)])

    def totals(self, tally: Tally) -> Totals:
        request, by_sum = self._request, self._rows(tally, "sum")
        _, raw, distinct, classes = self._row(tally, "all", 0, sum(row.raw for row in by_sum))
        if request.tries_classes:
            classes = tally["classes", "all", 0]
            classes += sum(n for key, n in tally.items() if key[:2] == ("classes", "sum"))
        by_bound = []
        if request.bounds and self.by_top:
            tops, running = self._rows(tally, "top")[::-1], [0, 0, 0]
            for bound in request.bounds.items:
                while tops and (tops[-1].key or 0) <= bound:
                    running = list(map(add, running, tops.pop()[1:]))
                by_bound.append(Row(bound, *running))
        by_cell, by_value = self._rows(tally, "cell"), self._rows(tally, "value")
        return Totals(raw, distinct, classes or 0, by_sum, by_cell, by_bound, by_value)

    def _rows(self, tally: Tally, axis: str) -> list[Row]:
        system = self._system
        codes = [key[2] for key, n in tally.items() if n and key[:2] == ("raw", axis)]
        if axis == "sum":
            keys = system.sum_values(np.array(codes))
        else:
            scale = self.valuing.scale if self.valuing and axis == "value" else system.scales[1]
            keys = list(map(scale.number, codes))
        rows = (self._row(tally, axis, code, tally["raw", axis, code]) for code in codes)
        return sorted(row._replace(key=key) for row, key in zip(rows, keys, strict=True))

    def _row(self, tally: Tally, axis: str, code: int, raw: int) -> Row:
        request = self._request
        if request.raw_only:
            return Row(None, raw, raw, raw)
        cell = request.by_cell if axis == "cell" else None
        even = self.classes.even and axis != "value"
        distinct = share(raw, self.classes.size(cell)) if even else tally["distinct", axis, code]
        classes: int | None = raw if request.up_to == "none" else distinct
        if self.torus and even:
            classes = share(raw, self.torus.size(cell))
        elif request.up_to in WIDER:
            classes = tally["wider", axis, code]
        elif request.tries_classes:  # some checkpoints hold only the total
            classes = None if tally["classes", "all", 0] else tally["classes", axis, code]
        elif self.whole:
            classes = share(raw, self.whole["sum" if axis == "all" else axis].order)
        return Row(None, raw, distinct, classes)


def reckoning_of(request: Request) -> Reckoning:
    return request.kept(_reckoning, Stop())


def _reckoning(request: Request, stop: Stop) -> Reckoning:
    return Reckoning(request)


def add_each(
    tally: Tally, what: str, axis: str, codes: Array, weight: int = 1, times: Array | None = None
) -> None:
    """Add `weight` for each of the codes, or that many `times` for each."""
    codes = codes.ravel()
    if len(codes) and codes.min() >= 0 and codes.max() < MAX_BINS:
        names, places = np.arange(MAX_BINS), codes
    else:
        names, places = np.unique_inverse(codes)
    counts = np.bincount(places, times)  # a stack's totals are far below 2⁵³, and so exact
    for place in np.flatnonzero(counts).tolist():
        tally[what, axis, int(names[place])] += int(counts[place]) * weight


def averaged(tally: Tally, size: Callable[[str, str], int]) -> Tally:
    """Divide each count by the size of its group on its axis, and add up the sums' classes."""
    counts: Tally = collections.Counter()
    for (what, axis, code), n in tally.items():
        counts[what, axis, code] = found = share(n, size(what, axis))
        if axis == "sum" and what in ("distinct", "wider"):
            counts[what, "all", 0] += found
    return counts


def share(raw: int, size: int) -> int:
    """Return the number of classes of one size. A remainder means a wrong count, so it is fatal."""
    classes, left = divmod(raw, int(size))
    if left:
        raise RuntimeError(f"{raw} squares cannot form classes of {size}")
    return classes
