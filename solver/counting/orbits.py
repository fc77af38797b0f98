"""Engines that meet one square of each orbit of a group, and how orbits become a tally."""

import collections
import math
import threading
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.forecast import log_orbits
from frenicle.solver.counting.protocols import Engine, Enumerator, Take
from frenicle.solver.counting.reckoning import add_each, reckoning_of
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import mirrored_sum, with_twins
from frenicle.symmetry.group import Chain


class OrbitSearch(Enumerator):
    """Between them the pieces meet each orbit of `group` once.

    They may skip a square's twin, its complement in another orbit, by flagging the square.
    `reckoning.py` explains the keys of a tally.
    """

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        self.system, self.reckoning = request.system, reckoning_of(request)
        self._sums = None if request.sum_codes is None else set(request.sum_codes.tolist())
        self.preparing = threading.Lock()
        """Held while one thread builds something that all the pieces share."""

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

    def solutions(self, representatives: Array) -> Iterator[Array]:
        """Yield, in stacks, every solution in the orbits of these squares."""
        for stack in self.group.expand(representatives):
            yield stack if self.acts_freely else np.unique(stack, axis=0)

    @property
    def acts_freely(self) -> bool:
        """Whether every orbit has as many squares as the group has elements."""
        return self.group.order == 1 or self.system.problem.distinct

    def wanted(self, representatives: Array) -> Iterator[Array]:
        up_to, own = self.request.up_to, self.reckoning.free_group
        if own is None or own.order == 1:
            return map(self.reckoning.least, self.solutions(representatives))
        if own.order == self.group.order and up_to != "torus":
            return iter([own.least(representatives)])
        return self.group.expand_to_least(representatives, own)

    def tally(self, piece: int, stop: Stop) -> Tally:
        if not self.reckoning.is_even or not self.acts_freely:
            return self.tally_each(piece, stop)
        tally: Tally = collections.Counter()
        if self.reckoning.by_top or self.request.by_cell is not None:
            self.representatives(piece, stop, lambda rows: self._weigh_each(rows, tally))
            return tally
        self.summarise(piece, stop, lambda rows: self._weigh_summary(rows, tally))
        stop.check()
        for key in [key for key in tally if self._sums is not None and key[2] not in self._sums]:
            del tally[key]
        return tally

    def tally_each(self, piece: int, stop: Stop) -> Tally:
        """Tally a piece by looking at every one of its solutions."""
        tally: Tally = collections.Counter()

        def look(representatives: Array) -> None:
            for squares in self.solutions(representatives):
                stop.check()
                self.reckoning.look_at(squares, tally)

        self.representatives(piece, stop, look)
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
        add_each(tally, "raw", "sum", self.system.sum_codes(squares), group.order)
        if self.reckoning.by_top:
            add_each(tally, "raw", "top", squares.max(axis=1), group.order)
        for alike in (orbit for orbit in group.orbits if self.request.by_cell in orbit):
            add_each(tally, "raw", "cell", squares[:, alike], group.order // len(alike))

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        return self.reckoning.totals(tally)


class Kernel(OrbitSearch, Engine):
    """An engine that meets orbits in compiled code."""

    may_be_sifted = may_be_averaged = True

    @staticmethod
    def likely_orbits(request: Request, stop: Stop) -> float:
        """Guess the number of orbits that it would meet, once its costs have all been asked."""
        return math.exp(min(log_orbits(request), 600))
