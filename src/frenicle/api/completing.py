"""Completing a grid."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, Unpack

import numpy as np

from frenicle.api.grids import GridLike
from frenicle.api.posing import Posed, pose
from frenicle.api.problems import ProblemOptions
from frenicle.api.reasons import worded
from frenicle.api.setting import ProblemLike
from frenicle.api.square import Square, grid_of, solution
from frenicle.api.steps import Step, refuse_long_steps, worked
from frenicle.formats.write import notebook
from frenicle.models.checking.arithmetic import solves
from frenicle.models.errors import InputError, LimitError, as_flag, unknown
from frenicle.models.numbers import Array, Number, as_seed
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.values import Domain
from frenicle.solver.completion.alternatives import is_only, loosened
from frenicle.solver.completion.conflicts import Conflict, shrink
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.smallest import smallest
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import MAX_SMALL_CELLS, Options
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

SHRINKING = 15.0
"""Seconds spent on making a conflict minimal, where no time limit is given."""
MAX_NAMED = 40
MAX_OTHERWISE_BLANKS = 100
"""With more blanks, an impossible grid is not tried in other numbers."""

Cells = tuple[tuple[int, int], ...]


@dataclass(frozen=True, kw_only=True)
class Completion:
    """What `complete` found. Cells are (row, column), counted from 1."""

    status: Literal["solved", "impossible", "unknown"]
    problem: Problem = field(repr=False)
    """The problem that was answered, with any values that were assumed."""
    square: Square | None = None
    unique: bool | None = None
    """Whether there is no other completion (of this sum, if the smallest), where known."""
    free: int = 0
    """If there are infinitely many completions, how many cells can be chosen before all follow."""
    forced: Cells = ()
    """If there are infinitely many, the blanks that the rules make the same in all of them."""
    conflict: Cells = ()
    """If impossible, clues that cannot be completed even with all the others left out."""
    minimal: bool | None = None
    """If impossible, whether leaving out any one of those was seen to allow a completion."""
    reason: str | None = None
    """Why it is impossible or unknown."""
    notes: tuple[str, ...] = ()
    """What was assumed, and what other values would allow."""
    unknowns: Mapping[str, Number | None] = field(default_factory=dict, hash=False)
    """The value of each letter in the grid; None if the cells do not fix it."""
    steps: tuple[Step, ...] = ()
    """If they were asked for, the way to the completion."""
    otherwise: Square | None = None
    """If 1..cells was assumed and is impossible, a completion in other numbers."""
    _assumed: str | None = field(default=None, repr=False, compare=False)
    """The values that were assumed, such as "1 to 9", if it is impossible in them."""
    _least: bool = field(default=False, repr=False, compare=False)
    """Whether the smallest sum was asked for."""

    @property
    def grid(self) -> list[list[Number]] | None:
        return None if self.square is None else self.square.grid

    @property
    def sum(self) -> Number | None:
        return None if self.square is None else self.square.sum

    def _repr_html_(self) -> str:
        clues = self.problem.written_clues
        marks = dict.fromkeys(_cells(clues.given, self.problem), notebook.CLUE)
        marks |= dict.fromkeys(self.conflict, notebook.FAULT)
        shown = notebook.figure(clues if self.square is None else grid_of(self.square), "", marks)
        verdict = summary(self) if self.square else [headline(self)]
        shown += notebook.paragraphs([*verdict, *self.notes])
        if self.otherwise is not None:
            shown += self.otherwise._repr_html_()
        return shown + notebook.numbered(step.text for step in self.steps)


def headline(result: Completion) -> str:
    """The first thing that is said where there is no completion to show."""
    if result._assumed:
        return (
            f"Impossible with the numbers {result._assumed}, which were assumed: {result.reason}."
        )
    return f"{result.status.capitalize()}: {result.reason}."


def summary(result: Completion, least: bool = False) -> list[str]:
    """What is said under a completed grid."""
    noun, spelt = result.problem.sum_noun, result.problem.notation.spelt
    opening = f"The smallest {noun} is" if least else noun.capitalize()
    total = "" if result.sum is None else f"{opening} {spelt(result.sum)}. "
    letters = [
        f"{name} is not fixed" if value is None else f"{name} = {spelt(value)}"
        for name, value in result.unknowns.items()
    ]
    lines = [", ".join(letters)] if letters else []
    if not result.free:
        others = {True: "This is the only completion", False: "There are other completions"}
        ending = " with it." if least else "."
        known = "" if result.unique is None else others[result.unique] + ending
        return [(total + known).strip(), *lines] if total or known else lines
    free = "1 cell is" if result.free == 1 else f"{result.free} cells are"
    forced = (
        f"Forced (row,column): {named(result.forced)}" if result.forced else "No blank is forced."
    )
    return [f"{total}There are infinitely many completions: {free} free.", forced, *lines]


def named(cells: Cells) -> str:
    shown = " ".join(f"({row},{column})" for row, column in cells[:MAX_NAMED])
    return f"{shown} and {len(cells) - MAX_NAMED:,} more" if len(cells) > MAX_NAMED else shown


def complete(
    grid: "GridLike | Problem",
    *,
    family: str | None = None,
    problem: ProblemLike | None = None,
    smallest_sum: bool = False,
    steps: bool = False,
    seed: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    time_limit: float | None = None,
    **options: Unpack[ProblemOptions],
) -> Completion:
    """Fill the blanks of a grid, or of a problem's clues, or say why that cannot be done.

    The grid belongs to a `family`, by default magic, or to a whole `problem` or its file. The other
    options that shape it are those of `frenicle.problem`. If no values are given and the clues or
    the sum cannot belong to 1..cells, any integers or fractions are allowed, and `notes` says so.
    A cell may hold a letter, or an expression such as `"3n+1"`. A sum that a text states is used.

    `smallest_sum` finds the least sum that can be had, and `steps` the way that a person would go.
    The answer is the same every time, and each `seed` gives one of its own.
    With `engine="cpsat"`, CP-SAT alone searches, from the construction that fits the clues best.

    >>> import frenicle
    >>> frenicle.complete("8 . .; . . 7; . . .").grid
    [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    >>> frenicle.complete(". . .; . 6 .; . . .").reason
    'the rules force row 2, column 2 to be 5, not 6'
    """
    stop = Stop.of_call(time_limit)
    search, least = search_options(engine, seed, workers), as_flag(smallest_sum, "smallest_sum")
    posed = pose(grid, family, problem, options, stop, least)
    return completed(posed, search, least, as_flag(steps, "steps"), stop)


def completed(posed: Posed, search: Options, least: bool, steps: bool, stop: Stop) -> Completion:
    problem, notes = posed.problem, posed.notes
    if steps:
        refuse_long_steps(problem)
    try:
        found = (smallest if least else solve)(problem, stop, search)
        if isinstance(found, Solved):
            return _solved(posed, found, least, steps, stop)
    except LimitError as error:
        reason = stop.reason if stop.cancelled else str(error)
        return Completion(status="unknown", problem=problem, reason=reason, notes=notes)
    if posed.letters and posed.letters.ties():  # they are clues too, and cannot be left out
        reason = worded(found, problem) or "no values of the letters fit the rules and the clues"
        return Completion(status="impossible", problem=problem, reason=reason, notes=notes)
    other = _in_other_numbers(problem, stop) if posed.assumed else None
    if looser := other[0] if other else loosened(problem, False, stop):
        notes += (_advice(problem, looser),)
    budget = Stop(SHRINKING, stop) if stop.remaining == math.inf else stop
    conflict = shrink(problem, found, Options(workers=search.workers), budget)
    result = _impossible(problem, found, conflict, notes)
    return replace(result, otherwise=other[1] if other else None, _assumed=posed.assumed)


def _in_other_numbers(problem: Problem, stop: Stop) -> tuple[Problem, Square] | None:
    """A completion in integers or else in fractions, and its problem, if one is quick to find."""
    blanks = (~problem.clues.given).sum()
    if problem.cells > MAX_SMALL_CELLS and (blanks > MAX_OTHERWISE_BLANKS or problem.leftover):
        return None
    for values in (Domain.INTEGERS, Domain.RATIONALS):
        other = replace(problem, values=values)
        with suppress(LimitError, InputError):
            found = solve(
                other, stop, Options(patience=0.01, tidy=problem.cells <= MAX_SMALL_CELLS)
            )
            if isinstance(found, Solved) and solves(other, found.grid):
                return other, solution(other, found.grid)
        if problem.leftover:
            break
    return None


def completions(
    grid: "GridLike | Problem",
    *,
    family: str | None = None,
    problem: ProblemLike | None = None,
    limit: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    time_limit: float | None = None,
    **options: Unpack[ProblemOptions],
) -> Iterator[Square]:
    """Every completion, as it is found. The arguments are those of `complete`.

    Raises InputError if there may be infinitely many, and LimitError if time runs out.

    >>> import frenicle
    >>> len(list(frenicle.completions("8 . .; . . .; . . .")))
    2
    """
    from frenicle.api.listing import solutions

    stop = Stop.of_call(time_limit)
    posed = pose(grid, family, problem, options, stop)
    for note in posed.notes:
        log.info("%s", note)
    return solutions(
        posed.problem,
        up_to="none",
        limit=limit,
        workers=workers,
        engine=engine,
        time_limit=stop.remaining,
    )


def search_options(engine: str, seed: int | None, workers: int | None) -> Options:
    if engine not in ("auto", "cpsat"):
        raise unknown("engine for completing", engine, ["auto", "cpsat"])
    return Options(as_seed(seed), worker_count(workers), tidy=True, engine=engine)


def _solved(posed: Posed, found: Solved, keep_sum: bool, steps: bool, stop: Stop) -> Completion:
    problem, notes = posed.problem, posed.notes
    if not solves(problem, found.grid):
        raise RuntimeError(f"a completion of {problem} failed its check")
    if posed.letters and posed.assumed:
        notes += (f"Assumed the numbers {posed.assumed}, since no values were given.",)
    square = solution(problem, found.grid)
    rivals = replace(problem, sum=square.sum) if keep_sum else problem
    unique = False if found.free else is_only(rivals, found.grid, stop)
    return Completion(
        status="solved",
        problem=problem,
        square=square,
        unique=unique,
        free=found.free,
        forced=() if found.forced is None else _cells(found.forced, problem),
        notes=notes,
        unknowns=posed.letters.values(found.grid) if posed.letters else {},
        steps=worked(rivals, found.grid, stop, unique, posed.letters) if steps else (),
        _least=keep_sum,
    )


def _impossible(
    posed: Problem, first: Impossible, conflict: Conflict, notes: tuple[str, ...]
) -> Completion:
    """Give the reason why the marked clues conflict. One that was met before becomes a note."""
    cells = _cells(conflict.clues, posed)
    if (reason := worded(conflict.proof, posed)) is None:
        reason = f"there is no such grid, even with no clues ({posed.without_clues()})"
        if cells:
            reason = f"no completion has the marked clue{'s together' if len(cells) > 1 else ''}"
    if (other := worded(first, posed)) not in (None, reason):
        notes = (f"With all the clues, {other}.", *notes)
    return Completion(
        status="impossible",
        problem=posed,
        conflict=cells,
        minimal=conflict.minimal,
        reason=reason,
        notes=notes,
    )


def _advice(posed: Problem, looser: Problem) -> str:
    if looser.repeats != posed.repeats:
        return "It can be completed if values may repeat: try --repeats."
    return f"It can be completed with other numbers: try --values {looser.values}."


def _cells(mask: Array, problem: Problem) -> Cells:
    return tuple(map(problem.figure.position, np.flatnonzero(mask).tolist()))
