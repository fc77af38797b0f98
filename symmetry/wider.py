"""Classes under a figure's rotations and reflections together with one more kind of move.

Complement replaces each value v by least + greatest − v. The torus shifts a grid's rows and columns
round. Neither need keep the rules: a class counts if it holds a solution.
"""

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.figures.figure import precedes
from frenicle.models.lowering.algebra import matrix
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.models.values import Pool
from frenicle.symmetry.classes import Classes, Respect

WIDER = "complement", "torus"
MAX_TORUS_CELLS = 400
_EXACT = 2**52
"""Floating point adds whole numbers up exactly below this."""


def refuse_wider(problem: Problem, up_to: str, bounded: bool) -> None:
    if up_to == "torus" and not problem.is_grid:
        raise InputError(f"only a grid wraps round into a torus, not a {problem.figure.noun}")
    if up_to == "torus" and problem.cells > MAX_TORUS_CELLS:
        raise InputError(f"a torus has {MAX_TORUS_CELLS} cells at most, not {problem.cells:,}")
    if up_to == "complement":
        if bounded or not isinstance(problem.values, Pool):
            raise InputError("a complement needs the values as a range or a list, and no bound")
        items = problem.values.items
        if not isinstance(items, range) and items != tuple(
            items[0] + items[-1] - value for value in reversed(items)
        ):
            raise InputError(f"the values ({problem.values}) are not their own complement")


def torus_moves(problem: Problem) -> Array:
    """Return every shift of a grid after every rotation and reflection, the identity first."""
    moves, shape = problem.figure.moves(), problem.shape
    rolled = [np.roll(moves.reshape(-1, *shape), by, axis=(1, 2)) for by in np.ndindex(shape)]
    return np.unique(np.array(rolled, dtype=np.intp).reshape(-1, problem.cells), axis=0)


class Wider:
    def __init__(self, system: System, classes: Classes, up_to: str) -> None:
        self._system, self._classes = system, classes
        problem = system.problem
        self._top = system.codes[1][-1] if up_to == "complement" else None
        moves = problem.figure.moves() if up_to == "complement" else torus_moves(problem)
        self._moves = moves
        weights, self._constant = _one_equation(system)
        self._weights = weights[moves.argsort(axis=1)].T

    def first(self, squares: Array, same_sum: bool = False, same: Respect = None) -> Array:
        """Which solutions are the least solutions of their classes, as for `Classes`."""
        first = self._classes.first(squares, same_sum, same)
        open_ = np.flatnonzero(first)
        sources = squares[open_] if self._top is None else self._top - squares[open_]
        which, move = np.nonzero(sources @ self._weights == self._constant)
        leading = sources[which, self._moves[move, 0]] <= squares[open_[which], 0]
        which, move = which[leading], move[leading]
        own, images = squares[open_[which]], sources[which[:, None], self._moves[move]]
        less = precedes(images, own)
        beaten = self._classes.rival(images[less], own[less], False, same_sum, same)
        first[open_[which[less][beaten]]] = False
        return first


def _one_equation(system: System) -> tuple[Array, float]:
    """A mixture of the linear equations, on the cells alone. Few images pass it but solutions."""
    n, plain = system.cells, all(total.power == 1 for total in system.sums)
    rows = matrix(system, [e for e in system.equations if e.power == 1 and plain])
    mixed = np.random.default_rng(0).integers(1, 2**16, len(rows)).astype(object) @ rows
    mixed = mixed + np.zeros(rows.shape[1], dtype=object)
    for which, total in enumerate(system.sums):
        mixed[list(total.cells)] += mixed[len(system.codes) * n + which]
    if abs(mixed).sum() * (system.codes[1][-1] + 1) >= _EXACT:
        return np.zeros(n), 0.0
    return mixed[:n].astype(float), -float(mixed[-1])
