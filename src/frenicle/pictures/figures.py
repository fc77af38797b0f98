"""Drawing a figure that is no grid: discs on lines, or tiles that touch."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Patch, RegularPolygon

from frenicle.models.errors import InputError
from frenicle.models.figures.drawing import Drawing, Sketch
from frenicle.models.numbers import Array
from frenicle.pictures.canvas import BLUE, CLASH, FAINT, INK, TINTS, label
from frenicle.pictures.marks import MarkedGrid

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


def draw(axes: Axes, board: MarkedGrid, drawing: Drawing, corner: complex, cell: float) -> None:
    sketch = drawing.sketch
    centres = corner + cell * laid_out(sketch)[0]
    points = np.column_stack([centres.real, centres.imag])
    strokes = [points[list(stroke)] for stroke in sketch.strokes]
    solid, width = len(strokes) - sketch.dashed, min(2, 4 * cell)
    axes.add_collection(LineCollection(strokes[:solid], colors=FAINT, lw=width, zorder=1))
    if dashed := strokes[solid:]:
        axes.add_collection(LineCollection(dashed, colors=BLUE, lw=width / 2, ls="--", zorder=1))
    if board.path:
        order = np.argsort(board.grid.numbers[board.grid.given], kind="stable")
        axes.plot(*points[np.flatnonzero(board.grid.given)[order]].T, color=BLUE, lw=1, zorder=1)
    fills, bold = ["white"] * drawing.cells, np.zeros(drawing.cells, dtype=bool)
    for mask, colour in ((board.clues, TINTS[0]), (board.conflicts, CLASH)):
        for at in () if mask is None else np.flatnonzero(mask).tolist():
            fills[at], bold[at] = colour, True
    for fault in board.faults:
        for place in fault.cells:
            fills[drawing.cell(*place) or 0] = CLASH if fault.kind in ("sum", "rule") else TINTS[1]
    size = 72 * cell * min(0.4, 1.05 / board.digits)
    words = [word for row in board.words for word in row]
    for at, (x, y) in enumerate(points[: drawing.cells]):
        tile = _tile(sketch.tile, x, y, cell, drawing.position(at)[1] % 2 == 1)
        tile.set(fc=fills[at], ec=INK, lw=min(1.2, 3 * cell), zorder=2)
        axes.add_patch(tile)
        if board.labelled:
            name = drawing.symbol(at)
            label(axes, x, y - 0.24 * cell, name, 72 * cell * min(0.18, 0.9 / len(name)))
            y += 0.1 * cell
        if words[at]:
            label(axes, x, y, words[at], size, weight="bold" if bold[at] else "normal")
    for ring in board.rings:
        centre = tuple(points[drawing.cell(*ring)])
        axes.add_patch(Circle(centre, 0.4 * cell, fill=False, ec=BLUE, lw=1.8, zorder=4))


def _tile(kind: str, x: float, y: float, cell: float, upright: bool) -> Patch:
    radius = RADIUS[kind] * cell
    if kind == "disc":
        return Circle((x, y), radius)
    corners = 6 if kind == "hexagon" else 3
    return RegularPolygon((x, y), corners, radius=radius, orientation=math.pi * upright)
