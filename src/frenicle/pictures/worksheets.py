"""Printable pages: puzzles, then their key, with any steps beside each answer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

from matplotlib.axes import Axes

from frenicle.formats.write.sections import Item, Section
from frenicle.models.errors import InputError
from frenicle.pictures import canvas
from frenicle.pictures.boards import draw, extent
from frenicle.pictures.canvas import LEADING, paragraph, text_width, wrapped
from frenicle.pictures.marks import LABELLED_CELL, MAX_NUMBERED, MarkedGrid

PAGE = (8.27, 11.0)
"""Inches. It fits on both A4 and Letter."""
MARGIN, GAP, CAPTION = 0.6, 0.28, 0.25
WIDTH = PAGE[0] - 2 * MARGIN
MAX_JOINED = 6
"""The most pages in one picture that is no PDF."""
LEAST_SHRUNK = 0.8
"""A figure shrinks to this share of its size at most, so that two fit side by side."""


class _Band(NamedTuple):
    """A strip across the page, and how to draw it from a height down."""

    height: float
    draw: Callable[[Axes, float], None]
    room: float = 0
    """What must be free on the page for it to start there, if more than its height."""


def worksheet(file: BinaryIO, format: str, sections: Sequence[Section]) -> None:
    """Draw each section from a new page. Outside a PDF the pages follow in one picture."""
    first = sections[0].items[0].grid
    if not MarkedGrid(first).numbered:
        side = max(first.shape)
        raise InputError(f"a puzzle sheet holds orders up to {MAX_NUMBERED}, not {side}")
    digits = max(MarkedGrid(item.grid).digits for section in sections for item in section.items)
    cells = (cell * max(1, digits / 4) for cell in (0.43, 0.3))
    pages = [page for both in zip(sections, cells, strict=False) for page in _paged(_bands(*both))]
    if format != "pdf" and len(pages) > MAX_JOINED:
        raise InputError(f"these puzzles take {len(pages)} pages: write them to a PDF")
    heights = [2 * MARGIN + sum(band.height for band in page) for page in pages]
    with canvas.styled():
        sheets = (
            [canvas.page(*PAGE) for _ in pages]
            if format == "pdf"
            else [canvas.page(PAGE[0], sum(heights))]
        )
        for index, page in enumerate(pages):
            axes, top = (
                (sheets[index], 0.0) if format == "pdf" else (sheets[0], sum(heights[:index]))
            )
            if top:
                axes.plot([0, PAGE[0]], [top, top], "--", color=canvas.FAINT, lw=0.8)
            for band in page:
                band.draw(axes, top + MARGIN)
                top += band.height
        canvas.save(file, format, sheets)


def _paged(bands: Iterator[_Band]) -> list[list[_Band]]:
    pages: list[list[_Band]] = [[]]
    for band in bands:
        used = sum(earlier.height for earlier in pages[-1])
        if used and used + max(band.height, band.room) > PAGE[1] - 2 * MARGIN + GAP:
            pages.append([])
        pages[-1].append(band)
    return pages


def _text(lines: Sequence[str], size: float, left: float = 0, **style: str) -> Iterator[_Band]:
    for line in lines:
        parts = wrapped(line, WIDTH - left, size)
        for at in range(0, len(parts), 10):
            own = parts[at : at + 10]
            write = partial(_write, lines=own, size=size, left=left, style=style)
            yield _Band(len(own) * size * LEADING / 72 + 0.04, write)


def _write(
    axes: Axes, top: float, lines: list[str], size: float, left: float, style: dict[str, str]
) -> None:
    paragraph(axes, MARGIN + left, top, lines, size, **style)


def _space(height: float) -> _Band:
    return _Band(height, lambda axes, top: None)


def _bands(section: Section, cell: float) -> Iterator[_Band]:
    items = section.items
    yield from _text([section.title], 15, weight="bold")
    yield from _text(section.opening, 10.5)
    yield _space(0.2)
    rows, columns = extent(MarkedGrid(items[0].grid))
    if items[0].labelled and not items[0].grid.figure.is_grid:
        cell = max(cell, LABELLED_CELL)
    cell = min(cell, WIDTH / columns, (PAGE[1] - 3.6) / rows)
    paired = (WIDTH - GAP) / 2 / columns
    if len(items) > 1 and not items[0].grid.figure.is_grid and paired >= LEAST_SHRUNK * cell:
        cell = min(cell, paired)
    slot = max(columns * cell, min(2, max(text_width(item.title, 8) for item in items)))
    height = CAPTION + rows * cell + GAP
    if not any(item.notes for item in items):
        across = int((WIDTH + GAP) / (slot + GAP) + 1e-9)
        pitch = (WIDTH + GAP) / across
        for at in range(0, len(items), across):
            yield _Band(
                height, partial(_row, items=items[at : at + across], cell=cell, pitch=pitch)
            )
        return
    beside = slot < WIDTH / 2
    for item in items:
        yield _Band(
            0 if beside else height, partial(_row, items=[item], cell=cell, pitch=0), height
        )
        notes = list(_text(item.notes, 8.5, slot + 0.25 if beside else 0))
        yield from notes
        left = height - sum(band.height for band in notes) if beside else 0
        yield _space(max(GAP, left))


def _row(axes: Axes, top: float, items: Sequence[Item], cell: float, pitch: float) -> None:
    for index, item in enumerate(items):
        left, room = MARGIN + index * pitch, (pitch or WIDTH) - 0.1
        size = min(10, 10 * room / max(0.1, text_width(item.title, 10)))
        paragraph(axes, left, top, [item.title], size if pitch else 8.5)
        draw(
            axes,
            MarkedGrid(
                item.grid, clues=item.clues.given if item.clues else None, labelled=item.labelled
            ),
            left,
            top + CAPTION,
            cell,
        )
