"""Writing .xlsx workbooks. Fractions, and numbers of over 15 digits, go as text to stay exact."""

import errno
import io
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, BinaryIO

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter

from frenicle.formats.read.sheet_rows import MAX_SHEET_CELLS, too_large
from frenicle.formats.write import figure_text, styles
from frenicle.formats.write.controls import printable
from frenicle.formats.write.count_tables import CountTable, Entry
from frenicle.formats.write.sections import Section
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number

MAX_COLUMNS = 16_384
MAX_CELL_TEXT = 32_767
"""openpyxl would cut a longer text short."""

_THIN = Side(style="thin")
_BOX = Border(left=_THIN, right=_THIN, top=_THIN, bottom=_THIN)


@contextmanager
def _book(file: BinaryIO) -> Iterator[Any]:
    """Open a workbook, whose sheets openpyxl writes to temporary files as they are filled."""
    book, packed = openpyxl.Workbook(write_only=True), io.BytesIO()
    try:
        yield book
        book.save(packed)
    except BaseException as error:
        _discard(book)
        if not isinstance(error, SerialisationError):
            raise
        # lxml names the system's error, as in IO_ENOSPC.
        code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(code, os.strerror(code), tempfile.gettempdir()) from None
    file.write(packed.getbuffer())


def _discard(book: Any) -> None:
    """Close the sheets now, or each would report its failure when it is collected."""
    for sheet in book:
        with suppress(Exception):
            sheet.close()
    with suppress(Exception):
        book.save(io.BytesIO())  # only saving removes the temporary files


@contextmanager
def _sheet(file: BinaryIO, title: str) -> Iterator[Any]:
    with _book(file) as book:
        yield book.create_sheet(title)


def _stored(sheet: Any, entry: Entry | float, **style: object) -> Any:
    if entry is None or (isinstance(entry, int | float) and abs(entry) < 10**15):
        cell = WriteOnlyCell(sheet, entry)
        if isinstance(entry, int) and abs(entry) >= 10**8:
            cell.number_format = "0"
    else:
        cell = WriteOnlyCell(sheet, printable(str(entry)))
        cell.data_type, cell.number_format = "s", "@"  # never a formula, a date or a float
    for name, value in style.items():
        setattr(cell, name, value)
    return cell


def _fit(sheet: Any, rows: Sequence[Sequence[object]]) -> None:
    for index, column in enumerate(zip(*rows, strict=False), 1):
        letter = get_column_letter(index)
        sheet.column_dimensions[letter].width = max(3, *(len(str(e or "")) for e in column)) + 2


def write_grid(file: BinaryIO, grid: Grid) -> None:
    """Write boxed cells, on a sheet whose name states the shape."""
    if grid.numbers.size > MAX_SHEET_CELLS:
        raise too_large()
    with _sheet(
        file, "{}x{}".format(*grid.shape) if grid.figure.is_grid else grid.figure.noun
    ) as sheet:
        rows = _entries(grid)
        _fit(sheet, rows)
        _append_boxed(sheet, rows)


def write_sections(file: BinaryIO, sections: Sequence[Section]) -> None:
    """Write a sheet for each section. Words stand in the first column, and run on from it."""
    if (
        sum(item.grid.numbers.size for section in sections for item in section.items)
        > MAX_SHEET_CELLS
    ):
        raise too_large()
    with _book(file) as book:
        for section in sections:
            sheet, tables = (
                book.create_sheet(section.title),
                [_entries(i.grid) for i in section.items],
            )
            _fit(sheet, [row for rows in tables for row in rows])
            _append_words(sheet, section.opening)
            for item, rows in zip(section.items, tables, strict=True):
                title = _stored(sheet, item.title, font=Font(bold=True))
                sheet.append([title] if item.title else [])
                _append_boxed(sheet, rows)
                sheet.append([])
                _append_words(sheet, item.notes)


def _append_words(sheet: Any, lines: Sequence[str]) -> None:
    for line in lines:
        sheet.append([_stored(sheet, line)])
    if lines:
        sheet.append([])


def _entries(grid: Grid) -> list[list[Any]]:
    """Return the grid's rows, in which None is a blank and "" is a place with no cell."""
    flat = [_noted(value, grid.notation) for value in styles.cells_of(grid).ravel().tolist()]
    return figure_text.as_table(grid.figure, flat)


def _noted(value: Number | None, notation: Notation) -> Entry | float:
    """Store a decimal as a number if a spreadsheet keeps all its digits, and else as text."""
    if not isinstance(value, Fraction):
        return value
    text = notation.spelt(value)
    return float(text) if "." in text and len(text) <= 15 else text


def _append_boxed(sheet: Any, rows: list[list[Any]]) -> None:
    style = {"border": _BOX, "alignment": Alignment(horizontal="center")}
    for row in rows:
        sheet.append([None if entry == "" else _stored(sheet, entry, **style) for entry in row])


def write_stream(file: BinaryIO, stacks: Iterable[tuple[Array, Array | None]], like: Grid) -> int:
    """Write one grid a row, as in CSV, and return their number."""
    written, cells, headed = 0, 0, None
    with _sheet(file, "grids") as sheet:
        for stack, sums in stacks:
            header = styles.record_header(styles.figure_of(stack, like), sums is not None)
            cells += (len(stack) + (header != headed)) * len(header)
            if cells > MAX_SHEET_CELLS or len(header) > MAX_COLUMNS:
                raise too_large()
            if headed != (headed := header):
                sheet.append(header)
            for index, flat in enumerate(stack.reshape(len(stack), -1).tolist()):
                row = flat if sums is None else [*sums[index : index + 1].tolist(), *flat]
                sheet.append(
                    [
                        _stored(sheet, "." if entry is None else _noted(entry, like.notation))
                        for entry in row
                    ]
                )
            written += len(stack)
    return written


def write_table(file: BinaryIO, table: CountTable) -> None:
    if any(len(str(entry)) > MAX_CELL_TEXT for row in table.rows for entry in row):
        raise InputError(f"a workbook's cell holds {MAX_CELL_TEXT:,} digits at most: write csv")
    bold = Font(bold=True)
    with _sheet(file, "counts") as sheet:
        _fit(sheet, [table.columns, *table.rows, table.footer or table.columns])
        sheet.append([_stored(sheet, heading, font=bold) for heading in table.columns])
        for row in table.rows:
            sheet.append([_stored(sheet, entry) for entry in row])
        if table.footer:
            sheet.append([_stored(sheet, entry, font=bold) for entry in table.footer])
