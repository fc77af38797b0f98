"""Finding the whole group: against every permutation, and from the projector's remainders."""

import random
from itertools import permutations

import numpy as np
import pytest
from seeds import seeds
from small_groups import closure, elements, random_moves

import frenicle
from frenicle.symmetry import discovery

RING = [f"r1c{k + 1} + r1c{(k + 1) % 12 + 1} + r1c{(k + 3) % 12 + 1} = 18" for k in range(0, 12, 2)]
PROBLEMS = [
    frenicle.magic(5),
    frenicle.problem("bimagic", 4),
    frenicle.problem("cycle", 9),
    frenicle.problem("star", 7),
    frenicle.problem("triangle", 5),
    frenicle.problem("none", "1x12", rules=RING),
    frenicle.problem("none", "1x4", rules=["r1c1 + 4*r1c2 + 7*r1c3 + 11*r1c4 = 50"]),
]


@seeds(8, 200)
def test_the_group_of_equations_is_all_that_keeps_their_span(seed):
    rng, moves = random.Random(seed), random_moves(seed)[:1]
    cells = len(moves[0])
    row = np.array([rng.randint(0, 2) for _ in range(cells)])
    rows = np.array([[*row[list(move)], 7] for move in closure(moves)])
    rank = np.linalg.matrix_rank
    keeping = [
        move
        for move in permutations(range(cells))
        if rank(np.vstack([rows, rows[:, [*move, cells]]])) == rank(rows)
    ]
    assert sorted(elements(discovery.group_keeping(rows, cells))) == keeping


@seeds(8, 200)
def test_the_automorphisms_of_a_coloured_graph(seed):
    half = np.triu(np.random.default_rng(seed).choice(3, (6, 6), p=[0.8, 0.15, 0.05]))
    colours = half + half.T
    keeping = {m for m in permutations(range(6)) if (colours[np.ix_(m, m)] == colours).all()}
    found = [tuple(move.tolist()) for move in discovery.automorphisms(colours)]
    assert closure([tuple(range(6)), *found]) == keeping


@pytest.fixture
def order():
    def find(problem):
        discovery._known_chain.cache_clear()
        discovery._known_edges.cache_clear()
        return frenicle.group(problem).order

    return find


@pytest.mark.parametrize("prime", [2, 3, 5, 7, 11, discovery.PRIME])
def test_remainders_give_the_exact_group_even_by_an_unlucky_prime(monkeypatch, order, prime):
    exact = list(map(order, PROBLEMS))
    monkeypatch.setattr(discovery, "MANY", 0)
    monkeypatch.setattr(discovery, "PRIME", prime)
    assert list(map(order, PROBLEMS)) == exact


def test_a_long_cycle_needs_no_exact_projector(monkeypatch, order):
    monkeypatch.delattr(discovery, "projector")
    assert order(frenicle.problem("cycle", 210)) == 420


def test_a_large_figure_has_its_generators_in_cycles_and_no_pictures(cli):
    lines = cli("symmetry triangle 70").out.splitlines()
    assert len(lines) > 3
    assert all(line.startswith("(r") for line in lines[3:])
