"""Figures and saving them. matplotlib's global state, and so a notebook's, is left alone."""

import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from frenicle.pictures.fonts import supply_fonts

INK, FAINT, BLUE, RED = "#1c2430", "#9aa3b0", "#1f5fa8", "#c0272d"
CLASH = "#f6b9b6"
TINTS = ("#d6e6f7", "#fde6c4", "#d9efd6", "#ecdcf2")

MAX_PIXELS = 8000
LEADING = 1.35
"""From one line of text to the next, over its size."""

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a title is a dollar sign
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "frenicle",
    "pdf.fonttype": 42,
}

_users_fonts: ContextVar[list[str]] = ContextVar("users_fonts")
_JOINERS = "\u200c\u200d"
"""These are invisible, but they change the shapes of letters in Hindi and Persian."""


@contextmanager
def styled() -> Iterator[None]:
    """Draw in frenicle's own style, and keep the user's fonts for letters that its font lacks."""
    own = matplotlib.rcParams
    _users_fonts.set([*own["font.family"], *own["font.sans-serif"]])
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `supply_fonts` says that once
        yield


def page(width: float, height: float) -> Axes:
    """Make a blank figure, measured in inches from its top left corner."""
    axes = Figure(figsize=(width, height)).add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False)
    axes.set_axis_off()
    return axes


def printable(text: str) -> str:
    """Put spaces in place of the control characters, which an SVG file cannot hold."""
    return "".join(c if c.isprintable() or c in "\n" + _JOINERS else " " for c in text)


def label(axes: Axes, x: float, y: float, text: str, size: float, **style: Any) -> None:
    axes.text(
        x, y, printable(text), size=size, ha="center", va="center_baseline", zorder=5, **style
    )


def paragraph(
    axes: Axes, x: float, top: float, lines: Sequence[str], size: float, **style: Any
) -> None:
    for index, line in enumerate(lines):
        axes.text(x, top + (index * LEADING + 1) * size / 72, printable(line), size=size, **style)


def wrapped(text: str, width: float, size: float) -> list[str]:
    letter = text_width(text, size) / len(text) if text else 1
    return textwrap.wrap(text, max(10, int(width / letter)))


def text_width(text: str, size: float) -> float:
    """Estimate how many inches the text takes. A Chinese character is as wide as it is high."""
    wide = sum(unicodedata.east_asian_width(c) in ("W", "F") for c in text)
    return (len(text) * 0.6 + wide * 0.4) * size / 72


def save(file: BinaryIO, format: str, pages: Sequence[Axes]) -> None:
    """Write the pages, of which only a PDF has several. One picture always gives the same bytes."""
    figures = [axes.figure for axes in pages if isinstance(axes.figure, Figure)]
    if format != "svg":  # which holds its text as text, for the viewer's fonts
        supply_fonts(figures, _users_fonts.get())
    if format == "pdf":
        with PdfPages(file, metadata={"CreationDate": None}) as document:
            for figure in figures:
                document.savefig(figure)
        return
    dpi = min(150, MAX_PIXELS / max(figures[0].get_size_inches()))
    metadata = {"Date": None} if format == "svg" else None
    figures[0].savefig(file, format=format, dpi=dpi, metadata=metadata)
