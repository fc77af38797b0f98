"""A whole worked solution, and the grade that its hardest step gives a puzzle."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from functools import partial

import numpy as np

from frenicle.models.errors import InputError, LimitError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, item
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.models.values import Domain
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.puzzles.steps import techniques
from frenicle.solver.puzzles.steps.board import Board
from frenicle.solver.puzzles.steps.facts import Fact, expressions_of, facts_of
from frenicle.solver.puzzles.steps.moves import Centred, Chosen, Move, Solves, Technique, Tried
from frenicle.solver.puzzles.steps.techniques import MAX_TRIED, Finder
from frenicle.solver.runtime.stop import Stop

MAX_WORKED_CELLS = 400
PATIENCE = 0.1


class Grade(Enum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


EASY: list[Finder] = [techniques.a_sum, techniques.one_blank]
MEDIUM: list[Finder] = [
    techniques.a_sum,
    techniques.the_centre,
    techniques.one_blank,
    techniques.unused_numbers,
    techniques.two_lines,
]
ON_A_FULL_BOARD: list[Finder] = [
    techniques.a_sum,
    techniques.one_blank,
    techniques.two_lines,
    techniques.many_lines,
]
"""The techniques that can find a sum or a letter once no blank is left."""


def _moves(board: Board, allowed: Sequence[Finder], stop: Stop) -> Iterator[Move]:
    """Make the first move that is found, again and again, until there is none."""
    while True:
        if not board.blanks:
            allowed = ON_A_FULL_BOARD if board.meanings else [techniques.a_sum]
        if (move := next(filter(None, (find(board) for find in allowed)), None)) is None:
            return
        stop.check()
        yield move
        board = board.with_value(move.variable, move.value)


def _fills(board: Board, allowed: Sequence[Finder], stop: Stop) -> bool:
    return {move.variable for move in _moves(board, allowed, stop)}.issuperset(board.blanks)


def is_algebra(problem: Problem) -> bool:
    """Whether its equations are all there is to it, so that no trial can help."""
    return not problem.leftover and problem.values in (Domain.INTEGERS, Domain.RATIONALS)


def falls_to(grade: Grade, problem: Problem, facts: list[Fact], clues: Grid, stop: Stop) -> bool:
    """Whether the techniques of an easy or a medium puzzle fill the blanks round these clues.

    The clues must have a completion, and this then proves that they have only one. With endless
    values, where unused numbers say little, a medium puzzle may need a few lines together.
    """
    allowed = EASY if grade is Grade.EASY else MEDIUM
    if grade is not Grade.EASY and isinstance(problem.values, Domain):
        allowed = [*allowed, techniques.a_few_lines]
    return _fills(Board(problem, facts, clues.entries()), allowed, stop)


def worked(
    problem: Problem,
    square: Array,
    stop: Stop,
    unique: bool | None,
    letters: Lettered | None = None,
) -> list[Move]:
    """Find the moves from the problem's clues to this completion."""
    answer = dict(enumerate(map(item, square.flat)))
    facts, meanings = facts_of(problem, letters), expressions_of(problem, letters)
    board = Board(problem, facts, problem.clues.entries(), meanings)
    allowed: list[Finder] = [
        *MEDIUM,
        techniques.a_few_lines,
        partial(techniques.a_trial, answer=answer),
        techniques.many_lines,
        partial(techniques.a_long_trial, answer=answer),
        partial(_by_search, square=square, unique=unique, stop=stop),
    ]
    if board.centre and _fills(board, EASY, stop):
        allowed = EASY  # so that the key to an easy puzzle asks for no more than its lines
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
        return Move(Technique.CHOICE, cell, value, Chosen(None, free=True))
    if not unique:
        full, found = problem.filled(square), None
        so_far = replace(problem, clues=full.keeping(~np.isin(cells, board.blanks)))
        with suppress(LimitError, InputError):
            found = solve(
                so_far, stop, Options(avoid=full.keeping(cells == cell), patience=PATIENCE)
            )
        stop.check()
        if found is None or isinstance(found, Solved):
            other = None if found is None else item(found.grid.flat[cell])
            return Move(Technique.CHOICE, cell, value, Chosen(None if other == value else other))
    listed = tuple(sorted(candidates[cell])) if candidates else None
    wrong = [other for other in listed or () if other != value][: 2 * MAX_TRIED]
    failures = filter(None, (techniques.refuted(board, cell, other) for other in wrong))
    return Move(Technique.TRIAL, cell, value, Tried(listed, tuple(failures)))


def _is_plain_sum(move: Move) -> bool:
    """Tell whether a move finds a sum, other than a hidden one that takes more than a line."""
    reason = move.reason
    reasoned = isinstance(reason, Centred) or (
        isinstance(reason, Solves) and len(reason.mixture) > 1
    )
    return move.technique is Technique.SUM and not (reasoned and move.variable == SUM)


def grade_of(moves: Iterable[Move]) -> Grade | None:
    """Grade a solution by its hardest move. One that fills no blank has no grade."""
    used = {move.technique for move in moves if not _is_plain_sum(move)}
    if not used:
        return None
    if Technique.TRIAL in used:
        return Grade.HARD
    return Grade.EASY if used == {Technique.LINE} else Grade.MEDIUM
