"""The engine that counts at every sum or bound at once, and visits no square."""

import collections
import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import cast

from frenicle.models.remarks import log
from frenicle.models.values import Domain
from frenicle.solver.counting.costs import LOADING, MAX_SERIES_CELLS, least_series_seconds
from frenicle.solver.counting.fingerprints import Fingerprint
from frenicle.solver.counting.protocols import Engine
from frenicle.solver.counting.reckoning import share
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.generating import Series
from frenicle.solver.counting.series.parts import parts_of
from frenicle.solver.counting.series.regions import (
    KINDS,
    MAX_REGIONS,
    TooManyRegionsError,
    has_regions,
)
from frenicle.solver.counting.totals import Row, Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop

SERIES_VALUES = Domain.POSITIVE, Domain.NONNEGATIVE
HOPELESS = 1e6
"""Seconds, by a guess that may be a hundred times out."""
REGION_SECONDS = 0.01
_CLASSES = {"none": "raw", "dihedral": "distinct", "all": "classes"}


def refusal_of_sort(request: Request) -> str | None:
    """Why the request is of a sort that no series answers."""
    problem, sums, bounds = request.problem, request.sums, request.bounds
    if problem.values not in SERIES_VALUES:
        return "it takes only the values positive and nonnegative"
    if not has_regions(problem):
        return "its rules must be linear: equations, inequalities, lists, remainders or different"
    if problem.cells > MAX_SERIES_CELLS:
        return f"it takes {MAX_SERIES_CELLS} cells at most"
    if request.is_broken_down or not request.symmetry or request.visiting:
        return "it visits no square, so it cannot count by cell, by expression or without symmetry"
    if request.up_to not in _CLASSES:
        return f"it does not count up to {request.up_to}"
    if sums and bounds:
        return "it takes a bound or a range of sums, not both"
    if _indexes(request) is None:
        return "it needs a whole sum or bound, or several of them"
    try:
        parts = parts_of(request)
    except TooManyRegionsError:
        return f"its rules may part the squares into {MAX_REGIONS:,} cases at most"
    if sums and len(sums) > 1 and not parts.sums_agree:
        return "its rules are so lopsided that one class can have two sums: ask for one at a time"
    return None


def _indexes(request: Request) -> Sequence[int] | None:
    """Return the sums or the bounds that are asked for, if all are whole."""
    asked = request.bounds or request.sums
    wanted = asked.items if asked else [request.problem.sum]
    whole = isinstance(wanted, range) or all(isinstance(index, int) for index in wanted)
    return cast(Sequence[int], wanted) if whole else None


class SeriesEngine(Engine):
    """The pieces are those of each question's plan in turn. A key is (the plan, its own key)."""

    kinds = KINDS

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        if reason := refusal_of_sort(request):
            return reason
        from frenicle.solver.counting.series import cost

        return next(filter(None, map(cost.refusal, parts_of(request).questions)), None)

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        yield LOADING  # even its own estimate takes a moment, which a short search is spared
        yield LOADING + least_series_seconds(request.problem)
        from frenicle.solver.counting.series import cost

        questions = parts_of(request).questions
        if request.problem.leftover and request.problem.repeats:  # their first guess serves for all
            yield sum(map(cost.likely_seconds, questions[:1])) + REGION_SECONDS * len(questions)
        else:
            yield sum(map(cost.likely_seconds, questions))

    @staticmethod
    def fingerprint(request: Request) -> Fingerprint:
        """The tallies serve every sum, or every bound, so which are asked for is left out."""
        if refusal_of_sort(request):
            return Fingerprint("", "")
        parts = parts_of(request)
        facts: list[object] = [
            (q.cells, q.equations, q.least, q.distinct, q.by, q.geometric.tolist())
            for q in parts.questions
        ]
        if request.problem.leftover:
            facts += [(q.inequalities, q.congruences) for q in parts.questions]
        digest = hashlib.sha256(repr((facts, request.tries_classes)).encode()).hexdigest()
        return Fingerprint(digest, digest)

    @classmethod
    def plan(
        cls, request: Request, split: Split | None, stop: Stop, workers: int = 1
    ) -> "SeriesEngine":
        from frenicle.solver.counting.series.cost import likely_seconds

        large = split is None and request.problem.repeats and request.problem.cells > 25
        if large and sum(map(likely_seconds, parts_of(request).questions[:1])) > HOPELESS:
            log.warning("this series is most unlikely to finish: its cone has too many faces.")
        return cls(request, split, stop, workers)

    def __init__(self, request: Request, split: Split | None, stop: Stop, workers: int = 1) -> None:
        from frenicle.solver.counting.series.normaliz import Normaliz
        from frenicle.solver.counting.series.plan import Plan

        super().__init__(request, split, stop)
        self._parts, questions, self._normaliz = (
            parts_of(request),
            parts_of(request).questions,
            Normaliz(),
        )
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
        found = [
            plan.terms(total, indexes, stop)
            for plan, total in zip(self._plans, self._by_plan(tally), strict=True)
        ]

        def column(name: str) -> list[int]:
            shares, divisor = self._parts.counts[name]
            return [
                share(sum(s.weight * found[s.question][s.name][k] for s in shares), divisor)
                for k in range(len(indexes))
            ]

        columns = list(map(column, ("raw", "distinct", _CLASSES[request.up_to])))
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

        found = [
            plan.formulas(total, stop)
            for plan, total in zip(self._plans, self._by_plan(tally), strict=True)
        ]

        @cache
        def formula(name: str) -> Series:
            shares, divisor = self._parts.counts[name]
            terms = [(found[s.question][s.name], s.weight) for s in shares]
            if len(terms) == 1 == divisor == terms[0][1]:
                return terms[0][0]
            return combined(terms, divisor, stop)

        return formula("raw"), formula("distinct"), formula(_CLASSES[self.request.up_to])
