"""Burnside's lemma: a group has as many orbits as its elements, on average, fix squares.

A permutation fixes the squares that are constant on each of its cycles. Conjugate partitions
into cycles fix equally many, so one of each kind is enough.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.symmetry.group import Chain

Move: TypeAlias = tuple[int, ...]

MAX_ENTRIES = 20_000_000
"""The most that a group's order times its number of cells may be, since it is listed."""


def fixing_weights(groups: Mapping[str, Chain]) -> dict[tuple[int, ...], dict[str, int]]:
    """Return the partitions whose constant squares must be counted, and their weights by group.

    A group's classes are the total of those counts, so weighted, over its order.
    """
    weights: dict[tuple[int, ...], dict[str, int]] = {}
    for name, group in groups.items():
        for labels, elements in sorted(cycle_partitions(group).items()):
            weights.setdefault(labels, {})[name] = elements
    return weights


def union_weights(
    moves: Array, sure: Sequence[Array], distinct: bool
) -> dict[tuple[Move, tuple[Move, ...]], int]:
    """Return the same weights for the union of a problem's images under a group of `moves`.

    Each key is a partition, and some moves under all of which the image of a square must be a
    solution; or none, for the square itself. The `sure` moves keep the problem.
    """
    same = tuple(range(moves.shape[1]))
    partitions = {same: 1} if distinct else cycle_partitions(Chain(len(same), [moves]))
    weights: Counter[tuple[Move, tuple[Move, ...]]] = Counter()
    for labels, elements in sorted(partitions.items()):
        names = np.array(labels)
        # Two moves ask the same of such a square if they differ by a sure one, or within blocks.
        asks = [min(tuple(names[move[other]].tolist()) for other in sure) for move in moves]
        first = {
            tuple(move): asks.index(own) for move, own in zip(moves.tolist(), asks, strict=True)
        }
        images = sorted(set(first.values()))
        keeping = [move for move in moves if np.array_equal(_named(names[move][None])[0], names)]
        turns = [{k: first[tuple(move[moves[k]].tolist())] for k in images} for move in keeping]
        for size in range(1, len(images) + 1):
            for chosen in combinations(images, size):
                least = min(sorted(turn[k] for k in chosen) for turn in turns)
                own = () if least == [0] else tuple(tuple(moves[k].tolist()) for k in least)
                weights[labels, own] -= elements * (-1) ** size
    return {key: weight for key, weight in weights.items() if weight}


def conjugacy_classes(group: Chain) -> list[tuple[tuple[int, ...], int]]:
    """Return the least element of each conjugacy class, with the size of that class."""
    same, moves = np.arange(group.cells), generators(group)
    left = {tuple(move) for stack in group.expand(same[None]) for move in stack.tolist()}
    classes, undoing = [], moves.argsort(axis=1)
    for least in sorted(left):
        members = [least] if least in left else []
        left.discard(least)
        for member in members:
            heed_stop()
            images = np.take_along_axis(undoing, np.array(member)[moves], axis=1)
            fresh = left.intersection(map(tuple, images.tolist()))
            left -= fresh
            members += fresh
        if members:
            classes.append((least, len(members)))
    return classes


def cycle_partitions(group: Chain) -> Counter[tuple[int, ...]]:
    """One partition of each kind, and the number of elements whose cycles are of that kind.

    A partition gives each cell the least cell of its block. The one chosen is the least of its
    kind, so it does not depend on how the group is held.
    """
    cells = np.arange(group.cells, dtype=np.min_scalar_type(group.cells))
    found: Counter[bytes] = Counter()
    for moves in group.expand(cells[None]):
        heed_stop()
        labels = np.broadcast_to(cells, moves.shape)
        for _ in range(group.cells.bit_length()):
            labels = np.minimum(labels, np.take_along_axis(labels, moves, axis=1))
            moves = np.take_along_axis(moves, moves, axis=1)
        found.update(map(bytes, labels))
    kinds: Counter[tuple[int, ...]] = Counter()
    makers = generators(group)
    while found:
        name, elements = found.popitem()
        kind = [name]
        fresh = kind
        while fresh:
            heed_stop()
            labels = np.frombuffer(b"".join(fresh), dtype=cells.dtype).reshape(len(fresh), -1)
            stacks = np.array_split(
                makers, min(len(makers), 1 + len(makers) * labels.size // 2**20)
            )
            moved = (labels[:, stack].reshape(-1, group.cells) for stack in stacks)
            images = {bytes(row) for each in moved for row in _named(each)}
            fresh = [image for image in images if image in found]
            elements += sum(map(found.pop, fresh))
            kind = kind + fresh
        kinds[min(tuple(np.frombuffer(name, cells.dtype).tolist()) for name in kind)] = elements
    return kinds


def generators(group: Chain) -> Array:
    return np.vstack([np.arange(group.cells), *(group.generators or group.levels)])


def _named(labels: Array) -> Array:
    """The same partitions, each block labelled by its least cell."""
    each, least = np.arange(len(labels)), np.empty(labels.shape, dtype=labels.dtype)
    for cell in reversed(range(labels.shape[1])):
        least[each, labels[:, cell]] = cell
    return np.take_along_axis(least, labels, axis=1)
