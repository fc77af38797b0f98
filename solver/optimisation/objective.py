"""What is to be made least or greatest, and the cost that searches go by."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from frenicle.models.errors import InputError
from frenicle.models.lowering.conditions import without_sum
from frenicle.models.lowering.linear import rows_of
from frenicle.models.lowering.patterns import values_rows
from frenicle.models.lowering.row_space import RowSpace, TooDenseError
from frenicle.models.lowering.scale import IDENTITY, Scale
from frenicle.models.numbers import Array, Number, simplest
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.claims import Relation, Side, constraints_of, node_of
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem
from frenicle.models.trees import Node, Operation, Term, fold, negated, on_numbers
from frenicle.models.values import Domain, Values
from frenicle.solver.presolve.space import MAX_BLANKS, Space


@dataclass(frozen=True)
class Objective:
    term: Term
    name: str
    """What a user calls it."""
    maximises: bool = False

    @classmethod
    def least_sum(cls, problem: Problem) -> "Objective":
        if problem.sum is not None:
            raise InputError("ask for a given sum or for the smallest, not for both")
        if not problem.has_sum:
            raise InputError(f"there is no sum to make small in {problem}")
        return cls(S, f"the {problem.sum_noun}")

    def reaching(self, value: Number, problem: Problem) -> Problem:
        """Return the problem whose solutions are those that have this value."""
        if self.term == S:
            return replace(problem, sum=value)
        return _compared(problem, (_in_cells(self.term, problem), self.name), "=", value)

    def value(self, cost: Number | None) -> Number | None:
        """Return the objective's value that a cost stands for."""
        return -cost if self.maximises and cost is not None else cost


class Cost:
    """An objective as something to make least, in the plainest form that a problem gives it."""

    def __init__(self, objective: Objective, problem: Problem, space: Space | None) -> None:
        self.problem = problem
        term = negated(objective.term) if objective.maximises else objective.term
        self.term = _plainest(term, problem)
        self.in_cells = _in_cells(self.term, problem)
        """The same with S written out."""
        self.linear: Polynomial | None = None
        """It is `in_cells`, if that is linear."""
        if isinstance(self.in_cells, Polynomial) and self.in_cells.degree <= 1:
            self.linear = self.in_cells
        self.scale = self._scale(space)
        """Every solution's cost has a whole code on it. Among all fractions there is none."""

    @property
    def follows_sum(self) -> bool:
        """Whether it is a multiple of an unknown S, plus a number."""
        term, is_unknown = self.term, self.problem.sum is None
        return is_unknown and isinstance(term, Polynomial) and _is_in_sum(term) and term.degree == 1

    def sum_at(self, cost: Number) -> Number:
        """If it follows the sum, return the sum that has this cost."""
        assert isinstance(self.term, Polynomial)
        return simplest(Fraction(cost - self.term.constant) / self.term.weights[SUM])

    def at_sum(self, total: Number) -> Number:
        """If it follows the sum, return the cost of this sum."""
        assert isinstance(self.term, Polynomial)
        return self.term.given({SUM: total}).constant

    def of(self, grid: Array) -> Number:
        """Work out a solution's cost in exact arithmetic."""

        def of_leaf(leaf: Polynomial) -> Number:
            values = grid.flat[list(leaf.variables)].tolist()
            return leaf.given(dict(zip(leaf.variables, values, strict=True))).constant

        return simplest(fold(self.in_cells, of_leaf, on_numbers))

    def at_most(self, cost: Number) -> Problem:
        """Return the problem whose solutions are those with no greater cost than this."""
        return _compared(self.problem, (self.in_cells, "the cost"), "<=", cost)

    def at_bound(self, cost: Number) -> Problem:
        """Return `at_most` for a cost that no solution is below, as an equation if it can be."""
        if self.follows_sum:
            return replace(self.problem, sum=self.sum_at(cost))
        sign: Operation = "<=" if self.linear is None else "="
        return _compared(self.problem, (self.in_cells, "the cost"), sign, cost)

    def _scale(self, space: Space | None) -> Scale | None:
        if (values := _scale_of(self.problem.values)) is None:
            return None
        if self.linear is None:
            unit = math.lcm(values.offset.denominator, values.step.denominator)
            whole = fold(self.in_cells, lambda leaf: leaf.denominator * unit**leaf.degree, _unit)
            return Scale(Fraction(0), Fraction(1, whole))
        if space is not None and isinstance(self.problem.values, Domain):
            known, step = space.values_of(self.linear)
        else:
            weights, unit = self.linear.weights.values(), self.linear.denominator
            known = self.linear.constant + values.offset * sum(weights)
            step = values.step * Fraction(math.gcd(*(int(k * unit) for k in weights)), unit)
        return Scale(Fraction(known), Fraction(step or 1))


def _compared(problem: Problem, side: Side, sign: Operation, value: Number) -> Problem:
    """Add the rule that an expression stands to a number as the sign says."""
    spelt = problem.notation.spelt(value)
    test = Relation(
        node_of(sign, [side, (Polynomial.number(value), spelt)]), f"{side[1]} {sign} {spelt}"
    )
    rules = constraints_of(test, problem.figure, Budget(), in_pattern=True)
    return replace(problem, constraints=(*problem.constraints, *rules))


def _is_in_sum(polynomial: Polynomial) -> bool:
    return polynomial.variables in ((), (SUM,))


def _plainest(term: Term, problem: Problem) -> Term:
    """Write a polynomial as a number, or in S alone, if the problem's equations allow that."""
    if not isinstance(term, Polynomial) or problem.cells > MAX_BLANKS:
        return term
    rows = [row for rule in problem.totals for row in rows_of(rule)] + values_rows(problem)
    rows += [rule.gap for rule in problem.weighted]
    known = problem.clues.entries() | ({} if problem.sum is None else {SUM: problem.sum})
    with suppress(TooDenseError):
        space = RowSpace(row.given(known) for row in rows)
        if _is_in_sum(reduced := space.reduced(term.given(known))):
            return reduced
    return term


def _in_cells(term: Term, problem: Problem) -> Term:
    written_out = partial(without_sum, meaning=problem.sum_meaning)
    return term.mapped(written_out) if isinstance(term, Node) else written_out(term)


def _scale_of(values: Values) -> Scale | None:
    if isinstance(values, Domain):
        return None if values is Domain.RATIONALS else IDENTITY
    return Scale.fitting(values.items[:2] if isinstance(values.items, range) else values.items)


def _unit(node: Node[Polynomial], units: list[int]) -> int:
    """Return a whole number that clears a node's fractions, from those that clear its parts'."""
    if node.operation == "*":
        return math.prod(units)
    return math.lcm(*units, *(number.denominator for number in node.numbers))
