"""Styling and saving a chart. matplotlib's global state, and so a notebook's, is left alone."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib.figure import Figure

from frenicle.pictures.fonts import supply_fonts
from frenicle.pictures.markup import INK

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a title is a dollar sign
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "frenicle",
    "pdf.fonttype": 42,
}

_users_fonts: ContextVar[list[str]] = ContextVar("users_fonts")


@contextmanager
def styled() -> Iterator[None]:
    """Draw in frenicle's own style, and keep the user's fonts for letters that its font lacks."""
    own = matplotlib.rcParams
    _users_fonts.set([*own["font.family"], *own["font.sans-serif"]])
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `supply_fonts` says that once
        yield


def save(file: BinaryIO, format: str, figure: Figure) -> None:
    """Write a chart. The same chart always gives the same bytes."""
    if format != "svg":  # which holds its text as text, for the viewer's fonts
        supply_fonts(figure, _users_fonts.get())
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    figure.savefig(file, format=format, dpi=150, metadata=undated.get(format))
