"""The engine that counts at every sum or bound at once, and visits no square."""

import collections
import hashlib
import logging
from collections.abc import Iterator, Sequence
from operator import mul
from typing import TYPE_CHECKING, cast

from frenicle.models.values import Domain
from frenicle.solver.counting.costs import LOADING, MAX_SERIES_CELLS
from frenicle.solver.counting.fingerprints import Fingerprint
from frenicle.solver.counting.protocols import Engine
from frenicle.solver.counting.reckoning import share
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.generating import Series
from frenicle.solver.counting.series.parts import parts_of
from frenicle.solver.counting.totals import Row, Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.solver.counting.series.question import Question

log = logging.getLogger("frenicle")

SERIES_VALUES = Domain.POSITIVE, Domain.NONNEGATIVE
HOPELESS = 1e6
"""Seconds, by a guess that may be a hundred times out."""
_CLASSES = {"none": "raw", "dihedral": "distinct", "all": "classes"}


def refusal_of_sort(request: Request) -> str | None:
    """Why the request is of a sort that no series answers."""
    problem, sums, bounds = request.problem, request.sums, request.bounds
    if problem.values not in SERIES_VALUES:
        return "it takes only the values positive and nonnegative"
    if problem.leftover:
        return "it takes only linear equations"
    if problem.cells > MAX_SERIES_CELLS:
        return f"it takes {MAX_SERIES_CELLS} cells at most"
    if request.by_cell is not None or not request.symmetry or request.visiting:
        return "it visits no square, so it cannot count by cell or without symmetry"
    if request.up_to not in _CLASSES:
        return f"it does not count up to {request.up_to}"
    if sums and bounds:
        return "it takes a bound or a range of sums, not both"
    if _indexes(request) is None:
        return "it needs a whole sum or bound, or several of them"
    if sums and len(sums) > 1 and not parts_of(request).sums_agree:
        return "its rules are so lopsided that one class can have two sums: ask for one at a time"
    return None


def _indexes(request: Request) -> Sequence[int] | None:
    """Return the sums or the bounds that are asked for, if all are whole."""
    asked = request.bounds or request.sums
    wanted = asked.items if asked else [request.problem.sum]
    whole = isinstance(wanted, range) or all(isinstance(index, int) for index in wanted)
    return cast(Sequence[int], wanted) if whole else None


def _questions(request: Request) -> "list[Question]":
    parts = parts_of(request)
    return [parts.first, *(question for question, _ in parts.others)]


class SeriesEngine(Engine):
    """The pieces are those of each question's plan in turn. A key is (the plan, its own key)."""

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        if reason := refusal_of_sort(request):
            return reason
        from frenicle.solver.counting.series import cost

        return next(filter(None, map(cost.refusal, _questions(request))), None)

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        yield LOADING  # even its own estimate takes a moment, which a short search is spared
        from frenicle.solver.counting.series import cost

        yield sum(map(cost.likely_seconds, _questions(request)))

    @staticmethod
    def fingerprint(request: Request) -> Fingerprint:
        """The tallies serve every sum, or every bound, so which are asked for is left out."""
        if refusal_of_sort(request):
            return Fingerprint("", "")
        facts = [
            (q.cells, q.equations, q.least, q.distinct, q.by, q.geometric.tolist())
            for q in _questions(request)
        ]
        digest = hashlib.sha256(repr((facts, request.tries_classes)).encode()).hexdigest()
        return Fingerprint(digest, digest)

    @classmethod
    def plan(
        cls, request: Request, split: Split | None, stop: Stop, workers: int = 1
    ) -> "SeriesEngine":
        from frenicle.solver.counting.series.cost import likely_seconds

        large = split is None and request.problem.repeats and request.problem.cells > 25
        if large and likely_seconds(_questions(request)[0]) > HOPELESS:
            log.warning("this series is most unlikely to finish: its cone has too many faces.")
        return cls(request, split, stop, workers)

    def __init__(self, request: Request, split: Split | None, stop: Stop, workers: int = 1) -> None:
        from frenicle.solver.counting.series.normaliz import Normaliz
        from frenicle.solver.counting.series.plan import Plan

        super().__init__(request, split, stop)
        self._parts, questions, self._normaliz = parts_of(request), _questions(request), Normaliz()
        splits = split["plans"] if split else [None] * len(questions)
        self._plans = [
            Plan(question, own, stop, workers, self._normaliz)
            for question, own in zip(questions, splits, strict=True)
        ]
        self._pieces = [
            (k, own) for k, plan in enumerate(self._plans) for own in range(plan.pieces)
        ]
        self.split, self.pieces = {"plans": [plan.split for plan in self._plans]}, len(self._pieces)

    def close(self) -> None:
        self._normaliz.close()

    def tally(self, piece: int, stop: Stop) -> Tally:
        k, own = self._pieces[piece]
        return collections.Counter(
            {(k, key): n for key, n in self._plans[k].tally(own, stop).items()}
        )

    def _by_plan(self, tally: Tally) -> list[dict[str, int]]:
        totals: list[dict[str, int]] = [{} for _ in self._plans]
        for (k, key), n in tally.items():
            totals[k][key] = n
        return totals

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        request, indexes = self.request, _indexes(self.request)
        assert indexes
        first, *others = (
            plan.terms(total, indexes, stop)
            for plan, total in zip(self._plans, self._by_plan(tally), strict=True)
        )
        if others:
            weights = [weight for _, weight in self._parts.others]
            first["distinct"] = [
                share(sum(map(mul, weights, counts)), self._parts.transforms)
                for counts in zip(*(other["raw"] for other in others), strict=True)
            ]
        columns = first["raw"], first["distinct"], first[_CLASSES[request.up_to]]
        rows = list(map(Row, indexes, *columns))
        if not request.bounds:
            raw, distinct, classes = map(sum, columns)
            return Totals(raw, distinct, classes, [row for row in rows if row.raw])
        raw, distinct, classes = (column[-1] for column in columns)
        by_sum = [Row(request.problem.sum, raw, distinct, classes)] if raw else []
        return Totals(raw, distinct, classes, by_sum, by_bound=rows)

    def formulas(self, tally: Tally, stop: Stop) -> tuple[Series, Series, Series]:
        """The series of the raw counts, the distinct ones and the classes."""
        from frenicle.solver.counting.series.tallies import combined

        first, *others = (
            plan.formulas(total, stop)
            for plan, total in zip(self._plans, self._by_plan(tally), strict=True)
        )
        if others:
            terms = [
                (own["raw"], part[1]) for own, part in zip(others, self._parts.others, strict=True)
            ]
            first["distinct"] = combined(terms, self._parts.transforms, stop)
        return first["raw"], first["distinct"], first[_CLASSES[self.request.up_to]]
