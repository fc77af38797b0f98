"""Exchanges, and the two searches that remove the errors which their kernel leaves."""

import numpy as np
import pytest
from completion_grids import planted
from test_completion import assert_magic, task_of
from test_heuristics import turn_of

import frenicle
from frenicle.solver.completion.methods.exchanges import method as exchanges
from frenicle.solver.completion.methods.exchanges.last_errors import Router, merge_errors
from frenicle.solver.runtime.stop import Stop

ORDER = 30
VALUES = np.arange(ORDER**2)
ROWS, COLUMNS = np.divmod(VALUES, ORDER)


def totals(lines, holders):
    return np.bincount(lines[holders], weights=VALUES).astype(np.int64)


@pytest.mark.parametrize(("order", "share"), [(20, 0), (40, 0.5), (100, 0.7)])
def test_planted_grids_are_completed(order, share):
    clues = planted(order, share, 0)
    task = task_of(frenicle.magic(order, clues=clues))
    assert exchanges.refusal(task) is None
    found = (exchanges.attempt(task, turn_of(0.1, seed)) for seed in range(20))
    assert_magic(next(filter(None, found)).grid, clues)


def test_nothing_is_said_of_an_impossible_grid():
    """No associative square of 1..100 exists."""
    assert exchanges.attempt(task_of(frenicle.problem("associative", 10)), turn_of(0.01)) is None


@pytest.mark.parametrize("seed", range(3))
def test_the_errors_of_rows_are_merged_until_they_cancel(seed):
    rng = np.random.default_rng(seed)
    holders = rng.permutation(VALUES)
    need = totals(ROWS, holders)
    need[[2, 7, 11, 20]] += [5, -17, 3, 9]
    assert merge_errors(VALUES, holders, ROWS, need, rng, Stop())
    assert (totals(ROWS, holders) == need).all() and (np.sort(holders) == VALUES).all()
    need[0] += 1
    assert not merge_errors(VALUES, holders, ROWS, need, rng, Stop())


@pytest.mark.parametrize("seed", range(3))
def test_the_errors_of_columns_are_routed_within_rows(seed):
    rng = np.random.default_rng(seed)
    holders = rng.permuted(VALUES.reshape(ORDER, ORDER), axis=1).ravel()
    need = totals(COLUMNS, holders)
    need[[1, 8, 15]] += [2, -11, 9]
    assert Router(VALUES, holders, ROWS, COLUMNS, need, rng, Stop())()
    assert (totals(COLUMNS, holders) == need).all() and (np.sort(holders) == VALUES).all()
    assert (ROWS[holders] == ROWS).all()
    need[0] += 1
    assert not Router(VALUES, holders, ROWS, COLUMNS, need, rng, Stop())()
