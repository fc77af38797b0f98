"""Running the exhaustive search, which fills blanks in a fixed order."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks
from frenicle.solver.completion.methods.blank_order import Schedule, narrowest
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.presolve.proofs import Impossible

ROOMY_SHARE = 0.1
"""Its share of a round's effort where lines have many blanks, so that it seldom ends."""


class TreeOrder(NamedTuple):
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


class Stock(NamedTuple):
    """The values, as the kernel takes them."""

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


def refusal(task: Task) -> str | None:
    return None if task.is_listable else "it takes only lines with known sums, and not too many"


def _tight_budget(task: Task, this_round: Round) -> float:
    return 0 if task.is_small or task.is_roomy else this_round.effort


def _roomy_budget(task: Task, this_round: Round) -> float:
    if task.is_small or not task.is_roomy or (task.is_spacious and this_round.is_early):
        return 0
    return ROOMY_SHARE * this_round.effort


def attempt(task: Task, turn: Turn) -> Outcome | None:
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


def _arguments(blanks: Blanks, plan: Schedule, avoid: Grid | None) -> tuple[TreeOrder, Stock]:
    values, stock = np.unique(blanks.values, return_counts=True)
    rank = np.full(values[-1] + 1, -1, dtype=np.int32)
    rank[values] = np.arange(len(values))
    codes, found = blanks.shunned(avoid), np.zeros(len(blanks), dtype=np.int64)
    shunned = np.where(codes < 0, -1, rank[codes]).astype(np.int64)
    stock = np.minimum(stock, len(blanks)).astype(np.int16)
    lines = blanks.lines[plan.order]
    order = TreeOrder(plan.levels, plan.forcing, lines, plan.slopes, blanks.need, blanks.sizes)
    return order, Stock(values, stock, rank, shunned[plan.order], found)


FOR_TIGHT = Method(
    name="trees", attempt=attempt, kinds=(Total,), refusal=refusal, budget=_tight_budget
)
FOR_ROOMY = replace(FOR_TIGHT, budget=_roomy_budget)
