"""Expressions in the cells and the sum, multiplied out."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Number, simplest

SUM = -1
"""The variable S. Every other variable is a cell."""

Monomial: TypeAlias = tuple[int, ...]
"""A product of variables, listed in rising order, each as often as its exponent says."""


@dataclass(frozen=True)
class Polynomial:
    """A sum of terms. Build one with `of`, so that equal polynomials compare equal."""

    terms: tuple[tuple[Monomial, Number], ...] = ()

    @classmethod
    def of(cls, terms: Iterable[tuple[Iterable[int], Number]]) -> "Polynomial":
        gathered: dict[Monomial, Number] = {}
        for variables, factor in terms:
            monomial = tuple(sorted(variables))
            gathered[monomial] = gathered.get(monomial, 0) + factor
        return cls(tuple(sorted((m, simplest(k)) for m, k in gathered.items() if k)))

    @classmethod
    def number(cls, value: Number) -> "Polynomial":
        return cls((((), simplest(value)),)) if value else cls()

    @classmethod
    def total(cls, variables: Iterable[int]) -> "Polynomial":
        return cls.of(((variable,), 1) for variable in variables)

    @classmethod
    def product(cls, variables: Iterable[int]) -> "Polynomial":
        return cls.of([(variables, 1)])

    def __add__(self, other: "Polynomial | Number") -> "Polynomial":
        gathered = dict(self.terms)
        for monomial, factor in _lifted(other).terms:
            if total := gathered.get(monomial, 0) + factor:
                gathered[monomial] = simplest(total)
            else:
                gathered.pop(monomial, None)
        return Polynomial(tuple(sorted(gathered.items())))

    def __neg__(self) -> "Polynomial":
        return Polynomial(tuple((monomial, -factor) for monomial, factor in self.terms))

    def __sub__(self, other: "Polynomial | Number") -> "Polynomial":
        return self + -_lifted(other)

    def __mul__(self, other: "Polynomial | Number") -> "Polynomial":
        theirs = _lifted(other).terms
        return Polynomial.of((a + b, j * k) for a, j in self.terms for b, k in theirs)

    @cached_property
    def degree(self) -> int:
        return max((len(monomial) for monomial, _ in self.terms), default=0)

    @cached_property
    def variables(self) -> tuple[int, ...]:
        return tuple(sorted({variable for monomial, _ in self.terms for variable in monomial}))

    @property
    def constant(self) -> Number:
        return self.terms[0][1] if self.terms and not self.terms[0][0] else 0

    @property
    def weights(self) -> dict[int, Number]:
        """Map each variable that is a term by itself to its factor."""
        return {monomial[0]: factor for monomial, factor in self.terms if len(monomial) == 1}

    @property
    def denominator(self) -> int:
        return math.lcm(*(factor.denominator for _, factor in self.terms))

    def primitive(self) -> "Polynomial":
        """Return the positive multiple whose factors are whole, with no common divisor."""
        unit = self.denominator
        return self * Fraction(unit, math.gcd(*(int(k * unit) for _, k in self.terms)) or 1)

    def renamed(self, name: Callable[[int], int]) -> "Polynomial":
        return Polynomial.of((map(name, monomial), factor) for monomial, factor in self.terms)

    def given(self, values: Mapping[int, Number]) -> "Polynomial":
        """Return what is left once some variables have these values."""
        return Polynomial.of(
            (
                [variable for variable in monomial if variable not in values],
                factor * math.prod(values.get(variable, 1) for variable in monomial),
            )
            for monomial, factor in self.terms
        )

    def with_sum(self, meaning: "Polynomial") -> "Polynomial":
        """Return this polynomial with `meaning` in place of S, multiplied out."""
        terms: list[tuple[Monomial, Number]] = []
        for monomial, factor in self.terms:
            times = monomial.count(SUM)
            term = Polynomial(((monomial[times:], factor),))
            for _ in range(times):
                heed_stop()
                term *= meaning
            terms += term.terms
        return Polynomial.of(terms)


def _lifted(term: Polynomial | Number) -> Polynomial:
    return term if isinstance(term, Polynomial) else Polynomial.number(term)


S = Polynomial.total([SUM])
