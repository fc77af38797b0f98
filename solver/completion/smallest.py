"""The completion with the least sum.

The sums are tried in turn from a lower bound. A known sum leaves few values in play, and the answer
is seldom far off. If it is, CP-SAT minimises.
"""

import itertools
import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

from frenicle.models.checking.arithmetic import reported_sum, totals
from frenicle.models.constraints import Comparison, Total
from frenicle.models.errors import InputError, LimitError
from frenicle.models.lowering.scale import Scale
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Number, simplest
from frenicle.models.polynomials import Polynomial, S
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.completion.methods import sat
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.presolve import bounding
from frenicle.solver.presolve.deduction import Deduced, deduce, unused
from frenicle.solver.presolve.factors import divisors, known_product, least_of_their_kinds
from frenicle.solver.presolve.least_sum import lower_bound
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.presolve.space import MAX_BLANKS, space_of
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

TRIED_IN_TURN = 300


def smallest(problem: Problem, stop: Stop, options: Options) -> Outcome:
    rule = problem.sum_rule
    if problem.sum is not None:
        raise InputError("ask for a given sum or for the smallest, not for both")
    if not problem.has_sum:
        raise InputError(f"there is no sum to make small in {problem}")
    values, meaning = problem.values, problem.sum_expression
    assert meaning is not None
    plain = rule is not None and rule.power == 1 and rule.multiple > 0
    if isinstance(values, Domain) and meaning.degree == 1 and (not plain or values.least is None):
        with suppress(InputError):  # the rules may leave finitely many completions
            return _least_expression(problem, stop, options)
        return _from_lower_bound(problem, stop, options)
    if rule is None or not plain:
        return _least_expression(problem, stop, options)
    deduced = deduce(problem, stop)
    if isinstance(deduced, Impossible):
        return deduced
    if 0 in deduced.sums:
        return solve(problem, stop, options)
    if isinstance(values, Domain) and (~problem.clues.given).sum() <= MAX_BLANKS:
        space = space_of(problem, stop)
        if isinstance(space, Impossible) or space.sum is not None:
            return solve(problem, stop, options)
    scale, least = _least_total(problem, deduced, rule)
    for code in range(least, least + TRIED_IN_TURN):
        found = _at(problem, rule.implied_sum(scale.number(code)), stop, options)
        if isinstance(found, Solved):
            return found
    if isinstance(values, Domain):
        # With no completion at all, minimising over ever more values would not end.
        with suppress(LimitError):
            if isinstance(some := solve(problem, stop, Options(patience=0)), Impossible):
                return some
    return _minimised(problem, deduced, rule, math.ceil(scale.number(least)), stop)


def _at(problem: Problem, total: Number, stop: Stop, options: Options) -> Outcome:
    """Try one sum, when every lower one has been ruled out."""
    try:
        return solve(replace(problem, sum=total), stop, options)
    except LimitError:
        raise LimitError(f"no sum below {total} is possible, and {total} is undecided") from None


def _from_lower_bound(problem: Problem, stop: Stop, options: Options) -> Outcome:
    """For endless values and any linear S: try the sums that the equations allow, in turn."""
    some, space = solve(problem, stop, options), space_of(problem, stop)
    if isinstance(some, Impossible) or isinstance(space, Impossible) or space.sum is not None:
        return some
    values, least = problem.values, lower_bound(problem)
    if least is None:
        if problem.leftover or values not in (Domain.INTEGERS, Domain.RATIONALS):
            raise InputError(
                "the linear rules set no lower bound on the sum: "
                "add a rule such as S >= 0, or list the values"
            )
        raise InputError(f"in the {values} the sum can be as low as you like: try positive values")
    if values is Domain.RATIONALS:
        if isinstance(found := _at(problem, least, stop, options), Solved):
            return found
        raise InputError(
            f"the sum must be over {least}, and among fractions there need be no least one: "
            "try integers, or list the values"
        )
    known, step = cast(tuple[Number, Number], space.sums)
    total = known - (known - least) // step * step
    while isinstance(found := _at(problem, simplest(total), stop, options), Impossible):
        total += step
    return found


def _least_expression(problem: Problem, stop: Stop, options: Options) -> Outcome:
    """Where S is no plain total: ask for a lower one until there is none."""
    if problem.is_multiplicative and problem.values is Domain.POSITIVE:
        if known_product(problem) is None:
            return _least_product(problem, stop, options)
        return solve(problem, stop, options)
    problem = bounding.finite(problem, stop)
    best = found = solve(problem, stop, options)
    while isinstance(found, Solved):
        best, total = found, Polynomial.number(reported_sum(problem, found.grid) or 0)
        lower = (*problem.constraints, Comparison((S, total), "<"))
        found = solve(replace(problem, constraints=lower), stop, options)
    return best


def _least_product(problem: Problem, stop: Stop, options: Options) -> Outcome:
    """Try the multiples of the clues in turn.

    Under equal products alone and with no clues, one prime is as good as another, so the least
    product uses the least primes, with exponents that never rise.
    """
    clues, meaning = problem.clues.entries(), problem.sum_expression
    assert meaning is not None
    lines = [
        rule.expressions[0].terms[0]
        for rule in problem.statements
        if isinstance(rule, Comparison) and rule.gives_sum and len(rule.expressions[0].terms) == 1
    ]
    if any(factor != 1 for _, factor in lines):
        raise InputError("a product with a number in it cannot be made least: list the values")
    with suppress(LimitError):
        if isinstance(some := solve(problem, stop, Options(patience=0)), Impossible):
            return some
    step = math.lcm(*(math.prod(int(clues.get(cell, 1)) for cell in cells) for cells, _ in lines))
    plain = not clues and len(lines) == len(problem.constraints)
    covered = len({cell for cells, _ in lines for cell in cells}) == problem.cells
    needed = problem.cells if covered and problem.distinct else 1
    for product in least_of_their_kinds() if plain else itertools.count(step, step):
        try:
            stop.check()
            if len(divisors(product)) < needed:
                continue
            if isinstance(found := solve(replace(problem, sum=product), stop, options), Solved):
                return found
        except LimitError:
            why = f"no product below {product} is possible, and {product} is undecided"
            raise LimitError(why) from None
    raise AssertionError


def _least_total(problem: Problem, deduced: Deduced, rule: Total) -> tuple[Scale, int]:
    """A scale that holds every total of the rule's groups, and a code below which none lies."""
    grid, pool = deduced.grid, problem.values
    if isinstance(pool, Domain):
        pool = bounding.up_to(problem, deduced, 40 * problem.cells).values
        scale = Scale(Fraction(0), Fraction(1))
    else:
        scale = Scale.fitting(pool.items[:2] if isinstance(pool.items, range) else pool.items)
    assert isinstance(pool, Pool)
    blanks, counts = int((~grid.given).sum()), rule.groups.add_up(~grid.given).tolist()
    lowest = [pool.items[0]] * blanks if problem.repeats else unused(pool, grid)[:blanks].tolist()
    ladder = [0, *itertools.accumulate(lowest)]
    least = max(
        t + ladder[k] for t, k in zip(totals(rule, grid.numbers).tolist(), counts, strict=True)
    )
    if (cover := problem.plain_cover) and cover[0] == rule:
        least = max(least, (sum(grid.numbers[grid.given].tolist()) + ladder[-1]) / cover[1])
    scale = Scale(scale.offset * rule.groups.size, scale.step)
    return scale, math.ceil(scale.code(least))


def _minimised(problem: Problem, deduced: Deduced, rule: Total, total: int, stop: Stop) -> Outcome:
    def least(listed: Problem) -> Outcome:
        return call(lambda own: sat.least_sum(System(listed), own), stop)

    if isinstance(problem.values, Pool):
        return least(bounding.trimmed(problem, deduced))
    while True:
        # The values are positive, so these hold every completion whose sum is `most` or less.
        total += total // 2 + TRIED_IN_TURN
        most = rule.implied_sum(total)
        top = bounding.ceiling(problem, replace(deduced, sums=deduced.sums | {0: most}))
        if top is None:
            raise InputError("a cell lies in no group that has the sum: list the values")
        found = least(bounding.up_to(problem, deduced, top))
        if isinstance(found, Solved) and (reported_sum(problem, found.grid) or 0) <= most:
            return found
