"""The canonical form under a figure's rotations and reflections."""

from itertools import islice

import numpy as np

from frenicle.models.figures.drawing import Drawing
from frenicle.models.figures.rectangle import images
from frenicle.models.numbers import Array
from frenicle.symmetry.group import generated


def precedes(first: Array, second: Array) -> Array:
    """For two stacks of flat grids, where the first is strictly less when read row by row."""
    at = np.asarray(first != second).argmax(axis=1)
    each = np.arange(len(first))
    return np.asarray(first[each, at] < second[each, at], dtype=bool)


def canonical_forms(grids: Array, drawing: Drawing | None = None) -> Array:
    """The least image of each grid, or other figure, in a stack."""
    best = grids.copy()
    flat = best.reshape(len(grids), -1)
    if drawing and drawing.listed_moves is None and (np.diff(np.sort(flat)) != 0).all():
        return generated(drawing.generating_moves()).least(flat).reshape(grids.shape)
    moved = (grids[..., move] for move in drawing.moves()) if drawing else images(grids).values()
    for image in islice(moved, 1, None):
        open_ = np.flatnonzero(image[:, 0, 0] <= best[:, 0, 0])
        rivals = image[open_].reshape(len(open_), flat.shape[1])
        better = precedes(rivals, flat[open_])
        flat[open_[better]] = rivals[better]
    return best
