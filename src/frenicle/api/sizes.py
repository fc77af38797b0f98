"""Counting a grid at a range of sizes, with one side fixed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypedDict, Unpack

from frenicle.api.counting import Numbers, as_count, count, each_of
from frenicle.api.problems import as_problem
from frenicle.models.errors import InputError, LimitError, as_flag, quoted
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Shape, as_shape
from frenicle.models.making import resized
from frenicle.models.parsing.reach import NotLocalError
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.reports.count_report import Count, no_count
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.strips.locality import Local
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.stop import Stop


class CountOptions(TypedDict, total=False):
    """The arguments of `count` that serve a range of sizes too."""

    sums: Numbers | None
    bound: Numbers | None
    up_to: str
    raw: bool
    engine: str
    symmetry: bool
    workers: int | None
    memory: int | str | None
    scheduler: str | None
    progress: Callable[[int, int], object] | None


def count_by_size(
    problem: Problem,
    *,
    rows: range | None = None,
    columns: range | None = None,
    time_limit: float | None = None,
    **options: Unpack[CountOptions],
) -> dict[int, Count]:
    """Count a grid's problem at each number of `rows`, or of `columns`, with the other side kept.

    Local rules on values that repeat take one pass. The options are those of `count`, less
    `by`, `by_cell` and `checkpoint`. At the time limit the last count is not `complete`.

    >>> import frenicle
    >>> problem = frenicle.blocks(2, values="0..2", repeats=True, sum=4)
    >>> frenicle.count_by_size(problem, rows=range(3, 27))[26].raw
    2542000046059
    """
    if strays := options.keys() - CountOptions.__annotations__:
        raise TypeError(f"count_by_size() got an unexpected keyword argument {min(strays)!r}")
    stop, problem = Stop.of_call(time_limit), as_problem(problem)
    axis, lengths = _lengths(problem, rows, columns)
    sums, bounds = each_of(options.get("sums"), "sums"), each_of(options.get("bound"), "bounds")
    options["sums"], options["bound"] = (each.items if each else None for each in (sums, bounds))

    def shape(length: int) -> Shape:
        return (problem.shape[0], length) if axis else (length, problem.shape[1])

    counts: dict[int, Count] = {}
    try:
        with stop.heeded():
            first = resized(problem, shape(lengths[0]))
            request = Request(
                first,
                options.get("up_to", "dihedral"),
                sums=sums,
                raw_only=as_flag(options.get("raw", False), "raw"),
            )
            passed = _one_pass(request, axis, lengths) if _may_pass(options) else None
            if passed is None:  # a size that is at fault should not wait for all the others
                resized(problem, as_shape(shape(lengths[-1])))
        for length in lengths:
            with stop.heeded():
                stop.check()
                if totals := passed and next(passed):
                    shown = replace(first, title=f"{first.family} {Rectangle(shape(length))}")
                    counts[length] = as_count(totals, replace(request, problem=shown), "strips")
                    continue
                own = resized(problem, shape(length))
            counts[length] = count(own, time_limit=stop.remaining, **options)
            if not counts[length].complete:
                break
    except LimitError:
        if not stop:  # it gave up for a reason of its own
            raise
        unfinished = no_count(options.get("up_to", "dihedral"), options.get("engine", "auto"))
        counts[lengths[len(counts)]] = unfinished
    return counts


def _lengths(problem: Problem, rows: range | None, columns: range | None) -> tuple[int, range]:
    """Return the side that varies, which is 0 for the rows, and its lengths."""
    if problem.recipe is None:
        raise InputError(f"the {problem.figure.noun} is no grid that takes other sizes")
    if problem.clues.given.any():
        raise InputError("clues need one size, not a range")
    if (rows is None) == (columns is None):
        raise InputError("give a range of rows or a range of columns, and not both")
    lengths = columns if rows is None else rows
    if not isinstance(lengths, range) or not lengths or lengths.step < 0:
        raise InputError(f"the sizes are a rising range, as range(2, 9) is, not {quoted(lengths)}")
    as_shape((lengths[0], lengths[-1]), "range of sizes")
    return int(rows is None), lengths


def _may_pass(options: CountOptions) -> bool:
    """Tell whether the options ask for nothing that one pass would ignore."""
    return (
        options.get("up_to", "dihedral") in ("none", "dihedral")
        and options.get("engine", "auto") == "auto"
        and as_flag(options.get("symmetry", True), "symmetry")
        and options.get("bound") is None
        and options.get("scheduler") is None
    )


def _one_pass(request: Request, axis: int, lengths: range) -> Iterator[Totals | None] | None:
    """Prepare the counts at all the lengths, or return None if the problem is not local."""
    from frenicle.solver.counting.strips.sizes import table

    try:
        return table(Local(request.problem, axis), request, lengths)
    except NotLocalError as why:
        if request.problem.repeats:
            log.info("Counting each size by itself, since %s.", why)
        return None
