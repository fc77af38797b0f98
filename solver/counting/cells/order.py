"""Choosing the order in which the cells kernel fills cells, so that forced cells come early.

A beam search over the sets of known cells, on a rough model of how many partial squares each
has. Floating point is safe here: any order gives the right count.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array

_TINY = 1e-9


@dataclass(frozen=True)
class _Start:
    """The beginning of an order."""

    order: tuple[int, ...]
    nodes: float
    cost: float
    volume: float
    """The logarithm of the volume that the known cells range over. Less is tighter."""

    @property
    def rank(self) -> float:
        return round(math.log(self.cost + 2 * self.nodes) + self.volume, 6)


def good_orders(
    system: System, basis: Array, width: int, first: Sequence[int] = ()
) -> list[list[int]]:
    """Orders of all the cells, the most promising first. `basis` spans the cells' freedom.

    Each begins by making the cells `first` known.
    """
    codes = np.array(system.codes[1], dtype=float)
    supply = np.minimum(len(codes), sum(system.copies) - np.arange(system.cells)).astype(float)
    # The chance that a forced cell, made of three or so others, hits a value that is available.
    hit = np.minimum(1, supply / max(1.0, codes.std() * math.sqrt(8 * math.pi)))
    # A start comes with the covariance of the cells, given the rules and the cells it knows.
    unit = np.linalg.qr(basis.astype(float).T)[0]
    spread = unit @ unit.T
    fixed = np.flatnonzero(spread.diagonal() < _TINY)
    beam = [(_Start(tuple(fixed.tolist()), 1.0, 0.0, 0.0), spread)]
    for _ in basis:
        best: dict[frozenset[int], tuple[_Start, Array, int]] = {}
        for start, spread in beam:
            known = len(start.order)
            urgent = set(first) - set(start.order)
            for cells in _known_together(spread):
                if urgent and urgent.isdisjoint(cells):
                    continue
                nodes = start.nodes * supply[known] * hit[known + 1 : known + len(cells)].prod()
                nodes = min(nodes, 1e300)
                volume = start.volume + math.log(spread[cells[0], cells[0]]) / 2
                child = _Start((*start.order, *cells), nodes, start.cost + nodes, volume)
                key = frozenset(child.order)
                if key not in best or child.cost < best[key][0].cost:
                    best[key] = child, spread, cells[0]
        # Starts of equal rank are nearly always images of each other, so one of them will do.
        ranked = {choice[0].rank: choice for choice in reversed(best.values())}
        beam = [
            (child, spread - np.outer(spread[cell], spread[cell]) / spread[cell, cell])
            for child, spread, cell in (ranked[rank] for rank in sorted(ranked)[:width])
        ]
    return [list(start.order) for start, _ in beam]


def _known_together(spread: Array) -> Iterator[list[int]]:
    """The sets of open cells in which any one forces the rest.

    Each starts with the cell that moves least, so that the others move by whole steps.
    """
    variance = spread.diagonal()
    open_ = np.flatnonzero(variance > _TINY)
    open_ = open_[np.argsort(variance[open_].round(7), kind="stable")]
    together = spread[open_][:, open_] ** 2 > (1 - 1e-7) * np.outer(
        variance[open_], variance[open_]
    )
    for k in np.unique(together.argmax(axis=1)):
        yield open_[together[k]].tolist()
