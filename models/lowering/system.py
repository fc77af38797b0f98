"""The one lowering of a problem's totals to integer equations, which all solvers start from.

Values are shifted and scaled to small integers, called codes, so that nothing overflows and
bit masks stay short. Each power that the rules use has a coding of its own. Each sum becomes an
integer unknown: the total, in codes, of the first group that speaks of it.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from frenicle.models.checking.arithmetic import widened
from frenicle.models.constraints import Statement, Total
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Groups
from frenicle.models.grid import Grid
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import Coding, Condition, Product, Signed
from frenicle.models.lowering.scale import IDENTITY, Scale, heeding
from frenicle.models.numbers import SAFE, Array, Number, simplest
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import MAX_ENTRIES, Problem
from frenicle.models.values import MAX_LISTED, Pool

MAX_CELLS = 40_000


@dataclass(frozen=True)
class Equation:
    """weight × Σ (code of cell**power) = share × (sum number `which`) + constant."""

    cells: tuple[int, ...]
    power: int
    weight: int
    which: int
    share: int
    constant: int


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
class Remainder:
    """One rule in a partly filled figure: in each group, Σ blanks = need + share × a sum's code."""

    blanks: Array
    """For each group, its cells' numbers among the blanks, or -1 for those that are filled."""
    needs: Array
    which: int
    share: Fraction
    """0 if that sum is known."""


class Lowering:
    """The totals as equations in codes, one for each rule. It serves any size and any values."""

    def __init__(self, problem: Problem, scales: dict[int, Scale]) -> None:
        self.sums: list[Sum] = []
        self.terms: dict[Total, tuple[int, ...]] = {}
        """For each rule, the weight, share and constant of each of its equations."""
        for rule in problem.totals:
            scale = scales.get(rule.power, IDENTITY)
            share, constant = Fraction(0), rule.constant - rule.groups.size * scale.offset
            if rule.multiple:
                if rule.which == len(self.sums):
                    own = Scale(-constant / rule.multiple, scale.step / rule.multiple)
                    self.sums.append(Sum(rule.groups, rule.power, own))
                share = rule.multiple * self.sums[rule.which].scale.step
                constant += rule.multiple * self.sums[rule.which].scale.offset
            self.terms[rule] = _cleared(scale.step, share, constant)

    def equations_of(self, rule: Total) -> list[Equation]:
        heed_stop()
        weight, share, constant = self.terms[rule]
        return [
            Equation(tuple(cells), rule.power, weight, rule.which, share, constant)
            for cells in rule.groups.cells().tolist()
        ]


def remainders(problem: Problem, grid: Grid, sums: dict[int, Number]) -> Iterator[Remainder]:
    """What the rules without powers still ask of the blanks of `grid`, on the plain scale."""
    lowering, blank = Lowering(problem, {}), ~grid.given
    index = np.where(blank, np.cumsum(blank, dtype=np.int32).reshape(blank.shape) - 1, -1)
    for rule, (weight, share, constant) in lowering.terms.items():
        if rule.power == 1:
            heed_stop()
            whole = Fraction(constant)
            if share and rule.which in sums:
                whole, share = (
                    whole + share * lowering.sums[rule.which].scale.code(sums[rule.which]),
                    0,
                )
            given = rule.groups.add_up(widened(grid.numbers, rule.groups.size))
            needs = simplest(whole / weight) - given.astype(object)
            yield Remainder(rule.groups.gather(index), needs, rule.which, Fraction(share, weight))


class System(Lowering):
    """Every equation of a problem that has finitely many values.

    The statements become `conditions`: whoever reads only the equations must first see that there
    are none. With `plain`, a code is the value itself.
    """

    def __init__(self, problem: Problem, plain: bool = False) -> None:
        pool = problem.values
        if not isinstance(pool, Pool):
            raise InputError(f"this needs a finite list of values, not all the {pool}")
        entries = sum(rule.groups.count * rule.groups.size for rule in problem.totals)
        for what, most, count in [
            ("cells", MAX_CELLS, problem.cells),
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
        super().__init__(problem, self.scales)
        self.clues = {
            cell: int(self.scales[1].code(value)) for cell, value in problem.clues.entries().items()
        }
        self.side_equations: list[Equation] = []
        """What the target sum and the values' total say."""
        if problem.sum is not None and self.sums:
            self.side_equations.append(self._pinned(0, problem.sum))
        if problem.uses_all_values:
            every = tuple(range(self.cells))
            self.side_equations += [Equation(every, p, 1, 0, 0, self.total(p)) for p in self.codes]
        own = [equation for rule in problem.totals for equation in self.equations_of(rule)]
        self.rule_equations = own + self.side_equations
        pins = [Equation((cell,), 1, 1, 0, 0, code) for cell, code in self.clues.items()]
        self.equations = self.rule_equations + pins
        self.reach = self._reach()
        """No equation's two sides can be further apart, and no total is greater."""
        if self.reach >= SAFE // 4:
            raise InputError(
                "the values or the sum are too large: their totals would overflow 64-bit integers"
            )

    @cached_property
    def coding(self) -> Coding:
        problem = self.problem
        meaning = problem.sum_expression if problem.sum is None else Polynomial.number(problem.sum)
        return Coding(self.scales[1], self.codes[1], meaning)

    @cached_property
    def lowered(self) -> dict[Statement, list[Condition]]:
        return {each: self.coding.conditions(each) for each in self.problem.statements}

    @cached_property
    def conditions(self) -> list[Condition]:
        return list(dict.fromkeys(each for own in self.lowered.values() for each in own))

    @property
    def weighted(self) -> list[Polynomial]:
        """The conditions that are linear equations."""
        signed = (each for each in self.conditions if isinstance(each, Signed))
        return [each.polynomial for each in signed if each.is_linear_equation]

    @property
    def products(self) -> list[Product]:
        return [each for each in self.conditions if isinstance(each, Product)]

    @cached_property
    def measure(self) -> tuple[Polynomial, Scale]:
        """Where no total speaks of the reported sum: its code, and the scale that reads it."""
        problem = self.problem
        if problem.sum is None and problem.sum_expression is not None:
            return self.coding.measure(problem.sum_expression)
        return self.coding.measure(Polynomial.number(problem.sum or 0))

    @property
    def sum_scale(self) -> Scale:
        return self.sums[0].scale if self.sums else self.measure[1]

    def _pinned(self, which: int, value: Number) -> Equation:
        code = self.sums[which].scale.code(value)
        return Equation((), 1, 0, which, code.denominator, -code.numerator)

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
            return self.coding.evaluated(self.measure[0], codes)
        total = self.sums[which]
        return np.asarray(self.raised(codes[:, total.cells], total.power).sum(axis=1))

    def sum_values(self, sum_codes: Array) -> list[Number | None]:
        """The reported sums that have these codes."""
        if not self.problem.has_sum:
            return [None] * len(sum_codes)
        return list(self.sum_scale.numbers(sum_codes).tolist())

    def _reach(self) -> int:
        top = {power: max(1, *map(abs, codes)) for power, codes in self.codes.items()}
        reach = [total.groups.size * top[total.power] for total in self.sums] or [0]
        sizes = [self.cells * sum(top.values()) + sum(reach)]
        sizes += [
            e.weight * len(e.cells) * top[e.power] + abs(e.share) * reach[e.which] + abs(e.constant)
            for e in self.rule_equations
        ]
        return max(sizes)


def _cleared(*terms: Fraction) -> tuple[int, ...]:
    """The terms, scaled together to whole numbers with no common factor."""
    unit = math.lcm(*(term.denominator for term in terms))
    common = math.gcd(*(int(term * unit) for term in terms))
    return tuple(int(term * unit) // common for term in terms)
