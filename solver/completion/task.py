"""One search for a completion from listed values, and the facts that its methods go by."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.constructions.hints import closest
from frenicle.models.errors import InputError
from frenicle.models.families import magic, semimagic
from frenicle.models.grid import Grid
from frenicle.models.lowering.algebra import cell_lattice
from frenicle.models.lowering.patterns import has_rules_of
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.values import MAX_LISTED, Pool
from frenicle.solver.completion.blanks import Blanks, blanks_of
from frenicle.solver.counting.sweep import ways
from frenicle.solver.presolve.deduction import unused

T = TypeVar("T")

MAX_SMALL_CELLS = 25
"""Grids of up to this many cells are first tried without a kernel, so few wait for a compile."""
MAX_TRIVIAL_BLANKS = 12
"""So few blanks are filled in less time than any compile takes."""
MAX_SMALL_VALUES = 1000
"""A small grid with more values than this is not searched value by value."""
MAX_COPIED_VALUES = 10**7
"""Values that may repeat are listed once for each blank, if that makes no more than this."""
ROOMY = 4
"""Blanks to a line from which completions are plentiful."""
SPACIOUS = 15
"""Blanks to a line from which nearly any start can be put right, line by line."""
MAX_MODEST_BLANKS = 100
"""With more blanks than this, a roomy grid is past any exhaustive search."""
MAX_RIGID_SPARE = 8
"""Each value to spare multiplies the solutions of rigid rules."""
MAX_SIDE_BLANKS = 200
"""Rules that mention more blanks than this are no side issue."""


@dataclass(frozen=True)
class Options:
    seed: int | None = None
    """With no seed a construction is preferred. With one, a random square is."""
    workers: int = 1
    avoid: Grid | None = None
    """The completion must differ from this in one of its given cells."""
    patience: float = math.inf
    """Give up, with LimitError, before a round with more effort than this."""
    tidy: bool = False
    """Of infinitely many completions, take the trouble to find one in small numbers."""
    engine: str = "auto"


class Task:
    """A problem to complete. Its clues include the cells that were deduced.

    `sums` are the sums that are known. A *line* is any group of a total without powers.
    """

    def __init__(self, problem: Problem, sums: dict[int, Number], options: Options) -> None:
        assert isinstance(problem.values, Pool)
        self.problem, self.pool, self.sums, self.options = problem, problem.values, sums, options
        if len(self.pool) > max(MAX_LISTED, 4 * problem.cells):
            raise InputError(
                f"the solver takes {MAX_LISTED:,} values at most, not {len(self.pool):,}"
            )
        self.count = int((~problem.clues.given).sum())
        """The number of blanks."""
        self.is_small = problem.cells <= MAX_SMALL_CELLS
        self._kept: dict[object, Any] = {}

    def kept(self, prepare: Callable[..., T], *arguments: object) -> T:
        """Return `prepare(self, *arguments)`, which is worked out once for all attempts."""
        if prepare not in self._kept:
            self._kept[prepare] = prepare(self, *arguments)
        return cast(T, self._kept[prepare])

    def spare(self) -> Array:
        """Return the values that the blanks may take."""
        return self.pool.array() if self.problem.repeats else unused(self.pool, self.problem.clues)

    @cached_property
    def whole(self) -> Blanks | None:
        """The blanks on their lines, with all the values that they may take.

        It is None unless the rules are just lines whose sums are known.
        """
        if not self.has_only_lines or (self.is_small and len(self.pool) > MAX_SMALL_VALUES):
            return None
        values = self.spare()
        if self.problem.repeats:
            if len(values) * self.count > MAX_COPIED_VALUES:
                return None
            values = np.repeat(values, self.count)
        return blanks_of(self.problem, self.problem.clues, self.sums, values)

    @property
    def blanks(self) -> Blanks:
        """`whole`, for a method that refuses a task without it."""
        assert self.whole is not None
        return self.whole

    @cached_property
    def system(self) -> System:
        return System(self.problem)

    @cached_property
    def hint(self) -> Array | None:
        return closest(self.problem)

    # How much room the blanks have.

    @cached_property
    def roominess(self) -> float:
        """The blanks that the longest line would have, if they were spread evenly."""
        return self.count * longest_line(self.problem) / self.problem.cells

    @cached_property
    def thickness(self) -> float:
        """The mean blanks of the lines that have any, in the direction where that is greatest."""
        blank = ~self.problem.clues.given
        counts = [rule.groups.add_up(blank) for rule in self.problem.totals if rule.groups.covers]
        return max((float(own[own > 0].mean()) for own in counts), default=self.roominess)

    @property
    def is_roomy(self) -> bool:
        return self.roominess >= ROOMY

    @property
    def is_spacious(self) -> bool:
        """Whether it is an arrangement in rows and columns that have very many blanks."""
        roomy = self.roominess >= SPACIOUS and self.is_arrangement
        return roomy and self.whole is not None and self.whole.crossed

    @cached_property
    def is_plain_and_roomy(self) -> bool:
        """Whether it is a roomy magic or semimagic grid with many blanks.

        Such a grid nearly always has completions, so there is little hope of a proof.
        """
        roomy = self.is_roomy and self.count > MAX_MODEST_BLANKS
        return roomy and self.has_plain_lines and self.is_listable

    # What the values are.

    @property
    def is_arrangement(self) -> bool:
        """Whether every value is to be used, and any solution will do."""
        return self.problem.uses_all_values and self.options.avoid is None

    @cached_property
    def is_selection(self) -> bool:
        """Whether the values are to be chosen, and lines with one sum settle their total."""
        problem = self.problem
        if not self.has_only_lines or problem.uses_all_values or self.options.avoid is not None:
            return False
        return bool(problem.plain_cover) and not any(rule.which for rule in problem.totals)

    @property
    def is_listable(self) -> bool:
        """Whether the rules are lines with known sums, and the blanks and values fit in tables."""
        return self.whole is not None and self.whole.is_listable

    # What the rules are.

    @cached_property
    def has_only_lines(self) -> bool:
        problem = self.problem
        return bool(problem.constraints) and not problem.leftover and not problem.weighted

    @cached_property
    def has_plain_lines(self) -> bool:
        """Whether the rules, but for any side rules, are those of `magic` or `semimagic`."""
        problem = self.lines_alone.problem if self.has_side_rules else self.problem
        return any(has_rules_of(problem, family) for family in (magic, semimagic))

    @cached_property
    def is_rigid(self) -> bool:
        """Whether the rules are linear and leave few cells free, as equal blocks do."""
        problem = self.problem
        if ways.problem_refusal(problem) or not ways.may_be_rigid(problem):
            return False
        if len(self.pool) > problem.cells + MAX_RIGID_SPARE or ways.values_refusal(self.system):
            return False
        lattice = cell_lattice(self.system)
        return lattice is None or len(lattice.basis) <= ways.rigid_freedom(problem)

    @cached_property
    def is_regular(self) -> bool:
        """Whether it is large, and its rules have a structure that a search can go by."""
        if self.is_small:
            return False
        if self.is_rigid or self.is_selection or self.is_listable:
            return True
        return self.is_arrangement and self.whole is not None

    @property
    def is_unusual(self) -> bool:
        """Whether it has statements, or is a figure other than a grid and has an unknown sum."""
        return bool(self.problem.statements) or (not self.problem.is_grid and self.whole is None)

    @cached_property
    def lines_alone(self) -> "Task":
        """The task without its other rules, for which a random solution is wanted."""
        lines = tuple(rule for rule in self.problem.totals if rule.power == 1)
        options = replace(self.options, seed=self.options.seed or 0)
        problem = replace(self.problem, constraints=lines, sum=self.sums.get(0))
        return Task(problem, self.sums, options)

    @cached_property
    def side_blanks(self) -> list[int]:
        """The blanks that are mentioned by statements, or by totals of powers."""
        problem = self.problem
        cells = {cell for r in problem.statements for e in r.expressions for cell in e.variables}
        for rule in problem.totals:
            if rule.power > 1:
                cells.update(rule.groups.cells().ravel().tolist())
        return sorted(cell for cell in cells - {SUM} if not problem.clues.given.flat[cell])

    @cached_property
    def has_side_rules(self) -> bool:
        """Whether it would be regular, but for some rules about a few blanks and known sums."""
        problem = self.problem
        if self.is_small or self.has_only_lines or not problem.has_only((Total, *STATEMENTS)):
            return False
        if not problem.totals or any(rule.power > 1 and rule.multiple for rule in problem.totals):
            return False
        if problem.has_sum and not problem.sum_rule:
            return False
        expressions = (each for rule in problem.statements for each in rule.expressions)
        if 0 not in self.sums and any(SUM in each.variables for each in expressions):
            return False
        few = len(self.side_blanks) <= min(MAX_SIDE_BLANKS, problem.cells // 2)
        return few and self.lines_alone.is_regular


def longest_line(problem: Problem) -> int:
    """Return the size of the largest group that has a total, or 0 if there is none."""
    return max((rule.groups.size for rule in problem.totals), default=0)
