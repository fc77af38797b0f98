"""Upper bounds on the blanks that follow from the statements, where no value is negative."""

import math
from collections.abc import Iterator
from fractions import Fraction

from frenicle.models.constraints import Among, Comparison
from frenicle.models.lowering.linear import equalities
from frenicle.models.numbers import Number
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.problem import Problem
from frenicle.models.values import Domain


def capped(problem: Problem, known: dict[int, Number], bounds: dict[int, float]) -> list[float]:
    """Return the blanks' bounds, made finite wherever that follows from the statements."""
    from flint import fmpz

    assert isinstance(problem.values, Domain)
    slacks, fresh = [slack.given(known) for slack in _slacks(problem)], True
    while fresh:
        fresh = False
        for slack in slacks:
            gains = [(cells, k) for cells, k in slack.terms if k > 0 or not cells]
            if any(bounds[cell] == math.inf for cells, _ in gains for cell in cells):
                continue
            room = sum(k * math.prod(max(0, int(bounds[c])) for c in cells) for cells, k in gains)
            for cells, k in slack.terms:
                # Another cell in the term is 1 or more, unless values may be 0.
                for cell in (
                    set(cells) if k < 0 and (problem.values.floor or len(set(cells)) == 1) else ()
                ):
                    most = int(fmpz(max(0, Fraction(room) // -k)).root(cells.count(cell)))
                    fresh |= bounds[cell] == math.inf
                    bounds[cell] = min(bounds[cell], most)
    return list(bounds.values())


def _slacks(problem: Problem) -> Iterator[Polynomial]:
    """Yield expressions in the cells that are never negative."""
    for gap in equalities(problem):
        yield from (gap, gap * -1)
    for rule in problem.statements:
        if isinstance(rule, Among):
            slack = rule.expressions[0] * -1 + rule.values[-1]
        elif isinstance(rule, Comparison) and "<" in rule.sign:
            slack = rule.gap
        else:
            continue
        slack = slack if problem.sum is None else slack.given({SUM: problem.sum})
        if SUM not in slack.variables:
            yield slack
