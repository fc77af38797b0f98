"""What follows from some rows by scaling and adding them, in exact sparse arithmetic.

Each product of cells counts as an unknown of its own, so equations of any degree can be rows.
"""

from collections.abc import Iterable
from fractions import Fraction
from heapq import heapify, heappop, heappush

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Number, simplest
from frenicle.models.polynomials import Monomial, Polynomial

MAX_UPDATES = 2_000_000
"""The entries that one space may work out, which is about a second's worth."""
_PRIME = 2**31 - 1
_FIRST_CELL, _FIRST_PRODUCT = 2**30, 2**31
"""The columns are 1, S, the other sums, the cells and then the products."""


class TooDenseError(Exception):
    """The rows are so many and so entangled that their algebra would cost more than it saves."""


class RowSpace:
    """A basis in which no two rows have the same last column."""

    def __init__(self, rows: Iterable[Polynomial] = ()) -> None:
        self._solved: dict[int, dict[int, Number]] = {}
        """For the last column of each row of the basis, what it equals in earlier columns."""
        self._columns: dict[Monomial, int] = {}
        self._monomials: dict[int, Monomial] = {}
        self._updates = 0
        self._witness: dict[int, int] = {}
        """The solved columns in one haphazard solution, modulo a prime."""
        for row in rows:
            self.add(row)

    def add(self, row: Polynomial) -> bool:
        """Take a row in, and return whether it said anything new."""
        if not (rest := self._rest(row)):
            return False
        last, self._witness = max(rest), {}
        factor = simplest(Fraction(-1) / rest.pop(last))
        self._solved[last] = {column: simplest(k * factor) for column, k in rest.items()}
        return True

    def implies(self, row: Polynomial) -> bool:
        return not self._rest(row)

    def may_imply(self, row: Polynomial) -> bool:
        """Try a row on one solution. That nearly always shows at once if it does not follow."""
        try:
            for column in () if self._witness else sorted(self._solved):
                self._witness[column] = self._witnessed(self._solved[column].items())
            return not self._witnessed((self._column(m), k) for m, k in row.terms)
        except ValueError:  # a denominator is a multiple of the prime
            self._witness = {}
            return True

    def _witnessed(self, terms: Iterable[tuple[int, Number]]) -> int:
        total = 0
        for column, k in terms:
            value = self._witness[column] if column in self._solved else pow(column + 1, 13, _PRIME)
            total += (
                value * k.numerator * (1 if k.denominator == 1 else pow(k.denominator, -1, _PRIME))
            )
        return total % _PRIME

    @property
    def is_contradictory(self) -> bool:
        """Whether 1 = 0 follows, and with it every other row."""
        return 0 in self._solved

    def reduced(self, expression: Polynomial) -> Polynomial:
        """Return an equal expression in the earliest columns: a number, or S, if that can be."""
        rest = self._rest(expression)
        return Polynomial.of((self._monomials[column], k) for column, k in rest.items())

    def _rest(self, row: Polynomial) -> dict[int, Number]:
        heed_stop()
        solved, rest = self._solved, {self._column(m): k for m, k in row.terms}
        waiting = [-column for column in rest if column in solved]
        heapify(waiting)
        while waiting:
            if not (factor := rest.pop(last := -heappop(waiting))):
                continue
            self._updates += len(solved[last]) * (1 + factor.denominator.bit_length() // 2)
            if self._updates > MAX_UPDATES:
                raise TooDenseError
            for column, k in solved[last].items():
                if column not in rest and column in solved:
                    heappush(waiting, -column)
                rest[column] = rest.get(column, 0) + factor * k
        return {column: k for column, k in rest.items() if k}

    def _column(self, monomial: Monomial) -> int:
        if (column := self._columns.get(monomial)) is None:
            if len(monomial) > 1:
                column = _FIRST_PRODUCT + len(self._columns)
            elif not monomial:
                column = 0
            else:
                column = -monomial[0] if monomial[0] < 0 else _FIRST_CELL + monomial[0]
            self._columns[monomial], self._monomials[column] = column, monomial
        return column
