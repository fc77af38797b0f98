"""The valid strips as a graph, and the walks in it that count grids and their classes.

A grid of n rows is a walk of n − depth + 1 strips, each of which overlaps the next in all but one
row and has the same sum. So a strip is an edge, and a state is an overlap with a sum.

Four moves keep a rectangle. The classes of the solutions X are the orbits in the union of their
images gX, which by Burnside's lemma are a quarter of all the grids there that each move fixes.
Inclusion and exclusion turn the union into intersections, and a move takes each of those into X,
where it is a subgraph. If the rules have the symmetry, all are the whole graph.

The left-right mirror fixes the walks whose strips it fixes. A move that turns the grid over fixes
the walks whose second half is the image of the first. They are counted as far as the middle, where
the move must fix a strip or an overlap, as the walk is odd or even.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from frenicle.models.numbers import Array, Number
from frenicle.models.values import Pool
from frenicle.solver.counting.strips.listing import Lister, numbered
from frenicle.solver.counting.strips.locality import StripRules
from frenicle.solver.counting.strips.walks import Walks

MIRROR, FLIP = 1, 2
MOVES = (0, MIRROR, FLIP, MIRROR | FLIP)
"""Two moves make the one that is their exclusive or."""


class Part(NamedTuple):
    """It adds `weight` times its walks of k + 1 edges to the count at `start` + `step` × k rows."""

    walks: Walks
    weight: int
    start: int
    step: int


class _Image(NamedTuple):
    """What a move makes of each strip."""

    label: Array
    """The number of its sum, or -1 if it is no longer valid."""
    first: Array
    """Whether the strip may be the first in a grid whose image is to be a solution."""
    last: Array


class Graph:
    """The strips of a problem. If `sums` are given, it keeps only the strips that have those."""

    def __init__(self, rules: StripRules, sums: Pool | None = None) -> None:
        self._rules, self._every = rules, Lister(rules.every)
        cells = np.arange(rules.every.cells).reshape(rules.every.shape)
        self._cells = cells.T if rules.axis else cells
        self._strips = self._every.solutions()
        own = self._every.sum_codes(self._strips)
        self._codes = np.unique(own)
        self.sums: list[Number | None] = self._every.system.sum_values(self._codes)
        """The sum of each label. One more label is for grids whose images differ in their sums."""
        if sums is not None:
            wanted = np.array([s is not None and sums.copies(s) > 0 for s in self.sums], dtype=bool)
            self.sums = [each for each, keep in zip(self.sums, wanted, strict=True) if keep]
            self._codes = self._codes[wanted]
            kept = np.isin(own, self._codes)
            self._strips, own = [each[kept] for each in self._strips], own[kept]
        self.strips = len(own)
        self.depth = len(self._cells)
        self._own = _Image(np.searchsorted(self._codes, own), *self._ends(self._strips))

    @cached_property
    def raw(self) -> Part:
        """The part that counts the solutions."""
        return Part(self._walks([self._own], self._own.label >= 0), 1, self.depth, 1)

    @cached_property
    def fixed(self) -> list[Part]:
        """The parts that together count each class four times."""
        images = [self._own, *map(self._image, MOVES[1:])]
        like = [
            next(k for k in MOVES if all(map(np.array_equal, images[k], one))) for one in images
        ]
        weights = Counter[tuple[int, frozenset[frozenset[int]]]]()
        for size in range(1, len(MOVES) + 1):
            for chosen in combinations(MOVES, size):
                inside = [each ^ chosen[0] for each in chosen]
                for move in MOVES:
                    # A grid that the move fixes has one sum in each of these pairs of images.
                    pairs = frozenset(frozenset([like[g], like[g ^ move]]) for g in inside)
                    weights[move, pairs] += 1 if size % 2 else -1
        return [
            part
            for (move, pairs), weight in weights.items()
            if weight
            for part in self._parts(move, pairs, images, weight)
        ]

    def _parts(
        self, move: int, pairs: frozenset[frozenset[int]], images: list[_Image], weight: int
    ) -> Iterator[Part]:
        kept = np.ones(self.strips, dtype=bool)
        for pair in pairs:
            kept &= (images[min(pair)].label >= 0) & (
                images[min(pair)].label == images[max(pair)].label
            )
        own = [images[k] for k in sorted(frozenset().union(*pairs))]
        if not move and len(own) == 1:
            yield self.raw._replace(weight=weight)
        elif not move & FLIP:
            yield Part(self._walks(own, kept & self._is_fixed(move)), weight, self.depth, 1)
        else:
            for skipped in (0, 1):
                walks = self._walks(own, kept, self._is_fixed(move, skipped))
                yield Part(walks, weight, self.depth + skipped, 2)

    def _walks(self, images: list[_Image], kept: Array, last: Array | None = None) -> Walks:
        """Make the walks on the `kept` strips whose images are all solutions."""
        first = np.logical_and.reduce([each.first for each in images])
        if last is None:
            last = np.logical_and.reduce([each.last for each in images])
        labels = [each.label[kept] for each in images]
        agreed = np.logical_and.reduce([each == labels[0] for each in labels])
        label = np.where(agreed, labels[0], len(self.sums))
        states = numbered([np.tile(numbered(labels), 2), self._overlaps[:, kept].ravel()])
        heads, tails = states.reshape(2, -1)
        return Walks(heads, tails, first[kept], last[kept], label, len(self.sums) + 1)

    @cached_property
    def _overlaps(self) -> Array:
        """The numbers of each strip without its last row, and then without its first."""
        if self.depth == 1:
            return np.zeros((2, self.strips), dtype=np.int64)
        pairs = zip(self._cells[:-1].flat, self._cells[1:].flat, strict=True)
        columns = (np.concatenate([self._strips[a], self._strips[b]]) for a, b in pairs)
        return numbered(columns).reshape(2, -1)

    def _is_fixed(self, move: int, skipped: int = 0) -> Array:
        """Tell which strips the move fixes, once their first rows are skipped."""
        cells, fixed = self._cells[skipped:], np.ones(self.strips, dtype=bool)
        for a, b in zip(cells.flat, _moved(cells, move).flat, strict=True):
            if a < b:
                fixed &= self._strips[a] == self._strips[b]
        return fixed

    def _image(self, move: int) -> _Image:
        sources = dict(zip(self._cells.flat, _moved(self._cells, move).flat, strict=True))
        strips = [self._strips[sources[cell]] for cell in sorted(sources)]
        codes = self._every.sum_codes(strips)
        valid = self._every.solves(strips) & np.isin(codes, self._codes)
        ends = self._ends(strips)
        label = np.where(valid, np.searchsorted(self._codes, codes), -1)
        return _Image(label, *(ends[::-1] if move & FLIP else ends))

    def _ends(self, strips: list[Array]) -> list[Array]:
        """Tell which valid strips may come first, and which last."""
        anywhere = np.ones(len(strips[0]), dtype=bool)
        return [
            anywhere if problem == self._rules.every else Lister(problem).solves(strips)
            for problem in (self._rules.first, self._rules.last)
        ]


def _moved(cells: Array, move: int) -> Array:
    return cells[:: -1 if move & FLIP else 1, :: -1 if move & MIRROR else 1]
