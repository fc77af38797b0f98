"""Completion of lines that come with a few side rules, such as inequalities, lists or products.

The lines are first solved alone, by the methods that are fast at them. If that is impossible then
so is the task, and if a solution happens to keep the side rules then it is the answer.

Otherwise CP-SAT picks values for just the blanks that the side rules mention. Those are pinned as
clues, which leaves only lines again. If these then have no solution, that proves nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constraints import STATEMENTS, Comparison, Sign, Statement, Total
from frenicle.models.constructions.hints import variants
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid
from frenicle.models.lowering.linear import remainders, rows_of
from frenicle.models.numbers import Array, Number
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.problem import Problem
from frenicle.solver.completion.methods import sat
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.preparing import prepared
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import Method, Round, Turn, attempts
from frenicle.solver.presolve.proofs import Impossible

EFFORT_A_TRY = 0.02
"""About what a try costs if it is soon seen to fail."""
PICKING_SHARE = 10
"""The effort that picking values may take, in turns. It mostly needs far less."""
MAX_SAMPLED = 2000
"""Picking first tries this many of the values, since CP-SAT is slow with many more."""
SPREAD = 2
"""How many standard deviations the picked values of a line may stray from their fair share."""


def around(methods: Sequence[Method]) -> Method:
    """Make the method that leaves the lines to these others."""
    return Method(
        name="pinning",
        attempt=partial(attempt, methods),
        kinds=(Total, *STATEMENTS),
        refusal=refusal,
        budget=budget,
    )


def refusal(task: Task) -> str | None:
    return None if task.has_side_rules else "it takes only lines with a few side rules"


def budget(task: Task, this_round: Round) -> float:
    return this_round.effort


def attempt(methods: Sequence[Method], task: Task, turn: Turn) -> Outcome | None:
    """Try again and again, until the effort is spent or a search of the lines runs out."""
    for _ in range(math.ceil(turn.effort / EFFORT_A_TRY)):
        outcome = _searched(task.lines_alone, methods, turn, first_round=turn.round)
        if outcome is None:
            return None
        if isinstance(outcome, Impossible):
            return Impossible()
        free = task.options.avoid is None
        for grid in variants(task.problem, outcome.grid) if free else [outcome.grid]:
            if solves(task.problem, grid):
                return Solved(np.ascontiguousarray(grid))
        picked = _picked(task, turn)
        if not isinstance(picked, Solved):
            return picked
        outcome = _searched_with(picked.grid.ravel(), task, methods, turn)
        if not isinstance(outcome, Impossible):
            return outcome
    return None


def _searched(
    task: Task, methods: Sequence[Method], turn: Turn, first_round: int
) -> Outcome | None:
    """Give the methods their turns, from `first_round` up to the round of this turn."""
    for each in attempts(task, methods, int(turn.rng.integers(2**62)), rounds=turn.round + 1):
        turn.stop.check()
        if each.round >= first_round and (outcome := each.run(turn.stop)):
            return outcome
    return None


def _searched_with(
    values: Array, task: Task, methods: Sequence[Method], turn: Turn
) -> Outcome | None:
    """Search the lines with these values pinned in the blanks that the side rules mention."""
    lines, clues = task.lines_alone, task.problem.clues
    numbers, given = clues.numbers.astype(np.result_type(clues.numbers, values)), clues.given.copy()
    numbers.flat[task.side_blanks], given.flat[task.side_blanks] = values, True
    pinned = replace(lines.problem, clues=Grid(numbers, given, clues.figure), sum=task.sums.get(0))
    left = prepared(pinned, turn.stop, lines.options)
    return _searched(left, methods, turn, first_round=0) if isinstance(left, Task) else left


def _picked(task: Task, turn: Turn) -> Outcome | None:
    """Pick random values that keep the side rules and, if possible, leave the lines room."""
    if not task.side_blanks:
        return Impossible()  # the side rules are settled, and a solution of the lines broke them
    picking = turn._replace(round=0, effort=PICKING_SHARE * turn.effort)
    outcome = None
    for part in task.kept(_parts):
        if isinstance(outcome := sat.attempt(part, picking), Solved):
            break
    return outcome


def _parts(task: Task) -> list[Task]:
    """Make two tasks of the side blanks alone.

    The first has a sample of the values, and keeps each line near its fair share. The second asks
    no more than the rules do, so if it is impossible then so is the whole task.
    """
    shape, spare = (1, len(task.side_blanks)), task.spare()
    needed, wanted = list(_side_rules(task)), []
    margin = SPREAD * float(spare.astype(float).std())
    for places, size, need in _lines_through(task):
        total, share = Polynomial.total(places), Fraction(need) * len(places) / size
        if len(places) == size:
            needed.append(_compared(total, "=", need))
        else:
            stray = Fraction(margin * math.sqrt(len(places) * (1 - len(places) / size)))
            wanted.append(_compared(total, "<=", math.ceil(share + stray)))
            wanted.append(_compared(-total, "<=", math.ceil(stray - share)))
    sample = np.random.default_rng(0).permutation(spare)[:MAX_SAMPLED]
    blank, repeats = Grid.blank(Rectangle(shape)), task.problem.repeats
    problems = [
        Problem("none", tuple(rules), as_values(values.tolist()), blank, repeats=repeats)
        for rules, values in [(needed + wanted, sample), (needed, spare)]
    ]
    return [Task(problem, {}, Options(seed=0)) for problem in problems]


def _side_rules(task: Task) -> Iterator[Statement]:
    """Yield the side rules with the clues put in, and each blank numbered among the side blanks."""
    problem, places = task.problem, {cell: k for k, cell in enumerate(task.side_blanks)}
    known = problem.clues.entries() | {SUM: task.sums.get(0, 0)}
    rows = (row for rule in problem.totals if rule.power > 1 for row in rows_of(rule))
    for rule in [*problem.statements, *(_compared(row, "=", 0) for row in rows)]:
        expressions = (each.given(known).renamed(places.__getitem__) for each in rule.expressions)
        yield replace(rule, expressions=tuple(expressions))


def _lines_through(task: Task) -> Iterator[tuple[list[int], int, Number]]:
    """For each line with side blanks and a known sum, yield those, all its blanks, and its need."""
    clues = task.problem.clues
    # The last place is for the -1 that marks a filled cell.
    places = np.full(task.count + 1, -1)
    numbers = np.searchsorted(np.flatnonzero(~clues.given), task.side_blanks)
    places[numbers] = np.arange(len(numbers))
    for rule in remainders(task.problem, clues, task.sums):
        if not rule.share:
            on = places[rule.blanks]
            for line in np.flatnonzero((on >= 0).any(axis=1)):
                size = int((rule.blanks[line] >= 0).sum())
                yield on[line][on[line] >= 0].tolist(), size, rule.needs[line]


def _compared(expression: Polynomial, sign: Sign, number: Number) -> Comparison:
    return Comparison((expression, Polynomial.number(number)), sign)
