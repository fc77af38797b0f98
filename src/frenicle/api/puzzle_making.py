"""Making puzzles."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from frenicle.api.problems import as_problem
from frenicle.api.steps import refuse_long_steps
from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import ImpossibleError, InputError, LimitError, as_flag, unknown
from frenicle.models.numbers import as_seed, whole
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.reports.puzzle_report import Puzzle, no_square_text
from frenicle.reports.square import solution
from frenicle.reports.telling.worked_steps import in_words
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.puzzles.grading import graded, with_its_sum
from frenicle.solver.puzzles.puzzles import Thinned, thinned
from frenicle.solver.puzzles.steps.working import MAX_WORKED_CELLS, Grade, grade_of, worked
from frenicle.solver.puzzles.variety import wider_values
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

MAX_PUZZLE_CELLS = 10_000
SLOW_CELLS = 81
"""Past this size, proving that a puzzle is minimal is slow."""
MAX_REPEATS = 100
"""After so many puzzles in a row that were made before, no new one is looked for."""


def puzzle(
    problem: Problem,
    *,
    givens: int | None = None,
    difficulty: str | None = None,
    steps: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Make a random puzzle with `givens` clues, or by default one in which every clue is needed.

    Any clues that the problem has are kept. With a `difficulty`, `"easy"`, `"medium"` or `"hard"`,
    the sum is part of the puzzle. Raises ImpossibleError if there is no such puzzle, and LimitError
    if time runs out or none is found.

    >>> import frenicle
    >>> made = frenicle.puzzle(frenicle.magic(4), givens=8)
    >>> frenicle.count(made.problem).raw
    1
    """
    how: dict[str, Any] = {"seed": seed, "workers": workers, "time_limit": time_limit}
    return next(puzzles(problem, 1, givens=givens, difficulty=difficulty, steps=steps, **how))


def puzzles(
    problem: Problem,
    number: int,
    *,
    givens: int | None = None,
    difficulty: str | None = None,
    steps: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Puzzle]:
    """Yield `number` different puzzles, each as it is made. The options are those of `puzzle`."""
    problem = as_problem(problem)
    if problem.cells > MAX_PUZZLE_CELLS:
        raise InputError(f"a puzzle has {MAX_PUZZLE_CELLS:,} cells at most, not {problem.cells:,}")
    grades = [grade.value for grade in Grade]
    if difficulty is not None and difficulty not in grades:
        raise unknown("difficulty", difficulty, grades)
    grade = None if difficulty is None else Grade(difficulty)
    number, fixed = whole(number, "the number of puzzles"), int(problem.clues.given.sum())
    if givens is not None:
        givens = whole(givens, "the number of clues", fixed)
        if givens > problem.cells:
            raise InputError(f"{givens:,} clues do not fit in {problem.cells:,} cells")
    elif problem.cells > SLOW_CELLS and grade in (None, Grade.HARD):
        log.warning("a minimal puzzle of this size may take very long: ask for a number of clues")
    if as_flag(steps, "steps") or difficulty:
        refuse_long_steps(problem)
    rng, threads, stop = (
        np.random.default_rng(as_seed(seed)),
        worker_count(workers),
        Stop.of_call(time_limit),
    )

    def make() -> Puzzle:
        if grade is None:
            found = thinned(problem, givens, rng, threads, stop)
        else:
            found = graded(problem, grade, givens, rng, threads, stop)
        if isinstance(found, Impossible):
            raise ImpossibleError(no_square_text(problem, found, wider_values(problem, stop)))
        return _puzzle(problem, found, grade, steps, stop)

    return _different(make, number)


def _puzzle(
    problem: Problem, found: Thinned, grade: Grade | None, steps: bool, stop: Stop
) -> Puzzle:
    posed = problem.with_clues(problem.filled(found.square).keeping(found.given))
    if not solves(posed, found.square):
        raise RuntimeError(f"the solution of a puzzle of {problem} failed its check")
    answer = solution(problem, found.square)
    if problem.cells > MAX_WORKED_CELLS:
        return Puzzle(posed, answer, found.minimal, _made_from=problem)
    stated = with_its_sum(posed, found.square)
    moves = worked(stated, found.square, stop, unique=True) if steps or not grade else []
    way = in_words(moves, stated) if steps else ()
    shown = grade or grade_of(moves)
    return Puzzle(
        stated if grade else posed, answer, found.minimal, shown and shown.value, way, problem
    )


def _different(make: Callable[[], Puzzle], number: int) -> Iterator[Puzzle]:
    seen: set[object] = set()
    while len(seen) < number:
        try:
            tries = (make() for _ in range(MAX_REPEATS))
            fresh = next((made for made in tries if _key(made) not in seen), None)
            if fresh is None:
                raise LimitError("found no different puzzle")
        except LimitError as error:
            if number == 1:
                raise
            raise LimitError(f"stopped after {len(seen)} of {number}: {error}") from None
        seen.add(_key(fresh))
        yield fresh


def _key(made: Puzzle) -> object:
    return made.problem.sum, *made.problem.clues.entries().items()
