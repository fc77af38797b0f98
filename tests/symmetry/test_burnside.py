"""The weights of Burnside's lemma, against classes that are found one by one."""

import random
from itertools import permutations, product

import numpy as np
import pytest
from seeds import seeds
from small_groups import MIRROR, TURN, closure, image, random_group

from frenicle.symmetry.burnside import conjugacy_classes, fixing_weights, union_weights
from frenicle.symmetry.group import generated


def classes(squares, moves):
    return len({min(image(square, move) for move in moves) for square in squares})


@seeds(12, 200)
def test_conjugacy_classes(seed):
    chain, whole = random_group(seed)
    left, wanted = set(whole), []
    while left:
        least = min(left)
        own = {image(image(np.argsort(move).tolist(), least), move) for move in whole}
        wanted.append((least, len(own)))
        left -= own
    assert conjugacy_classes(chain) == wanted


@seeds(12, 200)
def test_the_weights_count_the_colourings_up_to_symmetry(seed):
    chain, whole = random_group(seed)
    weights = fixing_weights({"own": chain})
    total = sum(weight["own"] * 2 ** len(set(labels)) for labels, weight in weights.items())
    assert total == len(whole) * classes(product(range(2), repeat=chain.cells), whole)


def test_two_groups_share_their_partitions():
    """A 3×3 grid has 102 patterns in two colours, and 140 if it cannot be turned over."""
    groups = {"dihedral": generated(np.array([TURN, MIRROR])), "turns": generated(np.array([TURN]))}
    weights = fixing_weights(groups)
    found = {
        name: sum(own.get(name, 0) * 2 ** len(set(labels)) for labels, own in weights.items())
        for name in groups
    }
    assert (found, len(weights)) == ({"dihedral": 8 * 102, "turns": 4 * 140}, 5)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("sure", [[(0, 1, 2, 3)], [(1, 0, 3, 2)], [(3, 2, 1, 0)]], ids=str)
@seeds(2, 50)
def test_union_weights_count_the_classes_that_hold_a_solution(seed, sure, distinct):
    """The solutions are any 2×2 squares, so long as the sure moves keep them."""
    moves, sure = sorted(closure([(2, 0, 3, 1), (1, 0, 3, 2)])), sorted(closure(sure))
    squares = list(permutations(range(5), 4) if distinct else product(range(3), repeat=4))
    chosen = random.Random(seed).sample(squares, 20)
    solutions = {image(square, move) for square in chosen for move in sure}
    total = 0
    for (labels, own), weight in union_weights(np.array(moves), np.array(sure), distinct).items():
        total += weight * sum(
            image(square, labels) == square
            and all(image(square, move) in solutions for move in own or [range(4)])
            for square in squares
        )
    assert total == len(moves) * classes(solutions, moves)
