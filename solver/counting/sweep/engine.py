"""The engine for rigid rules. It takes any linear equations on distinct values."""

import math
from collections.abc import Iterator

import numpy as np

from frenicle.solver.counting.cells.engine import MAX_KERNEL_CELLS
from frenicle.solver.counting.costs import LOADING, compile_seconds, search_seconds
from frenicle.solver.counting.forecast import log_orbits
from frenicle.solver.counting.gates import piece_gates
from frenicle.solver.counting.orbits import Kernel
from frenicle.solver.counting.protocols import Take
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.sweep.ways import (
    Way,
    may_be_rigid,
    problem_refusal,
    values_refusal,
    ways,
)
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.stop import Stop

PIECE = 2e5
COMPILE = 5.0
ORBIT_SECONDS = 1e-6
"""The least that it takes for each orbit that it meets."""
PATIENCE = 60
"""The seconds past which loose rules on a large grid are left to CP-SAT, which bounds totals."""


class SweepEngine(Kernel):
    """Piece i takes every node of one level whose number leaves the remainder i."""

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        yield (least := LOADING + search_seconds(request))
        problem = request.problem
        patience = (
            PATIENCE if problem.cells > MAX_KERNEL_CELLS and not may_be_rigid(problem) else math.inf
        )
        least += ORBIT_SECONDS * math.exp(min(log_orbits(request), 600))
        if least < patience:
            yield least
            from frenicle.solver.counting.sweep.kernel import sweep

            yield least + compile_seconds(request, COMPILE, sweep)
            tree = request.kept(_shortest_way, stop).tree
            least = search_seconds(request) + tree.probe(stop).steps * tree.step_seconds
        yield least if least < patience else math.inf

    @staticmethod
    def likely_orbits(request: Request, stop: Stop) -> float:
        return request.kept(_shortest_way, stop).tree.probe(stop).nodes[-1]

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        return problem_refusal(request.problem) or values_refusal(request.system)

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        if split is None:
            self._way = request.kept(_shortest_way, stop)
            probe = self._way.tree.probe(stop)
            self.steps, split = probe.steps, {"sifted": self._way.sifted, **probe.cut(PIECE)}
        else:
            self._way = Way(self.system, split["sifted"], request.symmetry, request.sum_codes)
        self.group, self.split, self.pieces = self._way.group, split, split["pieces"]

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        tree = self._way.tree
        for rows in tree.squares(piece_gates(tree.depth, self.split, piece), stop):
            take(self._way.agreeing(rows))

    def summarise(self, piece: int, stop: Stop, take: Take) -> None:
        if self._way.sifted or not self._way.tree.knows_sums:
            super().summarise(piece, stop, take)
        else:
            tree = self._way.tree
            found = tree.count(piece_gates(tree.depth, self.split, piece), stop)
            take(np.column_stack([tree.sums, tree.twins, found])[found > 0])


def _shortest_way(request: Request, stop: Stop) -> Way:
    return ways(request.system, stop, request.symmetry, request.sum_codes)[0]
