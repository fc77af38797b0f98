"""Drawing one grid, with its marks, at a place on a page."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Circle, Patch, Rectangle, RegularPolygon

from frenicle.models.figures.drawing import Drawing
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array
from frenicle.pictures import figures
from frenicle.pictures.canvas import BLUE, CLASH, FAINT, INK, RED, TINTS, label
from frenicle.pictures.figures import RADIUS, laid_out
from frenicle.pictures.marks import MarkedGrid


def extent(board: MarkedGrid) -> tuple[float, float]:
    """Measure a board's height and width, in cells."""
    figure = board.grid.figure
    return figures.laid_out(figure.sketch)[1] if isinstance(figure, Drawing) else figure.shape


def draw(axes: Axes, board: MarkedGrid, left: float, top: float, cell: float) -> None:
    """Draw the board with its top left corner here and cells of this many inches."""
    if isinstance(board.grid.figure, Drawing):
        _figure(axes, board, board.grid.figure, complex(left, top), cell)
        return
    rows, columns = board.grid.shape
    corner = np.array([left, top])

    def centres(places: Array) -> Array:
        return np.asarray(corner + cell * (places[..., ::-1] + 0.5))

    def shade(places: Array, colour: str, alpha: float = 1) -> None:
        box = cell / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        boxes = centres(places.reshape(-1, 1, 2)) + box
        axes.add_collection(PolyCollection(list(boxes), fc=colour, alpha=alpha, lw=0, zorder=1))

    right, bottom = left + columns * cell, top + rows * cell
    size = 72 * cell * min(0.42, 1.2 / board.digits) * (0.62 if board.path else 1)
    if board.numbered:
        lines = [[(x, top), (x, bottom)] for x in left + cell * np.arange(1, columns)]
        lines += [[(left, y), (right, y)] for y in top + cell * np.arange(1, rows)]
        axes.add_collection(LineCollection(lines, colors=FAINT, lw=min(0.7, 2 * cell), zorder=2))
        for index, tint in enumerate(TINTS if board.tints is not None else ()):
            shade(np.argwhere(board.tints == index), tint)
        if board.clues is not None:
            shade(np.argwhere(board.clues), TINTS[0])
    elif not board.path:
        _shades(axes, board.grid, (left, right, bottom, top))
    if board.conflicts is not None:
        shade(np.argwhere(board.conflicts), CLASH)
    for fault in board.faults:
        places = np.array(fault.cells, dtype=int).reshape(-1, 2) - 1
        if fault.kind not in ("sum", "rule"):
            shade(places, "#f2b01e", 0.45)
        elif board.numbered:
            shade(places, RED, 0.16 if len(board.faults) < 12 else 0.07)
        elif (ends := _straight(places, board)) is not None:
            axes.plot(*centres(ends).T, color=RED, lw=0.8, zorder=3)
        if (
            board.numbered
            and fault.kind == "sum"
            and (ends := _straight(places, board)) is not None
        ):
            step = np.sign(ends[1] - ends[0])
            x, y = centres(ends[1] + step)
            label(axes, x, y, board.grid.notation.spelt(fault.total or 0), size * 0.75, color=RED)
    for ring in board.rings:
        x, y = centres(np.array(ring) - 1)
        axes.add_patch(
            Circle((x, y), max(0.43 * cell, 0.06), fill=False, ec=BLUE, lw=1.8, zorder=4)
        )
    if board.path:
        _path(axes, board, centres(np.argwhere(board.grid.given)), cell)
    axes.add_patch(
        Rectangle((left, top), right - left, bottom - top, fill=False, ec=INK, lw=1.2, zorder=3)
    )
    for r, row in enumerate(board.words):
        for c, word in enumerate(row):
            clash = board.conflicts is not None and board.conflicts[r, c]
            bold = clash or (board.clues is not None and board.clues[r, c])
            x, y = left + (c + 0.5) * cell, top + (r + 0.5) * cell
            if word:
                label(axes, x, y, word, size, weight="bold" if bold else "normal")


def _straight(places: Array, board: MarkedGrid) -> Array | None:
    """Find the two ends of a row, a column or a diagonal. Any other group of cells has None."""
    steps = np.unique(np.diff(places, axis=0), axis=0)
    if len(steps) != 1 or np.abs(steps).max() != 1:
        return None
    return places[[0, -1]] if len(places) == board.grid.shape[int(steps[0, 0] == 0)] else None


def _shades(axes: Axes, grid: Grid, extent: tuple[float, float, float, float]) -> None:
    stride = -(-max(grid.shape) // 1000) | 1
    numbers, given = grid.numbers[::stride, ::stride], grid.given[::stride, ::stride]
    levels = np.where(given, numbers.astype(float), np.nan)
    axes.imshow(levels, "Blues", extent=extent, aspect="auto", interpolation="nearest")


def _path(axes: Axes, board: MarkedGrid, centres: Array, cell: float) -> None:
    points = centres[np.argsort(board.grid.numbers[board.grid.given], kind="stable")]
    steps = list(np.stack([points[:-1], points[1:]], axis=1))
    line = LineCollection(steps, cmap="plasma", lw=min(1.6, 4 * cell), alpha=0.75, zorder=3)
    line.set(array=np.arange(len(steps)), clim=(0, 1.25 * max(1, len(steps))))
    axes.add_collection(line)
    for index, point in enumerate(points if board.numbered else []):
        edge = INK if index in (0, len(points) - 1) else FAINT
        axes.add_patch(Circle(point, 0.25 * cell, fc="white", ec=edge, lw=0.9, zorder=4))


def _figure(axes: Axes, board: MarkedGrid, drawing: Drawing, corner: complex, cell: float) -> None:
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
