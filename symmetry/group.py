"""A group of cell permutations, held as a chain so that it is never listed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array

BATCH = 8192
MAX_LISTED = 256
"""Some levels are multiplied out, as far as so many elements."""
MAX_GROUP_CELLS = 1024
"""The whole group is sought for no more cells than this."""


def joined(labels: Array, moves: Array) -> Array:
    """Join the sets of cells that the moves connect. A cell's label is the least in its set."""
    while ((images := labels[moves]) != labels).any():
        lower = np.arange(len(labels))
        np.minimum.at(lower, np.maximum(images, labels), np.minimum(images, labels))
        labels = lower[labels]
    return labels


class Link(NamedTuple):
    cell: int
    generators: int
    """So many of the chain's generators, from the first, fix the base cells before this one."""
    size: int


class Transversals(Sequence[Array]):
    """A stabiliser chain's levels, each made when first asked for: in all they may be gigabytes."""

    def __init__(self, generators: Sequence[Array], levels: list[Link]) -> None:
        self._generators, self._levels, self._made = generators, levels, dict[int, Array]()
        self.sizes = [level.size for level in levels]

    def __len__(self) -> int:
        return len(self._levels)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Transversals(self._generators, self._levels[index])
        if index not in self._made:
            heed_stop()
            cell, count, _ = self._levels[index]
            generators = np.array(self._generators[:count])
            narrow = np.intp if generators.shape[1] <= 256 else np.int16
            reach, queue = {cell: np.arange(generators.shape[1], dtype=narrow)}, [cell]
            for known in queue:
                for k, image in enumerate(generators[:, known].tolist()):
                    if image not in reach:
                        reach[image] = generators[k][reach[known]].astype(narrow)
                        queue.append(image)
            self._made[index] = np.array([reach[other] for other in sorted(reach)])
        return self._made[index]


@dataclass(frozen=True, eq=False)
class Chain:
    """A group of permutations of cells, held in levels.

    Each element is, in just one way, one permutation of each level applied in turn.
    The image of a flat grid `x` under a permutation `p` is `x[p]`. In a stabiliser chain, the
    permutations of level i fix the cells base[:i], and bring each cell of the orbit of base[i]
    to base[i]. Other chains have no base.
    """

    cells: int
    levels: Sequence[Array] = ()
    base: Sequence[int] = ()
    generators: Sequence[Array] = ()

    @cached_property
    def order(self) -> int:
        levels = self.levels
        return math.prod(levels.sizes if isinstance(levels, Transversals) else map(len, levels))

    @cached_property
    def orbits(self) -> list[list[int]]:
        """The sets of cells that the group can exchange."""
        cells = np.arange(self.cells)
        labels = joined(cells, np.vstack([cells, *(self.generators or self.levels)]))
        return [np.flatnonzero(labels == first).tolist() for first in cells[labels == cells]]

    def orderings(self) -> list[tuple[int, list[int]]]:
        """List pairs of a cell and its rivals, by which a search can break the symmetry.

        With distinct values, just one square of each orbit has every cell less than its rivals.
        """
        return [
            (cell, [other for other in level[:, cell].tolist() if other != cell])
            for cell, level in zip(self.base, self.levels, strict=True)
        ]

    def expand(self, squares: Array, depth: int = 0) -> Iterator[Array]:
        """Yield the image of each flat square under each element, in stacks of bounded size.

        With a single level, all the images of one square are in the same stack.
        """
        if depth == len(self.levels):
            yield squares
            return
        level = self.levels[depth]
        step = max(1, BATCH // len(level) // (1 + self.cells // 256))
        for at in range(0, len(squares), step):
            moved = squares[at : at + step][:, level].reshape(-1, self.cells)
            yield from self.expand(moved, depth + 1)

    @cached_property
    def _parted(self) -> tuple["Chain", Array]:
        """The first levels, and a list of the elements that the last few make."""
        depth, last = len(self.levels), np.arange(self.cells)[None]
        while depth and (len(last) == 1 or len(last) * len(self.levels[depth - 1]) <= MAX_LISTED):
            depth -= 1
            last = self.levels[depth][:, last].reshape(-1, self.cells).astype(np.intp)
        return Chain(self.cells, self.levels[:depth]), last

    def expand_to_least(self, squares: Array, other: "Chain") -> Iterator[Array]:
        """Yield what `expand` does, but only the least of each orbit of another group.

        The values must be distinct. A few cells tell which images those are, so no others are made.
        """
        first, last = self._parted
        step, orderings = 1 + 4 * BATCH // len(last) // (1 + self.cells // 64), other.orderings()
        for stack in first.expand(squares):
            for at in range(0, len(stack), step):
                own = np.ascontiguousarray(stack[at : at + step])
                columns, is_least = own.T.copy(), np.ones((len(last), len(own)), dtype=bool)
                for cell, rivals in orderings:
                    held = columns[last[:, cell]]
                    for rival in rivals:
                        is_least &= held < columns[last[:, rival]]
                rows, moves = np.divmod(np.flatnonzero(is_least.T), len(last))
                places = last.take(moves, axis=0)
                places += self.cells * rows[:, None]
                yield own.take(places, mode="clip")

    def random_images(self, squares: Array, rng: "np.random.Generator") -> Array:
        """Move each flat square by an element of its own. All elements have the same chance."""
        for level in self.levels:
            moves = level[rng.integers(len(level), size=len(squares))]
            squares = np.take_along_axis(squares, moves, axis=1)
        return squares

    def least(self, squares: Array) -> Array:
        """Find the least image of each square of distinct values, by a base in reading order."""
        for cell, level in zip(self.base, self.levels, strict=True):
            best = squares[:, level[:, cell]].argmin(axis=1)
            squares = np.take_along_axis(squares, level[best], axis=1)
        return squares

    def is_least(self, squares: Array) -> Array:
        """Say which squares are the least of their orbits. The base must be in reading order."""
        least = np.ones(len(squares), dtype=bool)
        tied = np.zeros(len(squares), dtype=bool)
        for cell, rivals in self.orderings():
            lowest = squares[:, rivals].min(axis=1)
            least &= squares[:, cell] <= lowest
            tied |= squares[:, cell] == lowest
        for index in np.flatnonzero(least & tied):
            least[index] = self._survives_ties(squares[index])
        return least

    def _survives_ties(self, square: Array) -> bool:
        """Follow every image that starts as the square does, to see if one turns out less."""
        rivals = square[None]
        for level, end in zip(self.levels, [*self.base[1:], self.cells], strict=True):
            rivals = np.unique(rivals[:, level].reshape(-1, self.cells), axis=0)
            alike = (rivals[:, :end] == square[:end]).all(axis=1)
            if not alike[0]:
                return False
            rivals = rivals[alike]
        return True


def generated(generators: Array, first: Sequence[int] = ()) -> Chain:
    """Find the group that some permutations make, less what moves the cells `first`.

    This is Knuth's form of the Schreier-Sims method. The base is in reading order.
    """
    n = generators.shape[1]
    order, same = list(dict.fromkeys([*first, *range(n)])), np.arange(n)
    own: list[list[Array]] = [[] for _ in order]
    reach = [{cell: same} for cell in order]
    waiting = [(0, move, True) for move in generators]

    def belongs(level: int, move: Array) -> bool:
        while len(moved := np.flatnonzero((move != same)[order[level:]])):
            level += moved[0]
            if (known := reach[level].get(move[order[level]])) is None:
                return False
            move = known.argsort()[move]
        return True

    while waiting:
        heed_stop()
        level, move, is_generator = waiting.pop()
        if is_generator:
            if not belongs(level, move):
                own[level].append(move)
                waiting += [(level, move[known], False) for known in reach[level].values()]
        elif (known := reach[level].get(image := move[order[level]])) is None:
            reach[level][image] = move
            waiting += [(level, generator[move], False) for generator in own[level]]
        else:
            waiting.append((level + 1, known.argsort()[move], True))
    kept = [k for k in range(len(set(first)), n) if len(reach[k]) > 1]
    levels = [np.array([reach[k][cell] for cell in sorted(reach[k])]) for k in kept]
    return Chain(n, levels, [order[k] for k in kept])
