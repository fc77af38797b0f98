"""Checking filled squares, and grouping them into classes."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

import numpy as np

from frenicle.api.given_grids import as_grid, each_grid, filled, stacked
from frenicle.api.problems import ProblemOptions
from frenicle.api.setting import ProblemLike, Setting
from frenicle.api.stated import Asked, asked
from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.checking.dudeney import dudeney_group
from frenicle.models.checking.faults import Violation, mending_swap, violations
from frenicle.models.checking.identities import compared, letter_violations
from frenicle.models.checking.properties import lacks_core, properties, solutions_among
from frenicle.models.constructions.recognition import recognised
from frenicle.models.errors import InputError
from frenicle.models.families import FAMILIES, Layout
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid, GridLike, Size
from frenicle.models.letter_text import expression_text
from frenicle.models.making import make_problem
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.unknowns import Lettered, cell_expressions
from frenicle.models.values import Domain
from frenicle.reports.check_report import Check, Claim
from frenicle.reports.square import Square, square_in
from frenicle.reports.survey_report import SquareClass, Survey
from frenicle.symmetry.geometric import canonical_forms


def lenient_problem(setting: Setting, grid: Grid) -> Problem:
    """Make the problem that `check` holds a square to. Any numbers do, unless some are stated."""
    return testable(setting.problem_for(grid, Domain.RATIONALS))


def testable(problem: Problem) -> Problem:
    """Return the problem, unless a verdict on it would claim what no rule has checked."""
    if not problem.constraints:
        why = "holds no block" if problem.family == "blocks" else "has been given no rule"
        raise InputError(f"a {problem.figure.noun} {why}, so there is no rule to check")
    if any(lacks_core(name, Layout(problem.shape)) for name in problem.family.split("+")):
        log.warning("a %s square holds no inner square, so only magic is checked.", problem.figure)
    return problem


def check(
    square: GridLike,
    *,
    family: str = "magic",
    problem: ProblemLike | None = None,
    **options: Unpack[ProblemOptions],
) -> Check:
    """Check a filled square by plain arithmetic. The options are those of `frenicle.problem`.

    It is held to a `family`, by default magic, or to a whole `problem` or its file. For a family
    any distinct numbers will do, unless `values` says which. A sum that a text states is used.
    A square of letters is valid if it is so whatever numbers they stand for.

    >>> import frenicle
    >>> frenicle.check("8 1 6; 3 5 7; 4 9 2").properties
    ('semimagic', 'magic', 'associative', 'concentric', 'normal')
    >>> print(*frenicle.check("1 6 8; 9 2 4; 5 7 3").violations)
    the main diagonal adds up to 6, not 15
    """
    setting = Setting.of(None if family == "magic" else family, problem, options)
    question = _noted(asked(setting, square, lettered=True))
    return _checked(question.setting, question.grids[0])


def check_all(setting: Setting, squares: GridLike, size: Size | None) -> Check | Survey:
    """Check the one square in a text or file, or survey them if there are several."""
    question = _noted(asked(setting, squares, size, many=True, lettered=True))
    if len(question.grids) == 1:
        return _checked(question.setting, question.grids[0])
    return _surveyed(question.setting, question.grids)


def _noted(question: Asked) -> Asked:
    for note in question.notes:
        log.info("%s", note)
    return question


def _checked_in_letters(setting: Setting, square: Lettered) -> Check:
    if setting.options.get("values") is not None:
        raise InputError(
            "letters are not checked against values. To find their numbers, use complete"
        )
    problem, cells = lenient_problem(setting, square), cell_expressions(square)
    total, wrong = letter_violations(problem, cells)
    held = []
    distinct = all(fault.kind != "repeated" for fault in wrong)
    for name, family in FAMILIES.items() if problem.is_grid and distinct else ():
        with suppress(InputError):
            rules, layout = family(Layout(problem.shape)), Layout(problem.shape)
            asked_for = name in problem.family.split("+")
            if rules and (asked_for or name != "multiplicative") and not lacks_core(name, layout):
                held += [] if compared(rules, cells)[1] else [name]
    if not problem.is_grid and not wrong and problem.figure.family:
        held.append(problem.figure.family)
    return Check(
        valid=not wrong,
        family=problem.family,
        sum=None if total is None or total.degree else total.constant,
        sum_expression=None if total is None else expression_text(total, problem.notation),
        properties=tuple(held),
        sums=dict.fromkeys(held),
        canonical=None,
        violations=wrong,
        swap=None,
        dudeney=None,
        construction=None,
        transform=None,
        _given=square,
        _claim=Claim.of(problem),
    )


def _checked(setting: Setting, square: Grid) -> Check:
    if isinstance(square, Lettered) and square.expressions:
        return _checked_in_letters(setting, square)
    problem, grid = lenient_problem(setting, filled(square)), square.numbers
    wrong, shape = violations(problem, grid), problem.shape
    broken = [fault for fault in wrong if fault.kind in ("sum", "rule")]
    held = [name for name, has in properties(problem, grid[None]).items() if has[0]]
    members = {name: make_problem(name, shape) for name in held if name in FAMILIES}
    members |= {name: problem for name in held if name in FIGURES}
    sums = {name: reported_sum(each, grid) for name, each in members.items()}
    total = None if broken else reported_sum(problem, grid)
    method, transform = (recognised(grid) if sums and problem.is_grid else None) or (None, None)
    given = problem.filled(grid)
    return Check(
        valid=not wrong,
        family=problem.family,
        sum=total,
        properties=tuple(held),
        sums=sums,
        canonical=square_in(problem, _least(given), total),
        violations=wrong,
        swap=mending_swap(problem, grid) if broken and len(broken) == len(wrong) else None,
        dudeney=dudeney_group(grid) if shape == (4, 4) and "magic" in held else None,
        construction=method,
        transform=transform,
        _given=given,
        _claim=Claim.of(problem),
        _nouns={name: each.sum_noun for name, each in members.items()},
    )


def _surveyed(setting: Setting, grids: list[Grid]) -> Survey:
    found: list[SquareClass] = []
    invalid: list[int] = []
    held, problems = Counter[str](), {}
    for first, indexes, stack in stacked(grids):
        try:
            problem = problems[first.figure] = lenient_problem(setting, first)
        except InputError as error:
            raise InputError(f"square {indexes[0] + 1}: {error}" if indexes[0] else error) from None
        numbers = np.array(indexes) + 1
        invalid += numbers[~solutions_among(problem, stack)].tolist()
        has = properties(problem, stack)
        held += Counter({name: int(members.sum()) for name, members in has.items()})
        fours = set(numbers[has["magic"]].tolist()) if problem.shape == (4, 4) else ()
        for form, members in _grouped(numbers.tolist(), stack, problem.figure):
            group = dudeney_group(form) if members[0] in fours else None
            found.append(SquareClass(problem.filled(form), members, group))

    def faults(number: int) -> tuple[Violation, ...]:
        grid = grids[number - 1]
        return violations(problems[grid.figure], grid.numbers)

    found.sort(key=lambda each: each.squares)
    return Survey(problem, len(grids), found, sorted(invalid), held, faults)


def _grouped(indexes: list[int], grids: Array, figure: Figure) -> list[tuple[Array, list[int]]]:
    """List the canonical forms in a stack, each with the indexes of the grids that have it."""
    forms = canonical_forms(grids, figure)
    found: dict[tuple[Number, ...], tuple[Array, list[int]]] = {}
    for index, form in zip(indexes, forms, strict=True):
        found.setdefault(tuple(form.ravel().tolist()), (form, []))[1].append(index)
    return list(found.values())


def _least(grid: Grid) -> Array:
    return np.asarray(canonical_forms(grid.numbers[None], grid.figure)[0])


def canonical(square: GridLike) -> Square:
    """Return Frénicle's standard form: the least rotation or reflection, read row by row.

    >>> import frenicle
    >>> frenicle.canonical([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    Square([[2, 7, 6], [9, 5, 1], [4, 3, 8]])
    """
    grid = filled(as_grid(square))
    if isinstance(square, Square):
        return replace(square, _numbers=_least(grid), method=None)
    return Square(_least(grid), None, None, grid.figure, grid.notation)


def classes(squares: Iterable[GridLike] | str) -> dict[Square, list[int]]:
    """Group squares under rotation and reflection.

    The keys are the canonical forms, in order of first appearance. Each has the indexes, from 0,
    of its members.

    >>> import frenicle
    >>> list(frenicle.classes(["816/357/492", "637/594/182", "276/951/438"]).values())
    [[0, 2], [1]]
    """
    found = [
        (Square(form, None, None, one.figure, one.notation), members)
        for one, indexes, stack in stacked(each_grid(squares))
        for form, members in _grouped(indexes, stack, one.figure)
    ]
    return dict(sorted(found, key=lambda pair: pair[1]))
