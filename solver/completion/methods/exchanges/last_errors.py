"""Removing the last few errors that the local search leaves, by looking for them to meet.

As in the kernel, blank holders[i] has values[i], and `holders` is changed in place.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.stop import Stop

MAX_COMPARED = 80
"""Values of each of two rows. Their 6,400 exchanges make 20 million pairs."""


def _errors(values: Array, lines: Array, need: Array) -> Array:
    errors = need.copy()
    np.subtract.at(errors, lines, values)
    return errors


def merge_errors(
    values: Array, holders: Array, rows: Array, need: Array, rng: np.random.Generator, stop: Stop
) -> bool:
    """Finish the rows. Two exchanges, found by meeting in the middle, hand on a row's error."""
    held = rows[holders]
    errors = _errors(values, held, need)
    places = np.split(np.argsort(held.astype(np.int16), kind="stable"), np.bincount(held).cumsum())
    failures = 0
    while len(off := np.flatnonzero(errors)) > 1 and failures < 100 and not stop:
        one, other = rng.choice(off, 2, replace=False)
        failures += 1
        if failures % 4 == 0:
            other = (one + rng.integers(1, len(need))) % len(need)
        mine, theirs = (rng.permutation(places[row])[:MAX_COMPARED] for row in (one, other))
        gains = (values[theirs] - values[mine, None]).ravel()
        pairs = np.intersect1d(gains, errors[one] - gains, return_indices=True)[1:]
        at, to = np.divmod(pairs, len(theirs))
        apart = np.flatnonzero((at[0] != at[1]) & (to[0] != to[1]))
        if len(apart):
            given, taken = mine[at[:, apart[0]]], theirs[to[:, apart[0]]]
            holders[given], holders[taken] = holders[taken], holders[given]
            for row, old, new in ((one, given, taken), (other, taken, given)):
                places[row] = np.append(places[row][~np.isin(places[row], old)], new)
            if errors[other]:  # two errors have become one
                failures = 0
            errors[other] += errors[one]
            errors[one] = 0
    return not errors.any()


class Router:
    """Finishes the columns by exchanges within rows. Each row's values are together, and rise.

    Exchanging two values of a row that differ by d passes d from one column to another. A path of
    such exchanges passes d between its ends and leaves the columns on the way as they were. So an
    error goes to a column with the opposite error along one path, or in parts along several.
    """

    NEIGHBOURS = 6
    MAX_PAIRS = 20
    """The exchanges that are listed for each column. More would add work, but few paths."""

    def __init__(
        self,
        values: Array,
        holders: Array,
        rows: Array,
        columns: Array,
        need: Array,
        rng: np.random.Generator,
        stop: Stop,
    ) -> None:
        self._values, self._holders, self._rows, self._columns = values, holders, rows, columns
        self._need, self._rng, self._stop = need, rng, stop
        self._errors = need
        self._pairs: dict[int, tuple[Array, Array]] = {}

    def __call__(self) -> bool:
        """Mend what it can, and tell whether every column is now right."""
        self._errors = errors = _errors(self._values, self._columns[self._holders], self._need)
        gap = np.ptp(self._values) / len(self._values)
        if np.count_nonzero(abs(errors) > 30 * gap) > 4 + len(errors) // 20:
            return False
        failures, fewest = 0, len(errors)
        while len(off := np.flatnonzero(errors)) > 1 and failures < 12 and not self._stop:
            failures, fewest = (0, len(off)) if len(off) < fewest else (failures + 1, fewest)
            self._mend(int(self._rng.choice(off)))
        return not errors.any()

    def _mend(self, column: int) -> None:
        error = int(self._errors[column])
        ends = self._errors * np.sign(error) < 0
        if self._send(column, error, ends):
            return
        mine = np.flatnonzero(self._columns[self._holders] == column)
        near = np.clip(mine[:, None] + np.arange(-3, 4), 0, len(self._values) - 1)
        gains = np.unique(self._values[near] - self._values[mine, None])
        gains = gains[gains != 0]
        kick = self._rng.integers(4) ** 2
        effort = (abs(gains) + 2 * abs(error - gains)) * self._rng.uniform(1, 2, len(gains))
        for gain in gains[effort.argsort()[:40]].tolist():
            if path := self._send(column, gain, ends):
                if self._send(column, error - gain, ends) or abs(error - gain) < abs(error) + kick:
                    return
                self._exchange(path)

    def _send(self, start: int, gain: int, ends: Array) -> list[tuple[int, int]]:
        """Give `start` a gain at the cost of one of `ends`, and return the exchanges made."""
        gainers, losers = self._differing(abs(gain))[:: 1 if gain > 0 else -1]
        tails, heads = (self._columns[self._holders[at]] for at in (gainers, losers))
        seen, arrival = np.arange(len(ends)) == start, np.zeros(len(ends), dtype=np.intp)
        while not (seen & ends).any():
            onward = np.flatnonzero(seen[tails] & ~seen[heads])
            if not len(onward):
                return []
            seen[heads[onward]], arrival[heads[onward]] = True, onward
        path, at = [], int((seen & ends).argmax())
        while at != start:
            path.append((int(gainers[arrival[at]]), int(losers[arrival[at]])))
            at = tails[arrival[at]]
        if len({place for pair in path for place in pair}) < 2 * len(path):
            return []
        self._exchange(path)
        return path

    def _exchange(self, path: list[tuple[int, int]]) -> None:
        values, holders = self._values, self._holders
        for one, other in path:
            self._errors[self._columns[holders[one]]] -= values[other] - values[one]
            self._errors[self._columns[holders[other]]] += values[other] - values[one]
            holders[one], holders[other] = holders[other], holders[one]

    def _differing(self, gain: int) -> tuple[Array, Array]:
        """Find neighbouring values in one row that differ by `gain`: their places, lower first."""
        if gain not in self._pairs:
            values, lower, higher = self._values, [], []
            for apart in range(1, self.NEIGHBOURS + 1):
                at = np.flatnonzero(values[apart:] - values[:-apart] == gain)
                at = at[:: 1 + len(at) // (self.MAX_PAIRS * len(self._need))]
                at = at[self._rows[self._holders[at]] == self._rows[self._holders[at + apart]]]
                lower.append(at)
                higher.append(at + apart)
            self._pairs[gain] = np.concatenate(lower), np.concatenate(higher)
        return self._pairs[gain]
