"""A task's rules as demands on linear forms, for `kernel.py`, which explains them."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, assert_never

import numpy as np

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
from frenicle.models.lowering.system import Equation
from frenicle.models.numbers import SAFE, Array
from frenicle.models.polynomials import Polynomial
from frenicle.solver.completion.task import Task

MAX_RING = 2**18
MAX_SEATS = 2**23


class UnfitError(Exception):
    """The rules are not linear, need too many seats, or plainly cannot be met."""


class Aim(NamedTuple):
    """In the order of the kernel's columns."""

    low: int = -SAFE
    high: int = SAFE
    first_seat: int = 0
    seats: int = 0
    layer: int = 0


class LinearForm(NamedTuple):
    weights: dict[int, int]
    """By unknown: first the blanks, and then the free integers."""
    constant: int
    demand: Aim


class Demands:
    def __init__(self, task: Task) -> None:
        self._task, self._system = task, (system := task.system)
        self.cells = [cell for cell in range(system.cells) if cell not in system.clues]
        self._unknown = {cell: k for k, cell in enumerate(self.cells)}
        self._place = {code: k for k, code in enumerate(system.codes[1])}
        exponents = (system.coding.exponents or {}).values() if system.products else ()
        self.layers = [*system.codes.values(), *exponents]
        """Ways to read each value: its code, the codes of its powers, and each prime's exponent."""
        self.unknowns = len(self.cells) + len(system.sums)
        self.forms: list[LinearForm] = []
        self.sitters: list[bool] = []
        """Whether each seat is taken from the start."""
        for equation in system.rule_equations[: -len(system.side_equations) or None]:
            self._equation(equation)
        for condition in system.conditions:
            self._condition(condition)
        if not self.forms:
            raise UnfitError

    def _equation(self, equation: Equation) -> None:
        system, which = self._system, equation.which
        weights = Counter[int]()
        for cell, weight in zip(equation.cells, equation.weights, strict=True):
            weights[cell] += weight
        constant, free = Fraction(-equation.constant), {}
        known = self._task.problem.sum if which == 0 else None
        known = self._task.sums.get(which, known)
        if equation.share and known is not None:
            constant -= equation.share * system.sums[which].scale.code(known)
        elif equation.share:
            free = {len(self.cells) + which: -equation.share}
        if constant.denominator > 1:
            raise UnfitError
        layer = list(system.codes).index(equation.power)
        self._add(weights, int(constant), Aim(0, 0, layer=layer), free)

    def _condition(self, condition: Condition) -> None:
        limits = self._system.coding.limits
        match condition:
            case Signed(polynomial, "!="):
                low, high = limits(polynomial)
                self._linear(polynomial, self._ring(_seats(max(-low, high) + 1) == 0))
            case Signed(polynomial, sign):
                self._linear(polynomial, Aim(0, 0 if sign == "=" else SAFE))
            case OneOf(polynomial, codes):
                taken = ~np.isin(codes[0] + _seats(codes[-1] - codes[0] + 1), codes)
                self._linear(polynomial - codes[0], self._ring(taken, 0, len(taken) - 1))
            case Divisible(polynomial, modulus):
                if modulus > MAX_RING:
                    raise UnfitError
                self._linear(polynomial, self._ring(_seats(modulus) > 0))
            case Apart(members, span):
                lows, highs = zip(*map(limits, members), strict=True)
                empty = _seats(max(highs) - min(lows) + 1 if span is None else 2 * span + 1) < 0
                ring = self._ring(empty) if span is None else self._ring(empty, 0, span)
                least = {} if span is None else {self.unknowns: -1}
                self.unknowns += len(least)
                for member in members:
                    self._linear(member, ring, least)
            case Product(powers, exponents):
                for layer, exponent in enumerate(exponents, len(self._system.codes)):
                    self._add(dict(powers), -exponent, Aim(0, 0, layer=layer), {})
            case Satisfied():
                raise UnfitError
            case _:
                assert_never(condition)

    def _ring(self, taken: Array, low: int = -SAFE, high: int = SAFE) -> Aim:
        first = len(self.sitters)
        if first + len(taken) > MAX_SEATS:
            raise UnfitError
        self.sitters += taken.tolist()
        return Aim(low, high, first, len(taken))

    def _linear(
        self, polynomial: Polynomial, demand: Aim, free: Mapping[int, int] | None = None
    ) -> None:
        if polynomial.degree > 1:
            raise UnfitError
        weights = {cell: int(weight) for cell, weight in polynomial.weights.items()}
        self._add(weights, int(polynomial.constant), demand, free or {})

    def _add(
        self, weights: Mapping[int, int], constant: int, demand: Aim, free: Mapping[int, int]
    ) -> None:
        heed_stop()
        clues, layer, own = self._system.clues, self.layers[demand.layer], dict(free)
        for cell, weight in weights.items():
            if cell in clues:
                constant += weight * layer[self._place[clues[cell]]]
            else:
                own[self._unknown[cell]] = weight
        if own:
            self.forms.append(LinearForm(own, constant, demand))
        elif not demand.low <= constant <= demand.high:
            raise UnfitError
        elif demand.seats:
            seat = demand.first_seat + constant % demand.seats
            if self.sitters[seat]:
                raise UnfitError
            self.sitters[seat] = True


def _seats(count: int) -> Array:
    return np.arange(min(count, MAX_RING))
