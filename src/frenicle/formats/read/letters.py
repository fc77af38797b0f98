"""Grids to complete whose cells hold letters, or linear expressions in them such as 3n or n+11."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, islice, product

from frenicle.formats.read import cutting
from frenicle.formats.read.cell_texts import cell, complaint, is_scientific, is_word
from frenicle.formats.read.text_table import TextRow, TextTable
from frenicle.models.errors import quoted
from frenicle.models.grid import Grid, Shape
from frenicle.models.parsing.expressions import Parser, TextError, Token
from frenicle.models.polynomials import Polynomial
from frenicle.models.remarks import log
from frenicle.models.unknowns import Lettered

MAX_TEXT = 20_000
"""A longer file is not searched for letters."""


@lru_cache(maxsize=1024)
def _expression(text: str) -> Polynomial | None:
    """Parse an expression, if the text is one with a letter. A variable is its code point."""

    def letter(name: Token) -> int:
        if len(name.text) > 1 or not name.text.isalpha():
            raise name.fault("an unknown is one letter")
        return ord(name.text)

    try:
        parser = Parser(text.strip().strip("$"), letter)
        value = parser.sum()
    except TextError:
        return None
    whole = parser.peek().kind == "end"
    return value if whole and isinstance(value, Polynomial) and value.degree else None


def is_entry(word: str) -> bool:
    return _expression(word) is not None


def joined(row: TextRow, signs: str = "+-") -> TextRow:
    """Return the row with n + 11 as one cell, where spaces had parted it into three."""
    if row.integers:
        return row
    texts: list[str] = []
    for text in map(str.strip, row.texts):
        joins = texts and text and texts[-1] and (text in signs or texts[-1][-1] in signs)
        texts.append(texts.pop() + text if joins else text)
    return row.holding(texts)


def one_row_a_line(text: str) -> str:
    """Put each row of a one-line grid with letters on its own line, lest it pass for a title."""
    lettered = re.search(r"[^\W\d_]", text) and not re.search(r"[^\W\d_]{2}|[\[{\n]", text.strip())
    return re.sub(r";| / ", "\n", text) if lettered else text


def grid_in(tables: Iterable[TextTable], size: Shape | None) -> Grid | None:
    """Read the one run of rows with letters in its cells, unless they label rows or columns."""
    every = [row for table in tables for row in table.rows if row.cells and not row.dashes]
    # A row of empty fields is a margin or else a row of blanks.
    readings = [[row for row in every if row.text], every]
    if all(row.texts[-1] == "" for row in every):  # a comma ends each line
        readings.append([row.holding(row.texts[:-1]) for row in every])
    for rows, signs, mixed in product(readings, ["", "+", "+-"], [False, True]):
        reading = [joined(row, signs) for row in rows] if signs else rows
        reading = list(map(cutting.mixed, reading)) if mixed else reading
        runs = [list(run) for fits, run in groupby(reading, _holds_entries) if fits]
        if len(runs) == 1 and any(row.worded for row in runs[0]):
            height, width = size or (len(runs[0]),) * 2
            if [len(row.cells) for row in runs[0]] == [width] * height and height > 1:
                return None if _is_labelled(runs[0]) and not size else grid_of(runs[0])
    return None


def _holds_entries(row: TextRow) -> bool:
    return all(map(is_entry, filter(is_word, row.cells)))


def _is_labelled(rows: list[TextRow]) -> bool:
    (corner, *head), body = rows[0].texts, rows[1:]
    if any(is_word(found) for row in body for found in row.cells[1:]):
        return False
    side = [str(row.texts[0]).strip() for row in body]
    counted = side in ([str(k + start) for k in range(len(side))] for start in (0, 1))
    headed = all(re.fullmatch(r"\s*[^\W\d]\s*", str(text)) for text in head)
    if not str(corner).strip():
        return headed or all(map(str.isalpha, side))
    return headed and counted and len(body) > 2


def grid_of(rows: list[TextRow]) -> Lettered:
    texts = [(row, str(text).strip()) for row in rows for text in row.texts]
    found = {
        at: expression
        for at, (_, text) in enumerate(texts)
        if is_word(cell(text)) and not is_scientific(text) and (expression := _expression(text))
    }
    if any(text.startswith("£") for _, text in texts):
        for row, text in texts:
            if re.fullmatch(r"\d+p", text):
                raise row.fault(f"{quoted(text)} is in pence: write every amount in pounds")
    used = {letter for expression in found.values() for letter in expression.variables}
    given = [None if isinstance(value, str) else value for row in rows for value in row.cells]
    for at, (row, text) in enumerate(texts):
        # A lone x is no blank, and 3e+2 no number, where that letter is an unknown.
        if (own := _expression(text)) and at not in found and used.issuperset(own.variables):
            found[at], given[at] = own, None
        elif is_scientific(text) and is_word(cell(text)):
            raise row.fault(complaint(text))
        elif is_scientific(text) and own and found:
            doubt = f"{quoted(text)} is read as a number. If e is an unknown, write * before it"
            log.warning("%s", row.says(doubt))
        elif is_word(cell(text)) and (at not in found or found[at].degree > 1):
            raise row.fault(f"{quoted(text)} is not a number, a blank or linear, as 2n+1 is")
    values = iter(given)
    grid = Grid.from_rows([list(islice(values, len(row.cells))) for row in rows])
    entries = tuple((at, found[at], texts[at][1]) for at in sorted(found))
    return Lettered(grid.numbers, grid.given, grid.figure, cutting.notation(rows), entries)
