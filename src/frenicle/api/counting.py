"""Counting squares."""

import os
import re
from collections.abc import Callable, Iterable

from frenicle.api.problems import as_problem
from frenicle.models.errors import InputError, LimitError, as_flag, quoted
from frenicle.models.numbers import Number, parse_number
from frenicle.models.parsing.value_lists import UnreadTermError, as_values
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.rules import cell_at
from frenicle.models.values import Pool, TooManyError
from frenicle.reports.count_report import (
    BoundCount,
    CellCount,
    Count,
    SumCount,
    ValueCount,
    no_count,
)
from frenicle.solver.counting.breakdown import Breakdown
from frenicle.solver.counting.job import Job
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Row, Totals
from frenicle.solver.runtime.memory import as_bytes
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

MAX_ROWS = 100_000

Numbers = Number | str | Iterable[Number]


def count(
    problem: Problem,
    *,
    sums: Numbers | None = None,
    bound: Numbers | None = None,
    up_to: str = "dihedral",
    by_cell: tuple[int, int] | str | None = None,
    by: str | None = None,
    raw: bool = False,
    engine: str = "auto",
    symmetry: bool = True,
    workers: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Count:
    """Count a problem's squares exactly.

    - `sums`: count at each of these, given as a range or as text such as `"16..1000:2"`.
    - `bound`: the largest value allowed, or a range of them.
    - `up_to`: what `classes` counts: `"none"`, `"dihedral"`, that with `"complement"` or on a
      `"torus"`, or `"all"` (the whole group).
    - `by_cell`: also break the count down by the value at this row and column, from 1.
    - `by`: or by the value of an expression, such as `"r1c1 + r4c4"`, in `by_value`.
    - `raw`: count filled grids alone, and leave `distinct` and `classes` as None.
    - `engine`: `"auto"`, `"cpsat"`, `"blocks"`, `"lines"`, `"cells"`, `"sweep"`, `"series"` or
      `"transfer"`.
    - `memory`: the most that the `transfer` engine may take, in bytes or as text such as `"4G"`.
    - `symmetry`: if false, meet every solution in turn, for a slow count that leans on no group.
    - `checkpoint`: a file that keeps finished pieces, so that the same call can resume.
    - `scheduler`: the address of a Dask scheduler, to count on its workers.
    - `progress`: called often with the pieces that are done and the pieces in all.

    >>> import frenicle
    >>> frenicle.count(frenicle.blocks(3)).distinct
    47
    >>> found = frenicle.count(frenicle.blocks(3, values="positive"), sums="15..18")
    >>> [row.distinct for row in found.by_sum]
    [0, 4, 16, 51]
    """
    stop, job = (
        Stop.of_call(time_limit),
        Job(engine, worker_count(workers), progress, checkpoint, scheduler),
    )
    cell = None if by_cell is None else cell_at(by_cell, as_problem(problem).figure)
    request = Request(
        problem,
        up_to,
        by_cell=cell,
        by=None if by is None else _breakdown(by, problem),
        symmetry=as_flag(symmetry, "symmetry"),
        sums=each_of(sums, "sums"),
        bounds=each_of(bound, "bounds"),
        raw_only=as_flag(raw, "raw"),
        memory=None if memory is None else as_bytes(memory),
    )
    try:
        totals = job.count(request, stop)
    except LimitError:
        if not stop:  # it gave up for a reason of its own
            raise
        return no_count(up_to, job.engine)
    return as_count(totals, request, job.engine)


def as_count(totals: Totals, request: Request, engine: str) -> Count:
    """Make the public result of a count that has finished."""
    problem, cell, raw = request.problem, request.by_cell, request.raw_only
    place = None if cell is None else "{},{}".format(*problem.figure.position(cell))

    def counts(found: Row | Totals) -> tuple[int, int | None, int | None]:
        return (found.raw, None, None) if raw else (found.raw, found.distinct, found.classes)

    return Count(
        *counts(totals),
        request.up_to,
        by_sum=tuple(SumCount(row.key, *counts(row)) for row in totals.by_sum),
        by_cell=tuple(CellCount(row.key or 0, *counts(row)) for row in totals.by_cell),
        complete=True,
        engine=engine,
        by_bound=tuple(BoundCount(row.key or 0, *counts(row)) for row in totals.by_bound),
        by_value=tuple(ValueCount(row.key or 0, *counts(row)) for row in totals.by_value),
        _by=request.by.text if request.by else None,
        _asked=(problem, place, request.sums is not None),
    )


def _breakdown(text: str, problem: Problem) -> Breakdown:
    from frenicle.models.parsing.expression_text import parse_expression

    return Breakdown.of(parse_expression(text, as_problem(problem)), text, problem)


def are_several_sums(text: str) -> bool:
    """Say whether what was typed for a sum is a range or a list of sums, and not one number.

    A lone comma between digits is a decimal point. It may have been meant to part two sums, so
    that reading is logged.
    """
    if ".." in text or text.count(",") > 1 or re.search(r",\s", text.strip()):
        return True
    if "," in text and parse_number(text) is not None:
        decimal, listed = text.replace(",", "."), text.replace(",", ", ")
        message = "the sum %s is read as %s. For two sums, write %s"
        log.warning(message, quoted(text), decimal, quoted(listed))
    return False


def each_of(given: Numbers | None, what: str) -> Pool | None:
    """Read the sums or the bounds that are asked for, and keep each once."""
    if given is None:
        return None
    too_many = f"a count has {MAX_ROWS:,} rows at most: ask for fewer {what}, or for the formula"
    try:
        listed = as_values(given if isinstance(given, Iterable) else [given], noun=what)
    except TooManyError:
        raise InputError(too_many) from None
    except UnreadTermError as error:
        raise InputError(error.why) from None
    if not isinstance(listed, Pool):
        raise InputError(f"the {what} are a number or a range such as 16..100, not {listed}")
    if len(listed) > MAX_ROWS:
        raise InputError(too_many)
    return listed if listed.distinct else each_of(set(listed.items), what)
