"""Completing lines that come with a few other rules: by pinning, with CP-SAT as the referee."""

import random

import numpy as np
import pytest
from completion_grids import SIDE_RULES, planted, planted_pandiagonal, random_square, side_rules
from seeds import seeds
from test_completion import assert_magic

import frenicle
from frenicle.models.checking.arithmetic import solves
from frenicle.models.grid import Grid
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.preparing import prepared
from frenicle.solver.completion.search import find
from frenicle.solver.completion.table import METHODS
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import attempts
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop

PINNING = [method for method in METHODS["auto"] if method.name == "pinning"]


def pinned(problem, rounds=8, **options):
    """What deduction and pinning make of a problem, with no other method."""
    task = prepared(problem, Stop(), Options(**options))
    if not isinstance(task, Task):
        return task
    outcomes = (attempt.run(Stop()) for attempt in attempts(task, PINNING, 0, rounds))
    return next(filter(None, outcomes), None)


@pytest.mark.parametrize("kind", SIDE_RULES[2:])
def test_a_half_given_grid_of_order_40(kind):
    clues = planted(40, 0.5, 0)
    problem = frenicle.magic(
        40, clues=clues, rules=side_rules(kind, random_square(40, 0), clues, 0)
    )
    grid = pinned(problem).grid
    assert_magic(grid, clues)
    assert solves(problem, grid)


@pytest.mark.parametrize(
    ("family", "size", "options"),
    [
        ("magic", 30, {}),
        ("most-perfect", 8, {}),
        ("pandiagonal", 7, {}),
        ("magic", 9, {"values": "1..120"}),
        ("magic", 9, {"values": "1..60", "repeats": True, "sum": 270}),
        ("magic", 9, {"values": "1/2..81/2:1/2"}),
    ],
)
def test_empty_grids_with_an_inequality_that_few_squares_keep(family, size, options):
    problem = frenicle.problem(family, size, rules=["r1c2 > 9*r3c1 + 20"], **options)
    one, same = (frenicle.complete(problem, seed=1, workers=w, time_limit=30) for w in (1, 2))
    assert one.grid[0][1] > 9 * one.grid[2][0] + 20
    assert frenicle.validate(one.square, family=family, **options).valid
    assert one.square == same.square


def test_a_line_that_is_wholly_mentioned_keeps_its_total():
    rising = [f"r1c{column} < r1c{column + 1}" for column in range(1, 12)]
    grid = pinned(frenicle.magic(12, rules=rising)).grid
    assert (np.diff(grid[0]) > 0).all() and grid[0].sum() == 870


def test_rules_may_speak_of_the_sum_and_of_powers():
    grid = pinned(frenicle.magic(10, rules=["5*r1c1 + r2c3 = S", "r4c5^2 + r6c2^2 = 625"])).grid
    assert 5 * grid[0, 0] + grid[1, 2] == 505 and grid[3, 4] ** 2 + grid[5, 1] ** 2 == 625


def test_values_that_crowd_a_line_are_picked_if_no_others_will_do():
    grid = pinned(frenicle.magic(20, rules=["r1c1 + r1c2 + r1c3 + r1c4 < 12"])).grid
    assert grid[0, :4].sum() < 12


def test_side_rules_that_contradict_each_other_are_a_proof():
    circle = ["r1c1 < r2c3", "r2c3 < r5c4", "r5c4 < r1c1"]
    assert isinstance(pinned(frenicle.magic(12, rules=circle)), Impossible)


def test_a_rule_that_deduction_settles_is_dropped_or_refutes():
    square, blank = random_square(9, 0), np.zeros((9, 9), dtype=bool)
    blank[0, 1] = blank[4:, 4:] = True
    clues, forced = np.ma.array(square, mask=blank), square[0, 1]
    kept, broken = (
        prepared(frenicle.magic(9, clues=clues, rules=[rule]), Stop(), Options())
        for rule in (f"r1c2 <= {forced}", f"r1c2 < {forced}")
    )
    assert kept.has_only_lines and isinstance(broken, Impossible)


@seeds(2, 30)
def test_it_agrees_with_cpsat_on_grids_with_few_completions(seed):
    rng, decided = random.Random(seed), 0
    for _ in range(10):
        clues = planted_pandiagonal(7, rng.randint(27, 32), rng.randrange(100))
        square = np.array(clues.data)
        if rng.random() < 0.5:  # the rules are then written for a grid that is no solution
            square[clues.mask] = rng.sample(square[clues.mask].tolist(), clues.mask.sum())
        rules = side_rules(rng.choice(SIDE_RULES[2:]), square, clues, rng.randrange(100))
        problem = frenicle.magic(7, clues=clues, rules=rules)
        avoid = rng.choice([None, Grid.filled(np.array(clues.data))])
        found = pinned(problem, rounds=2, avoid=avoid)
        if isinstance(found, Solved):
            assert solves(problem, found.grid)
            assert avoid is None or (found.grid != avoid.numbers).any()
        elif found is not None:
            refereed = find(problem, Stop(), Options(avoid=avoid, engine="cpsat"))
            assert isinstance(refereed, Impossible)
        decided += found is not None
    assert decided >= 3
