"""What every figure has: cells, and groups of them that constraints speak of.

A figure's values are held in an array of its `shape`, and a cell is an index into that array in
reading order. Outside the figures, that array is only a container: no code may take two cells for
neighbours because of their places in it.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array

Shape: TypeAlias = tuple[int, int]

MAX_MOVES = 5_000
"""The most rotations and reflections that are ever listed."""


@dataclass(frozen=True)
class Figure(ABC):
    shape: Shape

    @property
    def cells(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    @abstractmethod
    def noun(self) -> str: ...

    @abstractmethod
    def position(self, cell: int) -> tuple[int, int]:
        """A cell's row and column, from 1."""

    @abstractmethod
    def cell(self, row: int, column: int) -> int | None:
        """The cell at that position, if there is one."""

    def place(self, cell: int) -> str:
        """A cell as a user knows it."""
        return "row {}, column {}".format(*self.position(cell))

    def symbol(self, cell: int) -> str:
        """A cell's name in a rule or a model."""
        return "r{}c{}".format(*self.position(cell))

    @abstractmethod
    def images(self, values: Array) -> dict[str, Array]:
        """A filled figure, or a stack of them, by name: unchanged, and under enough rotations and
        reflections to make all the others."""

    def generating_moves(self) -> Array:
        """The image of flat values `x` under a row `p` is `x[p]`."""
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
        if self.listed_moves is None:
            raise InputError(
                f"the {self.noun} has over {MAX_MOVES:,} symmetries. So many are taken only under "
                "rules that they all keep, and not with both repeats and clues. Or count raw"
            )
        return self.listed_moves


def numbered(shape: Shape) -> Array:
    """The figure in which each cell holds its own index."""
    return np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)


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
        """What a user calls a group, if it has a name of its own."""
        return None

    @abstractmethod
    def gather(self, values: Array) -> Array:
        """From figures (..., rows, columns), the values in each group: (..., count, size)."""

    def add_up(self, values: Array) -> Array:
        """The total of each group: (..., count)."""
        return np.asarray(self.gather(values).sum(axis=-1))

    def cells(self, chosen: Array | int | slice = slice(None)) -> Array:
        """The cells of the chosen groups."""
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
