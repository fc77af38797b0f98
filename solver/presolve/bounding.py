"""Cutting the values down to finitely many, without losing a solution."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.linear import remainders
from frenicle.models.numbers import Number
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import MAX_RUN, Domain, Pool, Values, is_sparse
from frenicle.solver.presolve.caps import capped
from frenicle.solver.presolve.deduction import Deduced, deduce, unused
from frenicle.solver.presolve.factors import possible_factors
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import space_of
from frenicle.solver.runtime.stop import Stop


def finite(problem: Problem, stop: Stop) -> Problem:
    """The problem with a list of values that holds all its solutions.

    Raises InputError if the values are endless and nothing bounds the solutions.
    """
    domain = problem.values
    if isinstance(domain, Pool):
        return problem
    # Stored checkpoints are tied to the list that the totals alone make.
    deduced = deduce(problem, stop, weights=False)
    if isinstance(deduced, Impossible):
        return padded(problem, [])
    if listed := factored(problem):
        return listed
    rising = domain.least is not None
    top = ceiling(problem, deduced) if rising else None
    if top is None:
        space = space_of(problem, stop)
        if isinstance(space, Impossible):
            return padded(problem, [])
        if not len(space.lattice.basis):
            return padded(problem, space.grid(space.lattice.origin).ravel().tolist())
        if rising and problem.sum is None and space.sum is not None:
            return replace(finite(replace(problem, sum=space.sum), stop), sum=None)
        if rising:
            from frenicle.solver.presolve.cone import cone_of, settle_bounded

            cone = cone_of(space, stop)
            if not cone.ray.any():
                top = max(cone.ceilings.values())
            elif settle_bounded(space, cone, None, stop) is None:
                return padded(problem, [])
    if top is None:
        advice = "use positive values, or list them"
        if rising:
            wanted = "sum" if problem.sum is None and problem.has_sum else "bound"
            if problem.sum is None and problem.is_multiplicative:
                wanted += ", which here is the product"
            advice = f"give a {wanted}, or list the values"
        raise InputError(f"there may be infinitely many solutions ({problem}): {advice}")
    return up_to(problem, deduced, top)


def factored(problem: Problem) -> Problem | None:
    """The problem on the divisors of its products, if those hold every blank."""
    factors = possible_factors(problem)
    return None if factors is None else padded(problem, factors)


def finite_over(problem: Problem, sums: Pool, stop: Stop) -> Problem:
    """Return the problem with a list of values that holds its solutions with any of these sums."""
    if isinstance(problem.values, Pool):
        return problem
    if (top := ceiling_at(problem, sums.items[-1])) is not None:
        return up_to(problem, Deduced(problem.clues, {}), top)
    values: set[Number] = set()
    for total in sums.items:
        heed_stop()
        pool = finite(replace(problem, sum=total), stop).values
        assert isinstance(pool, Pool)
        values.update(pool.items)
    return replace(problem, values=as_values(values))


def at_most(values: Values, bound: Number) -> Sequence[Number]:
    """The values up to a bound."""
    if isinstance(values, Pool):
        return values.items[: bisect_right(values.items, bound)]
    if values.least is None:
        raise InputError(f"the {values} have no least value: bound positive or nonnegative ones")
    top = math.floor(bound)
    return values.between(1, top) if values.is_sparse else range(values.least, top + 1)


def up_to(problem: Problem, deduced: Deduced, top: int) -> Problem:
    """The problem with its rising values cut off at `top`, clues aside."""
    assert isinstance(problem.values, Domain)
    known, floor = deduced.grid.numbers[deduced.grid.given].tolist(), problem.values.floor
    if problem.values.is_sparse:
        listed = padded(problem, [*known, *problem.values.between(1, top)])
    elif top > MAX_RUN:
        raise InputError(f"the values could reach {top:,}, and the limit is {MAX_RUN:,}")
    elif max(known, default=0) <= max(top, problem.cells) + 10**4:
        enough = floor if problem.repeats else floor + problem.cells - 1
        listed = replace(problem, values=Pool(range(floor, max(top, enough, *known) + 1)))
    else:
        listed = padded(problem, [*known, *range(floor, top + 1)])
    return trimmed(listed, deduced)


def ceiling(problem: Problem, deduced: Deduced) -> int | None:
    """For rising values, a bound on every blank from the groups whose totals are known."""
    assert isinstance(problem.values, Domain)
    grid = deduced.grid
    bounds = np.full((~grid.given).sum() + 1, math.inf, dtype=object)  # the last is for no blank
    for rule in remainders(problem, grid, deduced.sums):
        if not rule.share:
            others = (rule.blanks >= 0).sum(axis=-1).astype(object) - 1
            least = others * problem.values.floor + problem.distinct * others * (others - 1) // 2
            np.minimum.at(bounds, rule.blanks, (rule.needs // 1 - least)[:, None])
    if problem.statements:
        blanks = np.flatnonzero(~grid.given).tolist()
        bounds[:-1] = capped(problem, grid.entries(), dict(zip(blanks, bounds, strict=False)))
    top = max(bounds[:-1], default=0)
    return None if top == math.inf else max(int(top), 0)


def ceiling_at(problem: Problem, most: Number) -> int | None:
    """Bound every blank in the solutions whose sum is no more than this, if the totals tell."""
    rising = isinstance(problem.values, Domain) and problem.values.least is not None
    if not rising or any(rule.multiple < 0 for rule in problem.totals):
        return None
    return ceiling(problem, Deduced(problem.clues, {0: most}))


def trimmed(problem: Problem, deduced: Deduced) -> Problem:
    """The problem without values that no solution can use, where there are values to spare."""
    pool, grid = problem.values, deduced.grid
    assert isinstance(pool, Pool)
    if problem.repeats or len(pool) == problem.cells or grid.full or len(pool) > 10**6:
        return problem
    known, spare = grid.numbers[grid.given].tolist(), unused(pool, grid).tolist()
    blanks = problem.cells - len(known)
    if (stranger := odd_one_out(problem)) in spare:
        spare.remove(stranger)
    if (cover := problem.plain_cover) and cover[0].which in deduced.sums:
        rule, groups = cover
        total = groups * (rule.target(deduced.sums) or 0)
        top = total - sum(known) - sum(spare[: blanks - 1])
        spare = spare[:blanks] + [value for value in spare[blanks:] if value <= top]
    if len(known) + len(spare) == len(pool):
        return problem
    return replace(problem, values=as_values(known + spare))


def odd_one_out(problem: Problem) -> Number | None:
    """A value that leaves another remainder than all the rest do, as 2 does among the primes.

    Where groups of one size cover the cells, a group that holds it cannot match the others.
    """
    values, cover = problem.values, problem.plain_cover
    if not problem.distinct or not cover or cover[1] <= 1:
        return None
    if isinstance(values, Domain):
        return 2 if values is Domain.PRIMES else None
    items = values.items
    if isinstance(items, range) or len(items) < 3 or any(v.denominator > 1 for v in items):
        return None
    for stranger in items[:2]:
        step = math.gcd(*(int(value - items[2]) for value in items if value != stranger))
        if step and (stranger - items[2]) % step:
            return stranger
    return None


def padded(problem: Problem, values: list[Number]) -> Problem:
    """The problem with these values, its clues, and enough more of its own to fill the grid."""
    listed = {*values, *problem.clues.entries().values()}
    own = problem.values
    more = own.between(1, own.enough_for(problem.cells)) if is_sparse(own) else count(1)
    listed.update(islice((v for v in more if v not in listed), max(0, problem.cells - len(listed))))
    return replace(problem, values=as_values(listed))
