"""The problem that a partly filled grid stands for, and what had to be assumed."""

from dataclasses import dataclass, replace

import numpy as np

from frenicle.api.given_grids import blanked
from frenicle.api.problems import ProblemOptions, with_clues
from frenicle.api.setting import ProblemLike, Setting
from frenicle.api.stated import Asked, asked
from frenicle.models.errors import InputError
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid, GridLike, Size, as_shape
from frenicle.models.newspapers import GRID, NEWSPAPERS
from frenicle.models.numbers import item
from frenicle.models.problem import Problem, copies
from frenicle.models.unknowns import Lettered
from frenicle.models.values import Domain, Pool
from frenicle.solver.completion.alternatives import misses_sum, misses_ties, with_endless_values
from frenicle.solver.presolve.space import MAX_BLANKS
from frenicle.solver.runtime.stop import Stop


@dataclass(frozen=True)
class Posing:
    """A problem to complete, with notes on what was assumed to make it."""

    problem: Problem
    notes: tuple[str, ...] = ()
    own_values: bool = True
    """Whether the values were the asker's choice."""
    letters: Lettered | None = None

    @property
    def assumed(self) -> str | None:
        """The range of values, such as "1 to 9", if it is only the default."""
        values = self.problem.values
        if self.own_values or not isinstance(values, Pool):
            return None
        return f"{values.items[0]} to {values.items[-1]}"


def pose(
    grid: "GridLike | Problem",
    family: str | None,
    problem: ProblemLike | None,
    options: ProblemOptions,
    stop: Stop,
    seeks_sum: bool = False,
) -> Posing:
    if isinstance(grid, Problem):
        if family is not None or problem is not None or options:
            raise InputError("a problem already has its family and options: give none with it")
        return Posing(grid)
    return pose_in(Setting.of(family, problem, options), grid, None, stop, seeks_sum)


def pose_in(
    setting: Setting, grid: GridLike, size: Size | None, stop: Stop, seeks_sum: bool
) -> Posing:
    """Read a grid that may hold letters, and pose its problem."""
    return _posed_from(asked(setting, grid, size, lettered=True, seeks_sum=seeks_sum), stop)


def pose_empty(setting: Setting, size: Size | None, stop: Stop) -> Posing | None:
    """Pose the setting's own problem, or an empty figure. Returns None if it has no size."""
    if setting.family in NEWSPAPERS and size is None:
        size = GRID.shape
    sought = setting.expected(size)
    if setting.problem is not None:
        return Posing(setting.problem)
    if size is None:
        return None
    figure = sought if isinstance(sought, Figure) else Rectangle(as_shape(size))
    return _posed_from(Asked(setting, [Grid.blank(figure)]), stop)


def _posed_from(question: Asked, stop: Stop) -> Posing:
    """Pose a grid that was read, in other values if the default ones cannot be meant."""
    setting, read = question.setting, question.grids[0]
    bare, letters = setting.problem_for(read), read if isinstance(read, Lettered) else None
    ties = letters.ties if letters else []
    bare = replace(bare, constraints=(*bare.constraints, *ties), recipe=None)
    clues, notes = blanked(read, bare), list(question.notes)
    marks = read.numbers[read.given & ~clues.given].tolist()
    if marks == [0]:
        notes.append("0 was read as a blank, since it is not among the values.")
    elif -1 in marks:
        notes.append("-1 was read as a blank, since it is repeated and nothing else is blank.")
    stated = setting.problem is not None or setting.options.get("values") is not None
    cause = None if stated else _foreign(bare, clues, bool(ties), stop)
    if cause is None:
        return Posing(with_clues(bare, clues), tuple(notes), stated, letters)
    if (~clues.given).sum() > MAX_BLANKS:
        raise InputError(f"{cause}, and the grid is too large to assume other values: give them")
    posed = with_endless_values(bare, clues, stop)
    kind = "integers" if posed.values is Domain.INTEGERS else "numbers, fractions too"
    values = f"any {kind}, with repeats" if posed.repeats else f"distinct {kind}"
    return Posing(posed, (*notes, f"Assumed {values}, since {cause}."), False, letters)


def _foreign(bare: Problem, clues: Grid, tied: bool, stop: Stop) -> str | None:
    """Say what shows that the grid does not use the default values, if anything does."""
    numbers, spelt = clues.numbers[clues.given], bare.notation.spelt
    if not (allowed := copies(bare.values, numbers)).all():
        at = int(allowed.argmin())
        cell = bare.figure.place(np.flatnonzero(clues.given)[at])
        return f"the clue {spelt(item(numbers[at]))} at {cell} is not among {bare.values}"
    if bare.sum is not None and misses_sum(bare, stop):
        return f"{bare.values} cannot make the sum {spelt(bare.sum)}"
    if tied and misses_ties(bare.with_clues(clues), stop):
        return f"{bare.values} do not fit the letters"
    return None
