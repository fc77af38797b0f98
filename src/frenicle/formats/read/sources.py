"""From a file or a text to the recogniser of its format.

`expected` is the shape of every grid, or the figure that is sought. With `lettered`, cells may hold
unknowns.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import TypeAlias

from frenicle.formats.read import letters, wrapping
from frenicle.formats.read.cell_texts import are_cells, plain
from frenicle.formats.read.cutting import ADVICE
from frenicle.formats.read.figure_rows import Sought, families_fitting, figures_in
from frenicle.formats.read.prose import REACH, Statements, statements_in, without_totals
from frenicle.formats.read.table_grids import grids_in
from frenicle.formats.read.text_table import Remarks, TextTable, shape_in
from frenicle.models.errors import InputError, as_file_name, quoted
from frenicle.models.grid import Grid, Shape, Size, as_shape
from frenicle.models.remarks import log
from frenicle.models.unknowns import Lettered

MAX_BYTES = 256 << 20
MAX_LINES = 10_000_000

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_RECOGNISERS = [
    # The module, a character that the text must hold, and a pattern that it must hold.
    ("objects", "{", r'\A(?:\s*+(?:#|//|```).*+)*+\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:'),
    ("wikitext", "{", r"(?m)^[ :]*+\{\|"),
    ("html", "<", r"(?i)<(?:t[dh]|instance)[\s>]"),
    ("latex", "\\", r"\\begin\{|\A(?=[^&]*+&)(?s:.*?)\\\\"),
]


Expected: TypeAlias = Size | Sought | None
Reading: TypeAlias = tuple[list[Grid], list[str]]
"""Grids, and a warning for each choice that was made to find them."""


@dataclass(frozen=True)
class Source:
    """A text, or the tables of a workbook. It is held, since standard input is read only once."""

    content: str | list[TextTable]
    name: str | None = None
    """The name of its file, if it came from one."""

    @classmethod
    def of_text(cls, text: str) -> "Source":
        _within_limit(len(text), MAX_BYTES)
        text = plain(text)
        if text.count("\n") > MAX_LINES:
            raise InputError(f"there are more than {MAX_LINES:,} lines")
        if not text or text.isspace():
            raise InputError("no grid was found: it is empty")
        return cls(wrapping.unquoted(text))

    @classmethod
    def of_file(cls, path: str | os.PathLike[str]) -> "Source":
        """Read a file, or standard input if the path is "-"."""
        with _naming(name := name_of(path)):
            data = _bytes(path, MAX_BYTES)
            if data.startswith(b"PK\3\4"):
                return cls(list(_recognised("xlsx", data)), name)
            return cls(cls.of_text(decoded(data)).content, name)

    def statements(self) -> Statements:
        """Find what the words round the grids say of their problem."""
        if isinstance(self.content, str):
            return statements_in(self.content)
        rows = [row for table in self.content for row in table.rows if row.worded]
        lines = {row.line: row.text for row in reversed(rows) if row.line <= REACH}
        last = max(lines, default=0)
        return statements_in("\n".join(lines.get(line, "") for line in range(1, last + 1)))

    def grids(self, expected: Expected = None, lettered: bool = False) -> list[Grid]:
        """Return every grid in it, at least one. Each choice between readings is logged, once."""
        sought = expected if isinstance(expected, Sought | None) else as_shape(expected)
        with _naming(self.name):
            if isinstance(self.content, str):
                found, warnings = _within_any_margin(self.content, sought, lettered)
            else:
                found, warnings = _in_tables(self.content, sought, lettered)
        for warning in warnings:
            log.warning("%s", warning)
        return found

    def grid(self, expected: Expected = None, lettered: bool = False) -> Grid:
        """Return the one grid in it."""
        return _only(self.grids(expected, lettered), self.name or "the text")


def read_grids(
    path: str | os.PathLike[str], expected: Expected = None, lettered: bool = False
) -> list[Grid]:
    """Return every grid in a file, at least one. "-" is standard input."""
    return Source.of_file(path).grids(expected, lettered)


def read_grid(
    path: str | os.PathLike[str], expected: Expected = None, lettered: bool = False
) -> Grid:
    """Return the one grid in a file. "-" is standard input."""
    return Source.of_file(path).grid(expected, lettered)


def parse_grids(text: str, expected: Expected = None, lettered: bool = False) -> list[Grid]:
    """Return every grid in the text, at least one."""
    return Source.of_text(text).grids(expected, lettered)


def parse_grid(text: str, expected: Expected = None, lettered: bool = False) -> Grid:
    """Return the one grid in the text."""
    return Source.of_text(text).grid(expected, lettered)


def text_of(path: str | os.PathLike[str], most: int) -> str:
    return decoded(_bytes(path, most))


@contextmanager
def _naming(name: str | None) -> Iterator[None]:
    """Put the file's name before the message of any fault in it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}" if name else str(error)) from None


def _within_any_margin(text: str, sought: Shape | Sought | None, lettered: bool) -> Reading:
    """Read the text. A mark that starts every row is a margin, if only so there are squares."""
    text = wrapping.yaml_rows(without_totals(text))
    mark = wrapping.margin_of(text)
    if mark is None:
        return _in_text(text, sought, lettered)
    try:
        inner = _in_text(wrapping.without_margin(text, mark), sought, lettered)
    except InputError:
        return _in_text(text, sought, lettered)
    if not sought and not _are_squares(inner[0]):
        return _in_text(text, sought, lettered)
    with suppress(InputError):
        whole = _in_text(text, sought, lettered)
        if sought or _are_squares(whole[0]) or shape_in(text) == whole[0][0].shape:
            return whole
    warning = f"the {quoted(mark)} that starts every row is taken for a margin"
    return inner[0], [f"{warning}. {ADVICE}" if are_cells([mark]) else warning, *inner[1]]


def _are_squares(grids: list[Grid]) -> bool:
    return all(grid.shape[0] == grid.shape[1] > 2 for grid in grids)


def _in_text(text: str, sought: Shape | Sought | None, lettered: bool) -> Reading:
    if isinstance(sought, Sought):
        text = re.sub(r"(?m)^[ /\\]++$", "", text)  # strokes that draw the figure
    names = (name for name, mark, sign in _RECOGNISERS if mark in text and re.search(sign, text))
    name, short = next(names, "text_lines"), len(text) <= letters.MAX_TEXT
    if lettered and short and (apart := letters.one_row_a_line(text)) != text:
        with suppress(InputError):
            if isinstance((found := _in_text(apart, sought, True))[0][0], Lettered):
                return found
    try:
        return _in_tables(_recognised(name, text), sought, lettered and short)
    except InputError as error:
        if short and not sought and (families := families_fitting(_recognised(name, text))):
            hint = f"If this is a {families[0]}, add --family {' or --family '.join(families)}"
            raise InputError(f"{error}. {hint}") from None
        raise


def _in_tables(
    tables: Iterable[TextTable], sought: Shape | Sought | None, lettered: bool
) -> Reading:
    if isinstance(sought, Sought):
        return figures_in(tables, sought, lettered), []
    if lettered and (grid := letters.grid_in(tables := list(tables), sought)):
        return [grid], []
    remarks: Remarks = {}
    return grids_in(tables, sought, remarks), [row.says(remark) for remark, row in remarks.items()]


def _recognised(name: str, source: str | bytes) -> Iterable[TextTable]:
    """Read tables with the recogniser of this name. Only it and its library are imported."""
    tables: Iterable[TextTable] = import_module(f"{__package__}.{name}").tables(source)
    return tables


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def _within_limit(length: int, most: int) -> None:
    if length > most:
        raise InputError(f"it is larger than the limit of {most >> 20} MB")


def _bytes(path: str | os.PathLike[str], most: int) -> bytes:
    as_file_name(path)
    if path == "-" and sys.stdin is None:
        raise InputError("it is closed")
    try:
        _within_limit(0 if path == "-" else os.path.getsize(path), most)
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data: bytes = file.read(most + 1)
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None
    _within_limit(len(data), most)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old .xls workbook, or has a password: save it as .xlsx or CSV")
    return data


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A grid is mostly signs and digits, which the usual threshold would reject as noise.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # Few bytes are UTF-8 by chance, while almost any spell something in UTF-16 with no mark.
    for match in sorted(matches, key=lambda m: (m.encoding != "utf_8", "_16_" in m.encoding)):
        if "\0" not in (text := str(match)):
            return text
    raise InputError("this is not text or an .xlsx workbook")


def _only(grids: list[Grid], source: str) -> Grid:
    """Insist on one grid. A puzzle that is followed by its solution counts as one."""
    first, last = grids[0], grids[-1]
    solved = not first.full and last.full and first.shape == last.shape
    if len(grids) > 1 + (solved and last.keeping(first.given) == first):
        shapes = ", ".join(
            str(grid.figure) if grid.figure.is_grid else grid.figure.noun for grid in grids[:3]
        )
        more = ", ..." if len(grids) > 3 else ""
        raise InputError(f"{source} holds {len(grids):,} grids ({shapes}{more}), and one is wanted")
    return first
