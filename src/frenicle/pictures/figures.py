"""Where the cells of a figure that is no grid go: discs on lines, or tiles that touch."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from frenicle.models.errors import InputError
from frenicle.models.figures.drawing import Sketch
from frenicle.models.numbers import Array

MAX_DRAWN_CELLS = 1024

_SPACING = {"disc": 1.25, "hexagon": 1.0, "triangle": 0.9}
"""Between the nearest two cells, in units of a grid's cell."""
RADIUS = {"disc": 0.45, "hexagon": 1 / math.sqrt(3), "triangle": 0.9}
_CLEARANCE = 0.52
"""From the centre of a disc to any line that is not its own."""
_MAX_STRETCH = 3
"""A figure that would have to grow by more than this to have that clearance is left as it is."""


@lru_cache(maxsize=4)
def laid_out(sketch: Sketch) -> tuple[Array, tuple[float, float]]:
    """Find the cells' centres, and the figure's height and width, in units of a grid's cell."""
    if len(sketch.points) > MAX_DRAWN_CELLS:
        raise InputError(f"a picture of a figure has {MAX_DRAWN_CELLS:,} cells at most")
    points = np.array(sketch.points)
    gaps = np.abs(points[:, None] - points)
    points *= _SPACING[sketch.tile] / gaps[gaps > 0].min(initial=math.inf if len(points) > 1 else 1)
    if _CLEARANCE / _MAX_STRETCH <= (clear := _clearance(points, sketch)) < _CLEARANCE:
        points *= _CLEARANCE / clear
    margin = RADIUS[sketch.tile]
    points -= complex(points.real.min() - margin, points.imag.min() - margin)
    below = margin / 2 if sketch.tile == "triangle" else margin
    return points, (float(points.imag.max()) + below, float(points.real.max()) + margin)


def _clearance(points: Array, sketch: Sketch) -> float:
    """Measure how near a line comes to the centre of a cell that is not on it."""
    least = math.inf
    for stroke in sketch.strokes:
        others = np.delete(points, stroke)
        for start, end in pairwise(points[list(stroke)]):
            if start != end and len(others):
                along = (others - start) / (end - start)
                least = min(least, np.abs(along - along.real.clip(0, 1)).min() * abs(end - start))
    return least
