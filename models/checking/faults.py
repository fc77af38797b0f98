"""What keeps a filled grid from solving a problem, and an exchange of cells that mends it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal

import numpy as np

from frenicle.models.checking.arithmetic import (
    MAX_LISTED,
    BrokenRule,
    aimed_sums,
    broken_rules,
    obey,
)
from frenicle.models.checking.statements import failures, likely_sum
from frenicle.models.notation import decimal_places
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Pool

MAX_CELLS_FOR_ALL_SWAPS = 100
"""Up to this many cells, every exchange is tried."""


@dataclass(frozen=True)
class Violation:
    """One thing that is wrong with a square. `cells` are rows and columns, counted from 1.

    A broken rule is of the kind "sum", and has the `total` that was found and the one `expected`.
    Any other broken rule, or a changed clue, is of the kind "rule". The other kinds have the
    `values` that are repeated, missing or unexpected.
    """

    kind: Literal["sum", "rule", "repeated", "missing", "unexpected"]
    message: str
    cells: tuple[tuple[int, int], ...] = ()
    total: Number | None = None
    expected: Number | None = None
    values: tuple[Number, ...] = ()

    def __str__(self) -> str:
        return self.message


def _places(cells: Iterable[int], problem: Problem) -> tuple[tuple[int, int], ...]:
    return tuple(map(problem.figure.position, cells))


def violations(problem: Problem, grid: Array) -> tuple[Violation, ...]:
    """List the broken rules, then what is wrong with the values. A solution has none."""
    sums = [
        Violation(
            "sum",
            _missed_total(broken, grid, problem),
            _places(broken.cells, problem),
            broken.total,
            broken.expected,
        )
        for broken in _broken(problem, grid)
    ]
    others = islice(_other_faults(problem, grid), MAX_LISTED)
    return (*sums, *others, *_value_faults(problem, grid))


def _missed_total(broken: BrokenRule, grid: Array, problem: Problem) -> str:
    spelt = problem.notation.spelt
    text = f"{broken.name} adds up to {spelt(broken.total)}, not {spelt(broken.expected)}"
    if _near(broken, grid):
        text += " (if these decimals are rounded, give fractions)"
    return text


def _other_faults(problem: Problem, grid: Array) -> Iterator[Violation]:
    spelt = problem.notation.spelt
    if problem.statements:
        total = aimed_sums(problem, grid).get(0, likely_sum(problem.statements, grid))
        for why, cells in failures(problem.statements, grid, total, spelt):
            yield Violation("rule", why, _places(cells, problem))
    for cell, clue in problem.clues.entries().items():
        if grid.flat[cell] != clue:
            why = f"{problem.figure.place(cell)} must hold its clue, {spelt(clue)}"
            yield Violation("rule", why, _places([cell], problem))


def _near(broken: BrokenRule, grid: Array) -> bool:
    """Whether rounding to three or more decimal places could explain the error."""
    error = abs(Fraction(broken.total - broken.expected))
    if grid.dtype != object or error >= 1:
        return False
    places = [decimal_places(value) for value in grid.flat[list(broken.cells)].tolist()]
    finest = 0 if None in places else max(filter(None, places), default=0)
    return finest >= 3 and error <= Fraction(len(places), 10 ** min(finest, 12))


def _broken(problem: Problem, grid: Array) -> list[BrokenRule]:
    if obey(problem.constraints, grid[None], problem.sum)[0]:
        return []
    return list(islice(broken_rules(problem, grid), MAX_LISTED))


def _value_faults(problem: Problem, grid: Array) -> Iterator[Violation]:
    values = problem.values
    used, times = np.unique(grid, return_counts=True)
    allowed = copies(values, used)
    repeated = used[(times > np.maximum(allowed, 1)) & (not problem.repeats)]
    missing = used[:0]
    if isinstance(values, Pool) and problem.uses_all_values:
        absent = values.array()
        missing = np.union1d(absent[~np.isin(absent, used)], used[times < allowed])
    elif len(repeated) and (used % 1 == 0).all() and used[0] >= 1 and used[-1] <= grid.size:
        # No values were stated, but these are plainly meant to be 1..cells.
        missing = np.setdiff1d(np.arange(1, grid.size + 1), used.astype(np.int64))
    faults: list[tuple[Literal["repeated", "missing", "unexpected"], str, Array]] = [
        ("repeated", "repeated", repeated),
        ("missing", "missing", missing),
        ("unexpected", f"not among the values ({values})", used[allowed == 0]),
    ]
    for kind, label, numbers in faults:
        if len(numbers):
            shown = ", ".join(map(problem.notation.spelt, numbers[:10].tolist()))
            more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
            listed = numbers[:MAX_LISTED]
            cells = np.flatnonzero(np.isin(grid, listed))[:MAX_LISTED]
            places = () if kind == "missing" else _places(cells, problem)
            yield Violation(kind, f"{label}: {shown}{more}", places, values=tuple(listed.tolist()))


def mending_swap(problem: Problem, grid: Array) -> tuple[tuple[int, int], ...] | None:
    """Find two cells, counted from 1, whose exchange makes a faulty grid keep every rule."""
    flat = grid.ravel()
    if grid.size <= MAX_CELLS_FOR_ALL_SWAPS:
        batches = iter([np.transpose(np.triu_indices(grid.size, 1))])
    elif problem.statements:
        return None
    else:
        batches = (np.array([pair]) for pair in _candidates(_broken(problem, grid), flat))
    for pairs in batches:
        tried = np.tile(flat, (len(pairs), 1))
        tried[np.arange(len(pairs))[:, None], pairs] = flat[pairs[:, ::-1]]
        mended = obey(problem.constraints, tried.reshape(-1, *grid.shape), problem.sum)
        mended &= (tried == problem.clues.numbers.ravel())[:, problem.clues.given.ravel()].all(1)
        if mended.any():
            return _places(np.sort(pairs[mended.argmax()]), problem)
    return None


def _candidates(broken: list[BrokenRule], flat: Array) -> Iterator[tuple[int, int]]:
    """Yield the pairs of cells whose exchange could mend every broken group.

    Each group must hold just one of the two, and the first group's error fixes their difference.
    """
    groups = [set(rule.cells) for rule in broken]
    error = broken[0].total - broken[0].expected
    for first in broken[0].cells:
        wanted = flat[first : first + 1].tolist()[0] - error
        others = [group for group in groups if first not in group]
        seconds = set.intersection(*others) if others else np.flatnonzero(flat == wanted)[:4]
        for second in sorted(seconds):
            if flat[second] == wanted and all((first in g) != (second in g) for g in groups):
                yield first, int(second)
