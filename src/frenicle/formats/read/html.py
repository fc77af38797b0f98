"""Recognises the tables in HTML. Those that are mostly words are passed over, if another is not."""

import re
from collections.abc import Iterator
from itertools import product

from lxml import html
from lxml.etree import LxmlError

from frenicle.formats.read import latex, sheet_rows
from frenicle.formats.read.cell_texts import is_word, plain
from frenicle.formats.read.text_table import TextTable
from frenicle.models.errors import InputError
from frenicle.models.remarks import log

_UNSEEN = (
    ".//style | .//script | .//ref | .//*[@hidden] | .//sup[contains(@class, 'reference')]"
    " | .//td//s | .//td//del | .//td//strike | .//annotation"
    " | .//sup[starts-with(., '[') or . = '*' or . = '†' or . = '‡']"
    " | .//td//*[contains(@class, 'sr-only') or contains(@class, 'sortkey')"
    " or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(translate(@style, ' ', ''), 'visibility:hidden')]"
)

_NO_DIGITS = ("sup", "msup", "msub", "msubsup", "msqrt", "mroot", "mover", "munder", "mtable")
"""What these hold must not run on into a plain number."""


def tables(text: str) -> Iterator[TextTable]:
    if re.search(r"<instance[^<>]*XCSP", text):
        raise InputError("this is an XCSP3 constraint model, not a grid: write out its clues")
    if not re.search("(?i)<table", text):
        text = f"<table>{text}</table>"
    try:
        parser = html.HTMLParser(encoding="utf-8", remove_comments=True)
        page = html.document_fromstring(text.encode(errors="replace"), parser)
    except LxmlError as error:
        raise InputError(f"this is not HTML: {error}") from None
    for unseen in page.xpath(_UNSEEN):
        unseen.drop_tree()
    found = [_table(table, n) for n, table in enumerate(page.xpath("//table[not(.//table)]"), 1)]
    grids = [table for table in found if _is_mostly_cells(table)]
    if grids and len(grids) < len(found):
        log.warning("tables that are mostly words were passed over: %d", len(found) - len(grids))
    return iter(grids or found)


def _is_mostly_cells(table: TextTable) -> bool:
    cells = [found for row in table.rows for found in row.cells]
    words = sum(map(is_word, cells))
    return 2 * words < len(cells) and (not words or words + cells.count(None) < len(cells))


def _table(table: html.HtmlElement, number: int) -> TextTable:
    unit, lines = f"table {number}, row", table.xpath(".//tr[td or th]")
    texts: dict[tuple[int, int], str] = {}
    merges, widths = [], []
    for r, line in enumerate(lines, 1):
        c = 1
        for field in line.iterchildren("td", "th"):
            while (r, c) in texts:
                c += 1
            down = range(r, min(r + _span(field, "rowspan"), len(lines) + 1))
            across = range(c, c + _span(field, "colspan"))
            if len(texts) + len(down) * len(across) > sheet_rows.MAX_SHEET_CELLS:
                raise sheet_rows.too_large()
            texts |= dict.fromkeys(product(down, across), "") | {(r, c): _text(field)}
            merges += [(down, across)] if len(down) * len(across) > 1 else []
        while (r, c) in texts:
            c += 1
        widths.append(c - 1)
    rows = sheet_rows.rows_of(texts, merges, "ruled", unit) if texts else []
    for row in rows:
        if not row.worded and (width := widths[row.line - 1]) < max(widths):
            raise row.fault(f"it has {width} cells, but another row has {max(widths)}")
    if rows and not lines[0].xpath("td"):
        rows[0].kind = "header"
    return TextTable(rows, note=table.xpath("string(caption)"))


def _span(field: html.HtmlElement, name: str) -> int:
    found = re.match(r" *([1-9][0-9]{0,3})", field.get(name, ""))
    return int(found[1]) if found else 1


def _text(field: html.HtmlElement) -> str:
    """Read what a cell shows. A raised number is a numerator or a power, never a further digit."""
    for inner in field.iterdescendants():
        if inner.tag == "input":
            inner.text = inner.get("value")
        elif inner.tag in ("br", "p", "div", "sub") or "num" in inner.get("class", "").split():
            inner.text = f" {inner.text or ''}"
        elif inner.tag == "mfrac" and len(inner) == 2:
            inner.text, inner[0].tail = " ", "/"
        elif inner.tag in _NO_DIGITS:
            inner.text = f" ^{inner.text or ''}"
    text = " ".join(plain(field.text_content()).split())
    if "/" in text:
        text = re.sub(r"(?<!\d)\^?(\d++) ?/ ?(?=\d)", r"\1/", text)
    return latex.ungrouped(latex.without_markup(text))
