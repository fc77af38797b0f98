"""What the series engine is asked, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from frenicle.models.numbers import Array
from frenicle.symmetry.group import Chain


@dataclass(frozen=True, eq=False)
class Question:
    """How many ways are there to put integers in the cells, at each sum or at each bound?

    Every permutation of the three groups must keep the rules, and so keep the sum.
    """

    cells: int
    equations: Sequence[Sequence[int]]
    """Rows of integers whose product with (cells..., S, 1) is zero."""
    least: int
    """The least value allowed: 0 or more."""
    distinct: bool
    """Whether the values all differ."""
    by: Literal["sum", "bound"]
    """The index of a count: S, or the largest value allowed, with S then any rational number."""
    geometric: Array
    """The group that the count "distinct" is up to, an element to a row."""
    group: Chain
    """Any group. It changes no count, but the larger it is the less work distinct values take."""
    classes: Chain | None = None
    """The group that the count "classes" is up to, if that is wanted."""
    inequalities: Sequence[Sequence[int]] = ()
    """Rows whose product with (cells..., S, 1) is never negative. With a bound, S is in none."""
    congruences: Sequence[Sequence[int]] = ()
    """Such rows, each followed by a number that divides its product."""
