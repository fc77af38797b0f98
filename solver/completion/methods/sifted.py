"""Completing a rigid grid that has further rules, by the search that would count it.

That search sets aside the rules that spoil the symmetry, and sifts each orbit for them. Its pieces
are tallied in a random order. The first that is not empty gives a square, and if all are empty
there is none.
"""

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.errors import InputError
from frenicle.models.numbers import Array
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.counting.orbits import OrbitSearch
from frenicle.solver.counting.request import Request
from frenicle.solver.presolve.proofs import Impossible

RUN_ON = 200
"""A search may seem to need this many turns, for it mostly ends at an early piece."""


def refusal(task: Task) -> str | None:
    problem = task.problem
    if not problem.statements and all(rule.groups.count > 1 for rule in problem.totals):
        return "it takes only grids with rules beyond a family's"
    return None if task.lines_alone.is_rigid else "it takes only rigid totals on distinct values"


def budget(task: Task, this_round: Round) -> float:
    """Pass on a small grid, which needs no compile, and when a second completion is wanted."""
    return 0 if task.is_small or task.options.avoid is not None else this_round.effort


def attempt(task: Task, turn: Turn) -> Outcome | None:
    from frenicle.solver.counting.affording import search_within

    try:
        search = search_within(task.kept(_request), RUN_ON * turn.effort, turn.stop)
    except InputError:  # its numbers are too large
        return None
    if search is None:
        return None
    for piece in turn.rng.permutation(search.pieces).tolist():
        if any(search.tally(piece, turn.stop).values()):
            return Solved(_first(search, piece, turn))
    return Impossible()


def _request(task: Task) -> Request:
    return Request(task.problem, "none", raw_only=True).restated


def _first(search: OrbitSearch, piece: int, turn: Turn) -> Array:
    """Return a solution from a piece that has one."""
    stacks: list[Array] = []
    search.representatives(piece, turn.stop, stacks.append)
    for squares in search.solutions(np.vstack(stacks)):
        turn.stop.check()
        if len(squares):
            return np.asarray(search.system.grids(squares[[turn.rng.integers(len(squares))]])[0])
    raise RuntimeError("a piece that was tallied as having squares yielded none")


METHOD = Method(
    name="sifted", attempt=attempt, kinds=(Total, *STATEMENTS), refusal=refusal, budget=budget
)
