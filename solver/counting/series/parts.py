"""A request as questions, whose series add up to its counts.

Where the rules are equations that rotation and reflection keep, one question does. Otherwise the
solutions are a signed sum of regions (`regions.py`), and each region is a question. A class counts
if it holds a solution, so the classes are the orbits in the union of the solutions' images.
Burnside's lemma counts those from the squares of that union which each transform fixes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Literal, NamedTuple

import numpy as np

from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import over_cells
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Domain
from frenicle.solver.counting.costs import plain_group
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.question import Question
from frenicle.solver.counting.series.regions import Algebra, Region, Space, Sum, as_rows, space_of
from frenicle.symmetry.burnside import fixing_weights
from frenicle.symmetry.discovery import group_keeping, whole_group
from frenicle.symmetry.group import Chain, generated

MAX_TRIED_MOVES = 2000
"""The most permutations that are tried in turn, to see which keep a region."""
FAR = 10**9
"""Beyond any number in a rule that the series takes."""


class WeightedCount(NamedTuple):
    """One of a question's own counts, with its weight."""

    question: int
    name: str
    weight: int


@dataclass(frozen=True)
class Parts:
    questions: list[Question]
    counts: dict[str, tuple[list[WeightedCount], int]]
    """Each of "raw", "distinct" and "classes" is the total of these shares over this divisor."""
    sums_agree: bool
    """Whether the solutions in one class always have one sum."""


@lru_cache(maxsize=2)
def parts_of(request: Request) -> Parts:
    """Raises TooManyRegionsError."""
    return _Parting(request).parts()


class _Parting:
    def __init__(self, request: Request) -> None:
        self._request, self._problem = request, (problem := request.problem)
        self._by: Literal["sum", "bound"] = "bound" if request.bounds else "sum"
        self._algebra, n = Algebra(problem), problem.cells
        self._identity = np.arange(n)[None]
        self._moves = self._identity if request.raw_only else problem.figure.moves()
        rows, self._group = self._rows_and_group()
        self._space = space_of(_without(rows, range(n + (self._by == "sum"), rows.shape[1] - 1), n))
        self._questions: dict[Region, Question] = {}

    def _rows_and_group(self) -> tuple[Array, Chain]:
        problem, n, whole = self._problem, self._problem.cells, self._request.up_to == "all"
        rows, group = over_cells(problem), Chain(n)
        if problem.leftover:
            group = whole_group(_on_any_values(problem)) if whole else group
        elif problem.distinct or whole:
            group = plain_group(problem)
        if problem.sum is None:
            return rows, group
        pin = np.zeros((1, rows.shape[1]), dtype=object)
        pin[0, n], pin[0, -1] = problem.sum.denominator, -problem.sum.numerator
        pinned = np.vstack([rows, pin])
        # At one sum the rules can have more symmetry than they have in general.
        wider = group_keeping(pinned, n) if whole and not problem.leftover else group
        if self._by == "bound" or wider.order > group.order or (whole and problem.leftover):
            return pinned, wider
        return rows, group

    def parts(self) -> Parts:
        algebra, n, whole = self._algebra, self._problem.cells, self._request.up_to == "all"
        spaces = {
            r.space for move in self._moves for r in algebra.moved({Region(self._space): 1}, move)
        }
        is_symmetric = spaces <= {self._space}
        sums_agree = all(_one_sum(self._space, space, n) for space in spaces)
        if self._problem.leftover:
            solutions = algebra.of_rules(self._space)
            counts = {"raw": self._classes(solutions, Chain(n))}
            if whole:
                counts["classes"] = self._classes(solutions, self._group)
            counts["distinct"] = self._distinct(solutions, is_symmetric)
            return Parts(list(self._questions.values()), counts, sums_agree)
        own = self._question(Region(self._space), self._group)
        own = replace(own, classes=self._group if whole else None)
        counts = {
            name: ([WeightedCount(0, name, 1)], 1)
            for name in ("raw", "distinct", "classes")[: 2 + whole]
        }
        if is_symmetric:
            return Parts([replace(own, geometric=self._moves)], counts, sums_agree)
        shares, divisor = self._distinct({Region(self._space): 1}, is_symmetric)
        counts["distinct"] = (
            [share._replace(question=share.question + 1) for share in shares],
            divisor,
        )
        return Parts([own, *self._questions.values()], counts, sums_agree)

    def _distinct(self, solutions: Sum, is_symmetric: bool) -> tuple[list[WeightedCount], int]:
        algebra, space = self._algebra, {Region(self._space): 1}
        failing = algebra.failing(self._space) if is_symmetric and self._problem.leftover else None
        if failing is not None and self._is_finite():
            # A class holds no solution if all its members fail, which is one region and not 255.
            images = (algebra.moved(failing, move) for move in self._moves)
            union = algebra.less(space, reduce(algebra.product, images))
        else:
            each = (algebra.moved(solutions, move) for move in self._moves)
            union = algebra.union({frozenset(image.items()): image for image in each}.values())
        return self._classes(union, Chain(self._problem.cells, [self._moves]))

    def _is_finite(self) -> bool:
        """Tell whether it is plain that the equations alone have few squares at each index."""
        from frenicle.solver.counting.series.cones import endless

        equations = self._question(Region(self._space), Chain(self._problem.cells))
        return self._by == "bound" or endless(equations) is None

    def _classes(self, squares: Sum, group: Chain) -> tuple[list[WeightedCount], int]:
        """Return the orbits of a group in a set of squares that it keeps, by Burnside's lemma."""
        shares = []
        for region, weight in self._algebra.merged(
            self._fixed(squares, group), self._moves
        ).items():
            if region not in self._questions:
                self._questions[region] = self._question(region, self._group_of(region))
            shares.append(WeightedCount(list(self._questions).index(region), "raw", weight))
        return shares, group.order

    def _fixed(self, squares: Sum, group: Chain) -> Iterator[tuple[Region, int]]:
        if self._problem.distinct:  # only the identity fixes any
            yield from squares.items()
            return
        for labels, weights in fixing_weights({"": group}).items():
            fixed = self._algebra.product(squares, self._algebra.constant_on(labels))
            yield from ((region, weight * weights[""]) for region, weight in fixed.items())

    def _group_of(self, region: Region) -> Chain:
        """Return a group that keeps a region, which shortens the work on distinct values."""
        n = self._problem.cells
        group = group_keeping(as_rows(region.space, n), n) if self._problem.distinct else Chain(n)
        if region == Region(region.space) or group.order == 1:
            return group
        while group.order > MAX_TRIED_MOVES:
            group = Chain(n, group.levels[1:], group.base[1:])
        moves = (move for stack in group.expand(self._identity) for move in stack)
        own = {region: 1}
        return generated(
            np.array([move for move in moves if self._algebra.moved(own, move) == own])
        )

    def _question(self, region: Region, group: Chain) -> Question:
        problem = self._problem
        assert isinstance(problem.values, Domain)
        return Question(
            problem.cells,
            region.space,
            problem.values.floor,
            problem.distinct,
            self._by,
            geometric=self._identity,
            group=group,
            inequalities=region.inequalities,
            congruences=region.congruences,
        )


def _on_any_values(problem: Problem) -> System:
    """Lower a problem on values that rule nothing out, so as to find the group of its rules."""
    values = as_values({-FAR, 0, 1, FAR, *problem.clues.entries().values()})
    return System(replace(problem, values=values, repeats=True))


def _without(rows: Array, sums: range, cells: int) -> Array:
    """Return what the rows say once these sums are eliminated, over the cells, S and 1."""
    kept = [column for column in range(rows.shape[1]) if column not in sums]
    reduced, pivots = echelon(rows[:, [*sums, *kept]])
    reduced = reduced[np.array(pivots, dtype=int) >= len(sums), len(sums) :]
    return np.insert(reduced, cells, 0, axis=1) if cells in sums else reduced


def _one_sum(one: Space, other: Space, n: int) -> bool:
    """Tell whether a square that keeps both sets of rules has the same sum by each."""
    apart = [_without(as_rows(space, n), range(n, n + 1), n) for space in (one, other)]
    together = _without(as_rows(one + other, n), range(n, n + 1), n)
    return space_of(np.vstack(apart)) == space_of(together)
