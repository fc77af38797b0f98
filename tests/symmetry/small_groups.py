"""Small groups of permutations, and a naive way to list them."""

import random

import numpy as np

from frenicle.symmetry.group import generated

TURN, MIRROR = (6, 3, 0, 7, 4, 1, 8, 5, 2), (2, 1, 0, 5, 4, 3, 8, 7, 6)
"""Of a 3×3 grid."""


def image(square, move):
    return tuple(square[cell] for cell in move)


def closure(moves):
    """Every product of the moves."""
    found = [tuple(range(len(moves[0])))]
    seen = set(found)
    for known in found:
        fresh = {image(known, move) for move in moves} - seen
        seen |= fresh
        found += fresh
    return seen


def random_moves(seed):
    """One to three permutations of up to six cells, each of which may leave some alone."""
    rng, moves = random.Random(seed), []
    cells = rng.randint(4, 6)
    for _ in range(rng.randint(1, 3)):
        moved = rng.sample(range(cells), rng.randint(2, 4))
        to = dict(zip(moved, moved[1:] + moved[:1], strict=True))
        moves.append(tuple(to.get(cell, cell) for cell in range(cells)))
    return moves


def random_group(seed):
    """A group as a chain, and the set of its elements."""
    moves = random_moves(seed)
    return generated(np.array(moves)), closure(moves)


def elements(chain):
    return [tuple(move) for stack in chain.expand(np.arange(chain.cells)[None]) for move in stack]
