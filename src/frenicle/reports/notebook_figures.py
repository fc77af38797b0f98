"""A figure as a notebook shows it: its drawing, over a caption."""

from collections.abc import Sequence
from html import escape

import numpy as np

from frenicle.models.checking.faults import Violation
from frenicle.models.grid import Grid
from frenicle.models.numbers import Array

MAX_DRAWN = 32
WIDEST = 640
"""Pixels."""


def figure_html(
    grid: Grid,
    caption: str = "",
    *,
    clues: Array | None = None,
    conflict: Sequence[tuple[int, int]] = (),
    faults: Sequence[Violation] = (),
    labelled: bool = False,
) -> str:
    """Draw a grid or figure with its marks. Of a large grid, only the top left is drawn."""
    from frenicle.pictures import figures, marks, svg

    if not grid.figure.is_grid and grid.figure.cells > figures.MAX_DRAWN_CELLS:
        return f"<p>{escape(caption or grid.figure.noun)} (too large to draw)</p>"
    conflicts = np.zeros(grid.shape, dtype=bool) if conflict else None
    for place in conflict:
        assert conflicts is not None
        conflicts.flat[grid.figure.cell(*place) or 0] = True
    if grid.figure.is_grid and max(grid.shape) > MAX_DRAWN:
        caption = ", ".join(filter(None, [caption, f"the top left corner of {grid.figure}"]))
        corner = np.s_[:MAX_DRAWN, :MAX_DRAWN]
        grid = Grid(grid.numbers[corner], grid.given[corner], notation=grid.notation)
        clues, conflicts = (None if mask is None else mask[corner] for mask in (clues, conflicts))
        faults = ()
    board = marks.MarkedGrid(
        grid, caption, clues=clues, conflicts=conflicts, faults=faults, labelled=labelled
    )
    cell = max(30, min(48, WIDEST / svg.extent(board)[1])) * max(1, board.word_width / 3)
    return (
        '<figure style="display:table;margin:0;padding:6px;background:white;color:black">'
        f"{svg.draw(board, cell)}<figcaption>{escape(caption)}</figcaption></figure>"
    )
