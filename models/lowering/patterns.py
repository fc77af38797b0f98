"""Recognising the families' patterns of cells in a problem's row space, whatever its spelling."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from frenicle.models import families
from frenicle.models.constraints import Total
from frenicle.models.errors import InputError
from frenicle.models.families import Layout
from frenicle.models.lowering.linear import clue_rows, rows_of, sum_row
from frenicle.models.lowering.row_space import RowSpace, TooDenseError
from frenicle.models.numbers import Number, simplest
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem

Family = Callable[[Layout], list[Total]]

MAX_COMPARED_CELLS = 1024
"""A larger grid is taken for a family only if it has that family's very constraints."""
_SOUGHT: Sequence[Family] = (
    families.semimagic,
    families.magic,
    families.blocks,
    families.pandiagonal,
    families.associative,
    families.most_perfect,
    families.franklin,
)


def totals_of(family: Family, problem: Problem) -> list[Total]:
    """Return a family's totals on the problem's figure, or none if it does not fit there."""
    with suppress(InputError):
        if problem.is_grid:
            return family(Layout(problem.shape))
    return []


def candidates(problem: Problem) -> list[Total]:
    """Return the totals that the families would put on this figure, the commonest first."""
    found: dict[object, Total] = {}
    for rule in chain.from_iterable(totals_of(family, problem) for family in _SOUGHT):
        found.setdefault(rule.groups, rule)
    return [rule for rule in found.values() if rule.groups.count]


def first_group(rule: Total) -> Polynomial:
    return rule.added(rule.groups.cells(0).tolist())


def alike(rules: Sequence[Total]) -> Iterator[Polynomial]:
    """Yield the rows which say that all groups agree on each sum, but not what that sum is."""
    first: dict[int, Polynomial] = {}
    for rule in rules:
        for row in rows_of(replace(rule, which=0)):
            scaled = row * (1 / rule.multiple)
            yield scaled - first.setdefault(rule.which, scaled)


def may_be_alike(pattern: Total, space: RowSpace) -> bool:
    """Tell at a glance whether the rows may give a pattern's first two groups one total."""
    first, *others = map(pattern.added, pattern.groups.cells(slice(2)).tolist())
    return all(space.may_imply(other - first) for other in others)


def fitted(pattern: Total, space: RowSpace, total: Number | None) -> Total | None:
    """Return the pattern with the multiple of S and the constant that the rows give each group.

    `total` is the number that S has, if it has one. The pattern then keeps its own multiple.
    """
    if not may_be_alike(pattern, space):
        return None
    value = space.reduced(first_group(pattern))
    if value.degree > 1 or value.variables not in ((), (SUM,)):
        return None
    found = replace(pattern, multiple=Fraction(value.weights.get(SUM, 0)), constant=value.constant)
    if total is not None:
        found = replace(pattern, constant=simplest(value.constant - pattern.multiple * total))
    return found if all(map(space.implies, rows_of(found))) else None


def values_rows(problem: Problem) -> list[Polynomial]:
    """Return the row that all cells add up to the values' total, if every value is used."""
    if (total := problem.values_total(1)) is None:
        return []
    return [Polynomial.total(range(problem.cells)) - total]


def has_rules_of(problem: Problem, family: Family, with_clues: bool = False) -> bool:
    """Tell whether the problem asks just what the family does, and its sums are that family's.

    With `with_clues`, its clues must follow from those rules too.
    """
    if not (theirs := totals_of(family, problem)) or not problem.leaves_only((Total,)):
        return False
    clues = clue_rows(problem) if with_clues else []
    if set(theirs) == set(problem.constraints) and not clues:
        return True
    if problem.cells > MAX_COMPARED_CELLS:
        return False
    own_sums, their_sums = _defining(problem.totals), _defining(theirs)
    if [(r.which, r.power) for r in own_sums] != [(r.which, r.power) for r in their_sums]:
        return False
    try:
        space = RowSpace(alike(theirs))
        pairs = zip(own_sums, their_sums, strict=True)
        if not all(space.implies(first_group(a) - first_group(b)) for a, b in pairs):
            return False
        definitions = [next(rows_of(rule)) for rule in own_sums]
        for row in [*definitions, *sum_row(problem), *values_rows(problem)]:
            space.add(row)
        if not all(map(space.implies, chain(clues, _rows(problem)))):
            return False
        return all(map(RowSpace(_rows(problem)).implies, alike(theirs)))
    except TooDenseError:
        return False


def _defining(totals: Sequence[Total]) -> list[Total]:
    """Return the first total that speaks of each sum."""
    first = {rule.which: rule for rule in reversed(totals) if rule.multiple}
    return [first[which] for which in sorted(first)]


def _rows(problem: Problem) -> Iterator[Polynomial]:
    yield from (rule.gap for rule in problem.weighted)
    for rule in reversed(problem.totals):
        yield from rows_of(rule)


def definition(pattern: Total) -> Polynomial:
    """Return the row that makes S the sum which this pattern's family reports."""
    return first_group(pattern) - S * pattern.multiple
