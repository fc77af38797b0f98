"""The exhaustive search of the trees kernel, on batches of partial grids in NumPy.

It is some ten times slower than the kernel, but there is nothing to load or compile, so it serves
small grids. Batches are drawn at random, so the completion is a random one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks, incidence_of
from frenicle.solver.completion.methods.blank_order import Schedule, schedule
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.presolve.proofs import Impossible

BATCH = 25_000
"""Partial grids in a batch, times the values that each may take next."""
WORK_A_SECOND = 3 * 10**7
PERIOD, SHARE = 3, 20
"""An attempt that runs out is wasted, so it has a turn only every few rounds, and a long one."""


@dataclass(frozen=True)
class _Batch:
    """Some partial grids. Each array has a row for each of them."""

    need: Array
    stock: Array
    ranks: Array
    """The rank of each value that is placed so far, in the schedule's order."""


def refusal(task: Task) -> str | None:
    if not task.is_small:
        return "it takes only small grids"
    return "it takes only lines with known sums" if task.whole is None else None


def budget(task: Task, this_round: Round) -> float:
    return 0 if this_round.number % PERIOD else SHARE * this_round.effort


def attempt(task: Task, turn: Turn) -> Outcome | None:
    blanks, avoid, (_, effort, rng, stop) = task.blanks, task.options.avoid, turn
    if (plan := schedule(blanks.lines, blanks.sizes, rng)) is None:
        return None
    search = _Search(blanks, plan, blanks.shunned(avoid)[plan.order], rng)
    stock = np.minimum(search.stock, len(blanks)).astype(np.int8)
    stack = [iter([_Batch(blanks.need[None], stock[None], np.zeros((1, 0), dtype=np.int16))])]
    work = effort * WORK_A_SECOND
    while stack:
        if work < 0 or stop:
            return None
        if (batch := next(stack[-1], None)) is None:
            stack.pop()
        elif len(stack) == len(plan.levels):
            return Solved(blanks.filled(search.values[batch.ranks[0]][plan.order.argsort()]))
        else:
            work -= batch.stock.size + 5000
            stack.append(search.children(batch, len(stack) - 1))
    return Impossible()


class _Search:
    def __init__(
        self, blanks: Blanks, plan: Schedule, shunned: Array, rng: np.random.Generator
    ) -> None:
        self.values, self.stock = np.unique(blanks.values, return_counts=True)
        self.plan, self.shunned, self.rng = plan, shunned, rng
        self.on = incidence_of(blanks.lines[plan.order], len(blanks.need)).T
        """For each blank, 1 at each of its lines."""
        self.least, self.most = (
            np.append(0, np.cumsum(values[: len(blanks)]))
            for values in (blanks.values, blanks.values[::-1])
        )
        spare = blanks.crossed and len(blanks) < len(blanks.values) == len(self.values)
        self.rows = np.unique(blanks.lines[:, 0]) if spare else None

    def children(self, batch: _Batch, level: int) -> Iterator[_Batch]:
        values, plan = self.values, self.plan
        first, end = plan.levels[level : level + 2]
        need, bases = batch.need.copy(), []
        for cell in range(first + 1, end):
            bases.append(need[:, plan.forcing[cell]].copy())
            need -= bases[-1][:, None] * self.on[cell]
        tilt = -plan.slopes[first:end] @ self.on[first:end]
        low, high = self._range(need, tilt, self.on[end:].sum(axis=0))
        parents, rank = np.nonzero(
            (batch.stock > 0) & (values >= low[:, None]) & (values <= high[:, None])
        )
        ranks = [rank]
        for base, slope in zip(bases, plan.slopes[first + 1 : end], strict=True):
            value = base[parents] + slope * values[ranks[0]]
            rank = np.minimum(np.searchsorted(values, value), len(values) - 1)
            taken = sum(rank == earlier for earlier in ranks)
            kept = np.flatnonzero((values[rank] == value) & (batch.stock[parents, rank] > taken))
            parents, ranks = parents[kept], [own[kept] for own in (*ranks, rank)]
        order, size = self.rng.permutation(len(parents)), max(1, BATCH // len(values))
        for at in range(0, len(order), size):
            part = order[at : at + size]
            stock, new = batch.stock[parents[part]], [own[part] for own in ranks]
            for rank in new:
                stock[np.arange(len(part)), rank] -= 1
            child = _Batch(
                need[parents[part]] + values[new[0], None] * tilt,
                stock,
                np.column_stack([batch.ranks[parents[part]], *new]),
            )
            if (alive := self._alive(child, end)).all():
                yield child
            elif alive.any():
                yield _Batch(child.need[alive], child.stock[alive], child.ranks[alive])

    def _range(self, need: Array, tilt: Array, left: Array) -> tuple[Array, Array]:
        """Find each grid's least and greatest next value that leave every need within reach."""
        low, high = np.zeros(len(need), dtype=np.int64), np.full(len(need), self.values[-1])
        for line, slope in enumerate(tilt.tolist()):
            below = self.least[left[line]] - need[:, line]
            above = self.most[left[line]] - need[:, line]
            if slope < 0:
                slope, below, above = -slope, -above, -below
            if slope:
                low, high = np.maximum(low, -(-below // slope)), np.minimum(high, above // slope)
            else:
                high[(below > 0) | (above < 0)] = -1
        return low, high

    def _alive(self, batch: _Batch, placed: int) -> Array:
        alive = np.ones(len(batch.need), dtype=bool)
        watched = np.flatnonzero(self.shunned >= 0)
        if len(watched) and watched[-1] < placed:
            alive = (self.values[batch.ranks[:, watched]] != self.shunned[watched]).any(axis=1)
        if self.rows is not None:
            # With values to spare, even the least that are left may be too much for the rows.
            least = batch.stock * (batch.stock.cumsum(axis=1) <= len(self.on) - placed)
            alive &= least @ self.values <= batch.need[:, self.rows].sum(axis=1)
        return alive


METHOD = Method(name="batches", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
