"""Writing SVG: elements, text and numbers. All text is escaped here, and nowhere else."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

INK, FAINT, BLUE, RED, AMBER = "#1c2430", "#7d8794", "#1f5fa8", "#c0272d", "#f2b01e"
CLASH, LIT = "#f6b9b6", "#fff0b3"
TINTS = ("#d6e6f7", "#fde6c4", "#d9efd6", "#ecdcf2")
FONTS = "DejaVu Sans, Verdana, Arial, sans-serif"

LEADING = 1.4
"""From one line of text to the next, over its size."""
BOLD = 1.14
"""How much wider bold text is."""
STACKED = 0.8
"""The size of a fraction's digits, over that of a whole number's."""

_FRACTION = re.compile(r"(−?(?:\d+ )?)(\d+)/(\d+)")
_JOINERS = "\u200c\u200d"
"""These are invisible, but they change the shapes of letters in Hindi and Persian."""
_WIDTHS = {
    **dict.fromkeys(" ijlI.,:;'|/", 0.32),
    **dict.fromkeys("frt()[]!-", 0.4),
    **dict.fromkeys("cksvxyz", 0.57),
    **dict.fromkeys("w+−=×÷<>≤≥≠#&", 0.84),
    **dict.fromkeys("mMW@%…—", 1.0),
}


class Picture(NamedTuple):
    """Some SVG elements, and the size of the box that they stand in."""

    body: str
    width: float
    height: float

    def at(self, left: float, top: float) -> str:
        return element("g", self.body, transform=f"translate({left:.2f} {top:.2f})")

    def document(self, unit: str = "", **attributes: object) -> str:
        """Wrap it in an `svg` element, which can be a file or a part of a web page."""
        return element(
            "svg",
            self.body,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {self.width:.2f} {self.height:.2f}",
            width=f"{self.width:.2f}{unit}",
            height=f"{self.height:.2f}{unit}",
            font_family=FONTS,
            **attributes,
        )


def element(name: str, content: str = "", /, **attributes: object) -> str:
    """Write an element round some markup. An attribute's `_` becomes `-`; None leaves it out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>"


def _value(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(printable(str(value)))


def printable(words: str) -> str:
    """Put spaces in place of the control characters, which an SVG file cannot hold."""
    return "".join(c if c.isprintable() or c in _JOINERS else " " for c in words)


def text(x: float, y: float, words: str, size: float, fill: str = INK, **style: object) -> str:
    """Write one line of text, whose digits have their middle at the height `y`."""
    content, base = escape(printable(words)), y + 0.36 * size
    return words and element("text", content, x=x, y=base, font_size=size, fill=fill, **style)


def centred(x: float, y: float, words: str, size: float, fill: str = INK, **style: object) -> str:
    return text(x, y, words, size, fill, text_anchor="middle", **style)


def line(start: complex, end: complex, colour: str, width: float, **style: object) -> str:
    ends = {"x1": start.real, "y1": start.imag, "x2": end.real, "y2": end.imag}
    return element("line", **ends, stroke=colour, stroke_width=width, **style)


def text_width(words: str) -> float:
    """Estimate how wide some text is, over its size."""

    def usual(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in ("W", "F"):
            return 1
        return 0.72 if letter.isupper() else 0.64

    return sum(_WIDTHS.get(letter) or usual(letter) for letter in words)


def wrapped(words: str, width: float) -> list[str]:
    """Break text into lines of this width, over its size. Only an overlong word is cut."""
    lines, used = [""], 0.0
    for word in re.findall(r"[^ \n]+ ?", words.replace("\n", " ")):
        for part in word if text_width(word) > width else [word]:
            if used and used + text_width(part.rstrip()) > width:
                lines, used = [*lines, ""], 0
            lines[-1] += part
            used += text_width(part)
    return [each.rstrip() for each in lines if each.strip()]


def number_width(word: str) -> float:
    """Estimate how wide `number` draws a word, over its size."""
    if found := _FRACTION.fullmatch(word):
        return (
            text_width(found[1].strip()) + STACKED * max(map(text_width, found.groups()[1:])) + 0.2
        )
    return text_width(word)


def number(centre: complex, word: str, size: float, fill: str = INK, **style: object) -> str:
    """Write a cell's word about a point. A fraction is stacked."""
    x, y = centre.real, centre.imag
    found = _FRACTION.fullmatch(word)
    if not found:
        return centred(x, y, word, size, fill, **style)
    whole, small, half = found[1].strip(), STACKED * size, number_width(word) * size / 2
    left, right = x - half + text_width(whole) * size, x + half
    parts = [text(left, y, whole, size, fill, text_anchor="end", **style)] if whole else []
    middle, inset = (left + right) / 2, 0.08 * size
    parts += [
        centred(middle, y - 0.56 * small, found[2], small, fill, **style),
        line(complex(left + inset, y), complex(right - inset, y), fill, size / 16),
        centred(middle, y + 0.58 * small, found[3], small, fill, **style),
    ]
    return element("g", "".join(parts), class_="fraction")


def paragraphs(
    texts: Iterable[str], width: float, size: float, middle: bool = False, bold: bool = False
) -> Picture:
    """Set texts in lines of this width, each text from a new line."""
    room = width / size / (BOLD if bold else 1)
    lines = [part for words in texts for part in wrapped(words, room)]
    style = {"text_anchor": "middle" if middle else None, "font_weight": "bold" if bold else None}
    drawn = (
        text(width / 2 if middle else 0, (index + 0.5) * LEADING * size, words, size, INK, **style)
        for index, words in enumerate(lines)
    )
    return Picture("".join(drawn), width, len(lines) * LEADING * size)


def column(parts: Iterable[Picture], gap: float = 0) -> Picture:
    """Put pictures one under another, centred. An empty one takes no room."""
    shown = [part for part in parts if part.height]
    width, top, body = max((part.width for part in shown), default=0), 0.0, []
    for part in shown:
        body.append(part.at((width - part.width) / 2, top))
        top += part.height + gap
    return Picture("".join(body), width, max(0, top - gap))


def row(parts: Sequence[Picture], pitch: float) -> Picture:
    """Put pictures side by side, each in the middle of a place of this width."""
    placed = (part.at(k * pitch + (pitch - part.width) / 2, 0) for k, part in enumerate(parts))
    return Picture("".join(placed), len(parts) * pitch, max(part.height for part in parts))
