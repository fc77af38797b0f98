"""Choosing between readings of the same rows: one grid or several, numbers or runs of digits.

The writers ask `is_plain`, and state the shape of any grid that would leave such a choice.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import groupby
from math import isqrt, prod

import numpy as np

from frenicle.formats.read import labels
from frenicle.formats.read.cell_texts import PACKED, are_cells
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid, Shape
from frenicle.models.notation import Notation

ADVICE = "If that is wrong, give the shape with --size"


def is_plain(grid: Grid) -> bool:
    """Whether the grid, written as bare rows, can be read back in only one way."""
    if grid.shape[0] != grid.shape[1] and not grid.given[:, 0].any():
        return False  # its first column would pass for a margin
    try:
        return labels.inner(grid)[0] is grid and squares(grid, "loose")[0][0] is grid
    except InputError:
        return False


def _packed_width(row: TextRow) -> int:
    """Count the row's cells if each is one character, as in 8.6. Otherwise return 0."""
    if row.integers or len(row.texts) != 1 or row.kind != "loose":
        return 0
    return len(row.text) if re.fullmatch(rf"{PACKED}{{2,99}}", row.text) else 0


def is_packed_among(rows: list[TextRow], at: int) -> bool:
    """Whether a word such as .5. is a whole grid, or a row like one next to it."""
    width, near = _packed_width(rows[at]), rows[max(0, at - 1) : at + 2]
    if width == 9:
        return any(map(str.isdigit, rows[at].text))
    if rows[at].text.lower() == "3x3":
        return False
    return width > 0 and [*map(_packed_width, near)].count(width) > 1


def unpack(block: TextTable, remarks: Remarks) -> None:
    """Part run-together digits, if they make grids and only lines of orders stand among them."""
    runs = [list(run) for _, run in groupby(block.rows, _packed_width)]
    found = [_packed_shape(run, block) for run in runs]
    others = [row for run, shape in zip(runs, found, strict=True) if not shape for row in run]
    if any(len(row.text.lstrip("-")) > 1 and row is not block.rows[0] for row in others):
        return
    block.rows = []
    for run, shape in zip(runs, found, strict=True):
        block.rows += [row.holding(list(row.text)) for row in run] if shape else run
        if shape and shape != block.stated:
            remark = "each digit is read as a cell, in grids of {}×{}. ".format(*shape)
            remarks.setdefault(remark + ADVICE, run[0])
    block.size = block.size or (None if others else found[0])


def _packed_shape(run: list[TextRow], block: TextTable) -> Shape | None:
    width, stated = _packed_width(run[0]), block.stated
    if not width or (stated and stated[1] == 1):
        return None
    digits = "".join(row.text for row in run)
    if stated and width in (stated[1], prod(stated)) and len(digits) % prod(stated) == 0:
        return stated
    if block.size:
        return None
    if width > 2 and len(run) % width == 0:
        return width, width
    if width == 9 and not re.fullmatch(r"\d+\.\d+", run[0].text):
        return 3, 3
    return (len(run), width) if len(run) > 1 and len(set(digits)) == len(digits) else None


def notation(rows: list[TextRow]) -> Notation:
    pairs = (zip(row.texts, row.cells, strict=True) for row in rows if not row.integers)
    broken = (text for pair in pairs for text, found in pair if isinstance(found, Fraction | str))
    return Notation.of_cells(broken)


def mixed(row: TextRow) -> TextRow:
    """Return the row with 5 1/2 as one cell."""
    texts: list[str] = []
    for text in map(str, row.texts):
        if texts and texts[-1].lstrip("-").isdigit() and are_cells([f"{texts[-1]} {text}"]):
            text = f"{texts.pop()} {text}" if text.strip() else text
        texts.append(text)
    return row.holding(texts)


def with_mixed_numbers(
    rows: list[TextRow], stated: Shape | None, remarks: Remarks
) -> list[TextRow]:
    """Join 5 1/2 into one cell, where only spaces part the cells and the grid needs it."""
    shape = stated or (len(rows), len(rows))
    if rows[0].kind != "loose" or all(len(row.cells) == shape[1] for row in rows):
        return rows
    if all(row.integers for row in rows):
        return rows
    joined = list(map(mixed, rows))
    if any(len(row.cells) != shape[1] for row in joined) or (len(rows) == 1 and not stated):
        return rows
    if not stated:
        remark = "read as {}×{}, with mixed numbers such as 5 1/2. ".format(*shape)
        remarks.setdefault(remark + ADVICE, rows[0])
    return joined


def cut(grid: Grid, shape: Shape) -> list[Grid]:
    """Cut into grids of this shape: side by side, stacked, one a line, or one cell a line."""
    cells = shape[0] * shape[1]
    if grid.shape == shape:
        return [grid]
    if grid.numbers.size % cells:
        return []
    if grid.shape[1] not in (1, shape[1], cells):
        if grid.shape[0] != shape[0]:
            return []
        grid = _restacked(grid, shape[1])
    numbers, given = grid.numbers.reshape(-1, *shape), grid.given.reshape(-1, *shape)
    return [
        Grid(own, mask, notation=grid.notation) for own, mask in zip(numbers, given, strict=True)
    ]


def _restacked(grid: Grid, width: int) -> Grid:
    """Return the grid cut into parts of this width, which are put one below another."""
    count = grid.shape[1] // width
    numbers, given = (np.vstack(np.hsplit(array, count)) for array in (grid.numbers, grid.given))
    return Grid(numbers, given, notation=grid.notation)


def squares(grid: Grid, kind: str) -> tuple[list[Grid], str]:
    """Cut a rectangle into the grids that it stands for, with a remark if that was a choice."""
    (rows, columns), side = grid.shape, isqrt(grid.shape[1])
    if rows == columns != side * side or (rows == columns and side < 3):
        return [grid], ""
    if columns == 1:
        return [grid], f"read as one column, {rows}×1. {ADVICE}"
    if rows == 1 and kind == "loose" and columns == side**2 + 1 > 9 and grid.numbers[0, 0] == side:
        rest = Grid(grid.numbers[:, 1:], grid.given[:, 1:], notation=grid.notation)
        return cut(rest, (side, side)), f"read as an order and a square of {side}×{side}. {ADVICE}"
    if side * side == columns and (side > 2 if rows > 1 else kind in ("loose", "sheet")):
        alike, adding, repeating = _likeness(grid, side)
        flat = rows == 1 or alike or adding or repeating
        if rows == columns and not (alike and adding and kind != "nested"):
            both = f"read as one {rows}×{rows} grid. If each line is a square, add --size {side}"
            return [grid], both if adding or repeating else ""
        remark = f"each line is read as a square of {side}×{side}. {ADVICE}"
        if flat:
            sure = alike and adding and rows != columns and kind != "nested"
            return cut(grid, (side, side)), "" if sure else remark
    if kind != "nested" and 2 < columns < rows and rows % columns == 0 and grid.full:
        alike, adding, _ = _likeness(grid, columns)
        remark = f"read as {rows // columns:,} squares of {columns}×{columns}. {ADVICE}"
        if alike or adding:
            return cut(grid, (columns, columns)), "" if alike and adding else remark
        return [grid], f"read as one grid of {rows}×{columns}. {ADVICE}"
    if kind != "nested" and 2 < rows < columns and columns % rows == 0 and grid.full:
        alike, adding, repeating = _likeness(stack := _restacked(grid, rows), rows)
        if alike or (adding and repeating):
            remark = f"read as squares of {rows}×{rows}, side by side. {ADVICE}"
            return cut(stack, (rows, rows)), remark
    return [grid], ""


def _likeness(grid: Grid, side: int) -> tuple[bool, bool, bool]:
    """Look for three signs that the grid is several squares of this side.

    They are: most hold the same distinct values; most have rows of one sum; and most have distinct
    values that recur in the others.
    """
    count = min(grid.numbers.size // side**2, max(2, 10_000 // side**2))
    stack = grid.numbers.reshape(-1, side, side)[:count]
    given = grid.given.reshape(-1, side, side)[:count]
    held = [square[mask].tolist() for square, mask in zip(stack, given, strict=True)]
    distinct = [frozenset(values) for values in held if len(set(values)) == len(values)]
    whole = Counter(values for values in distinct if len(values) == side**2)
    adding = sum(
        len(set(map(sum, square.tolist()))) == 1 and len(set(values)) > side
        for square, values in zip(stack, held, strict=True)
    )
    recurring = 4 * len(frozenset().union(*distinct)) < 3 * sum(map(len, distinct))
    most = count // 2 + 1
    alike = max(whole.values(), default=0) >= most
    return alike, adding >= most, recurring and len(distinct) >= most
