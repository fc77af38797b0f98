"""Figures that are no grids. Their rows differ in length, and those lengths tell their size."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from frenicle.formats.read import cutting, letters, records
from frenicle.formats.read.cell_texts import cell, complaint, is_word
from frenicle.formats.read.text_table import TextRow, TextTable
from frenicle.models.errors import InputError
from frenicle.models.family_names import family_figure
from frenicle.models.figures.drawing import MAX_FIGURE_CELLS, Drawing
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid, Size


@dataclass(frozen=True)
class AnySize:
    """Tells a reader to look for a figure of this family, of whatever size fits."""

    family: str
    step: object = None

    def nearest(self, cells: int) -> Drawing:
        """Return the smallest figure of the family that has at least so many cells."""
        kind = FIGURES[self.family]
        sizes = range(
            kind.least, bisect_left(range(MAX_FIGURE_CELLS), MAX_FIGURE_CELLS + 1, key=kind.cells)
        )
        size = sizes[min(bisect_left(sizes, cells, key=kind.cells), len(sizes) - 1)]
        return family_figure(self.family, size, self.step)[0]


Sought = Drawing | AnySize


def figures_in(tables: Iterable[TextTable], sought: Sought, lettered: bool = False) -> list[Grid]:
    """Return the figures in the tables: at least one, and all of one size."""
    rows = [row for table in records.unfolded(tables, True) for row in table.rows if row.text]
    rows = [row for row in rows if not _is_caption(row, lettered)]
    if not rows:
        raise InputError("no figure was found")
    for reading in chain(_readings(rows), _unflattened(rows, sought)):
        if drawing := _fitting([len(row.cells) for row in reading], sought):
            height = len(drawing.rows)
            parts = (reading[at : at + height] for at in range(0, len(reading), height))
            return [_figure(part, drawing, lettered) for part in parts]
    raise _misfit([_unpadded(row) for row in rows], sought)


def _is_caption(row: TextRow, lettered: bool) -> bool:
    """Whether the row is a title, or strokes that draw the figure. Any other word is refused."""
    if not row.worded:
        return False
    filled = [found for found in row.cells if found != ""]
    words = [word for word in filter(is_word, filled) if not (lettered and letters.is_entry(word))]
    titled = words[:1] == filled[:1] and re.match(r"[^\W\d]{2}", words[0])
    if words and not titled and not re.fullmatch(r"[/\\|\s-]+", row.text):
        raise row.fault(complaint(words[0]))
    return bool(words)


def _unpadded(row: TextRow) -> TextRow:
    return row if row.integers else row.holding([text for text in row.texts if text.strip()])


def _readings(rows: list[TextRow]) -> Iterator[list[TextRow]]:
    """Yield the ways to read the rows, likeliest first. An empty field is a blank or padding."""
    yield rows
    yield (bare := list(map(_unpadded, rows)))
    yield list(map(cutting.mixed, bare))
    yield list(map(letters.joined, bare))


def _unflattened(rows: list[TextRow], sought: Sought) -> Iterator[list[TextRow]]:
    """Yield the figures' own rows, if each of these rows lists all the cells of one figure."""
    cells = len(rows[0].cells)
    try:
        drawing = sought if isinstance(sought, Drawing) else sought.nearest(cells)
    except InputError:  # a star too small for its step
        return
    if cells > 3 and all(len(row.cells) == drawing.cells for row in rows):
        yield [row.holding(part) for row in rows for part in drawing.in_rows(row.texts)]


def families_fitting(tables: Iterable[TextTable]) -> list[str]:
    """List the families that have a figure with rows like these, if those differ in length."""
    lengths = [len(row.cells) for table in tables for row in table.rows if not row.worded]
    lengths = list(filter(None, lengths))
    if len(set(lengths)) < 2:
        return []
    return [family for family in FIGURES if _fitting(lengths, AnySize(family))]


def _fitting(lengths: list[int], sought: Sought) -> Drawing | None:
    for height, cells in enumerate(accumulate(lengths), 1):
        if cells > MAX_FIGURE_CELLS:
            break
        if len(lengths) % height == 0 and lengths == lengths[:height] * (len(lengths) // height):
            try:
                drawing = sought if isinstance(sought, Drawing) else sought.nearest(cells)
            except InputError:  # a star too small for its step
                continue
            if list(drawing.rows) == lengths[:height]:
                return drawing
    return None


def _misfit(rows: list[TextRow], sought: Sought) -> InputError:
    cells = sum(len(row.cells) for row in rows)
    drawing = sought if isinstance(sought, Drawing) else sought.nearest(cells)
    pairs = zip(rows, drawing.rows, strict=False)
    first = next((row for row, length in pairs if len(row.cells) != length), rows[-1])

    def listed(lengths: Iterable[int]) -> str:
        words = list(map(str, lengths))
        return ", ".join([*words[:20], "..."] if len(words) > 20 else words)

    return first.fault(
        f"the rows have {listed(len(row.cells) for row in rows)} cells, but those of the "
        f"{drawing.noun} have {listed(drawing.rows)}. Write . for a blank"
    )


def _figure(rows: list[TextRow], drawing: Drawing, lettered: bool) -> Grid:
    if lettered and any(row.worded for row in rows):
        grid: Grid = letters.grid_of([rows[0].holding(list(chain(*(row.texts for row in rows))))])
    else:
        grid = Grid.from_rows([[None if c == "" else c for row in rows for c in row.cells]])
        grid = replace(grid, notation=cutting.notation(rows))
    return replace(grid, figure=drawing)


def sought_for(figure: Figure, size: Size | None = None) -> Drawing | Size | None:
    """Say what a reader must look for to find this figure: itself, or for a grid the `size`."""
    return figure if isinstance(figure, Drawing) else size


def from_lists(rows: Iterable[Iterable[object]]) -> TextTable:
    """Make a table of a caller's nested lists."""
    texts = [["." if cell(str(value)) is None else str(value) for value in row] for row in rows]
    return TextTable(
        [TextRow(row, number, unit="row") for number, row in enumerate(texts, 1)], "exact"
    )
