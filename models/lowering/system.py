"""A problem in small integers, which is where all solvers start from.

Values are shifted and scaled to small integers, called codes, so that nothing overflows and
bit masks stay short. Each power that the totals use has a coding of its own. Each sum becomes an
integer unknown: the total, in codes, of the first group that speaks of it.

Every linear equation becomes an `Equation`, whether it came from a family, a rule, a letter or a
clue. What is left over becomes the `conditions`.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Groups
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import Coding, Condition, Product, Signed
from frenicle.models.lowering.scale import IDENTITY, Scale, heeding
from frenicle.models.numbers import SAFE, Array, Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import MAX_ENTRIES, Problem
from frenicle.models.values import MAX_LISTED, Pool

MAX_SOLVER_CELLS = 40_000


@dataclass(frozen=True)
class Equation:
    """Σ weight × (code of cell**power) = share × (sum number `which`) + constant."""

    cells: tuple[int, ...]
    weights: tuple[int, ...]
    constant: int
    power: int = 1
    which: int = 0
    share: int = 0
    is_total: bool = True
    """Whether it is a total, with one weight for all its cells, or a statement with weights."""


@dataclass(frozen=True)
class Sum:
    """An unknown sum: the total of the codes of the first of `groups`, raised to `power`."""

    groups: Groups
    power: int
    scale: Scale

    @cached_property
    def cells(self) -> tuple[int, ...]:
        return tuple(self.groups.cells(0).tolist())


@dataclass(frozen=True)
class Measure:
    """The reported sum. Its code is `polynomial` in the codes of `power`, read by `scale`."""

    polynomial: Polynomial
    scale: Scale
    power: int = 1


class System:
    """The equations and the conditions of a problem that has finitely many values.

    Whoever reads only the equations must first see that the problem has no `leftover`. With
    `plain`, a code is the value itself.
    """

    def __init__(self, problem: Problem, plain: bool = False) -> None:
        pool = problem.values
        if not isinstance(pool, Pool):
            raise InputError(f"this needs a finite list of values, not all the {pool}")
        entries = sum(rule.groups.count * rule.groups.size for rule in problem.totals)
        for what, most, count in [
            ("cells", MAX_SOLVER_CELLS, problem.cells),
            ("values", MAX_LISTED, len(pool)),
            ("cells in all its rules", MAX_ENTRIES, entries),
        ]:
            if count > most:
                raise InputError(f"the solver takes {most:,} {what} at most, not {count:,}")
        problem.refuse_oversized()
        self.problem = problem
        self.cells = problem.cells
        listed = Counter(pool.items)
        if plain and any(value.denominator > 1 for value in listed):
            raise InputError(
                "a solver's variables are integers: scale the values to clear fractions"
            )
        self.copies = [self.cells if problem.repeats else n for n in listed.values()]
        """How often each value may be used."""
        self.scales: dict[int, Scale] = {}
        self.codes: dict[int, list[int]] = {}
        """For each power, the code of each value raised to it. For power 1 they rise."""
        for power in sorted({1, *(rule.power for rule in problem.totals)}):
            raised = [value**power for value in heeding(list(listed))]
            self.scales[power] = IDENTITY if plain else Scale.fitting(raised)
            self.codes[power] = self.scales[power].codes(raised)
        self.sums: list[Sum] = []
        self._terms = {rule: self._in_codes(rule) for rule in problem.totals}
        self.clues = {
            cell: int(self.scales[1].code(value)) for cell, value in problem.clues.entries().items()
        }
        self.side_equations: list[Equation] = []
        """What the target sum and the values' total say."""
        if problem.sum is not None and self.sums:
            self.side_equations.append(self._pinned(0, problem.sum))
        if problem.uses_all_values:
            every = tuple(range(self.cells))
            ones = (1,) * self.cells
            self.side_equations += [Equation(every, ones, self.total(p), p) for p in self.codes]
        own = [equation for rule in problem.totals for equation in self.equations_of(rule)]
        self.lowered = {rule: self.coding.conditions(rule) for rule in problem.statements}
        """The conditions of each statement, for a model that states the rules one by one."""
        self.conditions: list[Condition] = []
        """What the equations leave unsaid."""
        for condition in dict.fromkeys(chain.from_iterable(self.lowered.values())):
            if not isinstance(condition, Signed) or not condition.is_linear_equation:
                self.conditions.append(condition)
            elif condition.polynomial.terms:  # the rule that says what S is comes to 0 = 0
                own.append(_weighted(condition.polynomial))
        self.rule_equations = own + self.side_equations
        pins = [Equation((cell,), (1,), code) for cell, code in self.clues.items()]
        self.equations = self.rule_equations + pins
        self.reach = self._reach()
        """No equation's two sides can be further apart, and no total is greater."""
        if self.reach >= SAFE // 4:
            raise InputError(
                "the values or the sum are too large: their totals would overflow 64-bit integers"
            )

    def _in_codes(self, rule: Total) -> tuple[int, ...]:
        """Return the weight, share and constant of a total's equations, and note any new sum."""
        scale = self.scales[rule.power]
        share, constant = Fraction(0), rule.constant - rule.groups.size * scale.offset
        if rule.multiple:
            if rule.which == len(self.sums):
                own = Scale(-constant / rule.multiple, scale.step / rule.multiple)
                self.sums.append(Sum(rule.groups, rule.power, own))
            share = rule.multiple * self.sums[rule.which].scale.step
            constant += rule.multiple * self.sums[rule.which].scale.offset
        return _cleared(scale.step, share, constant)

    def equations_of(self, rule: Total) -> list[Equation]:
        heed_stop()
        weight, share, constant = self._terms[rule]
        weights = (weight,) * rule.groups.size
        return [
            Equation(tuple(cells), weights, constant, rule.power, rule.which, share)
            for cells in rule.groups.cells().tolist()
        ]

    @cached_property
    def coding(self) -> Coding:
        meaning = self.problem.sum_meaning if self.problem.statements else None
        return Coding(self.scales[1], self.codes[1], meaning)

    @property
    def products(self) -> list[Product]:
        return [each for each in self.conditions if isinstance(each, Product)]

    @cached_property
    def measure(self) -> Measure:
        """Its code is 0 where there is no S, and where S has a number but no total speaks of it."""
        if self.sums:
            first = self.sums[0]
            return Measure(Polynomial.total(first.cells), first.scale, first.power)
        return Measure(*self.coding.measure(self.problem.sum_meaning or Polynomial()))

    def _pinned(self, which: int, value: Number) -> Equation:
        code = self.sums[which].scale.code(value)
        return Equation((), (), -code.numerator, which=which, share=code.denominator)

    def implied_equations(self) -> list[Equation]:
        """The sums that the values fix, which a solver that only propagates would not find."""
        return [self._pinned(*both) for both in self.problem.sums_from_values.items()]

    def sum_choices(self, which: int) -> list[int] | None:
        """None if a sum is free. Otherwise its one code, or nothing if it cannot be met."""
        wanted = {
            Fraction(-e.constant, e.share)
            for e in [*self.side_equations, *self.implied_equations()]
            if e.share and e.which == which
        }
        whole = [int(code) for code in wanted if code.denominator == len(wanted) == 1]
        return whole if wanted else None

    def total(self, power: int) -> int:
        return sum(code * n for code, n in zip(self.codes[power], self.copies, strict=True))

    def grids(self, codes: Array) -> Array:
        """The values for a stack of solutions, each in its figure's shape."""
        return self.scales[1].numbers(codes).reshape(len(codes), *self.problem.shape)

    def raised(self, codes: Array, power: int) -> Array:
        """The codes of values' powers, from the values' codes."""
        if power == 1:
            return codes
        return np.array(self.codes[power])[np.searchsorted(self.codes[1], codes)]

    def sum_codes(self, codes: Array, which: int = 0) -> Array:
        """The code of each solution's sum; 0 where the problem has no sum."""
        if not self.sums:
            return self.coding.evaluated(self.measure.polynomial, codes)
        total = self.sums[which]
        return np.asarray(self.raised(codes[:, total.cells], total.power).sum(axis=1))

    def sum_values(self, sum_codes: Array) -> list[Number | None]:
        """The reported sums that have these codes."""
        if not self.problem.has_sum:
            return [None] * len(sum_codes)
        return list(self.measure.scale.numbers(sum_codes).tolist())

    def _reach(self) -> int:
        top = {power: max(1, *map(abs, codes)) for power, codes in self.codes.items()}
        reach = [total.groups.size * top[total.power] for total in self.sums] or [0]
        sizes = [self.cells * sum(top.values()) + sum(reach)]
        sizes += [
            sum(map(abs, e.weights)) * top[e.power]
            + abs(e.share) * reach[e.which]
            + abs(e.constant)
            for e in self.rule_equations
        ]
        return max(sizes)


def _weighted(row: Polynomial) -> Equation:
    weights = tuple(map(int, row.weights.values()))
    return Equation(row.variables, weights, -int(row.constant), is_total=False)


def _cleared(*terms: Fraction) -> tuple[int, ...]:
    """The terms, scaled together to whole numbers with no common factor."""
    unit = math.lcm(*(term.denominator for term in terms))
    common = math.gcd(*(int(term * unit) for term in terms))
    return tuple(int(term * unit) // common for term in terms)
