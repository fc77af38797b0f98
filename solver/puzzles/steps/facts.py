"""A problem's rules one line at a time, each with its name, as a person holds them in mind.

A variable is a cell, a sum (-1, -2 and so on) or a letter (numbered on from the cells).
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from frenicle.models.checking.statements import holds
from frenicle.models.constraints import Comparison, Consecutive, Different, Statement, Total
from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.models.values import Domain, Pool

Known = dict[int, Number]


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
    """The expressions before any letters took their cells' places."""
    positive: bool = False
    """Whether every value is."""

    @cached_property
    def gap(self) -> Polynomial:
        return self.expressions[0] - self.expressions[1]

    @cached_property
    def variables(self) -> tuple[int, ...]:
        parts = self.expressions if self.statement else [self.gap]
        return tuple(sorted({variable for each in parts for variable in each.variables}))

    @cached_property
    def weights(self) -> dict[int, Number] | None:
        """If it is a linear equation."""
        return None if self.statement or self.gap.degree > 1 else self.gap.weights

    @cached_property
    def product(self) -> tuple[dict[int, Number], Fraction] | None:
        """If it says that powers of positive variables multiply to a number: those, and it."""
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
    """With letters, the problem ends with their ties. Each cell's own expression replaces those."""
    meanings = expressions_of(problem, letters)
    count = len(problem.constraints) - (len(letters.ties()) if letters else 0)

    positive = problem.values in (Domain.POSITIVE, Domain.PRIMES) or (
        isinstance(problem.values, Pool) and problem.values.items[0] > 0
    )

    def each() -> Iterator[Fact]:
        for cell, meaning in meanings.items():
            yield Fact(problem.figure.place(cell), (Polynomial.total([cell]), meaning))
        for rule in problem.constraints[:count]:
            if isinstance(rule, Total):
                right = Polynomial.total([-1 - rule.which]) * rule.multiple + rule.constant
                for cells in rule.groups.cells():
                    left = rule.added(cells.tolist())
                    sides: tuple[Polynomial, ...] = lettered(left, meanings), right
                    yield Fact(rule.label(cells), sides, None, rule, (left, right))
            else:
                equation = isinstance(rule, Comparison) and rule.sign == "="
                sides = tuple(lettered(each, meanings) for each in rule.expressions)
                yield Fact(
                    rule.name, sides, None if equation else rule, None, rule.expressions, positive
                )

    return list(each())


def lettered(expression: Polynomial, meanings: Mapping[int, Polynomial]) -> Polynomial:
    """A linear expression, with what its cells hold in place of those cells."""
    used = [
        (c, k) for c, k in expression.weights.items() if c in meanings and expression.degree < 2
    ]
    return sum(((meanings[c] - Polynomial.total([c])) * k for c, k in used), expression)


def expressions_of(problem: Problem, letters: Lettered | None) -> dict[int, Polynomial]:
    """What cells hold. A letter that stands alone in one cell is only a name for that cell."""
    if letters is None:
        return {}
    uses = [letter for _, each, _ in letters.expressions for letter in each.variables]
    return {
        cell: each.renamed(lambda letter: problem.cells + letter)
        for cell, each, text in letters.expressions
        if len(text) > 1 or uses.count(ord(text)) > 1
    }


def all_cells(problem: Problem, power: int) -> Fact | None:
    """What the values, or their powers, add up to, if every one is used."""
    if not problem.uses_all_values or not isinstance(problem.values, Pool):
        return None
    total = sum(value**power for value in problem.values.items)
    cells = Polynomial.of(((cell,) * power, 1) for cell in range(problem.cells))
    return Fact("the whole figure", (cells, Polynomial.number(total)))
