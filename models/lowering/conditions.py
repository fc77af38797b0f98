"""The one lowering of statements, the constraints that are not totals, to conditions on integers.

In a condition's polynomial the factors are whole and S is gone. A term of degree 1 is a cell's
code. In a higher term each cell stands for `base + stride × code`, its value with fractions
cleared: multiplying those out would make 2ᵈ terms of one.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias, assert_never, cast

import numpy as np

from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Different,
    Parity,
    Statement,
)
from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.scale import Scale
from frenicle.models.lowering.whole_trees import Extent, cleared, common_form, reach_of, where_true
from frenicle.models.numbers import SAFE, Array, Number
from frenicle.models.parsing.expressions import MAX_TERMS
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.trees import Node, Term, fold

MAX_EXPONENTS = 200_000
"""Entries in the table of each prime's exponent in each value."""
MAX_TABULATED = 512
"""A tree of one linear form is tried at each value of that, if it has no more than these."""


@dataclass(frozen=True)
class Signed:
    """The polynomial is 0, is not, or is 0 or more."""

    polynomial: Polynomial
    sign: Literal["=", "!=", ">="]

    @property
    def is_linear_equation(self) -> bool:
        return self.sign == "=" and self.polynomial.degree <= 1


@dataclass(frozen=True)
class OneOf:
    """The polynomial has one of these codes.

    There is at least one, because CP-SAT takes a constant to lie in an empty domain.
    """

    polynomial: Polynomial
    codes: tuple[int, ...]


@dataclass(frozen=True)
class Divisible:
    """The polynomial is a multiple of the modulus."""

    polynomial: Polynomial
    modulus: int


@dataclass(frozen=True)
class Apart:
    """The polynomials all differ, and by no more than `span` if there is one."""

    polynomials: tuple[Polynomial, ...]
    span: int | None


@dataclass(frozen=True)
class Product:
    """For each of the values' primes, Σ power × (its exponent in the cell) = its entry here."""

    powers: tuple[tuple[int, int], ...]
    exponents: tuple[int, ...]


@dataclass(frozen=True)
class Satisfied:
    """The tree is true. All its numbers are whole, and none that is met on the way overflows."""

    tree: Node[Polynomial]

    @cached_property
    def polynomials(self) -> tuple[Polynomial, ...]:
        return tuple(dict.fromkeys(self.tree.leaves()))


Condition: TypeAlias = Signed | OneOf | Divisible | Apart | Product | Satisfied

NEVER = Signed(Polynomial.number(1), "=")


def _refuse_overflow(size: int) -> None:
    if size >= SAFE // 8:
        raise InputError(
            "the values are too large for a rule: its terms would overflow 64-bit integers"
        )


def without_sum(expression: Polynomial, meaning: Polynomial | None) -> Polynomial:
    """Write out S as what it stands for. Raises InputError if that is too long."""
    if SUM not in expression.variables:
        return expression
    assert meaning is not None
    size = len(meaning.terms)
    if sum(size ** m.count(SUM) for m, _ in expression.terms) > max(50 * MAX_TERMS, 2 * size):
        raise InputError("with S written out in cells a rule is too long: give the sum")
    return expression.with_sum(meaning)


class Coding:
    """One problem's values and sum, by which its statements become conditions."""

    def __init__(self, scale: Scale, codes: list[int], meaning: Polynomial | None) -> None:
        """Take the values' scale and rising codes, and the `meaning` that S stands for."""
        self.scale, self.codes, self._meaning = scale, codes, meaning
        self._unit = math.lcm(scale.offset.denominator, scale.step.denominator)
        self.base, self.stride = int(scale.offset * self._unit), int(scale.step * self._unit)

    def conditions(self, statement: Statement) -> list[Condition]:
        heed_stop()
        expressions = [without_sum(each, self._meaning) for each in statement.expressions]
        match statement:
            case Comparison():
                return [self.compared(expressions[1] - expressions[0], statement.sign)]
            case Among():
                (coded,), unit = self.coded(expressions)
                low, high = self.limits(coded)
                wanted = (value * unit for value in statement.values)
                codes = tuple(int(c) for c in wanted if c % 1 == 0 and low <= c <= high)
                return [OneOf(coded, codes) if codes else NEVER]
            case Parity():
                return [self._divisible(expressions[0] - statement.odd, 2)]
            case Congruent(_, modulus, (remainder,)):
                return [self._divisible(expressions[0] - remainder, modulus)]
            case Congruent(_, modulus, remainders):
                left: Node[Polynomial] = Node("%", (expressions[0],), (modulus,))
                return [self._satisfied(Node("in", (left,), remainders))]
            case Compound():
                return [self._satisfied(statement.tree.mapped(expressions.__getitem__))]
            case Different():
                return [Apart(self.coded(expressions, together=True)[0], None)]
            case Consecutive():
                coded_all, unit = self.coded(expressions, together=True)
                steps = [self._divisible(each - expressions[0], 1) for each in expressions[1:]]
                span = min((len(expressions) - 1) * unit, SAFE // 4)
                return [Apart(coded_all, span), *(step for step in steps if step.modulus > 1)]
            case _:
                assert_never(statement)

    def compared(self, gap: Polynomial, sign: str) -> Condition:
        """Return the condition that 0 stands to `gap` as the sign says."""
        if sign == "=" and gap.degree > 1 and len(gap.terms) == 2 and self.exponents is not None:
            return self._product(gap)
        coded = self._shifted(gap).primitive()
        self.limits(coded)
        if sign in ("<", "<="):
            return Signed(coded - (sign == "<"), ">=")
        return Signed(coded, "=" if sign == "=" else "!=")

    def coded(
        self, expressions: Sequence[Polynomial], together: bool = False
    ) -> tuple[tuple[Polynomial, ...], int]:
        """Return the expressions in codes, all times one whole number, and that number.

        Where only their differences matter they may be moved `together`.
        """
        shifted = [self._shifted(each) for each in expressions]
        origin = shifted[0].constant if together else 0
        shifted = [each - origin for each in shifted]
        unit = math.lcm(*(each.denominator for each in shifted))
        coded = tuple(each * unit for each in shifted)
        for each in coded:
            self.limits(each)
        return coded, unit

    def measure(self, expression: Polynomial) -> tuple[Polynomial, Scale]:
        """Return an expression's code, and the scale that reads it."""
        shifted = self._shifted(expression)
        varying = shifted - shifted.constant
        coded = varying.primitive()
        self.limits(coded)
        step = Fraction(varying.terms[0][1], coded.terms[0][1]) if coded.terms else Fraction(1)
        return coded, Scale(Fraction(shifted.constant), step)

    def valued(self, term: Term) -> tuple[Term, Scale]:
        """Return the code of any expression in the cells, and the scale that reads it."""
        if isinstance(term, Polynomial):
            return self.measure(term)
        coded, unit = self._whole(term)
        return coded, Scale(Fraction(0), Fraction(1, unit))

    def _whole(self, tree: Node[Polynomial]) -> tuple[Term, int]:
        """Return a tree in codes, times a whole number that clears it, and that number."""

        def of_leaf(leaf: Polynomial) -> tuple[Term, int]:
            (coded,), unit = self.coded([leaf])
            return coded, unit

        coded, unit = fold(tree, of_leaf, cleared)
        self.reach(coded)
        return coded, unit

    def limits(self, coded: Polynomial) -> tuple[int, int]:
        """Bound a polynomial from both sides. Raises InputError if 64 bits might not hold it."""
        ends = self.codes[0], self.codes[-1]
        low = high = size = 0
        for monomial, factor in coded.terms:
            reach = [int(factor)]
            for _ in monomial:
                factors = (
                    ends if len(monomial) == 1 else [self.base + self.stride * e for e in ends]
                )
                products = [a * b for a in reach for b in factors]
                reach = [min(products), max(products)]
            low, high = low + min(reach), high + max(reach)
            size += max(abs(int(factor)), *map(abs, reach))
        _refuse_overflow(size)
        return low, high

    def reach(self, coded: Term) -> Extent:
        """Bound a tree of coded polynomials. Raises InputError if 64 bits might not hold it."""

        def of_leaf(leaf: Polynomial) -> Extent:
            low, high = self.limits(leaf)
            return Extent(low, high, max(-low, high))

        found = fold(coded, of_leaf, reach_of)
        _refuse_overflow(found.size)
        return found

    def evaluated(self, coded: Polynomial, codes: Array) -> Array:
        """Work a condition's polynomial out for each of a stack of flat figures."""
        total = np.zeros(len(codes), dtype=np.int64)
        for monomial, factor in coded.terms:
            cells = codes[:, monomial].astype(np.int64)
            total += factor * (
                self.base + self.stride * cells if len(monomial) > 1 else cells
            ).prod(1)
        return total

    @cached_property
    def exponents(self) -> dict[int, list[int]] | None:
        """For each prime, its exponent in each value, if they are positive and few enough."""
        from flint import fmpz

        ends = [self.base + self.stride * code for code in (self.codes[0], self.codes[-1])]
        if (
            ends[0] <= 0
            or max(ends[1], self._unit) >= SAFE
            or len(self.codes) > MAX_EXPONENTS // 10
        ):
            return None
        table: dict[int, list[int]] = {}
        for index, code in enumerate(self.codes):
            value = self.scale.number(code)
            for part, side in ((value.numerator, 1), (value.denominator, -1)):
                for prime, times in fmpz(part).factor():
                    if int(prime) not in table:
                        table[int(prime)] = [0] * len(self.codes)
                    table[int(prime)][index] = side * times
            if len(table) * len(self.codes) > MAX_EXPONENTS:
                return None
        return dict(sorted(table.items()))

    def _satisfied(self, tree: Node[Polynomial]) -> Condition:
        """Lower a tree. If it depends on one short linear form alone, list where it is true."""
        coded = cast(Node[Polynomial], self._whole(tree)[0])
        form = common_form(coded)
        low, high = (0, MAX_TABULATED) if form is None else self.limits(form)
        if form is None or high - low >= MAX_TABULATED:
            return Satisfied(coded)
        codes = where_true(coded, form, low, high)
        return OneOf(form, codes) if codes else NEVER

    def _product(self, gap: Polynomial) -> Condition:
        (first, a), (second, b) = gap.terms
        powers = Counter(second)
        powers.subtract(first)
        top, bottom = (-Fraction(a) / b).as_integer_ratio()
        exponents = []
        for prime in self.exponents or ():
            times = 0
            while top % prime == 0:
                top, times = top // prime, times + 1
            while bottom % prime == 0:
                bottom, times = bottom // prime, times - 1
            exponents.append(times)
        if (top, bottom) != (1, 1):
            return NEVER
        return Product(tuple(sorted((c, k) for c, k in powers.items() if k)), tuple(exponents))

    def _divisible(self, expression: Polynomial, by: int) -> Divisible:
        shifted = self._shifted(expression) * Fraction(1, by)
        modulus = shifted.denominator
        coded = Polynomial.of((m, k * modulus % modulus) for m, k in shifted.terms)
        self.limits(coded + modulus)
        return Divisible(coded, modulus)

    def _shifted(self, expression: Polynomial) -> Polynomial:
        def terms() -> Iterator[tuple[tuple[int, ...], Number]]:
            for monomial, factor in expression.terms:
                if len(monomial) == 1:
                    yield from [
                        (monomial, factor * self.scale.step),
                        ((), factor * self.scale.offset),
                    ]
                else:
                    yield monomial, Fraction(factor, self._unit ** len(monomial))

        return Polynomial.of(terms())
