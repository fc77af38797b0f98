"""A generating function, and the quasi-polynomial that gives its coefficients.

Partial fractions write it as a polynomial plus one term A / Φ_q^m for each order q of its poles.
That term is a proper fraction over (1 − t^q)^m, so on each residue modulo q its coefficients are
a polynomial of degree below m, which m of them determine. The count at any index is the sum of
these few waves, however long their common period is.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from operator import index as as_index
from typing import TYPE_CHECKING

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop

if TYPE_CHECKING:
    from frenicle.solver.counting.series.cyclotomic import Ratio

MAX_PERIOD = 10_000
"""The longest period whose constituents are listed."""


@dataclass(frozen=True, repr=False)
class Series:
    """The counts at all indices: that at n is the coefficient of t^n in numerator / Π(1 − t^d).

    >>> import frenicle
    >>> series = frenicle.Series((1, 0, 1), (1, 2))
    >>> series.terms(range(5)), series[10**18]
    ([1, 1, 3, 3, 5], 1000000000000000001)
    """

    numerator: tuple[int, ...]
    """Coefficients, from the constant term up."""
    denominator: tuple[int, ...]
    """The d of each factor 1 − t^d."""

    __iter__ = None  # it has no last term

    def __repr__(self) -> str:
        return f"<Series of degree {self.degree} and period {self.period}>"

    def __getitem__(self, index: int) -> int:
        return self.terms(range(as_index(index), as_index(index) + 1))[0]

    def __reduce__(self) -> tuple[type["Series"], tuple[tuple[int, ...], tuple[int, ...]]]:
        return Series, (self.numerator, self.denominator)

    @property
    def degree(self) -> int:
        """The quasi-polynomial's degree; −1 if the counts are zero from `start` on."""
        return max(self._lowest.poles.values(), default=0) - 1

    @property
    def period(self) -> int:
        """The quasi-polynomial's least period."""
        return math.lcm(*self._lowest.poles)

    @property
    def start(self) -> int:
        """The least index from which the counts are the quasi-polynomial's values."""
        last = max((k for k, c in enumerate(self.numerator) if c), default=-1)
        return max(0, last + 1 - sum(self.denominator))

    def terms(self, indices: range) -> list[int]:
        """The counts at these indices. At a negative index the count is 0."""
        if not isinstance(indices, range):
            raise InputError("terms takes a range, such as range(10)")
        return terms_at(self, indices)

    def constituents(self) -> list[tuple[Fraction, ...]]:
        """For each residue of n modulo the period, the count as a polynomial in n.

        Coefficients run from the constant term up. They hold from `start` on.
        """
        from flint import fmpq_poly

        if self.period > MAX_PERIOD:
            raise InputError(f"the period is {self.period:,}; {MAX_PERIOD:,} at most is listed")
        sums = [fmpq_poly()] * self.period
        scale, waves = self._waves
        for wave in waves:
            for residue, differences in enumerate(wave):
                steps, part = fmpq_poly([-residue, 1]) / len(wave), fmpq_poly()
                for k, difference in reversed(list(enumerate(differences))):
                    part = part * (steps - k) / (k + 1) + difference
                for at in range(residue, self.period, len(wave)):
                    sums[at] = sums[at] + part
        return [tuple(Fraction(int(c.p), int(c.q) * scale) for c in s.coeffs()) for s in sums]

    def _expansion(self, length: int) -> list[int]:
        terms = [*self.numerator[:length], *[0] * (length - len(self.numerator))]
        for d in self.denominator:
            for residue in range(min(d, length - d)):
                terms[residue::d] = accumulate(terms[residue::d])
        return terms

    def _far(self, index: int) -> int:
        scale, waves = self._waves
        count = 0
        for wave in waves:
            steps, residue = divmod(index, len(wave))
            for k, difference in enumerate(wave[residue]):
                count += difference * math.comb(steps, k)
        return count // scale

    @cached_property
    def _lowest(self) -> "Ratio":
        from flint import fmpz_poly

        from frenicle.solver.counting.series.cyclotomic import Ratio, poles_of

        return Ratio(fmpz_poly(list(self.numerator)), poles_of(self.denominator)).lowest()

    @cached_property
    def _waves(self) -> tuple[int, list[list[list[int]]]]:
        """A common denominator, and each wave's forward differences at each of its residues."""
        from flint import fmpq_poly

        from frenicle.solver.counting.series.cyclotomic import divisors, phi, product

        ratio, parts = self._lowest, []
        whole = product(ratio.poles)
        for q, power in ratio.poles.items():
            heed_stop()
            own = phi(q) ** power
            _, inverse, _ = fmpq_poly(whole // own % own).xgcd(fmpq_poly(own))
            part = fmpq_poly(ratio.numerator % own) * inverse % fmpq_poly(own)
            parts.append(part * product(Counter(dict.fromkeys(divisors(q) - {q}, power))))
        scale, waves = math.lcm(*(int(part.denom()) for part in parts)), []
        for (q, power), part in zip(ratio.poles.items(), parts, strict=True):
            heed_stop()
            numerator = tuple(int(c) for c in (part * scale).numer().coeffs())
            values = Series(numerator, (q,) * power)._expansion(q * power)
            waves.append([_differences(values[residue::q]) for residue in range(q)])
        return scale, waves


def terms_at(series: Series, indices: Sequence[int]) -> list[int]:
    """Return the counts at any indices, which must rise or fall."""
    top = max(indices[0], indices[-1], 0) if indices else 0
    if top > 4 * (len(indices) + len(series.numerator) + sum(series.denominator)):
        early = series._expansion(series.start)
        return [series._far(n) if n >= len(early) else early[n] if n >= 0 else 0 for n in indices]
    early = series._expansion(top + 1)
    return [early[n] if n >= 0 else 0 for n in indices]


def _differences(values: list[int]) -> list[int]:
    firsts = []
    while values:
        firsts.append(values[0])
        values = [b - a for a, b in pairwise(values)]
    return firsts
