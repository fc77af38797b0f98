"""Completing rigid grids by the sweep."""

import random
from dataclasses import replace

import brute
import numpy as np
import pytest
from seeds import seeds

import frenicle
from frenicle.models.grid import Grid
from frenicle.solver.completion import table
from frenicle.solver.completion.methods import sifted, sweeping
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.search import find
from frenicle.solver.completion.table import METHODS
from frenicle.solver.completion.task import Options
from frenicle.solver.counting.sweep.ways import Way
from frenicle.solver.runtime.stop import Stop


def cut(square, count, rng):
    square = np.array(square)
    cells, clues = rng.sample(range(square.size), count), np.full(square.shape, None)
    clues.flat[cells] = square.flat[cells].tolist()
    return clues


@pytest.mark.parametrize("sifted", [False, True])
@seeds(12, 60)
def test_it_finds_a_completion_just_where_there_is_one(seed, sifted, monkeypatch):
    alone = replace(
        sweeping.FOR_LARGE, refusal=lambda task: None, budget=lambda task, now: now.effort
    )
    monkeypatch.setitem(table.METHODS, "auto", [alone])
    monkeypatch.setattr(sweeping, "ways", lambda system, stop: [Way(system, sifted)])
    rng = random.Random(seed)
    shape = rng.choice([(3, 3), (2, 4)])
    values = range(1, shape[0] * shape[1] + rng.randint(1, 2))
    scattered = np.reshape(rng.sample(values, shape[0] * shape[1]), shape)
    problem = frenicle.blocks(shape, values=values, clues=cut(scattered, 3, rng).tolist())
    grids = np.array(sorted(brute.solutions(problem)))
    found = find(problem, Stop(), Options(seed))
    assert isinstance(found, Solved) == bool(len(grids))
    for cell in np.ndindex(shape) if len(grids) else ():
        watched = np.zeros(shape, dtype=bool)
        watched[cell] = True
        other = find(problem, Stop(), Options(avoid=Grid.filled(found.grid).keeping(watched)))
        assert isinstance(other, Solved) == (len(set(grids[:, *cell])) > 1)
        assert not isinstance(other, Solved) or other.grid[cell] != found.grid[cell]


@pytest.mark.parametrize(
    ("family", "size"), [("blocks", 7), ("blocks", 8), ("blocks", "8x5"), ("most-perfect", 12)]
)
def test_few_clues_from_a_random_square(family, size):
    rng = random.Random(0)
    square = frenicle.complete(frenicle.problem(family, size), seed=1).square
    for count in (2, 3, 5):
        problem = frenicle.problem(family, size, clues=cut(square, count, rng).tolist())
        found = frenicle.complete(problem, workers=1)
        assert frenicle.check(found.square, family=family).valid
        assert (np.array(found.square) == problem.clues.numbers)[problem.clues.given].all()
        assert frenicle.complete(problem, workers=2).square == found.square


def test_seeds_reach_many_orbits():
    problem = frenicle.blocks(6)
    squares = [np.array(frenicle.complete(problem, seed=seed).square) for seed in range(12)]
    steps = {tuple(sorted(abs(square[0, 2:] - square[0, :-2]))) for square in squares}
    assert len(steps) > 6


def test_a_puzzle_has_one_answer_and_needs_every_clue():
    made = frenicle.puzzle(frenicle.blocks(6), seed=4)
    clues = np.array(made.clues, dtype=object)
    assert frenicle.count(frenicle.blocks(6, clues=clues.tolist()), engine="cells").raw == 1
    for cell in np.flatnonzero(np.not_equal(clues, None)):
        fewer = clues.copy()
        fewer.flat[cell] = None
        assert frenicle.count(frenicle.blocks(6, clues=fewer.tolist()), engine="cells").raw > 1


@pytest.mark.parametrize(("rule", "status"), [("> 122", "impossible"), ("= 122", "solved")])
def test_a_further_rule_is_settled_by_the_sifted_search(rule, status, monkeypatch):
    """CP-SAT alone also finds that this expression reaches 122 and no more."""
    monkeypatch.setitem(METHODS, "auto", [sifted.METHOD])
    problem = frenicle.blocks(6, rules=[f"r1c1 + r2c4 + r3c2 + r5c6 - r4c4 {rule}"])
    assert frenicle.complete(problem, time_limit=60).status == status
