"""A worked solution, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from frenicle.api.telling.moves import told
from frenicle.api.telling.names import Names
from frenicle.models.errors import InputError
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.solver.puzzles.steps import working
from frenicle.solver.puzzles.steps.moves import Move
from frenicle.solver.puzzles.steps.working import MAX_WORKED_CELLS
from frenicle.solver.runtime.stop import Stop


@dataclass(frozen=True)
class Step:
    """One step of a worked solution. It follows from the clues and the steps before it."""

    cell: tuple[int, int] | None
    """Its row and column, from 1. None where the step finds a sum or a letter."""
    value: Number
    technique: str
    """One of sum, centre, line, unused, compare, algebra, trial and choice."""
    text: str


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


def in_words(
    made: Iterable[Move], problem: Problem, letters: Lettered | None = None
) -> tuple[Step, ...]:
    names, steps = Names(problem, problem.clues.entries(), letters), []
    for move in made:
        cell = (
            problem.figure.position(move.variable) if 0 <= move.variable < problem.cells else None
        )
        steps.append(Step(cell, move.value, move.technique.value, told(move, names)))
        names.known[move.variable] = move.value
    return tuple(steps)


def numbered(steps: Sequence[Step]) -> list[str]:
    return [f"{number}. {step.text}" for number, step in enumerate(steps, 1)]
