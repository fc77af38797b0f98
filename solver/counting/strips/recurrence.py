"""A sequence that its first terms and a linear recurrence give."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import index as as_index
from operator import mul

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop

MAX_INDEX = 100_000


@dataclass(frozen=True, repr=False)
class Recurrence:
    """The counts at all numbers of rows: past `first`, a(n) = c1·a(n − 1) + … + ck·a(n − k).

    >>> import frenicle
    >>> counts = frenicle.Recurrence((2, 3), (1, 1))
    >>> counts.terms(range(1, 7)), counts[50]
    ([2, 3, 5, 8, 13, 21], 32951280099)
    """

    first: tuple[int, ...]
    """The counts from one row up."""
    recurrence: tuple[int, ...]
    """The coefficients c1 to ck. No shorter list holds from any point on."""

    __iter__ = None  # it has no last term

    def __repr__(self) -> str:
        return f"<Recurrence of order {self.order}>"

    def __getitem__(self, index: int) -> int:
        return self.terms(range(as_index(index), as_index(index) + 1))[0]

    @property
    def order(self) -> int:
        """The number of coefficients."""
        return len(self.recurrence)

    def terms(self, indices: range) -> list[int]:
        """The counts at these numbers of rows. Below one row the count is 0."""
        if not isinstance(indices, range):
            raise InputError("terms takes a range, such as range(10)")
        last = max(0, indices[0], indices[-1]) if indices else 0
        if last > MAX_INDEX:
            raise InputError(
                f"a recurrence is followed to {MAX_INDEX:,} rows at most, not {last:,}"
            )
        found = {n: term for n, term in enumerate(islice(self._all(), last), 1) if n in indices}
        return [found.get(n, 0) for n in indices]

    def _all(self) -> Iterator[int]:
        yield from self.first
        latest = deque(self.first, maxlen=self.order)
        while True:
            heed_stop()
            latest.append(term := sum(map(mul, self.recurrence, reversed(latest))))
            yield term


def generating_ratio(counts: Recurrence) -> tuple[list[int], list[int]]:
    """Return the numerator and the denominator of Σ a(n) t^n, from their constant terms up."""
    below, terms = [1, *(-c for c in counts.recurrence)], [0, *counts.first]
    return [sum(map(mul, below, terms[n::-1])) for n in range(len(terms))], below
