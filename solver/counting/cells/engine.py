"""The engine for any rules, clues and values: plans a search and runs the cells kernel."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.solver.counting.cells.programming import keys_by_sum
from frenicle.solver.counting.cells.tiny import every_solution, is_tiny
from frenicle.solver.counting.costs import search_seconds
from frenicle.solver.counting.gates import piece_gates
from frenicle.solver.counting.orbits import Kernel
from frenicle.solver.counting.protocols import Take
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.solver.counting.cells.kernel import CellSearch
    from frenicle.solver.counting.cells.route import Route

PIECE = 2e6
MAX_KERNEL_CELLS = 144
STEP_SECONDS = 1e-8
LONG = 5e7
"""Nodes in a search that repays leaner code."""
TINY: Split = {"tiny": True}


class CellsEngine(Kernel):
    """Piece i takes every node of one level whose number leaves the remainder i."""

    kinds = (Total, *STATEMENTS)

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        """Planning and each step grow with the grid."""
        problem, least = request.problem, search_seconds(request)
        yield least + 0.1 + (problem.cells / 100) ** 2
        lattice = request.lattice
        if lattice and not is_tiny(request.system, lattice):
            from frenicle.solver.counting.cells.route import first_route

            step = STEP_SECONDS * max(1, problem.cells / 50) ** 3
            yield least + step * request.as_raw.kept(first_route, stop)[1].steps

    @staticmethod
    def likely_orbits(request: Request, stop: Stop) -> float:
        lattice = request.lattice
        if lattice is None or is_tiny(request.system, lattice):
            return 0
        from frenicle.solver.counting.cells.route import first_route

        return request.as_raw.kept(first_route, stop)[1].nodes[-1]

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        system = request.system
        if system.cells > MAX_KERNEL_CELLS:
            return f"it takes {MAX_KERNEL_CELLS} cells at most"
        mixed = any(e.share and e.power != system.sums[e.which].power for e in system.equations)
        if mixed or any(total.power > 1 for total in system.sums[:1]):
            return "a rule ties powers of the values to the problem's sum"
        return None

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        self.route: Route | None = None
        self._lattice = lattice = request.lattice
        self._searches: dict[bool, CellSearch] = {}
        if lattice is None:
            self.split, self.pieces = {}, 0
        elif split == TINY or (
            not split and not request.visiting and is_tiny(self.system, lattice)
        ):
            self.split, self.pieces = TINY, 1
        else:
            from frenicle.solver.counting.cells import route

            if split is None:
                self.route, probe = route.best_route(request, stop)
                self.steps, split = probe.steps, {"order": self.route.order, **probe.cut(PIECE)}
            else:
                self.route = route.Route(request, split["order"])
            self.group, self.split, self.pieces = self.route.group, split, split["pieces"]
            self._cut = split

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        if self.route:
            self._run(self.route, piece, stop, take, visit=True)
        elif self._lattice:
            take(np.pad(every_solution(self.system, self._lattice), [(0, 0), (0, 1)]))

    def summarise(self, piece: int, stop: Stop, take: Take) -> None:
        if self.route and keys_by_sum(self.system):
            self._run(self.route, piece, stop, take, visit=False)
        else:
            super().summarise(piece, stop, take)

    def _run(self, route: "Route", piece: int, stop: Stop, take: Take, visit: bool) -> None:
        level = self._cut["level"]
        with self.preparing:
            if visit not in self._searches:
                short = not visit and 0 < self.steps <= LONG
                self._searches[visit] = route.sampler if short else route.compiled([level], visit)
        self._searches[visit](piece_gates(route.depth, self._cut, piece), stop, take)
