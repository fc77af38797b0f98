"""Setting a Sujiko or a Suko: fill the grid, read its totals off it, and then take clues out."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from frenicle.models.errors import LimitError
from frenicle.models.figures.figure import PrintedTotal
from frenicle.models.grid import Grid
from frenicle.models.newspapers import CIRCLES, COLOURS, GRID, rules_of
from frenicle.models.numbers import Array, item
from frenicle.models.problem import Problem
from frenicle.solver.completion.alternatives import is_only
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.puzzles.grading import attempt, described
from frenicle.solver.puzzles.puzzles import Thinned, drawn, thin
from frenicle.solver.puzzles.steps.working import Grade
from frenicle.solver.runtime.stop import Stop

TRIES = 300
TRIES_FOR_NO_CLUES = 40
"""Newspapers print a Suko with no clues. After so many tries, one with clues will do."""

Cells = tuple[int, ...]


def _is_connected(cells: Cells) -> bool:
    reached = [cells[0]]
    for at in reached:
        beside = (c for c in cells if abs(c // 3 - at // 3) + abs(c % 3 - at % 3) == 1)
        reached += [cell for cell in beside if cell not in reached]
    return len(reached) == len(cells)


@cache
def colourings() -> list[tuple[Cells, Cells, Cells]]:
    """List the ways to cut the grid into pieces of 2, 3 and 4 cells, none of them a circle's."""
    every = range(GRID.cells)
    cuts = (
        (two, three, tuple(cell for cell in every if cell not in two + three))
        for two in combinations(every, 2)
        for three in combinations([cell for cell in every if cell not in two], 3)
    )
    return [cut for cut in cuts if all(map(_is_connected, cut)) and cut[2] not in CIRCLES]


def with_totals_of(problem: Problem, square: Array, rng: np.random.Generator) -> Problem:
    """Give a problem the totals that this filled grid has. A Suko's colours are drawn at random."""
    groups: list[tuple[Cells, str | None]] = [(cells, None) for cells in CIRCLES]
    if problem.family == "suko":
        groups += zip(colourings()[rng.integers(len(colourings()))], COLOURS.values(), strict=False)
    totals = tuple(
        PrintedTotal(cells, item(square.flat[list(cells)].astype(object).sum()), colour)
        for cells, colour in groups
    )
    clues = Grid(problem.clues.numbers, problem.clues.given, replace(GRID, printed=totals))
    return replace(problem, constraints=(*rules_of(totals), *problem.constraints), clues=clues)


def set_totals(
    problem: Problem,
    wanted: Grade | None,
    givens: int | None,
    rng: np.random.Generator,
    workers: int,
    stop: Stop,
) -> tuple[Problem, Thinned | Impossible]:
    """Make a puzzle, and return it with the problem that has its totals."""
    for turn in range(TRIES):
        if isinstance(square := drawn(problem, rng, workers, stop), Impossible):
            return problem, square
        posed, kept = with_totals_of(problem, square, rng), problem.clues.given
        usual = givens is None and problem.family == "suko" and turn < TRIES_FOR_NO_CLUES
        if wanted:
            found = attempt(posed, square, wanted, givens, rng, workers, stop)
        elif usual or givens == kept.sum():
            found = Thinned(square, kept, minimal=True) if is_only(posed, square, stop) else None
        else:
            full = np.ones(problem.shape, dtype=bool)
            found = thin(posed, square, full, givens, rng, workers, stop)
        if found and givens in (None, found.given.sum()):
            return posed, found
    raise LimitError(f"found no {described(wanted, givens)} in {TRIES} tries, so there may be none")
