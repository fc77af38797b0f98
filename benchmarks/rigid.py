"""Rigid families: whole counts by the sweep, and completion of planted grids, with one worker.

python benchmarks/rigid.py counting      seconds
python benchmarks/rigid.py completing    blocks to 8×8 and most-perfect to 16: some minutes
python benchmarks/rigid.py completing 9 10 11 12    those sides of blocks
"""

import statistics
import sys
import time

import numpy as np
from timing import frenicle, heading, row

import frenicle as library
from frenicle.models.lowering.system import System
from frenicle.solver.counting.gates import open_gates
from frenicle.solver.counting.sweep.tree import Tree
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import with_twins

LIMIT = 10
CLUES = (1, 2, 3, 4, 5, 6, 8, 12, 20, 40)
SAMPLE = 3e7
"""Nodes that are searched for orbits to plant."""


def counting():
    problems = [f"most-perfect {n}" for n in range(4, 33, 4)]
    problems += [f"blocks {n}" for n in (7, 8)]
    frenicle("count blocks 4 --engine sweep")  # compile first
    heading("Problem", "Distinct", "CPU s", "MB")
    for problem in problems:
        runs = [frenicle(f"count {problem} --engine sweep --workers 1") for _ in range(3)]
        best = min(runs, key=lambda ran: ran.cpu)
        row(problem, f"{best.json['distinct']:,}", f"{best.cpu:.2f}", best.megabytes)


def random_squares(problem, rng):
    """Yield random squares of random orbits. If the search is long, a sample gives the orbits."""
    tree, found = Tree(System(problem), symmetry=True), []
    probe = tree.probe(Stop())
    split = probe.cut(probe.steps / 10**4)
    while not sum(map(len, found)):
        gates = open_gates(tree.depth)
        period = 1 + int(probe.steps / SAMPLE)
        gates[split["level"], :2] = 1 + rng.integers(period), period
        found = [with_twins(tree.system, rows) for rows in tree.squares(gates, Stop())]
    orbits = np.vstack(found)
    while True:
        square = rng.choice(orbits)
        for level in tree.group.levels:
            square = square[rng.choice(level)]
        yield square.reshape(problem.shape) + 1


def grids(problem, rng, repeats):
    """Yield planted grids, each followed by itself with one clue changed to a value near it."""
    squares = random_squares(problem, rng)
    for clues in [count for count in CLUES if count < problem.cells] * repeats:
        cells, grid = rng.permutation(problem.cells)[:clues], np.full(problem.shape, None)
        grid.flat[cells] = next(squares).flat[cells].tolist()
        yield clues, True, grid.tolist()
        unused = sorted(set(range(1, problem.cells + 1)) - set(grid.flat))
        grid.flat[cells[0]] = min(unused, key=lambda value: abs(value - grid.flat[cells[0]]))
        yield clues, False, grid.tolist()


def completing(*sides):
    cases = [("blocks", (int(n), int(n))) for n in sides] or [
        *(("blocks", (n, k)) for n in range(4, 9) for k in range(2, n + 1)),
        *(("most-perfect", (n, n)) for n in (4, 8, 12, 16)),
    ]
    heading("Grid", "Completed", "Impossible", "No answer", "Median s", "Slowest s", "Its clues")
    for family, shape in cases:
        rng, results, unanswered = np.random.default_rng(shape), [], []
        for clues, planted, grid in grids(library.problem(family, shape), rng, 1 if sides else 4):
            started = time.perf_counter()
            found = library.complete(
                library.problem(family, shape, clues=grid), workers=1, time_limit=LIMIT
            )
            assert not planted or found.status != "impossible"
            if found.status == "unknown":
                unanswered.append(clues)
            else:
                results.append((time.perf_counter() - started, clues, found.status))
        solved = sum(status == "solved" for *_, status in results)
        median, (slowest, clues, _) = statistics.median(r[0] for r in results), max(results)
        left = f"{len(unanswered)}, with clues {sorted(set(unanswered))}" if unanswered else 0
        name = "{} {}×{}".format(family, *shape)
        row(name, solved, len(results) - solved, left, f"{median:.2f}", f"{slowest:.2f}", clues)


if __name__ == "__main__":
    {"counting": counting, "completing": completing}[sys.argv[1]](*sys.argv[2:])
