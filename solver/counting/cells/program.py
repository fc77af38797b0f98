"""What the cells kernel is asked to do: a search as plain data."""

from dataclasses import dataclass, field
from typing import TypeAlias

from frenicle.models.trees import Node

Form: TypeAlias = tuple[int, ...]
"""form[0] + form[1]·t₁ + form[2]·t₂ + ..., where level k chooses tₖ."""
Terms: TypeAlias = list[tuple[int, list[Form]]]
"""Σ factor × Π forms."""

MAX_MASK = 512
"""A mask has no more bits than this."""


def last_level(form: Form) -> int:
    """Return the level at which a form's value becomes known, which is 0 for a constant."""
    return max((k for k, factor in enumerate(form) if factor), default=0)


@dataclass(frozen=True)
class PowerCheck:
    """constant + Σ factor × (code of the cell's value raised to `power`) must be zero."""

    power: int
    factors: dict[int, int]
    constant: int


@dataclass(frozen=True)
class Test:
    """The terms are "=" 0, "!=" 0, ">=" 0, "in" the numbers, or "%": a multiple of the one."""

    terms: Terms
    sign: str
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Pocket:
    """Numbers, rising from 0, that forms draw, each once. Those drawn are within `span`."""

    codes: list[int]
    span: int | None


@dataclass
class Level:
    """The cells that become known together. The first is free and the others are forced.

    Level 0 chooses nothing: all its cells are constants.
    """

    cells: list[int] = field(default_factory=list)
    bounds: list[Form] = field(default_factory=list)
    """Forms that must not be negative."""
    checks: list[PowerCheck] = field(default_factory=list)
    forcing: PowerCheck | None = None
    """One of the checks, if it leaves the free cell one value."""
    tests: list[Test] = field(default_factory=list)
    trees: list[Node[Terms]] = field(default_factory=list)
    """Trees of tests that must be true."""
    draws: list[tuple[int, Form]] = field(default_factory=list)
    """A pocket's number, and the form whose value is drawn from it."""


@dataclass(frozen=True)
class Program:
    codes: dict[int, list[int]]
    """For each power, each value's code. Those for power 1 rise from 0. Under a negative
    key are the exponents of some primes in it, packed into one number."""
    copies: list[int]
    forms: list[Form]
    """Each cell's code."""
    levels: list[Level]
    key: Form
    """What the solutions are tallied by."""
    twin: Form
    """Positive where a solution is to be flagged."""
    pockets: list[Pocket]
