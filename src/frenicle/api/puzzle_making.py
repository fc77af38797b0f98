"""Making puzzles."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from frenicle.api.problems import as_problem
from frenicle.api.steps import refuse_long_steps
from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import ImpossibleError, InputError, LimitError, as_flag, unknown
from frenicle.models.newspapers import NEWSPAPERS
from frenicle.models.numbers import as_seed, whole
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.reports.puzzle_report import Puzzle, no_square_text
from frenicle.reports.square import solution
from frenicle.reports.telling.worked_steps import in_words
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.puzzles.grading import as_told, graded
from frenicle.solver.puzzles.newspapers import set_totals
from frenicle.solver.puzzles.puzzles import Thinned, Unseeded, emptied, thinned
from frenicle.solver.puzzles.steps.working import MAX_WORKED_CELLS, Grade, grade_of, worked
from frenicle.solver.puzzles.variety import wider_values
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

MAX_PUZZLE_CELLS = 10_000
MAX_PUPILS = 1000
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
    hide_sum: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Make a random puzzle with `givens` clues, or by default one in which every clue is needed.

    Any clues that the problem has are kept. With a `difficulty`, `"easy"`, `"medium"` or `"hard"`,
    the sum is part of the puzzle, unless you `hide_sum`. With `givens=0` it is an empty figure and
    its sum, which may have several answers. Raises ImpossibleError if there is no such puzzle, and
    LimitError if time runs out or none is found.

    >>> import frenicle
    >>> made = frenicle.puzzle(frenicle.magic(4), givens=8)
    >>> frenicle.count(made.problem).raw
    1
    """
    how: dict[str, Any] = {"seed": seed, "workers": workers, "time_limit": time_limit}
    how["hide_sum"] = hide_sum
    return next(puzzles(problem, 1, givens=givens, difficulty=difficulty, steps=steps, **how))


def puzzles(
    problem: Problem,
    number: int,
    *,
    pupils: int | None = None,
    givens: int | None = None,
    difficulty: str | None = None,
    steps: bool = False,
    hide_sum: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Puzzle]:
    """Yield `number` different puzzles, each as it is made. The options are those of `puzzle`.

    With `pupils`, yield so many for each of them in turn. No two pupils have the same sheet.
    """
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
    if pupils is not None and (pupils := whole(pupils, "the number of pupils")) > MAX_PUPILS:
        raise InputError(f"there may be {MAX_PUPILS:,} pupils at most, not {pupils:,}")
    if as_flag(hide_sum, "hide_sum") and not problem.has_sum:
        raise InputError(f"there is no sum to hide ({problem})")
    empty = givens == 0 and problem.has_sum and grade is None and not hide_sum
    if as_flag(steps, "steps") or difficulty:
        refuse_long_steps(problem)
    rng, threads, stop = (
        Unseeded(np.random.PCG64()) if seed is None else np.random.default_rng(as_seed(seed)),
        worker_count(workers),
        Stop.of_call(time_limit),
    )

    def make() -> Puzzle:
        posed = problem
        if problem.family in NEWSPAPERS and not problem.figure.printed:
            posed, found = set_totals(problem, grade, givens, rng, threads, stop)
        elif empty:
            found = emptied(problem, rng, threads, stop)
        elif grade is None:
            found = thinned(problem, givens, rng, threads, stop, hide_sum)
        else:
            found = graded(problem, grade, givens, rng, threads, stop, hide_sum)
        if isinstance(found, Impossible):
            raise ImpossibleError(no_square_text(problem, found, wider_values(problem, stop)))
        return replace(_puzzle(posed, found, grade, steps, hide_sum, stop), _made_from=problem)

    return _different(make, number) if pupils is None else _for_pupils(make, number, pupils, rng)


def _puzzle(
    problem: Problem, found: Thinned, grade: Grade | None, steps: bool, hide_sum: bool, stop: Stop
) -> Puzzle:
    posed = problem.with_clues(problem.filled(found.square).keeping(found.given))
    if not solves(posed, found.square):
        raise RuntimeError(f"the solution of a puzzle of {problem} failed its check")
    stated = as_told(posed, found.square, hide_sum)
    if grade or hide_sum or not found.given.any():
        posed = stated
    moves = []
    if problem.cells <= MAX_WORKED_CELLS and (steps or (found.unique and not grade)):
        moves = worked(stated, found.square, stop, unique=found.unique)
    shown = grade or (grade_of(moves) if found.unique else None)
    return Puzzle(
        posed,
        solution(problem, found.square),
        found.minimal,
        shown and shown.value,
        in_words(moves, stated) if steps else (),
        unique=found.unique,
        sum_hidden=hide_sum,
    )


def _new(make: Callable[[], Puzzle]) -> Iterator[Puzzle]:
    """Yield different puzzles, until no new one turns up."""
    seen: set[object] = set()
    repeats = 0
    while repeats < MAX_REPEATS:
        made, repeats = make(), repeats + 1
        if _key(made) not in seen:
            seen.add(_key(made))
            repeats = 0
            yield made


def _different(make: Callable[[], Puzzle], number: int) -> Iterator[Puzzle]:
    done = 0
    try:
        for made in islice(_new(make), number):
            done += 1
            yield made
        if done < number:
            raise LimitError("found no different puzzle")
    except LimitError as error:
        if number == 1:
            raise
        raise LimitError(f"stopped after {done} of {number}: {error}") from None


def _for_pupils(
    make: Callable[[], Puzzle], number: int, pupils: int, rng: np.random.Generator
) -> Iterator[Puzzle]:
    """Give each pupil new puzzles while they last, and then another choice of the earlier ones."""
    fresh, pool, dealt = _new(make), list[Puzzle](), set[tuple[int, ...]]()
    for pupil in range(1, pupils + 1):
        try:
            start = len(pool)
            pool += islice(fresh, number)
            chosen = tuple(range(start, len(pool)))
            if len(chosen) < number:
                if math.perm(len(pool), number) < pupil:
                    raise LimitError(f"found only {len(pool)} different puzzles")
                while len(chosen) < number or chosen in dealt:
                    chosen = tuple(rng.choice(len(pool), number, replace=False).tolist())
        except LimitError as error:
            raise LimitError(f"stopped after {pupil - 1} of {pupils} sheets: {error}") from None
        dealt.add(chosen)
        yield from (replace(pool[index], pupil=pupil) for index in chosen)


def _key(made: Puzzle) -> object:
    return made.problem.sum, made.problem.figure.printed, *made.problem.clues.entries().items()
