"""The order in which the tree searches and the beam take the blanks.

They finish one line after another. A line with one blank left always comes next, since that blank
is forced.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from frenicle.models.numbers import Array

MAX_SLOPE = 2**10


@dataclass(frozen=True)
class Schedule:
    """The blanks in their `order`. The other arrays speak of places in that order."""

    order: Array
    levels: Array
    forcing: Array
    slopes: Array


def schedule(
    lines: Array, sizes: Array, rng: np.random.Generator, whim: float = 0.1
) -> Schedule | None:
    """Order the blanks so that the line with the fewest is always finished next.

    Wrong choices then show early. Ties are broken at random, and with a large `whim` near ties too.
    """
    luck = 1 + whim * rng.random(len(sizes))
    return _schedule(lines, sizes, lambda line, left: float(luck[line] / max(left, 1) ** 8))


def following(lines: Array, sizes: Array, ranks: Array) -> Schedule | None:
    """Order the blanks so that the line with the highest rank is always finished next."""
    # Each line outweighs all those below it, as far as the range of a float allows.
    hastes = 2.0 ** ((ranks - len(ranks)) * min(1, 1000 / len(ranks)))
    return _schedule(lines, sizes, lambda line, left: float(hastes[line]))


def _schedule(lines: Array, sizes: Array, haste: Callable[[int, int], float]) -> Schedule | None:
    """Order the blanks by their lines' haste, unless forced values could then overflow a kernel."""
    through = [[line for line in row if line >= 0] for row in lines.tolist()]
    left, across = sizes.tolist(), np.ascontiguousarray(lines.T)

    def urgency(line: int) -> float:
        return 1e3 if left[line] == 1 else haste(line, left[line])

    # The padding in `lines`, -1, picks the last urgency, which stays 0.
    urgencies = np.array([*map(urgency, range(len(sizes))), 0.0])
    waiting = np.zeros(len(lines))
    order: list[int] = []
    levels, forcing, slopes = [], [], []
    tilt: dict[int, int] = {}
    for _ in through:
        blank = int((urgencies[across].sum(axis=0) + waiting).argmax())
        by = next((line for line in through[blank] if left[line] == 1 and order), -1)
        if by < 0:
            levels.append(len(order))
            tilt.clear()
        order.append(blank)
        forcing.append(by)
        slopes.append(1 if by < 0 else tilt.get(by, 0))
        if abs(slopes[-1]) > MAX_SLOPE:
            return None
        waiting[blank] = -np.inf
        for line in through[blank]:
            tilt[line] = tilt.get(line, 0) - slopes[-1]
            left[line] -= 1
            urgencies[line] = urgency(line)
    return Schedule(*map(np.array, (order, [*levels, len(order)], forcing, slopes)))


def narrowest(
    lines: Array, sizes: Array, values: Array, tries: int, rng: np.random.Generator
) -> Schedule | None:
    """Make several schedules, and choose the one that should give the fewest nodes to search."""
    left = len(values) - np.arange(len(lines))

    def nodes(plan: Schedule) -> float:
        # A free cell branches on every value left. A forced one must hit one of them.
        growth = np.log(left / np.where(plan.forcing < 0, 1, 2 * values[-1] + 2)).cumsum()
        return float(np.logaddexp.reduce(growth[plan.levels[:-1]]))

    plans = (schedule(lines, sizes, rng, 20.0 if k % 2 else 0.1) for k in range(tries))
    return min(filter(None, plans), key=nodes, default=None)
