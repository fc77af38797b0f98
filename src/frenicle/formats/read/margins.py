"""Telling empty fields that are blanks from those that are margins, or gaps between grids."""

from collections.abc import Sequence
from itertools import groupby

from frenicle.formats.read.text_table import TextRow
from frenicle.models.grid import Shape


def without_margins(
    rows: list[TextRow], stated: Shape | None, titled: bool
) -> tuple[list[list[TextRow]], bool]:
    """Find the grids among rows and columns of empty fields, and say whether that took a guess.

    An empty line is blanks if the grid needs it to be square, and otherwise a margin or a gap. On
    a worksheet the empty lines round a grid are always a margin.
    """
    used, sheet = [row for row in rows if row.filled], rows[0].kind == "sheet"
    width = min(len(row.cells) for row in used or rows)
    uneven = any(len(row.cells) > width for row in used) and width not in (len(used), len(rows))
    if uneven or any(set(row.cells[width:]) - {""} for row in used):
        return [used], False
    rows = _columns([row for row in rows if len(row.cells) >= width], range(width))
    if not used:
        return ([rows] if len(rows) == width and not sheet else []), False
    every = range(width)
    kept = [c for c in every if any(row.cells[c] != "" for row in used)]
    core = _columns(used, kept)
    full = min(len(used), len(kept)) > 2 and not any("" in row.cells for row in core)
    if not sheet and (stated == (len(rows), width) or len(rows) == width):
        cornered = kept[-1] == every[-1] and rows[-1].filled
        offset = cornered and 2 < len(used) == len(kept) < width and stated != (width, width)
        if not (offset and full):
            return [rows], offset and kept[0] > 0 and not rows[0].filled
        # As blanks, an empty column beside rows with one sum would all be equal: so it is a margin.
        if len({sum(filter(None, row.cells)) for row in core}) > 1:
            raise rows[0].fault(
                "the empty row and column may be blanks or a margin: "
                "write blanks as . or remove the margin"
            )
    runs = groupby(_columns(rows, kept), lambda row: row.filled)
    parts = [list(run) for filled, run in runs if filled]
    if len(parts) > 1 and all(len(part) == len(kept) for part in parts):
        return parts, False
    if full and (len(used) == len(kept) or not sheet):
        return [core], len(used) != len(kept) and (len(used), len(kept)) != (len(rows), width)
    inside = [row for row in rows if used[0].line <= row.line <= used[-1].line]
    boxed = inside, range(kept[0], kept[-1] + 1)
    choices: list[tuple[list[TextRow], Sequence[int]]] = [boxed, (used, kept)]
    if not sheet:
        trailing = every[:-1] if kept[-1] < every[-1] else every
        # Of too many empty rows, those under a title are spare, then those at the foot.
        first = rows.index(used[0])
        end = max(min(first + width, len(rows)) if titled else 0, width, rows.index(used[-1]) + 1)
        if width > 2 and first >= end - width:
            too_small = len(inside) < 3
            choices.insert(0 if too_small else 1, (rows[end - width : end], every))
        choices = [(used, every), (rows, kept), (rows, trailing), *choices]
    squares = (choice for choice in choices if len(choice[0]) == len(choice[1]))
    chosen = _columns(*next(squares, boxed if sheet else (rows, every)))
    if sheet:
        return [chosen], any("" in row.cells for row in chosen)
    return [chosen], (len(chosen), len(chosen[0].cells)) != (len(rows), width)


def _columns(rows: list[TextRow], kept: Sequence[int]) -> list[TextRow]:
    return [row if len(row.cells) == len(kept) else row.keeping(kept) for row in rows]
