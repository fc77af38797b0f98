"""Parting a problem into what is symmetric, and the few rules that would spoil that symmetry."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import TypeVar, cast

from frenicle.models.constraints import KNOWN_KINDS, Comparison, Constraint, Statement, Total
from frenicle.models.figures.figure import Listed
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.linear import clue_rows, rows_of
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.problem import Problem
from frenicle.symmetry.structure import outline

T = TypeVar("T", bound=Hashable)

MAX_SET_ASIDE_CLUES = 4
"""A search with more clues than this is short without any help from symmetry."""


class Keeping(Enum):
    """What the loosened problem keeps. Checkpoints store these names."""

    FAMILY = "family"
    FAMILY_AND_CLUES = "family and clues"
    SYMMETRIC_RULES = "symmetric rules"
    EVERYTHING = "everything"
    """For a count that walks the tuples only to break itself down."""


@dataclass(frozen=True)
class Loosened:
    problem: Problem
    aside: tuple[Statement, ...]
    """With these, it has the solutions and the S of the problem that it came from."""

    @cached_property
    def cells(self) -> list[int]:
        """The cells that the rules set aside speak of, or any one if they speak only of S."""
        named = {v for rule in self.aside for each in rule.expressions for v in each.variables}
        return sorted(named - {SUM}) or [0]


def may_loosen(problem: Problem) -> bool:
    """Tell at a glance whether there may be anything to set aside."""
    totals = problem.totals
    listed = any(isinstance(rule.groups, Listed) for rule in totals)
    spoiled = len(totals) < len(problem.constraints) or listed or problem.clues.given.any()
    return bool(spoiled) and problem.distinct and problem.has_only(KNOWN_KINDS)


def loosened(problem: Problem, keeping: Keeping) -> Loosened | None:
    """Set some rules aside. Returns None if it finds none, or takes all or the meaning of S."""
    if keeping is Keeping.EVERYTHING:
        return Loosened(problem, ())
    moves = [[*move, SUM] for move in problem.figure.generating_moves().tolist()]
    symmetric = keeping is Keeping.SYMMETRIC_RULES
    groups = {group for rule in problem.totals for group in _listed_groups(rule)}
    groups = _closed(groups, moves, _moved_group) if symmetric or not problem.is_grid else set()
    outlines = {outline(rule) for rule in problem.statements} if symmetric else set()
    outlines = _closed(outlines, moves, lambda each, move: each.moved(move))
    kept: list[Constraint] = []
    aside: list[Statement] = []
    for rule in problem.constraints:
        if not isinstance(rule, Total):
            (kept if outline(rule) in outlines else cast(list[Constraint], aside)).append(rule)
        elif not isinstance(rule.groups, Listed) or rule.which:
            kept.append(rule)
        else:
            stays = [group in groups for group in _listed_groups(rule)]
            if own := tuple(g for g, k in zip(rule.groups.groups, stays, strict=True) if k):
                kept.append(replace(rule, groups=Listed(problem.shape, own)))
            aside += [_zero(row) for row, k in zip(rows_of(rule), stays, strict=True) if not k]
    base = replace(problem, constraints=tuple(kept))
    if keeping is Keeping.FAMILY:
        if not 0 < problem.clues.given.sum() <= MAX_SET_ASIDE_CLUES:
            return None
        base, aside = base.without_clues(), aside + list(map(_zero, clue_rows(problem)))
    if not aside or not kept or base.sum_expression != problem.sum_expression:
        return None
    return Loosened(base, tuple(aside))


_Group = tuple[frozenset[int], object]


def _listed_groups(rule: Total) -> Iterator[_Group]:
    if isinstance(rule.groups, Listed):
        for cells in rule.groups.groups:
            yield frozenset(cells), (rule.multiple, rule.constant, rule.power, rule.which)


def _moved_group(group: _Group, move: list[int]) -> _Group:
    return frozenset(move[cell] for cell in group[0]), group[1]


def _closed(
    items: set[T], moves: Iterable[list[int]], moved: Callable[[T, list[int]], T]
) -> set[T]:
    """Return the greatest part of the items that the moves take onto itself."""
    images = {item: {moved(item, move) for move in moves} for item in items}
    while strays := {item for item in items if not images[item] <= items}:
        heed_stop()
        items = items - strays
    return items


def _zero(row: Polynomial) -> Comparison:
    return Comparison((row, Polynomial()), "=")
