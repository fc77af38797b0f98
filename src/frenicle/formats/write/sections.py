"""Grids with words round them: a worksheet and its key, or a worked solution."""

from collections.abc import Sequence
from dataclasses import dataclass

from frenicle.models.grid import Grid


@dataclass(frozen=True)
class Item:
    title: str
    grid: Grid
    notes: Sequence[str] = ()
    """Lines to go under the grid."""


@dataclass(frozen=True)
class Section:
    title: str
    items: Sequence[Item]
    opening: Sequence[str] = ()
