"""What stands on the printed pages of a sheet."""

import math
from collections.abc import Sequence
from dataclasses import replace

from frenicle.models.values import Pool
from frenicle.pictures.marks import MarkedGrid
from frenicle.pictures.markup import Picture
from frenicle.pictures.worksheets import (
    Entry,
    Handout,
    Stationery,
    bare_pages,
    key_pages,
    puzzle_pages,
)
from frenicle.reports.instructions import plain_instructions, usual_title
from frenicle.reports.puzzle_report import Puzzle, problem_of
from frenicle.reports.sheet_layout import SheetLayout
from frenicle.reports.square import grid_of
from frenicle.reports.step import numbered
from frenicle.reports.telling.legend import legend

MAX_BANK = 30
"""More values than this are not listed for crossing off."""


def pages(
    sheets: Sequence[tuple[str, Sequence[Puzzle]]], layout: SheetLayout, puzzles: bool, key: bool
) -> list[Picture]:
    """Draw the pages of each named sheet's `puzzles`, of the `key`, or of both."""
    asking, answering = [], []
    for name, own in sheets:
        labels = [f"{index}." if len(own) > 1 else "" for index in range(1, len(own) + 1)]
        pairs = [_entries(puzzle, label, layout) for puzzle, label in zip(own, labels, strict=True)]
        asking.append(Handout([question for question, _ in pairs], name))
        answering.append(Handout([answer for _, answer in pairs], name))
    if layout.bare:
        return [*(bare_pages(asking) if puzzles else ()), *(bare_pages(answering) if key else ())]
    every = [puzzle for _, own in sheets for puzzle in own]
    problem, several = problem_of(every[0]), not all(puzzle.unique for puzzle in every)
    title = layout.title.strip() or problem.title or usual_title(problem)
    opening = plain_instructions(problem, any(puzzle.sum_hidden for puzzle in every))
    if asking[0].entries[0].bank:
        opening[-1] += " Cross them off as you go."
    if several:
        opening[-1] += " There may be more than one way."
    grades = {puzzle.difficulty for puzzle in every}
    remark = (grades.pop() or "").capitalize() if len(grades) == 1 else ""
    style = Stationery(layout.paper or "a4", title, opening, remark)
    drawn = puzzle_pages(asking, style, layout.per_page) if puzzles else []
    if key:
        notes = legend(problem) if any(puzzle.steps for puzzle in every) else []
        if several:
            notes.append("Other answers may be right too.")
        drawn += key_pages(
            answering, replace(style, title=f"Key: {title}", opening=notes, remark="")
        )
    return drawn


def _entries(puzzle: Puzzle, label: str, layout: SheetLayout) -> tuple[Entry, Entry]:
    """Make a puzzle's entry on the sheet, and its entry in the key."""
    problem, solution, total = puzzle.problem, grid_of(puzzle.solution), puzzle.solution.sum
    values = problem.values.items if isinstance(problem.values, Pool) else ()
    values = values if len(values) <= MAX_BANK else ()
    denominator = 1
    if layout.common_denominator:
        denominator = math.lcm(*(v.denominator for v in [*values, *solution.entries().values()]))
    clues = problem.clues.given
    board = MarkedGrid(problem.written_clues, label, clues=clues, denominator=denominator)
    caption = "" if total is None else problem.sum_noun.capitalize()
    written = None if total is None else board.spelt(total)
    answer = replace(
        board, grid=solution, notes=numbered(puzzle.steps), labelled=bool(puzzle.steps)
    )
    board = replace(board, labelled=bool(problem.own_rules))
    if puzzle.difficulty:
        answer = replace(answer, title=f"{label} {puzzle.difficulty.capitalize()}".strip())
    if layout.bare:  # it has no words but a sum that its solver needs
        needed = problem.sum is not None and 0 not in problem.sums_from_values
        return Entry(board, caption, written if needed else None), Entry(
            replace(answer, labelled=False)
        )
    bank = [] if clues.any() or total is None else list(map(board.spelt, values))
    return Entry(board, caption, "" if puzzle.sum_hidden else written, bank), Entry(
        answer, caption, written
    )
