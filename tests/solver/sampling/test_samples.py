"""Samples against exact lists: every square is met, and about equally often."""

import math
import random
import sys
from collections import Counter

import numpy as np
import pytest
from seeds import one_in, seeds
from test_sifting import least, solutions_of

import frenicle
from frenicle.solver.counting import engines
from frenicle.solver.counting.transfer import domains, plan, walking
from frenicle.solver.sampling import draws

EACH = 20
"""Draws for each square. The chance that a given one is never met is then 2 in 10⁹."""


def as_grids(squares):
    return [tuple(map(tuple, square)) for square in squares]


def unfairness(drawn, population):
    """Pearson's statistic, in standard deviations above its mean."""
    seen, mean, free = Counter(drawn), len(drawn) / len(population), max(1, len(population) - 1)
    assert seen.keys() <= set(population)
    statistic = sum((seen[each] - mean) ** 2 / mean for each in population)
    return (statistic - free) / math.sqrt(2 * free)


def assert_fair(problem, population, seed=0, **how):
    drawn = as_grids(frenicle.sample(problem, EACH * len(population), seed=seed, **how))
    assert len(drawn) == EACH * len(population) and set(drawn) == set(population), (problem, how)
    assert unfairness(drawn, population) < 5, (problem, how)


def with_clue(family, size, values, repeats, value):
    """A problem with a clue in its second cell, and its solutions by brute force."""
    grids = solutions_of(family, size, values, repeats)
    clues = [[None] * len(row) for row in next(iter(grids))]
    clues[0][1] = value
    problem = frenicle.problem(family, size, values=values, repeats=repeats, clues=clues)
    return problem, {grid: total for grid, total in grids.items() if grid[0][1] == value}


@pytest.mark.parametrize("name", ["auto", "blocks", "cells", "sweep", "cpsat"])
def test_orbits_with_twins(name):
    assert_fair(frenicle.blocks(3), solutions_of("blocks", 3, "1..9"), engine=name)


@pytest.mark.parametrize("name", ["cells", "transfer", "cpsat"])
@pytest.mark.parametrize("up_to", ["none", "dihedral"])
def test_repeats_make_classes_of_unlike_size(name, up_to):
    problem = frenicle.blocks("2x3", values="1..3", repeats=True)
    grids = solutions_of("blocks", "2x3", "1..3", True)
    assert_fair(problem, least(grids, up_to, 4), engine=name, up_to=up_to)


@pytest.mark.parametrize("up_to", ["dihedral", "complement", "torus"])
@pytest.mark.parametrize(
    "case", [("blocks", 3, "1..9", False, 1), ("semimagic", 3, "0..2", True, 1)]
)
def test_clues_and_wider_classes(case, up_to):
    problem, grids = with_clue(*case)
    both = problem.values.items[0] + problem.values.items[-1]
    assert_fair(problem, least(grids, up_to, both), up_to=up_to)


@pytest.mark.parametrize("repeats", [False, True])
def test_classes_under_the_whole_group(repeats):
    problem = frenicle.blocks(
        "2x3" if repeats else 3, values="1..3" if repeats else None, repeats=repeats
    )
    assert_fair(problem, as_grids(frenicle.solutions(problem, up_to="all")), up_to="all")


@pytest.mark.parametrize("up_to", ["none", "dihedral"])
def test_sifted_rules_and_sums(monkeypatch, up_to):
    def sifted(request, name, stop):
        yield next(w for w in engines.approaches(request, "cells") if w.loosening and not w.refusal)

    monkeypatch.setattr(draws, "leaders", sifted)
    grids = solutions_of("blocks", 3, "1..9")
    kept = [g for g, s in grids.items() if g[0][0] * g[0][1] > s and s >= 19]
    problem = frenicle.blocks(3, rules=["r1c1*r1c2 > S"])
    assert_fair(problem, least(kept, up_to, 10), up_to=up_to, sums="19..30")


def test_lines_decodes_only_what_is_drawn():
    problem = frenicle.semimagic(3, values="1,2,3,11,12,13,21,22,23")
    assert_fair(problem, as_grids(frenicle.solutions(problem, up_to="none")), engine="lines")


def test_a_bound():
    grids = [g for g in solutions_of("blocks", "2x3", "1..3", True) if max(map(max, g)) <= 2]
    assert_fair(frenicle.blocks("2x3", values="positive", repeats=True), grids, bound=2)


TRANSFERS = {
    "twins": ("semimagic", 4, {"values": "0..1", "repeats": True}),
    "diagonals": ("magic", 3, {"values": "0..3", "repeats": True, "rules": ["r1c1 <= r3c2"]}),
    "free cells": (
        "none",
        "2x3",
        {"values": "0,1,3", "repeats": True, "rules": ["r1c1+r1c2+r2c1+r2c2 = 3", "odd(r1c3)"]},
    ),
    "by value": ("triangle", 3, {"values": "1..7"}),
    "by value, a clue": (
        "none",
        "2x3",
        {"rules": ["sum(cell[1, *]) = sum(cell[2, *]) + 1", "r1c1 = 2"]},
    ),
    "domains": ("blocks", 3, {"values": "0..2", "repeats": True, "sum": 3}),
}


@pytest.mark.parametrize("compiled", [False, True], ids=["python", "kernel"])
@pytest.mark.parametrize("case", TRANSFERS)
@one_in(3)
def test_backwards_through_the_transfer_engine(case, compiled, monkeypatch):
    family, size, options = TRANSFERS[case]
    problem = frenicle.problem(family, size, **options)
    population = as_grids(frenicle.solutions(problem, up_to="none", engine="cells"))
    by_domains = property(
        lambda plan: domains.Domains.of(plan.posed) if case == "domains" else None
    )
    monkeypatch.setattr(plan.Plan, "_domains", by_domains)
    if not compiled:
        assert_fair(problem, population, engine="transfer")
        return
    plain = frenicle.sample(problem, 3, seed=1, engine="transfer")
    monkeypatch.setattr(walking, "FEW_STATES", 0)
    monkeypatch.setattr(walking, "WORTH_COMPILING", 0)
    monkeypatch.setattr(walking.Snapshot, "size", 2**50)  # so layers are made again, and not kept
    assert frenicle.sample(problem, 3, seed=1, engine="transfer") == plain


@seeds(3, 300)
def test_each_number_names_its_own_path(seed):
    """Every total's twins are exchanged rightly only if all the numbers give all the squares."""
    rng = random.Random(seed)
    rows, columns, top = rng.choice([(3, 3, 3), (4, 4, 1), (3, 4, 2), (2, 5, 2), (4, 3, 1)])
    pool = [
        f"for i: sum(cell[i, *]) {rng.choice(['=', '<=', '!='])} {rng.randint(1, 3)}",
        f"for j: sum(cell[*, j]) {rng.choice(['= 2', '= 1', 'in [0, 2]'])}",
        *rng.sample(["r1c1 = 1", "r1c2 < r2c1", "even(r2c2 + r1c3)"], rng.randint(0, 1)),
    ]
    problem = frenicle.problem(
        "none", (rows, columns), values=f"0..{top}", repeats=True, rules=pool
    )
    request = draws.Request(problem, "none", visiting=True).restated
    counter, stop = draws._planned(request, "transfer", 1, draws.Stop()), draws.Stop()
    found = []
    for piece in range(counter.pieces):
        if ranks := list(range(draws._raw_count(counter, piece, stop))):
            found += counter.drawn(piece, ranks, np.random.default_rng(0), stop).tolist()
    listed = frenicle.batches(problem, up_to="none", engine="cells")
    assert sorted(found) == sorted(s.ravel().tolist() for batch in listed for s in batch), pool


def test_seeded_completions_fail_the_same_test():
    problem = frenicle.blocks("2x3", values="0..1", repeats=True)
    grids, number = solutions_of("blocks", "2x3", "0..1", True), 300
    completed = [frenicle.complete(problem, seed=seed, workers=1).square for seed in range(number)]
    assert unfairness(as_grids(completed), grids) > 5
    assert unfairness(as_grids(frenicle.sample(problem, number, seed=0)), grids) < 5


def test_a_seed_gives_the_same_squares_with_any_workers_and_cache(monkeypatch):
    monkeypatch.setattr("frenicle.solver.counting.sweep.engine.PIECE", 100)
    problem = frenicle.blocks(5)
    first = frenicle.sample(problem, 40, seed=7, workers=1)
    assert all(frenicle.check(square, problem=problem) for square in first[:3])
    for known in (False, True):
        monkeypatch.setattr("frenicle.solver.runtime.compiling.is_compiled", lambda *_, k=known: k)
        assert frenicle.sample(problem, 40, seed=7, workers=3) == first
    assert frenicle.sample(problem, 40, seed=8) != first


def test_a_loaded_kernel_is_free_to_a_count_but_changes_no_list_or_sample(monkeypatch):
    def answers():
        listed = list(frenicle.solutions(problem, limit=5))
        return frenicle.count(problem).engine, listed, frenicle.sample(problem, 2, seed=1)

    problem = frenicle.magic(4)
    frenicle.count(problem, engine="lines")
    loaded = answers()
    monkeypatch.delitem(sys.modules, "frenicle.solver.counting.lines.kernel")
    cold = answers()
    assert (loaded[0], cold[0]) == ("lines", "cells") and loaded[1:] == cold[1:]


def test_the_command_writes_as_a_list_does(cli):
    assert (
        cli("sample magic 3 --up-to dihedral --number 2 --format json").out
        == 2 * cli("list magic 3 --format json").out
    )
    assert cli("sample magic 3 --number 0").out == ""
    assert cli("sample magic 3 --values positive --sum 16..20 --format json").json["sum"] == 18


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("magic 2", 1, "no square"),
        ("magic 3 --bound 5", 1, "no square"),
        ("magic 6", 2, "complete --seed"),
        ("magic 4 --values positive --sum 3000", 2, "complete --seed"),
        ("magic 3 --values positive --sum 30 --engine series", 2, "complete --seed"),
        ("semimagic 6 --values 0..1 --repeats --up-to all", 2, "differ in size"),
        ("magic 3 --number -1", 2, "number of squares"),
        ("magic 4 --time-limit 0", 3, "time limit"),
    ],
)
def test_refusals(cli, line, code, said):
    ran = cli(f"sample {line}")
    assert (ran.code, ran.out) == (code, "") and said in ran.err
