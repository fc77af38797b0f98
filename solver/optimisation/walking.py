"""Strategies that have a counting engine meet every solution, where that is quick."""

import math
from contextlib import suppress

import numpy as np

from frenicle.models.errors import InputError, LimitError
from frenicle.models.numbers import Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Pool
from frenicle.solver.counting.affording import search_within
from frenicle.solver.counting.breakdown import Valuing
from frenicle.solver.counting.request import Request
from frenicle.solver.optimisation.search import Search
from frenicle.solver.presolve.bounding import finite_over
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

MAX_FREEDOM = 12
"""With more free cells than this, a walk is not worth sizing up."""
SHARE = 200
"""A walk may seem to need this many seconds for each unit of the round's patience."""
CELL_SECONDS = 3e-8
"""For each cell of each solution that is looked at."""
MIN_SUMS, MAX_SUMS = 16, 10**5


def has_few_sums_to_walk(search: Search) -> bool:
    """Tell whether the cost follows a plain total, and a range of those may be worth a walk."""
    problem, cost, rule = search.problem, search.cost, search.problem.sum_rule
    if not cost.follows_sum or cost.scale is None or search.freedom > MAX_FREEDOM:
        return False
    is_plain = rule is not None and rule.power == 1 and problem.distinct
    return is_plain and (not search.is_endless or cost.at_sum(1) > cost.at_sum(0))


def walk_sums(search: Search, patience: float) -> None:
    """Walk one range of sums after another from the bound. Each doubles it, if that is quick."""
    cost, record, most = search.cost, search.record, MAX_SUMS
    if not has_few_sums_to_walk(search) or (scale := cost.scale) is None:
        return
    step = cost.sum_at(scale.step) - cost.sum_at(0)
    while record.bound is not None and not record.is_optimal and most >= MIN_SUMS:
        first = int(scale.code(record.bound))
        width = min(most, max(MIN_SUMS, abs(cost.sum_at(record.bound) // step)))
        if record.cost is not None:
            width = min(width, int(scale.code(record.cost)) - first)
        sums = as_values([cost.sum_at(scale.number(code)) for code in range(first, first + width)])
        assert isinstance(sums, Pool)
        if not _walked(search, search.problem, sums, patience):
            most = width // 2
            continue
        search.rule_out(scale.number(first + width - 1))
        if record.cost is None and not search.is_endless:
            return  # there may be no solution at all, which only the others can show


def walk_all(search: Search, patience: float) -> None:
    """Look at every solution."""
    listed = search.listed if search.freedom <= MAX_FREEDOM else None
    if listed is not None and _walked(search, listed, None, patience):
        search.exhausted()


def _walked(search: Search, problem: Problem, sums: Pool | None, patience: float) -> bool:
    """Offer the best of the solutions with these sums. Return whether all were looked at."""

    def walk(stop: Stop) -> bool:
        listed = problem if sums is None else finite_over(problem, sums, stop)
        request = Request(listed, "none", visiting=True, sums=sums)
        return _walk(search, request.restated, SHARE * patience, stop)

    with suppress(InputError):  # its values are too many, or too large
        return call(walk, search.stop)
    return False


def _walk(search: Search, request: Request, seconds: float, stop: Stop) -> bool:
    if (engine := search_within(request, seconds, stop)) is None:
        return False
    system, own, cells_left = request.system, Stop(parent=stop), seconds / CELL_SECONDS
    valuing = Valuing(search.cost.in_cells, system.coding)
    scale, costs_of = valuing.scale, valuing.of_squares

    def look(representatives: Array) -> None:
        nonlocal cells_left
        if request.sums and (best := search.record.cost) is not None:
            # All the squares of an orbit have one sum.
            is_better = costs_of(representatives) < math.ceil(scale.code(best))
            representatives = representatives[is_better]
        if not len(representatives):
            return
        for squares in filter(len, engine.solutions(representatives)):
            costs = costs_of(squares)
            if search.record.is_beaten_by(scale.number(costs.min())):
                search.offer(system.grids(squares[[np.argmin(costs)]])[0])
            cells_left -= squares.size
            if cells_left < 0 or search.record.is_optimal:
                own.set()
            if own:
                return

    with suppress(LimitError):
        for piece in range(engine.pieces):
            engine.representatives(piece, own, look)
        return not own
    stop.check()
    return False
