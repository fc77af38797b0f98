"""Canonical forms under a figure's rotations and reflections, however many those are."""

import numpy as np

from frenicle.models.figures.figure import Figure
from frenicle.models.numbers import Array
from frenicle.symmetry.group import generated


def canonical_forms(stack: Array, figure: Figure) -> Array:
    """Return the least image of each filled figure in a stack.

    Where the moves are too many to list, distinct values are led down the group's chain instead.
    """
    if not figure.is_grid and figure.listed_moves is None:
        flat = stack.reshape(len(stack), -1).copy()
        if (np.diff(np.sort(flat)) != 0).all():
            return generated(figure.generating_moves()).least(flat).reshape(stack.shape)
    return figure.canonical(stack)
