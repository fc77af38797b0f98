"""Tables of one grid a row, under the headings r1c1, r1c2 and so on, in any order."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from frenicle.formats.read.text_table import TextRow, TextTable


def unfolded(tables: Iterable[TextTable], ragged: bool = False) -> Iterator[TextTable]:
    places: list[list[int]] = []
    width, unit = 0, ""
    for table in tables:
        if table.kind != "open":
            yield table
            continue
        rows, table.rows = table.rows, []
        for row in rows:
            named = row.worded and ("r1c1" in row.cells or "R1C1" in row.cells)
            if named and not re.search(r"[=<>:]", row.text):  # a rule or a step may name it too
                if table.rows:
                    yield table
                    table = TextTable([])
                places, width, unit = _places(row, ragged), len(row.cells), row.unit
            elif not places or row.unit != unit:
                table.rows.append(row)
            elif row.dashes or not row.filled:
                continue
            elif len(row.cells) >= width:
                if any(found != "" for found in row.cells[width:]):
                    raise row.fault(f"there are more than {width} fields")
                texts = [[row.texts[at] for at in line] for line in places]
                grid = [TextRow(line, row.line, "loose", unit, row.integers) for line in texts]
                yield TextTable(grid, "exact")
            elif not all(isinstance(found, str | None) for found in row.cells):
                raise row.fault(f"there are fewer than {width} fields")
        yield table


def _places(header: TextRow, ragged: bool) -> list[list[int]]:
    names = [re.fullmatch(r"(?i)r(\d{1,4})c(\d{1,4})", str(name)) for name in header.cells]
    cells = sorted((int(name[1]), int(name[2]), at) for at, name in enumerate(names) if name)
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell[0])]
    wanted = [(r, c + 1) for r, row in enumerate(rows, 1) for c in range(len(row))]
    if [cell[:2] for cell in cells] != wanted or (not ragged and len(set(map(len, rows))) > 1):
        last = f"r{cells[-1][0]}c{max(column for _, column, _ in cells)}"
        raise header.fault(f"the headings must be r1c1 to {last}, once each")
    return [[at for *_, at in row] for row in rows]
