"""Working a solution out step by step."""

from frenicle.models.errors import InputError
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.reports.step import Step
from frenicle.reports.telling.worked_steps import in_words
from frenicle.solver.puzzles.steps import working
from frenicle.solver.puzzles.steps.working import MAX_WORKED_CELLS
from frenicle.solver.runtime.stop import Stop


def refuse_long_steps(problem: Problem) -> None:
    if problem.cells > MAX_WORKED_CELLS:
        raise InputError(f"steps are for {MAX_WORKED_CELLS} cells at most, not {problem.cells:,}")


def worked(
    problem: Problem,
    square: Array,
    stop: Stop,
    unique: bool | None,
    letters: Lettered | None = None,
) -> tuple[Step, ...]:
    return in_words(working.worked(problem, square, stop, unique, letters), problem, letters)
