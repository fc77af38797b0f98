"""Reading grids together with what their text says of the problem, such as its sum.

The caller's own options always win over the text.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast

from frenicle.api.given_grids import as_source
from frenicle.api.problems import ProblemOptions, with_clues
from frenicle.api.setting import Setting
from frenicle.formats.read import Source
from frenicle.formats.read.figure_rows import sought_for
from frenicle.formats.read.prose import Amount, Heading, Statements
from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.errors import InputError
from frenicle.models.family_names import family_names
from frenicle.models.grid import Grid, GridLike, Size
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.models.remarks import log

MAX_COMPARED = 1000
"""Of many squares, so many at each end are compared with the sums that their text states."""


@dataclass(frozen=True)
class Asked:
    """Grids, their setting with what the text added to it, and a note for each addition."""

    setting: Setting
    grids: list[Grid]
    notes: tuple[str, ...] = ()


def asked(
    setting: Setting,
    given: "GridLike | Source",
    size: Size | None = None,
    *,
    lettered: bool = False,
    many: bool = False,
    seeks_sum: bool = False,
) -> Asked:
    """Read one grid, or with `many` all of them. If the caller `seeks_sum`, the text gives none."""
    source = as_source(given)
    if source is None:
        return Asked(setting, [setting.grid(given, lettered)])
    said, notes = source.statements(), []
    if (heading := said.heading) and setting.problem is None:
        if (headed := _with_heading(setting, heading)) is None:
            said = Statements()
        elif headed != setting:
            setting = headed
            notes.append(f"The puzzle's rules and values were read from line {heading.line}.")
    sought = setting.expected(size)
    grids = source.grids(sought, lettered) if many else [source.grid(sought, lettered)]
    if seeks_sum:
        _warn_unused(said.sums, ", since the smallest is sought")
    elif len(grids) > 1:
        _compare(setting, grids, said.sums)
    elif said.sums or said.doubtful:
        setting, note = _with_sum(setting, grids[0], said)
        notes += [note] if note else []
    return Asked(setting, grids, tuple(notes))


def with_clues_from(problem: Problem, source: Source, size: Size | None) -> Problem:
    """Add the clues in a file, and warn if it states a sum that the problem does not have."""
    made = with_clues(problem, source.grid(sought_for(problem.figure, size)))
    known = _evident_sum(made, made.clues)
    _warn_unused((it for it in source.statements().sums if it.value != known), "")
    return made


def _with_heading(setting: Setting, heading: Heading) -> Setting | None:
    """Return the setting of a puzzle sheet, or None if the caller has asked for another family."""
    try:
        names = family_names(heading.family) if heading.family else None
    except InputError:  # a title that only looks like a family
        names = None
    if names is None:
        log.warning("line %d: if this puzzle has a problem file, give --problem", heading.line)
    elif setting.family is not None and family_names(setting.family) != names:
        log.warning("line %d names the family %s, and is not used", heading.line, heading.family)
        return None
    own = {name: value for name, value in setting.options.items() if value is not None}
    options = cast(ProblemOptions, heading.options | own)
    if "rules" in heading.options and "rules" in own:
        options["rules"] = [*cast(list[str], heading.options["rules"]), *options["rules"]]
    return Setting(heading.family if names else setting.family, None, options)


def _with_sum(setting: Setting, grid: Grid, said: Statements) -> tuple[Setting, str | None]:
    """Add the text's sum to the setting, and return a note of that. Or else warn why not."""
    problem, effect = setting.problem_for(grid), ""
    known = _evident_sum(problem, grid)
    if problem.sum is not None:
        for stated in [it for it in said.sums if it.value != known][:1]:
            given = f"the given {problem.sum_noun} {problem.notation.spelt(problem.sum)}"
            log.warning("line %d states %s, but %s is used", stated.line, stated.text, given)
        return setting, None
    if not said.sums:
        for stated in [it for it in said.doubtful if it.value != known and problem.has_sum][:1]:
            advice = f"If {stated.text} in it is the {problem.sum_noun}, give --sum"
            log.warning("line %d was skipped. %s", stated.line, advice)
        return setting, None
    first, kinds = said.sums[0], {stated.is_product for stated in said.sums} - {None}
    if any(stated.value != first.value for stated in said.sums):
        _warn_unused(said.sums, ", since the text states another too")
        return setting, None
    if kinds == {True} and setting.family is None and setting.problem is None:
        setting = replace(setting, family="multiplicative")
        problem, effect = setting.problem_for(grid), ", so the lines are multiplied"
    if (
        not problem.has_sum
        or kinds - {problem.is_multiplicative}
        or _is_of_other_groups(first, problem)
    ):
        if first.value != known:
            _warn_unused(said.sums, f", since it does not suit {problem.family}")
        return setting, None
    if setting.problem is None:
        # The text of the number carries its notation, unless it has a thousands separator.
        total = first.value if isinstance(first.value, int) else first.text
        setting = replace(setting, options={**setting.options, "sum": total})
    else:
        setting = replace(setting, problem=replace(setting.problem, sum=first.value))
    return setting, f"The {problem.sum_noun} {first.text} was read from line {first.line}{effect}."


def _is_of_other_groups(stated: Amount, problem: Problem) -> bool:
    return stated.of_rows and problem.family.split("+")[0] == "blocks"


def _evident_sum(problem: Problem, grid: Grid) -> Number | None:
    """Return the sum that is given, or that a full grid has, or that the values make."""
    if problem.sum is not None:
        return problem.sum
    return reported_sum(problem, grid.numbers) if grid.full else problem.sums_from_values.get(0)


def _compare(setting: Setting, grids: list[Grid], sums: list[Amount]) -> None:
    """Warn of a sum that its square does not have. Among many squares, no stated sum is a rule."""
    if not sums:
        return
    ends = grids[:MAX_COMPARED] + grids[MAX_COMPARED:][-MAX_COMPARED:]
    problems: dict[object, Problem] = {}
    found = []
    for grid in ends:
        try:
            problem = problems.get(grid.figure) or setting.problem_for(grid)
        except InputError:  # checking it will say so, with the square's number
            return
        found.append(_evident_sum(problems.setdefault(grid.figure, problem), grid))
    if len(sums) == len(grids) == len(ends):
        wrong = [stated for stated, own in zip(sums, found, strict=True) if stated.value != own]
    else:
        wrong = [stated for stated in sums if stated.value not in found]
    _warn_unused(wrong, ", since there are several squares")


def _warn_unused(sums: Iterable[Amount], why: str) -> None:
    if stated := next(iter(sums), None):
        what = f"the {'product' if stated.is_product else 'sum'} {stated.text} is not used{why}"
        log.warning("line %d: %s. To use it, give --sum", stated.line, what)
