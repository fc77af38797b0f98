"""Classes of solutions under rotation and reflection.

A class counts if it holds at least one solution. Clues and lopsided rules can make a square's
mirror image a solution for some squares and not for others, so in general each must be tried.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from frenicle.models.checking.arithmetic import obey
from frenicle.models.constraints import STATEMENTS, Constraint, Total
from frenicle.models.figures.figure import precedes
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.implied import image_has_same_sum
from frenicle.models.lowering.scale import Scale
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import Array
from frenicle.symmetry.group import MAX_GROUP_CELLS, Chain, generated
from frenicle.symmetry.structure import Structure

Respect: TypeAlias = int | Callable[[Array], Array] | None
"""In what two squares may agree: a cell, or a function of a stack of squares."""


class Classes:
    """How a figure's rotations and reflections act on one problem's solutions.

    A transform is trusted where it maps the rules onto themselves. Without `trusting`, the checker
    judges every image. With `sums`, only a square whose sum has one of those codes is a solution.
    Without `by_algebra`, a problem of totals alone must be mapped onto itself group by group.
    `moves`, a whole group with the identity first, takes the place of the figure's own.
    """

    def __init__(
        self,
        system: System,
        trusting: bool = True,
        sums: Array | None = None,
        by_algebra: bool = True,
        moves: Array | None = None,
    ) -> None:
        self._system, self._sums, problem = system, sums, system.problem
        self._pinned, self._pins = list(system.clues), list(system.clues.values())
        self.sure: list[Array] = []
        """The transforms that take every solution to a solution, the identity first."""
        self.doubtful: list[tuple[Array, bool]] = []
        """Those that may take some to solutions, and whether each keeps the rules."""
        self._unlisted: dict[int | None, Chain] = {}
        """Where they are too many to list: the sure ones, and those of them that keep a cell."""
        kept = _keeping(system, by_algebra) if trusting else lambda move: False
        generators = problem.figure.generating_moves() if moves is None else _few_of(moves)
        all_kept = all(map(kept, generators))
        if moves is None:
            too_many = all_kept and problem.figure.listed_moves is None
            if too_many and (problem.distinct or not self._pinned):
                self._unlisted[None] = generated(generators, self._pinned)
                return
            moves = problem.figure.moves()
        same, *others = moves
        self.sure.append(same)
        for move in others:
            keeps_rules = all_kept or kept(move)
            if any(system.clues.get(move[cell]) != code for cell, code in system.clues.items()):
                if not problem.distinct:
                    self.doubtful.append((move, keeps_rules))
            elif keeps_rules:
                self.sure.append(move)
            else:
                self.doubtful.append((move, False))

    @property
    def even(self) -> bool:
        """Whether every class holds exactly `size()` solutions."""
        return self._system.problem.distinct and not self.doubtful

    def size(self, cell: int | None = None) -> int:
        """The number of sure transforms, or of those that keep a cell."""
        if self._unlisted:
            return self._chain(cell).order
        return sum(cell is None or bool(move[cell] == cell) for move in self.sure)

    def sizes(self, squares: Array) -> Array:
        """Return the number of solutions in the class of each of these, whose values differ."""
        sizes = np.full(len(squares), float(self.size()))
        for move, keeps_rules in self.doubtful:
            sizes += self.rival(squares[:, move], squares, keeps_rules, False, None)
        return sizes

    def _chain(self, cell: int | None) -> Chain:
        if cell is not None and cell not in self._unlisted:
            moves = self._system.problem.figure.generating_moves()
            self._unlisted[cell] = generated(moves, [*self._pinned, cell])
        return self._unlisted[cell]

    @cached_property
    def subgroup(self) -> Chain:
        """The sure transforms, as a group."""
        return self._unlisted.get(None) or Chain(self._system.cells, [np.array(self.sure)])

    @cached_property
    def chain(self) -> Chain:
        """The same group, with a base in reading order."""
        return self._unlisted.get(None) or generated(_few_of(np.array(self.sure)))

    @cached_property
    def _in_integers(self) -> tuple[Sequence[Constraint], Scale]:
        """The constraints and the values, scaled up alike, for fractions are slow to add."""
        problem, scale = self._system.problem, self._system.scales[1]
        if not problem.has_only((Total,)):
            return problem.constraints, scale
        unit = math.lcm(scale.offset.denominator, scale.step.denominator)
        rules = [
            replace(r, multiple=r.multiple * unit**r.power, constant=r.constant * unit**r.power)
            for r in problem.totals
        ]
        return rules, Scale(scale.offset * unit, scale.step * unit)

    def first(self, squares: Array, same_sum: bool = False, same: Respect = None) -> Array:
        """Which solutions are the least solutions of their classes.

        With `same_sum` or `same`, only images that agree in that respect are rivals.
        """
        if self._unlisted:
            assert not callable(same)
            return self._chain(same).is_least(squares)
        first = np.ones(len(squares), dtype=bool)
        for move, keeps_rules in [*((move, True) for move in self.sure[1:]), *self.doubtful]:
            open_ = np.flatnonzero(first & (squares[:, move[0]] <= squares[:, 0]))
            own = squares[open_]
            images = own[:, move]
            less = precedes(images, own)
            if not keeps_rules or self._pins or same is not None:
                less[less] = self.rival(images[less], own[less], keeps_rules, same_sum, same)
            first[open_[less]] = False
        return first

    def rival(
        self, images: Array, own: Array, keep_rules: bool, same_sum: bool, same: Respect
    ) -> Array:
        """Which images are solutions too, and agree with their `own` squares as is asked."""
        system, rival = self._system, (images[:, self._pinned] == self._pins).all(axis=1)
        if callable(same):
            rival &= same(images) == same(own)
        elif same is not None:
            rival &= images[:, same] == own[:, same]
        if not keep_rules and rival.any():
            rules, scale = self._in_integers
            grids = scale.numbers(images).reshape(-1, *system.problem.shape)
            rival &= obey(rules, grids, system.problem.sum)
            if same_sum:
                rival &= system.sum_codes(images) == system.sum_codes(own)
            elif self._sums is not None:
                rival &= np.isin(system.sum_codes(images), self._sums)
        return np.asarray(rival)


def keep_sum(system: System, moves: Array) -> bool:
    """Tell whether it is plain that two solutions in one class always have one sum."""
    problem = system.problem
    if not problem.has_sum or problem.sum is not None or 0 in problem.sums_from_values:
        return True
    own = [e for e in system.rule_equations if e.share and e.which == 0]
    if own and all(_unordered(own, move) == _unordered(own, moves[0]) for move in moves):
        return True
    return system.cells <= MAX_GROUP_CELLS and all(
        image_has_same_sum(problem, move.tolist()) for move in moves[1:]
    )


def _few_of(moves: Array) -> Array:
    """Return some of a group's elements that make all the others."""
    chosen = [moves[0]]
    made = {moves[0].tobytes(): moves[0]}
    for move in moves:
        if move.tobytes() not in made:
            chosen.append(move)
            known = list(made.values())
            for element in known:
                fresh = (element[each] for each in chosen)
                known += [made.setdefault(e.tobytes(), e) for e in fresh if e.tobytes() not in made]
    return np.array(chosen)


def _keeping(system: System, by_algebra: bool) -> Callable[[Array], bool]:
    """Return a test that a move keeps the rules.

    If it takes each total to another, no algebra is needed, at any size.
    """
    problem = system.problem
    plain = problem.has_only((Total,))
    rules = _unordered(system.rule_equations, np.arange(system.cells)) if plain else None
    known = problem.has_only((Total, *STATEMENTS)) and system.cells <= MAX_GROUP_CELLS
    structure = cache(lambda: Structure(system, system.rule_equations))

    def keeps(move: Array) -> bool:
        if plain and _unordered(system.rule_equations, move) == rules:
            return True
        return known and (by_algebra or not plain) and structure().is_kept_by(move)

    return keeps


def _unordered(equations: list[Equation], move: Array) -> set[tuple[object, ...]]:
    heed_stop()
    to = move.tolist()
    return {
        (frozenset(to[cell] for cell in e.cells), e.power, e.weights, e.which, e.share, e.constant)
        for e in equations
    }
