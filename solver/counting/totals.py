"""What a count answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from frenicle.models.numbers import Number
from frenicle.solver.counting.request import Request


class Row(NamedTuple):
    """The counts at one sum or bound, or at one value of the chosen cell or expression."""

    key: Number | None
    raw: int
    distinct: int
    classes: int | None


@dataclass(frozen=True)
class Totals:
    raw: int
    distinct: int
    classes: int
    by_sum: Sequence[Row] = ()
    by_cell: Sequence[Row] = ()
    by_bound: Sequence[Row] = ()
    by_value: Sequence[Row] = ()

    def as_asked(self, request: Request) -> "Totals":
        """Give it a row for each sum and bound that was asked for, the same from any engine."""
        found = {row.key: row for row in self.by_sum}
        by_sum, by_bound = self.by_sum, self.by_bound
        whole = self.raw, self.distinct, self.classes
        if not request.problem.has_sum and by_sum:  # restating may have given it one
            by_sum = [Row(None, *whole)]
        if request.sums:
            by_sum = [found.get(total) or Row(total, 0, 0, 0) for total in request.sums.items]
        elif request.bounds and request.problem.sum is None:
            by_sum = ()
        if request.bounds and not by_bound:
            by_bound = [Row(bound, *whole) for bound in request.bounds.items]
        return replace(self, by_sum=by_sum, by_bound=by_bound)
