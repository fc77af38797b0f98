"""Listing squares, and drawing some at random."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from frenicle.api.counting import Numbers, each_of
from frenicle.api.problems import as_problem, finite_problem
from frenicle.models.errors import as_flag
from frenicle.models.numbers import Array, as_seed, whole
from frenicle.models.problem import Problem
from frenicle.reports.square import Square, square_in
from frenicle.solver.counting.engines import accept
from frenicle.solver.counting.listing import Stack, as_stack, in_codes, in_order
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop


def solutions(
    problem: Problem,
    *,
    sums: Numbers | None = None,
    bound: Numbers | None = None,
    up_to: str = "dihedral",
    limit: int | None = None,
    sorted: bool = False,
    engine: str = "auto",
    symmetry: bool = True,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Square]:
    """Yield a problem's squares: the least solution of each class under the symmetry `up_to`.

    That, `sums` and `bound` are as for `count`. With `sorted` they rise, read row by row, which is
    Frénicle's order. If `time_limit` passes before the end, or before `limit` squares, the iterator
    raises LimitError.

    >>> import frenicle
    >>> list(frenicle.solutions(frenicle.magic(3)))
    [Square([[2, 7, 6], [9, 5, 1], [4, 3, 8]])]
    """
    how = sums, bound, up_to, limit, sorted, engine, symmetry, workers, time_limit
    return _squares(problem, stacks(problem, *how))


def batches(
    problem: Problem,
    *,
    sums: Numbers | None = None,
    bound: Numbers | None = None,
    up_to: str = "dihedral",
    limit: int | None = None,
    sorted: bool = False,
    engine: str = "auto",
    symmetry: bool = True,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Array]:
    """Yield the squares of `solutions` in NumPy arrays, in constant memory and far faster.

    An array's axes are square, row and column; any other figure is one row. It holds int64 if all
    the values fit that, and otherwise Python's own numbers.

    >>> import frenicle
    >>> sum(int((batch[:, 0, 0] == 1).sum()) for batch in frenicle.batches(frenicle.magic(4)))
    208
    """
    how = sums, bound, up_to, limit, sorted, engine, symmetry, workers, time_limit
    request, found = _listing(problem, *how)
    return (request.system.grids(codes) for codes in found)


def stacks(
    problem: Problem,
    sums: Numbers | None = None,
    bound: Numbers | None = None,
    up_to: str = "dihedral",
    limit: int | None = None,
    sorted: bool = False,
    engine: str = "auto",
    symmetry: bool = True,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Stack]:
    """Yield the squares of `solutions` in arrays, with their sums."""
    how = sums, bound, up_to, limit, sorted, engine, symmetry, workers, time_limit
    return _with_sums(problem, *_listing(problem, *how))


def sample(
    problem: Problem,
    number: int = 1,
    *,
    seed: int | None = None,
    sums: Numbers | None = None,
    bound: Numbers | None = None,
    up_to: str = "none",
    engine: str = "auto",
    workers: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = None,
) -> list[Square]:
    """Draw `number` squares independently, so that every filled grid has exactly the same chance.

    With `up_to` every class has instead, and is given as its least solution. A `seed` gives the
    same squares with any number of workers. The other options are those of `count`, and it takes
    a few times as long as that. Raises ImpossibleError if there is no square, and InputError if
    they cannot be counted in a way that finds them.

    >>> import frenicle
    >>> frenicle.sample(frenicle.magic(3), up_to="dihedral")
    [Square([[2, 7, 6], [9, 5, 1], [4, 3, 8]])]
    """
    how = number, seed, sums, bound, up_to, engine, workers, memory, time_limit
    return list(_squares(problem, drawn_stacks(problem, *how)))


def drawn_stacks(
    problem: Problem,
    number: int,
    seed: int | None,
    sums: Numbers | None,
    bound: Numbers | None,
    up_to: str,
    engine: str,
    workers: int | None,
    memory: int | str | None,
    time_limit: float | None,
) -> Iterator[Stack]:
    """Yield the squares of `sample` in arrays, with their sums."""
    from frenicle.solver.runtime.memory import as_bytes
    from frenicle.solver.sampling.draws import sampled

    stop, threads = Stop.of_call(time_limit), worker_count(workers)
    number, seed = whole(number, "the number of squares", 0), as_seed(seed)
    asked = _request(problem, sums, bound, up_to, stop)
    request = replace(asked, memory=None if memory is None else as_bytes(memory)).restated
    yield from _with_sums(problem, request, sampled(request, engine, number, seed, threads, stop))


def _request(
    problem: Problem, sums: Numbers | None, bound: Numbers | None, up_to: str, stop: Stop
) -> Request:
    """Make the request for some squares themselves. Of a range of bounds only the last matters."""
    bounds = each_of(bound, "bounds")
    return Request(
        finite_problem(problem, stop) if sums is None and bound is None else as_problem(problem),
        up_to,
        visiting=True,
        sums=each_of(sums, "sums"),
        bounds=bounds and each_of(bounds.items[-1], "bounds"),
    )


def _listing(
    problem: Problem,
    sums: Numbers | None,
    bound: Numbers | None,
    up_to: str,
    limit: int | None,
    in_rising_order: bool,
    engine: str,
    symmetry: bool,
    workers: int | None,
    time_limit: float | None,
) -> tuple[Request, Iterator[Array]]:
    """Return the restated request, and its squares in codes. Bad input is refused at once."""
    stop, threads = Stop.of_call(time_limit), worker_count(workers)
    limit = None if limit is None else whole(limit, "the limit", 0)
    asked = _request(problem, sums, bound, up_to, stop)
    request = replace(asked, symmetry=as_flag(symmetry, "symmetry")).restated
    if request.is_void:
        return request, iter(())
    request.system  # noqa: B018 (it refuses a problem past the limits)
    if engine != "auto":
        accept(request, engine)
    if as_flag(in_rising_order, "sorted"):
        found = in_order(request, engine, threads, stop, limit)
    else:
        found = in_codes(request, engine, threads, stop)
    return request, found if limit is None else _first(found, limit)


def _first(found: Generator[Array, None, None], wanted: int) -> Iterator[Array]:
    while wanted > 0 and (codes := next(found, None)) is not None:
        if len(codes) >= wanted:
            found.close()
        yield codes[:wanted]
        wanted -= len(codes)


def _with_sums(problem: Problem, request: Request, found: Iterator[Array]) -> Iterator[Stack]:
    for codes in found:
        grids, sums = as_stack(request, codes)
        yield grids, sums if problem.has_sum else [None] * len(grids)  # restating may give it one


def _squares(problem: Problem, found: Iterator[Stack]) -> Iterator[Square]:
    return (
        square_in(problem, grid.copy(), total)
        for grids, sums in found
        for grid, total in zip(grids, sums, strict=True)
    )
