"""Annealing finds only true solutions, finds most that exist, and fills large figures."""

import numpy as np
import pytest
import random_rules
from seeds import seeds

import frenicle
from frenicle.models.checking.arithmetic import solves
from frenicle.solver.completion.methods.annealing import method as annealing
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import Turn
from frenicle.solver.runtime.stop import Stop


def annealed(seed, tmp_path):
    """The case's solutions, whether annealing takes its rules, and what it finds."""
    case, path = random_rules.case(seed), tmp_path / "case.toml"
    path.write_text(case.text)
    task = Task(frenicle.read_problem(path), {}, Options())
    found = annealing.attempt(task, Turn(1, 0.01, np.random.default_rng(seed), Stop()))
    taken = task.kept(annealing._tables) is not None
    return case.solutions, taken, found and tuple(found.grid.ravel())


@seeds(1, 20)
def test_against_brute_force(seed, tmp_path):
    found = solvable = 0
    for own in range(100 * seed, 100 * seed + 100):
        solutions, taken, flat = annealed(own, tmp_path)
        assert flat is None or flat in solutions, own
        found, solvable = found + bool(flat), solvable + bool(taken and solutions)
    assert found >= 0.9 * solvable > 10


@pytest.mark.parametrize(
    ("family", "size", "values"),
    [("antimagic", 8, None), ("cycle", 21, None), ("path", 20, None), ("hexagon", 4, "3..39")],
)
def test_large_empty_figures(family, size, values):
    problem = frenicle.problem(family, size, values=values)
    found = annealing.attempt(
        Task(problem, {}, Options()), Turn(1, 10, np.random.default_rng(0), Stop())
    )
    assert solves(problem, found.grid)


def test_completing_reaches_it():
    square = np.array(frenicle.complete(frenicle.problem("antimagic", 7), workers=1).square)
    totals = sorted([*square.sum(0), *square.sum(1), square.trace(), square[::-1].trace()])
    assert sorted(square.ravel()) == list(range(1, 50))
    assert totals == list(range(totals[0], totals[0] + 16))
