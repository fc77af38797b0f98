"""The techniques, from the easiest. Each finds the next move on a board, or None."""

from collections.abc import Callable, Container, Sequence
from itertools import combinations

from frenicle.models.constraints import Total
from frenicle.models.numbers import Number
from frenicle.solver.puzzles.steps import equations
from frenicle.solver.puzzles.steps.board import Board
from frenicle.solver.puzzles.steps.facts import CENTRE, Known, all_cells, in_letters
from frenicle.solver.puzzles.steps.moves import (
    Centred,
    Dead,
    Mixture,
    Move,
    Narrowed,
    Refuted,
    Shared,
    Solves,
    Stated,
    Technique,
    Tried,
)

FEW_LINES = 5
"""A mixture of more lines than this is harder to find than a trial."""
TRIED_CELLS = 6
"""The most cells at which a trial is looked for."""
MAX_TRIED = 8
"""The most candidates that are tried in turn for one cell."""
MAX_BLANKS_FOR_A_LONG_TRIAL = 9

Finder = Callable[[Board], Move | None]


def a_sum(board: Board) -> Move | None:
    """Find a sum that is not yet known, or a letter if that is the shorter way to it."""
    problem, known = board.problem, board.known
    wanted = {v for fact in board.facts for v in fact.variables[:3] if v < 0} - known.keys()
    if not wanted:
        return None
    if -1 in wanted and problem.sum is not None:
        return Move(Technique.SUM, -1, problem.sum, Stated())
    for rule, _ in problem.covering if problem.uses_all_values else ():
        if -1 - rule.which in wanted and (move := _shared(board, rule)):
            return move
    for fact, variable, value in equations.one_unknown(board.facts, known):
        if variable in wanted:
            return Move(Technique.SUM, variable, value, Solves(((fact, 1),)))
    if board.centre and CENTRE in known and -1 in wanted:
        total = equations.solved_by(((board.centre, 1),), known)
        return Move(Technique.SUM, -1, total, Centred(board.centre))
    if board.centre and CENTRE in board.meanings and (move := _beside_the_centre(board)):
        return move
    return _by_mixture(board, None, but=range(problem.cells))


def _beside_the_centre(board: Board) -> Move | None:
    """Find a letter by comparing a line with three times the centre, which holds letters."""
    assert board.centre
    centre = in_letters(board.centre, board.meanings)
    for fact in board.system:
        for mixture, left in equations.pairs([fact, centre], board.known):
            if len(left) == 1 and left[0] >= board.problem.cells:
                value = equations.solved_by(mixture, board.known)
                return Move(Technique.COMPARE, left[0], value, Solves(mixture))
    return None


def the_centre(board: Board) -> Move | None:
    """Find the centre of a 3×3 magic square from its sum."""
    if CENTRE in board.known or -1 not in board.known or board.centre is None:
        return None
    if CENTRE in board.meanings and board.known.keys() >= set(board.meanings[CENTRE].variables):
        return None  # its letters give it
    value = equations.solved_by(((board.centre, 1),), board.known)
    return Move(Technique.CENTRE, CENTRE, value, Centred(board.centre))


def _shared(board: Board, rule: Total) -> Move | None:
    every, cells = all_cells(board.problem, rule.power), range(board.problem.cells)
    assert every
    lines = [fact for fact in board.rules if fact.rule is rule]
    for variable, mixture in equations.mixtures([every, *lines], {}, but=cells).items():
        (first, times), *rest = mixture
        if first is every and {k for _, k in rest} == {-1 if times > 0 else 1}:
            used, total = tuple(fact for fact, _ in rest), every.expressions[1].constant
            value = equations.solved_by(mixture, {})
            return Move(Technique.SUM, variable, value, Shared(used, total, abs(times)))
    return None


def one_blank(board: Board) -> Move | None:
    """Solve the first equation that has one unknown."""
    for fact, variable, value in equations.one_unknown(board.facts, board.known):
        return Move(Technique.LINE, variable, value, Solves(((fact, 1),)))
    return None


def unused_numbers(board: Board) -> Move | None:
    """Find a cell that only one unused number suits, by as few rules as will show it."""
    single = [cell for cell, values in board.candidates.items() if len(values) == 1]
    for count in range(1 + max((len(board.all_fits[cell]) for cell in single), default=-1)):
        for cell in single:
            own = board.all_fits[cell]
            for fits in combinations(own, count) if count < 4 else [tuple(own)]:
                left = set(board.spare or ()).intersection(*(each.at(cell) for each in fits))
                if len(left) == 1:
                    return Move(Technique.UNUSED, cell, left.pop(), Narrowed(fits))
    return None


def two_lines(board: Board) -> Move | None:
    """Compare two equations that share an unknown."""
    pairs = equations.pairs(board.system, board.known)
    for mixture, left in sorted(pairs, key=lambda pair: len(pair[1])):
        if len(left) == 1:
            return Move(
                Technique.COMPARE,
                left[0],
                equations.solved_by(mixture, board.known),
                Solves(mixture),
            )
        if fits := board.fits(mixture, left):
            for cell in left:
                if len(values := fits.at(cell)) == 1:
                    return Move(Technique.COMPARE, cell, values.pop(), Narrowed((fits,)))
    return None


def a_few_lines(board: Board) -> Move | None:
    return _by_mixture(board, FEW_LINES)


def many_lines(board: Board) -> Move | None:
    return _by_mixture(board, None)


def _by_mixture(board: Board, most: int | None, but: Container[int] = ()) -> Move | None:
    facts = [fact for fact in board.system if fact.weights]
    if every := all_cells(board.problem, 1):
        facts.append(every)
    found: dict[int, Mixture] = equations.mixtures(facts, board.known, but)
    found |= equations.mixtures([fact for fact in board.rules if fact.product], board.known, but)
    variable = min(found, key=lambda variable: equations.length(found[variable]), default=None)
    if variable is None or (most is not None and equations.length(found[variable]) > most):
        return None
    value = equations.solved_by(found[variable], board.known)
    technique = Technique.SUM if variable < 0 else Technique.ALGEBRA
    return Move(technique, variable, value, Solves(found[variable]))


def refuted(
    board: Board, cell: int, value: Number, further: Sequence[Finder] = ()
) -> Refuted | None:
    """Follow a value to a dead end, by lines, unused numbers and any `further` techniques."""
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
            found = (find(board) for find in (unused_numbers, *further))
            if (move := next(filter(None, found), None)) is None:
                return None
            if 0 <= move.variable < board.problem.cells and not board.offers(move.value):
                return Refuted(value, tuple(moves), Dead(None, move.variable, move.value))
        moves.append(move)
        board = board.with_value(move.variable, move.value)


def a_trial(board: Board, answer: Known, further: Sequence[Finder] = ()) -> Move | None:
    """Of the cells with fewest candidates, settle the one whose wrong candidates fail soonest."""
    best: tuple[int, Move] | None = None
    for cell, values in sorted(board.candidates.items(), key=lambda c: len(c[1]))[:TRIED_CELLS]:
        if len(values) > MAX_TRIED or (best and len(values) > best[0]):
            break
        failures = []
        for value in sorted(values - {answer[cell]}):
            if (failure := refuted(board, cell, value, further)) is None:
                break
            failures.append(failure)
        else:
            cost = sum(1 + len(failure.moves) for failure in failures)
            if best is None or cost < best[0]:
                tried = Tried(tuple(sorted(values)), tuple(failures))
                best = cost, Move(Technique.TRIAL, cell, answer[cell], tried)
    return best and best[1]


def a_long_trial(board: Board, answer: Known) -> Move | None:
    """On a small board, make a trial in which lines are also compared and added together."""
    if len(board.blanks) > MAX_BLANKS_FOR_A_LONG_TRIAL or board.problem.leftover:
        return None
    return a_trial(board, answer, (two_lines, a_few_lines))
