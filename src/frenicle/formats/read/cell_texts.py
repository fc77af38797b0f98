"""What the text of one cell means: a number, a blank or a word."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from frenicle.models.errors import quoted
from frenicle.models.numbers import MAX_DIGITS, Number, is_too_long, parse_number, without_noise

Cell: TypeAlias = Number | str | None
"""A number, None for a blank, "" for an empty field (a blank or a margin), or a word."""

GROUPED = r"[+-]?[1-9]\d{0,2}([,. ])\d{3}(\1\d{3})*([.,]\d+)?"
PACKED = r"[0-9._?xX*]"
"""A cell in a row that has one character for each, such as 8.6."""
LEFT_OUT = r"\.\.\.|[⋮⋯⋱]|\\[lcvd]?dots|<<\d+>>"
"""What a program prints in place of the middle of a large matrix."""
VERDICT = (
    r" *+[=-]-?> *+(?:\S++ *+$|[^\d\[{\n]++$)|[ \t,;:=/-]++\(?"
    r"(?i:true|false|truthy|false?y|yes|no|(?:in)?valid|(?:not )?magic)\)?[ ,;]*+$"
)
"""What a list of test cases expects of a square, at the end of its line."""

SHEET_ERROR = (
    r"#(?:[¡¿]?[^\W\d_a-z][^\sa-z,;!?]*+[!?]|N/?[ABDV]\b|GETTING_DATA|#{2,}+(?=[,;\t]|$))"
    r"|Err:\d{3}"
)
"""What a spreadsheet shows in a cell that it cannot work out, such as #DIV/0!, in any language."""

_COLOURS = r"\x1b(?:\[[0-9;:]*+[mK]|\(B)"
"""A terminal's colours, with the codes that grep and tput send along with them."""
_BLANKS = {*". .. - -- ~ x xx * × · • □ ☐ nan na <na> n/a none null nil missing".split()}  # noqa: SIM905
_DRESSED = r"""=?(\*\*|["'`$*])(.*)\1|(-?\d+)L|'(-?[\d/]+)"""

# Not NFKC, which would turn 4² into 42 and 1½ into 11/2.
_PLAIN = str.maketrans(
    {chr(code): "-" for code in range(0x2500, 0x2580)}
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("│┃║╎╏┆┇┊┋¦", "|")
    | dict.fromkeys("⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠", " ")
    | dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("\xa0\u3000\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\u202a\u202c", "")
    | dict.fromkeys("\x85\u2028\u2029", "\n")
    | {"“": '"', "”": '"', "‘": "'", "’": "'", "⁄": "/", "،": ",", "、": ",", "。": "."}
    | {"…": "..."}
    | dict.fromkeys("→⇒➞➔⟶", "=>")
)


def plain(text: str) -> str:
    """Give the text one kind of line end, and ASCII for the characters that stand in for it."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = re.sub(_COLOURS, "", text)
    text = text if text.isascii() else text.translate(_PLAIN)
    return text.replace("\f", "\n").removesuffix("\x1a")


@lru_cache(maxsize=4096)
def cell(text: str) -> Cell:
    text = text.strip()
    if len(text) < 19 and text.isascii() and text.isdigit():
        return int(text)
    if (number := parse_number(text)) is not None:
        return text if is_too_long(number) or _is_rounded(text) else without_noise(number, text)
    if text and (text.lower() in _BLANKS or not text.strip("_") or not text.strip("?")):
        return None
    dressed = len(text) <= 3 * MAX_DIGITS and re.fullmatch(_DRESSED, text)
    return cell(dressed[4] or dressed[3] or dressed[2]) if dressed else text


def _is_rounded(number: str) -> bool:
    """Whether it is like 1.23457E+15, which is how a spreadsheet hides the last digits."""
    digits, _, power = number.lower().partition("e")
    return bool(power) and int(power) > 10 and 0 < len(digits.partition(".")[2]) < int(power)


def is_scientific(word: str) -> bool:
    """Whether it is written like 3e+2 or 1.5E-9999, even if it is too long to be a cell."""
    return bool(re.fullmatch(r"[+-]?(?:\d++\.?\d*+|\.\d++)[eE][+-]?\d++", word))


def is_word(found: Cell) -> bool:
    return isinstance(found, str) and found != ""


def are_cells(texts: Iterable[str]) -> bool:
    return not any(map(is_word, map(cell, texts)))


def complaint(word: str) -> str:
    """Why a word is not a cell, and what to do about it."""
    if re.fullmatch(LEFT_OUT, word):
        return f"{quoted(word)} means that cells were left out: print the whole grid"
    if sum(map(str.isdigit, word)) > MAX_DIGITS:
        return f"{quoted(word)} has more than {MAX_DIGITS} digits"
    if re.fullmatch(GROUPED, word):
        return (
            f"{quoted(word)} can be read in more than one way: write numbers with no "
            "thousands separator, and a decimal of three places with a 0 after it"
        )
    if parse_number(word) is not None or is_scientific(word):
        return f"{quoted(word)} is rounded or too long: write out all its digits"
    if re.fullmatch(SHEET_ERROR, word):
        return f"{quoted(word)} is a spreadsheet's error: mend that cell, or empty it for a blank"
    if is_date(word):
        return f"{quoted(word)} is a date, which a spreadsheet may have made of a fraction"
    return f"{quoted(word)} is not a number or a blank (. _ ?)"


def is_date(word: str) -> bool:
    day = r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?-[A-Z][a-z]{2}(?:-\d+)?|[A-Z][a-z]{2}-\d\d"
    return bool(re.fullmatch(rf"(?:{day})(?: [\d:.]++)?|\d\d:\d\d:\d\d", word))
