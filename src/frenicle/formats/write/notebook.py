"""Results as HTML, by which they draw themselves in a notebook. All text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from frenicle.formats.write import figure_text
from frenicle.models.grid import Grid

MAX_DRAWN = 32
MAX_ROWS = 60

CLUE, FAULT = "background:#1f5fa833;font-weight:bold", "background:#c0272d44"
_BOX = "border:1px solid #888;min-width:2em;height:2em;text-align:center"

Marks = dict[tuple[int, int], str]
"""A style for some cells, by row and column from 1."""


def figure(grid: Grid, caption: str = "", marks: Marks | None = None) -> str:
    """Draw a grid or figure as an HTML table. Of a large grid, only the top left is drawn."""
    is_grid, spelt, notes = grid.figure.is_grid, grid.notation.spelt, [caption]
    box = _BOX if is_grid else f"{_BOX};border-radius:50%"
    texts = {grid.figure.position(cell): escape(text) for cell, text in grid.texts.items()}
    if is_grid and max(grid.shape) > MAX_DRAWN:
        notes.append(f"the top left corner of {grid.figure}")
        grid = Grid(grid.numbers[:MAX_DRAWN, :MAX_DRAWN], grid.given[:MAX_DRAWN, :MAX_DRAWN])

    def drawn(place: tuple[int, int], text: str) -> str:
        style = ";".join(filter(None, [box, (marks or {}).get(place)]))
        return f'<td style="{style}">{text}</td>'

    rows = [
        [
            drawn((r, c), texts.get((r, c), "") if value is None else spelt(value))
            for c, value in enumerate(row, 1)
        ]
        for r, row in enumerate(grid.tolist(), 1)
    ]
    table = figure_text.as_table(grid.figure, [cell for row in rows for cell in row])
    rows = [[str(cell) or "<td></td>" for cell in row] for row in table]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return _table(body, ", ".join(filter(None, notes)), "collapse" if is_grid else "separate")


def table(columns: Sequence[str], rows: Sequence[Sequence[object]], caption: str) -> str:
    def line(tag: str, entries: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(entry))}</{tag}>' for entry in entries)}</tr>"

    if len(rows) > MAX_ROWS:
        rows = [*rows[: MAX_ROWS // 2], ["…"] * len(columns), *rows[-MAX_ROWS // 2 :]]
    return _table(line("th", columns) + "".join(line("td", row) for row in rows), caption)


def _table(body: str, caption: str, borders: str = "collapse") -> str:
    return (
        f'<table style="border-collapse:{borders}">'
        f'<caption style="caption-side:bottom">{escape(caption)}</caption>{body}</table>'
    )


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def numbered(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return items and f"<ol>{items}</ol>"


def folded(summary: str, html: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>"
