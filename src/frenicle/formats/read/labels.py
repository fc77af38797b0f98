"""Setting aside the labels and totals round a grid.

Labels that form a series, such as 0 1 2, a b c or V1 V2 V3, also give the order of their lines.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import isqrt
from typing import Any

import numpy as np

from frenicle.formats.read.cell_texts import LEFT_OUT, is_date, is_word
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.numbers import compact

_REORDERED = "the labels are out of order, so the lines were put back in the order of their labels"


def without_row_names(rows: list[TextRow], remarks: Remarks) -> Iterator[TextRow]:
    """Take a word off one end of each row, and the labels from above, where squares are left."""
    above: list[TextRow] = []
    for place, group in groupby(rows, _name_place):
        run = list(group)
        if place:
            at, width = place[0], len(run[0].cells)
            columns = [c for c in range(width) if c != at]
            if len(run) == width and _order([run[0].cells[c] for c in columns]):
                above, run = [*above, run[0]], run[1:]
        if place and _leave_squares(run, at):
            down = _order([row.texts[at] for row in run], run[0], remarks) or range(len(run))
            top = _names(above[-1]) if above else []
            top = [top[c] for c in columns] if len(top) == width else top
            if len(top) == len(columns) and (across := _order(top, above[-1], remarks)):
                columns, above = [columns[c] for c in across], above[:-1]
            run = [run[r].keeping(columns) for r in down]
        yield from above
        above = run
    yield from above


def _name_place(row: TextRow) -> tuple[int, bool] | None:
    """Find the row's one word, if it is at an end, and tell whether it ends in a colon."""
    if not row.worded or len(row.cells) < 3 or sum(map(is_word, row.cells)) > 1:
        return None
    at = 0 if is_word(row.cells[0]) else len(row.cells) - 1
    name = row.cells[at]
    if not is_word(name) or re.fullmatch(LEFT_OUT, name) or is_date(name):
        return None
    return (at, name.endswith(":")) if at == 0 or not re.search(r"^[-+.#]?\d|^#", name) else None


def _leave_squares(run: list[TextRow], at: int) -> bool:
    width = len(run[0].cells) - 1
    flat = isqrt(width) ** 2 == width > 4 and re.search(r"\d\W*\w?:$", run[0].cells[at])
    square = len(run) == width > (2 if at else 1)
    return all(len(row.cells) == width + 1 for row in run) and (square or bool(flat))


def without_header(table: TextTable, remarks: Remarks) -> list[TextRow]:
    """Return the rows below any header, without a column that numbers them."""
    rows, width = table.rows, len(table.rows[0].cells)
    if rows[0].kind in ("ruled", "header"):
        # Markdown demands a header and a line of dashes, which may both look like blanks.
        underlined = len(rows) > max(2, width) and rows[1].dashes
        rows = [rows[0], *rows[2:]] if underlined else rows
        empty = (underlined or rows[0].kind == "header") and set(rows[0].cells) == {None}
        if empty and len(rows) > 1 and (len(rows) != width or table.stated == (width - 1, width)):
            rows = rows[1:]
    elif len(rows) == width + 1 > 3 and rows[0].cells == [width] + [""] * (width - 1):
        rows = rows[1:]  # the order, which a spreadsheet has padded
    if not table.captions:
        return rows
    rows = rows[1:] if len(rows) > table.shape[1] and rows[0].dashes else rows
    header, used = table.captions[-1], [row for row in rows if row.filled]
    width = len(used[0].cells) if used else 0
    names = [None, *header.cells] if len(header.cells) == width - 1 else header.cells
    if len(names) != width or width < 2 or any(len(row.cells) != width for row in used):
        return rows
    for index in (
        sorted(range(width), key=lambda c: names[c] not in ("", None)) if width > 2 else []
    ):
        columns = [c for c in range(width) if c != index]
        others = [names[c] for c in columns]
        unnamed = not is_word(names[index]) and "" not in others and None not in others
        unnamed &= len(used) == width - 1 or header.cells[0] in ("", None)
        odd = len(used) == width - 1 and not _order(names) and _order(others)
        labels = [row.cells[index] for row in used]
        if (unnamed or odd) and (down := _order(labels, used[0], remarks)):
            table.captions.pop()
            across = _order(others, header, remarks) or range(width - 1)
            return [used[r].keeping([columns[c] for c in across]) for r in down]
    places = [c for c in range(width) if names[c] not in ("", None)]
    bare = all(row.cells[c] == "" for row in used for c in range(width) if c not in places)
    across = _order([names[c] for c in places], header, remarks) if bare else []
    if across == sorted(across):
        return rows
    return [row.keeping([places[c] for c in across]) for row in rows if len(row.cells) == width]


def with_corner(rows: list[TextRow]) -> list[TextRow]:
    """Fill in the corner that a row of labels or of totals leaves out."""
    if len(rows) > 2:
        first, last, width = rows[0], rows[-1], len(rows[1].cells)
        if len(first.cells) == width - 1:
            return [first.holding(["_", *first.texts]), *rows[1:]]
        if len(last.cells) == width - 1 == len(rows) - 1:
            return [*rows[:-1], last.holding([*last.texts, "_"])]
    return rows


def inner(grid: Grid) -> tuple[Grid, str]:
    """Strip labels and totals that are numbers from a grid, with a remark if that took a guess."""
    grid, labels = _without_labels(grid)
    grid, totals = _without_totals(grid)
    return grid, labels or totals


def _names(row: TextRow) -> list[object]:
    return [found for found in row.cells if found not in ("", None)]


def _order(
    labels: Sequence[Any], row: TextRow | None = None, remarks: Remarks | None = None
) -> list[int]:
    """List the labels' places in the order of their series, or nothing if they form none."""
    ranks: list[int] = []
    if all(type(label) is int for label in labels):
        ranks = list(labels)
    elif all(isinstance(label, str) for label in labels):
        split = r"(\D*)([0-9]{1,5})(\D*)|((?:.*[\W_])?)([^\W\d])(:?)"
        parts = [re.fullmatch(split, str(label).strip()) for label in labels]
        if len({part and part.group(1, 3, 4, 6) for part in parts}) == 1:
            ranks = [int(p[2]) if p[2] else ord(p[5].lower()[0]) - ord("a") for p in parts if p]
    if len(ranks) < 2 or min(ranks) not in (0, 1) or max(ranks) - min(ranks) != len(ranks) - 1:
        return []
    if len(set(ranks)) < len(ranks):
        return []
    if row and remarks is not None and ranks != sorted(ranks):
        remarks.setdefault(_REORDERED, row)
    return sorted(range(len(ranks)), key=ranks.__getitem__)


def _part(grid: Grid, rows: Iterable[int], columns: Iterable[int]) -> Grid:
    cells = np.ix_(list(rows), list(columns))
    numbers = grid.numbers[cells]
    numbers = compact(numbers) if numbers.dtype == object else numbers
    return Grid(numbers, grid.given[cells], notation=grid.notation)


def _without_labels(grid: Grid) -> tuple[Grid, str]:
    numbers, given, (rows, columns) = grid.numbers, grid.given, grid.shape
    if (top := given[0].tolist()).count(False) == 1 and given[1:, index := top.index(False)].all():
        others = [c for c in range(columns) if c != index]
        across, down = _order(numbers[0, others].tolist()), _order(numbers[1:, index].tolist())
        ordered = [across == sorted(across), down == sorted(down), index == 0]
        # In a Latin square any row and column hold 1 to n, so only one may be out of order.
        if across and down and (all(ordered) or (rows > 3 and any(ordered[:2]))):
            found = _part(grid, (r + 1 for r in down), (others[c] for c in across))
            return found, "" if all(ordered) else _REORDERED
    if not top[0] and rows == columns > 3 and given[1:, 0].all() and sum(top) > 1:
        counted = np.arange(-1, rows - 1)
        if (numbers[1:, 0] == counted[1:]).all() and (numbers[0] == counted)[given[0]].all():
            remark = "the first row and column count up from 0, so they are taken for labels"
            return _part(grid, range(1, rows), range(1, rows)), remark
    if abs(rows - columns) == 1 and min(rows, columns) > 2:
        name, line = ("row", np.s_[0, :]) if rows > columns else ("column", np.s_[:, 0])
        if given[line].all() and (order := _order(numbers[line].tolist())):
            rest = range(1, len(order) + 1)
            found = _part(grid, rest, order) if rows > columns else _part(grid, order, rest)
            recur = np.isin(found.numbers[found.given], numbers[line]).any()
            from_zero = numbers[line].min() == 0
            if recur or (from_zero and (not grid.full or numbers.max() >= numbers.size)):
                remark = f"the first {name} counts up, so it is taken for labels"
                return found, remark if order == sorted(order) else _REORDERED
    return grid, ""


def _without_totals(grid: Grid) -> tuple[Grid, str]:
    (rows, columns), numbers = grid.shape, grid.numbers
    n = rows - 1 if rows == columns else min(rows, columns)
    if n < 3 or abs(rows - columns) > 1:
        return grid, ""
    first = (numbers[0] if columns > n else numbers[:, 0]).tolist()
    if first[-1] != sum(first[:-1]) and first[-1] != numbers[-1, 0 if columns > n else 1]:
        return grid, ""
    margins: dict[int, tuple[int | slice, int | slice]] = {1: np.s_[:n, n]} if columns > n else {}
    margins |= {0: np.s_[n, :n]} if rows > n else {}
    if not all(grid.given[line].all() for line in margins.values()):
        return grid, ""
    found = _part(grid, range(n), range(n))
    names = "the last " + " and ".join(("row", "column")[axis] for axis in sorted(margins))
    stated = np.concatenate([numbers[line] for line in margins.values()])
    sums = np.concatenate([found.numbers.sum(axis, dtype=object) for axis in margins])
    if (sums == stated).all() and found.full and 2 * len(np.unique(found.numbers)) > n * n:
        verb = "adds" if len(margins) == 1 else "add"
        return found, f"{names} {verb} up the others: taken for totals"
    if rows == columns and (stated == stated[0]).all() and stated[0] > found.numbers.max():
        raise InputError(
            f"{names} look like totals of {stated[0]}: "
            f"remove them, and give {stated[0]} as the sum if you need it"
        )
    return grid, ""
