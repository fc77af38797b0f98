"""Telling whether a statement is settled already by the values, the clues and the equations.

Each test treats all cells alike. So where a symmetry of the problem exchanges two statements, both
are dropped or neither is, and the symmetry can still be found.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from frenicle.models.checking.statements import holds
from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Constraint,
    Different,
    Parity,
    Statement,
    Total,
)
from frenicle.models.lowering.linear import clue_rows, rows_of
from frenicle.models.lowering.row_space import RowSpace, TooDenseError
from frenicle.models.numbers import Number, compact
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem
from frenicle.models.trees import Node
from frenicle.models.values import Domain, Pool

MAX_WEIGHED_TERMS = 2_000
"""A statement with more terms than this is left alone: it is most unlikely to say nothing."""


def _is_difference(gap: Polynomial) -> bool:
    """Tell whether it is a multiple of one cell less another."""
    pair = len(gap.terms) == len(gap.weights) == 2 and SUM not in gap.weights
    return pair and not sum(gap.weights.values())


def follows_from_distinctness(statement: Constraint, problem: Problem) -> bool:
    """Tell whether a rule says only that some cells differ, where all cells do."""
    if not problem.distinct:
        return False
    if isinstance(statement, Comparison) and statement.sign == "!=":
        return _is_difference(statement.gap)
    if not isinstance(statement, Different):
        return False
    members = statement.expressions
    cells = {each.variables[0] for each in members if len(each.variables) == each.degree == 1}
    forms = {each.renamed(lambda _: 0) for each in members}
    return len(cells - {SUM}) == len(members) and len(forms) == 1


def orders_all_cells(problem: Problem) -> bool:
    """Tell whether rules such as a < b put all the cells in one order, so that no two are equal."""
    greater: dict[int, set[int]] = {}
    for rule in problem.statements:
        if isinstance(rule, Comparison) and rule.sign == "<" and _is_difference(rule.gap):
            low, high = sorted(rule.gap.weights, key=rule.gap.weights.__getitem__)
            greater.setdefault(low, set()).add(high)
    try:
        falling = list(TopologicalSorter(greater).static_order())
    except CycleError:
        return False
    linked = all(high in greater.get(low, ()) for high, low in pairwise(falling))
    return linked and len(falling) == problem.cells


class Judge:
    """A judge knows a problem's values and clues, its `totals`, and in `space` what those imply."""

    def __init__(self, problem: Problem, totals: Sequence[Total], space: RowSpace) -> None:
        self._problem, self._totals, self._space = problem, totals, space

    def verdict(self, statement: Statement) -> bool | None:
        """Return True if it holds in every solution of the rest, False if in none, or else None."""
        if sum(len(each.terms) for each in statement.expressions) > MAX_WEIGHED_TERMS:
            return None
        if isinstance(statement, Comparison):
            return self._compared(statement)
        fixed = [self._fixed(each) for each in statement.expressions]
        if None not in fixed:
            return bool(holds(statement, compact(fixed)[None])[0])
        if (
            isinstance(statement, Among | Parity | Congruent)
            and statement.expressions[0].degree == 1
        ):
            return self._holds_for_all_values(statement) or None
        if isinstance(statement, Compound) and (value := self._value_sought(statement)) is not None:
            values = self._problem.values
            if isinstance(values, Pool) and not values.copies(value):
                return False
            return self._problem.uses_all_values or None
        return None

    def _value_sought(self, statement: Compound) -> Number | None:
        """Return the number, if the statement only says that some cell of the figure holds it."""
        tree = statement.written
        if tree.operation != "or" or len(tree.parts) != self._problem.cells:
            return None
        numbers, cells = set[Number](), set[int]()
        for test in tree.parts:
            match test:
                case Node("=", (Polynomial() as number, Polynomial((((cell,), 1),)))):
                    if number.degree or cell == SUM:
                        return None
                    numbers.add(number.constant)
                    cells.add(cell)
        return numbers.pop() if len(numbers) == 1 and len(cells) == len(tree.parts) else None

    def _fixed(self, expression: Polynomial) -> Number | None:
        rest = self._space.reduced(self._with_clues(expression))
        return None if rest.degree else rest.constant

    def _with_clues(self, expression: Polynomial) -> Polynomial:
        clues, total = self._problem.clues, self._problem.sum
        cells = [cell for cell in expression.variables if cell != SUM and clues.given.flat[cell]]
        known = dict(zip(cells, clues.numbers.flat[cells].tolist(), strict=True))
        return expression.given(known if total is None else known | {SUM: total})

    def _compared(self, statement: Comparison) -> bool | None:
        gap, sign = statement.gap, statement.sign
        if (value := self._fixed(gap)) is not None:
            return {"=": value == 0, "!=": value != 0, "<": value > 0, "<=": value >= 0}[sign]
        for form in self._without_sum(gap) if gap.degree == 1 else ():
            low, high = self._least(form), -self._least(form * -1)
            if low > 0 or (low == 0 and sign == "<="):
                return sign != "="
            if high < 0 or (high == 0 and sign == "<"):
                return sign == "!="
        return None

    def _without_sum(self, gap: Polynomial) -> Iterator[Polynomial]:
        """Yield a gap with S as its number, and as each group with S and one of its cells."""
        if SUM not in gap.weights:
            yield self._with_clues(gap)
            return
        if (total := self._fixed(Polynomial.total([SUM]))) is not None:
            yield self._with_clues(gap.given({SUM: total}))
        cells = gap.variables[1:]
        for rule, groups in self._groups_with_sum:
            for group in groups[np.isin(groups, cells).any(axis=1)] if cells else groups[:1]:
                meaning = (rule.added(group.tolist()) - rule.constant) * (1 / rule.multiple)
                yield self._with_clues(gap.with_sum(meaning))

    @cached_property
    def _groups_with_sum(self) -> list[tuple[Total, np.ndarray]]:
        rules = (r for r in self._totals if r.multiple and (r.which, r.power) == (0, 1))
        return [(rule, rule.groups.cells()) for rule in rules]

    def _least(self, form: Polynomial) -> Number | float:
        """Bound a linear expression from below: the heaviest weights get the extreme values."""
        values, repeats = self._problem.values, self._problem.repeats
        weights = sorted(form.weights.values())
        falling, rising = [w for w in weights if w < 0], [w for w in reversed(weights) if w > 0]
        if isinstance(values, Domain):
            if weights and (falling or values.least is None):
                return -math.inf
            floor = values.least or 0
            values = Pool(range(floor, floor + len(weights) + 1))
        least = form.constant
        for side, items in ((rising, values.items), (falling, values.items[::-1])):
            least += sum(weight * items[0 if repeats else k] for k, weight in enumerate(side))
        return least

    def _holds_for_all_values(self, statement: Among | Parity | Congruent) -> bool:
        """Try a statement about a single cell on every value that is on offer."""
        values, (expression,) = self._problem.values, statement.expressions
        weights = expression.weights
        if len(weights) > 1 or SUM in weights or not isinstance(values, Pool):
            return False
        items = values.items
        if isinstance(statement, Parity) and isinstance(items, range):
            items = items[:2]
        if len(items) > (len(statement.values) if isinstance(statement, Among) else 10**4):
            return False
        weight = Fraction(*weights.values())
        found = compact([weight * value + expression.constant for value in items])
        return bool(holds(statement, found[:, None]).all())


def image_has_same_sum(problem: Problem, move: Sequence[int]) -> bool:
    """Tell whether the equations give one S to a solution and its image, if that is one too."""
    rows = [row for rule in problem.totals for row in rows_of(rule)]
    rows += [rule.gap for rule in problem.weighted] + clue_rows(problem)
    sums = 1 + max((rule.which for rule in problem.totals), default=0)

    def of_image(row: Polynomial) -> Polynomial:
        return row.renamed(lambda variable: move[variable] if variable >= 0 else variable - sums)

    try:
        space = RowSpace([*rows, *map(of_image, rows)])
        return space.is_contradictory or space.implies(S - of_image(S))
    except TooDenseError:
        return False
