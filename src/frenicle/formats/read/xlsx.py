"""Recognises .xlsx workbooks: every visible sheet. An empty cell in a box is a blank."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from frenicle.formats.read import sheet_rows
from frenicle.formats.read.cell_texts import plain
from frenicle.formats.read.text_table import TextTable
from frenicle.models.errors import InputError, quoted
from frenicle.models.remarks import log

MAX_UNPACKED = 64 << 20

_RECALCULATE = "Recalculate the workbook in a spreadsheet and save it"


def tables(data: bytes) -> list[TextTable]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"the workbook unpacks to more than {MAX_UNPACKED >> 20} MB")
            parts = {name: archive.read(name) for name in archive.namelist() if ".xml" in name}
            if sum(xml.count(b"<c ") for xml in parts.values()) > sheet_rows.MAX_SHEET_CELLS:
                raise sheet_rows.too_large()
            return list(_sheets(data, parts))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError("this is not an .xlsx workbook, or it is damaged") from error


def _sheets(data: bytes, parts: dict[str, bytes]) -> Iterator[TextTable]:
    cells = _used(data, results=False)
    if formulas := [at for at, cell in cells.items() if cell.data_type == "f"]:
        results = _used(data, results=True)
        cells |= {at: results[at] for at in formulas}
        stale = re.search(rb'fullCalcOnLoad="(?:1|true)"', parts.get("xl/workbook.xml", b""))
        _check_results([cells[at] for at in formulas], bool(stale))
    found: dict[Any, dict[tuple[int, int], str]] = {}
    for (title, r, c), cell in cells.items():
        if text := _text(cell):
            found.setdefault(title, {})[r, c] = text
    paths = {at[0]: cell.parent._worksheet_path for at, cell in cells.items()}
    for title, texts in found.items():
        # Reading a sheet as a stream, openpyxl does not tell which cells are merged.
        merged = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', parts[paths[title]])
        bounds: list[Any] = [range_boundaries(name.decode()) for name in merged]
        merges = [(range(top, low + 1), range(left, right + 1)) for left, top, right, low in bounds]
        rows = sheet_rows.rows_of(texts, merges, "sheet", f"sheet {quoted(title)}, row")
        yield TextTable(rows, note=title)


def _used(data: bytes, results: bool) -> dict[tuple[Any, ...], Any]:
    cells: dict[tuple[Any, ...], Any] = {}
    left = 2 * sheet_rows.MAX_SHEET_CELLS
    with closing(openpyxl.load_workbook(io.BytesIO(data), True, data_only=results)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            for row in sheet.iter_rows() if sheet.sheet_state == "visible" else []:
                if (left := left - len(row) - 1) < 0:
                    raise sheet_rows.too_large()
                cells |= {(sheet.title, c.row, c.column): c for c in row if hasattr(c, "row")}
    return cells


def _check_results(results: list[Any], stale: bool) -> None:
    """Refuse formulas that were never worked out.

    A program that cannot calculate stores nothing, or stores 0 and marks the workbook stale.
    """
    zeros = [cell for cell in results if stale and cell.value == 0]
    for cell in results:
        if len(zeros) == len(results) or (cell.value is None and cell.data_type != "str"):
            raise InputError(f"{_place(cell)}: the formula has no stored result. {_RECALCULATE}")
    if zeros:
        log.warning("%s: the formula's stored 0 may be stale. %s", _place(zeros[0]), _RECALCULATE)


def _place(cell: Any) -> str:
    return f"sheet {quoted(cell.parent.title)}, cell {cell.coordinate}"


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) is int and abs(value) < 10**15:
        return str(value)
    if value is None:
        sides = [getattr(cell.border, side) for side in ("left", "right", "top", "bottom")]
        return "_" if all(side and side.style for side in sides) else ""
    if type(value) in (int, float) and abs(value) >= 1e15:
        why = "a spreadsheet rounds a number of more than 15 digits. Enter it as text"
        raise InputError(f"{_place(cell)}: {why}")
    return f"{value:.15g}" if isinstance(value, float) else plain(str(value)).strip()
