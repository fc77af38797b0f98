"""Completion by exchanges, for grids of any size whose lines have many blanks.

1. The awkward lines are put right and frozen: the diagonals and any further rules, columns that
   have few blanks, and any line that needs extreme values.
2. The other values are dealt to the rows in short runs of neighbouring values, and the rows are put
   right by exchanges that part few of them.
3. The columns are put right by exchanges within rows, which keep the rows right.

The runs are what makes the last step work. An exchange within a run moves a small error from one
column to another and disturbs nothing else, so small errors wander until they meet and cancel.
With values dealt at random, a row has no small differences and the last errors stay.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks
from frenicle.solver.completion.methods.exchanges.last_errors import Router, merge_errors
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.runtime.stop import Stop

STEPS_A_SECOND = 2 * 10**7
EFFORT_A_BLANK = 1e-5
"""What an attempt needs for each blank, however early the round."""
MIN_THICKNESS, AMPLE_THICKNESS = 8, 11
"""The blanks to a line from which exchanges can succeed, and from which they mostly do."""
THIN_SHARE = 0.3
"""Its share of a round's effort between those two."""
LATE_SHARE = 0.2
"""What is left of that in late rounds, if the lines are plain: by then it seldom succeeds."""


@dataclass(frozen=True)
class Settler:
    """A callable that runs the kernel, for at most `steps` steps at a time."""

    steps: int
    rng: np.random.Generator
    stop: Stop

    def __call__(
        self,
        values: Array,
        holders: Array,
        lines: Array,
        need: Array,
        pools: Array | None = None,
        gentle: bool = False,
        finish: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Anneal, each time for longer, and `finish` after each. No `pools` means one pool."""
        from frenicle.solver.completion.methods.exchanges.kernel import settle

        if pools is None:
            pools = np.zeros(len(values), dtype=np.int32)
        starts = np.append(0, np.cumsum(np.bincount(pools)))
        lines = np.ascontiguousarray(lines.reshape(len(values), -1))
        span = float(values.max() - values.min() + 2)
        left, run = self.steps // (4 if gentle else 1), (500 if gentle else 1000) * len(need)
        while left > 0 and not self.stop:
            run = left if 4 * run > left else run
            state = self.rng.integers(1, 2**63, size=1, dtype=np.uint64)
            arrays = (values, holders, pools, starts, lines, need)
            if settle(*arrays, span, gentle, run, state, self.stop.flag) or finish():
                return True
            left, run = left - run, 4 * run
        return False


def refusal(task: Task) -> str | None:
    if not task.is_arrangement or task.whole is None:
        return "it only arranges all the values on lines with known sums"
    if task.is_listable and (not task.whole.crossed or task.thickness < MIN_THICKNESS):
        return "unless a grid is huge, it needs rows and columns with many blanks"
    return None


def budget(task: Task, this_round: Round) -> float:
    if task.is_small or not task.is_arrangement:
        return 0
    effort = this_round.effort
    if task.is_listable and task.thickness < AMPLE_THICKNESS:
        effort *= THIN_SHARE
        if this_round.is_late and task.is_plain_and_roomy:
            effort *= LATE_SHARE
    return effort + EFFORT_A_BLANK * task.count


def attempt(task: Task, turn: Turn) -> Solved | None:
    return arrange(task.blanks, turn)


def arrange(blanks: Blanks, turn: Turn) -> Solved | None:
    """Make one try at blanks that have just one value each."""
    settler = Settler(int(turn.effort * STEPS_A_SECOND), turn.rng, turn.stop)
    rows, columns = blanks.lines[:, 0], blanks.lines[:, min(1, blanks.lines.shape[1] - 1)]
    # Step 3 is the hard one, so the lines with more blanks play the columns.
    if np.ptp(rows) * turn.rng.uniform(0.9, 1.1) < np.ptp(columns):
        rows, columns = columns, rows
    awkward = _awkward(blanks, rows, columns)
    frozen = _lying_on(blanks, awkward)
    codes, need, values = np.zeros(len(blanks), dtype=np.int64), blanks.need.copy(), blanks.values
    if frozen.any():
        taken = _settle_awkward(blanks, awkward, frozen, settler)
        if taken is None:
            return None
        codes[frozen], values = values[taken], np.delete(values, taken)
        for lines in (rows, columns):
            np.subtract.at(need, lines[frozen], codes[frozen])
    if len(values):
        rest = _settle_crossed(values, rows[~frozen], columns[~frozen], need, settler)
        if rest is None:
            return None
        codes[~frozen] = rest
    return Solved(blanks.filled(codes))


def _lying_on(blanks: Blanks, lines: Array) -> Array:
    """Turn a mask of lines into a mask of their blanks."""
    return np.asarray(np.append(lines, False)[blanks.lines].any(axis=1))


def _awkward(blanks: Blanks, rows: Array, columns: Array) -> Array:
    """Return a mask of the lines that step 1 puts right."""
    awkward: Array = np.ones(len(blanks.need), dtype=bool)
    if not blanks.crossed:
        return awkward
    is_row, is_column = ~awkward, ~awkward
    is_row[rows] = is_column[columns] = True
    extreme = abs(blanks.need / blanks.sizes - blanks.values.mean()) > 0.7 * blanks.values.std()
    awkward = ~(is_row | is_column) | extreme
    few = np.where(is_row, 1, max(2, min(0.4 * np.median(blanks.sizes[is_column]), 12)))
    while True:
        loose = ~_lying_on(blanks, awkward)
        left = sum(np.bincount(lines[loose], minlength=len(few)) for lines in (rows, columns))
        thin = ~awkward & (left <= few)
        if not thin.any():
            return np.asarray(awkward)
        awkward |= thin


def _settle_awkward(
    blanks: Blanks, awkward: Array, frozen: Array, settler: Settler
) -> Array | None:
    """Take step 1, and return the index of each frozen blank's value."""
    names = np.append(np.where(awkward, np.cumsum(awkward) - 1, -1), -1).astype(np.int32)
    own = np.sort(names[blanks.lines[frozen]], axis=1)[:, ::-1]
    own = own[:, : (own >= 0).sum(axis=1).max()]
    lines = np.full((len(blanks), own.shape[1]), -1, dtype=np.int32)
    lines[: len(own)] = own
    holders = _shuffled(len(blanks), settler.rng)
    if not settler(blanks.values, holders, lines, blanks.need[awkward]):
        return None
    places = np.flatnonzero(holders < len(own))
    return np.asarray(places[holders[places].argsort()])


def _settle_crossed(
    values: Array, rows: Array, columns: Array, need: Array, settler: Settler
) -> Array | None:
    """Take steps 2 and 3, and return the value of each blank."""
    (rows, row_need), (columns, column_need) = _renamed(rows, need), _renamed(columns, need)
    holders = _dealt_in_runs(values, rows, row_need, settler.rng)
    merge = partial(merge_errors, values, holders, rows, row_need, settler.rng, settler.stop)
    fix_rows = partial(settler, values, holders, rows, row_need, finish=merge)
    if not fix_rows(gentle=True) and not fix_rows():
        return None
    del merge, fix_rows
    by_row = _grouped(rows[holders])
    values, holders = values[by_row], holders[by_row]
    del by_row
    route = Router(values, holders, rows, columns, column_need, settler.rng, settler.stop)
    if not settler(values, holders, columns, column_need, pools=rows, finish=route):
        return None
    codes = np.empty_like(values)
    codes[holders] = values
    return codes


def _dealt_in_runs(values: Array, rows: Array, need: Array, rng: np.random.Generator) -> Array:
    """Choose the blank that holds each value, so that the rows are nearly right.

    Each run gets a key, and the runs take the values in the order of their keys. The runs of a row
    come in clusters whose keys are near, or fairly near, so its values differ on every scale.
    """
    sizes, count = np.bincount(rows), len(values)
    gap = (values[-1] - values[0] + 1) / count
    # The wider the gaps between values, the longer the runs must be to offer small differences.
    length = round(min(2.5 + gap / 2, 6.5) + rng.uniform(-1, 1))
    length = max(length, 3 if count < 22 * len(sizes) else 4)
    runs = np.maximum(np.minimum(sizes, 2), sizes // length)
    run_rows = np.repeat(np.arange(len(sizes), dtype=np.int32), runs)
    position = np.arange(len(run_rows)) - (np.cumsum(runs) - runs)[run_rows]
    lengths = ((sizes[run_rows] + position) // runs[run_rows]).astype(np.int32)
    clusters = np.maximum(2, np.rint(runs / 3).astype(int))[run_rows]
    half = 2 * clusters * position // runs[run_rows]
    keys = count * (half // 2 + _per_group(run_rows, half // 2, rng)) / clusters
    keys += 2 * count ** (2 / 3) * (_per_group(run_rows, half, rng) - 0.5)
    keys += 2 * count ** (1 / 3) * (rng.random(len(keys)) - 0.5)
    del position, clusters, half
    for _ in range(min(8, 10**6 // count) + 1):
        laid = keys.argsort()
        starts = np.cumsum(lengths[laid]) - lengths[laid]
        totals = np.bincount(run_rows[laid], weights=np.add.reduceat(values, starts))
        keys[laid] = starts + ((need - totals) / (sizes * gap))[run_rows[laid]]
    shift = ((np.cumsum(lengths) - lengths)[laid] - starts).astype(np.int32)
    lengths = lengths[laid]
    del keys, laid, starts, run_rows
    blanks = _shuffled(count, rng)
    blanks = blanks[_grouped(rows[blanks])]
    return np.asarray(blanks[np.repeat(shift, lengths) + np.arange(count, dtype=np.int32)])


def _per_group(rows: Array, groups: Array, rng: np.random.Generator) -> Array:
    """Draw a random number from 0 to 1 for each stretch over which both arrays stay the same."""
    new = (np.diff(rows, prepend=-1) != 0) | (np.diff(groups, prepend=-1) != 0)
    return np.asarray(rng.random(new.sum())[np.cumsum(new) - 1])


def _renamed(lines: Array, need: Array) -> tuple[Array, Array]:
    """Number the lines that occur from 0, and return them with their needs."""
    occurs = np.bincount(lines, minlength=len(need)) > 0
    return (np.cumsum(occurs, dtype=np.int32) - 1)[lines], need[occurs]


def _shuffled(count: int, rng: np.random.Generator) -> Array:
    return rng.permutation(np.arange(count, dtype=np.int32))


def _grouped(keys: Array) -> Array:
    """Sort stably by key. The keys fit in 16 bits, for which NumPy has a radix sort."""
    return np.argsort(keys.astype(np.int16), kind="stable")


METHOD = Method(name="exchanges", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
