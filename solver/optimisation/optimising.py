"""Finding the best completion, and proving that it is the best.

A quick completion and a bound come first. Then the strategies take turns to close the gap, with
four times the patience in each round. Patience is counted in steps, so a search repeats.
"""

import itertools
import math
from contextlib import suppress
from dataclasses import replace

from frenicle.models.errors import InputError, LimitError
from frenicle.models.problem import Problem
from frenicle.models.trees import Node
from frenicle.models.values import is_sparse
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.completion.turns import FIRST_EFFORT, MAX_DOUBLINGS
from frenicle.solver.optimisation import branching, probing, products, walking
from frenicle.solver.optimisation.record import Record
from frenicle.solver.optimisation.relaxing import least_of
from frenicle.solver.optimisation.search import NoSolutionError, Search
from frenicle.solver.optimisation.unbounded import falls_for_ever
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop

STRATEGIES = [
    probing.climb,
    walking.walk_sums,
    branching.branch,
    walking.walk_all,
    probing.bisect,
]
LAST_UNLISTED_ROUND = 1
"""With no time limit, the search ends after this round if nothing bounds the values by then."""
PROVING_PATIENCE = 1.0
"""For finding the one solution from which others go on for ever."""


def optimise(problem: Problem, record: Record, stop: Stop, options: Options) -> Outcome:
    """Find a completion that is proved best, or prove that there is no completion.

    Raises LimitError if it is stopped, and the record then holds what is known. Raises InputError
    if endless values leave no best, or no bound by which to find one.
    """
    # With no patience only deduction and algebra are tried, and their proofs can name the rules.
    with suppress(LimitError):
        proof = solve(problem, stop, replace(options, patience=0, tidy=False))
        if isinstance(proof, Impossible):
            return proof
    stop.check()
    try:
        search = Search(problem, record, options, stop)
        # Among sparse values, a walk often finds the best before the methods would find any.
        if not (is_sparse(problem.values) and walking.has_few_sums_to_walk(search)):
            probing.begin(search, FIRST_EFFORT)
        _close_gap(search)
    except NoSolutionError:
        return Impossible()
    assert record.best is not None and record.is_optimal
    return Solved(record.best[1])


def _close_gap(search: Search) -> None:
    cost, record = search.cost, search.record
    if products.seeks_least_product(search):
        return products.try_products(search)
    # A programme for each part of a tree is worth its time only if nothing else gives a bound.
    mixing = search.is_endless or not isinstance(cost.in_cells, Node)
    bound = least_of(cost.in_cells, search.problem, mixing)
    if bound is None and (listed := search.listed) is not None:
        bound = least_of(cost.in_cells, listed, mixing=False)
    if bound is None:
        raise _without_bound(search)
    search.prove(bound)
    if cost.scale is None and not record.is_optimal:
        return _among_fractions(search)
    if search.options.engine == "cpsat" and not record.is_optimal and search.listed is not None:
        branching.minimise(search, search.listed, math.inf)
    for number in itertools.count():
        for strategy in STRATEGIES:
            if record.is_optimal:
                return
            search.stop.check()
            strategy(search, FIRST_EFFORT * 2 ** min(2 * number, MAX_DOUBLINGS))
        is_unlisted = not record.is_optimal and record.best is not None and search.listed is None
        is_open_ended = search.stop.remaining == math.inf and not cost.follows_sum
        if number >= LAST_UNLISTED_ROUND and is_unlisted and is_open_ended:
            raise LimitError("the values are endless, and no proof was found: list some")


def _without_bound(search: Search) -> InputError:
    objective, values, linear = search.record.objective, search.problem.values, search.cost.linear
    side, way = ("upper", "high") if objective.maximises else ("lower", "low")
    falls = linear is not None and falls_for_ever(linear, search.problem, search.stop)
    if falls:
        probing.begin(search, PROVING_PATIENCE)
    if falls and search.record.best is not None:
        return InputError(
            f"there is no best, since {objective.name} has no {side} bound: with the values "
            f"{values} it can be as {way} as you like. Bound it by a rule, or list the values"
        )
    return InputError(
        f"no {side} bound on {objective.name} could be proved, so there may be no best: "
        "bound it by a rule, or list the values"
    )


def _among_fractions(search: Search) -> None:
    """Try the bound itself. There is no next fraction to go on to."""
    record, objective = search.record, search.record.objective
    assert record.bound is not None
    if (found := search.tried(search.cost.at_bound(record.bound), math.inf)) is None:
        raise LimitError("the search gave up")
    if isinstance(found, Impossible):
        side, best = ("under", "greatest") if objective.maximises else ("over", "least")
        raise InputError(
            f"{objective.name} must be {side} {objective.value(record.bound)}, and among fractions "
            f"there need be no {best} one: try integers, or list the values"
        )
