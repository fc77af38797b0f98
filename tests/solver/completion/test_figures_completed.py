"""Completing figures whose lines overlap in every way, with CP-SAT alone as the referee."""

import random

import numpy as np
from seeds import one_in, seeds

import frenicle
from frenicle.models.checking.arithmetic import solves
from frenicle.models.grid import Grid
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.search import find
from frenicle.solver.completion.task import Options
from frenicle.solver.runtime.stop import Stop

NAMES = "triangle 3, triangle 4, triangle 6, triangle-blocks 3, triangle-blocks 4, star 6, star 9"
NAMES += ", cycle 5, path 5, hexagon 3, cube 3"
LARGE = "triangle 11, star 14, cycle 14, path 14, triangle-blocks 6"


def has_completion(problem, other_than=None):
    """Ask CP-SAT. If it cannot tell in time, the test fails with LimitError."""
    avoid = None if other_than is None else Grid.filled(other_than, problem.figure)
    return isinstance(find(problem, Stop(120), Options(engine="cpsat", avoid=avoid)), Solved)


@seeds(22, 600)
@one_in(3)
def test_planted_and_altered_clues(seed):
    rng, names = random.Random(seed), (NAMES if seed < 22 else f"{NAMES}, {LARGE}").split(", ")
    family, size = names[seed % len(names)].split()
    square = frenicle.complete(frenicle.problem(family, size), seed=seed).square
    clues = [[value if rng.random() < 0.5 else None for value in row] for row in square]
    for total in (square.sum, None, square.sum + 1):
        problem = frenicle.problem(family, size, clues=clues, sum=total)
        found = frenicle.complete(problem, workers=1)
        assert found.status == "solved" or total == square.sum + 1
        if found.status != "solved":
            assert found.status == "impossible" and not has_completion(problem)
            continue
        grid = np.array([value for row in found.square for value in row]).reshape(problem.shape)
        assert solves(problem, grid)
        if found.unique is not None:
            assert found.unique == (not has_completion(problem, other_than=grid))
