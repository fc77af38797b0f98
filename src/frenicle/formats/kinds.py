"""The formats, and choosing one from a name or from a file's suffix."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import PurePath

from frenicle.models.errors import InputError, quoted, unknown

PICTURES = ("svg", "png", "pdf")
BINARY = ("xlsx", "png", "pdf", "pb")
REPORTS = ("text", "json")
GRIDS = (*REPORTS, "csv", "markdown", "latex", "xlsx", *PICTURES)
TABLES = (*GRIDS, "bfile")
FORMULAS = (*REPORTS, "latex", "gp")
MODELS = ("minizinc", "proto", "pb")

_SUFFIXES = {name: name for name in TABLES + MODELS} | {
    "mzn": "minizinc",
    **dict.fromkeys(["pbtxt", "textproto"], "proto"),
    **dict.fromkeys(["", "txt", "dat", "out", "log"], "text"),
    "jsonl": "json",
    "ndjson": "json",
    "md": "markdown",
    "tex": "latex",
    **dict.fromkeys(["gp", "pari", "sympy"], "gp"),
}


def check_drawing(draw: str | None, format: str) -> None:
    if draw not in (None, "path", "stages"):
        raise unknown("drawing", draw, ["path", "stages"])
    if draw and format not in PICTURES:
        raise InputError(f"drawing the {draw} needs a picture: write to a .svg, .png or .pdf file")


def choose(format: str | None, path: str | None, offered: Sequence[str]) -> str:
    """Choose the format: the one that is asked for, or else that of the file's name."""
    suffix = PurePath(path or "").suffix.lower()
    implied = _SUFFIXES.get(suffix[1:])
    chosen = implied if format is None else _SUFFIXES.get(format.lower() or "?")
    if chosen == "text" and format is None and "text" not in offered:
        chosen = offered[0]
    if format == "proto" and implied == "pb":
        chosen = implied
    if chosen is None and format is not None:
        raise unknown("format", format, offered)
    if chosen is None:
        raise InputError(
            f"cannot tell the format from the ending {quoted(suffix)}. "
            f"Name the format, one of: {', '.join(offered)}"
        )
    if chosen not in offered:
        raise InputError(f"this cannot be written as {chosen}. Choose from: {', '.join(offered)}")
    if suffix and implied not in (None, chosen) and {chosen, implied} & {*BINARY, *PICTURES}:
        raise InputError(f"the format {chosen} does not go with the ending {quoted(suffix)}")
    if chosen in BINARY and path is None:
        raise InputError(f"{chosen} goes to a file: add --output NAME.{chosen}")
    if chosen in PICTURES and offered == TABLES:
        require("matplotlib", "a chart")
    elif chosen in ("png", "pdf"):
        require("typst", f"a {chosen.upper()} file")
    return chosen


def require(package: str, what: str) -> None:
    if find_spec(package) is None:
        raise InputError(f"{what} needs {package}: install it, or frenicle with its 'plot' extra")
