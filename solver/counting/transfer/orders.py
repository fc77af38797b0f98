"""Orders in which to fill the cells, so that few totals are open at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import accumulate

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.solver.counting.transfer.by_cell import walk_by_cell
from frenicle.solver.counting.transfer.demands import ZERO, Demand, Posed
from frenicle.solver.counting.transfer.layers import Walk

MAX_COMPARED = 1500
"""With more variables than this, only the order that keeps fewest totals open is planned."""
LONG_WALK = 1e8
MAX_RACED_STATES = 30_000


def shortest_walk(posed: Posed, sum_code: int, values: int) -> tuple[Walk, list[int]]:
    """Return the walk that seems shortest at this sum and so many values, and its order.

    The bounds on the states can be out by a factor of a hundred either way. So if the walk is a
    long one, the orders race on a miniature of the problem, with three values and small totals.
    """
    demands = [each.at_sum(sum_code) for each in posed.demands]
    walks = [(walk_by_cell(posed, demands, order, values), order) for order in likely_orders(posed)]
    walks.sort(key=lambda both: both[0].steps)
    best, fewest = walks[0], MAX_RACED_STATES
    if len(walks) == 1 or best[0].steps < LONG_WALK:
        return best
    small = [_shrunk(posed, each) for each in demands]
    for walk, order in walks:
        if walk.steps < 100 * walks[0][0].steps:
            states = _states_in(walk_by_cell(posed, small, order, min(values, 3)), fewest)
            if 0 < states < fewest:
                best, fewest = (walk, order), states
    return best


def _shrunk(posed: Posed, demand: Demand) -> Demand:
    """Lower an equation's target to twice the least step that all its terms can make up."""
    steps = [posed.added(weights)[1] - posed.added(weights)[0] for weights in demand.terms.values()]
    if demand.allowed != ZERO or min(steps, default=0) <= 0:
        return demand
    least = sum(posed.added(weights)[0] for weights in demand.terms.values())
    return replace(demand, constant=max(demand.constant, -least - 2 * min(steps)))


def _states_in(walk: Walk, most: int) -> int:
    """Count the states of all a walk's layers, but stop once they are more than `most`."""
    states, count = walk.start, 0
    for k in range(len(walk.sizes)):
        heed_stop()
        if (count := count + len(states := walk.layer(k).advance(states))) > most:
            break
    return count


def likely_orders(posed: Posed) -> list[list[int]]:
    """Return the orders of the variables that are worth planning, to see which is best."""
    variables, found = np.array(posed.variables, dtype=int), [_greedy(posed)]
    for keys in _sweeps(posed):
        found.append(variables[np.lexsort([key[variables] for key in reversed(keys)])].tolist())
    widths = {tuple(order): _width(posed.demands, order) for order in found}
    ranked = sorted(widths, key=widths.__getitem__)
    near = [list(order) for order in ranked if widths[order] <= 1.4 * widths[ranked[0]] + 1]
    return near[: 1 if len(variables) > MAX_COMPARED else None]


def _sweeps(posed: Posed) -> Iterator[tuple[Array, ...]]:
    """Yield keys by which to sort the cells: by rows or columns, straight or from both ends in."""
    problem = posed.system.problem
    cells = np.arange(problem.cells)
    yield (cells,)
    if problem.is_grid:
        row, column = np.divmod(cells, problem.shape[1])
        inward = [
            np.minimum(at, side - 1 - at)
            for at, side in zip((row, column), problem.shape, strict=True)
        ]
        yield column, row
        yield inward[0], row, column
        yield inward[1], column, row
        yield inward[0], row, inward[1], column
        yield inward[0], inward[1], row, column
        yield np.minimum(row, column), np.maximum(row, column), row


def _greedy(posed: Posed) -> list[int]:
    """Finish next the open total that has fewest cells to go."""
    left = [set(demand.terms) for demand in posed.demands]
    holders = defaultdict(list)
    for number, variables in enumerate(left):
        for variable in variables:
            holders[variable].append(number)
    waiting = sorted((1, len(variables), number) for number, variables in enumerate(left))
    order: list[int] = []
    while waiting:
        for variable in sorted(left[heappop(waiting)[2]], key=lambda v: (-len(holders[v]), v)):
            order.append(variable)
            for number in holders[variable]:
                left[number].remove(variable)
                heappush(waiting, (0, len(left[number]), number))
    return order + [variable for variable in posed.variables if variable not in holders]


def _width(demands: Sequence[Demand], order: Sequence[int]) -> int:
    """Return the greatest number of totals that are open at once."""
    place, changes = {variable: k for k, variable in enumerate(order)}, [0] * (len(order) + 1)
    for demand in demands:
        if places := [place[variable] for variable in demand.terms]:
            changes[min(places)] += 1
            changes[max(places)] -= 1
    return max(accumulate(changes))
