"""Strategies that ask the methods of completion for a solution of a given cost, or less."""

from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import MAX_TRIVIAL_BLANKS
from frenicle.solver.completion.turns import FIRST_EFFORT, MAX_DOUBLINGS
from frenicle.solver.optimisation.search import Search
from frenicle.solver.optimisation.walking import has_few_sums_to_walk
from frenicle.solver.presolve.proofs import Impossible

TRIED_IN_TURN = 300
"""A known sum leaves few values in play, and the least is seldom far from its bound."""
SUM_SHARE = 100
"""So the try of one sum has this many times the round's patience."""
FEW_TRIES = 3


def begin(search: Search, patience: float) -> None:
    """Look for any solution, if there is none in hand."""
    found = search.tried(search.problem, patience) if search.record.best is None else None
    if isinstance(found, Impossible):
        search.exhausted()


def climb(search: Search, patience: float) -> None:
    """Try the costs in turn from the bound up. The first that has a solution is the least."""
    cost, record, tries = search.cost, search.record, FEW_TRIES
    if has_few_sums_to_walk(search) and search.blanks > MAX_TRIVIAL_BLANKS:
        tries = 0 if patience == FIRST_EFFORT else FEW_TRIES
    elif cost.follows_sum:
        tries, patience = TRIED_IN_TURN, SUM_SHARE * patience
    elif search.listed is None and cost.linear is None:
        return _leap(search, patience)
    elif search.listed is None:
        tries = TRIED_IN_TURN
    elif search.is_small and patience == FIRST_EFFORT:
        return  # CP-SAT or a walk mostly settles it
    for _ in range(tries):
        if (bound := record.bound) is None or record.is_optimal:
            return
        if not isinstance(search.tried(cost.at_bound(bound), patience), Impossible):
            return
        search.rule_out(bound)


def _leap(search: Search, patience: float) -> None:
    """Allow ever more above the bound, since a cap on the cost may be a cap on endless values."""
    record, scale = search.record, search.cost.scale
    assert scale is not None
    for doublings in range(MAX_DOUBLINGS):
        assert record.bound is not None
        most = scale.number(int(scale.code(record.bound)) + 2**doublings - 1)
        if not record.is_beaten_by(most):
            return
        if not isinstance(search.tried(search.cost.at_most(most), patience), Impossible):
            return
        search.rule_out(most)


def bisect(search: Search, patience: float) -> None:
    """Halve the gap between the bound and the best. After an undecided try, ask for less."""
    record, scale = search.record, search.cost.scale
    begin(search, patience)
    if record.cost is None or record.bound is None or scale is None:
        return
    low, undecided, is_proving = int(scale.code(record.bound)), 0, False
    while low < (high := int(scale.code(record.cost))) and undecided < FEW_TRIES:
        # Once a try is undecided, a small step from the best is the likeliest to succeed.
        # After a proof, the best so far may well be the best, which one more proof would show.
        middle = high - 1 if is_proving else high - 1 - (high - 1 - low) // (2 * 4**undecided)
        found = search.tried(search.cost.at_most(scale.number(middle)), patience)
        if is_proving := isinstance(found, Impossible):
            search.rule_out(scale.number(middle))
        elif found is None:
            undecided += 1
        if not isinstance(found, Solved):
            low = middle + 1
