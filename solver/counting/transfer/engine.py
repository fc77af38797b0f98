"""The engine that merges states. It counts filled grids, of which `averaging.py` makes classes."""

import collections
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.constraints import KNOWN_KINDS
from frenicle.models.numbers import Array
from frenicle.models.remarks import log
from frenicle.models.values import Domain
from frenicle.solver.counting.averaging import averaging_refusal, likely_terms
from frenicle.solver.counting.costs import width
from frenicle.solver.counting.forecast import ADVICE
from frenicle.solver.counting.protocols import Engine
from frenicle.solver.counting.reckoning import reckoning_of
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.memory import room_for_tables
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.solver.counting.transfer.plan import Plan

MAX_VALUES = 20_000
FIRST_GUESS, VALUE_SECONDS = 0.15, 2e-3
"""Its time before any plan is made, and what each value of an endless range adds to that."""
HOPELESS_STATES = 1e11


def _plan(request: Request, stop: Stop) -> "Plan":
    from frenicle.solver.counting.transfer.plan import Plan  # most counts never need the walks

    return request.as_raw.kept(Plan, stop)


class TransferEngine(Engine):
    """A piece is one bound and, with repeats, one sum. Its tally is the same by any walk."""

    kinds = KNOWN_KINDS
    may_be_averaged = counts_raw_alone = may_be_drawn_from = True

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        problem = request.problem
        if request.is_broken_down:
            return "it visits no square, so it cannot count by cell or by expression"
        if not problem.repeats and not problem.distinct:
            return "its values must all differ, or else repeat freely"
        if width(request) > 50 * MAX_VALUES or len(request.system.copies) > MAX_VALUES:
            return f"it takes {MAX_VALUES:,} values at most"
        from frenicle.solver.counting.transfer import demands

        reason = demands.refusal(request.system) or _plan(request, Stop()).refusal()
        return reason or (None if reckoning_of(request).is_even else averaging_refusal(request))

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        problem = request.problem
        groups = sum(rule.groups.count for rule in problem.totals)
        # Where each cell has totals of its own, no two are alike and distinct values are hopeless.
        few_alike = problem.distinct and groups > 1 + problem.cells / 3 > 5
        endless = isinstance(problem.values, Domain)
        listing = width(request) * VALUE_SECONDS if endless else 0
        yield math.inf if few_alike else FIRST_GUESS + listing
        yield _plan(request, stop).seconds() * likely_terms(request)

    @classmethod
    def plan(
        cls, request: Request, split: Split | None, stop: Stop, workers: int = 1
    ) -> "TransferEngine":
        return cls(request, split, stop, workers)

    def __init__(self, request: Request, split: Split | None, stop: Stop, workers: int = 1) -> None:
        from frenicle.solver.counting.transfer.walking import Walker

        super().__init__(request, split, stop)
        self._plan = _plan(request, stop)
        self._walker = Walker(room_for_tables(request.memory), workers)
        self.pieces, self.split = self._plan.runs, {"runs": self._plan.runs}
        if not request.tied and self._plan.most_states > HOPELESS_STATES:
            size = math.log10(self._plan.most_states)
            log.warning(
                "this is unlikely to finish: it may need some 10^%.0f states. %s", size, ADVICE
            )

    def tally(self, piece: int, stop: Stop) -> Tally:
        """A count up to a bound is added at that bound's top value, and taken away at the next."""
        top, counts = self._plan.counts(piece, self._walker, stop)
        tops, codes = self._plan.tops, self.request.system.codes[1]
        tally: Tally = collections.Counter()
        if top == len(tops) - 1:
            tally.update({("raw", "sum", code): n for code, n in counts.items() if n})
        if reckoning_of(self.request).by_top:
            for values, sign in zip(tops[top : top + 2], (1, -1), strict=False):
                tally["raw", "top", codes[values - 1]] = sign * sum(counts.values())
        return tally

    def drawn(self, piece: int, ranks: list[int], rng: "np.random.Generator", stop: Stop) -> Array:
        """Walk backwards to the solutions that have these rising numbers within a piece."""
        return self._plan.drawn(piece, ranks, rng, self._walker, stop)

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        return reckoning_of(self.request).totals(tally)
