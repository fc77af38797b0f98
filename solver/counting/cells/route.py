"""One order of the cells as a compiled search, and finding the order with the shortest."""

import math
from collections.abc import Collection
from functools import cached_property

from frenicle.models.numbers import Array
from frenicle.models.remarks import log
from frenicle.solver.counting.cells.kernel import CellSearch
from frenicle.solver.counting.cells.order import good_orders
from frenicle.solver.counting.cells.program_conditions import narrowed
from frenicle.solver.counting.cells.programming import write_program
from frenicle.solver.counting.gates import Probe, probe
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.discovery import group_refusal, whole_group
from frenicle.symmetry.group import Chain

PROBE = 3000
"""Nodes at each level in the thinned search that sizes up the real one."""
TRIALS = 1e9
"""Nodes in a search for each further order that is worth trying."""


class Route:
    """One order of the cells, compiled."""

    def __init__(self, request: Request, order: list[int]) -> None:
        self.order, system = order, request.system
        breaks = request.symmetry and system.problem.distinct and not group_refusal(system)
        self.group = whole_group(system, order) if breaks else Chain(system.cells)
        self.program = write_program(request, order, self.group)
        self.depth = len(self.program.levels)
        self._branching = len(system.copies)

    @cached_property
    def sampler(self) -> CellSearch:
        """The search with a gate at every level."""
        return self.compiled(range(self.depth), visit=False)

    def compiled(self, gated: Collection[int], visit: bool) -> CellSearch:
        return CellSearch(self.program, gated, visit)

    def probe(self, stop: Stop, size: int = PROBE) -> Probe:
        def search(gates: Array) -> None:
            self.sampler(gates, stop, lambda rows: None)
            stop.check()

        size = max(10, min(size, 100 * size // self._branching))  # a node tries every value
        return probe(search, self.depth, size)


def first_route(request: Request, stop: Stop) -> tuple[Route, Probe]:
    """The most promising order."""
    return _tried(request, _orders(request, 12)[0], stop)


def best_route(request: Request, stop: Stop) -> tuple[Route, Probe]:
    """The longer the first order's search, the more of the others are tried."""
    best = request.as_raw.kept(first_route, stop)
    if TRIALS < (steps := best[1].steps) < 1e5 * TRIALS:
        if steps > 100 * TRIALS:
            log.info(
                "This search has some 10^%.0f steps. Trying for a shorter one.", math.log10(steps)
            )
        for number, order in enumerate(_orders(request, 200)[:12]):
            if number * TRIALS < best[1].steps:
                best = min(best, _tried(request, order, stop), key=lambda choice: choice[1].steps)
    return best


def _orders(request: Request, width: int) -> list[list[int]]:
    assert request.lattice
    # A range of sums prunes nothing until the sum is known.
    first = request.system.sums[0].cells if request.sum_limits else ()
    basis = narrowed(request.system, request.lattice.basis)
    return good_orders(request.system, basis, width, first)


def _tried(request: Request, order: list[int], stop: Stop) -> tuple[Route, Probe]:
    route = Route(request, order)
    return route, route.probe(stop)
