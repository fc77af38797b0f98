"""A problem's rules one line at a time, each with its name, as a person holds them in mind.

A variable is a cell, a sum (-1, -2 and so on) or a letter (numbered on from the cells).
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from frenicle.models.checking.statements import holds
from frenicle.models.constraints import Comparison, Consecutive, Different, Statement, Total
from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial, S
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.models.values import Pool

Known = dict[int, Number]

CENTRE = 4
"""The middle cell of a 3×3 grid."""


def value_of(expression: Polynomial, known: Mapping[int, Number]) -> Number:
    return sum(k * math.prod(map(known.__getitem__, cells)) for cells, k in expression.terms)


@dataclass(frozen=True, eq=False)
class Fact:
    """An equation between two expressions, or else any other statement."""

    name: str
    expressions: tuple[Polynomial, ...]
    statement: Statement | None = None
    rule: Total | None = None
    """The total that it is a line of."""
    in_cells: tuple[Polynomial, ...] = ()
    """If letters have taken the place of some cells, the expressions as they were before."""
    positive: bool = False
    """Whether all the problem's values are above 0."""
    holder: int | None = None
    """If it says what letters a cell holds, that cell."""
    unnamed: bool = False
    """Whether its name is only the text of a user's rule."""

    @cached_property
    def gap(self) -> Polynomial:
        return self.expressions[0] - self.expressions[1]

    @cached_property
    def variables(self) -> tuple[int, ...]:
        parts = self.expressions if self.statement else [self.gap]
        return tuple(sorted({variable for each in parts for variable in each.variables}))

    @cached_property
    def weights(self) -> dict[int, Number] | None:
        """Each variable's factor, or None unless this is a linear equation."""
        return None if self.statement or self.gap.degree > 1 else self.gap.weights

    @cached_property
    def product(self) -> tuple[dict[int, Number], Fraction] | None:
        """If it says that a product of powers equals a number: the exponents, and the number."""
        if self.statement or not self.positive or self.weights or len(self.gap.terms) != 2:
            return None
        (first, a), (second, b) = self.gap.terms
        powers = Counter(second)
        powers.subtract(first)
        return {variable: k for variable, k in powers.items() if k}, -Fraction(a) / b

    def factors(self, known: Known) -> dict[int, Number]:
        """Its unknowns' weights, or their powers: in logarithms a product is linear."""
        own = self.product[0] if self.product else self.weights or {}
        return {variable: k for variable, k in own.items() if variable not in known}

    @cached_property
    def without_letters(self) -> "Fact":
        return replace(self, expressions=self.in_cells or self.expressions)

    @property
    def is_spread(self) -> bool:
        return isinstance(self.statement, Different | Consecutive)

    def unknowns(self, known: Known) -> list[int]:
        return [variable for variable in self.variables if variable not in known]

    def rest(self, known: Known) -> Number:
        """What the known terms of a linear equation come to."""
        terms = (self.weights or {}).items()
        return self.gap.constant + sum(k * known[v] for v, k in terms if v in known)

    def allows(self, known: Known) -> bool:
        """False if the known values already break it."""
        if self.is_spread:
            whole = (each for each in self.expressions if known.keys() >= set(each.variables))
            found = [value_of(each, known) for each in whole]
            near = not found or max(found) - min(found) < len(self.expressions)
            in_step = near and all((value - found[0]) % 1 == 0 for value in found)
            return len(set(found)) == len(found) and (
                in_step or isinstance(self.statement, Different)
            )
        if self.unknowns(known):
            return True
        if self.statement is None:
            return not value_of(self.gap, known)
        values = [[value_of(each, known) for each in self.expressions]]
        return bool(holds(self.statement, np.array(values, dtype=object))[0])


def facts_of(problem: Problem, letters: Lettered | None = None) -> list[Fact]:
    """List each line and rule of a problem, in terms of its cells.

    A problem with letters ends with the equations that tie their cells together. Those are left
    out, since `holdings` says the same in the asker's own terms.
    """
    count = len(problem.constraints) - (len(letters.ties) if letters else 0)
    values = problem.values
    positive = values.items[0] > 0 if isinstance(values, Pool) else bool(values.least)

    def each() -> Iterator[Fact]:
        for rule in problem.constraints[:count]:
            if isinstance(rule, Total):
                right = Polynomial.total([-1 - rule.which]) * rule.multiple + rule.constant
                for cells in rule.groups.cells():
                    sides = rule.added(cells.tolist()), right
                    yield Fact(rule.label(cells), sides, rule=rule, unnamed=rule.unnamed)
            else:
                equation = isinstance(rule, Comparison) and rule.sign == "="
                statement = None if equation else rule
                yield Fact(
                    rule.name, rule.expressions, statement, positive=positive, unnamed=rule.unnamed
                )

    return list(each())


def holdings(problem: Problem, meanings: Mapping[int, Polynomial]) -> list[Fact]:
    """Make an equation of each cell that holds letters: its expression equals the cell."""
    return [
        Fact(problem.figure.place(cell), (meaning, Polynomial.total([cell])), holder=cell)
        for cell, meaning in meanings.items()
    ]


def in_letters(fact: Fact, meanings: Mapping[int, Polynomial]) -> Fact:
    """Rewrite an equation with letters in place of these cells. Any other fact stays as it is."""
    sides = tuple(lettered(side, meanings) for side in fact.expressions)
    if fact.statement or sides == fact.expressions:
        return fact
    return replace(fact, expressions=sides, in_cells=fact.expressions)


def centre_of(problem: Problem, facts: Sequence[Fact]) -> Fact | None:
    """In a 3×3 magic square, three times the centre is the sum, or its cube is the product.

    The four lines through the centre hold it four times and every other cell once. Taking away
    the three rows leaves it three times.
    """
    if not problem.is_grid or problem.shape != (3, 3):
        return None
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (1, 4, 7), (0, 4, 8), (2, 4, 6)]
    equations = {fact.gap: fact for fact in facts if fact.weights or fact.product}
    for joined in (Polynomial.total, Polynomial.product):
        if all(joined(line) - S in equations for line in lines):
            positive = equations[joined(lines[0]) - S].positive
            return Fact("the centre", (joined([CENTRE] * 3), S), positive=positive)
    return None


def lettered(expression: Polynomial, meanings: Mapping[int, Polynomial]) -> Polynomial:
    """Put letters in place of these cells, if the expression is linear."""
    used = [
        (c, k) for c, k in expression.weights.items() if c in meanings and expression.degree < 2
    ]
    return sum(((meanings[c] - Polynomial.total([c])) * k for c, k in used), expression)


def expressions_of(problem: Problem, letters: Lettered | None) -> dict[int, Polynomial]:
    """Map each cell to its letters. A letter that is met in one cell alone only names that cell."""
    if letters is None:
        return {}
    uses = [letter for _, each, _ in letters.expressions for letter in each.variables]
    return {
        cell: each.renamed(lambda letter: problem.cells + letter)
        for cell, each, text in letters.expressions
        if len(text) > 1 or uses.count(ord(text)) > 1
    }


def all_cells(problem: Problem, power: int) -> Fact | None:
    """If every value is used, state what they, or their powers, add up to."""
    if not problem.uses_all_values or not isinstance(problem.values, Pool):
        return None
    total = sum(value**power for value in problem.values.items)
    cells = Polynomial.of(((cell,) * power, 1) for cell in range(problem.cells))
    return Fact("the total of all the numbers", (cells, Polynomial.number(total)))
