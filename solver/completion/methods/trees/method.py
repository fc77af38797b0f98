"""Running the exhaustive search, which fills blanks in a fixed order."""

from typing import NamedTuple

import numpy as np

from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks
from frenicle.solver.completion.methods.blank_order import Schedule, narrowest
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task, Turn
from frenicle.solver.presolve.proofs import Impossible

MAX_BLANKS = 3000
MAX_VALUES = 30_000
MAX_CODE = 10**7


class Order(NamedTuple):
    """The cells and their lines, as the kernel takes them. It unpacks it by position."""

    levels: Array
    """Level d fills the cells levels[d] to levels[d + 1] - 1."""
    forcing: Array
    """For each cell, the line that forces it, or -1."""
    lines: Array
    """For each cell, its lines, padded with -1."""
    slopes: Array
    need: Array
    sizes: Array
    """For each line, its number of blanks."""


class Supply(NamedTuple):
    """The values, likewise."""

    values: Array
    """The different values, rising from 0."""
    stock: Array
    """How many of each there are."""
    rank: Array
    """For each number up to the greatest value, its index in `values`, or -1."""
    avoid: Array
    """For each cell a rank or -1. A completion that matches all those given is passed over."""
    found: Array
    """Receives the rank of each cell's value."""


def takes(blanks: Blanks) -> bool:
    small = len(blanks) <= MAX_BLANKS and len(blanks.need) <= 2 * MAX_BLANKS
    return small and blanks.values[-1] <= MAX_CODE and len(np.unique(blanks.values)) <= MAX_VALUES


def exhaust(task: Task, turn: Turn) -> Outcome | None:
    from frenicle.solver.completion.methods.trees import kernel

    blanks, (_, effort, rng, stop) = task.blanks, turn
    tries = min(1 + int(effort * 10**4 / len(blanks)) // 2, 60)
    if (plan := narrowest(blanks.lines, blanks.sizes, blanks.values, tries, rng)) is None:
        return None
    order, supply = _arguments(blanks, plan, task.options.avoid)
    nodes = int(effort * 4e8 / (len(blanks.need) + len(supply.values)))
    status = kernel.exhaust((*order,), (*supply,), nodes, stop.flag)
    if status == kernel.NONE:
        return Impossible()
    if status == kernel.GAVE_UP:
        return None
    return Solved(blanks.filled(supply.values[supply.found][plan.order.argsort()]))


def _arguments(blanks: Blanks, plan: Schedule, avoid: Grid | None) -> tuple[Order, Supply]:
    values, stock = np.unique(blanks.values, return_counts=True)
    rank = np.full(values[-1] + 1, -1, dtype=np.int32)
    rank[values] = np.arange(len(values))
    codes, found = blanks.shunned(avoid), np.zeros(len(blanks), dtype=np.int64)
    shunned = np.where(codes < 0, -1, rank[codes]).astype(np.int64)
    stock = np.minimum(stock, len(blanks)).astype(np.int16)
    lines = blanks.lines[plan.order]
    order = Order(plan.levels, plan.forcing, lines, plan.slopes, blanks.need, blanks.sizes)
    return order, Supply(values, stock, rank, shunned[plan.order], found)
