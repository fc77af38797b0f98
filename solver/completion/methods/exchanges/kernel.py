"""A local search that exchanges values between items until every line has its total.

Each step picks a line that is off, one of its items, and a partner from the same pool: the one
whose value would best mend the line, or one with a value nearby. The exchange is kept by the
Metropolis rule, with the cost of a line that is off by e being log(|e| + blur) + (e / tolerance)².

The first term counts the digits still to be put right. It draws errors together until they cancel,
and one temperature serves for all sizes. Left alone it would also gather them into a few that are
too large to move. The second term breaks those up, as the tolerance and the blur are slowly
lowered: the lines are put right from the leading digits down.
"""

from typing import Any

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.helpers import below, nearest, random_bits, rough_log, tolerated

HOT, COLD, GENTLE = 0.7, 0.32, 0.2


@helper
def _change(error: int, by: int, blur: float, stiffness: float) -> Any:
    before, after = abs(error), abs(error + by)
    return (
        rough_log(after + blur)
        - rough_log(before + blur)
        + stiffness * (after + before) * (after - before)
    )


@helper
def _note(line: int, errors: Array, off: Array, place: Array, count: int) -> int:
    """Keep off[:count] the list of the lines that are off. Returns the new count."""
    if errors[line] and place[line] < 0:
        off[count] = line
        place[line] = count
        return count + 1
    if not errors[line] and place[line] >= 0:
        last = off[count - 1]
        off[place[line]], place[last] = last, place[line]
        place[line] = -1
        return count - 1
    return count


@kernel
def settle(
    values: Array,
    holders: Array,
    pools: Array,
    starts: Array,
    lines: Array,
    need: Array,
    span: float,
    gentle: bool,
    steps: int,
    state: Array,
    flag: Array,
) -> bool:
    """Whether every line got its `need` within `steps`. `holders` is changed in place.

    Item holders[i] has values[i]. Pool p owns the places starts[p] to starts[p + 1] - 1, where the
    values rise; `pools` gives each item's pool and `lines` its lines, padded with -1. `span`
    is the width of the values' range. A `gentle` search starts cold and is slow to part
    neighbouring values that share a line.
    """
    items, count = len(values), len(need)
    slots, errors, ends = np.empty(items, np.int32), need.copy(), np.zeros(count + 2, np.int64)
    for at in range(items):
        slots[holders[at]] = at
        for j in range(lines.shape[1]):
            line = lines[holders[at], j]
            if line >= 0:
                errors[line] -= values[at]
                ends[line + 2] += 1
    for line in range(count):
        ends[line + 2] += ends[line + 1]
    members = np.empty(ends[count + 1], np.int32)
    for item in range(items):
        for j in range(lines.shape[1]):
            line = lines[item, j]
            if line >= 0:
                members[ends[line + 1]] = item
                ends[line + 1] += 1
    off, place, wrong = np.zeros(count, np.int64), np.zeros(count, np.int64), 0
    for line in range(count):
        place[line] = -1
        wrong = _note(line, errors, off, place, wrong)
        if errors[line] and ends[line] == ends[line + 1]:
            return False
    blur = stiffness = heat = 0.0
    for step in range(steps):
        if not wrong or flag[0]:
            break
        if not step & 255:
            scale = span * (2 / span) ** min(1.0, 1.15 * step / steps)
            stiffness = max(scale, 5 * span / items) ** -2
            blur = 0.5 if gentle else 0.5 + scale / 20
            heat = GENTLE if gentle else HOT + (COLD - HOT) * step / steps
        pick, kind, luck = random_bits(state), random_bits(state), random_bits(state)
        line = off[below(pick, wrong)]
        one = members[ends[line] + below(pick >> 31, ends[line + 1] - ends[line])]
        mine, low, high = int(slots[one]), starts[pools[one]], starts[pools[one] + 1]
        if kind & 3 == 0 or (kind & 3 == 1 and high - low > 16):
            theirs = nearest(values, low, high, values[mine] + errors[line])
        elif kind & 28 == 0:
            theirs = low + below(kind >> 31, high - low)
        else:
            hop = 1 + below(kind >> 31, min(high - low - 1, 1 << (kind >> 5 & 3)))
            theirs = mine + hop if kind & 128 else mine - hop
        if theirs < low or theirs >= high or theirs == mine:
            continue
        other, gain, cost = holders[theirs], values[theirs] - values[mine], 0.0
        for j in range(lines.shape[1]):
            line = lines[one, j]
            if line >= 0 and not _on(lines, other, line):
                cost += _change(errors[line], -gain, blur, stiffness)
            line = lines[other, j]
            if line >= 0 and not _on(lines, one, line):
                cost += _change(errors[line], gain, blur, stiffness)
        if gentle:
            cost += _parted(holders, lines, mine, theirs)
        if cost > tolerated(luck, heat):
            continue
        for j in range(lines.shape[1]):
            line = lines[one, j]
            if line >= 0:
                errors[line] -= gain
                wrong = _note(line, errors, off, place, wrong)
            line = lines[other, j]
            if line >= 0:
                errors[line] += gain
                wrong = _note(line, errors, off, place, wrong)
        holders[mine], holders[theirs], slots[one], slots[other] = other, one, theirs, mine
    return not wrong


@helper
def _on(lines: Array, item: int, line: int) -> bool:
    found = False
    for j in range(lines.shape[1]):
        found |= lines[item, j] == line
    return found


@helper
def _parted(holders: Array, lines: Array, one: int, other: int) -> int:
    """How many fewer neighbouring values share a line once two places trade holders."""
    first, second, parted = lines[holders[one], 0], lines[holders[other], 0], 0
    for step in (-1, 1):
        if 0 <= one + step < len(holders) and one + step != other:
            beside = lines[holders[one + step], 0]
            parted += (beside == first) - (beside == second)
        if 0 <= other + step < len(holders) and other + step != one:
            beside = lines[holders[other + step], 0]
            parted += (beside == second) - (beside == first)
    return parted
