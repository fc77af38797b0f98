"""A lowered problem as demands: totals over some variables, each with the numbers it may come to.

A variable is a cell that has no clue, or several that are tied to be equal. What it adds to a total
is a weighted sum of *readings* of its value: its code, the code of a power, or a power itself.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from operator import add
from typing import NamedTuple, TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import Apart, Condition, Divisible, OneOf, Signed
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import Array
from frenicle.models.polynomials import Polynomial
from frenicle.solver.counting.transfer.tables import (
    MAX_ALL_ROWS,
    MAX_ROWS,
    rows_in_table,
    tabulated,
)

Weights: TypeAlias = tuple[int, ...]
"""One for each reading."""

MAX_PAIRED = 12
"""The most expressions that must all differ, since each pair of them is a demand."""


class Allowed(NamedTuple):
    """Multiples of `modulus` from `low` to `high`, not `but`, and `listed` if any are."""

    low: float = -math.inf
    high: float = math.inf
    modulus: int = 1
    listed: tuple[int, ...] = ()
    but: int | None = None

    def holds(self, totals: Array) -> Array:
        good = (totals >= self.low) & (totals <= self.high) & (totals % self.modulus == 0)
        if self.listed:
            good &= np.isin(totals, self.listed)
        return np.asarray(good if self.but is None else good & (totals != self.but))


ZERO = Allowed(0, 0)


@dataclass(frozen=True)
class Demand:
    """constant + share × (the sum's code) + what the variables add must be allowed."""

    terms: dict[int, Weights]
    constant: int
    allowed: Allowed = ZERO
    share: int = 0

    def at_sum(self, code: int) -> "Demand":
        return replace(self, constant=self.constant + self.share * code, share=0)

    def plus(self, times: int, other: "Demand") -> "Demand":
        """Add a multiple of an equation, which changes nothing that is allowed."""
        terms = dict(self.terms)
        for variable, weights in other.terms.items():
            _add_term(terms, variable, tuple(times * weight for weight in weights))
        constant = self.constant + times * other.constant
        return Demand(terms, constant, self.allowed, self.share + times * other.share)


def _add_term(terms: dict[int, Weights], variable: int, weights: Weights) -> None:
    if variable in terms:
        weights = tuple(map(add, terms.pop(variable), weights))
    if any(weights):
        terms[variable] = weights


def refusal(system: System) -> str | None:
    """Say why a system's conditions cannot all be made demands, or return None."""
    if _has_product(system.measure.polynomial):
        return "its sum must be a total, and not a product"
    others = [condition for condition in system.conditions if not _is_about_totals(condition)]
    if others and not system.problem.repeats:
        return "without repeats its rules must be about totals, and not about products or choices"
    rows = [rows_in_table(condition, system.coding) for condition in others]
    if max(rows, default=0) > MAX_ROWS or sum(rows) > MAX_ALL_ROWS:
        return (
            f"a rule about products or choices must have so few cells that they can be filled in "
            f"{MAX_ROWS:,} ways at most, and all such rules in {MAX_ALL_ROWS:,}"
        )
    return None


def _has_product(polynomial: Polynomial) -> bool:
    return any(len(set(monomial)) > 1 for monomial, _ in polynomial.terms)


def _is_about_totals(condition: Condition) -> bool:
    if isinstance(condition, Apart):
        few = condition.span is None and len(condition.polynomials) <= MAX_PAIRED
        return few and not any(map(_has_product, condition.polynomials))
    if isinstance(condition, Signed | OneOf | Divisible):
        return not _has_product(condition.polynomial)
    return False


def _totals(system: System) -> Iterator[tuple[Polynomial, Allowed]]:
    """Yield the totals that the conditions speak of. Equal lists are held only once."""
    known: dict[Allowed, Allowed] = {}
    for each in system.conditions:
        condition = each if _is_about_totals(each) else tabulated(each, system.coding)
        for polynomial, allowed in _allowing(condition):
            yield polynomial, known.setdefault(allowed, allowed)


def _allowing(condition: Condition) -> Iterator[tuple[Polynomial, Allowed]]:
    match condition:
        case Signed(polynomial, sign):
            yield polynomial, {"=": ZERO, ">=": Allowed(0), "!=": Allowed(but=0)}[sign]
        case OneOf(polynomial, codes):
            listed = tuple(code - codes[0] for code in codes)
            whole_run = len(listed) == listed[-1] + 1
            yield polynomial - codes[0], Allowed(0, listed[-1], listed=() if whole_run else listed)
        case Divisible(polynomial, modulus):
            yield polynomial, Allowed(modulus=modulus)
        case Apart(polynomials, None):
            yield from ((a - b, Allowed(but=0)) for a, b in combinations(polynomials, 2))
        case _:
            raise ValueError(f"{condition} is no demand")


class Posed:
    """The demands on the squares that are `tied`, and whose images under `moves` are solutions.

    `tied` gives each cell the least of the cells that must equal it. A variable is named by that.
    """

    def __init__(self, system: System, tied: Sequence[int], moves: Sequence[Sequence[int]]) -> None:
        self.system, every = system, range(system.cells)
        self._tied, moves = tied or every, moves or [every]
        coding, self._totals = system.coding, list(_totals(system))
        polynomials = [system.measure.polynomial, *(polynomial for polynomial, _ in self._totals)]
        degrees = sorted({len(m) for each in polynomials for m, _ in each.terms} - {0, 1})
        values = [coding.base + coding.stride * code for code in system.codes[1]]
        self._readings = [*system.codes.values(), *([v**d for v in values] for d in degrees)]
        self._of_power = {power: k for k, power in enumerate(system.codes)}
        self._of_degree = {1: 0} | {d: k for k, d in enumerate(degrees, len(system.codes))}
        self.added = cache(self._added)
        """From a variable's weights to what each value adds."""
        place = {code: k for k, code in enumerate(system.codes[1])}
        clues = {
            (self._tied[m[cell]], place[code]) for m in moves for cell, code in system.clues.items()
        }
        self.clues = dict(sorted(clues))
        """For each variable that has one, its value's place among the values."""
        self.clashes = len(self.clues) < len(clues)
        self.variables = sorted(set(self._tied) - self.clues.keys())
        self.sum: Demand | None = None
        """The equation that says what the reported sum's code is."""
        found = {_sameness(each): each for move in moves for each in self._demands(move)}
        self.demands = list(found.values())

    def _added(self, weights: Weights) -> tuple[int, ...]:
        columns = zip(*self._readings, strict=True)
        return tuple(sum(map(int.__mul__, weights, column)) for column in columns)

    def _demands(self, move: Sequence[int]) -> Iterator[Demand]:
        system = self.system
        sums = [
            self._demand(move, ((cell, self._of_power[total.power], 1) for cell in total.cells), 0)
            for total in system.sums
        ]
        if reported := system.problem.has_sum and bool(system.measure.polynomial.terms):
            own = sums[0] if sums else self._of_polynomial(move, system.measure.polynomial, ZERO)
            yield (definition := replace(own, share=-1))
            self.sum = self.sum or definition
        for equation in system.rule_equations[: -len(system.side_equations) or None]:
            demand = self._of_equation(move, equation)
            if demand.share and (equation.which or not reported):
                demand = replace(demand, share=0).plus(demand.share, sums[equation.which])
            yield demand
        yield from (self._of_polynomial(move, *both) for both in self._totals)

    def _of_equation(self, move: Sequence[int], e: Equation) -> Demand:
        reading = self._of_power[e.power]
        terms = ((cell, reading, weight) for cell, weight in zip(e.cells, e.weights, strict=True))
        return self._demand(move, terms, -e.constant, share=-e.share)

    def _of_polynomial(
        self, move: Sequence[int], polynomial: Polynomial, allowed: Allowed
    ) -> Demand:
        terms = ((m[0], self._of_degree[len(m)], int(k)) for m, k in polynomial.terms if m)
        return self._demand(move, terms, int(polynomial.constant), allowed)

    def _demand(
        self,
        move: Sequence[int],
        terms: Iterable[tuple[int, int, int]],
        constant: int,
        allowed: Allowed = ZERO,
        share: int = 0,
    ) -> Demand:
        """Make a demand of some terms, each a cell, a reading and a weight."""
        heed_stop()
        own: dict[int, Weights] = {}
        count = len(self._readings)
        for cell, reading, weight in terms:
            if (variable := self._tied[move[cell]]) in self.clues:
                constant += weight * self._readings[reading][self.clues[variable]]
            else:
                _add_term(own, variable, (0,) * reading + (weight,) + (0,) * (count - reading - 1))
        return Demand(own, constant, allowed, share)

    def sum_codes(self, wanted: Array | None) -> Sequence[int]:
        """Return the codes that the reported sum may have: 0 alone if there is none."""
        if self.sum is None:
            return [0] if wanted is None else [code for code in wanted.tolist() if code == 0]
        added = [self.added(weights) for weights in self.sum.terms.values()]
        low, high = (self.sum.constant + sum(map(end, added)) for end in (min, max))
        fixed = self.system.sum_choices(0) if self.system.sums else None
        chosen = [
            set(codes)
            for codes in (fixed, None if wanted is None else wanted.tolist())
            if codes is not None
        ]
        if not chosen:
            return range(low, high + 1)
        return sorted(code for code in set.intersection(*chosen) if low <= code <= high)


def _sameness(demand: Demand) -> object:
    return frozenset(demand.terms.items()), demand.constant, demand.allowed, demand.share
