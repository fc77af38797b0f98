"""Proofs that a problem has no solution, as data. `reports/reasons.py` words them."""

from dataclasses import dataclass
from typing import TypeAlias

from frenicle.models.numbers import Array, Number


@dataclass(frozen=True)
class WrongSum:
    """The values make another sum than the one asked for."""

    made: Number


@dataclass(frozen=True)
class OutOfReach:
    """A group cannot have its total, even with the values `best` in its blanks."""

    group: str
    total: Number
    best: tuple[Number, ...]
    target: Number
    is_sum: bool
    """Whether the target is the sum itself."""
    example: str | None
    """The full group that gave the sum away."""


@dataclass(frozen=True)
class Overfull(OutOfReach):
    """Its total is too great already, and no value is negative."""


@dataclass(frozen=True)
class Unavailable:
    """A group, or else the rules together, force a value that is not on offer or has a holder."""

    group: str | None
    cell: int
    value: Number
    holder: int | None = None


@dataclass(frozen=True)
class Unmet:
    """All the cells of an equation with weights are filled, and it does not hold."""

    rule: str


@dataclass(frozen=True)
class Twins:
    """The rules force two cells to be equal, and perhaps to one value."""

    first: int
    second: int
    value: Number | None


@dataclass(frozen=True)
class Misfit:
    """A value leaves another remainder than all the rest do."""

    cell: int
    value: Number


@dataclass(frozen=True)
class Overruled:
    """The rules, with the other clues if there are any, force another value in a clue's cell."""

    cell: int
    value: Number
    alone: bool


@dataclass(frozen=True)
class NotWhole:
    """The rules have no solution in whole numbers."""


Reason: TypeAlias = (
    WrongSum | OutOfReach | Unavailable | Unmet | Twins | Misfit | Overruled | NotWhole
)


@dataclass(frozen=True)
class Impossible:
    reason: Reason | None = None
    """The cause, if it is simple."""
    clues: Array | None = None
    """A mask of the clues that the proof rests on, if they are known."""
    indirect: bool = False
    """Whether the reason holds only once the cells that the clues force are filled."""
