"""Completing a grid with rigid rules by the sweep that counts them.

It meets one square of each orbit of the symmetries that keep the clues, so a search that ends with
none is a proof. Its pieces are taken in a random order.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.solver.completion.outcome import Outcome, Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn
from frenicle.solver.counting.gates import Probe, piece_gates
from frenicle.solver.counting.sweep.ways import (
    Way,
    ways,
)
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import with_twins
from frenicle.symmetry.group import Chain

if TYPE_CHECKING:
    from frenicle.solver.counting.sweep.tree import Tree

Walks = dict[bytes, tuple[Array, list[Array]]]
"""It maps a piece's gates to those gates after its whole walk, and to its squares."""

MAX_TINY_CELLS = 16
PIECE = 2e4
"""Steps in each of the pieces that the search is cut into."""
RUN_ON = 200
"""A search that seems to need no more than this many turns is given them all at once."""
MAX_KEPT = 3e6
"""Steps in a search whose squares are kept, for a puzzle or a conflict sifts them many times."""


def refusal(task: Task) -> str | None:
    return None if task.is_rigid else "it takes only rigid linear rules on distinct values"


def _large_budget(task: Task, this_round: Round) -> float:
    return 0 if task.is_small else this_round.effort


def _small_budget(task: Task, this_round: Round) -> float:
    """Wait with a tiny grid, which is nearly always completed without a compile."""
    due = task.problem.cells > MAX_TINY_CELLS or this_round.is_late
    return this_round.effort if task.is_small and due else 0


def attempt(task: Task, turn: Turn) -> Outcome | None:
    for rank, way in enumerate(task.kept(_ways, turn.stop)):
        probe = way.tree.probe(turn.stop)
        steps = turn.effort / way.tree.step_seconds
        if probe.steps <= RUN_ON * steps:
            steps += 3 * probe.steps
        elif rank:
            break
        if outcome := _search(task, way, probe, int(steps), turn):
            return outcome
    return None


def _ways(task: Task, stop: Stop) -> list[Way]:
    return ways(task.system, stop)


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
    """Return the walks of the latest tree. They outlive a task, but never change an answer."""
    return {}


def _walk(
    tree: "Tree", gates: Array, steps: int, stop: Stop, walks: Walks | None
) -> Iterator[Array]:
    """Yield just what `Tree.squares` would, from the kept walks if this one is among them."""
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
    """Choose a square from these orbits: the first that will do or, with a seed, any."""
    found = (with_twins(task.system, rows) for rows in stacks if len(rows))
    if (avoid := task.options.avoid) is not None:
        found = (_differing(task, avoid, squares, way.group) for squares in found)
    elif task.options.seed is not None:
        return _drawn(found, way, rng)
    return next((squares[0] for squares in found if len(squares)), None)


def _drawn(stacks: Iterator[Array], way: Way, rng: np.random.Generator) -> Array | None:
    """Draw a square, so that every square of these orbits is equally likely."""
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
    """Return those of the squares, and of their images, that differ from `avoid`.

    One image is enough: the values differ, so a symmetry that moves a cell changes what it holds.
    """
    cells = np.flatnonzero(avoid.given)
    moving = [move for move in group.generators if (move[cells] != cells).any()]
    squares = np.vstack([squares, *(squares[:, move] for move in moving[:1])])
    differs = task.system.scales[1].numbers(squares[:, cells]) != avoid.numbers.flat[cells]
    return np.asarray(squares[differs.any(axis=1)])


FOR_LARGE = Method(
    name="sweeping",
    attempt=attempt,
    kinds=(Total, *STATEMENTS),
    refusal=refusal,
    budget=_large_budget,
)
FOR_SMALL = replace(FOR_LARGE, budget=_small_budget)
