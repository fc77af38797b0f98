"""Parting squares that are printed side by side. They are taken across, and then down.

A gutter parts them: a gap that is wider than those between their own cells, a bar, or a column of
empty fields. One large square may be set out in blocks in the same way, and so may squares of one
line each. There the numbers decide.
"""

import re
from itertools import chain, groupby, pairwise, product
from typing import Any

from frenicle.formats.read.cutting import ADVICE
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable

LEAST_SIDE = 3
MAX_MEASURED = 30
"""The gaps are measured in the first so many rows."""

_CELL = re.compile(r"[^\s,;|]+")
_WALL = 1000
"""A tab, a bar or a semicolon parts cells as much as so many spaces do."""

Cells = list[list[Any]]


def parted(block: TextTable, remarks: Remarks) -> list[list[TextRow]]:
    """Part squares that stand side by side, or else return these rows as they are."""
    rows, width = block.rows, len(block.rows[0].cells)
    if len(rows) < LEAST_SIDE:
        return [rows]
    if rows[0].line == rows[1].line != rows[-1].line:
        return _sharing_lines(rows)
    if width < 2 * LEAST_SIDE:
        return [rows]
    for row in rows:
        if len(row.cells) != width or (row.integers and "  " not in row.source.lstrip()):
            return [rows]
    if (stated := block.stated) == (len(rows), width):
        return [rows]
    fields = _between_empty_columns(rows)
    used = [row for row in rows if row.integers or row.text] if fields else rows
    groups = fields or _between_wide_gaps(rows)
    side = len(groups[0]) if groups else 0
    if side < LEAST_SIDE or len(used) % side or stated not in (None, (side, side)):
        return [rows]
    bands = [used[at : at + side] for at in range(0, len(used), side)]
    parts = [[row.keeping(group) for row in band] for band in bands for group in groups]
    squares = [[row.cells for row in part] for part in parts]
    whole = [row.cells for row in rows]
    if (
        fields
        and not stated
        and _is_distinct(whole)
        and any(None in row or "" in row for row in chain(*squares))
    ):
        advice = f"If it is {len(parts)} squares side by side, add --size {side}"
        remarks.setdefault(f"an empty column is read as blanks. {advice}", rows[0])
        return [rows]  # one puzzle, which may have a whole column of blanks
    if len(groups) == side and _are_flat_squares(used, groups, squares):
        return [rows]
    if len(rows) == width and not stated:
        if _is_one_square(whole, squares):
            if all(map(_adds_up, squares)):
                advice = f"If it is {len(parts)} squares side by side, add --size {side}"
                remarks.setdefault(f"read as one {width}×{width} grid. {advice}", rows[0])
            return [rows]
        remarks.setdefault(f"read as squares of {side}×{side}, side by side. {ADVICE}", rows[0])
    # A short band leaves a place with nothing but empty fields.
    return [part for part in parts if any(found != "" for row in part for found in row.cells)]


def are_bands(bands: list[list[TextRow]]) -> bool:
    """Whether rows with no gutter, which would make one square, are bands of like squares."""
    side, whole = len(bands[0]), [row.cells for band in bands for row in band]
    if side < LEAST_SIDE or any(len(band) != side for band in bands):
        return False
    if any(len(row) != len(whole) for row in whole):
        return False
    corners = list(product(range(0, len(whole), side), repeat=2))
    squares = [[row[c : c + side] for row in whole[r : r + side]] for r, c in corners]
    values = {frozenset(_numbers(square)) for square in squares}
    return [*map(len, values)] == [side * side] and not _is_one_square(whole, squares)


def _sharing_lines(rows: list[TextRow]) -> list[list[TextRow]]:
    """Part rows in brackets, where each line holds one row of each of several squares."""
    side = len(rows[0].cells)
    lines = [list(line) for _, line in groupby(rows, lambda row: row.line)]
    if side < LEAST_SIDE or len(lines) % side or len(set(map(len, lines))) > 1:
        return [rows]
    bands = (lines[at : at + side] for at in range(0, len(lines), side))
    parts = [list(part) for band in bands for part in zip(*band, strict=True)]
    in_turn = [rows[at : at + side] for at in range(0, len(rows), side)]
    abreast, one_by_one = (
        _likelihood([[row.cells for row in part] for part in reading])
        for reading in (parts, in_turn)
    )
    if abreast > one_by_one or (abreast == one_by_one and len(lines[0]) % side):
        return parts
    return [rows]


def _between_empty_columns(rows: list[TextRow]) -> list[list[int]]:
    """Return the columns of each square, if empty columns part them into groups of one width."""
    if any(row.integers for row in rows):
        return []
    runs = groupby(range(len(rows[0].cells)), lambda c: any(row.texts[c].strip() for row in rows))
    groups = [list(run) for used, run in runs if used]
    return groups if len(groups) > 1 and len(set(map(len, groups))) == 1 else []


def _between_wide_gaps(rows: list[TextRow]) -> list[list[int]]:
    """Return the columns of each square, if the widest gaps part them into groups of one width."""
    width = len(rows[0].cells)
    sides = [n for n in range(LEAST_SIDE, width // 2 + 1) if width % n == 0 == len(rows) % n]
    narrowest = [2 * _WALL] * (width - 1)
    for row in rows[:MAX_MEASURED] if sides else []:
        spans = [found.span() for found in _CELL.finditer(row.source)]
        if len(spans) != width or _is_evenly_set(spans, row.source):
            return []
        gaps = (_breadth(row.source[left[1] : right[0]]) for left, right in pairwise(spans))
        narrowest = list(map(min, narrowest, gaps))
        sides = [n for n in sides if min(narrowest[n - 1 :: n]) > 1]
        if not sides:
            break
    for side in sides:
        inner = (gap for c, gap in enumerate(narrowest, 1) if c % side)
        if min(narrowest[side - 1 :: side]) > max(inner):
            return [list(range(c, c + side)) for c in range(0, width, side)]
    return []


def _is_evenly_set(spans: list[tuple[int, int]], line: str) -> bool:
    """Whether the cells stand in fields of one width, so that a wide gap is just a short number."""
    if "|" in line or "\t" in line or ";" in line:
        return False
    return any(len({b[end] - a[end] for a, b in pairwise(spans)}) == 1 for end in (0, 1))


def _breadth(gap: str) -> int:
    return len(gap) + _WALL if re.search(r"[\t|;]", gap) else len(gap)


def _are_flat_squares(rows: list[TextRow], groups: list[list[int]], squares: list[Cells]) -> bool:
    """Whether each line is rather a whole square, with gaps between its rows."""
    flat = [[[row.cells[c] for c in group] for group in groups] for row in rows]
    if _likelihood(flat) == _likelihood(squares) and len(rows) != len(rows[0].cells):
        raise rows[0].fault(
            "these may be squares side by side, or one square on each line: "
            "put the squares one below another"
        )
    return _likelihood(flat) >= _likelihood(squares)


def _is_one_square(whole: Cells, squares: list[Cells]) -> bool:
    """Whether the parts are rather the blocks of one large square, such as a Latin square."""
    if _is_distinct(whole):
        return _adds_up(whole) or not all(map(_adds_up, squares))
    if all(_is_distinct([list(line)]) for line in chain(whole, zip(*whole, strict=True))):
        return True
    values = _numbers(whole)
    mistyped = 4 * len(set(values)) > 3 * len(values)
    return (mistyped or not any(map(_is_distinct, squares))) and not any(map(_adds_up, squares))


def _likelihood(squares: list[Cells]) -> int:
    """Count the signs that these are the squares that were meant."""
    return sum(_is_distinct(square) + _adds_up(square) for square in squares)


def _numbers(square: Cells) -> list[Any]:
    return [found for row in square for found in row if not isinstance(found, str | None)]


def _is_distinct(square: Cells) -> bool:
    values = _numbers(square)
    return len(set(values)) == len(values)


def _adds_up(square: Cells) -> bool:
    """Whether it is full, and its rows and columns have one sum."""
    if len(_numbers(square)) != len(square) ** 2 or len(set(map(len, square))) > 1:
        return False
    return len(set(map(sum, chain(square, zip(*square, strict=True))))) == 1
