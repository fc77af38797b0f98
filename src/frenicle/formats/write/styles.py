"""Grids as text, CSV, JSON, Markdown and LaTeX.

A format is a `Style`: the fixed text around the cells. A whole stack of grids is written at once,
by copying the cells' digits into repeats of one template and dropping the unused bytes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from frenicle.formats.write import figure_text
from frenicle.models.figures.drawing import Drawing
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import Grid, Shape
from frenicle.models.notation import Notation
from frenicle.models.numbers import Array, Number

CHUNK = 1 << 18
"""Cells that are rendered in one go."""

_SUM = "\1"
_SHRINK = (
    # Without the package graphicx, which defines \resizebox, the smallest type has to do.
    r"{\providecommand{\resizebox}[3]{\tiny\setlength{\tabcolsep}{0.3pt}#3}%"
    "\n"
    r"\noindent\resizebox{\linewidth}{!}{%"
    "\n"
)


@dataclass(frozen=True)
class Style:
    head: str
    cell_gap: str
    row_gap: str
    tail: str
    aligned: bool = False
    gap: str = "\n"
    """What stands between two grids."""


def spell(
    value: Number | None, format: str, blank: str = ".", notation: Notation = Notation.FRACTIONS
) -> str:
    """Write one cell's value as the format needs it."""
    if value is None:
        return "null" if format == "json" else blank
    if isinstance(value, Fraction) and value.denominator > 1:
        text = notation.spelt(value)
        if format == "latex":
            return "$" + re.sub(r" ?(\d+)/(\d+)", r"\\frac{\1}{\2}", text) + "$"
        if format == "csv" and "/" in text:
            # A spreadsheet opens 1/2 as a date, but 0 1/2 as a number, or at worst as text.
            units, top = divmod(abs(value.numerator), value.denominator)
            return f"{'-' if value < 0 else ''}{units} {top}/{value.denominator}"
        return f'"{value}"' if format == "json" else text
    return f"${value}$" if format == "latex" and value < 0 else str(value)


def blank_mark(grid: Grid, format: str) -> str:
    """Choose a blank's mark. A table has none, unless a line of blanks would pass for a margin."""
    if format in ("markdown", "latex"):
        return ""
    framed = grid.given.any(axis=0).all() and grid.given.any(axis=1).all()
    return "" if format != "text" and framed else "."


def is_mistakable(grid: Grid, format: str) -> bool:
    """Whether the grid would be read back as something else, unless its shape is stated."""
    rows, columns = grid.shape
    if columns == 1 and format in ("text", "csv"):
        return rows > 1 or len(str(grid.numbers[0, 0])) == 9 or grid.numbers.dtype == object
    if rows != columns and grid.numbers.dtype == object and format == "text":
        return True  # 5 1/2 could be one cell
    from frenicle.formats.read.cutting import is_plain  # a count loads no reader

    return (format == "markdown" and rows == columns - 1) or not is_plain(grid)


def style(
    format: str, shape: Shape, summed: bool = False, shaped: bool = False, sum_noun: str = "sum"
) -> Style:
    """Say how one grid is laid out, under a note of its sum or its shape if those are asked for."""
    rows, columns = shape
    notes = [f"{rows}x{columns}"] if shaped else []
    if summed:
        notes.append(f"{sum_noun}: {_SUM}" if format == "markdown" else f"{sum_noun} {_SUM}")
    frame = {"markdown": "{}\n\n", "latex": "% {}\n"}.get(format, "# {}\n")
    note = frame.format(", ".join(notes)) if notes else ""
    if format == "json":
        tail = f']], "sum": {_SUM if summed else "null"}}}\n'
        return Style('{"grid": [[', ", ", "], [", tail, gap="")
    if format == "markdown":
        head = note + "|  " * columns + "|\n" + "|--:" * columns + "|\n| "
        return Style(head, " | ", " |\n| ", " |\n", aligned=True)
    if format == "latex":
        head = note + f"\\begin{{tabular}}{{|*{{{columns}}}{{c|}}}}\n\\hline\n"
        end = " \\\\ \\hline\n"
        return Style(head, " & ", end, end + "\\end{tabular}\n", aligned=True)
    separator = "," if format == "csv" else " "
    return Style(note, separator, "\n", "\n", aligned=format != "csv")


def record_style(summed: bool) -> Style:
    """Return the CSV layout that has one grid a line."""
    return Style(f"{_SUM}," if summed else "", ",", ",", "\n", gap="")


def figure_of(stack: Array, like: Grid) -> Figure:
    """Return the figure of a stack in a stream that began `like` this. Grids may change shape."""
    return Rectangle((stack.shape[1], stack.shape[2])) if like.figure.is_grid else like.figure


def record_header(figure: Figure, summed: bool) -> list[str]:
    places = map(figure.position, range(figure.cells))
    cells = [f"r{row}c{column}" for row, column in places]
    return ["sum", *cells] if summed else cells


def cells_of(grid: Grid) -> Array:
    """Return the grid as a stack of one, with None for a blank."""
    return (
        grid.numbers
        if grid.full
        else np.where(grid.given, grid.numbers.astype(object), np.array(None))
    )[None]


def grid_chunks(grid: Grid, format: str, layout: Style | None = None) -> Iterator[bytes]:
    notation = grid.notation
    if isinstance(grid.figure, Drawing):
        blank = "?" if format == "latex" else "."
        words = [spell(value, format, blank, notation) for value in cells_of(grid).flat]
        return iter([figure_text.written(grid.figure, words, format).encode()])
    layout = layout or style(format, grid.shape, shaped=is_mistakable(grid, format))
    return render(cells_of(grid), None, format, layout, blank_mark(grid, format), notation)


def grid_text(grid: Grid) -> str:
    """Write one grid in aligned columns, with a dot for a blank and no final line end."""
    return b"".join(grid_chunks(grid, "text", style("text", grid.shape))).decode()[:-1]


def render(
    stack: Array,
    sums: Array | None,
    format: str,
    layout: Style,
    blank: str = ".",
    notation: Notation = Notation.FRACTIONS,
) -> Iterator[bytes]:
    """Write the grids of a stack, with `layout.gap` between them, a bounded piece at a time."""
    count, rows, columns = stack.shape
    if stack.dtype == object:
        stack = _words(stack, format, blank, notation)
        if notation is Notation.MIXED and layout.cell_gap == " ":
            layout = replace(layout, cell_gap=" | ")  # or 4 1/2 could be two cells
        width = stack.itemsize
    else:
        width = max(len(spell(int(end), format)) for end in (stack.min(), stack.max()))
    if format == "latex":
        layout = _fitted(layout, stack)
    totals = (
        None
        if sums is None
        else _words(sums, format if format in ("json", "csv") else "text", notation=notation)
    )
    step, band = max(1, CHUNK // (rows * columns)), max(1, CHUNK // columns)
    for at in range(0, count, step):
        for top in range(0, rows, band):
            more = top + band < rows
            part = replace(
                layout,
                head="" if top else layout.head,
                tail=layout.row_gap if more else layout.tail + layout.gap,
            )
            words = _words(stack[at : at + step, top : top + band], format)
            if layout.aligned:
                words = _padded(words, width)
            text = _filled(part, words, None if totals is None else totals[at : at + step])
            yield text if more or at + step < count else text[: len(text) - len(layout.gap)]


def _fitted(layout: Style, stack: Array) -> Style:
    """Shrink a LaTeX table that is wider than an article's first line, of 330 points."""
    if stack.dtype.kind == "S":
        spelt = (word.decode() for word in np.unique(stack))
        digits = max(
            len(part) + (2 if "-" in w else 0) for w in spelt for part in re.findall(r"\d*", w)
        )
    else:
        digits = max(len(str(end)) + bool(end < 0) for end in (stack.min(), stack.max()))
    if stack.shape[2] * (5 * digits + 12.4) <= 330:
        return layout
    head = layout.head.replace("\\begin", _SHRINK + "\\begin")
    return replace(layout, head=head, tail=layout.tail.removesuffix("\n") + "}}\n")


def _words(
    numbers: Array, format: str, blank: str = ".", notation: Notation = Notation.FRACTIONS
) -> Array:
    """Spell each number as bytes of one width. Zero bytes, before or after, are padding."""
    if numbers.dtype.kind == "S":
        return numbers
    if numbers.dtype != object:
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < min(numbers.size, 4096):
            table = np.array([spell(n, format) for n in range(low, high + 1)], dtype="S")
            return table.take(np.subtract(numbers, low, dtype=np.intp))
        if low >= 0:
            return _digits(numbers, high)
    spelt = [spell(number, format, blank, notation) for number in numbers.ravel().tolist()]
    return np.array(spelt, dtype="S").reshape(numbers.shape)


def _digits(numbers: Array, largest: int) -> Array:
    width = len(str(largest))
    left: Array = numbers.astype(np.uint32 if largest < 2**32 else np.uint64)
    digits = np.empty((*numbers.shape, width), dtype=np.uint8)
    for place in range(width):
        higher = left // 10
        digit = (left - higher * 10).astype(np.uint8) + 48
        digits[..., -1 - place] = digit * (left > 0) if place else digit
        left = higher
    return digits.view(f"S{width}")[..., 0]


def _padded(words: Array, width: int) -> Array:
    """Return the words with spaces on their left."""
    data = np.ascontiguousarray(words)[..., None].view(np.uint8)
    if not data[..., -1].all():
        return np.strings.rjust(words, width)
    padded = np.full((*words.shape, width), 32, dtype=np.uint8)
    np.maximum(data, 32, out=padded[..., width - words.itemsize :])
    return padded.view(f"S{width}")[..., 0]


def _filled(layout: Style, words: Array, totals: Array | None) -> bytes:
    count, rows, columns = words.shape
    room = 0 if totals is None else totals.itemsize
    head, tail = (end.replace(_SUM, _SUM * room) for end in (layout.head, layout.tail))
    row = layout.cell_gap.join(["\0" * words.itemsize] * columns)
    template = (head + layout.row_gap.join([row] * rows) + tail).encode()
    text = bytearray(template) * count
    strides = len(template), len(row + layout.row_gap), words.itemsize + len(layout.cell_gap)
    np.ndarray(words.shape, words.dtype, text, len(head), strides)[...] = words
    if totals is not None and (at := template.find(_SUM.encode())) >= 0:
        np.ndarray(count, totals.dtype, text, at, strides[:1])[...] = totals
    return bytes(text.translate(None, b"\0") if 0 in text else text)
