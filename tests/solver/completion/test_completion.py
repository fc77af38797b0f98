"""Completion from listed values, against brute force and on planted grids."""

import random
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache

import brute
import numpy as np
import pytest
from completion_grids import planted, random_square
from places import DATA
from seeds import one_in

import frenicle
from frenicle.models.grid import Grid
from frenicle.solver.completion.methods import batches, disguises, relaxation, sat
from frenicle.solver.completion.methods.beam import method as beam
from frenicle.solver.completion.methods.trees import method as trees
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.search import find
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.completion.turns import Turn
from frenicle.solver.presolve.deduction import deduce
from frenicle.solver.presolve.proofs import Impossible
from frenicle.solver.runtime.stop import Stop

CSPLIB = sorted((DATA / "clues").glob("*.txt"))

solved = cache(brute.solutions)

SMALL = [
    ("magic", 1, {}),
    ("magic", 2, {}),
    ("magic", 3, {}),
    ("magic", 3, {"values": "-4..4"}),
    ("magic", 3, {"values": "1..10"}),
    ("magic", 3, {"values": "1/2..5:1/2", "sum": 9}),
    ("magic", 3, {"values": "1..4", "repeats": True}),
    ("magic", 3, {"values": "1,1,1,2,2,2,3,3,3"}),
    ("semimagic", 3, {}),
    ("semimagic", 3, {"values": "2,3..19:2", "sum": 33}),
    ("semimagic", (2, 4), {}),
    ("semimagic", (1, 3), {"repeats": True}),
    ("blocks", 3, {}),
    ("blocks", 3, {"sum": 20}),
    ("blocks", (2, 3), {"values": "0..7"}),
    ("blocks", (1, 4), {}),
    ("bimagic", 3, {"values": "1..3", "repeats": True}),
]


def with_clues(problem, entries):
    rows, columns = problem.shape
    grid = [[entries.get(r * columns + c) for c in range(columns)] for r in range(rows)]
    return problem.with_clues(Grid.from_rows(grid))


def random_clues(problem, solutions, rng):
    """Cut from a solution half of the time, and then perhaps spoiled."""
    values = rng.sample(list(problem.values.items) * (9 if problem.repeats else 1), problem.cells)
    if solutions and rng.random() < 0.6:
        values = list(sum(rng.choice(solutions), ()))
        if rng.random() < 0.4:
            a, b = rng.randrange(len(values)), rng.randrange(len(values))
            values[a], values[b] = values[b], values[a]
    cells = rng.sample(range(problem.cells), rng.randint(0, problem.cells))
    return {cell: values[cell] for cell in cells}


def matching(solutions, entries):
    return [s for s in solutions if all(sum(s, ())[cell] == v for cell, v in entries.items())]


def assert_as_brute_force(problem, solutions, entries, seed):
    result = frenicle.complete(with_clues(problem, entries), seed=seed, workers=1)
    expected = matching(solutions, entries)
    assert result.status == ("solved" if expected else "impossible")
    if expected:
        assert tuple(map(tuple, result.grid)) in expected
        assert result.unique == (len(expected) == 1)
        return
    cells = [(r - 1) * problem.shape[1] + c - 1 for r, c in result.conflict]
    assert result.minimal and result.reason
    assert not matching(solutions, {cell: entries[cell] for cell in cells})
    for dropped in cells:
        assert matching(solutions, {cell: entries[cell] for cell in cells if cell != dropped})


def assert_magic(square, clues):
    square, n = np.asarray(square), len(square)
    assert np.array_equal(np.sort(square, axis=None), np.arange(1, n * n + 1))
    assert len({*square.sum(0), *square.sum(1), square.trace(), square[::-1].trace()}) == 1
    assert (square == clues).filled(True).all()


@pytest.mark.parametrize(("family", "size", "options"), SMALL)
@one_in(3)
def test_answers_and_conflicts_agree_with_brute_force(family, size, options):
    problem, rng = frenicle.problem(family, size, **options), random.Random(f"{family}{options}")
    solutions = list(solved(problem))
    for turn in range(10):
        entries = random_clues(problem, solutions, rng)
        assert_as_brute_force(problem, solutions, entries, turn if turn % 2 else None)


def test_order_4_agrees_with_the_list_of_all_squares():
    problem, rng = frenicle.magic(4), random.Random(4)
    solutions = [tuple(map(tuple, s)) for s in frenicle.solutions(problem, up_to="none")]
    assert len(solutions) == 7040
    for turn in range(20):
        assert_as_brute_force(problem, solutions, random_clues(problem, solutions, rng), turn)


def task_of(problem, **options):
    """The problem as the methods take it, or None if there is nothing to search."""
    deduced = deduce(problem, Stop())
    if isinstance(deduced, Impossible) or deduced.grid.full:
        return None
    return Task(replace(problem, clues=deduced.grid), deduced.sums, Options(**options))


@pytest.mark.parametrize(("family", "size", "options"), SMALL[2:11] + SMALL[12:15])
@one_in(3)
def test_each_search_agrees_with_brute_force(family, size, options):
    problem, rng = frenicle.problem(family, size, **options), random.Random(f"{size}{options}")
    solutions, draws, seen = solved(problem), np.random.default_rng(0), 0
    for _ in range(40):
        total = solutions[rng.choice(list(solutions))]
        alike = [grid for grid in solutions if solutions[grid] == total]
        entries = dict(list(random_clues(problem, alike, rng).items())[: rng.randint(1, 3)])
        posed = replace(with_clues(problem, entries), sum=total)
        if (task := task_of(posed)) is None or (blanks := task.whole) is None:
            continue
        seen += 1
        expected, avoid = matching(alike, entries), None
        if expected and rng.random() < 0.7:
            mask = ~blanks.grid.given
            if rng.random() < 0.5:
                mask = mask & (mask.cumsum().reshape(mask.shape) == rng.randint(1, len(blanks)))
            avoid = Grid.from_rows(rng.choice(expected)).keeping(mask)
            expected = [s for s in expected if not matching([s], avoid.entries())]
        task, turn = task_of(posed, avoid=avoid), Turn(seen, 1.0, draws, Stop())
        found = [search(task, turn) for search in (trees.attempt, batches.attempt)]
        found.append(beam.attempt(task, turn._replace(effort=0.002)) or Impossible())
        if seen < 8:
            options = Options(seen % 2 or None, avoid=avoid, engine="cpsat")
            found.append(sat.attempt(Task(posed, {}, options), turn._replace(effort=5)))
        for outcome in found:
            assert isinstance(outcome, Solved if expected else Impossible)
            assert not expected or tuple(map(tuple, outcome.grid.tolist())) in expected
        if matching(alike, entries):
            assert relaxation.attempt(task, turn._replace(effort=0.002)) is None
    assert seen


@pytest.mark.parametrize("path", CSPLIB, ids=lambda path: path.stem)
def test_the_csplib_grids(path):
    result = frenicle.complete(path)
    assert_magic(result.square, np.ma.masked_equal(result.problem.clues.numbers, 0))


def test_all_twenty_csplib_grids_are_there():
    assert len(CSPLIB) == 20


@pytest.mark.parametrize(
    ("order", "share"),
    [(7, 0.3), (9, 0.7), (13, 0.5), (20, 0.5), (20, 0.88), (50, 0.7), (100, 0.7), (150, 0.85)],
)
@one_in(3)
def test_planted_grids_are_completed(order, share):
    clues = planted(order, share, 0)
    assert_magic(frenicle.complete(clues, workers=1).square, clues)


@pytest.mark.parametrize("order", [8, 14])
def test_a_planted_grid_is_never_impossible_however_short_the_search(order):
    """Patience is counted in steps, so the same grids are solved on every machine."""
    solved_shares = []
    for seed, share in enumerate([0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 1]):
        clues = planted(order, share, seed % 2)
        with suppress(frenicle.LimitError):
            found = find(frenicle.magic(order, clues=clues), Stop(), Options(patience=0.04))
            assert_magic(found.grid, clues)
            solved_shares.append(share)
    assert len(solved_shares) >= 5


@pytest.mark.parametrize(
    "pattern",
    [
        lambda r, c: r < 20,
        lambda r, c: c < 32,
        lambda r, c: (r == c) | (r + c == 39),
        lambda r, c: (np.minimum(r, c) == 0) | (np.maximum(r, c) == 39),
        lambda r, c: r > c,
    ],
    ids=["rows", "columns", "diagonals", "border", "triangle"],
)
def test_clues_that_fill_whole_lines(pattern):
    clues = np.ma.array(random_square(40, 0), mask=~pattern(*np.indices((40, 40))))
    assert_magic(frenicle.complete(clues).square, clues)


def test_a_large_square_round_a_block_of_small_numbers():
    clues = np.zeros((300, 300), dtype=int)
    clues[100:103, 149:152] = np.arange(1, 10).reshape(3, 3)
    assert_magic(frenicle.complete(clues).square, np.ma.masked_equal(clues, 0))


@pytest.mark.parametrize("order", [4, 5, 8, 30])
def test_a_seed_repeats_with_any_workers_and_seeds_differ(order):
    squares = [frenicle.complete(frenicle.magic(order), seed=seed).square for seed in range(5)]
    assert len(set(squares)) == 5
    for workers in (1, 3):
        assert (
            frenicle.complete(frenicle.magic(order), seed=4, workers=workers).square == squares[4]
        )


def test_a_search_of_several_rounds_repeats_with_any_workers():
    clues = planted(13, 0.6, 1)
    assert len({frenicle.complete(clues, seed=1, workers=w).square for w in (1, 2, 4)}) == 1


@pytest.mark.parametrize("order", [15, 50, 100])
def test_a_construction_in_disguise_is_recognised(order):
    """With four blanks to a line, no search would find it."""
    rng, square = np.random.default_rng(order), np.asarray(frenicle.construct(order))
    lines = np.arange(order)
    lines[[0, 2, -3, -1]] = lines[[2, 0, -1, -3]]
    for disguised in (np.rot90(square), order**2 + 1 - square.T[np.ix_(lines, lines)]):
        clues = np.ma.array(disguised, mask=rng.random(square.shape) < 4 / order)
        assert frenicle.complete(clues, time_limit=30).square == disguised


@pytest.mark.parametrize(
    ("family", "size", "options"),
    [
        ("semimagic", (7, 9), {}),
        ("associative", 12, {}),
        ("concentric", 9, {}),
        ("most-perfect", 8, {}),
        ("blocks", (9, 12), {}),
        ("magic", 20, {"values": "primes:2..9000"}),
        ("magic", 20, {"values": "1..50", "repeats": True}),
        ("magic", 9, {"values": "1..9", "repeats": True}),
        ("magic", 12, {"values": "-100..900", "sum": 0}),
        ("magic", 8, {"values": "1/3..64/3:1/3"}),
    ],
)
@one_in(3)
def test_other_families_and_values(family, size, options):
    problem = frenicle.problem(family, size, **options)
    one, other = (frenicle.complete(problem, seed=seed).square for seed in (1, 2))
    assert one != other
    for square in (one, other):
        assert frenicle.validate(square, family=family, **options).valid


@pytest.mark.parametrize("family", ["pandiagonal", "associative"])
def test_singly_even_orders_are_ruled_out_by_algebra(family):
    result = frenicle.complete(
        frenicle.problem(family, 6, clues=[[1] + [None] * 5] + [[None] * 6] * 5)
    )
    assert (result.status, result.conflict, result.minimal) == ("impossible", (), True)


def test_a_conflict_in_a_larger_grid_leaves_out_the_innocent_clues():
    clues = np.zeros((12, 12), dtype=int)
    clues[1, :8], clues[7, 2:6] = np.arange(144, 136, -1), [50, 60, 70, 80]
    result = frenicle.complete(clues)
    assert result.reason == "row 2 already adds up to 980, and the sum is 870"
    assert "With all the clues, row 2 already adds up to 1124" in result.notes[0]
    # Six of them leave at least 21 for the other six cells, which is just enough.
    assert result.minimal and len(result.conflict) == 7
    assert {row for row, _ in result.conflict} == {2}


def test_two_rows_that_both_need_the_least_values():
    clues = np.zeros((12, 12), dtype=int)
    clues[0, :7], clues[1, :7] = np.arange(118, 125), [114, 115, 116, 117, 128, 129, 130]
    posed = frenicle.magic(12, clues=clues)
    assert relaxation.attempt(task_of(posed), Turn(0, 0.01, np.random.default_rng(0), Stop()))
    clues[1, 6] = 100
    posed = frenicle.magic(12, clues=clues)
    assert not relaxation.attempt(task_of(posed), Turn(0, 0.01, np.random.default_rng(0), Stop()))


def test_a_conflict_that_was_not_shrunk_says_so(cli, monkeypatch):
    monkeypatch.setattr("frenicle.api.completing.SHRINKING", 0)
    ran = cli("complete -", "16 15 9 1; . . . .; . . . .; . . . .")
    assert ran.code == 1 and "may not be minimal" in ran.out and "[1]" in ran.out


def test_a_search_that_runs_out_of_time_is_unknown(cli):
    hard = str(Grid.from_rows(planted(40, 0.89, 0)).tolist()).replace("None", "_")
    ran = cli("complete - --time-limit 0.3 --format json", hard)
    assert (ran.code, ran.json["status"], ran.json["grid"]) == (3, "unknown", None)


def test_small_grids_load_no_compiler():
    code = """if True:
        import sys, frenicle
        frenicle.complete(frenicle.magic(5), seed=1)
        frenicle.complete("2 . . . .; . . . . .; . . . . .; . . . 1 .; . . 25 . .")
        frenicle.complete("40 . .; . . .; . . .")
        frenicle.complete(frenicle.magic(3, values="primes"), smallest_sum=True)
        frenicle.puzzle(frenicle.magic(4))
        frenicle.complete(frenicle.magic(100))
        sys.exit("numba" in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_seeds_shuffle_a_construction_in_many_ways():
    problem = frenicle.problem("franklin", 16)
    squares = {
        disguises.attempt(
            task_of(problem, seed=k), Turn(0, 1, np.random.default_rng(k), Stop())
        ).grid.tobytes()
        for k in range(20)
    }
    assert len(squares) == 20


def test_a_conflict_that_is_smaller_than_its_reason_says_so():
    result = frenicle.complete("1 2 3; . . .; . . .")
    assert len(result.conflict) == 1
    assert "row 1 adds up to 6" in result.notes[0]
