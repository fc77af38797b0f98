"""Moving squares of distinct values so that they agree with clues.

A few clues destroy the symmetry that keeps a search short. So search without them, and for one
square of each orbit look for a symmetry that carries the clues' values to the clues' cells. Down a
stabiliser chain whose base starts with those cells there is one candidate at most. The squares of
that orbit which agree with the clues are then one orbit of the clues' stabiliser.
"""

import numpy as np

from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.group import Chain


class Sieve:
    def __init__(self, bare: System, clues: dict[int, int]) -> None:
        chain = whole_group(bare, list(dict.fromkeys([*clues, *range(bare.cells)])))
        self._cells, self._codes = list(clues), list(clues.values())
        self._levels: list[tuple[int, Array, Array, Array]] = []
        for number, cell in enumerate(cell for cell in chain.base if cell in clues):
            moves = chain.levels[number]
            bringing = np.full(bare.cells, -1)
            bringing[moves[:, cell]] = np.arange(len(moves))
            self._levels.append((clues[cell], moves, bringing, moves.argsort(axis=1)))
        used = len(self._levels)
        kept = [move for move in chain.generators if (move[self._cells] == self._cells).all()]
        self.group = Chain(bare.cells, chain.levels[used:], chain.base[used:], kept)
        """The symmetries that leave the clues' cells alone."""

    def sift(self, squares: Array) -> Array:
        """For each flat square that has an image which agrees with the clues, one such image."""
        choices: list[Array] = []
        for code, _, bringing, _ in self._levels:
            holder = (squares == code).argmax(axis=1)
            for (*_, undoing), choice in zip(self._levels, choices, strict=False):
                holder = undoing[choice, holder]
            fits = bringing[holder] >= 0
            choices = [choice[fits] for choice in [*choices, bringing[holder]]]
            squares = squares[fits]
        for (_, moves, _, _), choice in zip(self._levels, choices, strict=True):
            squares = np.take_along_axis(squares, moves[choice], axis=1)
        return np.asarray(squares[(squares[:, self._cells] == self._codes).all(axis=1)])
