"""Completing a grid."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from frenicle.api.given_grids import GridLike
from frenicle.api.posing import Posed, pose
from frenicle.api.problems import ProblemOptions
from frenicle.api.setting import ProblemLike
from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import InputError, LimitError, as_flag, unknown
from frenicle.models.lowering.in_letters import in_letters
from frenicle.models.numbers import as_seed
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.values import Domain
from frenicle.reports.completion_report import (
    Completion,
    advice,
    cells_in,
    conflict_reason,
    first_reason_note,
)
from frenicle.reports.square import Square, solution
from frenicle.reports.step import Step
from frenicle.solver.completion.alternatives import is_only, loosened
from frenicle.solver.completion.conflicts import shrink
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.smallest import smallest
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

SHRINKING = 15.0
"""Seconds spent on making a conflict minimal, where no time limit is given."""
MAX_OTHERWISE_BLANKS = 100
"""With more blanks, an impossible grid is not tried in other numbers."""


def complete(
    grid: "GridLike | Problem",
    *,
    family: str | None = None,
    problem: ProblemLike | None = None,
    smallest_sum: bool = False,
    steps: bool = False,
    seed: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    time_limit: float | None = None,
    **options: Unpack[ProblemOptions],
) -> Completion:
    """Fill the blanks of a grid, or of a problem's clues, or say why that cannot be done.

    The grid belongs to a `family`, by default magic, or to a whole `problem` or its file. The other
    options that shape it are those of `frenicle.problem`. If no values are given and the clues or
    the sum cannot belong to 1..cells, any integers or fractions are allowed, and `notes` says so.
    A cell may hold a letter, or an expression such as `"3n+1"`. A sum that a text states is used.

    `smallest_sum` finds the least sum that can be had, and `steps` the way that a person would go.
    The answer is the same every time, and each `seed` gives one of its own.
    With `engine="cpsat"`, CP-SAT alone searches, from the construction that fits the clues best.

    >>> import frenicle
    >>> frenicle.complete("8 . .; . . 7; . . .").grid
    [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    >>> frenicle.complete(". . .; . 6 .; . . .").reason
    'the rules force row 2, column 2 to be 5, not 6'
    """
    stop = Stop.of_call(time_limit)
    search, least = search_options(engine, seed, workers), as_flag(smallest_sum, "smallest_sum")
    posed = pose(grid, family, problem, options, stop, least)
    return completed(posed, search, least, as_flag(steps, "steps"), stop)


def completed(posed: Posed, search: Options, least: bool, steps: bool, stop: Stop) -> Completion:
    problem, notes = posed.problem, posed.notes
    if steps:
        from frenicle.api.steps import refuse_long_steps

        refuse_long_steps(problem)
    try:
        found = (smallest if least else solve)(problem, stop, search)
        if isinstance(found, Solved):
            return _solved(posed, found, least, steps, stop)
    except LimitError as error:
        reason = stop.reason if stop.cancelled else str(error)
        return Completion(status="unknown", problem=problem, reason=reason, notes=notes)
    other = _in_other_numbers(problem, stop) if posed.assumed else None
    if looser := other[0] if other else loosened(problem, False, stop):
        notes += (advice(problem, looser),)
    budget = Stop(SHRINKING, stop) if stop.remaining == math.inf else stop
    letters = posed.letters if posed.letters and posed.letters.ties else None
    conflict = shrink(problem, found, Options(workers=search.workers), budget, letters)
    cells = cells_in(conflict.clues, problem)
    reason = conflict_reason(conflict.proof, cells, problem)
    return Completion(
        status="impossible",
        problem=problem,
        conflict=cells,
        minimal=conflict.minimal,
        reason=reason,
        notes=(*first_reason_note(found, reason, problem), *notes),
        otherwise=other[1] if other else None,
        _assumed=posed.assumed,
        _letters=letters,
        _general=in_letters(problem, posed.letters) if posed.assumed else None,
    )


def _in_other_numbers(problem: Problem, stop: Stop) -> tuple[Problem, Square] | None:
    """Look briefly for a completion in integers or else fractions. Return it with its problem."""
    blanks = (~problem.clues.given).sum()
    if problem.cells > MAX_SMALL_CELLS and (blanks > MAX_OTHERWISE_BLANKS or problem.leftover):
        return None
    for values in (Domain.INTEGERS, Domain.RATIONALS):
        other = replace(problem, values=values)
        with suppress(LimitError, InputError):
            found = solve(
                other, stop, Options(patience=0.01, tidy=problem.cells <= MAX_SMALL_CELLS)
            )
            if isinstance(found, Solved) and solves(other, found.grid):
                return other, solution(other, found.grid)
        if problem.leftover:
            break
    return None


def completions(
    grid: "GridLike | Problem",
    *,
    family: str | None = None,
    problem: ProblemLike | None = None,
    limit: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    time_limit: float | None = None,
    **options: Unpack[ProblemOptions],
) -> Iterator[Square]:
    """Yield every completion, as it is found. The arguments are those of `complete`.

    Raises InputError if there may be infinitely many, and LimitError if time runs out.

    >>> import frenicle
    >>> len(list(frenicle.completions("8 . .; . . .; . . .")))
    2
    """
    from frenicle.api.streaming import solutions

    stop = Stop.of_call(time_limit)
    posed = pose(grid, family, problem, options, stop)
    for note in posed.notes:
        log.info("%s", note)
    return solutions(
        posed.problem,
        up_to="none",
        limit=limit,
        workers=workers,
        engine=engine,
        time_limit=stop.remaining,
    )


def search_options(engine: str, seed: int | None, workers: int | None) -> Options:
    if engine not in ("auto", "cpsat"):
        raise unknown("engine for completing", engine, ["auto", "cpsat"])
    return Options(as_seed(seed), worker_count(workers), tidy=True, engine=engine)


def _solved(posed: Posed, found: Solved, keep_sum: bool, steps: bool, stop: Stop) -> Completion:
    problem, notes = posed.problem, posed.notes
    if not solves(problem, found.grid):
        raise RuntimeError(f"a completion of {problem} failed its check")
    if posed.letters and posed.assumed:
        notes += (f"Assumed the numbers {posed.assumed}, since no values were given.",)
    square = solution(problem, found.grid)
    rivals = replace(problem, sum=square.sum) if keep_sum else problem
    unique = False if found.free else is_only(rivals, found.grid, stop)
    way: tuple[Step, ...] = ()
    if steps:
        from frenicle.api.steps import worked

        way = worked(rivals, found.grid, stop, unique, posed.letters)
    return Completion(
        status="solved",
        problem=problem,
        square=square,
        unique=unique,
        free=found.free,
        forced=() if found.forced is None else cells_in(found.forced, problem),
        notes=notes,
        unknowns=posed.letters.values(found.grid) if posed.letters else {},
        steps=way,
        _general=in_letters(problem, posed.letters),
        _own_values=posed.own_values,
        _least=keep_sum,
    )
