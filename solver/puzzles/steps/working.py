"""A whole worked solution, and the grade that its hardest step gives a puzzle."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from frenicle.models.errors import InputError, LimitError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, item
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.models.values import Domain
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.puzzles.steps import techniques
from frenicle.solver.puzzles.steps.board import Board
from frenicle.solver.puzzles.steps.facts import Fact, facts_of
from frenicle.solver.puzzles.steps.moves import Chosen, Move, Tried
from frenicle.solver.puzzles.steps.techniques import MAX_TRIED, Technique
from frenicle.solver.runtime.stop import Stop

MAX_CELLS = 400
PATIENCE = 0.1

GRADES = "easy", "medium", "hard"
SUFFICIENT: dict[str, list[Technique]] = {
    "easy": [techniques.a_sum, techniques.one_blank],
    "medium": [
        techniques.a_sum,
        techniques.one_blank,
        techniques.unused_numbers,
        techniques.two_lines,
    ],
}
"""For a grade, the techniques that its puzzles are made to fall to. With endless values, where
unused numbers say little, medium ones may need a few lines together."""


def _moves(board: Board, allowed: Sequence[Technique], stop: Stop) -> Iterator[Move]:
    """Until there is none to make. A sum is worked out even on a full board."""
    while move := next(
        filter(None, (each(board) for each in allowed[: None if board.blanks else 1])), None
    ):
        stop.check()
        yield move
        board = board.with_value(move.variable, move.value)


def is_algebra(problem: Problem) -> bool:
    """Whether its equations are all there is to it, so that no trial can help."""
    return problem.algebraic and problem.values in (Domain.INTEGERS, Domain.RATIONALS)


def falls_to(grade: str, problem: Problem, facts: list[Fact], clues: Grid, stop: Stop) -> bool:
    """Whether a grade's techniques fill clues that have a completion. If so, they have only one."""
    board = Board(problem, facts, clues.entries())
    allowed = SUFFICIENT[grade] + [techniques.a_few_lines] * (
        grade != "easy" and isinstance(problem.values, Domain)
    )
    placed = sum(move.variable >= 0 for move in _moves(board, allowed, stop))
    return placed == len(board.blanks)


def worked(
    problem: Problem,
    square: Array,
    stop: Stop,
    unique: bool | None,
    letters: Lettered | None = None,
) -> list[Move]:
    """The way from the problem's clues to this completion."""
    answer = dict(enumerate(map(item, square.flat)))
    allowed: list[Technique] = [
        *SUFFICIENT["medium"],
        techniques.a_few_lines,
        partial(techniques.a_trial, answer=answer),
        techniques.many_lines,
        partial(_by_search, square=square, unique=unique, stop=stop),
    ]
    board = Board(problem, facts_of(problem, letters), problem.clues.entries())
    moves = list(_moves(board, allowed, stop))
    if any(answer.get(move.variable, move.value) != move.value for move in moves):
        raise RuntimeError(f"the steps for {problem} do not lead to its completion")
    return moves


def _by_search(board: Board, square: Array, unique: bool | None, stop: Stop) -> Move:
    """Where nothing simple is left, the solver says whether the tightest cell is a choice."""
    problem, candidates = board.problem, board.candidates
    cell = min(board.blanks, key=lambda cell: len(candidates.get(cell, ())))
    value, cells = item(square.flat[cell]), np.arange(problem.cells).reshape(problem.shape)
    if is_algebra(problem):
        return Move("choice", cell, value, Chosen(None, free=True))
    if not unique:
        full, found = Grid.filled(square, problem.look), None
        so_far = replace(problem, clues=full.keeping(~np.isin(cells, board.blanks)))
        with suppress(LimitError, InputError):
            found = solve(
                so_far, stop, Options(avoid=full.keeping(cells == cell), patience=PATIENCE)
            )
        stop.check()
        if found is None or isinstance(found, Solved):
            other = None if found is None else item(found.grid.flat[cell])
            return Move("choice", cell, value, Chosen(None if other == value else other))
    listed = tuple(sorted(candidates[cell])) if candidates else None
    wrong = [other for other in listed or () if other != value][: 2 * MAX_TRIED]
    failures = filter(None, (techniques.refuted(board, cell, other) for other in wrong))
    return Move("trial", cell, value, Tried(listed, tuple(failures)))


def grade_of(moves: Iterable[Move]) -> str:
    used = {move.technique for move in moves}
    return "hard" if "trial" in used else "easy" if used <= {"sum", "line"} else "medium"
