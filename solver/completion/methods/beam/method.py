"""Running the beam search, for grids with a few blanks to a line.

The constants were tuned on the planted grids of `benchmarks/completion.py`.
"""

import math
from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks
from frenicle.solver.completion.methods.beam.line_order import ranks_of
from frenicle.solver.completion.methods.blank_order import Schedule, following
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.runtime.stop import Stop

TIGHT_SHARE = 0.5
"""Its share of a round's effort where lines have few blanks."""
FORECAST_EFFORT = 5e-11
"""What the forecast costs for each blank and each pair of lines."""
MAX_LINES = 3000
MAX_BYTES = 200 * 10**6
MAX_RUN = 4
"""Effort before a fresh start. More would not widen the beam within `MAX_BYTES`."""
ORDERING = 0.3
"""The share of the effort that goes on the order of the lines."""
ENDGAME = 10
"""With this many blanks left the beam is at its widest."""
STIFFNESS = 0.7
"""Weight on keeping the needs balanced."""
EAGERNESS = 1.7
"""Weight on narrowing the values left. Above 1, since that pays again at every later level."""
WHIM = 0.2
"""The size of the noise in the scores, which keeps the beam varied."""


class BeamOrder(NamedTuple):
    """The cells and their lines, as `trees` has them. Lines are numbered as they are finished."""

    levels: Array
    forcing: Array
    lines: Array
    slopes: Array
    need: Array
    sizes: Array
    closed: Array
    """For each cell, and for the end, how many lines are full before it."""


class Outlook(NamedTuple):
    """The model that partial grids are scored by. `kernel.py` explains it."""

    centre: float
    strain: float
    """The strain of the grid with no blank filled."""
    variances: Array
    gains: Array
    doubts: Array
    stiffness: Array
    """For each level, the weight on the strain."""
    eagerness: Array
    """For each level, the weight on the log of the variance of the values left."""


def refusal(task: Task) -> str | None:
    if task.whole is None:
        return "it takes only lines with known sums"
    return blanks_refusal(task.whole)


def blanks_refusal(blanks: Blanks) -> str | None:
    """Say why the kernel, which lists the values left in each partial grid, cannot take these."""
    if len(blanks.values) > 2 * len(blanks):
        return "it takes two values for each blank at most"
    if len(blanks.need) > MAX_LINES or not blanks.is_listable:
        return "there are too many lines, blanks or values"
    return "a line's need must fit in 32 bits" if blanks.need.max() >= 2**31 else None


def budget(task: Task, this_round: Round) -> float:
    """Wait for a round whose effort pays for the forecast, however narrow the beam then is."""
    if task.is_small or task.whole is None or (task.is_spacious and this_round.is_early):
        return 0
    if this_round.effort < FORECAST_EFFORT * len(task.whole) * len(task.whole.need) ** 2:
        return 0
    return this_round.effort if task.is_roomy else TIGHT_SHARE * this_round.effort


def attempt(task: Task, turn: Turn) -> Solved | None:
    return arrange(task.blanks, task.options.avoid, turn)


def arrange(blanks: Blanks, avoid: Grid | None, turn: Turn) -> Solved | None:
    runs = math.ceil(turn.effort / MAX_RUN)
    for _ in range(runs):
        if solved := _run(blanks, avoid, turn._replace(effort=turn.effort / runs)):
            return solved
        if turn.stop:
            break
    return None


def _run(blanks: Blanks, avoid: Grid | None, turn: Turn) -> Solved | None:
    from frenicle.solver.completion.methods.beam.kernel import NOISE, search

    _, effort, rng, stop = turn
    ranks = ranks_of(blanks, turn._replace(effort=ORDERING * effort))
    if (plan := following(blanks.lines, blanks.sizes, ranks)) is None:
        return None
    order, values = _order(blanks, plan), blanks.values
    outlook = _outlook(order, stop)
    widths = _widths(order, len(values), (1 - ORDERING) * effort)
    noise = WHIM * rng.gumbel(size=NOISE + len(values))
    shunned, found = blanks.shunned(avoid)[plan.order], np.zeros(len(blanks), dtype=np.int64)
    if not search((*order,), (*outlook,), values, widths, noise, shunned, found, stop.flag):
        return None
    return Solved(blanks.filled(found[plan.order.argsort()]))


def _order(blanks: Blanks, plan: Schedule) -> BeamOrder:
    lines, cells = blanks.lines[plan.order], np.arange(len(blanks) + 1)
    last = np.zeros(len(blanks.need) + 1, dtype=np.int64)
    np.maximum.at(last, lines, cells[:-1, None])
    closing = last[:-1].argsort(kind="stable")
    names = np.append(closing.argsort(), -1)
    need, sizes = blanks.need[closing], blanks.sizes[closing]
    closed = np.searchsorted(last[closing], cells)
    return BeamOrder(
        plan.levels, names[plan.forcing], names[lines], plan.slopes, need, sizes, closed
    )


def _outlook(order: BeamOrder, stop: Stop) -> Outlook:
    from frenicle.solver.completion.methods.beam.kernel import forecast

    cells, count, ends = len(order.lines), len(order.need), order.levels[1:]
    left = cells - np.arange(cells)
    # The extreme values go first, so the later a blank is filled the nearer it is to the centre.
    variances = (1 / (left + 15) + 1 / 250) ** -2.5
    variances /= variances.mean()
    gains, doubts = np.zeros((cells, count)), np.ones(cells)
    inverse = forecast(order.lines, order.closed, variances, gains, doubts, stop.flag)
    centre = order.need.sum() / order.sizes.sum()
    off = order.need - centre * order.sizes
    strain = np.einsum("a,ab,b->", off, inverse, off)
    mean_ahead = np.append(variances[::-1].cumsum()[::-1] / left, 1)[ends]
    stiffness, eagerness = STIFFNESS * mean_ahead, EAGERNESS * (count - order.closed[ends])
    return Outlook(centre, strain, variances, gains, doubts, stiffness / 2, eagerness / 2)


def _widths(order: BeamOrder, values: int, effort: float) -> Array:
    """Work out how many partial grids to keep after each level."""
    starts, ends = order.levels[:-1], order.levels[1:]
    shares = np.minimum(1, ENDGAME / (len(order.lines) - starts)) ** 2.2
    words = len(order.need) - order.closed[ends] + values - ends
    nanoseconds = (shares * (80 + 5 * words)).sum()
    footprint = 8 * (shares * words).max() + 8 * shares.sum() + 64
    widths: Array = np.ceil(shares * min(effort * 1e9 / nanoseconds, MAX_BYTES / footprint))
    return widths.astype(np.int64)


METHOD = Method(name="beam", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
