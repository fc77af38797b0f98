"""Stabiliser chains, against groups that are listed whole."""

from itertools import permutations, product

import numpy as np
from seeds import seeds
from small_groups import closure, elements, image, random_group, random_moves

from frenicle.symmetry.group import generated


@seeds(12, 200)
def test_a_chain_holds_each_element_once(seed):
    chain, whole = random_group(seed)
    assert sorted(elements(chain)) == sorted(whole) and chain.order == len(whole)
    orbits = {tuple(sorted({move[cell] for move in whole})) for cell in range(chain.cells)}
    assert sorted(map(tuple, chain.orbits)) == sorted(orbits)


@seeds(12, 200)
def test_the_elements_that_fix_a_cell(seed):
    moves = random_moves(seed)
    fixing = [move for move in closure(moves) if move[2] == 2]
    assert sorted(elements(generated(np.array(moves), first=[2]))) == sorted(fixing)


@seeds(6, 200)
def test_the_least_image_of_distinct_values(seed):
    chain, whole = random_group(seed)
    squares = list(permutations(range(chain.cells)))[::7]
    least = [min(image(square, move) for move in whole) for square in squares]
    assert list(map(tuple, chain.least(np.array(squares)))) == least
    for square, own in zip(squares, least, strict=True):
        pairs = [(cell, rival) for cell, rivals in chain.orderings() for rival in rivals]
        assert all(square[cell] < square[rival] for cell, rival in pairs) == (square == own)


@seeds(6, 200)
def test_which_squares_with_repeats_are_least(seed):
    chain, whole = random_group(seed)
    squares = list(product(range(2), repeat=chain.cells))
    wanted = [square == min(image(square, move) for move in whole) for square in squares]
    assert chain.is_least(np.array(squares)).tolist() == wanted


def test_a_group_too_large_to_list():
    """A swap and a turn of 12 cells make every permutation."""
    moves = np.array([[1, 0, *range(2, 12)], [*range(1, 12), 0]])
    assert generated(moves).order == 479_001_600
