"""Classes of squares with repeated values, by Burnside's lemma, with no look at any square.

A group has as many orbits as its elements, on average, fix squares. The squares that an element
fixes are the solutions of the same problem with the cells of each cycle made equal, and the cells
kernel counts those.
"""

import collections
from dataclasses import replace

from frenicle.models.constraints import Total
from frenicle.models.figures.figure import Listed
from frenicle.solver.counting.cells.engine import CellsEngine
from frenicle.solver.counting.cells.tiny import is_tiny
from frenicle.solver.counting.orbits import share
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.burnside import MAX_ENTRIES, cycle_partitions
from frenicle.symmetry.classes import Classes
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.wider import WIDER


class Burnside(CellsEngine):
    """The pieces are those of each such problem in turn. The identity's are its own."""

    @staticmethod
    def is_worthwhile(request: Request) -> bool:
        system = request.system
        if system.problem.distinct or request.visiting or request.by_cell is not None:
            return False
        if request.up_to in WIDER or (system.problem.has_sum and not system.sums):
            return False
        if request.tries_classes and whole_group(request.rules).order * system.cells > MAX_ENTRIES:
            return False
        lattice = request.lattice
        worthwhile = lattice is not None and not is_tiny(system, lattice)
        return worthwhile and not Classes(system, request.symmetry).doubtful

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split and split["own"], stop)
        self._groups = {"distinct": self.classes.subgroup}
        if self.whole:
            self._groups["classes"] = self.whole["sum"]
        weights: dict[tuple[int, ...], dict[str, int]] = {
            tuple(range(self.system.cells)): {"raw": 1}
        }
        for name, group in self._groups.items():
            for labels, elements in sorted(cycle_partitions(group).items()):
                weights.setdefault(labels, {})[name] = elements
        splits = split["fixed"] if split else [None] * (len(weights) - 1)
        others = zip(list(weights)[1:], splits, strict=True)
        fixed = [CellsEngine(self._constant_on(labels), own, stop) for labels, own in others]
        self._pieces = [
            (search, piece, weight)
            for search, weight in zip([self, *fixed], weights.values(), strict=True)
            for piece in range(search.pieces)
        ]
        self.split = {"own": self.split, "fixed": [search.split for search in fixed]}
        self.pieces = len(self._pieces)

    def _constant_on(self, labels: tuple[int, ...]) -> Request:
        """Cells are equal if each by itself is a group, and all have one sum of their own."""
        problem = self.system.problem
        cycles = [
            [(cell,) for cell, own in enumerate(labels) if own == label] for label in set(labels)
        ]
        equal = [
            Total(Listed(problem.shape, tuple(cycle)), which=which)
            for which, cycle in enumerate(
                sorted(c for c in cycles if len(c) > 1), len(self.system.sums)
            )
        ]
        problem = replace(problem, constraints=(*problem.constraints, *equal))
        return replace(self.request, problem=problem, up_to="none")

    def tally(self, piece: int, stop: Stop) -> Tally:
        search, own, weights = self._pieces[piece]
        tally: Tally = collections.Counter()
        for (_, axis, code), squares in search.raw_tally(own, stop).items():
            for name, weight in weights.items():
                tally[name, axis, code if self.system.sums or axis != "sum" else 0] += (
                    weight * squares
                )
        return tally

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        orders = {"raw": 1} | {name: group.order for name, group in self._groups.items()}
        counts: Tally = collections.Counter(
            {key: share(n, orders[key[0]]) for key, n in tally.items()}
        )
        counts["distinct", "all", 0] = sum(
            n for key, n in counts.items() if key[:2] == ("distinct", "sum")
        )
        return super().totals(counts, stop)
