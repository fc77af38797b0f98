"""Lines of one or two integers that announce what follows, as in contest and benchmark files.

Such a line gives the order or the shape of the grid below, the number of grids, or the order and
the number of clues (CSPLib problem 19). After the last grid, 0 or -1 ends the file.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import isqrt

from frenicle.formats.read.cutting import ADVICE
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable
from frenicle.models.grid import Shape

MAX_CLUED_SIDE = 1000


def parted(blocks: Iterable[TextTable]) -> Iterator[TextTable]:
    """Make each such line a table of its own, in a block that starts with one or follows one."""
    seen = False
    for block in blocks:
        rows = block.rows
        if not rows or (len(rows[0].cells) > 2 and not seen) or block.kind != "open":
            yield block
            continue
        widest = max(len(row.cells) for row in rows)
        short = [_is_short(row) and len(row.cells) < widest for row in rows]
        seen |= short[0] or (len(rows) == 1 and _is_short(rows[0]))
        labels = rows[0].cells in ([0, 1], [1, 2]) and len(rows) == 3
        if not seen or labels or not any(short) or (len(rows[0].cells) > 1 and _is_ragged(rows)):
            yield block
            continue
        starts = [at for at in range(len(rows)) if not at or short[at] or short[at - 1]]
        for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
            part = TextTable(rows[start:stop], note=block.note)
            part.size, part.captions = block.size, [] if start else block.captions
            yield part


def _is_ragged(rows: list[TextRow]) -> bool:
    """Whether a first row of two is more likely a row of a square that has lost a cell."""
    return len(rows) == len(rows[-1].cells) == 3 and rows[0].cells[1] != 2 != rows[0].cells[0]


def _is_short(row: TextRow) -> bool:
    return len(row.cells) <= 2 and all(type(found) is int for found in row.cells)


def _announces(block: TextTable) -> bool:
    alone = len(block.rows) == 1 and block.kind == "open"
    return alone and _is_short(block.rows[0]) and block.stated != block.shape


def obeyed(blocks: Iterable[TextTable], remarks: Remarks) -> Iterator[TextTable]:
    """Return the blocks without those lines, each with the size that was announced for it."""
    blocks = iter(blocks)
    for block in blocks:
        if _announces(block):
            rest = list(chain([block], blocks))
            wide = any(b.rows and not _announces(b) for b in rest)
            yield from _obeyed(rest, remarks) if wide else rest
        else:
            yield block


def _obeyed(blocks: list[TextTable], remarks: Remarks) -> Iterator[TextTable]:
    blocks = _with_one_header(blocks)
    last = max(at for at, block in enumerate(blocks) if block.rows)
    numbers = [block.rows[0].cells for block in blocks[: last + 1 : 2] if _announces(block)]
    if len(numbers) > 1 and numbers == [[n + 1] for n in range((last + 1) // 2)]:
        grids = blocks[1 : last + 1 : 2]
        if last % 2 and all(block.rows and not _announces(block) for block in grids):
            return iter(grids + blocks[last + 1 :])  # the lines only number the grids
    kept: list[TextTable] = []
    unexplained: list[TextTable] = []
    for at, block in enumerate(blocks):
        if not _announces(block):
            kept.append(block)
            continue
        line, below = block.rows[0], blocks[at + 1] if at < last else None
        if below and _announces(below):
            # A number below the order 1 is a cell, unless it is the order of a grid in its turn.
            fits = line.cells == [1] and (at + 1 == last or _announces(blocks[at + 2]))
            below.size = (1, 1) if fits and below.shape == (1, 1) else None
            fits = below.size is not None
        else:
            fits = below is not None and _sized(line, below, remarks)
        if below and fits:
            below.captions = block.captions + below.captions
        elif below or line.cells not in ([0], [-1], [0, 0], [-1, -1]):
            kept.append(block)
            unexplained.append(block)
    if unexplained and unexplained[0] is blocks[0]:
        grids = [block for block in kept[1:] if block.rows]
        said = blocks[0].rows[0].cells
        if len(grids) in said and set(said) <= {len(grids), *grids[0].shape}:
            grids[0].captions = blocks[0].captions + grids[0].captions
            kept, unexplained = kept[1:], unexplained[1:]
    lines = {row.line for block in blocks for row in (*block.rows[:1], *block.rows[-1:])}
    for line in (block.rows[0] for block in unexplained):
        if {line.line - 1, line.line + 1} & lines:
            why = "is not the order of the grid below it, nor the number of grids or clues"
            raise line.fault(f"'{line.text}' {why}")
        remarks.setdefault(f"a line is read as a grid of 1×{len(line.cells)}. {ADVICE}", line)
    return iter(kept)


def _with_one_header(blocks: list[TextTable]) -> list[TextTable]:
    """Above a file's only grid, the sum or the number of clues may be under the order."""
    if len(blocks) != 3 or not all(_announces(b) and b.shape == (1, 1) for b in blocks[:2]):
        return blocks
    (first,), (second,) = (block.rows for block in blocks[:2])
    if first.cells != [1] and blocks[2].rows:
        blocks[0].rows = [second.holding([*first.texts, *second.texts])]
        del blocks[1]
    return blocks


def _sized(line: TextRow, below: TextTable, remarks: Remarks) -> bool:
    """Give the block the size that the line announces, if there is one that fits."""
    if not (below.rows and below.rows[0].cells) or min(line.cells) < 1:
        return False
    if len(line.cells) == 2 and _are_clues(line, below, remarks):
        below.rows, below.kind = _clued(line, below.rows, remarks), "exact"
        return True
    size = _size(line.cells, below)
    below.size = below.size or size
    return size is not None


def _size(said: list[int], below: TextTable) -> Shape | None:
    first, last = said[0], said[-1]
    rows, columns = len(below.rows), len(below.rows[0].cells)
    repeated = rows % first == 0 and first == last
    if (columns == last and (rows == first or repeated)) or columns == first * last > 2:
        return first, last
    total = sum(found for found in below.rows[0].cells if not isinstance(found, str | None))
    if first == rows == columns and last == total:
        return first, first
    side = columns if rows % columns == 0 else isqrt(columns)
    count, over = divmod(rows * columns, side * side)
    if not over and side > 1 and columns in (side, side * side) and count > (len(said) == 1):
        return (side, side) if sorted(said) in ([count], sorted([count, side])) else None
    return None


def _are_clues(line: TextRow, below: TextTable, remarks: Remarks) -> bool:
    (order, count), rows = line.cells, below.rows
    if any(len(row.cells) != 3 or {*map(type, row.cells[:2])} != {int} for row in rows):
        return False
    if len(rows) != count:
        if order > 3 and all(0 < index <= order for row in rows for index in row.cells[:2]):
            remarks.setdefault(f"the {len(rows)} lines below are not read as {count} clues", line)
        return False
    if order == count == 3:
        within = all(0 < index <= 3 for row in rows for index in row.cells[:2])
        clues = within and any(row.cells[2] not in (1, 2, 3) for row in rows)
        if within:
            taken = "three clues: row, column and value" if clues else "a 3×3 grid, not as clues"
            remarks.setdefault(f"the lines below are read as {taken}", line)
        return clues
    return True


def _clued(line: TextRow, clues: list[TextRow], remarks: Remarks) -> list[TextRow]:
    order = line.cells[0]
    if order > MAX_CLUED_SIDE:
        raise line.fault(f"a list of clues may have the order {MAX_CLUED_SIDE:,} at most")
    least = 0 if any(0 in clue.cells[:2] for clue in clues) else 1
    if not least:
        remarks.setdefault("the rows and columns of the clues are counted from 0", line)
    texts = [["_"] * order for _ in range(order)]
    values: dict[tuple[int, int], object] = {}
    for clue in clues:
        r, c, value = clue.cells
        if min(r, c) < least or max(r, c) >= order + least:
            raise clue.fault(f"row {r}, column {c} is outside a square of order {order}")
        if values.setdefault((r, c), value) != value:
            raise clue.fault(f"row {r}, column {c} already has the clue {values[r, c]}")
        texts[r - least][c - least] = clue.texts[2]
    return [line.holding(row) for row in texts]
