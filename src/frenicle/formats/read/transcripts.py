"""Finding a square in what a program printed, among its prompts, colours and farewells.

Only words are ever cut away, and numbers that stand among them. Every line of bare numbers stays,
so that a square with a row too many, or a second square, is still refused.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from frenicle.formats.read.sources import Expected, parse_grid
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid

MAX_CUTS = 8
"""How many places in a line are tried as the end of a prompt."""

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b]*+(?:\a|\x1b\\)|\(B|c)")
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"[^\W\d_]|[:?>]")
_END_OF_PROMPT = re.compile(r"(?:[^\W\d_]|[:?>=)\]])(?:[\s.,!…]|-+\s)*+")
_FAREWELL = re.compile(r"[^\W\d_]{2}")


def as_shown(text: str) -> str:
    """Return the text without the codes by which a terminal is told to colour or to clear."""
    return _TERMINAL_CODE.sub("", text)


def has_rows(text: str) -> bool:
    """Whether some line holds numbers and no words."""
    return any(map(_is_row, text.split("\n")))


def square_in(text: str, expected: Expected) -> Grid | None:
    """Find the one filled grid in the text, if it is of the shape or figure that is expected."""
    if too_tall(text, expected) is not None:
        return None
    for kept in dict.fromkeys([text, *_without_talk(text)]):
        with suppress(InputError):
            if (grid := parse_grid(kept, expected)).full:
                return grid
    return None


def too_tall(text: str, expected: Expected) -> Grid | None:
    """Read a grid that has a row too many, which adjoins words and would pass for a caption."""
    *_, bare = _without_talk(text)
    if isinstance(expected, tuple) and bare != text:
        with suppress(InputError):
            grid = parse_grid(bare)
            if grid.full and grid.shape[0] > expected[0] and grid.shape[1] == expected[1] > 1:
                return grid
    return None


def _is_row(line: str) -> bool:
    return bool(re.search(r"\d", line)) and not _WORDS.search(line)


def _without_talk(text: str) -> Iterator[str]:
    """Yield the ways to cut off a prompt and a farewell, which may share lines with the square."""
    # Python prints None for a function that prints the square and returns nothing.
    lines = [line for line in text.split("\n") if line.strip() != "None"] or [""]
    rows = [at for at, line in enumerate(lines) if _is_row(line)]
    bodies = [lines]
    if rows:
        body, after = lines[: rows[-1] + 1], "\n".join(lines[rows[-1] + 1 :])
        bodies.append([*body, _FAREWELL.split(after, maxsplit=1)[0]])
    before = range(rows[0] if rows else 1)
    at = max((at for at in before if _WORDS.search(lines[at])), default=0)
    for body in bodies:
        yield "\n".join(body)
        for cut in _ends_of_prompt(body[at]):
            yield "\n".join([body[at][cut:], *body[at + 1 :]])


def _ends_of_prompt(line: str) -> list[int]:
    """Find where a prompt may end: at its last letter, or a later sign such as a colon."""
    last = max((letter.start() for letter in _LETTER.finditer(line)), default=0)
    return [end.end() for end in _END_OF_PROMPT.finditer(line, last)][:MAX_CUTS]
