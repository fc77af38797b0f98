"""A request as questions, whose series add up to its counts.

Where rotation and reflection keep the rules, one question does. Where they do not, a class counts
if it holds a solution, so the classes are the orbits in the union of the rules' images. Burnside's
lemma counts those from the points of the union that each transform fixes, and inclusion and
exclusion counts a union from the intersections of its parts. Each of those is a question again.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import over_cells
from frenicle.models.numbers import Array
from frenicle.models.values import Domain
from frenicle.solver.counting.costs import plain_group
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.question import Question
from frenicle.symmetry.discovery import group_keeping
from frenicle.symmetry.group import Chain

Space: TypeAlias = tuple[tuple[int, ...], ...]
"""Equations over the cells, S and 1, in reduced echelon form."""


@dataclass(frozen=True)
class Parts:
    first: Question
    """The problem itself."""
    others: list[tuple[Question, int]]
    """If it is lopsided: `distinct` is these raw counts, so weighted, over the transforms."""
    transforms: int
    sums_agree: bool
    """Whether the solutions in one class always have one sum."""


@lru_cache(maxsize=2)
def parts_of(request: Request) -> Parts:
    problem, n = request.problem, request.problem.cells
    assert isinstance(problem.values, Domain)
    by: Literal["sum", "bound"] = "bound" if request.bounds else "sum"
    least, rows, moves = problem.values.floor, over_cells(problem), problem.figure.moves()
    group = plain_group(problem) if problem.distinct or request.up_to == "all" else Chain(n)
    if problem.sum is not None:
        pin = np.zeros((1, rows.shape[1]), dtype=object)
        pin[0, n], pin[0, -1] = problem.sum.denominator, -problem.sum.numerator
        # At one sum the rules can have more symmetry than they have in general.
        pinned = np.vstack([rows, pin])
        wider = group_keeping(pinned, n) if request.up_to == "all" else group
        if by == "bound" or wider.order > group.order:
            rows, group = pinned, wider
    own = _space(_without(rows, range(n + (by == "sum"), rows.shape[1] - 1), n))
    images = sorted({_moved(own, move) for move in moves})

    def question(space: Space, geometric: Array, group: Chain, classes: bool = False) -> Question:
        return Question(
            n, space, least, problem.distinct, by, geometric, group, group if classes else None
        )

    first = question(own, moves if images == [own] else moves[:1], group, request.up_to == "all")
    others = []
    for space, weight in (
        _weights(images, moves, problem.distinct).items() if images != [own] else ()
    ):
        helping = group_keeping(_rows(space, n), n) if problem.distinct else Chain(n)
        others.append((question(space, moves[:1], helping), weight))
    return Parts(first, others, len(moves), all(_one_sum(own, image, n) for image in images))


def _weights(images: list[Space], moves: Array, distinct: bool) -> dict[Space, int]:
    """One of each kind of space, with its weight in the total of the points that are fixed."""
    n = moves.shape[1]
    union: Counter[Space] = Counter()
    for image in images:
        for space, weight in list(union.items()):
            union[_space(_rows(space + image, n))] -= weight
        union[image] += 1
    weights: Counter[Space] = Counter()
    cells = np.identity(n + 2, dtype=object)[:n]
    for move in moves[: 1 if distinct else None]:
        for space, weight in union.items():
            fixed = _space(np.vstack([_rows(space, n), cells - cells[move]]))
            weights[min(_moved(fixed, other) for other in moves)] += weight
    return {space: weight for space, weight in sorted(weights.items()) if weight}


def _rows(space: Space, cells: int) -> Array:
    return np.array(space, dtype=object).reshape(len(space), cells + 2)


def _space(rows: Array) -> Space:
    return tuple(map(tuple, echelon(rows)[0].tolist()))


def _moved(space: Space, move: Array) -> Space:
    return _space(_rows(space, len(move))[:, [*move, -2, -1]])


def _without(rows: Array, sums: range, cells: int) -> Array:
    """What the rows say once these sums are eliminated, over the cells, S and 1."""
    kept = [column for column in range(rows.shape[1]) if column not in sums]
    reduced, pivots = echelon(rows[:, [*sums, *kept]])
    reduced = reduced[np.array(pivots, dtype=int) >= len(sums), len(sums) :]
    return np.insert(reduced, cells, 0, axis=1) if cells in sums else reduced


def _one_sum(one: Space, other: Space, n: int) -> bool:
    """Whether a square that keeps both sets of rules has the same sum by each."""
    apart = [_without(_rows(space, n), range(n, n + 1), n) for space in (one, other)]
    together = _without(_rows(one + other, n), range(n, n + 1), n)
    return _space(np.vstack(apart)) == _space(together)
