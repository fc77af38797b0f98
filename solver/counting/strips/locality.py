"""The proof that a problem is local: a grid is valid just when each of its strips is.

A strip is `depth` neighbouring rows. Where the columns vary instead, read columns for rows.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from frenicle.models.constraints import Constraint, Total, sum_expression
from frenicle.models.errors import InputError, quoted
from frenicle.models.families import LOCAL_FAMILIES, Layout
from frenicle.models.family_names import family_rules
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid, Shape
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import TextError
from frenicle.models.parsing.reach import NotLocalError, Reach, reach_of
from frenicle.models.parsing.rule_names import parse_named_rule
from frenicle.models.parsing.rule_terms import SIDES
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.recipe import Recipe
from frenicle.models.rules import Rule
from frenicle.models.values import Pool

MAX_STRIP_CELLS = 400


@dataclass(frozen=True)
class StripRules:
    """What every strip must solve, and what the first and the last must solve besides."""

    every: Problem
    first: Problem
    last: Problem
    axis: int


class Local:
    """A problem whose rules are local. The constructor raises NotLocalError for any other."""

    def __init__(self, problem: Problem, axis: int) -> None:
        self._problem, self._recipe, self._axis = problem, _local_recipe(problem), axis
        self.width = problem.shape[1 - axis]
        self._reaches = [self._reach(rule) for rule in self._recipe.rules]
        self._block = self._recipe.block or Layout.block
        depths = [reach.depth for reach in self._reaches]
        if "blocks" in problem.family.split("+"):
            depths.append(self._block[axis])
        self.depth = max(depths, default=1)
        if self.depth * self.width > MAX_STRIP_CELLS:
            raise NotLocalError(
                f"a strip has {self.depth * self.width:,} cells, and the limit is {MAX_STRIP_CELLS}"
            )
        self.rules = self._strip_rules()

    def shape(self, rows: int) -> Shape:
        return (self.width, rows) if self._axis else (rows, self.width)

    def at(self, rows: int) -> Problem:
        """Make the problem with so many rows. A rule that does not fit in them says nothing."""
        constraints = [*self._family(rows), *self._constraints(rows, "every", "first", "last")]
        if sum_expression(constraints) is None:
            constraints = [each for each in constraints if not _speaks_of_sum(each)]
        return self._with(rows, constraints)

    def whole(self, rows: int) -> StripRules:
        """Take a grid of fewer rows than `depth` as one strip."""
        problem = self.at(rows)
        return StripRules(problem, problem, problem, self._axis)

    def _reach(self, rule: Rule | str) -> Reach:
        try:
            return reach_of(rule, self._problem.figure, self._axis)
        except TextError:  # it has been read once, with a number for that side
            why = f"the rule {quoted(rule)} depends on the number of {SIDES[self._axis]}"
            raise NotLocalError(why) from None

    def _strip_rules(self) -> StripRules:
        every, first, last = (
            self._constraints(self.depth, where) for where in ("every", "first", "last")
        )
        every = [*self._family(self.depth), *every]
        if sum_expression(every) is None and sum_expression([*first, *last]) is not None:
            raise NotLocalError("no rule that repeats says what S is")
        inner, top, bottom = (self._with(self.depth, [*every, *more]) for more in ((), first, last))
        return StripRules(inner, top, bottom, self._axis)

    def _family(self, rows: int) -> tuple[Constraint, ...]:
        return family_rules(self._problem.family, Layout(self.shape(rows), self._block))

    def _constraints(self, rows: int, *wheres: str) -> list[Constraint]:
        figure, budget, found = Rectangle(self.shape(rows)), Budget(), list[Constraint]()
        for rule, reach in zip(self._recipe.rules, self._reaches, strict=True):
            if reach.where in wheres and reach.depth <= rows:
                if isinstance(rule, Rule):
                    found.append(rule.on(figure))
                else:
                    found += parse_named_rule(rule, figure, budget)
        return found

    def _with(self, rows: int, constraints: Iterable[Constraint]) -> Problem:
        blank = Grid.blank(Rectangle(self.shape(rows)))
        made = replace(self._problem, constraints=tuple(constraints), clues=blank)
        return made if made.has_sum else replace(made, sum=None)


def rows_needed(rules: Iterable[str], width: int) -> int:
    """Count the rows in which all these rules fit. A mistake in one is left to be found later."""
    depths = [1]
    for rule in rules:
        with suppress(TextError):
            depths.append(reach_of(rule, Rectangle((width, width)), 0).depth)
    return max(depths)


def _local_recipe(problem: Problem) -> Recipe:
    """Refuse all that is not local but the user's own rules."""
    recipe = problem.recipe
    if recipe is None:
        raise NotLocalError(f"the {problem.figure.noun} is no grid that takes other sizes")
    for name in problem.family.split("+"):
        if name not in LOCAL_FAMILIES:
            raise NotLocalError(f"the rules of {name} reach across the whole grid")
    if recipe.wrap:
        raise NotLocalError("wrapped blocks join the two ends of the grid")
    if problem.clues.given.any():
        raise NotLocalError("clues belong to one size")
    if not problem.repeats:
        raise NotLocalError("the values may not repeat")
    if not isinstance(problem.values, Pool):
        raise NotLocalError(f"the values are endless ({problem.values}), not a run such as 0..3")
    if not _is_settled(recipe):
        raise NotLocalError("the values grow with the grid")
    return recipe


def _is_settled(recipe: Recipe) -> bool:
    """Tell whether the values can be listed without the number of cells."""
    with suppress(InputError):
        return recipe.values is not None and bool(as_values(recipe.values))
    return False


def _speaks_of_sum(constraint: Constraint) -> bool:
    if isinstance(constraint, Total):
        return bool(constraint.multiple)
    return any(SUM in each.variables for each in constraint.expressions)
