"""Checking what a user asks for, and making it a problem."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from frenicle.models.constraints import Compound, Constraint, Total, sum_expression
from frenicle.models.errors import InputError, as_flag, quoted
from frenicle.models.families import Layout
from frenicle.models.family_names import family_figure, family_names, family_rules, rules_in_words
from frenicle.models.figures.drawing import Drawing, straight
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid, Shape, Size, as_shape
from frenicle.models.interruption import heeding
from frenicle.models.newspapers import GRID, NEWSPAPERS, as_totals, rules_of
from frenicle.models.notation import Notation
from frenicle.models.numbers import Number, exact
from frenicle.models.parsing.budget import Budget, OverBudgetError
from frenicle.models.parsing.expressions import TextError
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.recipe import Recipe
from frenicle.models.rules import Rule
from frenicle.models.values import Domain, Pool, Values, ValuesLike

MAX_RULES = 10_000
MAX_RULE_TERMS = 200_000
"""All of a user's rules together have no more terms than this."""


class PartError(InputError):
    """A mistake in the argument named `part`, which a problem file can trace to its place.

    `index` is the entry of that argument, and `at` the character in the entry, if it is known.
    """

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
    """The ways in which it differs from the family's usual figure, in words."""
    recipe: Recipe | None = None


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
    totals: object = None,
    rules: Iterable[Rule | str] = (),
) -> Problem:
    """Check a user's arguments, and make the problem that they describe, with no clues."""
    return framed(frame_of(family, size, block, wrap, step, totals), values, sum, repeats, rules)


def resized(problem: Problem, shape: Shape) -> Problem:
    """Make a grid's problem again at another size, without its clues."""
    recipe = problem.recipe
    assert recipe is not None
    frame = frame_of(problem.family, shape, recipe.block, recipe.wrap, None)
    made = framed(frame, recipe.values, problem.sum, problem.repeats, recipe.rules)
    return replace(made, notation=problem.notation)


def frame_of(
    family: str, size: Size, block: Size | None, wrap: bool, step: object, totals: object = None
) -> Frame:
    names, wrap = family_names(family), as_flag(wrap, "wrap")
    family = "+".join(names)
    if (block is not None or wrap) and "blocks" not in names:
        advice = "" if family in (*FIGURES, *NEWSPAPERS) else f": try {family}+blocks"
        part = "wrap" if block is None else "block"
        raise PartError(f"block and wrap apply to the blocks family{advice}", part)
    if step is not None and family != "star":
        raise PartError(f"a step applies to the star, not to {family}", "step")
    if family in NEWSPAPERS:
        return _newspaper(family, size, totals)
    if totals is not None:
        raise PartError(f"totals apply to sujiko and suko, not to {family}", "totals")
    if family in FIGURES:
        drawing, lines = family_figure(family, size, step)
        changes = [f"step {drawing.step}"] if drawing.step else []
        return Frame(family, drawing, lines, rules_in_words(family), changes)
    figure = Rectangle(as_shape(size))
    layout = Layout(figure.shape, (2, 2) if block is None else as_shape(block, "block size"), wrap)
    constraints = family_rules(family, layout)
    if block is not None and not layout.holds_block:
        raise PartError(f"a {quoted(block)} block does not fit in a {figure} grid", "block")
    changes, wording = [], rules_in_words(family)
    if layout.block != (2, 2):
        changes.append("{}×{} blocks".format(*layout.block))
        wording.append("A block is {}×{}.".format(*layout.block))
    if wrap:
        changes.append("wrapped")
        wording.append("Blocks wrap round the edges.")
    recipe = Recipe(None if block is None else layout.block, wrap)
    return Frame(family, figure, constraints, wording, changes, recipe)


def _newspaper(family: str, size: Size, totals: object) -> Frame:
    if as_shape(size) != GRID.shape:
        raise InputError(f"a {family} is {GRID}, not {Rectangle(as_shape(size))}")
    try:
        printed = () if totals is None else as_totals(family, totals)
    except InputError as error:
        raise PartError(str(error), "totals") from None
    return Frame(family, replace(GRID, printed=printed), rules_of(printed), NEWSPAPERS[family])


def framed(
    frame: Frame,
    values: ValuesLike | None = None,
    sum: Number | float | str | None = None,
    repeats: bool = False,
    rules: Iterable[Rule | str] = (),
) -> Problem:
    """Make a problem from a frame and what the user adds to it."""
    figure, repeats = frame.figure, as_flag(repeats, "repeats")
    listed = [rules] if isinstance(rules, str) or not isinstance(rules, Iterable) else list(rules)
    every = _with_rules(frame, listed)
    if frame.family == "figure":
        figure = _stroked(figure, every)
    supply = _supply(frame, values, repeats)
    target, changes = _target(sum), list(frame.changes)
    if listed:
        noun = "rule" if len(listed) == 1 else "rules"
        more = "more " if frame.constraints else ""
        changes.append(f"{len(listed)} {more}{noun}")
    written: list[object] = [values] if isinstance(values, str) else []
    written += [*(values if isinstance(values, list | tuple) else ()), sum]
    stated = values if values is None or isinstance(values, str) else supply
    made = Problem(
        frame.family,
        every,
        supply,
        Grid.blank(figure),
        target,
        repeats,
        ", ".join(changes),
        wording=(*frame.wording, *(_worded(rule, figure) for rule in listed)),
        own_rules=len(listed),
        notation=Notation.of(*written[-100:]),
        recipe=frame.recipe and replace(frame.recipe, values=stated, rules=tuple(listed)),
    )
    if sum is not None and not made.has_sum:
        raise PartError(no_sum(made), "sum")
    return made


def _stroked(figure: Figure, constraints: Sequence[Constraint]) -> Drawing:
    """Draw a line through each group of a user's figure that has a total, if all are straight."""
    assert isinstance(figure, Drawing)
    totals = (r.groups.cells().tolist() for r in heeding(constraints) if isinstance(r, Total))
    lines = [cells for groups in totals for cells in groups if len(cells) > 1]
    strokes = tuple(heeding(straight(figure.sketch.points, lines)))
    whole = len(strokes) == len(lines)
    return replace(figure, sketch=replace(figure.sketch, strokes=strokes)) if whole else figure


def no_sum(problem: Problem) -> str:
    if problem.family == "blocks" and not problem.constraints:
        return f"a {problem.figure} grid holds no block, so it has no sum"
    return "no rule of this problem says what S is, so it has no sum"


def _target(total: object) -> Number | None:
    if isinstance(total, range) or (isinstance(total, str) and ".." in total):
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
    budget = Budget()
    for index, rule in enumerate(rules):
        for constraint in _constraints(rule, index, frame.figure, budget):
            every.append(constraint)
            if (terms := terms + _terms(constraint)) > MAX_RULE_TERMS:
                raise PartError(f"the rules have {MAX_RULE_TERMS:,} terms at most", "rules", index)
            own = () if isinstance(constraint, Total) else constraint.expressions
            if first_use is None and any(SUM in each.variables for each in own):
                first_use = index
    if first_use is not None and sum_expression(every) is None:
        why = "no rule says what S is: add one such as a + b = S"
        raise PartError(why, "rules", first_use, where=f"the rule {quoted(rules[first_use])}: ")
    return tuple(every)


def _terms(constraint: Constraint) -> int:
    if isinstance(constraint, Total):
        return constraint.groups.size
    if isinstance(constraint, Compound):
        return constraint.written.size
    return sum(len(each.terms) for each in constraint.expressions)


def _constraints(rule: object, index: int, figure: Figure, budget: Budget) -> Iterator[Constraint]:
    if isinstance(rule, Rule):
        budget.step(len(rule.places))
        yield rule.on(figure)
        return
    if not isinstance(rule, str):
        raise InputError(
            f"a rule is text, or is made with frenicle.rule; {quoted(rule)} is neither"
        )
    from frenicle.models.parsing.rule_names import parse_named_rule

    try:
        yield from parse_named_rule(rule, figure, budget)
    except OverBudgetError as error:
        raise PartError(str(error), "rules", index, where=f"the rule {quoted(rule)}: ") from None
    except TextError as error:
        where = f"the rule {quoted(rule)}, at character {error.at + 1:,}: "
        raise PartError(str(error), "rules", index, error.at, where) from None


def _worded(rule: object, figure: Figure) -> str:
    return rule.text(figure) if isinstance(rule, Rule) else " ".join(str(rule).split())
