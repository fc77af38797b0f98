"""Proved lower bounds on an expression, with no search.

A weighted total is least when its greatest weights have the least values. Any mixture of the linear
rules may first be taken from it, and linear programming finds a good one. That works in floating
point, so the mixture is rounded to fractions, and the bound is then worked out exactly.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

from frenicle.models.constraints import Among, Comparison
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.linear import rows_of, sum_row
from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.trees import Node, Term, fold
from frenicle.models.values import Pool
from frenicle.solver.presolve.bounding import odd_one_out
from frenicle.solver.presolve.space import MAX_BLANKS

MAX_DENOMINATOR = 10**5
MAX_CUT_TERMS = 40_000
"""The programme is told what some blanks must add up to, until that takes this many terms."""
MAX_FLOAT = 10**15
TOLERANCE = 1e-6

Span: TypeAlias = tuple[Number | float, Number | float]
"""Something lies from the first number to the second. A float is infinite."""


def linear_rules(problem: Problem) -> tuple[list[Polynomial], list[Polynomial]]:
    """Return linear expressions in the blanks and the sums: those that are 0, and 0 or more."""
    equations = [row for rule in problem.totals if rule.power == 1 for row in rows_of(rule)]
    equations += [rule.gap for rule in problem.weighted] + sum_row(problem)
    clues = problem.clues.entries()
    return [row.given(clues) for row in equations], [row.given(clues) for row in _slacks(problem)]


def _slacks(problem: Problem) -> Iterator[Polynomial]:
    for rule in problem.statements:
        if isinstance(rule, Comparison) and "<" in rule.sign and rule.gap.degree == 1:
            yield rule.gap
        elif isinstance(rule, Among) and (expression := rule.expressions[0]).degree == 1:
            yield expression - rule.values[0]
            yield -expression + rule.values[-1]


def least_of(term: Term, problem: Problem, mixing: bool = True) -> Number | None:
    """Return a number that an expression in the cells is never below, or None if none is seen."""
    relaxation = _Relaxation(problem, mixing)
    if isinstance(term, Polynomial) and term.degree <= 1:
        least = relaxation.least(term)
    else:
        least = fold(term, relaxation.span, relaxation.span_of_node)[0]
    return None if isinstance(least, float) else least


class _Relaxation:
    def __init__(self, problem: Problem, mixing: bool) -> None:
        self._clues = problem.clues.entries()
        self._blanks = [cell for cell in range(problem.cells) if cell not in self._clues]
        self._lowest, self._highest = _extremes(problem, len(self._blanks))
        mixes = mixing and 0 < len(self._blanks) <= MAX_BLANKS
        self._equations, self._slacks = linear_rules(problem) if mixes else ([], [])

    def least(self, linear: Polynomial) -> Number | float:
        linear = linear.given(self._clues)
        bound = self._rearranged(linear)
        if linear.degree and (self._equations or self._slacks):
            bound = max(bound, self._rearranged(linear - self._mixture(linear)))
        return bound

    def span(self, polynomial: Polynomial) -> Span:
        polynomial = polynomial.given(self._clues)
        linear = Polynomial.of(term for term in polynomial.terms if len(term[0]) <= 1)
        spans: list[Span] = [(self.least(linear), -self.least(-linear))]
        cell = (
            self._lowest[0] if self._lowest else -math.inf,
            self._highest[0] if self._highest else math.inf,
        )
        for monomial, factor in (polynomial - linear).terms:
            low, high = _product([cell] * len(monomial))
            if all(times % 2 == 0 for times in Counter(monomial).values()):
                low = max(low, 0)
            spans.append(_product([(low, high), (factor, factor)]))
        return _total(spans)

    def span_of_node(self, node: Node[Polynomial], spans: list[Span]) -> Span:
        lows, highs = zip(*spans, strict=True)
        match node.operation:
            case "+":
                return _total(spans)
            case "*":
                return _product(spans)
            case "%":
                return 0, node.numbers[0]
        # The mean of the parts lies between their least and their greatest. So abs(e) is 0 or more.
        plain = [part for part in node.parts if isinstance(part, Polynomial)]
        low, high = -math.inf, math.inf
        mean: Span = low, high
        if plain:
            total = Polynomial.of(term for part in plain for term in part.terms)
            mean = self.span(total * Fraction(1, len(plain)))
        if node.operation == "min":
            return min(lows), min(*highs, mean[1])
        return max(*lows, mean[0]), max(highs)

    def _rearranged(self, linear: Polynomial) -> Number | float:
        """Give the greatest weights the least values, and the most negative the greatest."""
        weights = sorted(linear.weights.values())
        gains, losses = [k for k in weights[::-1] if k > 0], [k for k in weights if k < 0]
        has_sum = min(linear.variables, default=0) < 0
        if has_sum or len(gains) > len(self._lowest) or len(losses) > len(self._highest):
            return -math.inf
        pairs = [*zip(gains, self._lowest, strict=False), *zip(losses, self._highest, strict=False)]
        return linear.constant + sum(weight * value for weight, value in pairs)

    def _mixture(self, linear: Polynomial) -> Polynomial:
        """Mix the rules into an expression that is never negative, and is good to take away."""
        rows = [*self._equations, *self._slacks]
        numbers = [k for row in [*rows, linear] for _, k in row.terms]
        if not all(-MAX_FLOAT < k < MAX_FLOAT for k in [*numbers, *self._lowest, *self._highest]):
            return Polynomial()
        shares = [Fraction(k).limit_denominator(MAX_DENOMINATOR) for k in self._duals(linear)]
        for number in range(len(self._equations), len(shares)):
            shares[number] = max(shares[number], Fraction(0))
        return Polynomial.of(
            (monomial, share * factor)
            for row, share in zip(rows, shares, strict=False)
            for monomial, factor in row.terms
        )

    def _duals(self, linear: Polynomial) -> list[float]:
        """Solve the programme again and again, cutting off answers that the values cannot make."""
        from ortools.linear_solver import pywraplp

        solver = pywraplp.Solver.CreateSolver("GLOP")
        endless, rows = solver.infinity(), [*self._equations, *self._slacks]
        low = float(self._lowest[0]) if self._lowest else -endless
        high = float(self._highest[0]) if self._highest else endless
        variables = {cell: solver.NumVar(low, high, "") for cell in self._blanks}
        for total in {v for row in rows for v in row.variables if v < 0}:
            variables[total] = solver.NumVar(-endless, endless, "")

        def weighed(target: Any, weights: dict[int, Number]) -> Any:
            for variable, weight in weights.items():
                target.SetCoefficient(variables[variable], float(weight))
            return target

        limits = []
        for number, row in enumerate(rows):
            need = -float(row.constant)
            most = need if number < len(self._equations) else endless
            limits.append(weighed(solver.Constraint(need, most), row.weights))
        weighed(solver.Objective(), linear.weights)
        duals: list[float] = []
        terms = 0
        while terms < MAX_CUT_TERMS and solver.Solve() == solver.OPTIMAL:
            heed_stop()
            duals = [limit.dual_value() for limit in limits]
            found = {cell: variables[cell].solution_value() for cell in self._blanks}
            cuts = [*_cuts(found, self._lowest, 1), *_cuts(found, self._highest, -1)]
            if not cuts:
                break
            for weights, need in cuts:
                weighed(solver.Constraint(need, endless), weights)
                terms += len(self._blanks)
        return duals


def _cuts(
    found: dict[int, float], extremes: Sequence[Number], sign: int
) -> Iterator[tuple[dict[int, Number], float]]:
    """Yield the worst case, if any, of k blanks that add up to less than the k least values do.

    With the sign -1 it is the other way round. A cut is some weights, and their least total.
    """
    order = sorted(found, key=lambda cell: sign * found[cell])
    needs = list(accumulate(sign * float(value) for value in extremes))
    totals = accumulate(sign * found[cell] for cell in order)
    gaps = [need - total for need, total in zip(needs, totals, strict=False)]
    if gaps and max(gaps) > TOLERANCE * max(1, abs(needs[-1])):
        last = gaps.index(max(gaps))
        yield dict.fromkeys(order[: last + 1], sign), needs[last]


def _extremes(problem: Problem, blanks: int) -> tuple[list[Number], list[Number]]:
    """List the least values that the blanks could hold together, rising, and the greatest, falling.

    A list is empty if the values have no such end.
    """
    values, cells = problem.values, problem.cells + 1
    ends: list[Sequence[Number]] = [[], []]
    if isinstance(values, Pool):
        ends = [values.items[:cells], values.items[-cells:][::-1]]
    elif values.is_sparse:
        ends[0] = values.between(1, values.enough_for(cells))
    elif values.least is not None:
        ends[0] = range(values.least, values.least + cells)
    taken = Counter(problem.clues.entries().values())
    if (stranger := odd_one_out(problem)) is not None and not problem.uses_all_values:
        taken[stranger] = 1

    def spare(end: Sequence[Number]) -> list[Number]:
        if problem.repeats:
            return list(end[:1]) * blanks
        return list((Counter(end) - taken).elements())[:blanks]

    return spare(ends[0]), spare(ends[1])


def _total(spans: list[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    least = -math.inf if -math.inf in lows else sum(lows)
    return least, math.inf if math.inf in highs else sum(highs)


def _product(spans: list[Span]) -> Span:
    span: Span = 1, 1
    for other in spans:
        corners = [_times(a, b) for a in span for b in other]
        span = min(corners), max(corners)
    return span


def _times(a: Number | float, b: Number | float) -> Number | float:
    if not a or not b:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return math.inf if (a > 0) == (b > 0) else -math.inf
    return a * b
