"""The engine for magic, semi-magic and bimagic squares of distinct values."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.families import bimagic, magic, semimagic
from frenicle.models.lowering.patterns import has_rules_of
from frenicle.models.numbers import Array
from frenicle.solver.counting.costs import LOADING, compile_seconds, is_loaded, whole_search_seconds
from frenicle.solver.counting.gates import Probe, probe
from frenicle.solver.counting.lines.tables import diagonal_table, line_table
from frenicle.solver.counting.orbits import Kernel
from frenicle.solver.counting.protocols import Take
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.sink import Sink
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.group import Chain
from frenicle.symmetry.lines import magic_group, semimagic_group

FAMILIES = magic, semimagic, bimagic
ORDERS = range(3, 7)
MAX_VALUES = 64
MAX_SUBSETS = 8_000_000
MAX_PIECES = 4096
SERIES_A_SHARE, SERIES_A_DRAWN_SHARE = 400, 50
"""A sample searches again the pieces that it draws from, so those are smaller."""
PROBE = 50
COMPILE = 6.0
STEP_SECONDS = 1e-8


class LinesEngine(Kernel):
    """A piece is some of the first rows, each with a share of the second rows."""

    kinds = (Total,)

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        """Up to order 4 so few cells are free that filling them is quicker than loading this."""
        order = (0,) * request.problem.shape[0]
        if is_loaded(request, f"{__package__}.kernel", "search", order):
            yield (least := whole_search_seconds(request))
        else:
            least = whole_search_seconds(request) if request.problem.cells > 16 else math.inf
            yield LOADING + least
            from frenicle.solver.counting.lines.kernel import search

            yield LOADING + least + compile_seconds(request, COMPILE, search, order)
        yield least + STEP_SECONDS * request.kept(_planned, stop).probe(stop).steps

    @classmethod
    def plan(
        cls, request: Request, split: Split | None, stop: Stop, workers: int = 1
    ) -> "LinesEngine":
        return cls(request, split, stop) if split else request.kept(_planned, stop)

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        problem, system, (n, width) = request.problem, request.system, request.problem.shape
        if n != width or not any(has_rules_of(problem, family) for family in FAMILIES):
            return "it takes only magic, semimagic and bimagic squares, with no other rules"
        if not request.symmetry:
            return "it cannot search without symmetry"
        if not problem.distinct or not any(
            has_rules_of(problem, f, with_clues=True) for f in FAMILIES
        ):
            return "it takes no clues and no repeated values"
        if n not in ORDERS:
            return f"it takes the orders {ORDERS[0]} to {ORDERS[-1]}"
        if len(system.copies) > MAX_VALUES or math.comb(len(system.copies), n) > MAX_SUBSETS:
            return f"it takes {MAX_VALUES} values, and {MAX_SUBSETS:,} possible lines, at most"
        return None

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        system = request.system
        self.n = system.problem.shape[0]
        self.series = line_table(system)
        self._diagonal = not has_rules_of(system.problem, semimagic)
        if split is None:
            jobs = self.series.jobs
            hands = min(len(jobs), MAX_PIECES)
            longest = int((jobs[:, 1] - jobs[:, 0]).max(initial=0))
            each = SERIES_A_DRAWN_SHARE if request.drawing else SERIES_A_SHARE
            shares = max(1, min(longest // each, MAX_PIECES // max(hands, 1)))
            split = {"hands": hands, "shares": shares}
        self.split, self.pieces = split, split["hands"] * split["shares"]
        if self.pieces:  # load or compile the kernel now, so that no piece's time includes it
            self.run(self.series.jobs[:0], self.open_gates(), stop, lambda rows: None, visit=False)

    @cached_property
    def group(self) -> Chain:
        return (magic_group if self._diagonal else semimagic_group)(self.n)

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        kind = np.int16 if self.series.codes.max() < 2**14 else np.int64
        self.run(*self._share(piece), stop, lambda rows: take(rows.astype(kind)), visit=True)

    def summarise(self, piece: int, stop: Stop, take: Take) -> None:
        self.run(*self._share(piece), stop, take, visit=False)

    def probe(self, stop: Stop) -> Probe:
        def search(gates: Array) -> None:
            own, jobs = self.open_gates(), self.series.jobs
            own[: len(gates)] = gates[:, :2] - [1, 0]
            self.run(jobs[own[0, 0] :: own[0, 1]], own, stop, lambda rows: None, visit=False)
            stop.check()
            gates[:, 0] = [gates[0, 0] - len(jobs), *own[1 : len(gates), 0] + 1]

        return probe(search, 2 * self.n - 1, PROBE)

    def _share(self, piece: int) -> tuple[Array, Array]:
        share, hand = divmod(piece, self.split["hands"])
        gates = self.open_gates()
        gates[1] = share, self.split["shares"]
        return self.series.jobs[hand :: self.split["hands"]], gates

    def open_gates(self) -> Array:
        """A gate for each row, and then for each column."""
        return np.array([[0, 1]] * (2 * self.n), dtype=np.int64)

    def run(self, jobs: Array, gates: Array, stop: Stop, take: Take, visit: bool) -> None:
        from frenicle.solver.counting.lines import kernel

        fits = diagonal_table(self.n)[: None if self._diagonal else 0]
        spare = len(self.series.codes) - self.system.cells
        with Sink(self.system.cells + 1 if visit else 3, take, stop.flag) as sink:
            kernel.search(
                (0,) * self.n, self.series.masks, self.series.codes, np.ascontiguousarray(jobs),
                spare, gates, fits, visit, stop.flag, sink.rows, sink.address,
            )  # fmt: skip


def _planned(request: Request, stop: Stop) -> LinesEngine:
    return LinesEngine(request, None, stop)
