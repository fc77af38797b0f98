"""Putting a problem's conditions into a program for the cells kernel.

Each is tested at the level where its last cell becomes known. A linear one with a short range
becomes a pocket, whose mask narrows the candidates before they are tried.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, islice, repeat
from typing import assert_never

import numpy as np

from frenicle.models.lowering.algebra import echelon, product_rows
from frenicle.models.lowering.conditions import Apart, Divisible, OneOf, Product, Satisfied, Signed
from frenicle.models.lowering.linear import dense
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.polynomials import Polynomial
from frenicle.solver.counting.cells.program import (
    MAX_MASK,
    Form,
    Level,
    Pocket,
    PowerCheck,
    Terms,
    Test,
    last_level,
)

WORD = 2**48
"""The most that the exponents of several primes are packed into."""


class Conditions:
    """Making one puts a system's conditions into `levels`. `forms` has a row for each cell."""

    def __init__(self, system: System, forms: Array, levels: list[Level]) -> None:
        self._system, self._forms, self._levels = system, forms, levels
        self._when = [last_level(tuple(form)) for form in forms]
        self._one = np.array([1] + [0] * (len(levels) - 1), dtype=object)
        self.pockets: list[Pocket] = []
        self.bounds: list[Array] = []
        self.logarithms: dict[int, list[int]] = {}
        """Further codes for each value, under the keys -1, -2 and so on."""
        self._least, self._most = running_totals(system)
        for condition in system.conditions:
            match condition:
                case Signed():
                    self._signed(condition)
                case OneOf(polynomial, codes):
                    self._one_of(polynomial, codes)
                case Divisible(polynomial, modulus):
                    low, high = self._range(polynomial)
                    if high - low < MAX_MASK:
                        self._one_of(polynomial, range(low + -low % modulus, high + 1, modulus))
                    else:
                        self._test(polynomial, "%", (modulus,))
                case Apart():
                    self._apart(condition)
                case Satisfied(tree):
                    own = tree.mapped(self._terms)
                    self._levels[max(map(_known_at, own.leaves()))].trees.append(own)
                case Product():
                    pass  # they are taken together
                case _:
                    assert_never(condition)
        if system.products:
            self._products()

    def form(self, linear: Polynomial) -> Array:
        terms = (weight * self._forms[cell] for cell, weight in linear.weights.items())
        return np.asarray(sum(terms, linear.constant * self._one))

    def _test(self, polynomial: Polynomial, sign: str, numbers: tuple[int, ...] = ()) -> None:
        terms = self._terms(polynomial)
        self._levels[_known_at(terms)].tests.append(Test(terms, sign, numbers))

    def _terms(self, polynomial: Polynomial) -> Terms:
        coding = self._system.coding

        def value(cell: int) -> Form:
            return tuple(coding.base * self._one + coding.stride * self._forms[cell])

        terms: Terms = [(1, [tuple(self.form(polynomial))])]
        terms += [(int(k), list(map(value, m))) for m, k in polynomial.terms if len(m) > 1]
        return terms

    def _signed(self, condition: Signed) -> None:
        polynomial = condition.polynomial
        if condition.sign == ">=" and polynomial.degree <= 1:
            self.bounds += [self.form(polynomial), *self._room(polynomial, 0, None)]
        else:
            self._test(polynomial, condition.sign)

    def _one_of(self, polynomial: Polynomial, codes: Sequence[int]) -> None:
        if not codes:
            self.bounds.append(-self._one)
        elif polynomial.degree > 1 or codes[-1] - codes[0] >= MAX_MASK:
            self._test(polynomial, "in", tuple(codes))
        else:
            self._pocket([polynomial], codes, None)

    def _apart(self, condition: Apart) -> None:
        members, span = condition.polynomials, condition.span
        ranges = list(map(self._range, members))
        low, high = min(ends[0] for ends in ranges), max(ends[1] for ends in ranges)
        linear = all(member.degree <= 1 for member in members)
        if span is not None:
            first, last = max(ends[0] for ends in ranges) - span, min(ends[1] for ends in ranges)
            if linear and (balanced := self._window_starts(members, span)):
                first, last = max(first, balanced[0]), min(last, balanced[1])
            low, high = max(low, first), min(high, last + span)
        if low > high:
            self.bounds.append(-self._one)
        elif linear and high - low < MAX_MASK:
            self._pocket(members, range(low, high + 1), span)
        else:
            self._pairs(members, span)

    def _pairs(self, members: Sequence[Polynomial], span: int | None) -> None:
        for k, member in enumerate(members):
            for other in members[:k]:
                self._signed(Signed(member - other, "!="))
                for gap in () if span is None else (member - other, other - member):
                    self._signed(Signed(gap + (span or 0), ">="))

    def _pocket(
        self, members: Sequence[Polynomial], codes: Sequence[int], span: int | None
    ) -> None:
        pocket = Pocket([code - codes[0] for code in codes], span)
        for member in members:
            form = tuple(self.form(member - codes[0]))
            self._levels[last_level(form)].draws.append((len(self.pockets), form))
            self.bounds += self._room(member, codes[0], codes[-1])
        self.pockets.append(pocket)

    def _range(self, polynomial: Polynomial) -> tuple[int, int]:
        weights = set(polynomial.weights.values())
        if polynomial.degree == 1 and weights == {1}:
            cells, constant = len(polynomial.weights), int(polynomial.constant)
            return self._least[cells] + constant, self._most[cells] + constant
        return self._system.coding.limits(polynomial)

    def _room(self, linear: Polynomial, low: int, high: int | None) -> Iterator[Array]:
        """Yield bounds by which the filled cells of a linear form leave room for its empty ones."""
        known_at, weights = last_level(tuple(self.form(linear))), linear.weights
        for k in sorted({self._when[cell] for cell in weights}):
            if k < known_at - 1:
                empty = Polynomial.of(((c,), w) for c, w in weights.items() if self._when[c] > k)
                least, most = self._range(empty)
                yield self.form(linear - empty + most - low)
                if high is not None:
                    yield -self.form(linear - empty + least - high)

    def _window_starts(self, members: Sequence[Polynomial], span: int) -> tuple[int, int] | None:
        """Return where consecutive members can begin, if some mixture of them is constant.

        The mixture nearest to an equal share of each is the one that says most.
        """
        from flint import fmpq_mat

        forms = np.array([self.form(member) for member in members])
        mixture = np.ones(len(members), dtype=object)
        if forms[:, 1:].any():
            varying = fmpq_mat(echelon(forms[:, 1:].T)[0].tolist())
            ones = fmpq_mat(mixture[:, None].tolist())
            rest = ones - varying.transpose() * (varying * varying.transpose()).solve(
                varying * ones
            )
            mixture = np.array([Fraction(int(x.p), int(x.q)) for x in rest.entries()])
        if (share := Fraction(mixture.sum())) <= 0:
            return None
        steps = np.arange(len(members), dtype=object) * Fraction(span, len(members) - 1)
        constant, rising = mixture @ forms[:, 0], np.sort(mixture)
        low, high = ((constant - order @ steps) / share for order in (rising, rising[::-1]))
        return math.ceil(low), math.floor(high)

    def _products(self) -> None:
        """Each prime's exponent is a digit of a word, so wide that no product's digits carry."""
        system, n = self._system, self._system.cells
        rows, words = product_rows(system), list[list[int]]()
        columns, place = list((system.coding.exponents or {}).values()), WORD
        terms = abs(rows[:, :n]).sum(axis=1).max()
        for prime, column in enumerate(columns):
            radix = 1 + terms * max(map(abs, column)) + abs(rows[:, n + prime]).max()
            if place * radix > WORD:
                words, place = [*words, [0] * len(columns)], 1
            words[-1][prime], place = place, place * radix
        late_first = sorted(range(n), key=self._when.__getitem__)[::-1]
        for key, word in enumerate(np.array(words, dtype=object), 1):
            self.logarithms[-key] = (word @ np.array(columns, dtype=object)).tolist()
            for row in echelon(np.column_stack([rows[:, late_first], rows[:, n:] @ word]))[0]:
                factors = {cell: k for cell, k in zip(late_first, row[:-1], strict=True) if k}
                check = PowerCheck(-key, factors, row[-1])
                level = self._levels[k := max((self._when[cell] for cell in factors), default=0)]
                level.checks.append(check)
                if k and len(words) == 1 and factors.keys() & level.cells == {level.cells[0]}:
                    level.forcing = check


def _known_at(terms: Terms) -> int:
    return max(last_level(form) for _, forms in terms for form in forms)


def running_totals(system: System) -> tuple[list[int], list[int]]:
    """List the least and the greatest total of 0 cells, of 1, of 2 and so on."""
    codes = list(zip(system.codes[1], system.copies, strict=True))
    least, most = (
        [0, *accumulate(islice((c for code, n in side for c in repeat(code, n)), system.cells))]
        for side in (codes, codes[::-1])
    )
    return least, most


def narrowed(system: System, basis: Array) -> Array:
    """Return the freedom left if tight conditions count as equations, for choosing an order."""
    tight = [
        member
        for condition in system.conditions
        if isinstance(condition, Apart) and condition.span is not None
        for member in condition.polynomials
        if member.degree == 1
    ]
    n = system.cells
    rows = np.vstack([dense(tight, n + 1)[:, :n], product_rows(system)[:, :n]]).astype(float)
    if not len(rows) or not len(basis):
        return basis
    _, sizes, directions = np.linalg.svd(rows @ basis.T.astype(float))
    return np.asarray(directions[(sizes > 1e-9).sum() :] @ basis.astype(float))


def forms_in(levels: Sequence[Level]) -> Iterator[Form]:
    for level in levels:
        yield from level.bounds
        yield from (form for _, form in level.draws)
        tested = [test.terms for test in level.tests]
        tested += [leaf for tree in level.trees for leaf in tree.leaves()]
        yield from (form for terms in tested for _, forms in terms for form in forms)
