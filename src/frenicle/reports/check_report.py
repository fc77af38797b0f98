"""What a check found in one square, as text, JSON, HTML or a picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from frenicle.formats.kinds import PICTURES
from frenicle.formats.write import notebook
from frenicle.formats.write.styles import grid_text
from frenicle.models.checking.arithmetic import MAX_LISTED
from frenicle.models.checking.faults import Violation
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.numbers import Number, item
from frenicle.models.problem import Problem
from frenicle.reports.json_fields import public_fields
from frenicle.reports.notebook_figures import figure_html
from frenicle.reports.square import Square, grid_of

if TYPE_CHECKING:
    from frenicle.reports.output import Output

SHOWN = 12
"""The most lines of one kind in the text. JSON has more."""

MAX_SHOWN_SIDE = 30


@dataclass(frozen=True)
class Claim:
    """What a valid square is said to be, and what its S is called."""

    name: str
    is_noun: bool = False
    """Whether the name is like "a solution", and not like "magic"."""
    sum_noun: str = "sum"

    @classmethod
    def of(cls, problem: Problem) -> "Claim":
        if problem.own_rules or problem.figure.printed or problem.clues.given.any():
            return cls("a solution", True, problem.sum_noun)
        name = problem.family if problem.is_grid else f"a magic {problem.figure.noun}"
        return cls(name, not problem.is_grid, problem.sum_noun)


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
    canonical: Square | None
    """None for a square of letters."""
    violations: tuple[Violation, ...]
    swap: tuple[tuple[int, int], ...] | None
    """Two cells, counted from 1, whose exchange makes it valid."""
    dudeney: str | None
    """For a magic square of order 4, Dudeney's group, from "I" to "XII"."""
    construction: str | None
    """The method whose square this is, once that is changed as `transform` says."""
    transform: str | None
    sum_expression: str | None = None
    """For a square of letters, the sum in those letters."""

    _given: Grid | None = field(default=None, repr=False, compare=False)
    _claim: Claim = field(default=Claim("magic"), repr=False, compare=False)
    _nouns: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """What each of the `sums` is called."""

    def __bool__(self) -> bool:
        return self.valid

    def _repr_html_(self) -> str:
        assert self._given
        lines = _findings(self, self._given, SHOWN)
        lines.append(f"properties: {', '.join(self.properties) or 'none'}")
        drawn = figure_html(self._given, _headline(self, self._given), faults=self.violations)
        return drawn + notebook.paragraphs(lines)


def _headline(found: Check, grid: Grid) -> str:
    claim = found._claim
    verdict = claim.name if found.valid else f"not {claim.name}"
    total = found.sum_expression if found.sum is None else grid.notation.spelt(found.sum)
    if total is None:
        return verdict
    if found.valid:
        return f"{verdict}, with {claim.sum_noun} {total}"
    return f"{verdict}: the {claim.sum_noun}s agree ({total}), but the values are wrong"


def violation_data(fault: Violation) -> dict[str, object]:
    return {name: value for name, value in vars(fault).items() if value not in (None, ())}


def violation_lines(faults: tuple[Violation, ...], most: int = SHOWN) -> list[str]:
    """Word the first broken rules, and everything that is wrong with the values."""
    sums = [str(fault) for fault in faults if fault.kind in ("sum", "rule")]
    opening = "and at least" if len(sums) == MAX_LISTED else "and"
    more = f"{opening} {len(sums) - most} more sums are off"
    shown = sums if len(sums) <= most + 1 else [*sums[:most], more]
    return shown + [str(fault) for fault in faults if fault.kind not in ("sum", "rule")]


def _findings(found: Check, grid: Grid, most: int) -> list[str]:
    lines = violation_lines(found.violations, most)
    if grid.texts and not found.valid:
        lines.append("to look for numbers that make it right, use complete")
    if found.swap:
        cells, spelt = [grid.figure.cell(*at) or 0 for at in found.swap], grid.notation.spelt
        ends = [f"{spelt(item(grid.numbers.flat[c]))} ({grid.figure.place(c)})" for c in cells]
        lines.append(f"to mend it, swap {' and '.join(ends)}")
    return lines


def show_check(found: Check, out: "Output", title: str = "", draw: str | None = None) -> None:
    assert found._given
    if draw and found._given.texts:
        raise InputError(f"the {draw} can be drawn for numbers, not for letters")
    grid, headline = found._given, _headline(found, found._given)
    if out.format in PICTURES:
        from frenicle.pictures import marks, sheets

        if not title:
            title = found.construction or "" if draw == "stages" else headline
        notes, rings = _findings(found, grid, 6), found.swap or ()
        board = marks.MarkedGrid(grid, title, notes, faults=found.violations, rings=rings)
        with out.opened() as file:
            sheets.single(file, out.format, board, draw)
        return
    lines = [headline, *(f"  {line}" for line in _findings(found, grid, SHOWN))]
    others = {name: own for name, own in found.sums.items() if own is not None and own != found.sum}
    spelt = grid.notation.spelt
    names = [
        f"{name} ({found._nouns[name]} {spelt(others[name])})" if name in others else name
        for name in found.properties
    ]
    lines.append(f"properties: {', '.join(names) or 'none'}")
    if found.dudeney:
        lines.append(f"Dudeney group: {found.dudeney}")
    if found.construction:
        lines.append(f"construction: {found.construction}, {found.transform}")
    canonical = None if found.canonical is None else grid_of(found.canonical)
    if canonical and max(grid.shape) <= MAX_SHOWN_SIDE ** (1 if grid.figure.is_grid else 2):
        lines += ["canonical form:", grid_text(canonical)]
    faults = [violation_data(fault) for fault in found.violations]
    data = public_fields(found) | {
        "sums": dict(found.sums),
        "canonical": canonical,
        "violations": faults,
    }
    out.report(text="\n".join(lines), data=data)
