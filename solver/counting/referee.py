"""Counting by CP-SAT: slow, but it takes any problem, and so referees the kernels."""

import math
from collections.abc import Iterator

import numpy as np

from frenicle.models.constraints import EVERY_KIND
from frenicle.models.lowering.algebra import cell_lattice
from frenicle.models.lowering.system import System
from frenicle.solver.counting.orbits import OrbitSearch
from frenicle.solver.counting.protocols import Engine, Take
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry import discovery
from frenicle.symmetry.classes import Classes
from frenicle.symmetry.complement import Balance, balances
from frenicle.symmetry.group import Chain

MAX_BANDS = 32
BATCH = 256
MAX_SPLIT_CELLS = 144
"""Up to this many cells, it is worth finding the whole group and splitting the work."""


class RefereeEngine(OrbitSearch, Engine):
    """A piece holds one or two cells each to a band of the values. One worker enumerates it."""

    kinds = EVERY_KIND

    @staticmethod
    def own_refusal(request: Request) -> None:
        return None

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        yield math.inf

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        from frenicle.models.lowering.cpsat import Model
        from frenicle.symmetry.breaking import keep_least, keep_lower_half

        super().__init__(request, split, stop)
        system = request.system
        small = system.cells <= MAX_SPLIT_CELLS
        self._built, self._balance = Model(system), None
        if request.symmetry:
            whole = small and system.problem.distinct and not discovery.group_refusal(system)
            if whole:
                self.group = discovery.whole_group(system)
            elif system.problem.distinct or system.problem.figure.listed_moves is not None:
                # Stored pieces were searched under just this group.
                self.group = Classes(system, by_algebra=False).subgroup
            keep_least(self._built.model, self._built.cells, self.group, system.problem.distinct)
            self._balance = _varying_balance(system, self.group) if small else None
        if limits := request.sum_limits:
            self._built.model.add_linear_constraint(self._built.sums[0], *limits)
            self._balance = None
        if self._balance:
            keep_lower_half(self._built.model, self._built.cells, self._balance)
        if split is None:
            free = [cell for cell in range(system.cells) if cell not in system.clues]
            chosen = free[: (len(free) > 9) + (len(free) > 20)] if small else []
            split = {"cells": chosen, "bands": min(len(system.codes[1]), MAX_BANDS)}
        self.split = split
        self.pieces = split["bands"] ** len(split["cells"])

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        from frenicle.solver.run_cpsat import enumerate_all

        model, codes, bands = self._built.model.clone(), self.system.codes[1], self.split["bands"]
        cells = [model.get_int_var_from_proto_index(cell.index) for cell in self._built.cells]
        for place, cell in enumerate(self.split["cells"]):
            band = piece // bands**place % bands
            low, high = (math.ceil(len(codes) * edge / bands) for edge in (band, band + 1))
            model.add_linear_constraint(cells[cell], codes[low], codes[high - 1])
        held: list[list[int]] = []
        passed = 0

        def flush() -> None:
            nonlocal passed
            passed += len(held)
            rows = np.array(held, dtype=np.int64)
            held.clear()
            take(rows)

        def report(square: list[int]) -> None:
            half = self._balance
            twin = half is not None and 2 * sum(square[cell] for cell in half.cells) < half.limit
            held.append([*square, twin])
            if len(held) > min(passed // 8, BATCH):
                flush()

        if not enumerate_all(model, cells, report, stop):
            stop.check()
            raise RuntimeError("CP-SAT gave up before the end of an enumeration")
        if held:
            flush()


def _varying_balance(system: System, group: Chain) -> Balance | None:
    choices = balances(system, group)
    if choices and (lattice := cell_lattice(system)):
        for balance in choices:
            if lattice.basis[:, balance.cells].sum(axis=1).any():
                return balance
    return None
