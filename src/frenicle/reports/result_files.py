"""Writing any result of the library, in the formats that its command offers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from frenicle.formats import destination, kinds
from frenicle.models.errors import InputError
from frenicle.reports.check_report import Check, show_check
from frenicle.reports.completion_report import Completion, show_completion
from frenicle.reports.count_report import Count, show_count
from frenicle.reports.output import Output
from frenicle.reports.puzzle_report import Puzzle
from frenicle.reports.sheet_layout import SheetLayout
from frenicle.reports.sheet_report import Sheet, show_sheet

Result: TypeAlias = Puzzle | Sheet | Completion | Check | Count


def show(
    results: Iterable[object], path: str, format: str | None, title: str, draw: str | None
) -> None:
    """Write one result, or any number of puzzles."""

    def output(offered: tuple[str, ...]) -> Output:
        chosen = kinds.choose(format, path, offered)
        kinds.check_drawing(draw, chosen)
        return Output(chosen, path)

    destination.check_writable(path)  # before puzzles are made that would then be lost
    listed = list(results)
    puzzles = [result for result in listed if isinstance(result, Puzzle)]
    if draw and isinstance(listed[0], Puzzle | Sheet | Count):
        raise InputError(f"the {draw} can be drawn for a square, not for a puzzle or a count")
    match listed:
        case _ if len(puzzles) == len(listed):
            show_sheet(Sheet(tuple(puzzles), SheetLayout(title=title)), output(kinds.GRIDS))
        case [Sheet() as sheet]:
            titled = replace(sheet._layout, title=title or sheet._layout.title)
            show_sheet(replace(sheet, _layout=titled), output(kinds.GRIDS))
        case [Completion(status="unknown") as result]:
            raise InputError(f"there is no completion to write: {result.reason}")
        case [Completion() as result]:
            show_completion(result, output(kinds.GRIDS), bool(result.steps), title, draw)
        case [Check() as check]:
            show_check(check, output((*kinds.REPORTS, *kinds.PICTURES)), title, draw)
        case [Count(complete=False)]:
            raise InputError("the count was stopped, so there is nothing to write")
        case [Count() as count]:
            show_count(count, output(kinds.TABLES), count.up_to != "dihedral", title)
        case _:
            raise InputError("a file holds many grids or many puzzles, but only one other result")
