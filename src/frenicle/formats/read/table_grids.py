"""From tables of cell texts to grids, through each of the steps in turn."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import chain

import numpy as np

from frenicle.formats.read import abreast, blocks, cutting, labels, margins, orders, records
from frenicle.formats.read.cell_texts import complaint, is_word
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable
from frenicle.models.errors import InputError
from frenicle.models.grid import MAX_SIDE, Grid, Shape
from frenicle.models.numbers import FLOAT_DIGITS, SAFE, Array, parse_number

MAX_GRIDS = 1_000_000


def grids_in(tables: Iterable[TextTable], size: Shape | None, remarks: Remarks) -> list[Grid]:
    """Find the grids in the tables, at least one. Each doubtful reading joins the `remarks`."""
    parts = orders.parted(blocks.parted(records.unfolded(tables), size, remarks))
    found: list[Grid] = []
    typed = stray = column = unfilled = None
    unit = ""
    for block in orders.obeyed(blocks.merged(parts), remarks):
        grids = list(_settled(block, remarks)) if block.rows else []
        if block.captions:
            if unfilled:
                blocks.check_lost_row(block.captions, unfilled)
            before = found[-1].shape if found and unit == block.captions[0].unit else None
            blocks.check_captions(block, before[1] if before else 0, before, remarks)
            stray = stray or next((r for r in block.captions if re.search(r"\d", r.text)), None)
        if not grids:
            continue
        unfilled = None if block.rows[-1].integers or _is_whole(grids[0]) else block
        if block.captions:
            blocks.check_captions(block, block.shape[1], grids[0].shape, remarks)
            if unfilled:
                blocks.check_lost_row(block.captions, unfilled)
        (rows, columns), unit = grids[0].shape, block.rows[0].unit
        if columns == 1 < rows and block.kind == "open" and block.stated != (rows, 1):
            column = column or block.rows[0]
        if max(rows, columns) > MAX_SIDE:
            side = max(rows, columns)
            raise InputError(f"a grid with a side of {side:,} is past the limit of {MAX_SIDE:,}")
        found += [] if typed and grids == typed else grids
        typed = grids if block.typed else None
        if len(found) > MAX_GRIDS:
            raise InputError(f"there are more than {MAX_GRIDS:,} grids")
    if not found:
        raise blocks.fault_in(stray) if stray else InputError("no grid was found")
    if column and len(found) > 1:
        raise column.fault(
            "these lines may be rows of digits or a column: give the shape with --size"
        )
    return found


def _is_whole(grid: Grid) -> bool:
    return min(grid.shape) > 2 and grid.full


def _settled(block: TextTable, remarks: Remarks) -> Iterator[Grid]:
    """Return the grids in a block, whether they stand side by side or not."""
    parts = abreast.parted(block, remarks) if block.kind == "open" else []
    if len(parts) < 2:
        return _one_below_another(block, remarks)
    return (_grid(rows, remarks) for rows in parts)


def _one_below_another(block: TextTable, remarks: Remarks) -> Iterator[Grid]:
    parts, stated = [block.rows], block.stated
    if block.kind == "open" and (block.captions or not all(row.integers for row in block.rows)):
        parts = [rows := labels.without_header(block, remarks)]
        if any("" in row.cells for row in rows):
            parts, guessed = margins.without_margins(rows, stated, bool(block.captions))
            if guessed and (shape := (len(parts[0]), len(parts[0][0].cells))) != stated:
                why = "though empty lines may be blanks or margins: write . for blanks to be sure"
                remarks.setdefault("read as {}×{}, ".format(*shape) + why, parts[0][0])
    for rows in parts:
        if block.kind == "exact" and not block.size:
            yield _grid(rows, remarks)
        elif stated == (len(rows), len(rows[0].cells)) == (len(rows), len(rows[-1].cells)):
            yield _grid(cutting.with_mixed_numbers(rows, stated, remarks), remarks)
        else:
            yield from _shaped(cutting.with_mixed_numbers(rows, stated, remarks), block, remarks)


def _shaped(rows: list[TextRow], block: TextTable, remarks: Remarks) -> list[Grid]:
    """Return the grids in rows that have no margins."""
    even = labels.with_corner(rows) if block.kind == "open" else rows
    grid = whole = _grid(even, remarks)
    if block.stated == grid.shape and even is rows:
        return [grid]
    if block.size and even is rows and (grids := cutting.cut(grid, block.size)):
        return grids
    try:
        grid, aside = labels.inner(grid) if block.kind == "open" else (grid, "")
    except InputError as error:
        raise rows[-1].fault(str(error)) from None
    if even is not rows and grid is whole:
        _require_rectangle(rows)  # the short row was neither labels nor totals
    if not block.size:
        grids, choice = cutting.squares(grid, "nested" if block.kind != "open" else rows[0].kind)
    elif grids := cutting.cut(grid, block.size):
        choice = ""
    else:
        why = "{}×{} cells do not make grids of {}×{}".format(*whole.shape, *block.size)
        raise rows[0].fault(why)
    if rows[0].kind == "sheet" and not block.size and len(set(grids[0].shape)) > 1:
        choice = "read as {}×{}. Write . in any blanks beyond that".format(*grid.shape)
    for remark in filter(None, (aside, choice)):
        remarks.setdefault(remark, rows[0])
    return grids


def _require_rectangle(rows: list[TextRow]) -> None:
    width = len(rows[0].cells)
    for index, row in enumerate(rows):
        if row.worded:
            raise row.fault(complaint(next(filter(is_word, row.cells))))
        if len(row.cells) != width:
            count = "1 cell" if len(row.cells) == 1 else f"{len(row.cells)} cells"
            raise row.fault(f"row {index + 1} has {count}, but row 1 has {width}")


def _grid(rows: list[TextRow], remarks: Remarks) -> Grid:
    _require_rectangle(rows)
    table = [row.cells for row in rows]
    if all(row.integers for row in rows) or _fit_64_bits(table):
        return Grid(np.array(table, dtype=np.int64), _all_given(len(table), len(table[0])))
    for row in rows:
        for text, found in zip(row.texts, row.cells, strict=True):
            long = type(found) is Fraction and len(text) > FLOAT_DIGITS
            if long and parse_number(text) not in (None, found):
                remarks.setdefault("floating-point noise in the last digits was rounded away", row)
    _remark_on_bare_points(rows, remarks)
    try:
        grid = Grid.from_rows([[None if found == "" else found for found in row] for row in table])
    except InputError as error:
        raise rows[0].fault(str(error)) from None
    return Grid(grid.numbers, grid.given, notation=cutting.notation(rows))


def _remark_on_bare_points(rows: list[TextRow], remarks: Remarks) -> None:
    """Remark on a cell such as .8 among whole numbers, since a dot is also a blank."""
    cells = [(row, *pair) for row in rows for pair in zip(row.texts, row.cells, strict=True)]
    parts = [(row, text.strip()) for row, text, found in cells if type(found) is Fraction]
    has_whole = any(type(found) is int and found for _, _, found in cells)
    if parts and has_whole and all(re.fullmatch(r"\.\d++", text) for _, text in parts):
        doubt = "a cell that starts with a dot is read as a decimal"
        remarks.setdefault(f"{doubt}. If the dot is a blank, put a space after it", parts[0][0])


@lru_cache
def _all_given(rows: int, columns: int) -> Array:
    return np.broadcast_to(True, (rows, columns))


def _fit_64_bits(table: list[list[int]]) -> bool:
    integers = set(map(type, chain.from_iterable(table))) == {int}
    return integers and min(map(min, table)) > -SAFE and max(map(max, table)) < SAFE
