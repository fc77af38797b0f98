"""Engines that meet one square of each orbit of a group, and how orbits become counts."""

import collections
import threading
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from operator import add

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.protocols import Enumerator, Take
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Row, Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.classes import Classes
from frenicle.symmetry.complement import mirrored_sum, with_twins
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.group import Chain
from frenicle.symmetry.wider import WIDER, Wider


class OrbitSearch(Enumerator):
    """Between them the pieces meet each orbit of `group` once. They may skip a square's twin, its
    complement in another orbit, by flagging the square.

    A tally's keys are (what is counted, an axis, a code on it). The axis is "sum", "cell" for the
    chosen cell's value, "top" for the greatest value, or "all".
    """

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        self.system = request.system
        self.classes = Classes(self.system, request.symmetry, request.sum_codes)
        self._sums = None if request.sum_codes is None else set(request.sum_codes.tolist())
        self._by_top = request.bounds is not None and len(request.bounds) > 1
        self.preparing = threading.Lock()
        """Held while one thread builds something that all the pieces share."""
        self.whole: dict[str, Chain] = {}
        """For classes under the whole group: that group, and its part that keeps the cell."""
        if request.up_to == "all":
            self.whole["sum"] = self.whole["top"] = whole_group(request.rules)
            if request.by_cell is not None:
                self.whole["cell"] = whole_group(request.rules, fixing=[request.by_cell])
        wide = request.up_to in WIDER
        self._wider = Wider(self.system, self.classes, request.up_to) if wide else None

    @cached_property
    def group(self) -> Chain:
        """Symmetries of the problem. If values can repeat, it has one level at most."""
        return Chain(self.system.cells)

    @abstractmethod
    def search(self, piece: int, stop: Stop, take: Take) -> None:
        """Pass on the squares, in stacks. A row is the cells' codes and then the twin flag."""

    def summarise(self, piece: int, stop: Stop, take: Take) -> None:
        """Pass on rows of (sum's code, twin flag, squares). Kernels do so without building them."""

        def summary(rows: Array) -> None:
            kinds, counts = np.unique_counts(2 * self.system.sum_codes(rows) + rows[:, -1])
            take(np.column_stack([*np.divmod(kinds, 2), counts]))

        self.search(piece, stop, summary)

    def representatives(self, piece: int, stop: Stop, take: Take) -> None:
        def asked(rows: Array) -> None:
            squares, sums = with_twins(self.system, rows), self.request.sum_codes
            take(
                squares if sums is None else squares[np.isin(self.system.sum_codes(squares), sums)]
            )

        self.search(piece, stop, asked)
        stop.check()

    def _solutions(self, representatives: Array) -> Iterator[Array]:
        fixes_some = self.group.order > 1 and not self.system.problem.distinct
        for stack in self.group.expand(representatives):
            yield np.unique(stack, axis=0) if fixes_some else stack

    def wanted(self, representatives: Array) -> Iterator[Array]:
        whole = self.whole.get("sum")
        if whole and self.system.problem.distinct and whole.order == self.group.order:
            yield whole.least(representatives)
            return
        subgroup = self.classes.subgroup
        if (
            self.request.up_to == "dihedral"
            and subgroup.base
            and subgroup.order == self.group.order
        ):
            yield subgroup.least(representatives)
            return
        least = whole.is_least if whole else (self._wider or self.classes).first
        for stack in self._solutions(representatives):
            yield stack if self.request.up_to == "none" else stack[least(stack)]

    def tally(self, piece: int, stop: Stop) -> Tally:
        if self.classes.even and not self._wider:
            return self.raw_tally(piece, stop)
        tally: Tally = collections.Counter()
        self.representatives(piece, stop, lambda rows: self._try_each(rows, tally, stop))
        return tally

    def raw_tally(self, piece: int, stop: Stop) -> Tally:
        """Only the raw counts. Every orbit must have as many squares as the group has elements."""
        tally: Tally = collections.Counter()
        if self._by_top or self.request.by_cell is not None:
            self.representatives(piece, stop, lambda rows: self._weigh_each(rows, tally))
            return tally
        self.summarise(piece, stop, lambda rows: self._weigh_summary(rows, tally))
        stop.check()
        for key in [key for key in tally if self._sums is not None and key[2] not in self._sums]:
            del tally[key]
        return tally

    def _weigh_summary(self, rows: Array, tally: Tally) -> None:
        order = self.group.order
        if len(rows) > 64:
            kinds, which = np.unique_inverse(2 * rows[:, 0] + rows[:, 1])
            rows, counts = np.column_stack([*np.divmod(kinds, 2), 0 * kinds]), rows[:, 2]
            np.add.at(rows[:, 2], which, counts)
        for code, twin, orbits in rows.tolist():
            tally["raw", "sum", code] += orbits * order
            if twin:
                tally["raw", "sum", mirrored_sum(self.system, code)] += orbits * order

    def _weigh_each(self, squares: Array, tally: Tally) -> None:
        """Across an orbit, the chosen cell holds what each cell of its own orbit holds, equally."""
        group = self.group
        _add(tally, "raw", "sum", self.system.sum_codes(squares), group.order)
        if self._by_top:
            _add(tally, "raw", "top", squares.max(axis=1), group.order)
        for alike in (orbit for orbit in group.orbits if self.request.by_cell in orbit):
            _add(tally, "raw", "cell", squares[:, alike], group.order // len(alike))

    def _try_each(self, representatives: Array, tally: Tally, stop: Stop) -> None:
        """Where classes differ in size, look at every solution."""
        classes, cell = self.classes, self.request.by_cell
        for squares in self._solutions(representatives):
            stop.check()
            first = classes.first(squares)
            tally["distinct", "all", 0] += int(first.sum())
            if self._wider:
                self._try_wider(self._wider, squares, first, tally)
            axes = {"top": (squares.max(axis=1), first)} if self._by_top else {}
            if classes.doubtful:
                first = classes.first(squares, same_sum=True)
            axes["sum"] = self.system.sum_codes(squares), first
            if cell is not None:
                axes["cell"] = squares[:, cell], classes.first(squares, same_cell=cell)
            for axis, (codes, first) in axes.items():
                _add(tally, "raw", axis, codes)
                _add(tally, "distinct", axis, codes[first])
                if self.request.tries_classes:
                    _add(tally, "classes", axis, codes[self.whole[axis].is_least(squares)])

    def _try_wider(self, wider: Wider, squares: Array, first: Array, tally: Tally) -> None:
        """Only the least of a class under rotation and reflection can be the least of a wider."""
        system, cell = self.system, self.request.by_cell
        least = squares[first][wider.first(squares[first])]
        tally["wider", "all", 0] += len(least)
        if self._by_top:
            _add(tally, "wider", "top", least.max(axis=1))
        problem = system.problem
        if problem.has_sum and problem.sum is None and 0 not in problem.sums_from_values:
            least = squares[wider.first(squares, same_sum=True)]
        _add(tally, "wider", "sum", system.sum_codes(least))
        if cell is not None:
            _add(tally, "wider", "cell", squares[wider.first(squares, same_cell=cell), cell])

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        by_sum = self._rows(tally, "sum")
        raw, even = sum(row.raw for row in by_sum), self.classes.even
        distinct = share(raw, self.classes.size()) if even else tally["distinct", "all", 0]
        if self._wider:
            classes = tally["wider", "all", 0]
        elif self.request.tries_classes:
            classes = tally["classes", "all", 0]
            classes += sum(n for key, n in tally.items() if key[:2] == ("classes", "sum"))
        else:
            classes = self._even_classes(raw, distinct, "sum")
        by_bound = []
        if self.request.bounds and self._by_top:
            tops, running = self._rows(tally, "top")[::-1], [0, 0, 0]
            for bound in self.request.bounds.items:
                while tops and (tops[-1].key or 0) <= bound:
                    running = list(map(add, running, tops.pop()[1:]))
                by_bound.append(Row(bound, *running))
        return Totals(raw, distinct, classes, by_sum, self._rows(tally, "cell"), by_bound)

    def _rows(self, tally: Tally, axis: str) -> list[Row]:
        system, cell, rows = self.system, self.request.by_cell, []
        codes = [key[2] for key in tally if key[:2] == ("raw", axis)]
        keys = (
            system.sum_values(np.array(codes))
            if axis == "sum"
            else map(system.scales[1].number, codes)
        )
        size = self.classes.size(cell if axis == "cell" else None)
        for code, key in zip(codes, keys, strict=True):
            raw, classes = tally["raw", axis, code], None
            distinct = share(raw, size) if self.classes.even else tally["distinct", axis, code]
            if self._wider:
                classes = tally["wider", axis, code]
            elif not self.request.tries_classes:
                classes = self._even_classes(raw, distinct, axis)
            elif not tally["classes", "all", 0]:  # some checkpoints hold only that total
                classes = tally["classes", axis, code]
            rows.append(Row(key, raw, distinct, classes))
        return sorted(rows)

    def _even_classes(self, raw: int, distinct: int, axis: str) -> int:
        if self.whole:
            return share(raw, self.whole[axis].order)
        return raw if self.request.up_to == "none" else distinct


def _add(tally: Tally, what: str, axis: str, codes: Array, weight: int = 1) -> None:
    for code, count in zip(*np.unique_counts(codes), strict=True):
        tally[what, axis, int(code)] += int(count) * weight


def share(raw: int, size: int) -> int:
    """The number of classes of one size. A remainder would mean a wrong count, so it is fatal."""
    classes, left = divmod(raw, int(size))
    if left:
        raise RuntimeError(f"{raw} squares cannot form classes of {size}")
    return classes
