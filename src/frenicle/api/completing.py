"""Completing a grid."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from frenicle.api.goals import Goal
from frenicle.api.posing import Posing, pose
from frenicle.api.problems import ProblemOptions
from frenicle.api.setting import ProblemLike
from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import InputError, LimitError, as_flag, unknown
from frenicle.models.grid import GridLike
from frenicle.models.lowering.in_letters import in_letters
from frenicle.models.numbers import Number, as_seed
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
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from frenicle.solver.optimisation.record import Record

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
    minimize: str | None = None,
    maximize: str | None = None,
    progress: Callable[[Number | None, Number | None], object] | None = None,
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

    `minimize` and `maximize` take an expression, and find the completion that is best for it. A
    time limit or Ctrl-C leaves the best so far, with `optimal` false. `progress` is told the best
    value and the proved bound as they improve. `smallest_sum` finds the least sum that can be had.

    `steps` finds the way that a person would go.
    The answer is the same every time, and each `seed` gives one of its own.
    With `engine="cpsat"`, CP-SAT alone searches, from the construction that fits the clues best.

    >>> import frenicle
    >>> frenicle.complete("8 . .; . . 7; . . .").grid
    [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    >>> frenicle.complete(". . .; . 6 .; . . .").reason
    'the rules force row 2, column 2 to be 5, not 6'
    >>> frenicle.complete(frenicle.magic(4), maximize="r1c1 + r1c2 + r2c1").objective
    41
    """
    stop = Stop.of_call(time_limit)
    search = search_options(engine, seed, workers)
    goal = Goal(as_flag(smallest_sum, "smallest_sum"), minimize, maximize, progress)
    posed = pose(grid, family, problem, options, stop, goal.smallest_sum)
    return completed(posed, search, goal, as_flag(steps, "steps"), stop)


def completed(posed: Posing, search: Options, goal: Goal, steps: bool, stop: Stop) -> Completion:
    problem, notes = posed.problem, posed.notes
    if steps:
        from frenicle.api.steps import refuse_long_steps

        refuse_long_steps(problem)
    record = goal.record(problem) if goal else None
    try:
        found = _found(problem, record, search, stop)
        if isinstance(found, Solved):
            return _solved(posed, found, record, steps, stop)
    except LimitError as error:
        return _stopped(posed, goal, record, stop.reason if stop.cancelled else str(error))
    except KeyboardInterrupt:
        if record is None or record.best is None or goal.smallest_sum:
            raise
        return _stopped(posed, goal, record, "the search was interrupted")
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


def _found(problem: Problem, record: "Record | None", search: Options, stop: Stop) -> Outcome:
    if record is None:
        return solve(problem, stop, search)
    from frenicle.solver.optimisation.optimising import optimise

    return optimise(problem, record, stop, search)


def _stopped(posed: Posing, goal: Goal, record: "Record | None", reason: str) -> Completion:
    """Make the result of a search that was cut short, with the best completion so far if any.

    Under `smallest_sum` a completion has always meant the least, so there it is left out.
    """
    problem = posed.problem
    result = Completion(status="unknown", problem=problem, reason=reason, notes=posed.notes)
    if record is None:
        return result
    if (best := record.best) is not None and not goal.smallest_sum:
        unknowns = posed.letters.values(best[1]) if posed.letters else {}
        square = solution(problem, best[1])
        result = replace(result, status="solved", square=square, unknowns=unknowns)
    return _with_record(result, record)


def _with_record(result: Completion, record: "Record") -> Completion:
    objective = record.objective
    return replace(
        result,
        objective=objective.value(record.cost),
        bound=objective.value(record.bound),
        optimal=record.is_optimal and result.square is not None,
        _objective=objective,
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


def _solved(
    posed: Posing, found: Solved, record: "Record | None", steps: bool, stop: Stop
) -> Completion:
    problem, notes = posed.problem, posed.notes
    if not solves(problem, found.grid):
        raise RuntimeError(f"a completion of {problem} failed its check")
    if posed.letters and posed.assumed:
        notes += (f"Assumed the numbers {posed.assumed}, since no values were given.",)
    square = solution(problem, found.grid)
    rivals = problem
    if record is not None and (best := record.objective.value(record.cost)) is not None:
        rivals = record.objective.reaching(best, problem)
    unique = False if found.free else is_only(rivals, found.grid, stop)
    way: tuple[Step, ...] = ()
    if steps:
        from frenicle.api.steps import worked

        way = worked(rivals, found.grid, stop, unique, posed.letters)
    result = Completion(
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
    )
    return result if record is None else _with_record(result, record)
