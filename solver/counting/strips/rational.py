"""Power series that are ratios of polynomials, and finding one from its first terms."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from flint import fmpz, fmpz_mod_poly_ctx, fmpz_poly

from frenicle.models.interruption import heed_stop


class Rational(NamedTuple):
    """The series above / below, where the constant term of `below` is 1."""

    above: fmpz_poly
    below: fmpz_poly

    def plus(self, other: "Rational") -> "Rational":
        """Return the sum, in lowest terms."""
        heed_stop()
        above = self.above * other.below + other.above * self.below
        below = self.below * other.below
        common = above.gcd(below)
        common *= common[0]  # it divides the constant term of `below`, so it is 1 or -1
        return Rational(above // common, below // common)

    def spread(self, factor: int, start: int, step: int) -> "Rational":
        """Multiply the series by a factor, and move its term k to the place start + step × k."""
        above = self.above.inflate(step).left_shift(start) * factor
        return Rational(above, self.below.inflate(step))


ZERO = Rational(fmpz_poly(), fmpz_poly([1]))


def fitted(terms: Sequence[int]) -> Rational:
    """Find the series that starts with 2s terms and is known to have a recurrence of order s.

    Berlekamp and Massey's method guesses a recurrence of order k ≤ s modulo primes. It is then
    tested exactly on all 2s terms. Its errors keep the recurrence of order s too, and the first s
    of them are 0, so all are.
    """
    known, residues, modulus = fmpz_poly(list(terms)), [1], 1
    for prime in _primes():
        heed_stop()
        own = list(map(int, fmpz_mod_poly_ctx(prime).minpoly(list(terms)).coeffs()))[::-1]
        if len(own) < len(residues):  # this prime hides a part of the sequence
            continue
        if len(own) > len(residues):
            residues, modulus = [0] * len(own), 1
        inverse = pow(modulus, -1, prime)
        pairs = zip(residues, own, strict=True)
        lifted = [old + modulus * _centred((new - old) * inverse, prime) for old, new in pairs]
        if lifted == residues:
            below = fmpz_poly(lifted)
            above = known.mul_low(below, len(terms))
            if above.degree() < len(lifted) - 1 <= len(terms) // 2:
                return Rational(above, below)
        residues, modulus = lifted, modulus * prime
    raise AssertionError("the primes never end")


def _centred(number: int, modulus: int) -> int:
    return (number + modulus // 2) % modulus - modulus // 2


def _primes() -> Iterator[int]:
    return (number for number in count(2**61 + 1, 2) if fmpz(number).is_prime())
