"""Sums of terms t^s P(t) / Π(1 − t^d), as tallies that are added key by key.

A key is "name width s d d ...". Its value is a run of P's coefficients as the signed digits of
one integer in base 2^width, so that adding integers adds polynomials. The width leaves room for
2^32 additions. A run is short enough for `json`, which refuses integers of over 4,300 digits.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from flint import fmpz_poly

from frenicle.models.errors import LimitError
from frenicle.models.numbers import Array
from frenicle.solver.counting.series.cyclotomic import Ratio, covering, poles_of, total
from frenicle.solver.counting.series.generating import Series, terms_at
from frenicle.solver.runtime.stop import Stop

Term: TypeAlias = tuple[Sequence[int], Sequence[int], int]
"""The coefficients of P from the constant term up, the d, and s."""

RUN_BYTES = 1024
MAX_EXPANDED = 2000
"""More terms than this come quicker from the formula than from each fraction's expansion."""
MAX_SHIFT = 10**7
"""The latest index at which a formula may start, since its numerator lists the zeros before."""


def add(tally: dict[str, int], name: str, term: Term, weight: int) -> None:
    coefficients, degrees, shift = term
    pool = np.array([weight * c for c in coefficients], dtype=object)
    add_pooled(tally, name, pool, [(0, len(pool), sorted(degrees))], shift)


def add_pooled(
    tally: dict[str, int],
    name: str,
    pool: Array,
    terms: Iterable[tuple[int, int, Sequence[int]]],
    shift: int = 0,
) -> None:
    """Add many terms at once. Each is where its P starts and ends in the pool, and its rising d."""
    size = (int(np.abs(pool).max(initial=0)).bit_length() // 32 + 2) * 4
    above, below = _bytes(np.maximum(pool, 0), size), _bytes(np.maximum(-pool, 0), size)
    run = max(1, RUN_BYTES // size)
    for start, end, degrees in terms:
        factors = " ".join(map(str, degrees))
        for at in range(start, end, run):
            part = slice(at * size, min(at + run, end) * size)
            value = int.from_bytes(above[part], "little") - int.from_bytes(below[part], "little")
            if value:
                key = f"{name} {8 * size} {shift + at - start} {factors}"
                tally[key] = tally.get(key, 0) + value


def _bytes(numbers: Array, size: int) -> bytes:
    if numbers.dtype == object:
        return b"".join(number.to_bytes(size, "little") for number in numbers)
    words = np.zeros((len(numbers), size // 4), dtype="<u4")
    words[:, :2] = numbers.astype("<u8").view("<u4").reshape(-1, 2)
    return words.tobytes()


class Fractions:
    """The terms of one name in a tally, times t^shift."""

    def __init__(self, tally: Mapping[str, int], name: str, shift: int) -> None:
        rows = [
            ([int(word) for word in key.split()[1:]], value)
            for key, value in tally.items()
            if key.startswith(f"{name} ")
        ]
        least = min((key[1] for key, _ in rows), default=0)
        self._shift = shift + least
        self._parts: defaultdict[tuple[int, ...], fmpz_poly] = defaultdict(fmpz_poly)
        for (width, start, *degrees), value in rows:
            self._parts[*degrees,] += _digits(value, width).left_shift(start - least)

    def terms(self, indexes: Sequence[int], stop: Stop) -> list[int]:
        places = [index - self._shift for index in indexes]
        length = max([0, *places]) + 1
        if length > MAX_EXPANDED:
            return terms_at(_series(self._sum(stop)), places)
        expansion = self._expansion(length, stop)
        return [int(expansion[n]) if n >= 0 else 0 for n in places]

    def formula(self, stop: Stop) -> Series:
        """The generating function of the counts from index 0 on."""
        if self._shift > MAX_SHIFT:
            raise LimitError(f"the formula would start at t^{self._shift}: too late to write out")
        ratio = self._sum(stop)
        if self._shift >= 0:
            return _series(Ratio(ratio.numerator.left_shift(self._shift), ratio.poles))
        rest = ratio + Ratio(-self._expansion(-self._shift, stop), poles_of([]))
        return _series(Ratio(rest.numerator.right_shift(-self._shift), rest.poles))

    def _expansion(self, length: int, stop: Stop) -> fmpz_poly:
        """Horner's rule: divide by the last factor, and add to the term that has only the rest."""
        parts = self._parts.copy()
        inverses: dict[int, fmpz_poly] = {}
        for factors in range(max(map(len, parts), default=0), 0, -1):
            for degrees in [degrees for degrees in parts if len(degrees) == factors]:
                stop.check()
                if (d := degrees[-1]) not in inverses:
                    inverses[d] = fmpz_poly([int(k % d == 0) for k in range(length)])
                quotient = parts.pop(degrees).mul_low(inverses[d], length)
                parts[degrees[:-1]] = parts[degrees[:-1]] + quotient
        return parts[()].truncate(length)

    def _sum(self, stop: Stop) -> Ratio:
        order = sorted(self._parts, key=lambda degrees: degrees[::-1])
        ratios = (Ratio(self._parts[degrees], poles_of(degrees)) for degrees in order)
        return total(ratios, stop).lowest()


def _series(ratio: Ratio) -> Series:
    degrees = covering(ratio.poles)
    return Series(tuple(map(int, ratio.over(poles_of(degrees)).coeffs())), tuple(degrees))


def _digits(value: int, width: int) -> fmpz_poly:
    digits, half, mask = [], 1 << width - 1, (1 << width) - 1
    while value:
        value += half
        digits.append((value & mask) - half)
        value >>= width
    return fmpz_poly(digits)


def combined(terms: Sequence[tuple[Series, int]], divisor: int, stop: Stop) -> Series:
    """The sum of some series, each with its weight, over a divisor of all that sum's terms."""
    ratios = [Ratio(fmpz_poly([*s.numerator]) * k, poles_of(s.denominator)) for s, k in terms]
    whole = total(ratios, stop).lowest()
    return _series(Ratio(whole.numerator / divisor, whole.poles))
