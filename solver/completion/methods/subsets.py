"""Picking one value for each blank, where there are more values than blanks or they may repeat.

A completion from the sample is a completion. That there is none proves nothing.
"""

from fractions import Fraction

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.numbers import Number
from frenicle.solver.completion.blanks import Blanks, blanks_of, coded
from frenicle.solver.completion.methods.beam import method as beam
from frenicle.solver.completion.methods.exchanges import method as exchanges
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn


def refusal(task: Task) -> str | None:
    return None if task.is_selection else "it only chooses values whose total the lines settle"


def budget(task: Task, this_round: Round) -> float:
    return 0 if task.is_small else this_round.effort


def attempt(task: Task, turn: Turn) -> Solved | None:
    blanks = _sample(task, exchanges.Settler(10**5 + 30 * task.count, turn.rng, turn.stop))
    if blanks is None:
        return None
    thin = task.thickness < exchanges.AMPLE_THICKNESS
    if not beam.blanks_refusal(blanks) and (thin or not blanks.crossed):
        return beam.arrange(blanks, None, turn)
    effort = turn.effort + exchanges.EFFORT_A_BLANK * task.count
    return exchanges.arrange(blanks, turn._replace(effort=effort))


def _sample(task: Task, settler: exchanges.Settler) -> Blanks | None:
    """Give the blanks a sample of the values with the right total. An unknown sum is guessed."""
    problem, spare, sums, rng = task.problem, task.spare(), dict(task.sums), settler.rng
    assert problem.plain_cover
    (rule, groups), grid = problem.plain_cover, problem.clues
    count, given = int((~grid.given).sum()), sum(grid.numbers[grid.given].tolist())
    scale, codes = coded(spare)
    if rule.which not in sums:
        size = problem.cells / groups
        mean: Number = scale.number(int(codes[min(len(codes) // 2, count)]))
        if grid.given.sum() > 2 * size:
            mean = Fraction(given, int(grid.given.sum()))
        code = round(size * scale.code(mean) + Fraction(rng.normal(0, float(size) ** 0.5)))
        sums[rule.which] = rule.implied_sum(size * scale.offset + code * scale.step)
    left = groups * (rule.target(sums) or 0) - given
    total = (left - count * scale.offset) / scale.step
    if total % 1 or not 0 <= total <= count * int(codes[-1]) < 2**50:
        return None
    # Values near the mean keep the gaps small, but the lines' own needs must be within reach.
    reach = count * rng.choice([1, 2, 8, 64])
    if grid.given.any():
        clues = grid.numbers[grid.given]
        reach += np.searchsorted(spare, clues.max()) - np.searchsorted(spare, clues.min())
    middle = int(np.searchsorted(codes, int(total) // count))
    reach = min(reach, 4 * count + 2 * min(middle, len(codes) - middle))
    near = np.arange(max(0, middle - reach), min(len(codes), middle + reach))
    if problem.repeats or len(near) > 2 * count:
        near = np.sort(rng.choice(near, 2 * count, replace=problem.repeats))
    holders = rng.permutation(np.arange(len(near), dtype=np.int32))
    lines = np.where(np.arange(len(near)) < count, 0, -1).astype(np.int32)
    offered, need = codes[near].astype(np.int64), np.array([int(total)])
    if len(near) < count or not settler(offered, holders, lines, need):
        return None
    return blanks_of(problem, grid, sums, spare[near[holders < count]])


METHOD = Method(name="subsets", attempt=attempt, kinds=(Total,), refusal=refusal, budget=budget)
