"""The groups of cells that the families of grids speak of."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from frenicle.models.figures.figure import Groups, Shape, flattened, numbered
from frenicle.models.numbers import Array


@dataclass(frozen=True)
class _Partition(Groups):
    """Groups that share no cell, and leave fewer over than would make another."""

    @property
    def count(self) -> int:
        return self.shape[0] * self.shape[1] // self.size

    @property
    def covers(self) -> bool:
        return self.shape[0] * self.shape[1] % self.size == 0


@dataclass(frozen=True)
class Lines(_Partition):
    """The rows, or the columns if `upright`, each cut into equal `parts`."""

    upright: bool = False
    parts: int = 1

    @property
    def size(self) -> int:
        return self.shape[not self.upright] // self.parts

    def gather(self, values: Array) -> Array:
        lines = values.swapaxes(-1, -2) if self.upright else values
        return lines.reshape(*values.shape[:-2], self.count, self.size)


@dataclass(frozen=True)
class _Slanting(Groups):
    """Lines with a cell in each row of a square. The slope 1 falls to the right."""

    slope: int

    @property
    def size(self) -> int:
        return self.shape[0]

    def _slid(self, values: Array, path: Array) -> Array:
        """Gather a path, in column path[r] on row r, at its last `count` shifts to the right."""
        steps = np.arange(self.size)
        return values[..., steps, (path + steps[self.size - self.count :, None]) % self.size]


class Diagonal(_Slanting):
    count = 1

    def gather(self, values: Array) -> Array:
        return np.diagonal(values[..., :: self.slope], axis1=-2, axis2=-1)[..., None, :]


class BrokenDiagonals(_Slanting):
    """The wrapped diagonals, less the unbroken one."""

    @property
    def count(self) -> int:
        return self.size - 1

    def gather(self, values: Array) -> Array:
        return self._slid(values, np.arange(self.size)[:: self.slope])


@dataclass(frozen=True)
class BentDiagonals(_Slanting, _Partition):
    """The wrapped V shapes that start on the top row, or on the left column if `upright`."""

    upright: bool

    def gather(self, values: Array) -> Array:
        steps = np.arange(self.size)
        turned = values.swapaxes(-1, -2) if self.upright else values
        return self._slid(turned, self.slope * np.minimum(steps, steps[::-1]))


@dataclass(frozen=True)
class Blocks(Groups):
    """Every block of neighbouring cells, in the reading order of their top left corners."""

    block: Shape = (2, 2)
    wrap: bool = False

    @property
    def count(self) -> int:
        (rows, columns), (height, width) = self.shape, self.block
        return rows * columns if self.wrap else (rows - height + 1) * (columns - width + 1)

    @property
    def size(self) -> int:
        return self.block[0] * self.block[1]

    @property
    def covers(self) -> bool:
        return self.wrap or self.shape[0] % self.block[0] == self.shape[1] % self.block[1] == 0

    def _extended(self, values: Array) -> Array:
        if self.wrap:
            values = np.concatenate([values, values[..., : self.block[0] - 1, :]], axis=-2)
            values = np.concatenate([values, values[..., : self.block[1] - 1]], axis=-1)
        return values

    def gather(self, values: Array) -> Array:
        windows = sliding_window_view(self._extended(values), self.block, axis=(-2, -1))
        return np.asarray(windows.reshape(*values.shape[:-2], self.count, self.size))

    # Blocks overlap, so gathering large ones would take far more memory than the grid.

    def add_up(self, values: Array) -> Array:
        values = self._extended(values)
        for side in self.block:
            lines = values.shape[-2] - side + 1
            moved = (values[..., k : k + lines, :] for k in range(side))
            values = sum(moved, np.zeros(1, dtype=np.int64)).swapaxes(-1, -2)
        return flattened(values)

    def cells(self, chosen: Array | int | slice = slice(None)) -> Array:
        windows = sliding_window_view(self._extended(numbered(self.shape)), self.block)
        return flattened(windows[np.divmod(np.arange(self.count)[chosen], windows.shape[1])])


class OppositePairs(_Partition):
    """Cells opposite through the centre. The centre itself is left out."""

    size = 2

    def gather(self, values: Array) -> Array:
        flat = flattened(values)
        return np.stack([flat[..., : self.count], flat[..., ::-1][..., : self.count]], axis=-1)


class DiagonalPairs(_Partition):
    """Cells half the order apart along a diagonal."""

    size = 2

    def gather(self, values: Array) -> Array:
        half = self.shape[0] // 2
        lower = np.roll(values[..., half:, :], half, axis=-1)
        return np.stack([flattened(values[..., :half, :]), flattened(lower)], axis=-1)


@dataclass(frozen=True)
class Inner(Groups):
    """The groups of a smaller square in the middle."""

    groups: Groups

    @property
    def count(self) -> int:
        return self.groups.count

    @property
    def size(self) -> int:
        return self.groups.size

    def gather(self, values: Array) -> Array:
        border = (self.shape[0] - self.groups.shape[0]) // 2
        return self.groups.gather(values[..., border:-border, border:-border])
