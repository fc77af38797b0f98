"""The values that a problem places in its cells."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import TypeAlias, TypeGuard

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.numbers import (
    SAFE,
    Array,
    Number,
    compact,
)

MAX_RUN = 10**8
"""The longest run that is ever made into an array. A longer one serves only as a bound."""
MAX_LISTED = 10**6
MAX_PRIME = 10**7
MAX_SEARCHED_ROOT = 10**4
"""A search among ever more squares or cubes ends with this number's."""


class TooManyError(InputError):
    """A list of values is past its limit."""


class Domain(Enum):
    """An endless supply of values."""

    INTEGERS = "integers"
    POSITIVE = "positive"
    NONNEGATIVE = "nonnegative"
    RATIONALS = "rationals"
    PRIMES = "primes"
    SQUARES = "squares"
    CUBES = "cubes"

    def __str__(self) -> str:
        return self.value

    def shown(self, spelt: Callable[[Number], str]) -> str:
        return self.value

    @property
    def least(self) -> int | None:
        if self in (Domain.INTEGERS, Domain.RATIONALS):
            return None
        return {Domain.NONNEGATIVE: 0, Domain.PRIMES: 2}.get(self, 1)

    @property
    def is_sparse(self) -> bool:
        """Whether its values are only some of the integers, and so must be listed."""
        return self in (Domain.PRIMES, Domain.SQUARES, Domain.CUBES)

    @property
    def power(self) -> int:
        return {Domain.SQUARES: 2, Domain.CUBES: 3}.get(self, 1)

    def between(self, low: int, high: int) -> list[int]:
        """List the values of a sparse domain from `low` to `high`."""
        if self is Domain.PRIMES:
            return primes(low, high)
        first, last = _root(low - 1, self.power) + 1, _root(high, self.power)
        refuse_too_many(last - first + 1, MAX_LISTED)
        return [root**self.power for root in range(first, last + 1)]

    def holds(self, number: int) -> bool:
        """Tell whether a positive integer is in a sparse domain."""
        from flint import fmpz

        if self is Domain.PRIMES:
            return bool(fmpz(number).is_prime())
        return bool(_root(number, self.power) ** self.power == number)

    def enough_for(self, cells: int) -> int:
        """Return a bound up to which a sparse domain has a different value for each cell."""
        return 40 * cells if self is Domain.PRIMES else int(cells**self.power)

    def window(self, stretch: int, cells: int, reach: int) -> int | None:
        """Bound the sparse values of a search that is `stretch` times as wide as the first.

        The first goes up to `reach` at least. There is no bound if the values would be too many.
        """
        if self is Domain.PRIMES:
            top, most = stretch * max(reach, 8 * cells), MAX_PRIME
        else:
            top = stretch**self.power * max(reach, (2 * cells) ** self.power)
            most = MAX_SEARCHED_ROOT**self.power
        return top if top <= most else None

    @property
    def floor(self) -> int:
        """For a domain with a least value, this starts the run of integers that holds it."""
        return 0 if self is Domain.NONNEGATIVE else 1


@dataclass(frozen=True)
class Pool:
    """Finitely many values in rising order. Each may be used as often as it is listed.

    Build one with `parsing.value_lists.as_values`, which keeps evenly spaced integers as a range.
    """

    items: range | tuple[Number, ...]

    def __len__(self) -> int:
        return len(self.items)

    def __str__(self) -> str:
        return self.shown(str)

    def shown(self, spelt: Callable[[Number], str]) -> str:
        items = self.items
        if isinstance(items, range) and len(items) > 2:
            return f"{items[0]}..{items[-1]}" + (f":{items.step}" if items.step > 1 else "")
        if len(items) > 12:
            return ",".join([*map(spelt, items[:6]), "...", spelt(items[-1])])
        return ",".join(map(spelt, items))

    def copies(self, value: Number) -> int:
        """Count how often `value` is listed."""
        return bisect_right(self.items, value) - bisect_left(self.items, value)

    @cached_property
    def distinct(self) -> bool:
        return isinstance(self.items, range) or len(set(self.items)) == len(self.items)

    def array(self) -> Array:
        """Return the values as a `compact` array."""
        items = self.items
        refuse_too_many(len(items), MAX_RUN)
        if isinstance(items, range) and max(-items[0], items[-1], items.step) < SAFE // 2:
            return np.arange(len(items), dtype=np.int64) * items.step + items[0]
        return compact(list(items))


Values: TypeAlias = Pool | Domain
ValuesLike: TypeAlias = Values | str | Iterable[Number | float | str]


def is_sparse(values: Values) -> TypeGuard[Domain]:
    """Tell whether the values are the endless primes, squares or cubes."""
    return isinstance(values, Domain) and values.is_sparse


def primes(low: int, high: int) -> list[int]:
    """List the primes from `low` to `high`."""
    if high > MAX_PRIME:
        raise InputError(f"primes go up to {MAX_PRIME:,} at most, not {high:,}")
    known = _primes_below(min(2 ** max(high, 0).bit_length(), MAX_PRIME + 1))
    start, end = np.searchsorted(known, [min(max(low, 0), MAX_PRIME + 1), max(high, 0) + 1])
    return list(known[start:end].tolist())


def _root(number: int, power: int) -> int:
    """Return the greatest whole number whose power is not above `number`, or else 0."""
    from flint import fmpz

    return int(fmpz(max(number, 0)).root(power))


@cache
def _primes_below(end: int) -> Array:
    """Sieve for primes. `primes` rounds `end` up, so that many ranges share a few sieves."""
    sieve = np.ones(end, dtype=bool)
    sieve[:2] = False
    for factor in range(2, math.isqrt(end - 1) + 1):
        if sieve[factor]:
            sieve[factor * factor :: factor] = False
    return np.flatnonzero(sieve)


def refuse_too_many(count: int, limit: int) -> None:
    if count > limit:
        raise TooManyError(f"there are too many values: the limit is {limit:,}")
