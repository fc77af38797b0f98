"""The series engine against brute force, and its methods against each other."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from seeds import one_in
from series_questions import counts, family, formulas, rules, solved

from frenicle.solver.counting.series import cost, fans_kernel, flats, plan
from frenicle.solver.counting.series.question import Question
from frenicle.symmetry.group import Chain

TOP = {2: 40, 3: 24, 4: 12, 5: 8}
"""For each number of cells, the greatest value that brute force tries."""


def closure(cells, moves):
    elements = {tuple(range(cells))}
    while more := {tuple(e[i] for i in move) for e in elements for move in moves} - elements:
        elements |= more
    return np.array(sorted(elements))


def random_question(chance, balanced, distinct):
    """Rules that a random group keeps. If they are balanced, the constant square keeps them."""
    cells, by = chance.choice([2, 3, 4, 4, 5, 5, 5]), chance.choice(["sum", "bound"])
    moves = [list(range(cells)) for _ in range(2)]
    for move in moves:
        places = chance.sample(range(cells), chance.choice([1, 2, 2, min(3, cells)]))
        for place, source in zip(places, places[1:] + places[:1], strict=True):
            move[place] = source
    group, equations = closure(cells, moves), []

    def kept(choices):
        row = np.array([chance.choice(choices) for _ in range(cells)])
        return row[group.min(axis=0)]

    def add(row, share):
        constant = 0 if balanced else chance.choice([0, 0, -3, -1, 1, 2, 5])
        equations.extend([*row[move].tolist(), -share, constant] for move in group)

    if by == "sum" or chance.random() < 0.5:
        add(kept([1, 1, 2, 3]), 1 if balanced else chance.choice([1, 1, 2]))
    for _ in range(chance.choice([0, 1, 1, 2]) * (cells > 2)):
        row = kept([-2, -1, 0, 1, 1, 3]) if chance.random() < 0.8 else kept([0, 1])
        if chance.random() < 0.2:
            row[chance.randrange(cells)] += 1
        if balanced:
            alike = group.min(axis=0) == group[:, chance.randrange(cells)].min()
            row = row * alike.sum() - row.sum() * alike
        add(row, 0 if balanced else chance.choice([0, 0, 1]))
    least, whole = chance.choice([0, 0, 1, 2]), Chain(cells, [group])
    return Question(cells, equations, least, distinct, by, closure(cells, moves[:1]), whole, whole)


def brute(question, indexes):
    n = question.cells
    squares = np.indices([TOP[n] + 1 - question.least] * n).reshape(n, -1).T + question.least
    if question.distinct:
        squares = squares[np.diff(np.sort(squares)).all(axis=1)]
    rows = np.array(question.equations, dtype=int).reshape(-1, n + 2)
    rest, shares = squares @ rows[:, :n].T + rows[:, -1], rows[:, n]
    if question.by == "sum":
        chosen = [~(rest + shares * index).any(axis=1) for index in indexes]
    else:
        if shares.any():
            k = np.flatnonzero(shares)[0]
            rest = rest * shares[k] - rest[:, k, None] * shares
        chosen = [~rest.any(axis=1) & (squares.max(axis=1) <= index) for index in indexes]
    groups = {
        "raw": np.arange(n)[None],
        "distinct": question.geometric,
        "classes": question.classes.levels[0],
    }
    some = np.any(chosen, axis=0)
    codes = {k: (squares[some][:, g] @ 64 ** np.arange(n)).min(axis=1) for k, g in groups.items()}
    return {k: [len(np.unique(least[mask[some]])) for mask in chosen] for k, least in codes.items()}


def check(seed, balanced, distinct):
    """Rules that few squares keep prove little, so they are drawn again."""
    chance, expected = random.Random(seed), {"raw": []}
    while sum(expected["raw"]) < 10:
        question = random_question(chance, balanced, distinct)
        top = TOP[question.cells]
        if question.by == "sum":
            *row, share, constant = question.equations[0]
            top = (top * min(row) + question.least * (sum(row) - min(row)) + constant) // -share
        indexes = range(-4, top + 1)
        expected = brute(question, indexes)
    plan, total = solved(question)
    assert plan.terms(total, indexes) == expected
    far = plan.terms(total, range(900, 902))
    for name, series in plan.formulas(total).items():
        assert series.terms(range(top + 1)) == expected[name][4:]
        assert series.terms(range(900, 902)) == far[name]


@pytest.mark.parametrize("seed", range(24))
@one_in(3)
def test_random_rules(seed):
    check(seed, balanced=False, distinct=seed % 2 == 0)


@pytest.mark.parametrize("seed", range(16))
@one_in(3)
def test_random_rules_in_the_kernels(seed, monkeypatch):
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    check(seed, balanced=True, distinct=True)


@pytest.mark.parametrize("seed", range(8))
def test_random_rules_by_chambers(seed, monkeypatch):
    monkeypatch.setattr(plan, "LARGE", 0)
    check(seed, balanced=True, distinct=False)


@pytest.mark.parametrize("by", ["sum", "bound"])
@pytest.mark.parametrize(("name", "size"), [("blocks", "5x4"), ("blocks", "6x2"), ("semimagic", 3)])
def test_a_chamber_gives_the_formula_that_normaliz_does(name, size, by, monkeypatch):
    question = family(name, size, least=0, distinct=False, by=by)
    monkeypatch.setattr(plan, "LARGE", 99)
    expected = formulas(question)
    monkeypatch.setattr(plan, "LARGE", 0)
    assert formulas(question) == expected


@pytest.mark.parametrize("by", ["sum", "bound"])
def test_the_kernels_give_the_formula_that_normaliz_does_under_any_group(by, monkeypatch):
    question = family("blocks", 3, by=by)
    expected = formulas(question)
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    assert formulas(question) == expected
    assert formulas(replace(question, group=Chain(9))) == expected
    monkeypatch.setattr(flats, "MAX_ORDER", 4)
    assert formulas(question) == expected


def test_cones_too_large_for_the_kernel_go_to_normaliz(monkeypatch):
    question = rules(3, [1, fans_kernel.MAX_DEGREE + 1, 2, -1, 0], distinct=True)
    indexes = range(0, 15_000, 1499)
    expected = counts(question, indexes)
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    assert counts(question, indexes) == expected


def test_the_kernel_leaves_nothing_of_a_cone_that_it_gives_up_midway():
    flat, one = np.arange(4, dtype=np.uint8)[None], np.ones(1, dtype=np.int64)
    basis = np.array([[[0, 0], [1, 0], [0, 1], [5, 7], [4, 5]]])
    keys = np.zeros((fans_kernel.MAX_KEYS, 3), dtype=np.int64)
    pool = np.zeros(fans_kernel.MAX_POOL, dtype=np.int64)
    used, walls = np.array([0, 0]), np.zeros((1, 0, 2), dtype=np.int64)
    assert fans_kernel.decompose(flat, basis, walls, one, 4, keys, pool, used) == (1, False)
    assert used[0] > 1 and pool.any()
    # With room for one more denominator, it fails at the second.
    pool[:], used[:] = 0, (fans_kernel.MAX_KEYS - 1, 0)
    assert fans_kernel.decompose(flat, basis, walls, one, 4, keys, pool, used) == (0, True)
    assert used[1] and not pool.any()


def test_bases_too_large_for_64_bits_are_kept_exact(monkeypatch):
    question = family("magic", 3)
    expected = formulas(question)
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    monkeypatch.setattr(flats, "LIMIT", 1)
    assert formulas(question) == expected


def test_blocks_with_repeats_are_a_row_vector_plus_a_column_vector():
    """The sum is the four parity classes' least cells plus the spreads of four sets of lines."""
    expected = [math.comb(k + 3, 3) for k in range(40)]
    for lines in (4, 3, 3, 3):
        spreads = [1] + [(k + 1) ** lines - 2 * k**lines + (k - 1) ** lines for k in range(1, 40)]
        expected = np.convolve(np.array(expected, dtype=object), spreads)[:40].tolist()
    assert counts(family("blocks", "7x6", least=0, distinct=False), range(40))["raw"] == expected
