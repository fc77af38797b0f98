"""Inclusion and exclusion over the ways in which cells can be equal.

A flat is the space of solutions cut by some equations "cell i = cell j". The squares with
distinct values number Σ μ(F) × (the squares in F), where μ is the flats' Möbius function.
Rank a group's orbits of pairs of cells, and call the pairs of the least rank that are equal on F
its leading pairs. Weisner's theorem, summed over those k(F) pairs, says that

    k(F) μ(F) = − Σ μ(G),

over each flat G one level up and each leading pair that cuts G down to F. It is linear, so it
holds for the totals of μ over the group's orbits, and one flat of each orbit is enough. Small
orbits of pairs rank first, so that most flats are cut in few ways.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from frenicle.models.errors import LimitError
from frenicle.models.numbers import Array
from frenicle.solver.counting.series import flats_kernel
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.burnside import generators
from frenicle.symmetry.group import Chain

MAX_ORDER = 100_000
"""A larger group gives way to a subgroup, because a flat may have to be tried under all of it."""
LIMIT = 2**30 - 1
"""The largest entry of a basis that compiled code is trusted with."""
MAX_FLATS = 50_000_000
"""The most orbits of flats that are held."""
BATCH = 2**18
"""About how many pairs of cells are tried between two looks at the stop."""


@dataclass(frozen=True)
class FlatOrbits:
    """One flat of each orbit of one dimension, and the total of μ over that orbit."""

    dimension: int
    flats: Array
    weights: Array

    def runs(self, size: int) -> Iterator["FlatOrbits"]:
        for at in range(0, len(self.flats), size):
            yield FlatOrbits(
                self.dimension, self.flats[at : at + size], self.weights[at : at + size]
            )


class Arrangement:
    """The flats of a lattice, whose basis has a vector to a column and the cells as first rows."""

    def __init__(self, basis: Array, group: Chain, compiled: bool) -> None:
        self._basis, self._compiled, self._cells = basis, compiled, group.cells
        self._group = usable(group)
        levels, orbits = self._group.levels, _pair_orbits(self._group)
        self._ranks = _ranks(orbits)
        self._chain = (
            np.vstack([np.arange(group.cells), *levels]).astype(np.uint16),
            np.cumsum([1, *map(len, levels)]),
            np.array(self._group.base, dtype=np.int64),
            (orbits + 1) ** 2 * 40_503 % 1_000_003 + 1,
        )

    def levels(self, stop: Stop, workers: int = 1) -> Iterator[FlatOrbits]:
        """From the whole space down. There are none if two cells are always equal."""
        if len(set(map(tuple, self._basis[: self._cells].tolist()))) < self._cells:
            return
        apart = np.arange(self._cells, dtype=np.min_scalar_type(self._cells))
        level = FlatOrbits(self._basis.shape[1], apart[None], np.ones(1, dtype=np.int64))
        while len(level.flats):
            yield level
            level = self._below(level, stop, workers)

    def bases(self, flats: Array, dimension: int) -> Array:
        """A basis of each flat's lattice: int64 if compiled code could find them, else objects."""
        shape = len(flats), len(self._basis), dimension
        if self._compiled and np.abs(self._basis).max(initial=0) <= LIMIT:
            out = np.empty(shape, dtype=np.int64)
            if _kernel(flats_kernel.bases)(self._basis.astype(np.int64, "C"), flats, LIMIT, out):
                return out
        out = np.empty(shape, dtype=object)
        flats_kernel.bases(self._basis, flats, 0, out)
        return out

    def _below(self, level: FlatOrbits, stop: Stop, workers: int) -> FlatOrbits:
        known, count = np.empty((0, self._cells), dtype=level.flats.dtype), 0
        wide = np.abs(level.weights).sum(dtype=float) * self._cells**2 > 2**62
        totals = np.zeros(0, dtype=object if wide else np.int64)
        pairs = np.zeros(0, dtype=np.int32)
        gather = self._runner(flats_kernel.gather)
        table = np.full(1, -1, dtype=np.int32)
        for weights, flats, origins in self._batches(level, stop, workers):
            if count > MAX_FLATS:
                raise LimitError(f"cells can be equal in over {MAX_FLATS:,} ways: too many to hold")
            if count + len(flats) > len(known):
                room = 1 << (count + len(flats)).bit_length()
                old, known = known[:count], np.empty((room, self._cells), dtype=known.dtype)
                totals, pairs = _padded(totals, room), _padded(pairs, room)
                table = np.full(2 * room, -1, dtype=np.int32)
                gather(old, table, known, 0, np.empty(count, dtype=np.int64))
            places = np.empty(len(flats), dtype=np.int64)
            count = gather(flats, table, known, count, places)
            shares = weights.astype(totals.dtype)[origins[:, 0]] * origins[:, 1]
            np.subtract.at(totals, places, shares)
            pairs[places] = origins[:, 2]
        totals, pairs = totals[:count], pairs[:count]
        if (totals % pairs).any():
            raise RuntimeError("the flats' weights are not whole, so the group is not a group")
        return FlatOrbits(level.dimension - 1, known[:count].copy(), totals // pairs)

    def _batches(self, level: FlatOrbits, stop: Stop, workers: int) -> Iterator[tuple[Array, ...]]:
        """The covers of the level, in an order that does not depend on the number of threads."""
        step = max(1, BATCH // (self._cells**2 * (1 + self._group.order // 1024)) * 2)

        def cut(run: FlatOrbits, own: Stop, emit: Callable[[tuple[Array, ...]], None]) -> None:
            flats = run.flats
            basis = self.bases(flats, level.dimension)
            out = np.empty((len(flats) * math.comb(self._cells, 2), self._cells), dtype=flats.dtype)
            origins = np.empty((len(out), 3), dtype=np.int64)
            covers = flats_kernel.covers if basis.dtype == object else _kernel(flats_kernel.covers)
            count = covers(flats, basis, self._ranks, out, origins)
            work = np.empty((2, self._group.order, self._cells), dtype=np.uint16)
            self._runner(flats_kernel.canonical)(out[:count], *self._chain, work)
            emit((run.weights, out[:count].copy(), origins[:count].copy()))

        tasks = (partial(cut, run) for run in level.runs(step))
        with running(tasks, workers, stop, ahead=2 * workers) as batches:
            yield from filter(None, batches)

    def _runner(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return _kernel(function) if self._compiled else function


def usable(group: Chain) -> Chain:
    """The group, or a subgroup of order MAX_ORDER at most, as a chain with a base."""
    levels, base = list(group.levels), list(group.base)
    if len(base) != len(levels):
        if group.order > MAX_ORDER:
            return Chain(group.cells)
        return Chain(group.cells, [np.vstack([*group.expand(np.arange(group.cells)[None])])], [0])
    while math.prod(map(len, levels)) > MAX_ORDER:
        del levels[0], base[0]
    return Chain(group.cells, levels, base)


def estimate(basis: Array, cells: int, descents: int) -> list[float]:
    """About how many flats there are at each level, from the top, by Knuth's random descents.

    A descent joins one random pair of blocks after another. Take the chance that it would have
    if only the pairs of cells that are equal on the flat F that it reaches were drawn. Those
    chances add up to 1 over the ways to F, so, divided by its true chance, that counts F once on
    average. The prime keeps the entries short.
    """
    prime, chance = 2**31 - 1, random.Random(0)
    top = Counter(map(tuple, (basis[:cells] % prime).tolist()))
    counts = [1.0] + [0.0] * basis.shape[1]
    for _ in range(descents):
        blocks, equal, odds = top, [_pairs(top)], Fraction(1)
        while len(blocks) > 1:
            rows = np.array(list(blocks), dtype=np.int64)
            normal = np.subtract(*rows[chance.sample(range(len(rows)), 2)])
            k = np.flatnonzero(normal)[0]
            images = [
                *map(tuple, ((rows * normal[k] - rows[:, k, None] * normal) % prime).tolist())
            ]
            sizes, blocks = blocks.values(), Counter()
            for image, size in zip(images, sizes, strict=True):
                blocks[image] += size
            now = _pairs(blocks)
            odds *= Fraction((now - equal[-1]) * math.comb(len(rows), 2), _pairs(Counter(images)))
            counts[len(equal)] += float(odds / math.prod(now - e for e in equal)) / descents
            equal.append(now)
    return counts


def _pairs(blocks: Counter[tuple[int, ...]]) -> int:
    return sum(math.comb(size, 2) for size in blocks.values())


def _padded(array: Array, length: int) -> Array:
    return np.append(array, np.zeros(length - len(array), dtype=array.dtype))


def _pair_orbits(group: Chain) -> Array:
    """A number for each ordered pair of cells, which names its orbit."""
    orbit, before = np.arange(group.cells**2, dtype=np.int64).reshape(group.cells, -1), -1
    while before != (before := orbit.sum()):
        for move in generators(group):
            orbit = np.minimum(orbit, orbit[move][:, move])
    return orbit


def _ranks(orbits: Array) -> Array:
    """The place of each unordered pair's orbit, from the smallest up."""
    _, which, sizes = np.unique(
        np.minimum(orbits, orbits.T), return_inverse=True, return_counts=True
    )
    return np.asarray(sizes.argsort(kind="stable").argsort()[which], dtype=np.int64)


@cache
def _kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    from frenicle.solver.runtime.compiling import kernel

    return kernel(function)
