"""Restating a problem so that solvers meet its meaning, and not its spelling.

The result has the same solutions, with the same S if the problem has one. It holds for these very
values, clues and sum, so it must not be given others. The passes are:

1. Each equation takes its plainest form. One about a single cell becomes a clue.
2. The families' patterns that the equations imply are put in, as the families hold them.
3. Whatever then follows from the rest is dropped.
4. Like totals are gathered into one, as a family's are.

A checkpoint is tied to the restated problem, so a change here must go on making the old one too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np

from frenicle.models import families
from frenicle.models.constraints import (
    STATEMENTS,
    Comparison,
    Compound,
    Constraint,
    Statement,
    Total,
)
from frenicle.models.figures.figure import Listed
from frenicle.models.grid import Grid
from frenicle.models.lowering import patterns
from frenicle.models.lowering.congruences import as_congruence
from frenicle.models.lowering.implied import Judge, follows_from_distinctness
from frenicle.models.lowering.linear import rows_of, sum_row
from frenicle.models.lowering.row_space import RowSpace, TooDenseError
from frenicle.models.numbers import SAFE, Number, compact
from frenicle.models.parsing.claims import equation
from frenicle.models.polynomials import SUM, Polynomial, S
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Pool

MAX_SPANNED_ENTRIES = 200_000
"""If a family's groups hold more cells than this in all, its rows are left out of the algebra."""


@dataclass(frozen=True)
class Restated:
    problem: Problem
    broken: bool = False
    """Whether one of its rules was seen to hold in no solution of the others."""


def restated(problem: Problem, keep_sum: bool = False) -> Restated:
    """Restate a problem. Unless `keep_sum` is set, it may gain an S, or a number for its S."""
    if all(map(_is_pattern, problem.constraints)):
        return Restated(problem)
    plain = _with_plain_equations(problem)
    try:
        found = _without_implied(_with_patterns(plain, keep_sum))
    except TooDenseError:
        found = Restated(plain)
    made = replace(found.problem, constraints=_gathered(found.problem))
    if problem.sum is None and made.sums_from_values.get(0) == made.sum:
        made = replace(made, sum=None)
    return replace(found, problem=problem if made == problem else made)


def _is_pattern(rule: Constraint) -> bool:
    """Tell whether it is a total as families hold them, rather than a single equation."""
    return isinstance(rule, Total) and not (
        isinstance(rule.groups, Listed) and rule.groups.count == 1
    )


def _row(rule: Constraint) -> Polynomial | None:
    """Return the row of a constraint that is a single equation."""
    if isinstance(rule, Comparison) and rule.sign == "=":
        return rule.gap
    return next(rows_of(rule)) if isinstance(rule, Total) and not _is_pattern(rule) else None


def _rank(rule: Constraint) -> int:
    """Order the rules so that the plainest of those that speak of S says what it is."""
    if isinstance(rule, Total):
        return 0 if _is_pattern(rule) else 1 if rule.power == 1 else 3
    if isinstance(rule, Comparison) and rule.gives_sum:
        return 2 if rule.expressions[0].degree == 1 else 3
    return 4


def _with_plain_equations(problem: Problem) -> Problem:
    rules = sorted((_plainest(rule, problem) for rule in problem.constraints), key=_rank)
    pinned: dict[int, Number] = {}
    kept = [rule for rule in rules if not _pins(rule, problem, pinned)]
    clues = problem.clues
    if pinned:
        values = compact(list(pinned.values()))
        numbers = clues.numbers.astype(np.result_type(clues.numbers, values))
        given = clues.given.copy()
        numbers.flat[list(pinned)], given.flat[list(pinned)] = values, True
        clues = Grid(numbers, given, clues.figure)
    return replace(problem, constraints=tuple(kept), clues=clues)


def _plainest(rule: Constraint, problem: Problem) -> Constraint:
    """Make a linear equation a total if it is one, and a total of powers that is S a statement."""
    if isinstance(rule, Compound):
        return as_congruence(rule, problem.values)
    if isinstance(rule, Total):
        if rule.power == 1 or rule.which or not rule.multiple or _is_pattern(rule):
            return rule
        ends = problem.values.items if isinstance(problem.values, Pool) else [0]
        if max(-ends[0], ends[-1]) ** rule.power * rule.groups.size >= SAFE >> 8:
            return rule  # only as a total are the powers shifted to fit 64 bits
        name, row = rule.label(rule.groups.cells(0)), next(rows_of(rule))
    elif isinstance(rule, Comparison) and rule.sign == "=" and rule.gap.degree == 1:
        name, row = rule.name, rule.gap
    else:
        return rule
    return equation((row, name), (Polynomial(), "0"), problem.figure)


def _pins(rule: Constraint, problem: Problem, pinned: dict[int, Number]) -> bool:
    """If a rule gives one cell a value that a clue could, note that in `pinned`."""
    if not isinstance(rule, Total) or _is_pattern(rule) or rule.multiple:
        return False
    if (rule.groups.size, rule.power) != (1, 1):
        return False
    cell, value, clues = int(rule.groups.cells(0)[0]), rule.constant, problem.clues
    if cell in pinned or clues.given.flat[cell]:
        return False
    used = int((clues.numbers[clues.given] == value).sum()) + list(pinned.values()).count(value)
    if copies(problem.values, compact([value]))[0] <= (0 if problem.repeats else used):
        return False
    pinned[cell] = value
    return True


def _spanned(rules: Iterable[Constraint]) -> list[Polynomial]:
    """Return the rows of the patterns among the rules, unless they are too many."""
    own = [cast(Total, rule) for rule in rules if _is_pattern(rule)]
    if sum(rule.groups.count * rule.groups.size for rule in own) > MAX_SPANNED_ENTRIES:
        return []
    return [row for rule in own for row in rows_of(rule)]


def _with_patterns(problem: Problem, keep_sum: bool) -> Problem:
    if problem.cells * 4 > MAX_SPANNED_ENTRIES or all(_row(r) is None for r in problem.constraints):
        return problem
    found, total = _implied_patterns(problem.without_clues(), keep_sum)
    own = [rule for rule in problem.constraints if _is_pattern(rule)]
    rest = [rule for rule in problem.constraints if not _is_pattern(rule)]
    return replace(problem, constraints=(*own, *found, *rest), sum=total)


@lru_cache(maxsize=4)  # a puzzle is solved many times over, with only its clues changed
def _implied_patterns(problem: Problem, keep_sum: bool) -> tuple[Sequence[Total], Number | None]:
    """Return the patterns that the equations imply and the problem lacks, and its number for S."""
    loose = [row for rule in problem.constraints if (row := _row(rule)) is not None]
    spanned = _spanned(problem.constraints)
    said, space = RowSpace(spanned), RowSpace([*spanned, *sum_row(problem), *loose])
    if space.is_contradictory:
        return (), problem.sum
    candidates, has_sum = patterns.candidates(problem), problem.has_sum
    for pattern in () if has_sum or keep_sum else candidates:
        plausible = pattern.groups.count > 1 and patterns.may_be_alike(pattern, space)
        if plausible and all(map(space.implies, patterns.alike([pattern]))):
            space.add(patterns.definition(pattern))
            has_sum = True
            break
    total = problem.sum
    if has_sum and not (fixed := space.reduced(S)).degree:
        total = fixed.constant
    own = [rule for rule in problem.constraints if _is_pattern(rule)]
    found: list[Total] = []
    for pattern in candidates:
        if (rule := patterns.fitted(pattern, space, total)) and _adds_to(said, [rule]):
            found.append(rule)
    squares = [rule for rule in patterns.totals_of(families.bimagic, problem) if rule.power == 2]
    sums = {rule.which for rule in [*cast(list[Total], own), *found] if rule.multiple}
    plausible = sums == {0} and all(patterns.may_be_alike(rule, space) for rule in squares)
    if plausible and all(map(space.implies, patterns.alike(squares))):
        found += squares
    return tuple(found), problem.sum if keep_sum else total


def _adds_to(space: RowSpace, totals: Sequence[Total]) -> bool:
    """Put the totals' rows in a space, and return whether any of them was new."""
    return sum(space.add(row) for rule in totals for row in rows_of(rule)) > 0


def _without_implied(problem: Problem) -> Restated:
    kept = [rule for rule in problem.constraints if _is_pattern(rule)]
    rest = [rule for rule in problem.constraints if not _is_pattern(rule)]
    rest = [rule for rule in rest if not follows_from_distinctness(rule, problem)]
    if not rest:
        return Restated(replace(problem, constraints=tuple(kept)))
    spanned = _spanned(kept)
    small = problem.cells <= MAX_SPANNED_ENTRIES and bool(spanned or not kept)
    defined = replace(problem, constraints=tuple(kept)).has_sum
    if problem.has_sum and not defined:  # the rule that says what S is must stay
        first = next(rule for rule in rest if replace(problem, constraints=(rule,)).has_sum)
        rest.remove(first)
        kept.append(first)
        spanned.append(cast(Polynomial, _row(first)))
    facts = sum_row(problem) + (patterns.values_rows(problem) if small else [])
    clues = problem.clues.entries() if small else {}
    space = RowSpace(row.given(clues) if clues else row for row in [*spanned, *facts])
    statements: dict[object, Statement] = {}
    for rule in rest:
        row = _row(rule)
        if isinstance(rule, Total) or (row is not None and row.degree <= 1):
            if space.add(cast(Polynomial, row).given(clues)):
                kept.append(_in_cells(rule, problem))
        elif isinstance(rule, STATEMENTS):
            statements.setdefault(_sameness(rule), rule)
        else:
            kept.append(rule)
    if space.is_contradictory:
        return Restated(problem, broken=True)
    judge = Judge(problem, replace(problem, constraints=tuple(kept)).totals if small else [], space)
    verdicts = [(rule, judge.verdict(rule)) for rule in statements.values()]
    kept += [rule for rule, verdict in verdicts if not verdict]
    broken = any(verdict is False for _, verdict in verdicts)
    return Restated(replace(problem, constraints=tuple(kept)), broken)


def _in_cells(rule: Constraint, problem: Problem) -> Constraint:
    """Write S out in an equation with weights, if a total says what it is."""
    defining = problem.sum_rule
    if not isinstance(rule, Comparison) or defining is None or defining.power > 1:
        return rule
    if SUM not in rule.gap.variables or not rule.gap.variables[1:]:
        return rule
    row = rule.gap.with_sum(cast(Polynomial, problem.sum_expression))
    return equation((row, rule.name), (Polynomial(), "0"), problem.figure)


def _sameness(statement: Statement) -> object:
    """Return what a statement has in common with its repeats and its multiples."""
    if not isinstance(statement, Comparison):
        return statement
    gap = statement.gap.primitive()
    return statement.sign, gap if "<" in statement.sign else frozenset([gap, gap * -1])


def _gathered(problem: Problem) -> tuple[Constraint, ...]:
    like: dict[object, list[Constraint]] = {}
    for number, rule in enumerate(problem.constraints):
        key: object = number
        if isinstance(rule, Total) and not _is_pattern(rule):
            key = rule.groups.size, rule.multiple, rule.constant, rule.power, rule.which
        like.setdefault(key, []).append(rule)
    return tuple(
        _joined(cast(list[Total], rules)) if len(rules) > 1 else rules[0] for rules in like.values()
    )


def _joined(totals: Sequence[Total]) -> Total:
    groups = [rule.groups.cells(0) for rule in totals]
    names = tuple(rule.label(cells) for rule, cells in zip(totals, groups, strict=True))
    listed = tuple(tuple(cells.tolist()) for cells in groups)
    return replace(totals[0], groups=Listed(totals[0].groups.shape, listed, names))
