"""Counts at every sum, bound or number of rows, as formulas."""

import os
from collections.abc import Callable
from typing import Literal, TypedDict, Unpack, overload

from frenicle.api.problems import as_problem
from frenicle.models.errors import InputError, as_flag, unknown
from frenicle.models.parsing.reach import NotLocalError
from frenicle.models.problem import Problem
from frenicle.models.values import Pool
from frenicle.reports.formula_report import Formula
from frenicle.reports.recurrence_report import RowFormula
from frenicle.solver.counting.job import Job
from frenicle.solver.counting.request import UP_TO, Request
from frenicle.solver.counting.series.engine import SeriesEngine
from frenicle.solver.counting.strips.locality import Local
from frenicle.solver.runtime.scheduler import call, worker_count
from frenicle.solver.runtime.stop import Stop


class FormulaOptions(TypedDict, total=False):
    """The arguments of `formula` on which the type of its result does not depend."""

    up_to: str
    raw: bool
    workers: int | None
    time_limit: float | None
    checkpoint: str | os.PathLike[str] | None
    scheduler: str | None
    progress: Callable[[int, int], object] | None


@overload
def formula(  # type: ignore[overload-overlap]
    problem: Problem, *, by: Literal["rows"], **options: Unpack[FormulaOptions]
) -> RowFormula: ...
@overload
def formula(problem: Problem, *, by: str = "sum", **options: Unpack[FormulaOptions]) -> Formula: ...
def formula(
    problem: Problem,
    *,
    by: str = "sum",
    up_to: str = "dihedral",
    raw: bool = False,
    workers: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Formula | RowFormula:
    """Derive the generating functions of a problem's counts, by `"sum"` or by `"bound"`.

    The values must be positive or nonnegative, and the extra `series` installed. The other
    arguments are those of `count`, with which it can share a checkpoint. Raises LimitError at the
    time limit.

    By `"rows"` it derives recurrences for the grids as wide as the problem's. The rules must be
    local, and the values a list with repeats. With `raw` it counts filled grids alone.

    >>> import frenicle
    >>> found = frenicle.formula(frenicle.magic(3, values="positive"))
    >>> found.distinct.degree, found.distinct.period, found.distinct[15], found.raw[18]
    (2, 18, 1, 24)
    >>> problem = frenicle.blocks(2, values="0..2", repeats=True, sum=4)
    >>> frenicle.formula(problem, by="rows", raw=True).raw.recurrence
    (6, -11, 6)
    """
    stop, job = (
        Stop.of_call(time_limit),
        Job("series", worker_count(workers), progress, checkpoint, scheduler),
    )
    if by == "rows":
        job.engine = "auto"
        return _by_rows(as_problem(problem), up_to, as_flag(raw, "raw"), job, stop)
    if by not in ("sum", "bound"):
        raise unknown("thing to count by", by, ["sum", "bound", "rows"])
    if as_flag(raw, "raw"):
        raise InputError(f"a raw formula is by rows: one by {by} always has its classes")
    if by == "sum" and as_problem(problem).sum is not None:
        raise InputError("a formula by sum is for every sum: give none, or count by bound")
    any_one = Pool(range(1))
    sums, bounds = (any_one, None) if by == "sum" else (None, any_one)
    engine, tally = job.run(Request(as_problem(problem), up_to, sums=sums, bounds=bounds), stop)
    assert isinstance(engine, SeriesEngine)
    return Formula(by, *call(lambda own: engine.formulas(tally, own), stop), up_to)


def _by_rows(problem: Problem, up_to: str, raw: bool, job: Job, stop: Stop) -> RowFormula:
    from frenicle.solver.counting.strips.sizes import amended, derived

    if up_to not in UP_TO:
        raise unknown("choice of symmetry", up_to, UP_TO)
    if up_to not in ("none", "dihedral"):
        raise InputError(f"there is no formula by rows up to {up_to}")
    if job.checkpoint is not None or job.scheduler is not None:
        raise InputError("a formula by rows takes no checkpoint and no scheduler")
    try:
        local = call(lambda _: Local(problem, axis=0), stop)
        found = call(lambda _: derived(local, raw), stop)
    except NotLocalError as why:
        raise no_recurrence(why) from None
    distinct = classes = None
    if (rectangles := found.distinct) is not None:
        square = job.count(Request(local.at(local.width)), stop)
        assert square.raw == found.raw[local.width], "two methods differ on the square"
        distinct = call(lambda _: amended(rectangles, local.width, square.distinct), stop)
        classes = found.raw if up_to == "none" else distinct
    proof = local.depth, found.strips, found.states
    return RowFormula("rows", found.raw, distinct, classes, up_to, *proof)


def no_recurrence(why: NotLocalError) -> InputError:
    return InputError(f"there is no formula by rows, since {why}")
