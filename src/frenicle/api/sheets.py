"""Laying puzzles out as a sheet."""

from collections.abc import Iterable

from frenicle.models.errors import InputError, quoted
from frenicle.reports.puzzle_report import Puzzle
from frenicle.reports.sheet_layout import SheetLayout
from frenicle.reports.sheet_report import Sheet


def sheet(
    puzzles: Puzzle | Iterable[Puzzle],
    *,
    title: str = "",
    paper: str | None = None,
    per_page: int | None = None,
    key: str | None = None,
    common_denominator: bool = False,
    bare: bool = False,
) -> Sheet:
    """Lay puzzles out on pages, with a name line, an instruction and a key.

    `paper` is `"a4"`, the default, or `"letter"`. The `key` goes `"after"` them, by default, or
    `"apart"`, or there is `"none"`. With `common_denominator` no fraction is reduced below the
    others. A `bare` sheet is just its figures, in black and tightly cropped.

    >>> import frenicle
    >>> made = frenicle.puzzles(frenicle.magic(3), 4, difficulty="easy", pupils=2)
    >>> len(frenicle.sheet(made, title="Week 3", key="none").svg())
    2
    """
    layout = SheetLayout(
        title=title,
        paper=paper,
        per_page=per_page,
        key=key,
        common_denominator=common_denominator,
        bare=bare,
    )
    listed = tuple(puzzles) if isinstance(puzzles, Iterable) else (puzzles,)
    if not listed or not all(isinstance(each, Puzzle) for each in listed):
        raise InputError(f"a sheet is made of one puzzle or more, not {quoted(puzzles)}")
    return Sheet(listed, layout)
