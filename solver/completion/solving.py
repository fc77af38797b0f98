"""One completion from any values, listed or endless, or a proof that there is none."""

import itertools
import math
import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constraints import KNOWN_KINDS, Among
from frenicle.models.constructions.catalogue import constructed
from frenicle.models.errors import InputError, LimitError
from frenicle.models.lowering.algebra import Lattice
from frenicle.models.lowering.restating import Restated, restated
from frenicle.models.numbers import Array
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.values import MAX_LISTED, Domain, Pool, is_sparse
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.search import find
from frenicle.solver.completion.task import Options
from frenicle.solver.completion.turns import FIRST_EFFORT
from frenicle.solver.presolve import bounding
from frenicle.solver.presolve.deduction import Deduced, deduce
from frenicle.solver.presolve.factors import divisors
from frenicle.solver.presolve.proofs import Impossible, Misfit
from frenicle.solver.presolve.space import MAX_BLANKS, Space, space_of
from frenicle.solver.runtime.stop import Stop

MAX_WINDOW = 20_000
"""Up to this many values are listed. Past it, positive integers are searched as a lattice."""


def solve(problem: Problem, stop: Stop, options: Options) -> Outcome:
    """Find a completion, or prove that there is none. As the referee, CP-SAT gets it as written."""
    found = Restated(problem) if options.engine == "cpsat" else restated(problem)
    if found.problem is problem and not found.broken:
        return _solve(problem, stop, options)
    # Only a proof from the rules as they were written can name them, and the clues it rests on.
    if isinstance(deduced := deduce(problem, stop), Impossible):
        return deduced
    outcome = Impossible() if found.broken else _solve(found.problem, stop, options)
    if isinstance(outcome, Impossible):
        return Impossible()
    if outcome.forced is None:
        return outcome
    pinned = found.problem.clues.given & ~problem.clues.given
    return replace(outcome, forced=outcome.forced | pinned)


def _solve(problem: Problem, stop: Stop, options: Options) -> Outcome:
    as_listed = problem.repeats or options.engine == "cpsat"
    if problem.uses_all_values or (as_listed and isinstance(problem.values, Pool)):
        return find(problem, stop, options)
    deduced = deduce(problem, stop)
    if isinstance(deduced, Impossible):
        return deduced
    stranger = bounding.odd_one_out(problem)
    if (holder := deduced.grid.given & (deduced.grid.numbers == stranger)).any():
        reason = Misfit(int(holder.argmax()), stranger or 0)
        return Impossible(reason, holder if (holder & problem.clues.given).any() else None)
    if isinstance(problem.values, Pool):
        if len(problem.values) > MAX_LISTED and (found := _unbounded(problem, stop, options)):
            return found
        return _among(bounding.trimmed(problem, deduced), stop, options)
    if listed := bounding.factored(problem):
        return _among(listed, stop, options)
    if problem.is_multiplicative and problem.cells > 16 and not problem.clues.given.any():
        built = (square for _, square in constructed(problem))
        if options.avoid is None and (square := min(built, key=np.max, default=None)) is not None:
            return Solved(square)
    return _endless(problem, deduced, stop, options)


def _unbounded(problem: Problem, stop: Stop, options: Options) -> Outcome | None:
    """A range that is too long to list may be a mere bound: try the integers without it."""
    items = problem.values.items if isinstance(problem.values, Pool) else ()
    if not isinstance(items, range) or len(items) <= 4 * problem.cells or problem.leftover:
        return None
    domain = Domain.POSITIVE if items[0] > 0 else Domain.INTEGERS
    found = solve(replace(problem, values=domain), stop, options)
    if isinstance(found, Impossible):
        return Impossible()
    return Solved(found.grid) if solves(problem, found.grid) else None


def _among(narrowed: Problem, stop: Stop, options: Options) -> Outcome:
    """Search values that were picked for these clues. A reason would hold for those alone."""
    found = find(narrowed, stop, options)
    return Impossible() if isinstance(found, Impossible) else found


def _endless(problem: Problem, deduced: Deduced, stop: Stop, options: Options) -> Outcome:
    domain, linear = problem.values, not problem.leftover
    rising = isinstance(domain, Domain) and domain.least is not None
    top = bounding.ceiling(problem, deduced) if rising else None
    if top is not None and (~problem.clues.given).sum() > MAX_BLANKS:
        return _among(bounding.up_to(problem, deduced, top), stop, options)
    space = space_of(problem, stop)
    if isinstance(space, Impossible):
        return space
    lattice: Lattice | None = space.lattice
    if not len(space.lattice.basis):
        grid, avoid = space.grid(space.lattice.origin), options.avoid
        shunned = avoid is not None and (avoid.numbers == grid)[avoid.given].all()
        return Solved(grid) if solves(problem, grid) and not shunned else Impossible()
    if rising and top is None and 0 not in deduced.sums and space.sum is not None:
        found = solve(replace(problem, sum=space.sum), stop, options)
        # A proof that was given the sum does not name the clues that fix it.
        return replace(found, clues=None) if isinstance(found, Impossible) else found
    ray = None
    if rising:
        listed = is_sparse(domain) or not linear
        if top is not None and (listed or top <= max(MAX_WINDOW, 100 * problem.cells)):
            return _among(bounding.up_to(problem, deduced, top), stop, options)
        # A completion among a few values saves the work of the proofs below.
        quick = options.tidy and (listed or top is not None)
        if quick and (plain := _plain_answer(space, deduced, stop, options)) is not None:
            return Solved(plain)
        from frenicle.solver.presolve.cone import cone_of, settle_bounded

        cone = cone_of(space, stop)
        if listed and not cone.ray.any():
            top = max(cone.ceilings.values())
            return _among(bounding.up_to(problem, deduced, top), stop, options)
        lattice, ray = settle_bounded(space, cone, options.avoid, stop), cone.ray
        if lattice and not linear and _bounded_part_fails(space, cone.ceilings, stop, options):
            return Impossible()
    if lattice is None:
        return Impossible()
    if is_sparse(domain) or not linear:
        return _in_windows(space, deduced, stop, options)
    if not len(lattice.basis):
        return Solved(space.grid(lattice.origin))
    plain = _plain_answer(space, deduced, stop, options) if options.tidy else None
    grid = _some_point(space, lattice, ray, options.seed, stop) if plain is None else plain
    return Solved(grid, space.forced, len(space.lattice.basis))


def _bounded_part_fails(
    space: Space, ceilings: dict[int, int], stop: Stop, options: Options
) -> bool:
    """Tell whether the rules that speak of bounded cells alone already have no solution."""
    problem = space.problem
    top = max(ceilings.values(), default=MAX_WINDOW) + problem.cells
    if top > MAX_WINDOW or is_sparse(problem.values) or not problem.has_only(KNOWN_KINDS):
        return False
    endless = {*np.delete(np.flatnonzero(~problem.clues.given), list(ceilings)).tolist()}
    if problem.sum is None:
        endless.add(SUM)
    totals = [r for r in problem.totals if endless.isdisjoint(r.groups.cells().ravel().tolist())]
    statements = [
        rule
        for rule in problem.statements
        if all(endless.isdisjoint(each.variables) for each in rule.expressions)
    ]
    if any(rule.which for rule in totals):
        return False
    # The other cells are now free, and there are values enough for them.
    listed = bounding.padded(problem, list(range(cast(Domain, problem.values).floor, top + 1)))
    with suppress(LimitError):
        part = replace(listed, constraints=(*totals, *statements))
        return isinstance(find(part, stop, Options(patience=min(options.patience, 1))), Impossible)
    return False


def _middle(space: Space) -> Fraction:
    """A value round which the cells are likely to lie."""
    problem, total = space.problem, space.sum
    if (rule := problem.sum_rule) and total is not None:
        return Fraction(rule.target({0: total}) or 0, rule.groups.size)
    clues = list(problem.clues.entries().values())
    return Fraction(sum(clues), len(clues)) if clues else Fraction(problem.cells + 1, 2)


def _window(space: Space, deduced: Deduced, stretch: int) -> Problem | None:
    """The problem with values near its clues. The narrowest is positive if the clues are."""
    problem, unit = space.problem, space.unit
    known = deduced.grid.numbers[deduced.grid.given].tolist()
    if problem.is_multiplicative and problem.values is Domain.POSITIVE:
        multiple = math.lcm(*map(int, known), 6 if problem.cells < 16 else 210) ** stretch
        with suppress(InputError):
            return bounding.padded(problem, list(divisors(multiple)))
        return None
    if problem.values is Domain.RATIONALS and problem.leftover:
        unit *= _finer(problem, stretch)
    middle = round(_middle(space) * unit)
    distances = (math.ceil(abs(value * unit - middle)) for value in known)
    reach = stretch * max([max(1, problem.cells // 2) * unit // space.unit, *distances])
    low, high = middle - reach, middle + reach
    if is_sparse(problem.values):
        top = problem.values.window(stretch, problem.cells, max([2 * middle, *known]))
        return None if top is None else bounding.up_to(problem, deduced, top)
    if problem.values is Domain.NONNEGATIVE:
        low, high = max(0, low), max(high, problem.cells)
    elif problem.values is Domain.POSITIVE or (stretch <= 2 and min(known, default=middle) > 0):
        low, high = max(1, low), max(high, problem.cells)
    if high - low > MAX_WINDOW or max(-low, high) > 10**15:
        return None
    return replace(
        problem, values=as_values({*known, *(Fraction(k, unit) for k in range(low, high + 1))})
    )


def _finer(problem: Problem, stretch: int) -> int:
    """Return the parts to cut a whole number into, for rules that only fractions can meet.

    Every other window keeps to the denominators that the rules hold. The rest grow ever finer.
    """
    numbers = [k for rule in problem.statements for each in rule.expressions for _, k in each.terms]
    numbers += [v for rule in problem.statements if isinstance(rule, Among) for v in rule.values]
    turn = stretch.bit_length() - 1
    own = math.lcm(*(number.denominator for number in numbers))
    return own * (math.lcm(*range(1, 3 + turn // 2)) if turn % 2 else 1)


def _plain_answer(space: Space, deduced: Deduced, stop: Stop, options: Options) -> Array | None:
    """Of infinitely many completions, one in small numbers, if that is quickly found."""
    for stretch in (1, 2, 4):
        if window := _window(space, deduced, stretch):
            try:
                found = find(window, stop, replace(options, patience=FIRST_EFFORT))
            except LimitError:
                continue
            if isinstance(found, Solved):
                return found.grid
    return None


def _in_windows(space: Space, deduced: Deduced, stop: Stop, options: Options) -> Solved:
    """Search ever more values, for ever longer. This cannot show that there is no completion."""
    for turn in itertools.count():
        patience, undecided = FIRST_EFFORT * 4**turn, False
        if patience > options.patience:
            break
        for stretch in (2**k for k in range(turn + 1)):
            if (window := _window(space, deduced, stretch)) is None:
                if not undecided:
                    raise LimitError(
                        "the values that were tried gave none: list some, or give a sum"
                    )
                break
            try:
                found = find(window, stop, replace(options, patience=patience))
            except LimitError:
                stop.check()
                undecided = True
            else:
                if isinstance(found, Solved):
                    return found
    raise LimitError("the search gave up")


def _some_point(
    space: Space, lattice: Lattice, ray: Array | None, seed: int | None, stop: Stop
) -> Array:
    """A point of the lattice that repeats no value, moved along `ray` until it is positive.

    No two cells are equal throughout, so points drawn from ever further afield soon have none.
    """
    rng, middle = random.Random(seed or 0), round(_middle(space) * space.unit)
    reach = space.problem.cells
    while True:
        stop.check()
        point = lattice.origin
        for direction, pivot in zip(lattice.basis, lattice.pivots, strict=True):
            wanted = middle + rng.randint(-reach, reach)
            point = point + (wanted - point[pivot]) // direction[pivot] * direction
        if ray is not None:
            rises = np.flatnonzero(ray)
            point = point + max(0, *(-((point[rises] - 1) // ray[rises]))) * ray
        if solves(space.problem, grid := space.grid(point)):
            return grid
        reach += 1 + reach // 3
