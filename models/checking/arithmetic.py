"""Checking filled grids against rules by plain, exact arithmetic, with no solver."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import assert_never

import numpy as np

from frenicle.models.checking.statements import holds, mentions_sum, worked_out
from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Total,
    sum_expression,
)
from frenicle.models.figures.figure import flattened
from frenicle.models.numbers import SAFE, Array, Number, compact, item
from frenicle.models.problem import Problem, copies

MAX_LISTED = 200
"""The most broken rules, and the most values of each kind, that are listed for one grid."""

FirstTotals = dict[int, tuple[Total, Array]]
"""For each sum, the first rule that spoke of it, and its first group's total in each grid."""


@dataclass
class Sums:
    """What is known of the sums while a stack of grids is checked."""

    target: Number | None
    constraints: Sequence[Constraint]
    flat: Array
    first: FirstTotals = field(default_factory=dict)

    @cached_property
    def reported(self) -> Array:
        if self.target is not None:
            return compact([self.target]).repeat(len(self.flat))
        meaning = sum_expression(self.constraints)
        assert meaning is not None
        return worked_out([meaning], self.flat, None)[:, 0]


@dataclass(frozen=True)
class BrokenRule:
    """A group of cells, by their index in reading order, that has the wrong total."""

    name: str
    cells: tuple[int, ...]
    total: Number
    expected: Number


def _times(numbers: Array, factor: int, offset: int = 0) -> Array:
    """numbers × factor + offset, in Python's integers where 64 bits might not do."""
    if numbers.dtype != object and _largest(numbers) * abs(factor) + abs(offset) >= SAFE:
        numbers = numbers.astype(object)
    return np.asarray(numbers * factor + offset)


def _largest(numbers: Array) -> int:
    return max(int(numbers.max(initial=1)), -int(numbers.min(initial=0)))


def widened(numbers: Array, terms: int, power: int = 1) -> Array:
    """The numbers in a type that holds any sum of `terms` of their powers."""
    if numbers.dtype != object and _largest(numbers) ** power * terms >= SAFE:
        return numbers.astype(object)
    return numbers if numbers.dtype == object else numbers.astype(np.int64, copy=False)


def totals(rule: Total, grids: Array) -> Array:
    """The total of each of the rule's groups, as (..., groups)."""
    groups = rule.groups
    if rule.power == 1 and groups.count * groups.size >= grids.shape[-1] * grids.shape[-2]:
        return groups.add_up(widened(grids, groups.size))
    picked = widened(groups.gather(grids), groups.size, rule.power)
    return np.asarray((picked if rule.power == 1 else picked**rule.power).sum(axis=-1))


def obey(constraints: Sequence[Constraint], grids: Array, target: Number | None = None) -> Array:
    """For a stack of grids, which of them keep all the constraints (and have the sum `target`)."""
    good = np.ones(len(grids), dtype=bool)
    sums = Sums(target, constraints, flattened(grids))
    for constraint in constraints:
        if good.any():
            good &= keeps(constraint, grids, sums)
    return good


def keeps(constraint: Constraint, grids: Array, sums: Sums) -> Array:
    match constraint:
        case Total():
            return _keeps_total(constraint, grids, sums.target, sums.first)
        case (
            Comparison()
            | Among()
            | Parity()
            | Congruent()
            | Different()
            | Consecutive()
            | Compound()
        ):
            reported = sums.reported if mentions_sum(constraint) else None
            return holds(constraint, worked_out(constraint.expressions, sums.flat, reported))
        case _:
            assert_never(constraint)


def _keeps_total(rule: Total, grids: Array, target: Number | None, first: FirstTotals) -> Array:
    if not rule.groups.count:
        return np.ones(len(grids), dtype=bool)
    found = totals(rule, grids)
    alike = (found == found[:, :1]).all(axis=-1)
    if (wanted := rule.target({} if target is None else {0: target})) is not None:
        return np.asarray(alike & (_times(found[:, 0], wanted.denominator, -wanted.numerator) == 0))
    other, others = first.setdefault(rule.which, (rule, found[:, 0]))
    ratio = rule.multiple / other.multiple
    shift = rule.constant - ratio * other.constant
    scale = ratio.denominator * shift.denominator
    tied = _times(found[:, 0], scale) == _times(others, int(ratio * scale), int(shift * scale))
    return np.asarray(alike & tied)


def reported_sum(problem: Problem, grid: Array) -> Number | None:
    """The sum of a grid that keeps the rules, or None if no rule speaks of one."""
    if (rule := problem.sum_rule) is None:
        meaning = problem.sum_expression
        return item(worked_out([meaning], grid.reshape(1, -1), None)[0, 0]) if meaning else None
    first = grid.flat[rule.groups.cells(0)].tolist()
    return rule.implied_sum(sum(value**rule.power for value in first))


def likely_sums(rules: Sequence[Total], grid: Array) -> dict[int, Number]:
    """Each sum that a grid aims at, though it may break rules.

    That is the sum that most groups have. The mean of the first rule's groups (the rows, as a
    rule) counts double, since no exchange of two cells changes it, and if it is a whole number
    it wins over any sum that fewer than a third of the groups have.
    """
    votes: dict[int, Counter[Number]] = {}
    fair: dict[int, Number] = {}
    groups: Counter[int] = Counter()
    for rule in rules:
        if not rule.multiple:
            continue
        found = Counter(totals(rule, grid).tolist())
        groups[rule.which] += found.total()
        for total, count in found.most_common(8):
            votes.setdefault(rule.which, Counter())[rule.implied_sum(total)] += count
        if rule.which not in fair and found:
            mean = Fraction(sum(total * count for total, count in found.items()), found.total())
            fair[rule.which] = rule.implied_sum(mean)
    for which, mean_sum in fair.items():
        least = groups[which] // 3 if mean_sum.denominator == 1 else 0
        votes[which][mean_sum] = max(2 * votes[which][mean_sum], least) + 1
    return {which: tally.most_common(1)[0][0] for which, tally in votes.items()}


def aimed_sums(problem: Problem, grid: Array) -> dict[int, Number]:
    """The sums that the problem asks for, or else those that the grid aims at."""
    sums = likely_sums(problem.totals, grid) | problem.sums_from_values
    return sums if problem.sum is None else sums | {0: problem.sum}


def broken_rules(problem: Problem, grid: Array) -> Iterator[BrokenRule]:
    """Every group of a filled grid whose total is not what is aimed at."""
    sums = aimed_sums(problem, grid)
    for rule in problem.totals:
        wanted, found = rule.target(sums) or 0, totals(rule, grid)
        off = np.flatnonzero(_times(found, wanted.denominator, -wanted.numerator) != 0)[:MAX_LISTED]
        for index, cells in zip(off, rule.groups.cells(off) if len(off) else (), strict=True):
            yield BrokenRule(rule.label(cells), tuple(cells.tolist()), item(found[index]), wanted)


def solves(problem: Problem, grid: Array) -> bool:
    """Whether a filled grid has the problem's shape, clues, values and rules."""
    clues = problem.clues
    if grid.shape != problem.shape or not (grid == clues.numbers)[clues.given].all():
        return False
    ordered = np.sort(grid, axis=None)
    allowed = copies(problem.values, ordered)
    if not allowed.all():
        return False
    if not problem.repeats and (ordered[1:] == ordered[:-1]).any():
        _, first, used = np.unique(ordered, return_index=True, return_counts=True)
        if (used > allowed[first]).any():
            return False
    return bool(obey(problem.constraints, grid[None], problem.sum)[0])
