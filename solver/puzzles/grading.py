"""Making a puzzle of a given grade. Its solver is told the sum, unless that is hidden.

Clues are taken out for as long as the grade's techniques still fill the rest, which also proves
that there is one completion. A hard puzzle loses one clue more, with a search for the proof.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.errors import ImpossibleError, InputError, LimitError
from frenicle.models.numbers import Array
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.solver.counting.listing import listed
from frenicle.solver.counting.request import Request
from frenicle.solver.presolve.bounding import finite
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.puzzles.puzzles import Thinned, drawn, thin
from frenicle.solver.puzzles.steps.facts import facts_of
from frenicle.solver.puzzles.steps.working import Grade, falls_to, grade_of, is_algebra, worked
from frenicle.solver.runtime.stop import Stop

TRIES = 40
TRIES_A_SQUARE = 2
MAX_SURVEYED = 30_000
"""The most puzzles that are all gone through, to see whether a grade can be had."""


def as_told(problem: Problem, square: Array, hide_sum: bool = False) -> Problem:
    """Return the problem as a puzzle's solver knows it: with this square's sum, or with none."""
    return replace(problem, sum=None if hide_sum else reported_sum(problem, square))


def grade(told: Problem, square: Array, given: Array, stop: Stop) -> Grade | None:
    """Grade the clues under the mask `given`, whose only completion is this square."""
    posed = replace(told, clues=told.filled(square).keeping(given))
    return grade_of(worked(posed, square, stop, unique=True))


def described(wanted: Grade | None, givens: int | None) -> str:
    asked = f"{wanted.value} puzzle" if wanted else "puzzle"
    if givens is not None:
        asked += " with 1 clue" if givens == 1 else f" with {givens} clues"
    return asked


def graded(
    problem: Problem,
    wanted: Grade,
    givens: int | None,
    rng: np.random.Generator,
    workers: int,
    stop: Stop,
    hide_sum: bool = False,
) -> Thinned | Impossible:
    """Make a puzzle of the grade that is wanted.

    Raises ImpossibleError if there is no such puzzle, and LimitError if none is found.
    """
    asked = described(wanted, givens)
    if givens == problem.cells:
        raise ImpossibleError(f"there is no {asked} ({problem}): that leaves no blank")
    if wanted is Grade.HARD and is_algebra(problem):
        raise ImpossibleError(
            f"there is no {asked} ({problem}): with such values the lines alone settle any puzzle "
            "that has one answer, and no trial is needed"
        )
    for turn in range(TRIES):
        if turn % TRIES_A_SQUARE == 0 and isinstance(
            square := drawn(problem, rng, workers, stop), Impossible
        ):
            return square
        assert not isinstance(square, Impossible)
        if found := attempt(
            as_told(problem, square, hide_sum), square, wanted, givens, rng, workers, stop
        ):
            return found
    if (every := _all_solutions(replace(problem, sum=None) if hide_sum else problem, stop)) is None:
        raise LimitError(f"found no {asked} in {TRIES} tries, so there may be none at this size")
    every = every[rng.permutation(len(every))]
    for square, given in _all_puzzles(problem, every, givens, hide_sum, stop):
        if problem.sum not in (None, reported_sum(problem, square)):
            continue
        if grade(as_told(problem, square, hide_sum), square, given, stop) == wanted:
            return Thinned(square, given, minimal=False)
    raise ImpossibleError(f"there is no {asked} ({problem}): every puzzle was tried")


def attempt(
    problem: Problem,
    square: Array,
    wanted: Grade,
    givens: int | None,
    rng: np.random.Generator,
    workers: int,
    stop: Stop,
) -> Thinned | None:
    """Take clues out of one square, and return the puzzle if it is the kind that is wanted."""
    full, facts = problem.filled(square), facts_of(problem)
    given = np.ones(problem.shape, dtype=bool)
    level = Grade.EASY if wanted is Grade.EASY else Grade.MEDIUM
    kept = problem.clues.given.copy()
    lines = [fact.variables[1:] for fact in facts if fact.variables[:1] == (SUM,)]
    if wanted is Grade.EASY and lines and problem.sum is None and 0 not in problem.sums_from_values:
        kept.flat[list(lines[rng.integers(len(lines))])] = True  # a full line shows the sum
    for cell in rng.permutation(np.flatnonzero(~kept)).tolist():
        given.flat[cell] = False
        given.flat[cell] = not falls_to(level, problem, facts, full.keeping(given), stop)
    if wanted is Grade.HARD:
        fewer = min(int(given.sum()) - 1, problem.cells if givens is None else givens)
        if thin(problem, square, given, fewer, rng, workers, stop).given.sum() > fewer:
            return None
    if given.all() or grade(problem, square, given, stop) != wanted:
        return None
    for cell in rng.permutation(np.flatnonzero(~given)).tolist():
        if givens is not None and given.sum() < givens:
            given.flat[cell] = True
            given.flat[cell] = grade(problem, square, given, stop) == wanted
    return Thinned(square, given, minimal=False) if givens in (None, given.sum()) else None


def _all_solutions(problem: Problem, stop: Stop) -> Array | None:
    most = MAX_SURVEYED >> int((~problem.clues.given).sum())
    try:
        request = Request(finite(problem, stop), "none", visiting=True)
    except InputError:
        return None
    if not most:
        return None
    stacks = listed(request, "auto", 1, stop)
    squares = list(islice((square for stack, _ in stacks for square in stack), most + 1))
    stacks.close()
    return np.array(squares) if len(squares) <= most else None


def _all_puzzles(
    problem: Problem, squares: Array, givens: int | None, hide_sum: bool, stop: Stop
) -> Iterator[tuple[Array, Array]]:
    """Yield each square with each mask of clues that no other square (of its sum) shares."""
    blanks, kept = np.flatnonzero(~problem.clues.given).tolist(), int(problem.clues.given.sum())
    sums = [None if hide_sum else reported_sum(problem, square) for square in squares]
    for count in range(len(blanks)) if givens is None else [givens - kept]:
        for cells in combinations(blanks, count):
            stop.check()
            given, alike = problem.clues.given.copy(), defaultdict(list)
            given.flat[list(cells)] = True
            for square, total in zip(squares, sums, strict=True):
                alike[total, *square[given].tolist()].append(square)
            yield from ((own[0], given) for own in alike.values() if len(own) == 1)
