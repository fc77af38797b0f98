"""What every figure has: cells, and groups of them that constraints speak of.

A figure's values are held in an array of its `shape`, and a cell is an index into that array in
reading order. Outside the figures, that array is only a container: no code may take two cells for
neighbours because of their places in it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array, Number

T = TypeVar("T")
Shape: TypeAlias = tuple[int, int]

MAX_MOVES = 5_000
"""The most rotations and reflections that are ever listed."""


class PrintedTotal(NamedTuple):
    """A total that is printed on a figure: in a circle among its cells, or else by their colour."""

    cells: tuple[int, ...]
    total: Number
    colour: str | None = None


class Figure(ABC):
    """The layout of some cells: their rows, their names, and their rotations and reflections."""

    is_grid: ClassVar[bool]
    shape: Shape
    """The shape of the array that holds its values."""
    rows: tuple[int, ...]
    """The number of cells in each row, as a reader sees the figure."""
    family: str | None = None
    size: int | None = None
    step: int | None = None
    """If it is a family's own figure, the family, size and step are enough to make it again."""
    names: tuple[str, ...] = ()
    """What rules call the cells, where that is not r1c1 and so on."""
    places: tuple[str, ...] = ()
    """What messages call the cells, where that is not by row and column."""
    printed: tuple[PrintedTotal, ...] = ()
    """The totals of a Sujiko or a Suko, to be drawn. Solvers have them as constraints."""

    @property
    def cells(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    @abstractmethod
    def noun(self) -> str:
        """What a message calls the figure, such as "3×3 grid" or "star 6"."""

    @property
    def order(self) -> int | None:
        """The one number that gives the size of a square grid or of a family's figure."""
        return self.size

    def in_rows(self, flat: Sequence[T]) -> list[list[T]]:
        """Split one item for each cell, in reading order, into the figure's rows."""
        return [list(flat[start:end]) for start, end in pairwise([0, *accumulate(self.rows)])]

    def nested(self, values: Array) -> list[list[Any]]:
        """Turn an array of the figure's shape into a list for each row."""
        return self.in_rows(values.ravel().tolist())

    @abstractmethod
    def position(self, cell: int) -> tuple[int, int]:
        """Return a cell's row and column, from 1."""

    @abstractmethod
    def cell(self, row: int, column: int) -> int | None:
        """Return the cell at that position, if there is one."""

    def place(self, cell: int) -> str:
        """Name a cell as a message does."""
        return "row {}, column {}".format(*self.position(cell))

    def symbol(self, cell: int) -> str:
        """Name a cell as a rule or a model does."""
        return self.names[cell] if self.names else "r{}c{}".format(*self.position(cell))

    @abstractmethod
    def images(self, values: Array) -> dict[str, Array]:
        """Move a filled figure, or a stack of them, and return each image under its name.

        The first is unchanged. The rest are enough to make every rotation and reflection.
        """

    def all_images(self, stack: Array) -> Iterable[Array]:
        """Yield a stack of filled figures unchanged, and under each rotation and reflection."""
        return (stack[..., move] for move in self.moves())

    def canonical(self, stack: Array) -> Array:
        """Return the least image, read row by row, of each filled figure in a stack."""
        best = stack.copy()
        flat = best.reshape(len(stack), -1)
        for image in islice(self.all_images(stack), 1, None):
            in_doubt = np.flatnonzero(image[:, 0, 0] <= best[:, 0, 0])
            rivals = image[in_doubt].reshape(len(in_doubt), flat.shape[1])
            better = precedes(rivals, flat[in_doubt])
            flat[in_doubt[better]] = rivals[better]
        return best

    def generating_moves(self) -> Array:
        """Return the moves of `images`, one a row. A row `p` takes flat values `x` to `x[p]`."""
        return np.array([image.ravel() for image in self.images(numbered(self.shape)).values()])

    @cached_property
    def listed_moves(self) -> Array | None:
        """The different rotations and reflections, the identity first, unless they are too many."""
        identity, *generators = self.generating_moves()
        found, needed = {identity.tobytes(): identity}, []
        for generator in generators:
            if generator.tobytes() in found:
                continue
            needed.append(generator)
            waiting = list(found.values())
            for move in waiting:
                heed_stop()
                for image in (move[each] for each in needed):
                    if found.setdefault(image.tobytes(), image) is image:
                        waiting.append(image)
                if len(found) > MAX_MOVES:
                    return None
        return np.array(sorted(move.tolist() for move in found.values()))

    def moves(self) -> Array:
        """Return `listed_moves`, or refuse a figure that has too many."""
        if self.listed_moves is None:
            raise InputError(
                f"the {self.noun} has over {MAX_MOVES:,} symmetries. So many are taken only under "
                "rules that they all keep, and not with both repeats and clues. Or count raw"
            )
        return self.listed_moves


def numbered(shape: Shape) -> Array:
    """Make the array in which each cell holds its own index."""
    return np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)


def precedes(first: Array, second: Array) -> Array:
    """Tell, for two stacks of flat figures, where the first is less when read row by row."""
    at = np.asarray(first != second).argmax(axis=1)
    each = np.arange(len(first))
    return np.asarray(first[each, at] < second[each, at], dtype=bool)


def flattened(values: Array) -> Array:
    return values.reshape(*values.shape[:-2], values.shape[-2] * values.shape[-1])


@dataclass(frozen=True)
class Groups(ABC):
    """Groups of cells, all of one size. They are a pattern, and are listed only on demand."""

    shape: Shape

    @property
    @abstractmethod
    def count(self) -> int: ...

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    def covers(self) -> bool:
        """Whether some of the groups, between them, hold every cell equally often."""
        return False

    def name_of(self, cells: Array) -> str | None:
        """Return what a user calls a group, if it has a name of its own."""
        return None

    @abstractmethod
    def gather(self, values: Array) -> Array:
        """Take each group's values, (..., count, size), from figures, (..., rows, columns)."""

    def add_up(self, values: Array) -> Array:
        """Return the total of each group: (..., count)."""
        return np.asarray(self.gather(values).sum(axis=-1))

    def cells(self, chosen: Array | int | slice = slice(None)) -> Array:
        """List the cells of the chosen groups."""
        return np.asarray(self.gather(numbered(self.shape))[chosen])


@dataclass(frozen=True)
class Listed(Groups):
    """Groups that are given cell by cell."""

    groups: tuple[tuple[int, ...], ...]
    names: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def _names(self) -> dict[tuple[int, ...], str]:
        return dict(zip(self.groups, self.names, strict=False))

    def name_of(self, cells: Array) -> str | None:
        return self._names.get(tuple(cells.tolist()))

    @property
    def count(self) -> int:
        return len(self.groups)

    @property
    def size(self) -> int:
        return len(self.groups[0])

    @property
    def covers(self) -> bool:
        cells, listed = self.shape[0] * self.shape[1], np.ravel(self.groups)
        step = math.lcm(cells, self.size)
        counts = (np.bincount(listed[:end], minlength=cells) for end in (step, len(listed)))
        return any((times == times[0]).all() for times in counts)

    def gather(self, values: Array) -> Array:
        return values[..., *np.divmod(self.groups, self.shape[1])]
