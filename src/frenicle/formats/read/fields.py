"""Cutting one line into the texts of its cells.

A line is cut at the first of these that it has: bars, tabs, semicolons, commas, colons, spaces.
"""

import csv
import re
from itertools import chain

from frenicle.formats.read.cell_texts import GROUPED, PACKED, are_cells, cell, is_word

_AND = r",? ++(?:and|und|et|en|och|og|[yeiи&]) ++(?=[^\s,]++ *+$)"


def cut(line: str) -> list[str]:
    if "\t" in line and not re.search("[,;] *\t", line):
        texts = _fields(line, "\t")
        if sum(map(bool, texts)) == 1 and not are_cells(texts):
            return cut(line.replace("\t", " "))
        return _loosened(texts)
    if ";" in line:
        return _fields(line, ";")
    if "," in line:
        return _at_commas(line) if " " in line else _fields(line, ",")
    if " and " in line and re.fullmatch(r"(?: *+[-\d/._?]++){2,}+ and [-\d/._?]++ *+", line):
        return line.replace(" and ", " ").split()
    if line.count(":") > 1 and all(line.split(":")):
        return _fields(line, ":")
    return _fields(line.strip(), " ") if '"' in line else [text for text in line.split(" ") if text]


def barred(line: str, opened: bool, closed: bool) -> list[str]:
    """Cut a line at its bars. One that has `opened` or `closed` the line starts no cell."""
    line = line.strip().removeprefix("|" if opened else "").removesuffix("|" if closed else "")
    return cut(line) if "|" not in line and not are_cells([line]) else _loosened(line.split("|"))


def rows_in(line: str, alone: bool) -> list[list[str]] | None:
    """Cut a line that has / ; or , between its rows. If it is `alone`, no other has cells."""
    line = line.strip()
    if line.count("/") > 1 and re.fullmatch(rf"(?:{PACKED}|/)++", line):
        rows = list(map(list, line.split("/")))
        return rows if alone or len(rows) == len(rows[0]) else None
    if " / " in line or (alone and line.count("/") > 1):
        rows = list(map(cut, line.split("/")))
        if all(len(row) == len(rows) and are_cells(row) for row in rows):
            return rows
    if ";" in line:
        rows = [cut(part.strip()) for part in line.removesuffix(";").split(";")]
        # On one of several lines, 1,5;2,5 is two decimals, and 1 000;2 000 two large numbers.
        pairs = all(len(row) <= 2 for row in rows) and len(rows) > 1 and not alone
        pairs |= not alone and bool(re.fullmatch(r"(?:-?[1-9]\d?(?: \d{3})++;? *+)++", line))
        words = [is_word(cell(text)) for text in chain.from_iterable(rows)]
        if not pairs and max(map(len, rows)) > 1 and 2 * sum(words) < len(words):
            return rows
    elif alone and line.count(", ") > 1:
        rows = [part.split() for part in line.split(", ")]
        if all(len(row) == len(rows) and are_cells(row) for row in rows):
            return rows
    return None


def _at_commas(line: str) -> list[str]:
    """Cut a line at its commas, or at its spaces if the commas stand inside numbers."""
    spaced = line.split()
    if "/" not in line and ", " not in line and " ," not in line and len(spaced) > 1:
        spaced[-1] = spaced[-1].removesuffix(",")
        if all(map(_is_number, spaced)):
            return spaced
    listed = line.strip().split(", ")
    if len(listed) > 1 and all(re.fullmatch(GROUPED, text) or text.isdigit() for text in listed):
        return listed if any(text.count(",") > 1 for text in listed) else _fields(line, ",")
    return _fields(re.sub(_AND, ", ", line), ",")


def _is_number(text: str) -> bool:
    return not is_word(cell(text)) or bool(re.fullmatch(GROUPED, text))


def _loosened(texts: list[str]) -> list[str]:
    """Cut fields again at spaces, where bars or tabs part groups of cells, as in 8 1 6 | 15."""
    if are_cells(texts) or any(re.fullmatch(GROUPED, text.strip()) for text in texts):
        return texts
    lengths = {len(text.split()) for text in texts}
    if 0 in lengths and (len(lengths) > 2 or max(lengths) < 3):
        return texts  # an empty field is a blank, unless it only stands between whole rows
    loose = " ".join(texts).split()
    return loose if are_cells(loose) else texts


def _fields(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
