"""Turning a problem's equations into a program for the cells kernel."""

from collections.abc import Iterator, Sequence

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.lowering.algebra import cell_lattice, echelon, matrix
from frenicle.models.lowering.system import System
from frenicle.models.numbers import SAFE, Array
from frenicle.solver.counting.cells.program import Form, Level, PowerCheck, Program, last_level
from frenicle.solver.counting.cells.program_conditions import Conditions, forms_in, running_totals
from frenicle.solver.counting.request import Request
from frenicle.symmetry.complement import balances
from frenicle.symmetry.group import Chain


def write_program(request: Request, order: Sequence[int], group: Chain) -> Program:
    """The search that fills cells in `order`, and meets one square of each orbit of `group`."""
    system, limits = request.system, request.sum_limits
    twins = request.symmetry and not request.sums
    lattice = cell_lattice(system, order)
    assert lattice
    forms = np.vstack([lattice.origin, lattice.basis]).T
    one = np.array([1] + [0] * len(lattice.basis), dtype=object)
    when = [last_level(tuple(form)) for form in forms]
    levels = [Level() for _ in one]
    for cell in order:
        levels[when[cell]].cells.append(cell)

    def total(cells: Sequence[int]) -> Array:
        return np.asarray(forms[list(cells)].sum(axis=0) + 0 * one)

    slacks = [half.limit * one - 2 * total(half.cells) for half in balances(system, group)]
    varying = [slack for slack in slacks if twins and slack[1:].any()]
    twin = min(varying, key=lambda slack: last_level(tuple(slack)), default=0 * one)
    bounds = [twin // 2 if twin.any() else twin]
    for cell, rivals in group.orderings():
        bounds += [forms[rival] - forms[cell] - one for rival in rivals]
        bounds.append(system.codes[1][-1 - len(rivals)] * one - forms[cell])
    key = total(system.sums[0].cells if system.sums else ())
    if limits:
        bounds += [key - limits[0] * one, limits[1] * one - key]
        bounds += _room_under_sum(system, forms, when, limits[1] * one)
    conditions = Conditions(system, forms, levels)
    bounds += [*_room_in_rules(system, forms, when, one), *conditions.bounds]
    if not system.sums and system.problem.has_sum and keys_by_sum(system):
        key = conditions.form(system.measure.polynomial)
    for bound in dict.fromkeys(tuple(bound) for bound in bounds):
        levels[last_level(bound)].bounds.append(bound)
    for check in _power_checks(system, sorted(order, key=when.__getitem__)):
        levels[max((when[cell] for cell in check.factors), default=0)].checks.append(check)
    cells: list[Form] = [tuple(form) for form in forms]
    codes, pockets = system.codes | conditions.logarithms, conditions.pockets
    program = Program(codes, system.copies, cells, levels, tuple(key), tuple(twin), pockets)
    _refuse_overflow(program)
    return program


def keys_by_sum(system: System) -> bool:
    """Whether the kernel can tally by the sum. Otherwise it must pass on its squares."""
    return system.measure.polynomial.degree <= 1


def _room_in_rules(system: System, forms: Array, when: list[int], one: Array) -> Iterator[Array]:
    """Bounds on what a rule's empty cells must add up to, as soon as that is known.

    There is no need for one where the very next level fills the last of those cells.
    """
    least, most = running_totals(system)
    for e in system.rule_equations:
        if e.power > 1 or not e.is_total or len(e.cells) == system.cells:
            continue
        for k in sorted({when[cell] for cell in e.cells}):
            empty = [cell for cell in e.cells if when[cell] > k]
            if len(empty) > 1 and max(when[cell] for cell in empty) > k + 1:
                needed = forms[empty].sum(axis=0)
                if last_level(tuple(needed)) <= k:
                    yield needed - least[len(empty)] * one
                    yield most[len(empty)] * one - needed


def _room_under_sum(system: System, forms: Array, when: list[int], most: Array) -> Iterator[Array]:
    """Until the sum is known, no part of a group that has it may pass the greatest sum."""
    first = system.sums[0].cells
    known_at = last_level(tuple(forms[list(first)].sum(axis=0)))
    for e in system.rule_equations:
        if (e.power, e.which, set(e.weights), e.share, e.constant) == (1, 0, {1}, 1, 0):
            for k in {when[cell] for cell in e.cells if when[cell] < known_at}:
                yield most - forms[[cell for cell in e.cells if when[cell] <= k]].sum(axis=0)


def _power_checks(system: System, order: list[int]) -> Iterator[PowerCheck]:
    """The rules on powers, with their sums eliminated, each as early as it can be checked."""
    n, late_first = system.cells, order[::-1]
    sums = list(range(len(system.codes) * n, len(system.codes) * n + len(system.sums)))
    for layer, power in list(enumerate(system.codes))[1:]:
        rows = matrix(system, [e for e in system.equations if e.power == power])
        rows, pivots = echelon(rows[:, [*sums, *(layer * n + cell for cell in late_first), -1]])
        for row, pivot in zip(rows[:, len(sums) :], pivots, strict=True):
            if pivot >= len(sums):
                factors = {cell: f for cell, f in zip(late_first, row[:-1], strict=True) if f}
                yield PowerCheck(power, factors, row[-1])


def _refuse_overflow(program: Program) -> None:
    top, reach = max(program.codes[1][-1], 1), [1]

    def size(form: Form) -> int:
        return sum(abs(factor) * most for factor, most in zip(form, reach, strict=False))

    for k, level in enumerate(program.levels[1:], 1):
        free = program.forms[level.cells[0]]
        reach.append((top + size(free[:k])) // free[k] + 1)
    sizes = [size(form) for form in (*program.forms, program.key, program.twin)]
    sizes += map(size, forms_in(program.levels))
    for level in program.levels:
        sizes += [
            abs(c.constant)
            + sum(map(abs, c.factors.values())) * max(map(abs, program.codes[c.power]))
            for c in level.checks
        ]
    if max(sizes) >= SAFE:
        raise InputError("the values are too large for the cells kernel: use the engine cpsat")
