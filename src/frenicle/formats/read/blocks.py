"""Parting tables into blocks: rows that follow one another, under the captions above them.

A line with words is a caption, unless it could be a row with a mistake in it.
"""

import re
from collections.abc import Iterable, Iterator
from math import isqrt

from frenicle.formats.read import abreast, cutting, labels
from frenicle.formats.read.cell_texts import (
    LEFT_OUT,
    SHEET_ERROR,
    complaint,
    is_date,
    is_scientific,
    is_word,
)
from frenicle.formats.read.prose import states_sum
from frenicle.formats.read.text_table import Remarks, TextRow, TextTable, shape_in
from frenicle.models.errors import InputError, quoted
from frenicle.models.grid import Shape


def parted(
    tables: Iterable[TextTable], size: Shape | None, remarks: Remarks
) -> Iterator[TextTable]:
    for table in tables:
        if table.kind != "open":
            table.size = size
            yield table
            continue
        rows = table.rows
        if not all(row.integers or not row.cells for row in rows):
            _refuse_failed_cells(rows)
            rows = list(labels.without_row_names(_without_thousands(rows), remarks))
        block = TextTable([], note=table.note)
        for at, row in enumerate([*rows, TextRow([], 0)]):
            if row.cells and (not row.worded or cutting.is_packed_among(rows, at)):
                block.rows.append(row)
                continue
            if block.rows:
                block.size = size
                if len(block.rows[-1].cells) == 1:
                    cutting.unpack(block, remarks)
                yield block
                block = TextTable([])
            if row.cells:
                block.captions.append(row)
            block.note = (row.text if row.cells else row.note.strip()) or block.note
        if block.captions:
            yield block


def _refuse_failed_cells(rows: list[TextRow]) -> None:
    """Refuse what always stands for a cell and never for a title.

    That is a spreadsheet's error, or a number such as 1e999 in a row of fields that has no words.
    """
    for row in rows:
        words = list(filter(is_word, row.cells)) if row.worded else []
        if words and len(row.cells) > 1 and all(map(is_scientific, words)):
            raise row.fault(complaint(words[0]))
        for word in words:
            if word.startswith(("#", "Err:")) and re.fullmatch(SHEET_ERROR, word):
                raise row.fault(complaint(word))


def _without_thousands(rows: list[TextRow]) -> list[TextRow]:
    """Drop thousands separators, where one number shows that this is what they are.

    Beside 1,200,000 there is no doubt about 950,000, nor beside 1.200.000 about 950.000.
    """
    joined = {row: "\n".join(row.texts) for row in rows if not row.integers}
    marked = (row for row, text in joined.items() if "," in text or "." in text)
    bare = [row for row in marked if not re.search(r"[^\W\d_]{2}", joined[row])]
    texts = "\n".join(joined[row] for row in bare)
    sure = re.search(r"(?m)^ *+-?[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})++ *+$", texts)
    if not sure:
        return rows
    grouped = re.compile(rf"\s*-?[1-9]\d{{0,2}}(?:[{sure[1]}]\d{{3}})++\s*")

    def respelt(text: str) -> str:
        return text.replace(sure[1], "") if grouped.fullmatch(text) else text

    changed = {row: row.holding(list(map(respelt, row.texts))) for row in bare}
    return [changed.get(row, row) for row in rows]


def merged(blocks: Iterable[TextTable]) -> Iterator[TextTable]:
    """Join the parts of a grid that has gaps in it."""
    held: list[TextTable] = []
    for block in blocks:
        if held and not _continues(held[-1], block):
            yield from _joined(held) if len(held) > 1 else held
            held = []
        if block.kind == "open" and block.rows:
            held.append(block)
        else:
            yield block
    yield from _joined(held) if len(held) > 1 else held


def _continues(last: TextTable, block: TextTable) -> bool:
    if block.kind != "open" or block.captions or not block.rows:
        return False
    (above, width), (below, other) = last.shape, block.shape
    if width != other or width <= max(above, below) or last.rows[0].unit != block.rows[0].unit:
        return False
    return last.stated != last.shape


def _joined(parts: list[TextTable]) -> list[TextTable]:
    """Join parts that make a square, a double-spaced grid, or a band of squares side by side."""
    rows, width = [row for part in parts for row in part.rows], parts[0].shape[1]
    one_line_squares = isqrt(width) ** 2 == width > 4
    if len(rows) == width and abreast.are_bands([part.rows for part in parts]):
        return parts
    whole = len(rows) == width or (len(rows) == len(parts) and not one_line_squares)
    broken = any(len(part.rows) < abreast.LEAST_SIDE for part in parts)
    if whole or (broken and len(abreast.parted(TextTable(rows), {})) > 1):
        parts[0].rows = rows
        return parts[:1]
    return parts


def fault_in(caption: TextRow) -> InputError:
    words = list(filter(is_word, caption.cells))
    telling = (word for word in words if re.search(rf"\d|^(?:{LEFT_OUT})$", word))
    return caption.fault(complaint(next(telling, words[0])))


def check_lost_row(captions: list[TextRow], block: TextTable) -> None:
    """Refuse a caption that has a number, where it makes rows with empty fields up to a square."""
    rows, width = block.shape
    if rows + 1 != width or width < 3 or not any("" in row.cells for row in block.rows):
        return
    for row in captions:
        touching = row.line in (block.rows[0].line - 1, block.rows[-1].line + 1)
        numbered = any(not isinstance(found, str | None) for found in row.cells)
        numbered |= bool(re.fullmatch(r"[+-]?\d[\d.+-]*+", row.text))  # mistyped, as 1..5 is
        if touching and numbered and len(row.cells) == width and not states_sum(row.text):
            raise InputError(f"{fault_in(row)}. If that is a title, start it with #")


def check_captions(block: TextTable, width: int, shape: Shape | None, remarks: Remarks) -> None:
    """Refuse any caption that could be a damaged row of a grid of this shape beside it."""
    for row in sorted(block.captions, key=lambda row: sum(map(is_word, row.cells))):
        filled = [found for found in row.cells if found != ""]
        words, text = list(filter(is_word, filled)), row.text
        cells = len(filled) - len(words)
        spaced = any(re.fullmatch(r"-?\d++(?:\s++-?\d++)++", word) for word in words)
        if spaced or all(re.fullmatch(LEFT_OUT, word) for word in words):
            raise fault_in(row)
        if re.search(r"[\[{]\s*-?\d+[ ,]+-?\d", text) or text.count("[") != text.count("]"):
            raise row.fault(f"cannot read {quoted(text)} as a grid")
        as_wide = width in (len(row.cells), len(filled)) and len(filled) > (width > 1)
        if sum(map(is_date, words)) > 1:
            if as_wide and all(map(is_date, words)):
                raise fault_in(row)
            remarks.setdefault("a row with dates in it is taken for a title", row)
        titled = ":" in text or "=" in text or shape_in(text)
        numeric = as_wide and width > 2 and all(re.search(r"\d", str(found)) for found in filled)
        if not shape or (titled and cells < 2 and not (numeric and shape[0] + 1 == shape[1])):
            continue
        digits = sum(map(str.isdigit, text)) if len(filled) == 1 else 0
        if (digits and width == 1 < shape[0]) or digits >= shape[1] - 1 == shape[0] > 1:
            raise fault_in(row)
        short = shape[0] < shape[1] and block.stated != shape
        mostly = cells > len(words) or (cells == len(words) and not is_word(filled[0]))
        mostly &= not titled or (shape[0] != shape[1] and block.stated != shape)
        completes = short and (as_wide or (shape[0] + 1 == shape[1] and cells == len(words)))
        damaged = completes or (mostly and (as_wide or shape[0] != shape[1]))
        if damaged and not states_sum(text):
            raise InputError(f"{fault_in(row)}. If that is a title, start it with #")
