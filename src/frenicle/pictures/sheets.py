"""Laying boards out: one square, a construction's stages, a gallery."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from matplotlib.axes import Axes

from frenicle.models.constructions.recognition import recognised
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.remarks import log
from frenicle.pictures import canvas
from frenicle.pictures.boards import draw, extent
from frenicle.pictures.canvas import LEADING, label, paragraph, text_width, wrapped
from frenicle.pictures.marks import LABELLED_CELL, MAX_NUMBERED, MarkedGrid
from frenicle.pictures.stages import stages

MAX_PATH = 100
MAX_GALLERY = 60
GALLERY_CELLS = 4000


def single(
    file: BinaryIO,
    format: str,
    board: MarkedGrid,
    extra: str | None = None,
    method: str | None = None,
) -> None:
    """Draw one board. `extra` asks for its "path", or for the "stages" of its `method`."""
    side, most = max(board.grid.shape), MAX_PATH if extra == "path" else MAX_NUMBERED
    if extra and side > most and board.grid.figure.is_grid:
        raise InputError(f"the {extra} can be drawn up to order {most}, not {side}")
    with canvas.styled():
        if extra == "stages":
            boards = stages(_method(board.grid, method), board.grid.shape)
            page = _panels(board.title, boards, len(boards), min(0.5, max(0.3, 3.2 / side)))
        else:
            page = _alone(replace(board, path=extra == "path"))
        canvas.save(file, format, [page])


def _method(grid: Grid, method: str | None) -> str:
    found = recognised(grid.numbers) if grid.full and grid.figure.is_grid else None
    if not found:
        raise InputError("this square is not one of frenicle's constructions, so it has no stages")
    return method or found[0]


def _heading(axes: Axes, lines: list[str], middle: float, top: float) -> None:
    for index, line in enumerate(lines):
        label(axes, middle, top + 0.25 * index, line, 12, weight="bold")


def _alone(board: MarkedGrid) -> Axes:
    rows, columns = extent(board)
    side = max(rows, columns)
    cell = min(0.6, max(0.36, 5 / side)) if board.numbered else 7 / side
    if board.labelled and not board.grid.figure.is_grid:
        cell = max(cell, LABELLED_CELL)
    cell *= min(2.5, max(1, board.digits / 4))
    margin = 0.25 + (cell if board.faults and board.numbered and board.grid.figure.is_grid else 0)
    texts = [text_width(board.title, 13), *(text_width(note, 9) for note in board.notes)]
    width = max(columns * cell + 2 * margin, min(5.5, max(texts) + 0.4))
    title = wrapped(board.title, width - 0.3, 13)
    notes = [line for note in board.notes for line in wrapped(note, width - 0.3, 9)]
    top = 0.25 + 0.25 * len(title) + (0.1 if title else 0)
    below = top + rows * cell + margin
    axes = canvas.page(width, below + 9 * LEADING / 72 * len(notes) + (0.1 if notes else 0))
    _heading(axes, title, width / 2, 0.3)
    draw(axes, board, (width - columns * cell) / 2, top, cell)
    paragraph(axes, 0.2, below - 0.1, notes, 9)
    return axes


def _slots(
    axes: Axes,
    boards: Sequence[MarkedGrid],
    across: int,
    corner: tuple[float, float],
    box: tuple[float, float],
    gap: float,
) -> None:
    """Draw boards in rows, each under its title and as large as fits in the box."""
    for index, board in enumerate(boards):
        (rows, columns), (down, along) = extent(board), divmod(index, across)
        cell = min(box[0] / columns, box[1] / rows)
        middle = corner[0] + along * (box[0] + gap) + box[0] / 2
        top = corner[1] + down * (box[1] + gap + 0.2) + 0.2
        size = min(10, 10 * (box[0] + gap * 0.8) / max(0.1, text_width(board.title, 10)))
        label(axes, middle, top - 0.13, board.title, size)
        draw(axes, board, middle - columns * cell / 2, top, cell)


def _panels(title: str, boards: Sequence[MarkedGrid], across: int, cell: float) -> Axes:
    rows, columns = (max(extent(board)[axis] for board in boards) for axis in (0, 1))
    cell = min(cell, 12 / max(rows, columns))
    box, gap = (columns * cell, rows * cell), 0.3
    span = across * (box[0] + gap) - gap
    width = max(span + 2 * gap, min(5.5, text_width(title, 13) + 0.4))
    lines = wrapped(title, width - 0.3, 13)
    top = 0.25 + 0.25 * len(lines) + (0.1 if lines else 0)
    axes = canvas.page(width, top + math.ceil(len(boards) / across) * (box[1] + gap + 0.2))
    _heading(axes, lines, width / 2, 0.3)
    _slots(axes, boards, across, ((width - span) / 2, top), box, gap)
    return axes


def gallery(file: BinaryIO, format: str, title: str, boards: Iterable[MarkedGrid]) -> int:
    """Draw as many of the first boards as fit in one picture, and return how many that is."""
    shown: list[MarkedGrid] = []
    cells = 0
    for board in boards:
        cells += board.grid.numbers.size
        if len(shown) == MAX_GALLERY or (shown and cells > GALLERY_CELLS):
            log.warning("the picture shows only the first %d squares", len(shown))
            title = f"{title} (the first {len(shown)})".strip()
            break
        shown.append(board)
    with canvas.styled():
        if shown:
            across = min(len(shown), math.ceil(math.sqrt(1.3 * len(shown))))
            cell = 0.1 * min(8, max(3, *(board.digits for board in shown)))
            page = _panels(title, shown, across, cell)
        else:
            page = canvas.page(text_width(title, 13) + 2, 1)
            _heading(page, [title, "There are no squares."], text_width(title, 13) / 2 + 1, 0.4)
        canvas.save(file, format, [page])
    return len(shown)
