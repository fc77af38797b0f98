"""What the library has drawn and worded, as the plain data that the page shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import BinaryIO

from lxml import etree

from frenicle.formats.write.controls import printable
from frenicle.pictures import svg
from frenicle.pictures.marks import MarkedGrid
from frenicle.reports.output import Output

CELL_PIXELS = 64


@dataclass
class Kept(Output):
    """Keeps what a report writes, which would otherwise go to a file or standard output."""

    path: str | None = None
    file: BytesIO = field(default_factory=BytesIO)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        yield self.file

    @property
    def text(self) -> str:
        return self.file.getvalue().decode().rstrip("\n")


def picture(board: MarkedGrid) -> dict[str, str]:
    return {"svg": svg.draw(board, CELL_PIXELS), "caption": board.title}


def parts_of(html: str) -> list[dict[str, str]]:
    """List the pictures and paragraphs in a result's HTML, whose inline styles the page forbids."""
    parts = []
    for part in etree.fromstring(f"<div>{printable(html)}</div>", etree.XMLParser(recover=True)):
        if part.tag == "figure":
            drawn = etree.tostring(part[0], encoding="unicode")
            parts.append({"svg": drawn, "caption": part.findtext("figcaption") or ""})
        elif part.tag == "p":
            parts.append({"text": part.text or ""})
    return parts
