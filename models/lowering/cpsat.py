"""The CP-SAT model of a problem. Every problem becomes one here, and nowhere else.

Enumeration ranges over every variable, so each one that is added must be determined by the
cells: a free extra variable would multiply the count.
"""

import operator
from collections.abc import Iterable
from typing import assert_never, cast

import numpy as np
from ortools.sat.python import cp_model

from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Total,
)
from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.conditions import (
    Apart,
    Condition,
    Divisible,
    OneOf,
    Product,
    Satisfied,
    Signed,
)
from frenicle.models.lowering.system import Equation, System
from frenicle.models.numbers import SAFE, Array
from frenicle.models.polynomials import Monomial, Polynomial
from frenicle.models.trees import Node, Term, number_of, parts_of

_SIGNS = {"=": operator.eq, "!=": operator.ne, ">=": operator.ge}
_DIFFERENCES = {"=": (0, 0), "!=": (0, 0), "<": (1, SAFE), "<=": (0, SAFE)}
"""Where a comparison's right side less its left lies, or for != does not."""


class Model:
    """A problem in CP-SAT. `cells` hold the values' codes in reading order, `sums` the sums'."""

    def __init__(self, system: System) -> None:
        self.system, self.model = system, cp_model.CpModel()
        self.cells = _cells(self.model, system)
        _limit_repeats(self.model, system, self.cells)
        self.powers = {p: _raised(self.model, system, self.cells, p) for p in system.codes}
        self.sums = _sums(self.model, system)
        self._monomials: dict[Monomial, cp_model.LinearExprT] = {}
        self._exponents: dict[int, list[cp_model.IntVar]] = {}
        self._numbers: dict[Term, cp_model.LinearExprT] = {}
        for constraint in system.problem.constraints:
            self.add(constraint)
        self._add_equations([*system.side_equations, *system.implied_equations()])
        if system.conditions:
            _refuse_overflow(self.model)

    def add(self, constraint: Constraint) -> None:
        match constraint:
            case Total():
                self._add_equations(self.system.equations_of(constraint))
            case (
                Comparison()
                | Among()
                | Parity()
                | Congruent()
                | Different()
                | Consecutive()
                | Compound()
            ):
                for condition in self.system.lowered[constraint]:
                    self._add_condition(condition)
            case _:
                assert_never(constraint)

    def _add_condition(self, condition: Condition) -> None:
        heed_stop()
        model, limits = self.model, self.system.coding.limits
        match condition:
            case Signed(polynomial, sign):
                model.add(_SIGNS[sign](self._expression(polynomial), 0))
            case OneOf(polynomial, codes):
                domain = cp_model.Domain.from_values(codes)
                model.add_linear_expression_in_domain(self._expression(polynomial), domain)
            case Divisible(polynomial, modulus):
                low, high = limits(polynomial)
                times = model.new_int_var(low // modulus, high // modulus, "")
                model.add(self._expression(polynomial) == modulus * times)
            case Apart(polynomials, span):
                members = [self._variable(each) for each in polynomials]
                model.add_all_different(members)
                if span is not None:
                    ends = [end for each in polynomials for end in limits(each)]
                    least = model.new_int_var(min(ends), max(ends), "")
                    model.add_min_equality(least, members)
                    for member in members:
                        model.add(member <= least + span)
            case Product(powers, exponents):
                for prime, exponent in enumerate(exponents):
                    model.add(sum(k * self._factored(c)[prime] for c, k in powers) == exponent)
            case Satisfied(tree):
                model.add_bool_or(self._truth(part) for part in parts_of(tree, "or"))
            case _:
                assert_never(condition)

    def _truth(self, test: Term) -> cp_model.IntVar:
        """Make a variable that is true just when a tree of tests is."""
        node, model = cast(Node[Polynomial], test), self.model
        truth = model.new_bool_var("")
        if node.operation in ("and", "or"):
            join = model.add_min_equality if node.operation == "and" else model.add_max_equality
            join(truth, [self._truth(part) for part in node.parts])
            return truth
        if node.operation in ("in", "not in"):
            number = self._number(node.parts[0])
            inside = cp_model.Domain.from_values(list(map(int, node.numbers)))
        else:
            number = cp_model.LinearExpr.weighted_sum(list(map(self._number, node.parts)), [-1, 1])
            inside = cp_model.Domain(*_DIFFERENCES[node.operation])
        outside = inside.complement().intersection_with(cp_model.Domain(-SAFE, SAFE))
        if node.operation in ("!=", "not in"):
            inside, outside = outside, inside
        model.add_linear_expression_in_domain(number, inside).only_enforce_if(truth)
        model.add_linear_expression_in_domain(number, outside).only_enforce_if(~truth)
        return truth

    def _number(self, term: Term) -> cp_model.LinearExprT:
        if isinstance(term, Polynomial):
            return self._expression(term)
        if term not in self._numbers:
            heed_stop()
            self._numbers[term] = self._operation(term)
        return self._numbers[term]

    def _operation(self, node: Node[Polynomial]) -> cp_model.LinearExprT:
        model, reach = self.model, self.system.coding.reach
        if node.operation == "+":
            return cp_model.LinearExpr.sum(list(map(self._number, node.parts)))
        first, *rest = node.parts
        others = rest[0] if len(rest) == 1 else Node("*", tuple(rest))
        if node.operation == "*" and (factor := number_of(first)) is not None:
            return int(factor) * self._number(others)
        result = model.new_int_var(*reach(node)[:2], "")
        if node.operation == "*":
            model.add_multiplication_equality(result, list(map(self._variable, (first, others))))
        elif node.operation == "%":
            (low, high, _), modulus = reach(first), int(node.numbers[0])
            times = model.new_int_var(low // modulus, high // modulus, "")
            model.add(self._number(first) == modulus * times + result)
        else:
            extreme = model.add_min_equality if node.operation == "min" else model.add_max_equality
            extreme(result, list(map(self._number, node.parts)))
        return result

    def _expression(self, polynomial: Polynomial) -> cp_model.LinearExprT:
        return cp_model.LinearExpr.sum(
            [
                int(factor) * (self.cells[m[0]] if len(m) == 1 else self._multiplied(m))
                for m, factor in polynomial.terms
            ]
        )

    def _variable(self, term: Term) -> cp_model.IntVar:
        variable = self.model.new_int_var(*self.system.coding.reach(term)[:2], "")
        self.model.add(variable == self._number(term))
        return variable

    def _multiplied(self, monomial: Monomial) -> cp_model.LinearExprT:
        """Return the product of cells' values, with their fractions cleared."""
        coding = self.system.coding
        if len(monomial) < 2:
            return coding.base + coding.stride * self.cells[monomial[0]] if monomial else 1
        if monomial not in self._monomials:
            half = len(monomial) // 2
            product = self.model.new_int_var(*coding.limits(Polynomial.product(monomial)), "")
            factors = self._multiplied(monomial[:half]), self._multiplied(monomial[half:])
            self.model.add_multiplication_equality(product, factors)
            self._monomials[monomial] = product
        return self._monomials[monomial]

    def _factored(self, cell: int) -> list[cp_model.IntVar]:
        """Return the exponent of each prime in a cell's value."""
        if cell not in self._exponents:
            heed_stop()
            columns = list((self.system.coding.exponents or {}).values())
            own = [self.model.new_int_var(min(column), max(column), "") for column in columns]
            table = list(zip(self.system.codes[1], *columns, strict=True))
            self.model.add_allowed_assignments([self.cells[cell], *own], table)
            self._exponents[cell] = own
        return self._exponents[cell]

    def _add_equations(self, equations: Iterable[Equation]) -> None:
        for e in equations:
            heed_stop()
            cells = [self.powers[e.power][cell] for cell in e.cells]
            total = cp_model.LinearExpr.weighted_sum(cells, e.weights)
            if e.share:
                total -= e.share * self.sums[e.which]
            self.model.add(total == e.constant)

    def minimise(self, coded: Term) -> cp_model.IntVar:
        """Ask for the least value of an expression in codes, and return its variable."""
        cost = self._variable(coded)
        _refuse_overflow(self.model)
        self.model.minimize(cost)
        return cost

    def hint(self, grid: Array) -> None:
        """Suggest some of the values, with the powers and sums that follow. It binds nothing."""
        codes = np.array(self.system.scales[1].codes(grid.ravel().tolist()))
        for power, variables in self.powers.items():
            for variable, code in zip(variables, self.system.raised(codes, power), strict=True):
                self.model.add_hint(variable, int(code))
        for which, total in enumerate(self.sums):
            self.model.add_hint(total, int(self.system.sum_codes(codes[None], which)[0]))


def _refuse_overflow(model: cp_model.CpModel) -> None:
    """CP-SAT also needs the domains of all variables together to fit 64 bits."""
    domains = (list(variable.domain) for variable in model.proto.variables)
    spans = (max(-ends[0], ends[-1], ends[-1] - ends[0]) for ends in domains)
    if sum(spans) >= SAFE:
        raise InputError(
            "the values are too large for CP-SAT with so many products in the rules: "
            "together they would overflow 64-bit integers"
        )


def _cells(model: cp_model.CpModel, system: System) -> list[cp_model.IntVar]:
    anything, cells = cp_model.Domain.from_values(system.codes[1]), []
    for cell in range(system.cells):
        heed_stop()
        own = (
            cp_model.Domain.from_values([system.clues[cell]]) if cell in system.clues else anything
        )
        cells.append(model.new_int_var_from_domain(own, system.problem.figure.symbol(cell)))
    return cells


def _limit_repeats(model: cp_model.CpModel, system: System, cells: list[cp_model.IntVar]) -> None:
    if system.problem.distinct:
        model.add_all_different(cells)
        return
    for code, copies in zip(system.codes[1], system.copies, strict=True):
        if copies < len(cells):
            heed_stop()
            holders = [model.new_bool_var("") for _ in cells]
            for cell, holds in zip(cells, holders, strict=True):
                model.add(cell == code).only_enforce_if(holds)
                model.add(cell != code).only_enforce_if(~holds)
            model.add_linear_constraint(
                sum(holders), copies if system.problem.uses_all_values else 0, copies
            )


def _raised(
    model: cp_model.CpModel, system: System, cells: list[cp_model.IntVar], power: int
) -> list[cp_model.IntVar]:
    if power == 1:
        return cells
    pairs = list(zip(system.codes[1], system.codes[power], strict=True))
    domain = cp_model.Domain.from_values(system.codes[power])
    raised = []
    for cell in cells:
        heed_stop()
        raised.append(model.new_int_var_from_domain(domain, f"{cell.name}^{power}"))
        model.add_allowed_assignments((cell, raised[-1]), pairs)
    return raised


def _sums(model: cp_model.CpModel, system: System) -> list[cp_model.IntVar]:
    return [
        model.new_int_var(
            total.groups.size * min(system.codes[total.power]),
            total.groups.size * max(system.codes[total.power]),
            f"sum{which + 1}",
        )
        for which, total in enumerate(system.sums)
    ]
