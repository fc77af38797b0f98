"""Counting the walks in a graph, once the states that have the same future are merged.

States are merged into classes such that two of one class have as many edges as each other into
each class, and as many that may end a walk. By induction they start equally many walks of each
length, so the counts are those of a matrix with a row for each class.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from flint import fmpz_mat, fmpz_poly

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.models.parsing.reach import NotLocalError
from frenicle.solver.counting.strips.listing import numbered
from frenicle.solver.counting.strips.rational import Rational, fitted

MAX_STATES = 2_000
"""The most states that may be left after merging."""


class Walks:
    """The walks that start with one of the `first` edges and end with one of the `last`.

    Edge e goes from the state `heads[e]` to `tails[e]`. Walks are told apart by the `label` of
    their first edge, of which there are `labels`.
    """

    def __init__(
        self, heads: Array, tails: Array, first: Array, last: Array, label: Array, labels: int
    ) -> None:
        size = int(max(heads.max(initial=0), tails.max(initial=0))) + 1
        endings = np.bincount(heads[last], minlength=size)
        classes = _classes(heads, tails, endings)
        self.states = states = int(classes.max()) + 1
        if labels * states > MAX_STATES**2:
            raise NotLocalError(f"there are too many sums ({labels:,})")
        chosen = np.unique(classes, return_index=True)[1]
        own = np.isin(heads, chosen)
        self._step = _tallied(classes[heads[own]], classes[tails[own]], states, states)
        self._starts = _tallied(label[first], classes[tails[first]], labels, states)
        self._endings = fmpz_mat(states, 1, endings[chosen].tolist())
        self._single: list[int] = np.bincount(label[first & last], minlength=labels).tolist()

    def counts(self) -> Iterator[list[int]]:
        """Yield the number of walks of one edge, then of two, and so on, for each label."""
        yield self._single
        ahead = self._endings
        while True:
            heed_stop()
            yield list(map(int, (self._starts * ahead).entries()))
            ahead = self._step * ahead

    def series(self) -> Rational:
        """Return the series whose coefficient of t^k counts the walks of k + 1 edges."""
        single, *longer = map(sum, islice(self.counts(), 1 + 2 * self.states))
        above, below = fitted(longer)
        return Rational(below * single + above * fmpz_poly([0, 1]), below)


def _tallied(rows: Array, columns: Array, height: int, width: int) -> fmpz_mat:
    matrix = fmpz_mat(height, width)
    places, counts = np.unique(rows * width + columns, return_counts=True)
    for place, count in zip(places.tolist(), counts.tolist(), strict=True):
        matrix[divmod(place, width)] = count
    return matrix


def _classes(heads: Array, tails: Array, endings: Array) -> Array:
    """Split the states by a hash of where their edges lead, until an exact test finds it enough."""
    classes, chance = numbered([endings]), np.random.default_rng(0)
    while True:
        heed_stop()
        count = int(classes.max()) + 1
        if count > MAX_STATES:
            raise NotLocalError(f"the strips fall into more than {MAX_STATES:,} states")
        hashes = np.zeros(len(classes), dtype=np.uint64)
        np.add.at(
            hashes, heads, chance.integers(2**64, size=count, dtype=np.uint64)[classes][tails]
        )
        finer = numbered([classes, np.unique(hashes, return_inverse=True)[1]])
        if finer.max() + 1 == count and is_stable(heads, tails, classes):
            return classes
        classes = finer


def is_stable(heads: Array, tails: Array, classes: Array) -> bool:
    """Tell whether all the states of each class have equally many edges into each class."""
    count = int(classes.max()) + 1
    pairs, edges = np.unique(heads * count + classes[tails], return_counts=True)
    sources, targets = classes[pairs // count], pairs % count
    alike = numbered([sources, targets, edges])
    return bool((np.bincount(alike)[alike] == np.bincount(classes)[sources]).all())
