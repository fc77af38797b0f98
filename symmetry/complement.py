"""Value complement: replacing each value v by least + greatest − v."""

from dataclasses import dataclass, replace

import numpy as np

from frenicle.models.constraints import (
    STATEMENTS,
    Among,
    Congruent,
    Consecutive,
    Different,
    Parity,
    Total,
)
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.symmetry.group import Chain
from frenicle.symmetry.structure import outline


def complement_holds(system: System) -> bool:
    """Tell whether the complement of every solution is known to be a solution."""
    if not system.problem.has_only((Total, *STATEMENTS)) or not _statements_mirror(system):
        return False
    codes, top = system.codes[1], system.codes[1][-1]
    if codes != [top - code for code in reversed(codes)] or system.copies != system.copies[::-1]:
        return False
    linear = [e for e in system.equations if e.power == 1]
    for e in linear:
        if e.share and system.sums[e.which].power != 1:
            return False
        mirrored = e.share and e.share * len(system.sums[e.which].cells) * top
        if sum(e.weights) * top != mirrored + 2 * e.constant:
            return False
    # (c − v)² = c² − 2cv + v², so equal totals of squares stay equal if the plain totals are too.
    plain = {e.cells: (e.weights, e.which, e.share, e.constant) for e in linear if e.is_total}
    for e in system.equations:
        says_total = not e.share and e.constant == max(e.weights, default=0) * system.total(e.power)
        if e.power == 1 or (says_total and len(e.cells) == system.cells == sum(system.copies)):
            continue
        if e.power > 2 or not e.share or e.which == 0:
            return False
        first = system.sums[e.which].cells
        alike = len(e.cells) == len(first) and e.share == e.weights[0] and not e.constant
        if not alike or e.cells not in plain or plain[e.cells] != plain.get(first):
            return False
    return True


def _statements_mirror(system: System) -> bool:
    """Tell whether complement takes each statement to one of them. Only linear ones are tried."""
    problem, scale = system.problem, system.scales[1]
    both = scale.number(system.codes[1][0]) + scale.number(system.codes[1][-1])
    outlines = set(map(outline, problem.statements))
    for statement in problem.statements:
        own = statement.expressions
        if any(each.degree > 1 or SUM in each.variables for each in own):
            return False
        # An expression becomes its pivot less itself.
        pivots = [both * sum(each.weights.values()) + 2 * each.constant for each in own]
        mirrored = tuple(Polynomial.number(p) - each for p, each in zip(pivots, own, strict=True))
        if isinstance(statement, Different | Consecutive):
            kept = len(set(pivots)) == 1
        elif isinstance(statement, Among):
            kept = {pivots[0] - value for value in statement.values} == set(statement.values)
        elif isinstance(statement, Parity):
            kept = pivots[0] % 2 == 0
        elif isinstance(statement, Congruent):
            left = set(statement.remainders)
            kept = {(pivots[0] - remainder) % statement.modulus for remainder in left} == left
        else:
            kept = outline(replace(statement, expressions=mirrored)) in outlines
        if not kept:
            return False
    return True


def with_twins(system: System, rows: Array) -> Array:
    """Return the squares in rows of codes and a flag, and the complements of the flagged ones."""
    squares, twins = rows[:, :-1], rows[:, -1] != 0
    return np.vstack([squares, system.codes[1][-1] - squares[twins]])


def mirrored_sum(system: System, code: int) -> int:
    """Return the code of a complement's sum, given the code of the solution's own."""
    return len(system.sums[0].cells) * system.codes[1][-1] - code if system.sums else 0


@dataclass(frozen=True)
class Balance:
    """Cells whose total no permutation of the group changes, and that complement reflects.

    A search may keep to 2 × total ≤ `limit`. Where that is strict, the square's complement is
    a twin in another orbit, which the search does not meet.
    """

    cells: tuple[int, ...]
    limit: int


def balances(system: System, group: Chain) -> list[Balance]:
    """List the ways to halve a search by complement. One whose total cannot vary saves nothing."""
    if not complement_holds(system):
        return []
    choices = [total.cells for total in system.sums[:1]]
    choices += sorted(map(tuple, group.orbits), key=len)
    return [Balance(cells, len(cells) * system.codes[1][-1]) for cells in choices]
