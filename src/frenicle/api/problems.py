"""Making problems."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np

from frenicle.models.errors import InputError, as_flag, quoted
from frenicle.models.family_names import family_figure, family_names
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid, GridLike, Size
from frenicle.models.lowering.system import System
from frenicle.models.making import make_problem
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.models.rules import Rule
from frenicle.models.values import Pool, ValuesLike
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

    from frenicle.formats.read import Expected


class ProblemOptions(TypedDict, total=False):
    """What may be said of a problem besides its family, size and clues."""

    values: ValuesLike | None
    sum: Number | float | str | None
    repeats: bool
    block: Size | None
    wrap: bool
    step: int | str | None
    totals: str | Sequence[object] | None
    rules: Iterable[Rule | str]


def problem(
    family: str, size: Size, *, clues: GridLike = None, **options: Unpack[ProblemOptions]
) -> Problem:
    """Make a problem of any family, or of a combination such as `"magic+blocks"`.

    `size` is `5`, `(4, 6)` or `"4x6"`. The options are:

    - `values`: numbers, or text such as `"0..8"` or `"primes:2..100"`; by default 1..cells.
    - `sum`: only this sum.
    - `clues`: a grid with None in the cells that are free.
    - `repeats`: let any value be used any number of times.
    - `block`, `wrap`: for `blocks`, the size of a block, and whether blocks wrap round the edges.
    - `step`: for `star`, how many points on each line reaches.
    - `totals`: for `sujiko` and `suko`, the totals that are printed, such as `"21 15 27 22"`.
    - `rules`: further rules, as text such as `"r1c1 < r4c4"` or made with `rule`.

    >>> import frenicle
    >>> frenicle.problem("pandiagonal", 4, values="0..15")
    <Problem pandiagonal 4×4, values 0..15>
    """
    return with_clues(make_problem(family, size, **options), clues)


def read_problem(
    path: str | os.PathLike[str], *, clues: GridLike = None, **options: Unpack[ProblemOptions]
) -> Problem:
    """Read the problem in a TOML file. Options override its own; rules and clues are added.

    >>> import frenicle
    >>> frenicle.count(frenicle.read_problem("examples/sujiko.toml")).raw
    1
    """
    from frenicle.formats import problem_files

    if strays := options.keys() - ProblemOptions.__annotations__:
        raise TypeError(f"read_problem() got an unexpected keyword argument {min(strays)!r}")
    stated = {name: value for name, value in options.items() if value is not None}
    return with_clues(problem_files.read_problem(path, stated), clues)


def with_clues(made: Problem, clues: GridLike) -> Problem:
    """Return the problem with these clues as well as its own."""
    if clues is None:
        return made
    from frenicle.api.given_grids import as_grid, blanked  # a plain count loads no reader
    from frenicle.formats.read.figure_rows import sought_for

    grid, own = blanked(as_grid(clues, sought_for(made.figure)), made), made.clues
    if grid.shape == own.shape and own.given.any():
        if len(clashes := np.flatnonzero(own.given & grid.given & (own.numbers != grid.numbers))):
            place, value = made.figure.place(clashes[0]), own.numbers.flat[clashes[0]]
            raise InputError(f"{place} differs from the problem's own clue there, {value}")
        grid = Grid(
            np.where(own.given, own.numbers, grid.numbers),
            own.given | grid.given,
            notation=grid.notation,
        )
    return made.with_clues(grid)


def expected(family: str | None, size: Size | None, step: object) -> "Expected":
    """Say which shape or figure a reader of grids is to look for."""
    name = family_names(family or "magic")[0]
    if name not in FIGURES:
        return size
    from frenicle.formats.read.figure_rows import AnySize

    return AnySize(name, step) if size is None else family_figure(name, size, step)[0]


def magic(size: Size, *, clues: GridLike = None, **options: Unpack[ProblemOptions]) -> Problem:
    """Rows, columns and both diagonals have one sum. The options are those of `problem`."""
    return problem("magic", size, clues=clues, **options)


def semimagic(size: Size, *, clues: GridLike = None, **options: Unpack[ProblemOptions]) -> Problem:
    """Rows and columns have one sum. The options are those of `problem`."""
    return problem("semimagic", size, clues=clues, **options)


def blocks(size: Size, *, clues: GridLike = None, **options: Unpack[ProblemOptions]) -> Problem:
    """Every 2×2 block of neighbouring cells has one sum. The options are those of `problem`."""
    return problem("blocks", size, clues=clues, **options)


def cp_model(problem: Problem, *, hint: bool = False) -> "tuple[CpModel, list[list[IntVar]]]":
    """Return the problem's CP-SAT model and its cell variables by row, for rules of your own.

    No symmetry is broken. Enumerate with `num_workers = 1`: with more, CP-SAT loses solutions.
    `hint` suggests the construction that agrees with most clues, if one suits. It binds nothing.

    >>> import frenicle
    >>> model, cells = frenicle.cp_model(frenicle.magic(3))
    >>> _ = model.add(cells[0][0] > cells[0][1])
    """
    from frenicle.models.constructions.hints import closest
    from frenicle.models.lowering.cpsat import Model

    listed = finite_problem(problem, Stop.of_call())
    built = Model(System(listed, plain=True))
    if as_flag(hint, "hint") and (square := closest(listed)) is not None:
        built.hint(square)
    return built.model, problem.figure.in_rows(built.cells)


def as_problem(given: object) -> Problem:
    if not isinstance(given, Problem):
        raise InputError(f"expected a problem, such as frenicle.magic(4), not {quoted(given)}")
    return given


def finite_problem(given: object, stop: Stop) -> Problem:
    """Check a caller's problem, and cut endless values down to those that a solution can hold."""
    posed = as_problem(given)
    if isinstance(posed.values, Pool):
        return posed
    from frenicle.solver.presolve.bounding import finite

    return finite(posed, stop)
