"""Turning drawn pages, whose unit is the point, into SVG, PNG or PDF. Typst makes the last two."""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from frenicle.models.remarks import log
from frenicle.pictures.markup import FAINT, FONTS, Picture, element, line

if TYPE_CHECKING:
    from typst import Fonts

MAX_PIXELS = 8000
MAX_NAMED_LETTERS = 10

# What is drawn reaches Typst as data, so no text of a user's can be taken for its code.
_PAGES = b"""
#set document(date: none)
#for (drawing, width, height) in json(bytes(sys.inputs.pages)) {
  page(width: width * 1pt, height: height * 1pt, margin: 0pt,
       place(image(bytes(drawing), format: "svg", width: 100%, height: 100%)))
}
"""
_LETTERS = b"""
#set document(date: datetime(year: 2000, month: 1, day: 1))
#text(font: sys.inputs.font, sys.inputs.letters)
"""


def on_paper(page: Picture) -> Picture:
    """Give a picture a white ground, so that it can be read in a dark window."""
    ground = element("rect", width=page.width, height=page.height, fill="white")
    return page._replace(body=ground + page.body)


def joined(pages: Sequence[Picture], gap: float = 0) -> Picture:
    """Put pages one under another. With no gap, a dashed line parts them."""
    parts, top, width = [], 0.0, max(page.width for page in pages)
    for page in pages:
        parts.append(page.at(0, top))
        if top and not gap:
            parts.append(line(top * 1j, width + top * 1j, FAINT, 0.8, stroke_dasharray=4))
        top += page.height + gap
    return Picture("".join(parts), width, top - gap)


def printed(pages: Sequence[Picture], format: str) -> bytes:
    """Make a file. Only a PDF has several pages. The same pages always give the same bytes."""
    if format == "svg":
        return f'<?xml version="1.0" encoding="utf-8"?>\n{pages[0].document("pt")}\n'.encode()
    import typst

    _warn_of_missing_letters(pages)
    data = {"pages": json.dumps([(page.document(), page.width, page.height) for page in pages])}
    compiler = typst.Compiler(_PAGES, font_paths=_fonts(), sys_inputs=data)
    if format == "pdf":
        made = compiler.compile(format="pdf")
    else:
        ppi = min(150, 72 * MAX_PIXELS / max(pages[0].width, pages[0].height))
        made = compiler.compile(format="png", ppi=ppi)
    assert isinstance(made, bytes)
    return made


@cache
def _fonts() -> "Fonts":
    """Find the installed fonts. Typst's own are added only if no usual font is installed.

    One of them is for mathematics. It has Hindi letters but cannot join them, and so it would
    misspell a title with no warning.
    """
    import typst

    installed = typst.Fonts(include_embedded_fonts=False)
    return installed if set(FONTS.split(", ")) & set(installed.families()) else typst.Fonts()


def _warn_of_missing_letters(pages: Sequence[Picture]) -> None:
    import typst

    def can_be_set(letters: str) -> bool:
        """Ask for an archival PDF, which Typst refuses if it would show a box."""
        data = {"letters": letters, "font": _fonts().families()[0]}  # no font would leave no box
        compiler = typst.Compiler(_LETTERS, font_paths=_fonts(), sys_inputs=data)
        try:
            compiler.compile(format="pdf", pdf_standards="a-2b")
        except typst.TypstError:
            return False
        return True

    found = {letter for page in pages for letter in re.findall(r"[^ -~−×÷·]", page.body)}
    letters = sorted(filter(str.isprintable, found))
    if letters and not can_be_set("".join(letters)):
        missing = (letter for letter in letters if not can_be_set(letter))
        warn_of_boxes(list(islice(missing, MAX_NAMED_LETTERS)))


def warn_of_boxes(missing: Sequence[str]) -> None:
    if missing:
        log.warning(
            "no installed font has %s, so the picture shows boxes. Install one, or write an SVG.",
            " ".join(missing[:MAX_NAMED_LETTERS]),
        )
