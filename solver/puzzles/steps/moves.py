"""The steps of a worked solution, as data. `reports/telling` puts them into words."""

import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial
from frenicle.solver.puzzles.steps.facts import Fact

Mixture: TypeAlias = tuple[tuple[Fact, int], ...]
"""Equations, each with the number of times that it is added."""


def mixed(mixture: Mixture) -> Polynomial:
    """Combine the equations into one expression that is 0. Products are multiplied and divided."""
    if products := [(fact.product, times) for fact, times in mixture if fact.product]:
        powers: Counter[int] = Counter()
        for (own, _), times in products:
            powers.update({variable: int(k * times) for variable, k in own.items()})
        ratio = math.prod(number**times for (_, number), times in products)
        return Polynomial.of([(powers.elements(), 1), ((-powers).elements(), -ratio)])
    return Polynomial.of(term for fact, times in mixture for term in (fact.gap * times).terms)


class Technique(Enum):
    """The kind of reasoning in a move."""

    SUM = "sum"
    CENTRE = "centre"
    LINE = "line"
    UNUSED = "unused"
    COMPARE = "compare"
    ALGEBRA = "algebra"
    TRIAL = "trial"
    CHOICE = "choice"


@dataclass(frozen=True)
class Stated:
    """The problem gives the sum."""


@dataclass(frozen=True)
class Shared:
    """Some lines hold every value equally often, so they share out the values' total."""

    lines: tuple[Fact, ...]
    total: Number
    times: int


@dataclass(frozen=True)
class Centred:
    """The centre of a 3×3 magic square gives its sum, or the sum gives its centre."""

    fact: Fact


@dataclass(frozen=True)
class Solves:
    """One equation, or a mixture of them, has one unknown left."""

    mixture: Mixture


@dataclass(frozen=True)
class Fits:
    """The ways in which unused values can fill some blanks and keep a rule."""

    mixture: Mixture
    blanks: tuple[int, ...]
    ways: tuple[tuple[Number, ...], ...]
    in_any_order: bool

    def at(self, cell: int) -> set[Number]:
        if self.in_any_order:
            return {value for way in self.ways for value in way}
        return {way[self.blanks.index(cell)] for way in self.ways}


@dataclass(frozen=True)
class Narrowed:
    """The ways to fill these rules have only one value in common for the cell."""

    fits: tuple[Fits, ...]


@dataclass(frozen=True)
class Dead:
    """A rule is broken; or it needs a value that is not to be had; or a cell has none left."""

    fact: Fact | None
    variable: int | None = None
    value: Number | None = None


@dataclass(frozen=True)
class Refuted:
    """A wrong value for a cell, the moves that follow from it, and where they end."""

    value: Number
    moves: "tuple[Move, ...]"
    end: Dead


@dataclass(frozen=True)
class Tried:
    """Every other candidate fails: as shown, or else in a full search."""

    candidates: tuple[Number, ...] | None
    refuted: tuple[Refuted, ...]


@dataclass(frozen=True)
class Chosen:
    """The clues do not settle the cell, so a value is picked."""

    other: Number | None
    """Another value that leads to a completion, if one was found."""
    free: bool = False
    """Whether nearly any value would."""


Reason: TypeAlias = Stated | Shared | Centred | Solves | Narrowed | Tried | Chosen


@dataclass(frozen=True)
class Move:
    """One variable gets its value."""

    technique: Technique
    variable: int
    value: Number
    reason: Reason
