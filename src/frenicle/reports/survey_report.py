"""What a check found in many squares: their classes, their families, and which of them fail."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frenicle.formats.kinds import PICTURES
from frenicle.models.checking.dudeney import PATTERNS
from frenicle.models.checking.faults import Violation
from frenicle.models.grid import Grid
from frenicle.models.problem import Problem
from frenicle.reports.check_report import SHOWN, Claim, violation_data, violation_lines

if TYPE_CHECKING:
    from frenicle.reports.output import Output

MAX_EXPLAINED = 1000
"""The most invalid squares whose faults the JSON has."""


@dataclass(frozen=True)
class SquareClass:
    """The squares, counted from 1, that are the same under rotation and reflection."""

    canonical: Grid
    squares: list[int]
    dudeney: str | None


@dataclass(frozen=True)
class Survey:
    problem: Problem
    """The problem that they were held to. Squares of several sizes have one each."""
    squares: int
    classes: list[SquareClass]
    """The classes, in the order in which they first appear."""
    invalid: list[int]
    """The squares, counted from 1, that do not solve their problem."""
    properties: Mapping[str, int]
    """How many of the squares belong to each family."""
    faults: Callable[[int], tuple[Violation, ...]]
    """Finds what is wrong with the square of this number."""

    @property
    def valid(self) -> bool:
        return not self.invalid

    @property
    def dudeney(self) -> dict[str, int]:
        """How many of the classes are in each of Dudeney's groups."""
        groups = Counter(found.dudeney for found in self.classes)
        return {name: groups[name] for name in PATTERNS if groups[name]}


def show_survey(survey: Survey, out: "Output") -> None:
    if out.format in PICTURES:
        from frenicle.pictures import marks, sheets

        shown = (marks.MarkedGrid(found.canonical, _members(found, 3)) for found in survey.classes)
        with out.opened() as file:
            sheets.gallery(file, out.format, _headline(survey), shown)
    elif out.format == "json":
        out.report(text="", data=_data(survey))
    else:
        out.report(text="\n".join(_lines(survey)), data=None)


def _data(survey: Survey) -> dict[str, object]:
    return {
        "valid": survey.valid,
        "family": survey.problem.family,
        "squares": survey.squares,
        "distinct": len(survey.classes),
        "invalid": survey.invalid,
        "properties": dict(survey.properties),
        "dudeney": survey.dudeney,
        "classes": list(map(vars, survey.classes)),
        "violations": [
            {"square": number} | violation_data(fault)
            for number in survey.invalid[:MAX_EXPLAINED]
            for fault in survey.faults(number)
        ],
    }


def _headline(survey: Survey) -> str:
    claim, distinct = Claim.of(survey.problem), len(survey.classes)
    if survey.invalid:
        verdict = f"{len(survey.invalid):,} not {claim.name}"
    else:
        verdict = f"{'each' if claim.is_noun else 'all'} {claim.name}"
    noun = "classes" if distinct > 1 else "class"
    return f"{survey.squares:,} squares in {distinct:,} {noun}, {verdict}"


def _lines(survey: Survey) -> list[str]:
    def indented(lines: list[str], count: int) -> list[str]:
        more = [f"and {count - SHOWN:,} more"] if count > SHOWN else []
        return [f"  {line}" for line in lines + more]

    failures = [
        f"square {number}: {'; '.join(violation_lines(survey.faults(number), 2))}"
        for number in survey.invalid[:SHOWN]
    ]
    lines = [_headline(survey), *indented(failures, len(survey.invalid))]
    twins = [found for found in survey.classes if len(found.squares) > 1]
    lines.append("duplicates under rotation and reflection:" + ("" if twins else " none"))
    lines += indented([_members(found, SHOWN) for found in twins[:SHOWN]], len(twins))
    tallies = {"properties": survey.properties, "classes by Dudeney group": survey.dudeney}
    for label, tally in tallies.items():
        if tally:
            lines.append(f"{label}: {', '.join(f'{name} {n:,}' for name, n in tally.items())}")
    return lines


def _members(found: SquareClass, most: int) -> str:
    numbers = found.squares
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    noun = "squares" if len(numbers) > 1 else "square"
    return f"{noun} {', '.join(map(str, numbers[:most]))}{more}"
