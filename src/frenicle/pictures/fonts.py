"""Fonts for the letters in a chart that matplotlib's own lacks, such as Chinese or Hindi ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from frenicle.pictures.printing import warn_of_boxes

USUAL = "DejaVu Sans"
_BOXES = "Last Resort"
"""matplotlib's font of this name claims every letter, and draws each as a box."""


def supply_fonts(figure: Figure, preferred: Sequence[str]) -> None:
    """Give each text the fonts that its letters need, and warn once of letters that none has."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    letters = {c for text in texts for c in text.get_text() if c.isprintable()}
    unusual = missing = letters - _held(letters, font_manager.findfont(USUAL))
    chosen: list[str] = []
    for font in _installed(preferred) if missing else ():
        if font.name not in chosen and (held := _held(missing, font.fname)):
            chosen, missing = [*chosen, font.name], missing - held
        if not missing:
            break
    for text in texts:
        if chosen and not unusual.isdisjoint(text.get_text()):
            text.set_fontfamily([USUAL, *chosen])
            text.set_fontweight("normal")  # few such fonts have a bold face
    warn_of_boxes(sorted(missing))


def _held(letters: set[str], path: str) -> set[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # it was removed since matplotlib listed it
        return set()
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed(preferred: Sequence[str]) -> Iterator[FontEntry]:
    """Yield the preferred fonts first. Last come those that are newer than matplotlib's list."""

    def rank(font: FontEntry) -> tuple[int, bool, str, str]:
        place = preferred.index(font.name) if font.name in preferred else len(preferred)
        return place, font.style != "normal", font.name, font.fname

    listed = list(fontManager.ttflist)
    yield from sorted((font for font in listed if not font.name.startswith(_BOXES)), key=rank)
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in listed}):
        with suppress(OSError, RuntimeError, NotImplementedError):  # matplotlib cannot draw it
            fontManager.addfont(path)
    yield from sorted(fontManager.ttflist[len(listed) :], key=rank)
