"""What a person would try first: work out the sum, and fill each line that has one blank left.

It runs on whole arrays, so at any size, and every contradiction comes with a reason and with
the clues that it rests on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from frenicle.models.checking.arithmetic import totals
from frenicle.models.constraints import Comparison, Total
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array, Number, compact, item, simplest
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem, copies
from frenicle.models.values import MAX_LISTED, Domain, Pool
from frenicle.solver.presolve.proofs import (
    Impossible,
    OutOfReach,
    Overfull,
    Reason,
    Unavailable,
    Unmet,
    WrongSum,
)
from frenicle.solver.runtime.stop import Stop

_NO_CELLS = np.zeros(0, dtype=np.int64)


@dataclass(frozen=True)
class Deduced:
    grid: Grid
    """The clues and the cells that they force."""
    sums: dict[int, Number]
    """The sums that are known, by the rules' `which`."""


def deduce(problem: Problem, stop: Stop, weights: bool = True) -> Deduced | Impossible:
    """Deduce from the linear equations or, without `weights`, from the totals alone."""
    problem.refuse_oversized()
    return _Deduction(problem).run(problem.weighted if weights else [], stop)


def unused(pool: Pool, grid: Grid) -> Array:
    """The values that are not in the grid, in rising order."""
    values, used = pool.array(), np.sort(grid.numbers[grid.given])
    earlier_copies = np.arange(len(used)) - np.searchsorted(used, used)
    return np.delete(values, np.searchsorted(values, used) + earlier_copies)


class _Deduction:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.numbers, self.known = problem.clues.numbers.copy(), problem.clues.given.copy()
        self.sums = dict(problem.sums_from_values)
        self.sum_cells: dict[int, Array] = {}
        """For a sum that a full group gave away, that group."""
        self.sum_names: dict[int, str] = {}
        self.steps: list[tuple[Array, Array, int]] = []
        """In order: forced cells, the group that forced each, and which sum was used."""

    def run(self, weighted: list[Comparison], stop: Stop) -> Deduced | Impossible:
        wanted = self.problem.sum
        if wanted is not None and self.sums.setdefault(0, wanted) != wanted:
            return Impossible(WrongSum(self.sums[0]), np.zeros_like(self.known))
        progress = None
        while progress != (progress := (len(self.steps), len(self.sums))):
            ends = self._extremes()
            for look in (self._check, self._fill):
                for rule in self.problem.totals:
                    stop.check()
                    if failure := look(rule, ends):
                        return failure
            for equation in weighted:
                stop.check()
                if failure := self._solve(equation):
                    return failure
        numbers = compact(self.numbers) if self.numbers.dtype == object else self.numbers
        return Deduced(Grid(numbers, self.known, self.problem.figure), self.sums)

    def _extremes(self) -> tuple[list[Number], list[Number] | None] | None:
        """The least values that are left, and the greatest; as many as a group can need."""
        problem, values = self.problem, self.problem.values
        many = min(
            max((rule.groups.size for rule in problem.totals), default=0), int((~self.known).sum())
        )
        if isinstance(values, Domain):
            return None if values.least is None else ([values.least] * many, None)
        if problem.repeats:
            return [values.items[0]] * many, [values.items[-1]] * many
        if len(values) > max(MAX_LISTED, problem.cells):
            return list(values.items[:many]), list(values.items[::-1][:many])
        left = unused(values, Grid(self.numbers.view(), self.known.view()))
        return left[:many].tolist(), left[::-1][:many].tolist()

    def _check(
        self, rule: Total, ends: tuple[list[Number], list[Number] | None] | None
    ) -> Impossible | None:
        """Look for a group that cannot reach its total."""
        blanks, found = rule.groups.add_up(~self.known), totals(rule, self.numbers)
        full = np.flatnonzero(blanks == 0)
        if rule.target(self.sums) is None and len(full):
            cells = rule.groups.cells(full[0])
            self.sums[rule.which] = rule.implied_sum(item(found[full[0]]))
            self.sum_cells[rule.which], self.sum_names[rule.which] = cells, rule.label(cells)
        if (target := rule.target(self.sums)) is None:
            return None
        least, most = ends if ends and rule.power == 1 else (None, None)
        rest = target - found.astype(object)
        for count in np.unique_counts(blanks).values.tolist():
            low = 0 if not count else sum(least[:count]) if least and count <= len(least) else None
            high = 0 if not count else sum(most[:count]) if most and count <= len(most) else None
            for index in np.flatnonzero(blanks == count).tolist() if low is not None else ():
                over = rest[index] < low
                if over or (high is not None and rest[index] > high):
                    side = (least if over else most) or []
                    return self._out_of_reach(rule, index, item(found[index]), side[:count], over)
        return None

    def _out_of_reach(
        self, rule: Total, index: int, total: Number, best: list[Number], over: bool
    ) -> Impossible:
        """The failure of a group whose blanks do not help, even with the values `best`."""
        cells, target = rule.groups.cells(index), rule.target(self.sums) or 0
        values, is_sum = self.problem.values, rule.multiple == 1
        example = self.sum_names.get(rule.which) if is_sum else None
        facts = rule.label(cells), total, tuple(best), target, is_sum, example
        if (
            best
            and over
            and total > target
            and (isinstance(values, Domain) or values.items[0] >= 0)
        ):
            return self._failure(Overfull(*facts), cells, rule.which)
        if best and isinstance(values, Pool) and not self.problem.repeats:
            taken = self.numbers <= best[-1] if over else self.numbers >= best[-1]
            cells = np.union1d(cells, np.flatnonzero(taken & self.known))
        return self._failure(OutOfReach(*facts), cells, rule.which)

    def _fill(self, rule: Total, _: object) -> Impossible | None:
        """Fill the groups that have one blank."""
        target = rule.target(self.sums)
        if target is None or rule.power != 1:
            return None
        ready = np.flatnonzero(rule.groups.add_up(~self.known) == 1)
        if not len(ready):
            return None
        groups = rule.groups.cells(ready)
        cells, first = np.unique(groups[~self.known.flat[groups]], return_index=True)
        groups = groups[first]
        forced = compact(target - totals(rule, self.numbers)[ready[first]].astype(object))
        return self._place(cells, forced, groups, rule.which, rule.label)

    def _solve(self, rule: Comparison) -> Impossible | None:
        """Check an equation with weights that has no unknown left, or solve it for its last."""
        gap = rule.gap
        cells = np.array([cell for cell in gap.variables if cell != SUM], dtype=np.int64)
        filled = cells[self.known.flat[cells]]
        known = dict(zip(filled.tolist(), self.numbers.flat[filled].tolist(), strict=True))
        if 0 in self.sums:
            known[SUM] = self.sums[0]
        if sum(variable not in known for variable in gap.variables) > 1:
            return None
        rest = gap.given(known)
        if not rest.degree:
            return self._failure(Unmet(rule.name), cells, 0) if rest.constant else None
        ((unknown, weight),) = rest.weights.items()
        value = simplest(Fraction(-rest.constant) / weight)
        if unknown == SUM:
            self.sums[0], self.sum_cells[0] = value, cells
            return None
        return self._place(
            np.array([unknown]), compact([value]), cells[None], 0, lambda _: rule.name
        )

    def _place(
        self, cells: Array, forced: Array, groups: Array, which: int, label: Callable[[Array], str]
    ) -> Impossible | None:
        """Put in the values that these groups force, unless one of them cannot be had."""
        problem = self.problem

        def failure(at: int, *holders: int) -> Impossible:
            reason = Unavailable(label(groups[at]), cells[at], item(forced[at]), *holders[:1])
            return self._failure(reason, np.append(groups[at], holders).astype(int), which)

        allowed = copies(problem.values, forced)
        if not allowed.all():
            return failure(int(allowed.argmin()))
        if forced.dtype == object:
            self.numbers = self.numbers.astype(object)
        self.numbers.flat[cells], self.known.flat[cells] = forced, True
        self.steps.append((cells, groups, which))
        if not problem.repeats:
            held = np.sort(self.numbers[self.known])
            uses = np.searchsorted(held, forced, "right") - np.searchsorted(held, forced)
            if (uses > allowed).any():
                at = int((uses > allowed).argmax())
                holders = np.flatnonzero((self.numbers == forced[at]) & self.known)
                others = holders[holders != cells[at]]
                return failure(at, *others)
        return None

    def _failure(self, reason: Reason, cells: Array, which: int) -> Impossible:
        """Trace the cells that a contradiction speaks of back to clues."""
        needed = np.zeros(self.problem.cells, dtype=bool)
        needed[cells] = needed[self.sum_cells.get(which, _NO_CELLS)] = True
        used_steps = 0
        for forced, groups, used_sum in reversed(self.steps):
            if (chosen := needed[forced]).any():
                needed[groups[chosen]] = needed[self.sum_cells.get(used_sum, _NO_CELLS)] = True
                used_steps += int(chosen.sum())
        # A value that turns out to have a holder was placed by a step of its own.
        own_steps = isinstance(reason, Unavailable) and reason.holder is not None
        clues = needed.reshape(self.problem.shape) & self.problem.clues.given
        return Impossible(reason, clues, indirect=used_steps > own_steps)
