"""The beam and the tabu search: what they return is valid, and they can be stopped."""

import numpy as np
import pytest
from completion_grids import PANDIAGONAL, planted, planted_pandiagonal, scattered
from test_completion import assert_magic, task_of

import frenicle
from frenicle.solver.completion.blanks import incidence_of
from frenicle.solver.completion.methods.beam import line_order
from frenicle.solver.completion.methods.beam import method as beam
from frenicle.solver.completion.methods.blank_order import following
from frenicle.solver.completion.methods.tabu import method as tabu
from frenicle.solver.completion.methods.tabu import pairings
from frenicle.solver.completion.turns import Turn
from frenicle.solver.runtime.stop import Stop


def turn_of(effort, seed=0, stop=None):
    return Turn(0, effort, np.random.default_rng(seed), Stop() if stop is None else stop)


def assert_pandiagonal(square, clues):
    square, n = np.asarray(square), len(square)
    assert_magic(square, clues)
    for way in (1, -1):
        slanted = np.array([np.roll(row, way * at) for at, row in enumerate(square)])
        assert (slanted.sum(0) == n * (n * n + 1) // 2).all()


def pandiagonal_task(order, count, seed=0):
    clues = planted_pandiagonal(order, count, seed)
    return task_of(frenicle.problem("pandiagonal", order, clues=clues))


@pytest.mark.parametrize("order", PANDIAGONAL)
def test_the_stored_squares_are_pandiagonal_and_like_no_construction(order):
    square = np.array(PANDIAGONAL[order])
    assert_pandiagonal(square, np.ma.array(square))
    assert len(set(((square - 1) % order).sum(1))) > 1
    for shift in np.ndindex(order, order):
        for image in (square, square[::-1, ::-1]):
            assert (square + np.roll(image, shift, (0, 1)) != order**2 + 1).any()


@pytest.mark.parametrize("make", [planted_pandiagonal, scattered])
@pytest.mark.parametrize("order", [7, 8])
def test_pandiagonal_grids_with_four_clues(order, make):
    clues = make(order, 4, 1)
    result = frenicle.complete(frenicle.problem("pandiagonal", order, clues=clues), workers=1)
    assert_pandiagonal(result.square, clues)


@pytest.mark.parametrize("order", [7, 8])
def test_tabu_keeps_the_pairs_of_an_ultramagic_grid(order):
    clues = scattered(order, 2, 0)
    task = task_of(frenicle.problem("ultramagic", order, clues=clues))
    assert tabu.refusal(task) is None
    square = tabu.attempt(task, turn_of(5)).grid
    assert_pandiagonal(square, clues)
    assert (square + square[::-1, ::-1] == order**2 + 1).all()


@pytest.mark.parametrize("order", [7, 8])
def test_an_assumed_pairing_keeps_the_clues(order):
    task = pandiagonal_task(order, 2)
    assert pairings.required(task.blanks) is None
    blanks, mates = pairings.assumed(task, np.random.default_rng(0))
    assert np.array_equal(mates[mates], range(len(blanks)))
    square = tabu._arrange(blanks, mates, turn_of(5)).grid
    assert_pandiagonal(square, planted_pandiagonal(order, 2, 0))


def test_tabu_takes_values_with_an_offset_and_a_step():
    options = {"values": "-50..94:3"}
    square = tabu.attempt(task_of(frenicle.problem("pandiagonal", 7, **options)), turn_of(5)).grid
    assert frenicle.validate(square, family="pandiagonal", **options).valid


@pytest.mark.parametrize(("order", "share"), [(15, 0.6), (30, 0.7), (50, 0.7)])
def test_the_beam_completes_planted_grids(order, share):
    clues = planted(order, share, 0)
    task = task_of(frenicle.magic(order, clues=clues))
    assert beam.refusal(task) is None
    found = (beam.attempt(task, turn_of(0.1, seed)) for seed in range(50))
    assert_magic(next(filter(None, found)).grid, clues)


@pytest.mark.parametrize("method", [beam, tabu])
def test_a_seed_repeats(method):
    task = pandiagonal_task(8, 2) if method is tabu else task_of(frenicle.magic(8))
    one, same, other = (method.attempt(task, turn_of(0.2, seed)).grid for seed in (1, 1, 2))
    assert np.array_equal(one, same) and not np.array_equal(one, other)


@pytest.mark.parametrize("method", [beam, tabu])
def test_a_heuristic_says_nothing_of_an_impossible_grid(method):
    """No pandiagonal square of 1..36 exists."""
    task = task_of(frenicle.problem("pandiagonal", 6))
    assert method.refusal(task) is None
    assert method.attempt(task, turn_of(0.02)) is None


class FlagOnly(Stop):
    """A stop that the kernels see at once, and Python only at its second look."""

    def __init__(self):
        super().__init__()
        self.set()
        self.looks = 0

    def __bool__(self):
        self.looks += 1
        return self.looks > 1


@pytest.mark.parametrize("method", [beam, tabu])
def test_the_searches_heed_the_flag(method):
    """With no flag each would complete its grid, as `test_a_seed_repeats` shows."""
    task = pandiagonal_task(8, 2) if method is tabu else task_of(frenicle.magic(8))
    assert method.attempt(task, turn_of(0.2, 1, FlagOnly())) is None
    assert method.attempt(task, turn_of(10**6, 1, FlagOnly())) is None


def test_the_order_of_lines_is_annealed_unless_stopped():
    blanks = task_of(frenicle.magic(15, clues=planted(15, 0.6, 0))).blanks
    start = np.random.default_rng(0).permutation(len(blanks.need))
    ranks = line_order.ranks_of(blanks, turn_of(0.01))
    assert sorted(ranks) == sorted(start) and not np.array_equal(ranks, start)
    assert np.array_equal(line_order.ranks_of(blanks, turn_of(0.01, stop=FlagOnly())), start)


def test_the_forecast_agrees_with_plain_algebra_unless_stopped():
    blanks = task_of(frenicle.magic(9, clues=planted(9, 0.4, 0))).blanks
    plan = following(blanks.lines, blanks.sizes, np.arange(len(blanks.need)))
    order = beam._order(blanks, plan)
    outlook, incidence = beam._outlook(order, Stop()), incidence_of(order.lines, len(order.need))
    for cell in order.levels[:-1]:
        rest, variances = incidence[:, cell:], outlook.variances[cell:]
        gain = variances[0] * np.linalg.pinv(rest * variances @ rest.T, 1e-10) @ rest[:, 0]
        assert np.allclose(outlook.gains[cell] @ rest, gain @ rest, atol=1e-4)
    assert not beam._outlook(order, FlagOnly()).gains.any()
