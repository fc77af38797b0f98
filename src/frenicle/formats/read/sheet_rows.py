"""Cells that are known by row and column, some of them merged, as in a worksheet or in HTML."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypeAlias

from frenicle.formats.read.cell_texts import are_cells
from frenicle.formats.read.text_table import RowKind, TextRow
from frenicle.models.errors import InputError

MAX_SHEET_CELLS = 1_000_000

Texts: TypeAlias = Mapping[tuple[int, int], str]
Merge: TypeAlias = tuple[range, range]


def too_large() -> InputError:
    return InputError(f"a workbook or a table may span {MAX_SHEET_CELLS:,} cells at most: use CSV")


def rows_of(texts: Texts, merges: Sequence[Merge], kind: RowKind, unit: str) -> list[TextRow]:
    """Read the rectangle round a sheet's texts. Words may be merged, but cells only by lines."""
    down, across = (range(min(line), max(line) + 1) for line in zip(*texts, strict=True))
    if len(down) * len(across) > MAX_SHEET_CELLS:
        raise too_large()
    covered: set[tuple[int, int]] = set()
    titles: dict[int, TextRow] = {}
    left = MAX_SHEET_CELLS
    for rows, columns in merges:
        if are_cells([texts.get(first := (rows[0], columns[0]), "")]):
            rows, columns = _shared(rows, down), _shared(columns, across)
            if (left := left - len(rows) * len(columns)) < 0:
                raise too_large()
            covered.update(at for at in product(rows, columns) if at != first)
        elif len(columns) >= len(across):
            titles[rows[0]] = TextRow([texts[first]], rows[0], kind, unit)
    own = [at for at in texts if at not in covered and are_cells([texts[at]])] if covered else []
    idle = [{at[axis] for at in covered} - {at[axis] for at in own} for axis in (0, 1)]
    for r, c in sorted(covered):
        if r not in idle[0] and c not in idle[1]:
            raise InputError(f"{unit} {r}: column {c} is merged with another cell: unmerge them")
    kept = [c for c in across if c not in idle[1]]
    table = (
        titles.get(r) or TextRow([texts.get((r, c), "") for c in kept], r, kind, unit) for r in down
    )
    return [row for row in table if row.worded or row.line not in idle[0]]


def _shared(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))
