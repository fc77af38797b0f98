"""Completion by a tabu search, for grids whose cells lie on many lines, as pandiagonal ones do.

Where cells are paired to hold complements, mates move together. That halves both the values to
place and the lines to meet, so a pairing is worth assuming even if the rules ask for none.
"""

from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.numbers import Array
from frenicle.solver.completion.blanks import Blanks, incidence_of
from frenicle.solver.completion.methods.tabu.pairings import Pairing, assumed, required
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn

FIRST_ROUND = 2
"""It waits until this round, which spares easy grids its compile."""
ROOMY_SHARE = 6
"""Its effort, in rounds' efforts, where lines have many blanks."""
MIN_BLANKS, MAX_BLANKS = 16, 1024
MAX_MEAN_GAP = 4
MIN_LINES_TO_A_BLANK = 3
MAX_LINES_TO_A_BLANK = 30
"""With more lines through a blank, overlaps would not fit in a byte."""
MAX_RUN = 4 * 10**6
"""Steps before a fresh start."""


class Start(NamedTuple):
    """A random arrangement, as the kernel takes it."""

    holders: Array
    gaps: Array
    mates: Array
    overlaps: Array
    pulls: Array
    energy: int


def refusal(task: Task) -> str | None:
    if not task.is_arrangement or task.whole is None:
        return "it only arranges all the values on lines with known sums"
    blanks, count = task.whole, task.count
    if not MIN_BLANKS <= count <= MAX_BLANKS:
        return f"it takes from {MIN_BLANKS} to {MAX_BLANKS:,} blanks"
    if not np.diff(blanks.values).all() or blanks.values[-1] >= MAX_MEAN_GAP * count:
        return "the values must be distinct and close together"
    if blanks.sizes.sum() < MIN_LINES_TO_A_BLANK * count:
        return "the blanks lie on too few lines"
    if blanks.lines.shape[1] > MAX_LINES_TO_A_BLANK or (blanks.sizes > 2).sum() >= count:
        return "the blanks lie on too many lines"
    return None


def budget(task: Task, this_round: Round) -> float:
    if task.is_small or this_round.number < FIRST_ROUND:
        return 0
    return ROOMY_SHARE * this_round.effort if task.is_roomy else this_round.effort


def attempt(task: Task, turn: Turn) -> Solved | None:
    if pairing := required(task.blanks):
        return _arrange(*pairing, turn)
    plain = Pairing(task.blanks, np.arange(0))
    if not (pairing := assumed(task, turn.rng)):
        return _arrange(*plain, turn)
    half = turn._replace(effort=turn.effort / 2)
    return _arrange(*plain, half) or _arrange(*pairing, half)


def _arrange(blanks: Blanks, mates: Array, turn: Turn) -> Solved | None:
    from frenicle.solver.completion.methods.tabu.kernel import NOISE, UNIT, search

    _, effort, rng, stop = turn
    values, paired = blanks.values, len(mates) > 0
    incidence = incidence_of(blanks.lines, len(blanks.need))
    # With mates the gaps are doubled, so energies are four times as large.
    heat, patience = (2.0, 2) if paired else (0.5, 4)
    left = int(effort * 1e9 / (30 + len(blanks) * (0.5 if paired else 0.8)))
    while left > 0 and not stop:
        holders = _dealt_in_pairs(mates, rng) if paired else rng.permutation(len(blanks))
        start = _start(
            incidence, incidence[:, holders] @ values - blanks.need, holders, mates, values
        )
        noise = (-UNIT * heat * rng.gumbel(size=NOISE + len(blanks))).astype(np.int32)
        if not search(*start, noise, patience, min(left, MAX_RUN), stop.flag):
            holders = start.holders
            if paired:
                holders = np.append(mates[holders[:0:-1]], holders[1:])
            return Solved(blanks.filled(values[holders.argsort()]))
        left -= MAX_RUN
    return None


def _dealt_in_pairs(mates: Array, rng: np.random.Generator) -> Array:
    """Put the blanks in a random order in which mates are opposite."""
    luck = rng.permutation(len(mates))
    upper = rng.permutation(np.flatnonzero(luck > luck[mates]))
    return np.append(mates[upper[::-1]], upper)


def _start(vectors: Array, errors: Array, holders: Array, mates: Array, values: Array) -> Start:
    """Make the kernel's arrays. With mates it gets the upper half of the values and one more.

    What a blank gains its mate loses, so its vector is the difference of the two. The middle two
    values belong to mates, whose exchange would then count twice. So all else is doubled.
    """
    gaps = np.diff(values)
    if len(mates):
        middle = len(values) // 2 - 1
        vectors, errors, holders = vectors - vectors[:, mates], 2 * errors, holders[middle:]
        gaps = np.append(gaps[middle], 2 * gaps[middle + 1 :])
    # A line that repeats another, or mirrors it, would only weigh twice.
    rows = np.column_stack([vectors, errors])
    rows *= np.sign(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])[:, None]
    rows = np.array(list({row.tobytes(): row for row in rows}.values()))
    vectors, errors = rows[:, :-1], rows[:, -1]
    return Start(
        holders.astype(np.uint16),
        gaps.astype(np.int32),
        mates.astype(np.uint16),
        np.einsum("la,lb->ab", *[vectors.astype(np.int8)] * 2),
        (errors @ vectors).astype(np.int32),
        int(errors @ errors),
    )


METHOD = Method(name="tabu", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
