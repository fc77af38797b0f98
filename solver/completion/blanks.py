"""What is left of a problem once its sums are known: blanks on lines, and values to put in them."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from frenicle.models.figures.grid_groups import Lines
from frenicle.models.grid import Grid
from frenicle.models.lowering.linear import remainders
from frenicle.models.lowering.scale import Scale
from frenicle.models.numbers import SAFE, Array, Number
from frenicle.models.problem import Problem

MAX_ENTRIES = 5
"""On a large grid, the lines that a cell may lie on, on average."""
MAX_LISTABLE_BLANKS = 3000
MAX_LISTABLE_VALUES = 30_000
MAX_LISTABLE_CODE = 10**7


@dataclass(frozen=True)
class Blanks:
    """The blanks of a grid, and the lines through them.

    Values are codes on `scale`, and a line is a group of some rule that still has blanks.
    """

    grid: Grid
    lines: Array
    """For each blank, in reading order, its lines, padded with -1."""
    need: Array
    sizes: Array
    values: Array
    """The codes on offer, rising from 0, each as often as it may be used."""
    scale: Scale
    crossed: bool
    """Whether each blank's first two lines are its row and its column."""

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def is_listable(self) -> bool:
        """Whether a search can afford tables of all the blanks, lines and codes."""
        if len(self) > MAX_LISTABLE_BLANKS or len(self.need) > 2 * MAX_LISTABLE_BLANKS:
            return False
        if self.values[-1] > MAX_LISTABLE_CODE:
            return False
        return bool(np.count_nonzero(np.diff(self.values)) < MAX_LISTABLE_VALUES)

    def shunned(self, avoid: Grid | None) -> Array:
        """Return the code that `avoid` has in each blank, or -1."""
        codes, blank = np.full(len(self), -1), ~self.grid.given
        if avoid is not None:
            own = [self.scale.code(value) for value in avoid.numbers[blank & avoid.given].tolist()]
            # If one of those values is not on offer, every completion differs already.
            if set(own) <= set(self.values.tolist()):
                codes[avoid.given[blank]] = [int(code) for code in own]
        return codes

    def filled(self, codes: Array) -> Array:
        """Return the grid with these codes in its blanks."""
        numbers = self.scale.numbers(codes)
        grid = self.grid.numbers.astype(np.result_type(numbers, self.grid.numbers))
        grid[~self.grid.given] = numbers
        return grid


def coded(values: Array) -> tuple[Scale, Array]:
    """Return a scale for rising values, and their codes on it."""
    if values.dtype == object:
        scale = Scale.fitting(values.tolist())
        return scale, np.array(scale.codes(values.tolist()), dtype=object)
    codes = values - values[0]
    step = int(np.gcd.reduce(codes)) or 1
    codes //= step
    return Scale(Fraction(int(values[0])), Fraction(step)), codes


def blanks_of(
    problem: Problem, grid: Grid, sums: dict[int, Number], values: Array
) -> Blanks | None:
    """Describe the blanks of `grid`, to be filled from `values`, unless no kernel can take them.

    A line whose need is no whole code gets the need -1, which nothing meets.
    """
    if any(rule.target(sums) is None for rule in problem.totals):
        return None
    entries = sum(rule.groups.count * rule.groups.size for rule in problem.totals)
    if entries > max(MAX_ENTRIES * problem.cells, 10**7):
        return None
    scale, codes = coded(values)
    count = int((~grid.given).sum())
    if int(codes[-1]) * count >= SAFE >> 12:
        return None
    crossing = [Lines(problem.shape, upright) for upright in (False, True)]
    crossed = all(any(rule.groups == lines for rule in problem.totals) for lines in crossing)
    if crossed:
        first = [next(r for r in problem.totals if r.groups == lines) for lines in crossing]
        problem = replace(problem, constraints=tuple(dict.fromkeys(first + problem.totals)))
    rules = list(remainders(problem, grid, sums))
    groups = [rule.blanks for rule in rules]
    covers = [np.bincount(g[g >= 0], minlength=count).astype(np.int16) for g in groups]
    lines = np.full((count, np.sum(covers, axis=0, dtype=np.int16).max()), -1, dtype=np.int32)
    used = np.zeros(count, dtype=np.int16)
    need: list[int] = []
    sizes: list[int] = []
    for rule, members, cover in zip(rules, groups, covers, strict=True):
        size = (members >= 0).sum(axis=1)
        names = (len(need) + np.cumsum(size > 0) - 1).astype(np.int32)
        on, name = members[members >= 0], np.repeat(names, size)
        column = used[on]
        if cover.max() > 1:  # groups overlap, so number each blank's own, position by position
            on, name = (
                members.T[members.T >= 0],
                np.broadcast_to(names, members.T.shape)[members.T >= 0],
            )
            order = np.argsort(on, kind="stable")
            on, name = on[order], name[order]
            column = used[on] + np.arange(len(on)) - np.searchsorted(on, on)
        lines[on, column] = name
        used += cover
        for left, k in zip(rule.needs, size.tolist(), strict=True):
            if k:
                code = (left - k * scale.offset) / scale.step
                need.append(math.floor(code) if code % 1 == 0 and 0 <= code < SAFE >> 12 else -1)
                sizes.append(k)
    if not need:
        return None
    return Blanks(
        grid,
        lines,
        np.array(need),
        np.array(sizes),
        codes.astype(np.int64, copy=False),
        scale,
        crossed,
    )


def incidence_of(lines: Array, count: int) -> Array:
    """Make a matrix with a row for each of `count` lines, which has 1 at that line's blanks.

    `lines` holds each blank's lines, padded with -1.
    """
    matrix = np.zeros((count + 1, len(lines)), dtype=np.int64)
    np.add.at(matrix, (lines, np.arange(len(lines))[:, None]), 1)
    return matrix[:-1]
