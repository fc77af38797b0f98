"""What a filled square is, and what is wrong with it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Unpack

from frenicle.api.grids import GridLike, as_grid, each_grid, filled, stacked
from frenicle.api.problems import ProblemOptions
from frenicle.api.setting import ProblemLike, Setting
from frenicle.api.square import Square
from frenicle.api.stated import asked
from frenicle.formats.write import notebook
from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.checking.faults import Violation, mending_swap, violations
from frenicle.models.checking.properties import lacks_core, properties
from frenicle.models.errors import InputError
from frenicle.models.families import FAMILIES, Layout
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid
from frenicle.models.making import make_problem
from frenicle.models.numbers import Array, Number
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.values import Domain
from frenicle.symmetry.dudeney import dudeney_group
from frenicle.symmetry.geometric import canonical_forms
from frenicle.symmetry.recognition import recognised
from frenicle.symmetry.survey import grouped


@dataclass(frozen=True, kw_only=True)
class Check:
    """What `check` found. It is true if the square is valid."""

    valid: bool
    family: str
    sum: Number | None
    """The sum of the family's rules, or None if they do not agree."""
    properties: tuple[str, ...]
    """Every family that the square belongs to, and "normal" if it holds 1..cells."""
    sums: Mapping[str, Number | None] = field(hash=False)
    """The sum that it has as a member of each of those families."""
    canonical: Square
    violations: tuple[Violation, ...]
    swap: tuple[tuple[int, int], ...] | None
    """Two cells, counted from 1, whose exchange makes it valid."""
    dudeney: str | None
    """For a magic square of order 4, Dudeney's group, from "I" to "XII"."""
    construction: str | None
    """The method whose square this is, once that is changed as `transform` says."""
    transform: str | None

    _drawn: tuple[Grid, str] | None = field(default=None, repr=False, compare=False)
    """The square as it was given, and what it is or is not."""

    def __bool__(self) -> bool:
        return self.valid

    def _repr_html_(self) -> str:
        assert self._drawn
        marks = {place: notebook.FAULT for fault in self.violations for place in fault.cells}
        lines = [*map(str, self.violations), f"properties: {', '.join(self.properties) or 'none'}"]
        return notebook.figure(*self._drawn, marks) + notebook.paragraphs(lines)


def lenient_problem(setting: Setting, grid: Grid) -> Problem:
    """The problem that `check` holds a square to: any numbers will do, unless some are stated."""
    return testable(setting.problem_for(grid, Domain.RATIONALS))


def testable(problem: Problem) -> Problem:
    """The problem, unless a verdict on it would claim what no rule has checked."""
    if not problem.constraints:
        why = "holds no block" if problem.family == "blocks" else "has been given no rule"
        raise InputError(f"a {problem.figure.noun} {why}, so there is no rule to check")
    if any(lacks_core(name, Layout(problem.shape)) for name in problem.family.split("+")):
        log.warning("a %s square holds no inner square, so only magic is checked.", problem.figure)
    return problem


def claim(problem: Problem) -> str:
    """What a valid square is said to be."""
    if problem.own_rules or problem.clues.given.any():
        return "a solution"
    return problem.family if problem.is_grid else f"a magic {problem.figure.noun}"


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

    >>> import frenicle
    >>> frenicle.check("8 1 6; 3 5 7; 4 9 2").properties
    ('semimagic', 'magic', 'associative', 'concentric', 'normal')
    >>> print(*frenicle.check("1 6 8; 9 2 4; 5 7 3").violations)
    the main diagonal adds up to 6, not 15
    """
    setting = Setting.of(None if family == "magic" else family, problem, options)
    question = asked(setting, square)
    for note in question.notes:
        log.info("%s", note)
    given = filled(question.grids[0])
    return checked(lenient_problem(question.setting, given), given.numbers)


def checked(problem: Problem, grid: Array) -> Check:
    wrong, shape = violations(problem, grid), problem.shape
    broken = [fault for fault in wrong if fault.kind in ("sum", "rule")]
    held = [name for name, has in properties(problem, grid[None]).items() if has[0]]
    sums = {n: reported_sum(make_problem(n, shape), grid) for n in held if n in FAMILIES}
    sums |= {n: reported_sum(problem, grid) for n in held if n in FIGURES}
    total = None if broken else reported_sum(problem, grid)
    method, transform = (recognised(grid) if sums and problem.is_grid else None) or (None, None)
    given = problem.filled(grid)
    return Check(
        valid=not wrong,
        family=problem.family,
        sum=total,
        properties=tuple(held),
        sums=sums,
        canonical=_least(given, total),
        violations=wrong,
        swap=mending_swap(problem, grid) if broken and len(broken) == len(wrong) else None,
        dudeney=dudeney_group(grid) if shape == (4, 4) and "magic" in held else None,
        construction=method,
        transform=transform,
        _drawn=(given, _headline(problem, not wrong, total)),
    )


def _headline(problem: Problem, valid: bool, total: Number | None) -> str:
    noun, spelt = problem.sum_noun, "" if total is None else problem.notation.spelt(total)
    verdict = claim(problem) if valid else f"not {claim(problem)}"
    if total is None:
        return verdict
    if valid:
        return f"{verdict}, with {noun} {spelt}"
    return f"{verdict}: the {noun}s agree ({spelt}), but the values are wrong"


def _least(grid: Grid, total: Number | None) -> Square:
    least = canonical_forms(grid.numbers[None], grid.figure)[0]
    return Square(least, total, None, grid.figure, grid.notation)


def canonical(square: GridLike) -> Square:
    """The rotation or reflection that is least when read row by row: Frénicle's standard form.

    >>> import frenicle
    >>> frenicle.canonical([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    Square([[2, 7, 6], [9, 5, 1], [4, 3, 8]])
    """
    return _least(filled(as_grid(square)), square.sum if isinstance(square, Square) else None)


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
        for form, members in grouped(indexes, stack, one.figure)
    ]
    return dict(sorted(found, key=lambda pair: pair[1]))
