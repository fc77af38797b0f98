"""Results as HTML, by which they draw themselves in a notebook. All text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

MAX_ROWS = 60


def table(columns: Sequence[str], rows: Sequence[Sequence[object]], caption: str) -> str:
    def line(tag: str, entries: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(entry))}</{tag}>' for entry in entries)}</tr>"

    if len(rows) > MAX_ROWS:
        rows = [*rows[: MAX_ROWS // 2], ["…"] * len(columns), *rows[-MAX_ROWS // 2 :]]
    return _table(line("th", columns) + "".join(line("td", row) for row in rows), caption)


def _table(body: str, caption: str) -> str:
    return (
        '<table style="border-collapse:collapse">'
        f'<caption style="caption-side:bottom">{escape(caption)}</caption>{body}</table>'
    )


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def numbered(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return items and f"<ol>{items}</ol>"


def folded(summary: str, html: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>"
