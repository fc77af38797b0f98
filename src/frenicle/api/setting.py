"""What is known of a problem before its grid is read: a family and options, or the whole of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from typing import TypeAlias

from frenicle.api.given_grids import as_grid, each_grid
from frenicle.api.problems import ProblemOptions, as_problem, expected, read_problem
from frenicle.formats.read import Expected, read_grids
from frenicle.formats.read.figure_rows import sought_for
from frenicle.models.errors import InputError
from frenicle.models.family_names import family_names
from frenicle.models.grid import Grid, GridLike, Size
from frenicle.models.making import make_problem
from frenicle.models.newspapers import EXAMPLES, NEWSPAPERS, totals_text
from frenicle.models.problem import Problem
from frenicle.models.values import Values

ProblemLike: TypeAlias = Problem | str | PathLike[str]
"""A problem, or the name of its file."""


@dataclass(frozen=True)
class Setting:
    """Either a whole problem, or a family and options that wait for a grid to give the size."""

    family: str | None
    problem: Problem | None
    options: ProblemOptions

    @classmethod
    def of(
        cls, family: str | None, problem: ProblemLike | None, options: ProblemOptions
    ) -> "Setting":
        if problem is None:
            return cls(family, None, options)
        if isinstance(problem, str | PathLike) and family is None:
            return cls(None, read_problem(problem, **options), {})
        if family is not None or options:
            raise InputError("a problem already has its family and options: give none with it")
        return cls(None, as_problem(problem), {})

    def expected(self, size: Size | None = None) -> Expected:
        """Say which shape or figure a reader is to look for."""
        if self.problem is None:
            return expected(self.family, size, self.options.get("step"))
        if size is not None:
            raise InputError("a problem has its size: give no other")
        return sought_for(self.problem.figure, self.problem.shape)

    def grid(self, source: GridLike, lettered: bool = False) -> Grid:
        return as_grid(source, self.expected(), lettered)

    def grids(self, source: GridLike | Iterable[GridLike]) -> Iterator[Grid]:
        return each_grid(source, self.expected())

    def grids_in_file(self, path: str, size: Size | None) -> list[Grid]:
        return read_grids(path, self.expected(size))

    def problem_for(self, grid: Grid, values: Values | None = None) -> Problem:
        """Make the problem of this grid, in its notation. `values` stand where none are stated."""
        made = self.problem or self._made(grid, values)
        if made.family in NEWSPAPERS and not made.figure.printed:
            example = EXAMPLES[made.family]
            raise InputError(f"a {made.family} needs its totals, as in --totals '{example}'")
        if grid.figure != made.figure:
            raise InputError(f"this is a {grid.figure.noun}, not a {made.figure.noun}")
        return made.in_notation_of(grid)

    def _made(self, grid: Grid, values: Values | None) -> Problem:
        options, figure = self.options.copy(), grid.figure
        if figure.printed and self.family in NEWSPAPERS:
            options["totals"] = options.get("totals") or totals_text(figure.printed)
        if (
            options.get("values") is None
            and family_names(self.family or "magic")[0] not in NEWSPAPERS
        ):
            options["values"] = values
        if figure.is_grid:
            return make_problem(self.family or "magic", grid.shape, **options)
        if figure.family is None or figure.size is None:
            raise InputError("this figure is no family's: give its problem")
        options["step"] = options.get("step") or figure.step
        return make_problem(self.family or figure.family, figure.size, **options)
