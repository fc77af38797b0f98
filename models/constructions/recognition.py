"""Telling whether a grid is a known construction in disguise."""

import numpy as np

from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.figures.rectangle import images
from frenicle.models.numbers import Array


def recognised(grid: Array) -> tuple[str, str] | None:
    """Name the method that builds this grid on evenly spaced values, and how it was then moved."""
    least = grid.min()
    offsets = grid - least
    step = offsets[offsets > 0].min() if offsets.any() else 1
    if (offsets % step != 0).any() or offsets.max() != step * (grid.size - 1):
        return None
    ranks = (offsets // step).astype(np.int64) + 1
    wanted = {False: ranks, True: grid.size + 1 - ranks}
    shape = grid.shape[0], grid.shape[1]
    for method in (method for method in METHODS.values() if method.fits(shape)):
        moved = images(method.build(shape))
        for complemented, target in wanted.items():
            for index, (move, image) in enumerate(moved.items()):
                if (image[0] == target[0]).all() and (image == target).all():
                    if complemented:
                        move = f"{move} and complemented" if index else "complemented"
                    return method.name, move
    return None
