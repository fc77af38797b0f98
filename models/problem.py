"""A problem: a figure, values, constraints, and optional clues and sum."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from frenicle.models.constraints import (
    STATEMENTS,
    Comparison,
    Constraint,
    Kinds,
    Statement,
    Total,
    sum_expression,
)
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Figure
from frenicle.models.grid import Grid, Shape
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number, item
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.recipe import Recipe
from frenicle.models.values import Domain, Pool, Values, is_sparse

MAX_ENTRIES = 5_000_000
"""The cells in all the groups of one rule that a solver takes; or 16 for each cell, if more."""
MAX_DENOMINATOR_DIGITS = 1000


@dataclass(frozen=True, repr=False)
class Problem:
    """What to count, list or complete. Make one with `frenicle.problem`; it never changes."""

    family: str
    constraints: tuple[Constraint, ...]
    values: Values
    clues: Grid
    """The figure, with the numbers that are given in it."""
    sum: Number | None = None
    repeats: bool = False
    """Whether any value may be used any number of times."""
    variant: str = ""
    """In words, how the rules differ from the family's usual ones."""
    title: str = field(default="", compare=False)
    wording: tuple[str, ...] = field(default=(), compare=False)
    """Its rules, as a puzzle's solver is told them."""
    own_rules: int = field(default=0, compare=False)
    """How many of those are a user's."""
    notation: Notation = field(default=Notation.FRACTIONS, compare=False)
    """How its numbers are written for a reader."""
    recipe: Recipe | None = field(default=None, compare=False)
    """It has one if it is a grid with just the rules that a user gave."""

    def __repr__(self) -> str:
        return f"<Problem {self}>"

    def __str__(self) -> str:
        return ", ".join([self.title or f"{self.family} {self.figure}", *self.particulars])

    @property
    def particulars(self) -> list[str]:
        """The phrases that describe the problem, after its family and size."""
        spelt = self.notation.spelt
        parts = [self.variant] if self.variant else []
        parts.append(f"values {self.values.shown(spelt)}")
        if self.repeats:
            parts.append("with repeats")
        if self.sum is not None:
            parts.append(f"{self.sum_noun} {spelt(self.sum)}")
        if clues := int(self.clues.given.sum()):
            parts.append("1 clue" if clues == 1 else f"{clues} clues")
        return parts

    @property
    def shape(self) -> Shape:
        return self.figure.shape

    @property
    def figure(self) -> Figure:
        return self.clues.figure

    @property
    def written_clues(self) -> Grid:
        """The clues in the problem's notation, for showing."""
        return replace(self.clues, notation=self.notation)

    def filled(self, numbers: Array) -> Grid:
        """Put these numbers in the problem's figure, in its notation."""
        return Grid.filled(numbers, self.figure, self.notation)

    @property
    def is_grid(self) -> bool:
        return self.figure.is_grid

    @property
    def cells(self) -> int:
        return self.figure.cells

    @property
    def distinct(self) -> bool:
        """Whether no two cells can hold the same value."""
        return not self.repeats and (isinstance(self.values, Domain) or self.values.distinct)

    @property
    def uses_all_values(self) -> bool:
        """Whether every solution is an arrangement of exactly the listed values."""
        return not self.repeats and isinstance(self.values, Pool) and len(self.values) == self.cells

    def has_only(self, kinds: Kinds) -> bool:
        return all(isinstance(constraint, kinds) for constraint in self.constraints)

    def leaves_only(self, kinds: Kinds) -> bool:
        """Tell whether every constraint is a linear equation, or else of one of these kinds."""
        return all(isinstance(constraint, kinds) for constraint in self.leftover)

    @cached_property
    def totals(self) -> list[Total]:
        """Some of the constraints. What they rule out is ruled out, whatever the others say."""
        return [constraint for constraint in self.constraints if isinstance(constraint, Total)]

    @cached_property
    def statements(self) -> list[Statement]:
        return [cast(Statement, rule) for rule in self.constraints if isinstance(rule, STATEMENTS)]

    @cached_property
    def weighted(self) -> list[Comparison]:
        """The statements that are linear equations. Like totals, they are lowered to rows."""
        linear = [r for r in self.statements if isinstance(r, Comparison) and r.is_linear_equation]
        if linear and (meaning := self.sum_meaning) is not None and meaning.degree > 1:
            return [rule for rule in linear if SUM not in rule.gap.variables]
        return linear

    @cached_property
    def leftover(self) -> list[Constraint]:
        """The constraints that are no linear equations in the values."""
        rows = {*map(id, self.weighted), *(id(rule) for rule in self.totals if rule.power == 1)}
        return [rule for rule in self.constraints if id(rule) not in rows]

    @cached_property
    def sum_expression(self) -> Polynomial | None:
        """What S is, in cells."""
        return sum_expression(self.constraints)

    @property
    def sum_meaning(self) -> Polynomial | None:
        """What can stand for S in a rule: its number if it has one, or else its expression."""
        return self.sum_expression if self.sum is None else Polynomial.number(self.sum)

    @property
    def has_sum(self) -> bool:
        return bool(self.sum_rule) or self.sum_expression is not None

    @property
    def is_multiplicative(self) -> bool:
        """Whether S is a product of cells."""
        meaning = None if self.sum_rule else self.sum_expression
        return meaning is not None and len(meaning.terms) == 1 < meaning.degree

    @property
    def sum_noun(self) -> str:
        """What S is called."""
        return "product" if self.is_multiplicative else "sum"

    @property
    def sum_rule(self) -> Total | None:
        """The first rule that speaks of the reported sum."""
        return next((rule for rule in self.totals if rule.which == 0 and rule.multiple), None)

    @cached_property
    def covering(self) -> list[tuple[Total, Fraction]]:
        """The rules that tie a sum to the total of all cells, with that total in groups' totals."""
        return [
            (rule, Fraction(self.cells, rule.groups.size))
            for rule in self.totals
            if rule.multiple and rule.groups.covers
        ]

    @property
    def plain_cover(self) -> tuple[Total, Fraction] | None:
        """The first of those on the values themselves."""
        return next((cover for cover in self.covering if cover[0].power == 1), None)

    @cached_property
    def sums_from_values(self) -> dict[int, Number]:
        """The sums that the values fix, by the rules' `which`, if every value is used."""
        fixed: dict[int, Number] = {}
        for rule, groups in self.covering:
            if rule.which not in fixed and (total := self.values_total(rule.power)) is not None:
                fixed[rule.which] = rule.implied_sum(total / groups)
        return fixed

    def values_total(self, power: int) -> Number | None:
        """Return the total of all cells, each raised to `power`, if every value is used."""
        if not isinstance(self.values, Pool) or not self.uses_all_values:
            return None
        items = self.values.items
        if power == 1 and isinstance(items, range):
            return (items[0] + items[-1]) * len(items) // 2
        return sum(value**power for value in items)

    def with_clues(self, clues: Grid) -> "Problem":
        """This problem with other clues, which must be among its values."""
        if clues.shape != self.shape:
            raise InputError(f"the clues are {clues.figure}, but the grid is {self.figure}")
        made = replace(
            self.in_notation_of(clues), clues=Grid(clues.numbers, clues.given, self.figure)
        )
        _check_clues(made)
        return made

    def in_notation_of(self, grid: Grid) -> "Problem":
        """A grid of whole numbers has no notation, and leaves the problem's as it is."""
        if grid.numbers.dtype != object and grid.notation is Notation.FRACTIONS:
            return self
        return replace(self, notation=grid.notation)

    def without_clues(self) -> "Problem":
        return replace(self, clues=Grid.blank(self.figure))

    def refuse_oversized(self) -> None:
        """Refuse what a solver would need too much time or memory even to prepare."""
        most = max(MAX_ENTRIES, 16 * self.cells)
        for groups in (rule.groups for rule in self.totals):
            if groups.count * groups.size > most:
                raise InputError(
                    f"a rule has {groups.count:,} groups of {groups.size:,} cells, "
                    f"and the solver takes {most:,} in all at most"
                )
        unit, greatest = 1, 10**MAX_DENOMINATOR_DIGITS
        items = self.values.items if isinstance(self.values, Pool) else ()
        for denominator in () if isinstance(items, range) else {v.denominator for v in items}:
            if (unit := math.lcm(unit, denominator)) >= greatest:
                raise InputError(
                    f"the values' common denominator has over {MAX_DENOMINATOR_DIGITS:,} digits"
                )


def copies(values: Values, numbers: Array) -> Array:
    """How many times each of `numbers` is among the values."""
    if isinstance(values, Pool):
        items = values.items
        if isinstance(items, range) and numbers.dtype != object and items[-1] - items[0] < 2**40:
            inside = (numbers >= items[0]) & (numbers <= items[-1])
            if inside.any():
                inside &= (numbers - items[0]) % items.step == 0
            return np.asarray(inside, dtype=np.int8)
        return np.array([values.copies(number) for number in numbers.tolist()], dtype=np.int64)
    if values is Domain.RATIONALS:
        return np.ones(len(numbers), dtype=np.int8)
    allowed = np.asarray(numbers % 1 == 0, dtype=bool)
    if values.least is not None:
        allowed &= numbers >= values.least
    if values.is_sparse:
        allowed[allowed] = [values.holds(int(number)) for number in numbers[allowed]]
    return allowed.astype(np.int8)


def _check_clues(problem: Problem) -> None:
    clues, values = problem.clues, problem.values
    numbers = clues.numbers[clues.given]

    spelt = problem.notation.spelt

    def where(index: int) -> str:
        return problem.figure.place(np.flatnonzero(clues.given)[index])

    listed = copies(values, numbers)
    if not listed.all():
        first = int(listed.argmin())
        hint = ""
        if is_sparse(values):
            listing = f"{values}:{values.least}..{200 * values.power**2}"
            hint = f". To allow it, list it: {numbers[first]},{listing}"
        elif isinstance(values, Pool):
            hint = f". Give other values, or put '{numbers[first]},' before these"
        raise InputError(
            f"the clue {spelt(item(numbers[first]))} at {where(first)} is not among the values "
            f"({values.shown(spelt)}){hint}"
        )
    if problem.repeats:
        return
    ordered = np.sort(numbers)
    for number in dict.fromkeys(ordered[1:][ordered[1:] == ordered[:-1]]):
        holders = np.flatnonzero(numbers == number)
        allowed = int(listed[holders[0]])
        if len(holders) > allowed:
            times = "once" if allowed == 1 else f"{allowed} times"
            raise InputError(
                f"the clue {number} at {where(holders[allowed])} is also at {where(holders[0])}, "
                f"and may be used only {times} unless repeats are allowed"
            )
