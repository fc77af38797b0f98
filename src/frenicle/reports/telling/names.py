"""What a worked solution calls cells, letters, sums and rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from frenicle.models.numbers import Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.reports.telling.equation_text import Arithmetic, listing
from frenicle.solver.puzzles.steps.facts import Fact, Known, expressions_of


@dataclass(frozen=True)
class Names:
    problem: Problem
    known: Known
    """The values of the variables that the solution has reached so far."""
    letters: Lettered | None = None

    @cached_property
    def written(self) -> dict[int, str]:
        """The text in each cell that holds letters."""
        return self.letters.texts if self.letters else {}

    @cached_property
    def meanings(self) -> dict[int, Polynomial]:
        return expressions_of(self.problem, self.letters)

    @property
    def spare(self) -> str:
        return "numbers on offer" if self.problem.repeats else "unused numbers"

    def spelt(self, number: Number) -> str:
        return self.problem.notation.spelt(number)

    def numbers(self, values: Iterable[Number], word: str = "or") -> str:
        return listing(list(map(self.spelt, sorted(values))), word)

    def symbol(self, variable: int) -> str:
        """Write a variable as it stands in an equation."""
        if variable < 0:
            taken = self.letters is not None and ord("S") in self.letters.letters
            return ("Sum" if taken else "S") + "′" * (-1 - variable)
        if variable >= self.problem.cells:
            return chr(variable - self.problem.cells)
        own = self.written.get(variable)
        if own is None:
            return self.problem.figure.symbol(variable)
        return own if own.isalnum() else f"({own})"

    def name(self, variable: int) -> str:
        """Write a variable as it stands in a sentence."""
        if variable == -1:
            return f"the {self.problem.sum_noun}"
        if variable < 0:
            return f"the other sum, {self.symbol(variable)},"
        if variable >= self.problem.cells:
            return self.symbol(variable)
        figure = self.problem.figure
        place = figure.place(variable)
        if variable in self.written:
            return f"{self.written[variable]} ({place})"
        if figure.places and not figure.names:
            return f"{place} ({self.symbol(variable)})"
        return place

    def arithmetic(self, wanted: int | None = None) -> Arithmetic:
        """Make a writer of equations, in which the cell that is `wanted` is a question mark."""
        is_cell = wanted is not None and 0 <= wanted < self.problem.cells
        marked = is_cell and wanted not in self.written and len(self.symbol(wanted or 0)) > 1

        def symbol(variable: int) -> str:
            return "?" if marked and variable == wanted else self.symbol(variable)

        return Arithmetic(self.problem.notation, self.known, symbol)

    def equation(self, fact: Fact) -> str:
        left, right = fact.without_letters.expressions
        return self.arithmetic().equation(left, right)


def subject(fact: Fact) -> str:
    """Name a rule so that it can start a sentence: a user's own text must not get a capital."""
    if not fact.unnamed:
        return fact.name
    return f"the rule on {fact.name}" if fact.rule else f"the rule {fact.name}"


def how_often(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times} times")
