"""Checking what a user asks for, and making it a problem."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from frenicle.models.constraints import Constraint, Total, sum_expression
from frenicle.models.errors import InputError, as_flag, quoted
from frenicle.models.families import Layout
from frenicle.models.family_names import family_figure, family_names, family_rules, rules_in_words
from frenicle.models.figures.drawing import Drawing, straight
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid, Size, as_shape
from frenicle.models.looks import Look, Notation
from frenicle.models.numbers import Number, exact
from frenicle.models.parsing.expressions import TextError
from frenicle.models.parsing.rule_names import parse_named_rule
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.rules import Rule
from frenicle.models.values import Domain, Pool, Values, ValuesLike

MAX_RULES = 10_000
MAX_RULE_TERMS = 200_000
"""In all of a user's rules together."""


class PartError(InputError):
    """A mistake in one argument: in its `index`-th entry, and `at` that character, if known."""

    def __init__(self, why: str, part: str, index: int = 0, at: int | None = None, where: str = ""):
        super().__init__(where + why)
        self.why, self.part, self.index, self.at = why, part, index, at


@dataclass(frozen=True)
class Frame:
    """A figure, with the rules that it has before a user adds any."""

    family: str
    figure: Figure
    constraints: Sequence[Constraint] = ()
    wording: Sequence[str] = ()
    changes: Sequence[str] = ()
    """How it differs from the family's usual one."""


def make_problem(
    family: str,
    size: Size,
    *,
    values: ValuesLike | None = None,
    sum: Number | float | str | None = None,
    repeats: bool = False,
    block: Size | None = None,
    wrap: bool = False,
    step: int | str | None = None,
    rules: Iterable[Rule | str] = (),
) -> Problem:
    """A problem with no clues."""
    return framed(frame_of(family, size, block, wrap, step), values, sum, repeats, rules)


def frame_of(family: str, size: Size, block: Size | None, wrap: bool, step: object) -> Frame:
    names, wrap = family_names(family), as_flag(wrap, "wrap")
    family = "+".join(names)
    if (block is not None or wrap) and "blocks" not in names:
        advice = f": try {family}+blocks" * (family not in FIGURES)
        part = "wrap" if block is None else "block"
        raise PartError(f"block and wrap apply to the blocks family{advice}", part)
    if step is not None and family != "star":
        raise PartError(f"a step applies to the star, not to {family}", "step")
    if family in FIGURES:
        drawing, totals = family_figure(family, size, step)
        changes = [f"step {drawing.step}"] if drawing.step else []
        return Frame(family, drawing, totals, rules_in_words(family), changes)
    figure = Rectangle(as_shape(size))
    layout = Layout(figure.shape, (2, 2) if block is None else as_shape(block, "block size"), wrap)
    constraints = family_rules(family, layout)
    if block is not None and not layout.holds_block:
        raise PartError(f"a {quoted(block)} block does not fit in a {figure} grid", "block")
    changes = ["{}×{} blocks".format(*layout.block)] * (layout.block != (2, 2)) + ["wrapped"] * wrap
    wording = rules_in_words(family)
    wording += ["A block is {}×{}.".format(*layout.block)] * (layout.block != (2, 2))
    wording += ["Blocks wrap round the edges."] * wrap
    return Frame(family, figure, constraints, wording, changes)


def framed(
    frame: Frame,
    values: ValuesLike | None = None,
    sum: Number | float | str | None = None,
    repeats: bool = False,
    rules: Iterable[Rule | str] = (),
) -> Problem:
    figure, repeats = frame.figure, as_flag(repeats, "repeats")
    listed = [rules] if isinstance(rules, str) or not isinstance(rules, Iterable) else list(rules)
    every = _with_rules(frame, listed)
    if frame.family == "figure":
        figure = _stroked(figure, every)
    supply = _supply(frame, values, repeats)
    more = f"{len(listed)} {'more ' * bool(frame.constraints)}rule{'s' * (len(listed) > 1)}"
    written: list[object] = [values] if isinstance(values, str) else []
    written += [*(values if isinstance(values, list | tuple) else ()), sum]
    look = Look(figure if isinstance(figure, Drawing) else None, Notation.of(*written[-100:]))
    made = Problem(
        frame.family,
        figure,
        every,
        supply,
        Grid.blank(figure.shape, look),
        _target(sum),
        repeats,
        ", ".join([*frame.changes, *[more] * bool(listed)]),
        wording=(*frame.wording, *(_worded(rule, figure) for rule in listed)),
        own_rules=len(listed),
    )
    if sum is not None and not made.has_sum:
        raise PartError(no_sum(made), "sum")
    return made


def _stroked(figure: Figure, constraints: Sequence[Constraint]) -> Drawing:
    """A user's figure, with a line through each group that has a total, if all are straight."""
    assert isinstance(figure, Drawing)
    totals = (rule.groups.cells().tolist() for rule in constraints if isinstance(rule, Total))
    lines = [cells for groups in totals for cells in groups if len(cells) > 1]
    strokes = tuple(straight(figure.sketch.points, lines))
    whole = len(strokes) == len(lines)
    return replace(figure, sketch=replace(figure.sketch, strokes=strokes)) if whole else figure


def no_sum(problem: Problem) -> str:
    if problem.family == "blocks" and not problem.constraints:
        return f"a {problem.figure} grid holds no block, so it has no sum"
    return "no rule of this problem says what S is, so it has no sum"


def _target(total: object) -> Number | None:
    if isinstance(total, range) or ".." in str(total):
        why = "a problem has one sum. Only a count takes a range: in Python, as `sums`"
        raise PartError(why, "sum")
    try:
        return None if total is None else exact(total, "the sum")
    except InputError as error:
        raise PartError(str(error), "sum") from None


def _supply(frame: Frame, values: ValuesLike | None, repeats: bool) -> Values:
    cells = frame.figure.cells
    if values is None:
        multiplied = "multiplicative" in frame.family.split("+")
        return Domain.POSITIVE if multiplied else Pool(range(1, cells + 1))
    try:
        supply = as_values(values, cells)
    except InputError as error:
        raise PartError(str(error), "values") from None
    if isinstance(supply, Pool):
        if repeats and not supply.distinct:
            return as_values(set(supply.items))
        if not repeats and len(supply) < cells:
            why = f"{len(supply)} values for {cells} cells: list more, or allow repeats"
            raise PartError(why, "values")
    return supply


def _with_rules(frame: Frame, rules: Sequence[object]) -> tuple[Constraint, ...]:
    if len(rules) > MAX_RULES:
        raise PartError(f"a problem has {MAX_RULES:,} rules at most", "rules", MAX_RULES)
    every, terms, first_use = list(frame.constraints), 0, None
    for index, rule in enumerate(rules):
        for constraint in _constraints(rule, index, frame.figure):
            every.append(constraint)
            if isinstance(constraint, Total):
                terms += constraint.groups.size
                continue
            terms += sum(len(each.terms) for each in constraint.expressions)
            if first_use is None and any(SUM in each.variables for each in constraint.expressions):
                first_use = index
        if terms > MAX_RULE_TERMS:
            raise PartError(f"the rules have {MAX_RULE_TERMS:,} terms at most", "rules", index)
    if first_use is not None and sum_expression(every) is None:
        why = "no rule says what S is: add one such as a + b = S"
        raise PartError(why, "rules", first_use, where=f"the rule {quoted(rules[first_use])}: ")
    return tuple(every)


def _constraints(rule: object, index: int, figure: Figure) -> list[Constraint]:
    if isinstance(rule, Rule):
        return [rule.on(figure)]
    if not isinstance(rule, str):
        raise InputError(
            f"a rule is text, or is made with frenicle.rule; {quoted(rule)} is neither"
        )
    try:
        return parse_named_rule(rule, figure)
    except TextError as error:
        where = f"the rule {quoted(rule)}, at character {error.at + 1:,}: "
        raise PartError(str(error), "rules", index, error.at, where) from None


def _worded(rule: object, figure: Figure) -> str:
    return rule.text(figure) if isinstance(rule, Rule) else " ".join(str(rule).split())
