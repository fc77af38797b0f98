"""The steps of a worked solution: each of the solver's moves, as a few sentences."""

from collections.abc import Iterable
from typing import assert_never

from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.reports.step import Step
from frenicle.reports.telling import cases, shared_sums
from frenicle.reports.telling.equation_text import sentence
from frenicle.reports.telling.names import Names
from frenicle.reports.telling.solved_equations import solved
from frenicle.solver.puzzles.steps import moves
from frenicle.solver.puzzles.steps.facts import Fact
from frenicle.solver.puzzles.steps.moves import Move


def in_words(
    made: Iterable[Move], problem: Problem, letters: Lettered | None = None
) -> tuple[Step, ...]:
    names, steps = Names(problem, problem.clues.entries(), letters), []
    for move in made:
        cell = (
            problem.figure.position(move.variable) if 0 <= move.variable < problem.cells else None
        )
        used = {at for fact in _facts_used(move) for at in fact.without_letters.variables}
        lit = tuple(sorted(variable for variable in used if 0 <= variable < problem.cells))
        steps.append(Step(cell, move.value, move.technique.value, _told(move, names), lit))
        names.known[move.variable] = move.value
    return tuple(steps)


def _facts_used(move: Move) -> list[Fact]:
    match reason := move.reason:
        case moves.Shared():
            return list(reason.lines)
        case moves.Centred():
            return [reason.fact]
        case moves.Solves():
            return [fact for fact, _ in reason.mixture]
        case moves.Narrowed():
            return [fact for fits in reason.fits for fact, _ in fits.mixture]
        case _:
            return []


def _told(move: Move, names: Names) -> str:
    match reason := move.reason:
        case moves.Stated():
            return sentence(f"{names.name(move.variable)} is given: {names.spelt(move.value)}")
        case moves.Shared():
            return shared_sums.shared(reason, move, names)
        case moves.Centred():
            return shared_sums.centred(reason, move, names)
        case moves.Solves():
            return solved(reason.mixture, move, names)
        case moves.Narrowed():
            return cases.narrowed(reason, move, names)
        case moves.Tried():
            return cases.tried(reason, move, names)
        case moves.Chosen():
            return cases.chosen(reason, move, names)
        case _:
            assert_never(reason)
