"""Listing squares."""

from collections.abc import Generator, Iterator

from frenicle.api.problems import finite_problem
from frenicle.models.errors import as_flag
from frenicle.models.numbers import whole
from frenicle.models.problem import Problem
from frenicle.reports.square import Square
from frenicle.solver.counting.engines import accept
from frenicle.solver.counting.listing import Stack, listed
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop


def solutions(
    problem: Problem,
    *,
    up_to: str = "dihedral",
    limit: int | None = None,
    engine: str = "auto",
    symmetry: bool = True,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Square]:
    """Yield a problem's squares: the least solution of each class under the symmetry `up_to`.

    That is as for `count`. If `time_limit` passes before the end, or before
    `limit` squares, the iterator raises LimitError.

    >>> import frenicle
    >>> list(frenicle.solutions(frenicle.magic(3)))
    [Square([[2, 7, 6], [9, 5, 1], [4, 3, 8]])]
    """
    found = stacks(
        problem,
        up_to=up_to,
        limit=limit,
        engine=engine,
        symmetry=symmetry,
        workers=workers,
        time_limit=time_limit,
    )
    shown_as = problem.figure, problem.notation, problem.sum_noun
    return (
        Square(grid.copy(), s, None, *shown_as)
        for grids, sums in found
        for grid, s in zip(grids, sums, strict=True)
    )


def stacks(
    problem: Problem,
    *,
    up_to: str,
    limit: int | None,
    engine: str,
    symmetry: bool,
    workers: int | None,
    time_limit: float | None,
) -> Iterator[Stack]:
    """Yield the squares of `solutions` in arrays, with their sums. Bad input is refused at once."""
    stop, symmetry = Stop.of_call(time_limit), as_flag(symmetry, "symmetry")
    request = Request(
        finite_problem(problem, stop), up_to, symmetry=symmetry, visiting=True
    ).restated
    request.system  # noqa: B018 (it refuses a problem past the limits)
    if engine != "auto":
        accept(request, engine)
    found = listed(request, engine, worker_count(workers), stop)
    if not problem.has_sum:  # restating may have given it one
        found = ((grids, [None] * len(grids)) for grids, _ in found)
    return found if limit is None else _first(found, whole(limit, "the limit", 0))


def _first(found: Generator[Stack, None, None], wanted: int) -> Iterator[Stack]:
    while wanted > 0 and (stack := next(found, None)):
        if len(stack[0]) >= wanted:
            found.close()
        yield stack[0][:wanted], stack[1][:wanted]
        wanted -= len(stack[0])
