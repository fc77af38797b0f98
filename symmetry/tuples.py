"""What a rule on a few cells can see of a whole orbit of squares.

The image of a square x under a permutation p is x[p], so a rule on the tuple of cells T reads
x[p[T]]. As p runs over a group, p[T] runs over the orbit of T and meets each tuple equally often.
To know how many images keep the rule, it is enough to try it once on each tuple of that orbit.

A class under some moves counts if any of its members keeps the rule. Those members are read on the
tuples p[d[T]], for each move d. Such a set of tuples is a *view*, and it has an orbit of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.symmetry.group import Chain

Alike: TypeAlias = Sequence[Sequence[int]]
"""Sets of places in a tuple, within each of which the order of the cells makes no difference."""


class Orbit:
    """The different images of a tuple of cells, one to a row, in a fixed order."""

    def __init__(self, cells: Sequence[int], group: Chain, alike: Alike = ()) -> None:
        kind = np.min_scalar_type(group.cells)
        self.tuples, self._group = np.array(cells, dtype=kind)[None], group
        self._cells = list(cells)
        self._origins: list[tuple[Array, int]] = []
        """For each level: move × (the number of earlier tuples) + tuple, and that number."""
        for level in reversed(group.levels):
            heed_stop()
            count = len(self.tuples)
            images = level.astype(kind)[:, self.tuples].reshape(len(level) * count, len(cells))
            origins = _first_of_each(_tidied(images, alike))
            self._origins.insert(0, (origins, count))
            self.tuples = images[origins]

    def places(self, tuples: Array) -> Array:
        """Find the row of each of some tuples."""
        return np.searchsorted(_as_words(self.tuples), _as_words(tuples.astype(self.tuples.dtype)))

    def random_elements(self, places: Array, rng: "np.random.Generator") -> Array:
        """Draw, for each of some rows, one of the elements that take the first tuple to it.

        A random element, brought back by a witness, is a random one of those that keep the tuple.
        """
        same = np.tile(np.arange(self._group.cells), (len(places), 1))
        elements = self._group.random_images(same, rng)
        back = self._witnesses(self.places(elements[:, self._cells])).argsort(axis=1)
        keeping = np.take_along_axis(back, elements, axis=1)
        return np.take_along_axis(self._witnesses(places), keeping, axis=1)

    def _witnesses(self, places: Array) -> Array:
        """Return, for each of some rows, an element that takes the first tuple to it."""
        elements = np.tile(np.arange(self._group.cells), (len(places), 1))
        for level, (origins, count) in zip(self._group.levels, self._origins, strict=True):
            moves, places = np.divmod(origins[places], count)
            elements = np.take_along_axis(elements, level[moves], axis=1)
        return elements


def _tidied(tuples: Array, alike: Alike) -> Array:
    """Sort the cells that are alike, in place."""
    for places in alike:
        tuples[:, places] = np.sort(tuples[:, places], axis=1)
    return tuples


@dataclass(frozen=True)
class Views:
    """The orbit of one view. Each stands for `weight` of the group's elements."""

    members: Array
    """For each view, the places of its tuples in the orbit of the rule's tuple."""
    cells: Array | None
    """For each view, where the cell that a count is broken down by has gone."""
    weight: int


def views_of(
    rule: Array, orbit: Orbit, moves: Array, cell: int | None, group: Chain, alike: Alike = ()
) -> Views:
    """Find the views of the tuple `rule` under `moves`. `orbit` is that tuple's own."""
    seen = _different_rows(_tidied(moves[:, rule], alike))
    cells, places = np.unique_inverse(np.append(seen, [] if cell is None else [cell]).astype(int))
    images = Orbit(cells.tolist(), group).tuples
    members = np.empty((len(images), len(seen) + (cell is not None)), dtype=np.int32)
    for k in range(len(seen)):
        heed_stop()
        tuples = images[:, places[k * len(rule) : (k + 1) * len(rule)]]
        members[:, k] = orbit.places(_tidied(tuples, alike))
    members[:, : len(seen)].sort(axis=1)
    if cell is not None:
        members[:, -1] = images[:, places[-1]]
    members = _different_rows(members)
    chosen = None if cell is None else members[:, -1]
    return Views(members[:, : len(seen)], chosen, group.order // len(members))


def _as_words(rows: Array) -> Array:
    """View each row as one item that can be sorted and sought. A short one is an integer."""
    raw = np.ascontiguousarray(rows).view(np.uint8).reshape(len(rows), -1)
    if raw.shape[1] <= 8:
        return np.pad(raw, [(0, 0), (0, 8 - raw.shape[1])]).view(np.uint64)[:, 0]
    return raw.view(f"V{raw.shape[1]}")[:, 0]


def _different_rows(rows: Array) -> Array:
    return np.asarray(rows[_first_of_each(rows)])


def _first_of_each(rows: Array) -> Array:
    return np.unique(_as_words(rows), return_index=True)[1]
