"""Laying boards out: one square, a construction's stages, a gallery."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from frenicle.models.constructions.recognition import recognised
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.remarks import log
from frenicle.pictures.marks import MAX_NUMBERED, MarkedGrid
from frenicle.pictures.markup import BOLD, Picture, centred, column, paragraphs, row, text_width
from frenicle.pictures.printing import on_paper, printed
from frenicle.pictures.stages import stages
from frenicle.pictures.svg import extent, picture

MAX_PATH = 100
MAX_GALLERY = 60
GALLERY_CELLS = 4000
MARGIN, GAP, TEXT_WIDTH = 16, 20, 400
"""Points, as are all sizes here."""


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
    if extra == "stages":
        boards = stages(_method(board.grid, method), board.grid.shape)
        drawn = _panels(boards, len(boards), min(36, max(22, 230 / side)))
    else:
        drawn = _alone(replace(board, path=extra == "path"))
    file.write(printed([_page(board.title, drawn, board.notes)], format))


def _method(grid: Grid, method: str | None) -> str:
    found = recognised(grid.numbers) if grid.full and grid.figure.is_grid else None
    if not found:
        raise InputError("this square is not one of frenicle's constructions, so it has no stages")
    return method or found[0]


def _page(title: str, drawn: Picture, notes: Sequence[str] = ()) -> Picture:
    """Put a drawing between its title and its notes, within a margin."""
    widths = [12 * BOLD * text_width(title), *(9 * text_width(note) for note in notes)]
    width = max(drawn.width, min(TEXT_WIDTH, max(widths) + 1))
    heading = paragraphs([title], width, 12, middle=True, bold=True)
    whole = column([heading, drawn, paragraphs(notes, width, 9)], MARGIN / 2)
    return on_paper(
        Picture(whole.at(MARGIN, MARGIN), width + 2 * MARGIN, whole.height + 2 * MARGIN)
    )


def _alone(board: MarkedGrid) -> Picture:
    side = max(extent(board))
    if not board.numbered:
        return picture(board, 500 / side)
    least = 36 if board.labelled and not board.grid.figure.is_grid else 26
    cell = min(44, max(least, 360 / side))
    return picture(board, cell * min(2.5, max(1, board.word_width / 2.6)))


def _panels(boards: Sequence[MarkedGrid], across: int, cell: float) -> Picture:
    """Draw boards in rows, each under its title and as large as fits in a box of one size."""
    rows, columns = (max(extent(board)[axis] for board in boards) for axis in (0, 1))
    cell = min(cell, 860 / max(rows, columns))
    width, panels = columns * cell, []
    for board in boards:
        size = min(10, (width + 0.8 * GAP) / max(1, text_width(board.title)))
        title = centred(width / 2, 6, board.title, size) if board.title else ""
        scale = min(rows / extent(board)[0], columns / extent(board)[1])
        panels.append(column([Picture(title, width, 15), picture(board, cell * scale)]))
    lines = (row(panels[at : at + across], width + GAP) for at in range(0, len(panels), across))
    return column((each._replace(width=across * (width + GAP)) for each in lines), GAP / 2)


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
    if shown:
        across = min(len(shown), math.ceil(math.sqrt(1.3 * len(shown))))
        cell = 10 * min(6, max(2.2, *(board.word_width for board in shown)))
        drawn = _panels(shown, across, cell)
    else:
        drawn = paragraphs(["There are no squares."], 160, 12, middle=True)
    file.write(printed([_page(title, drawn)], format))
    return len(shown)
