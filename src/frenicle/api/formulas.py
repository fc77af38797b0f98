"""Counts at every sum or bound, as formulas."""

import os
from collections.abc import Callable

from frenicle.api.problems import as_problem
from frenicle.models.errors import InputError, unknown
from frenicle.models.problem import Problem
from frenicle.models.values import Pool
from frenicle.reports.formula_report import Formula
from frenicle.solver.counting.job import Job
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.engine import SeriesEngine
from frenicle.solver.runtime.scheduler import call, worker_count
from frenicle.solver.runtime.stop import Stop


def formula(
    problem: Problem,
    *,
    by: str = "sum",
    up_to: str = "dihedral",
    workers: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Formula:
    """Derive the generating functions of a problem's counts, by `"sum"` or by `"bound"`.

    The values must be positive or nonnegative, and the extra `series` installed. The other
    arguments are those of `count`, with which it can share a checkpoint. Raises LimitError at the
    time limit.

    >>> import frenicle
    >>> found = frenicle.formula(frenicle.magic(3, values="positive"))
    >>> found.distinct.degree, found.distinct.period, found.distinct[15], found.raw[18]
    (2, 18, 1, 24)
    """
    stop, job = (
        Stop.of_call(time_limit),
        Job("series", worker_count(workers), progress, checkpoint, scheduler),
    )
    if by not in ("sum", "bound"):
        raise unknown("thing to count by", by, ["sum", "bound"])
    if by == "sum" and as_problem(problem).sum is not None:
        raise InputError("a formula by sum is for every sum: give none, or count by bound")
    any_one = Pool(range(1))
    sums, bounds = (any_one, None) if by == "sum" else (None, any_one)
    engine, tally = job.run(Request(as_problem(problem), up_to, sums=sums, bounds=bounds), stop)
    assert isinstance(engine, SeriesEngine)
    return Formula(by, *call(lambda own: engine.formulas(tally, own), stop), up_to)
