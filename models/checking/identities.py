"""Checking a grid of letters: a rule holds if it holds whatever numbers the letters stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from frenicle.models.checking.arithmetic import MAX_LISTED
from frenicle.models.checking.faults import Violation
from frenicle.models.constraints import Comparison, Constraint, Total
from frenicle.models.errors import InputError, quoted
from frenicle.models.figures.figure import Figure
from frenicle.models.letter_text import expression_text
from frenicle.models.notation import Notation
from frenicle.models.numbers import Number
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.problem import Problem

MAX_TERMS = 2000
"""A product of cells is not multiplied out past so many terms."""

Broken = tuple[str, Sequence[int], Polynomial, Polynomial]
"""A rule's name, its cells, what it comes to, and what it should."""


def _worked_out(expression: Polynomial, cells: Sequence[Polynomial]) -> Polynomial:
    """Put the cells' expressions into another. The last of `cells` stands for S."""

    def times(left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left.terms) > MAX_TERMS:
            raise InputError(f"these letters multiply out to more than {MAX_TERMS:,} terms")
        return left * right

    products = (
        reduce(times, (cells[v] for v in monomial), Polynomial.number(factor))
        for monomial, factor in expression.terms
    )
    return Polynomial.of(term for product in products for term in product.terms)


def compared(
    constraints: Sequence[Constraint], cells: list[Polynomial], target: Number | None = None
) -> tuple[Polynomial | None, list[Broken]]:
    """Find the sum, which is the `target` or else the one that most lines have, and what is off."""
    totals = [
        (rule, group, _worked_out(rule.added(group.tolist()), cells))
        for rule in constraints
        if isinstance(rule, Total)
        for group in rule.groups.cells()
    ]
    equations = [rule for rule in constraints if not isinstance(rule, Total)]
    votes: dict[int, Counter[Polynomial]] = defaultdict(Counter)
    for total, _, found in totals:
        if total.multiple:
            votes[total.which][(found - total.constant) * (1 / total.multiple)] += 1
    for rule in equations:
        if not isinstance(rule, Comparison) or rule.sign != "=":
            raise InputError(f"letters can be held only to equations, not to {quoted(rule.name)}")
        if rule.gives_sum:
            votes[0][_worked_out(rule.expressions[0], cells)] += 1
    sums = {which: own.most_common(1)[0][0] for which, own in votes.items()}
    if target is not None:
        sums[0] = Polynomial.number(target)
    sides: list[Broken] = []
    for total, group, found in totals:
        expected = sums.get(total.which, Polynomial()) * total.multiple + total.constant
        sides.append((f"{total.label(group)} adds up to", group.tolist(), found, expected))
    for rule in equations:
        left, right = (
            _worked_out(e, [*cells, sums.get(0, Polynomial())]) for e in rule.expressions
        )
        used = sorted({v for each in rule.expressions for v in each.variables} - {SUM})
        sides.append((f"{(rule.labels or [rule.name])[0]} comes to", used, left, right))
    return sums.get(0), [side for side in sides if side[2] != side[3]]


def letter_violations(
    problem: Problem, cells: list[Polynomial]
) -> tuple[Polynomial | None, tuple[Violation, ...]]:
    """Find the sum, unless a rule is broken, and list all that is wrong."""
    figure, notation = problem.figure, problem.notation
    total, broken = compared(problem.constraints, cells, problem.sum)
    for at, clue in problem.clues.entries().items():
        if cells[at] != Polynomial.number(clue):
            broken.append((f"{figure.place(at)} is", [at], cells[at], Polynomial.number(clue)))
    faults = [
        Violation(
            "rule",
            f"{what} {expression_text(found, notation)}, not {expression_text(wanted, notation)}",
            tuple(map(figure.position, group)),
        )
        for what, group, found, wanted in broken[:MAX_LISTED]
    ]
    if not problem.repeats:
        faults += _repeated(cells, figure, notation)
    return None if broken else total, tuple(faults)


def _repeated(cells: list[Polynomial], figure: Figure, notation: Notation) -> Iterator[Violation]:
    for expression, times in Counter(cells).items():
        if times > 1:
            holders = np.flatnonzero([own == expression for own in cells]).tolist()
            message = f"{expression_text(expression, notation)} is used {times} times"
            yield Violation("repeated", message, tuple(map(figure.position, holders)))
