"""The one drawing of a grid or any other figure, as SVG. It needs no extra.

Colours are attributes, so a page's CSS overrides them by these classes:

- Each cell is a `g` of the class `cell`, and of `clue`, `blank`, `conflict`, `fault` (in a broken
  rule), `stray` (a wrong value) and `lit` where they apply. It holds a `tile` and any `value`.
  Its `data-cell` counts from 0 in reading order, and `data-row` and `data-column` from 1.
  `data-x`, `data-y` and `data-size` are its centre and width, in the units of the `viewBox`.
  A Suko's cell also has the name of its colour as a class.
- Round the cells are `line` (which may be `lit`), `frame`, `total`, `ring` and `path`.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from frenicle.models.figures.drawing import Drawing
from frenicle.pictures import figures
from frenicle.pictures.marks import MarkedGrid
from frenicle.pictures.markup import (
    BLUE,
    CLASH,
    FAINT,
    INK,
    LIT,
    RED,
    TINTS,
    Picture,
    centred,
    element,
    line,
    number,
    number_width,
)
from frenicle.pictures.shades import shades

_FAULTY = ("#f5dbdd", "#ecbdc0", "#e4a4a7")
"""The fill of a cell that is in one broken rule, in two, and in more."""
_STRAY = "#f9db9a"
_COLOURS = {"yellow": "#fff5b8", "green": "#bde5b8", "blue": "#98bfec"}
"""Those of a Suko, which differ in lightness so that they survive a photocopier."""
_COLOURS |= {"orange": "#ffcf99", "purple": "#cdb4e6", "red": "#f4a09c"}
_GREYS = ("white", "#dcdcdc", "#aaaaaa", "#eeeeee", "#c4c4c4", "#909090")
_TYPE = {
    "square": (0.46, 0.76),
    "disc": (0.42, 0.66),
    "hexagon": (0.42, 0.72),
    "triangle": (0.4, 0.66),
}
"""For each tile, the greatest size of its number and the width that it may take, in cells."""


def draw(board: MarkedGrid, cell: float = 56) -> str:
    """Draw a figure with its marks as one `svg` element, with cells of this many pixels."""
    drawn = picture(board, cell)
    name = board.title or board.grid.figure.noun
    return drawn.document(class_="figure", role="group", aria_label=name)


def extent(board: MarkedGrid) -> tuple[float, float]:
    """Measure the height and width of a board's picture, in cells."""
    figure = board.grid.figure
    rows, columns = (
        figures.laid_out(figure.sketch)[1] if isinstance(figure, Drawing) else figure.shape
    )
    left, right, below = _margins(board)
    return rows + 2 * _edge(board) + below, columns + 2 * _edge(board) + left + right


def picture(board: MarkedGrid, cell: float) -> Picture:
    """Draw a board, without its title and notes, with cells of this size."""
    pen, (rows, columns) = _Pen(board, cell), extent(board)
    parts = [
        *pen.strokes(),
        *pen.cells(),
        *pen.frame(),
        *pen.totals(),
        *pen.printed(),
        *pen.rings(),
    ]
    return Picture("".join(parts), columns * cell, rows * cell)


def _edge(board: MarkedGrid) -> float:
    """Return the room, in cells, that the outline needs on every side."""
    return 0.03 if board.numbered else max(board.grid.shape) / 200


def _broken_lines(board: MarkedGrid) -> Iterator[tuple[complex, complex, str]]:
    """Yield the ends and total of each row, column or diagonal of a grid that is off."""
    for fault in board.faults if board.grid.figure.is_grid else ():
        places = [complex(column - 0.5, row - 0.5) for row, column in fault.cells]
        steps = {b - a for a, b in pairwise(places)}
        if fault.kind == "sum" and len(steps) == 1 and abs(step := steps.pop()) < 1.5:
            full_length = board.grid.shape[0 if step.imag else 1]
            if len(places) == full_length:
                yield places[0], places[-1], board.spelt(fault.total or 0)


def _beyond(start: complex, end: complex) -> complex:
    """Find the place of a line's total, just past its last cell."""
    return end + 0.9 * complex(np.sign((end - start).real), np.sign((end - start).imag))


def _margins(board: MarkedGrid) -> tuple[float, float, float]:
    """Return the room for totals on the left, on the right and below, in cells."""
    places = [_beyond(start, end) for start, end, _ in _broken_lines(board) if board.numbered]
    rows, columns = board.grid.shape
    coloured = any(each.colour for each in board.grid.figure.printed)
    return (
        0.9 if any(place.real < 0 for place in places) else 0,
        0.9 if any(place.real > columns for place in places) else 0,
        0.8 if coloured or any(place.imag > rows for place in places) else 0,
    )


class _Pen:
    """Draws the parts of one board, each as a run of elements."""

    def __init__(self, board: MarkedGrid, cell: float) -> None:
        self.board, self.cell, self.figure = board, float(cell), board.grid.figure
        self.corner = cell * complex(_edge(board) + _margins(board)[0], _edge(board))
        self.sketch = self.figure.sketch if isinstance(self.figure, Drawing) else None
        self.tile = self.sketch.tile if self.sketch else "square"
        self.ink = "black" if board.black else INK
        self.thin = min(max(0.6, cell / 60), cell / 25)
        tallest, widest = _TYPE[self.tile]
        self.size = cell * min(tallest, widest / board.word_width)
        if board.path and not self.sketch:
            self.size *= 0.62
        if board.labelled and self.sketch:
            self.size *= 0.85
        regions = [each.colour for each in self.figure.printed if each.colour]
        self.colours = dict(zip(regions, _GREYS, strict=False)) if board.black else _COLOURS
        self.lit = self._indices(board.lit)

    def _indices(self, places: Iterable[tuple[int, int]]) -> list[int]:
        return [self.figure.cell(*place) or 0 for place in places]

    def centre(self, at: int) -> complex:
        if self.sketch:
            return complex(self.corner + self.cell * figures.laid_out(self.sketch)[0][at])
        row, column = divmod(at, self.figure.shape[1])
        return self.corner + self.cell * complex(column + 0.5, row + 0.5)

    def _points(self, points: list[complex]) -> str:
        return " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in points)

    def _circle(self, centre: complex, radius: float, **style: object) -> str:
        return element("circle", cx=centre.real, cy=centre.imag, r=radius * self.cell, **style)

    def _box(self, corner: complex, rows: float, columns: float, **style: object) -> str:
        size = {"width": columns * self.cell, "height": rows * self.cell}
        return element("rect", x=corner.real, y=corner.imag, **size, **style)

    def strokes(self) -> Iterator[str]:
        """Draw the lines that run behind the cells of a figure that is no grid."""
        if not self.sketch:
            return
        solid = len(self.sketch.strokes) - self.sketch.dashed
        for index, stroke in enumerate(self.sketch.strokes):
            lit = {at for at in stroke if at < self.figure.cells} <= set(self.lit)
            colour = self.ink if self.board.black else BLUE if lit or index >= solid else FAINT
            yield element(
                "polyline",
                class_="line lit" if lit else "line",
                points=self._points([self.centre(at) for at in stroke]),
                fill="none",
                stroke=colour,
                stroke_width=self.thin * (2 if index < solid else 1),
                stroke_dasharray=None if index < solid else 4 * self.thin,
            )
        yield from self._path()

    def _path(self) -> Iterator[str]:
        """Join the values in rising order, in a colour that goes from blue to orange."""
        if not self.board.path:
            return
        grid = self.board.grid
        order = np.flatnonzero(grid.given)[np.argsort(grid.numbers[grid.given], kind="stable")]
        steps = []
        for index, (start, end) in enumerate(pairwise(map(self.centre, order.tolist()))):
            share = index / len(order)
            colour = f"rgb({30 + 210 * share:.0f},{40 + 90 * share:.0f},{170 - 110 * share:.0f})"
            steps.append(line(start, end, colour, 1.8 * self.thin))
        yield element("g", "".join(steps), class_="path")

    def _marks(self) -> tuple[list[list[str]], list[str]]:
        """Find each cell's classes and its fill. A later mark covers an earlier one."""
        board = self.board
        classes = [["cell"] for _ in range(self.figure.cells)]
        fills = ["white"] * self.figure.cells

        def mark(cells: list[int], name: str, fill: str | None) -> None:
            for at in cells:
                classes[at].append(name)
                fills[at] = fill or fills[at]

        for index, tint in enumerate(TINTS if board.tints is not None else ()):
            mark(np.flatnonzero(board.tints == index).tolist(), f"tint-{index}", tint)
        for region in self.figure.printed:
            if region.colour:
                mark(list(region.cells), region.colour, self.colours[region.colour])
        if board.clues is not None:
            shaded = not board.black and board.tints is None and not self.figure.printed
            mark(np.flatnonzero(board.clues).tolist(), "clue", TINTS[0] if shaded else None)
        mark(self.lit, "lit", LIT)
        broken: Counter[int] = Counter()
        strays: set[int] = set()
        for fault in board.faults:
            (broken if fault.kind in ("sum", "rule") else strays).update(self._indices(fault.cells))
        for at, times in broken.items():
            mark([at], "fault", _FAULTY[min(times, len(_FAULTY)) - 1])
        mark(sorted(strays), "stray", _STRAY)
        if board.conflicts is not None:
            mark(np.flatnonzero(board.conflicts).tolist(), "conflict", CLASH)
        return classes, fills

    def cells(self) -> Iterator[str]:
        board = self.board
        if not board.numbered:
            yield from self._unnumbered()
            return
        if not self.sketch and board.path:
            yield self._box(self.corner, *self.figure.shape, fill="white")
            yield from self._path()
        words = [word for row in board.words for word in row]
        for at, (word, classes, fill) in enumerate(zip(words, *self._marks(), strict=True)):
            centre, (row, column) = self.centre(at), self.figure.position(at)
            bold = "clue" in classes or "conflict" in classes
            yield element(
                "g",
                self._tile(centre, fill, column % 2 == 1) + self._writing(at, word, bold),
                class_=" ".join(classes if word else [*classes, "blank"]),
                data_cell=at,
                data_row=row,
                data_column=column,
                data_x=centre.real,
                data_y=centre.imag,
                data_size=self.cell * (1 if self.tile in ("square", "hexagon") else 0.9),
            )

    def _tile(self, centre: complex, fill: str, upright: bool) -> str:
        style = {"class_": "tile", "fill": fill, "stroke_width": self.thin}
        if self.tile == "square":
            corner = centre - self.cell * (0.5 + 0.5j)
            edge = self.ink if self.board.black or self.figure.printed else FAINT
            if not self.board.path:
                return self._box(corner, 1, 1, stroke=edge, **style)
            outline = self._box(corner, 1, 1, fill="none", stroke=edge, stroke_width=self.thin)
            return outline + self._circle(centre, 0.27, stroke=edge, **style)
        style |= {"stroke": self.ink, "stroke_width": 1.4 * self.thin, "stroke_linejoin": "round"}
        if self.tile == "disc":
            return self._circle(centre, figures.RADIUS["disc"], **style)
        sides = 6 if self.tile == "hexagon" else 3
        first = self.cell * figures.RADIUS[self.tile] * (-1j if upright else 1j)
        corners = [centre + first * cmath.rect(1, math.tau * k / sides) for k in range(sides)]
        return element("polygon", points=self._points(corners), **style)

    def _writing(self, at: int, word: str, bold: bool) -> str:
        centre, written = self.centre(at), ""
        if self.board.labelled and self.sketch:
            name = self.figure.symbol(at)
            size = self.cell * min(0.22, 0.7 / len(name))
            y = centre.imag - 0.27 * self.cell
            written = centred(centre.real, y, name, size, self.ink, class_="name")
            centre += 0.1j * self.cell
        if not word:
            return written
        weight = "bold" if bold else None
        return written + number(
            centre, word, self.size, self.ink, class_="value", font_weight=weight
        )

    def _unnumbered(self) -> Iterator[str]:
        """Draw a grid that is too large for numbers: its path or its shades, and its faults."""
        board, (rows, columns) = self.board, self.figure.shape
        if board.path:
            yield from self._path()
        else:
            yield element(
                "image",
                x=self.corner.real,
                y=self.corner.imag,
                width=columns * self.cell,
                height=rows * self.cell,
                preserveAspectRatio="none",
                image_rendering="optimizeSpeed",
                href=shades(board.grid),
            )
        width = self.cell * max(rows, columns) / 600
        for start, end, _ in _broken_lines(board):
            first, last = self.corner + self.cell * start, self.corner + self.cell * end
            yield line(first, last, RED, width, class_="fault")
        strays = [fault.cells for fault in board.faults if fault.kind not in ("sum", "rule")]
        marked = [(at, _STRAY) for cells in strays for at in self._indices(cells)]
        if board.conflicts is not None:
            marked += [(at, CLASH) for at in np.flatnonzero(board.conflicts).tolist()]
        for at, fill in marked:
            yield self._box(self.centre(at) - self.cell * (0.5 + 0.5j), 1, 1, fill=fill)

    def frame(self) -> Iterator[str]:
        if not self.sketch:
            width = 2 * self.thin if self.board.numbered else self.cell * _edge(self.board) / 2
            rows, columns = self.figure.shape
            style = {"fill": "none", "stroke": self.ink, "stroke_width": width}
            yield self._box(self.corner, rows, columns, class_="frame", **style)

    def totals(self) -> Iterator[str]:
        """Write the total of each broken line at its end."""
        for start, end, total in _broken_lines(self.board) if self.board.numbered else ():
            size = self.cell * min(0.32, 0.85 / number_width(total))
            place = self.corner + self.cell * _beyond(start, end)
            yield number(place, total, size, RED, class_="total fault")

    def printed(self) -> Iterator[str]:
        """Draw each printed total in a circle: among its cells, or under the grid for a colour."""
        totals, (rows, columns) = self.figure.printed, self.figure.shape
        words = [self.board.spelt(each.total) for each in totals]
        size = self.cell * min([0.25, *(0.4 / number_width(word) for word in words)])
        regions = [each for each in totals if each.colour]
        for each, word in zip(totals, words, strict=True):
            centre = sum(map(self.centre, each.cells)) / len(each.cells)
            if each.colour:
                across = (regions.index(each) + 0.5) * columns / len(regions)
                centre = self.corner + self.cell * complex(across, rows + 0.48)
            fill = self.colours[each.colour] if each.colour else "white"
            disc = self._circle(centre, 0.28, fill=fill, stroke=self.ink, stroke_width=self.thin)
            yield element("g", disc + number(centre, word, size, self.ink), class_="total")

    def rings(self) -> Iterator[str]:
        radius = max(0.41, max(self.board.grid.shape) / 120)
        style = {"fill": "none", "stroke": BLUE, "stroke_width": radius * self.cell / 8}
        for at in self._indices(self.board.rings):
            yield self._circle(self.centre(at), radius, class_="ring", **style)
