"""Proving that several lines cannot be met together, as when two rows both need the least values.

Give each line a weight, and each blank the total weight of its lines. The weighted total of the
needs is then the weighted total of the blanks, which is greatest when the greatest values go to
the heaviest blanks. If the needs ask for more than that, there is no completion.

Such weights exist if even a blend of arrangements cannot meet the needs. They are the errors of the
nearest blend, which the Frank-Wolfe method approaches. They are rounded and checked in integers.
"""

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.presolve.proofs import Impossible

SHARE = 0.1
SMALL_SHARE = 0.5
"""Its shares of a round's effort. A proof that exists is mostly found in a few steps."""
PERIOD, SMALL_PERIOD = 2, 3
EFFORT_A_BLANK = 1e-6


def refusal(task: Task) -> str | None:
    return "it takes only lines with known sums" if task.whole is None else None


def budget(task: Task, this_round: Round) -> float:
    if task.is_small:
        return 0 if this_round.number % SMALL_PERIOD else SMALL_SHARE * this_round.effort
    if this_round.number % PERIOD == 0 or (task.is_spacious and this_round.is_early):
        return 0
    return SHARE * this_round.effort + EFFORT_A_BLANK * task.count


def attempt(task: Task, turn: Turn) -> Impossible | None:
    blanks = task.blanks
    values, need, sizes = blanks.values, blanks.need, blanks.sizes
    # Measured from the mean, and against each line's own size, the errors are of one scale.
    reached = sizes * values.mean()
    for number in range(1 + int(turn.effort * 10**7 / (500 + len(blanks)))):
        error = (need - reached) / sizes
        if turn.stop or abs(error).max() < 1e-3:
            break
        # The method closes in slowly, and a rough rounding often lands on the proof long before.
        for grain in (1000,) if number % 3 else (1 + number // 3 % 4, 1000):
            weights = np.rint(error * (grain / abs(error).max())).astype(np.int64)
            loads = np.append(weights, 0)[blanks.lines].sum(axis=1)
            best = _line_totals(blanks, _heaviest(loads, values))
            if weights @ (need - best).astype(object) > 0:
                return Impossible()
        step = best - reached
        if not step.any():
            break
        reached += np.clip(error @ step / (step / sizes @ step), 0, 1) * step
    return None


def _heaviest(weights: Array, values: Array) -> Array:
    """Return the arrangement with the greatest weighted total."""
    order, negative = weights.argsort(), int((weights < 0).sum())
    placed = np.empty(len(weights), dtype=np.int64)
    placed[order[:negative]] = values[:negative]
    placed[order[negative:]] = values[len(values) - len(weights) + negative :]
    return placed


def _line_totals(blanks: Blanks, placed: Array) -> Array:
    totals = np.zeros(len(blanks.need) + 1, dtype=np.int64)
    for lines in blanks.lines.T:
        np.add.at(totals, lines, placed)
    return totals[:-1]


METHOD = Method(name="relaxation", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
