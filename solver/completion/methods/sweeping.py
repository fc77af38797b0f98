"""Completing a grid with rigid rules by the sweep that counts them.

It meets one square of each orbit of the symmetries that keep the clues, so a search that ends with
none is a proof. Its pieces are taken in a random order.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.grid import Grid
from frenicle.models.lowering.algebra import cell_lattice
from frenicle.models.numbers import Array
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task, Turn
from frenicle.solver.counting.gates import Probe, piece_gates
from frenicle.solver.counting.sweep.ways import (
    Way,
    may_be_rigid,
    problem_refusal,
    rigid_freedom,
    values_refusal,
    ways,
)
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import with_twins
from frenicle.symmetry.group import Chain

if TYPE_CHECKING:
    from frenicle.solver.counting.sweep.tree import Tree

Walks = dict[bytes, tuple[Array, list[Array]]]
"""From a piece's gates to those gates after its whole walk, and its squares."""

MAX_SPARE = 8
"""Each value to spare multiplies the search."""
PIECE = 2e4
RUN_ON = 200
"""A search that seems to need no more than this many turns is given them all at once."""
MAX_KEPT = 3e6
"""Steps in a search whose squares are kept, for a puzzle or a conflict sifts them many times."""


def takes(task: Task) -> bool:
    problem = task.problem
    if (
        problem_refusal(problem)
        or not may_be_rigid(problem)
        or len(task.pool) > problem.cells + MAX_SPARE
    ):
        return False
    if values_refusal(task.system):
        return False
    lattice = cell_lattice(task.system)
    return lattice is None or len(lattice.basis) <= rigid_freedom(problem)


def attempt(task: Task, turn: Turn) -> Outcome | None:
    known = task.kept(_ways)
    known[:] = known or ways(task.system, turn.stop)
    for rank, way in enumerate(tuple(known)):
        probe = way.tree.probe(turn.stop)
        steps = turn.effort / way.tree.step_seconds
        if probe.steps <= RUN_ON * steps:
            steps += 3 * probe.steps
        elif rank:
            break
        if outcome := _search(task, way, probe, int(steps), turn):
            return outcome
    return None


def _ways(task: Task) -> list[Way]:
    """Filled by the first attempt, for the rest."""
    return []


def _search(task: Task, way: Way, probe: Probe, steps: int, turn: Turn) -> Outcome | None:
    split = probe.cut(PIECE)
    walks = _walks(way.tree) if way.sifted and probe.steps < MAX_KEPT else None
    for piece in turn.rng.permutation(split["pieces"]).tolist():
        gates = piece_gates(way.tree.depth, split, piece)
        stacks = map(way.agreeing, _walk(way.tree, gates, steps, turn.stop, walks))
        if (square := _chosen(task, stacks, way, turn.rng)) is not None:
            return Solved(task.system.scales[1].numbers(square).reshape(task.problem.shape))
        if (steps := steps - int(gates[:, 2].sum())) <= 0:
            return None
    return Impossible()


@lru_cache(maxsize=1)
def _walks(tree: "Tree") -> Walks:
    return {}


def _walk(
    tree: "Tree", gates: Array, steps: int, stop: Stop, walks: Walks | None
) -> Iterator[Array]:
    """As `Tree.squares`, to the last detail, so that what was kept changes no answer."""
    if walks is None:
        yield from tree.squares(gates, stop, steps)
        return
    key, stacks = gates.tobytes(), list[Array]()
    if key in walks and walks[key][0][:, 2].sum() < steps:
        gates[...], stacks = walks[key]
        yield from stacks
        return
    for rows in tree.squares(gates, stop, steps):
        stacks.append(rows.astype(np.int32))
        yield rows
    if gates[:, 2].sum() < steps:
        walks[key] = gates, stacks


def _chosen(
    task: Task, stacks: Iterator[Array], way: Way, rng: np.random.Generator
) -> Array | None:
    """A square in the orbit of one of these: the first that will do or, with a seed, any."""
    found = (with_twins(task.system, rows) for rows in stacks if len(rows))
    if (avoid := task.options.avoid) is not None:
        found = (_differing(task, avoid, squares, way.group) for squares in found)
    elif task.options.seed is not None:
        return _drawn(found, way, rng)
    return next((squares[0] for squares in found if len(squares)), None)


def _drawn(stacks: Iterator[Array], way: Way, rng: np.random.Generator) -> Array | None:
    """Every square of their orbits is equally likely."""
    square, seen = None, 0
    for squares in stacks:
        seen += len(squares)
        if rng.random() * seen < len(squares):
            square = rng.choice(squares)
    if square is not None:
        for level in way.group.levels:
            square = square[rng.choice(level)]
    return square


def _differing(task: Task, avoid: Grid, squares: Array, group: Chain) -> Array:
    """The values differ, so a symmetry that moves a cell changes what it holds."""
    cells = np.flatnonzero(avoid.given)
    moving = [move for move in group.generators if (move[cells] != cells).any()]
    squares = np.vstack([squares, *(squares[:, move] for move in moving[:1])])
    differs = task.system.scales[1].numbers(squares[:, cells]) != avoid.numbers.flat[cells]
    return np.asarray(squares[differs.any(axis=1)])
