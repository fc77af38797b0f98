"""The techniques, from the easiest. Each finds the next move on a board, or None."""

from collections.abc import Callable, Container
from itertools import combinations

from frenicle.models.constraints import Total
from frenicle.models.numbers import Number
from frenicle.solver.puzzles.steps import equations
from frenicle.solver.puzzles.steps.board import Board
from frenicle.solver.puzzles.steps.facts import Known, all_cells
from frenicle.solver.puzzles.steps.moves import (
    Dead,
    Mixture,
    Move,
    Narrowed,
    Refuted,
    Shared,
    Solves,
    Stated,
    Tried,
)

FEW_LINES = 5
"""A mixture of more lines than this is harder to find than a trial."""
TRIED_CELLS = 6
MAX_TRIED = 8
"""The most candidates that are tried in turn for one cell."""

Technique = Callable[[Board], Move | None]


def a_sum(board: Board) -> Move | None:
    """Or a letter, if that is the shorter way to it."""
    problem, known = board.problem, board.known
    wanted = {v for fact in board.facts for v in fact.variables[:3] if v < 0} - known.keys()
    if not wanted:
        return None
    if -1 in wanted and problem.sum is not None:
        return Move("sum", -1, problem.sum, Stated())
    for rule, _ in problem.covering if problem.uses_all_values else ():
        if -1 - rule.which in wanted and (move := _shared(board, rule)):
            return move
    for fact, variable, value in equations.one_unknown(board.facts, known):
        if variable in wanted:
            return Move("sum", variable, value, Solves(((fact, 1),)))
    return _by_mixture(board, None, but=range(problem.cells))


def _shared(board: Board, rule: Total) -> Move | None:
    every, cells = all_cells(board.problem, rule.power), range(board.problem.cells)
    assert every
    lines = [fact.without_letters for fact in board.facts if fact.rule is rule]
    for variable, mixture in equations.mixtures([every, *lines], {}, but=cells).items():
        (first, times), *rest = mixture
        if first is every and {k for _, k in rest} == {-1 if times > 0 else 1}:
            used, total = tuple(fact for fact, _ in rest), every.expressions[1].constant
            value = equations.solved_by(mixture, {})
            return Move("sum", variable, value, Shared(used, total, abs(times)))
    return None


def one_blank(board: Board) -> Move | None:
    for fact, variable, value in equations.one_unknown(board.facts, board.known):
        return Move("line", variable, value, Solves(((fact, 1),)))
    return None


def unused_numbers(board: Board) -> Move | None:
    """The cell that the fewest rules, between them, leave one value."""
    single = [cell for cell, values in board.candidates.items() if len(values) == 1]
    for count in range(1 + max((len(board.all_fits[cell]) for cell in single), default=-1)):
        for cell in single:
            own = board.all_fits[cell]
            for fits in combinations(own, count) if count < 4 else [tuple(own)]:
                left = set(board.spare or ()).intersection(*(each.at(cell) for each in fits))
                if len(left) == 1:
                    return Move("unused", cell, left.pop(), Narrowed(fits))
    return None


def two_lines(board: Board) -> Move | None:
    for mixture, left in sorted(equations.pairs(board.facts, board.known), key=lambda p: len(p[1])):
        if len(left) == 1:
            return Move(
                "compare", left[0], equations.solved_by(mixture, board.known), Solves(mixture)
            )
        if fits := board.fits(mixture, left):
            for cell in left:
                if len(values := fits.at(cell)) == 1:
                    return Move("compare", cell, values.pop(), Narrowed((fits,)))
    return None


def a_few_lines(board: Board) -> Move | None:
    return _by_mixture(board, FEW_LINES)


def many_lines(board: Board) -> Move | None:
    return _by_mixture(board, None)


def _by_mixture(board: Board, most: int | None, but: Container[int] = ()) -> Move | None:
    facts = [fact for fact in board.facts if fact.weights]
    if every := all_cells(board.problem, 1):
        facts.append(every)
    found: dict[int, Mixture] = equations.mixtures(facts, board.known, but)
    found |= equations.mixtures([fact for fact in board.facts if fact.product], board.known, but)
    variable = min(found, key=lambda variable: equations.length(found[variable]), default=None)
    if variable is None or (most is not None and equations.length(found[variable]) > most):
        return None
    value = equations.solved_by(found[variable], board.known)
    return Move("sum" if variable < 0 else "algebra", variable, value, Solves(found[variable]))


def refuted(board: Board, cell: int, value: Number) -> Refuted | None:
    """Follow a value with the first two techniques, to see if they come to a dead end."""
    board, moves = board.with_value(cell, value), list[Move]()
    while True:
        if broken := next((fact for fact in board.facts if not fact.allows(board.known)), None):
            return Refuted(value, tuple(moves), Dead(broken))
        for fact, at, needed in equations.one_unknown(board.facts, board.known):
            if 0 <= at < board.problem.cells and not board.offers(needed):
                return Refuted(value, tuple(moves), Dead(fact, at, needed))
        if (move := one_blank(board)) is None:
            for at, values in board.candidates.items():
                if not values:
                    empty = (fits.mixture[0][0] for fits in board.all_fits[at] if not fits.ways)
                    return Refuted(value, tuple(moves), Dead(next(empty, None), at))
            if (move := unused_numbers(board)) is None:
                return None
        moves.append(move)
        board = board.with_value(move.variable, move.value)


def a_trial(board: Board, answer: Known) -> Move | None:
    """Among the cells with fewest candidates, the one whose wrong ones fail soonest."""
    best: tuple[int, Move] | None = None
    for cell, values in sorted(board.candidates.items(), key=lambda c: len(c[1]))[:TRIED_CELLS]:
        if len(values) > MAX_TRIED or (best and len(values) > best[0]):
            break
        failures = []
        for value in sorted(values - {answer[cell]}):
            if (failure := refuted(board, cell, value)) is None:
                break
            failures.append(failure)
        else:
            cost = sum(1 + len(failure.moves) for failure in failures)
            if best is None or cost < best[0]:
                tried = Tried(tuple(sorted(values)), tuple(failures))
                best = cost, Move("trial", cell, answer[cell], tried)
    return best and best[1]
