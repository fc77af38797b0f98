"""A sheet of puzzles with its key, in any format."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, BinaryIO

from frenicle.formats.kinds import PICTURES, require
from frenicle.formats.write import documents
from frenicle.formats.write.grids import json_chunks
from frenicle.formats.write.sections import Item, Section
from frenicle.models.errors import InputError
from frenicle.models.newspapers import totals_lines
from frenicle.reports.instructions import instructions, stated_sum
from frenicle.reports.puzzle_report import Puzzle, facts, problem_of, puzzle_data
from frenicle.reports.sheet_layout import SheetLayout
from frenicle.reports.square import grid_of
from frenicle.reports.step import numbered
from frenicle.reports.telling.legend import legend

if TYPE_CHECKING:
    from frenicle.pictures.markup import Picture
    from frenicle.reports.output import Output

MAX_JOINED = 6
"""The most pages in one picture that is no PDF."""


@dataclass(frozen=True)
class Sheet:
    """Puzzles that are laid out to be printed. `frenicle.write` puts it in a file."""

    puzzles: tuple[Puzzle, ...] = field(repr=False)
    _layout: SheetLayout = field(default=SheetLayout(), repr=False)

    def __post_init__(self) -> None:
        problem = problem_of(self.puzzles[0])
        opening = instructions(problem)
        for other in map(problem_of, self.puzzles):
            if other.figure != problem.figure or instructions(other) != opening:
                raise InputError(
                    f"a sheet states one set of rules and values, so it cannot hold both {problem} "
                    f"and {other}: write each kind to a file of its own"
                )

    def pdf(self, *, key: bool = False) -> bytes:
        """Make the PDF, which ends with the key if that goes after. Or make the `key` alone."""
        from frenicle.pictures.printing import printed

        require("typst", "a PDF file")
        return printed(self._chosen_pages(key), "pdf")

    def svg(self, *, key: bool = False) -> list[str]:
        """Draw the pages that `pdf` has, each as an `svg` element. This needs no extra."""
        return [page.document("pt") for page in self._chosen_pages(key)]

    def _chosen_pages(self, key: bool) -> "list[Picture]":
        after = self._layout.key == "after" or not (self._layout.key or self._layout.bare)
        return self._pages(not key, key or after)

    def _pages(self, puzzles: bool, key: bool) -> "list[Picture]":
        from frenicle.reports.sheet_pages import pages

        return pages(self._by_pupil(), self._layout, puzzles, key)

    def _by_pupil(self) -> list[tuple[str, list[Puzzle]]]:
        """List each pupil's puzzles, with the name of that sheet."""
        groups = groupby(self.puzzles, lambda puzzle: puzzle.pupil)
        return [(f"Sheet {pupil}" if pupil else "", list(own)) for pupil, own in groups]

    def _repr_html_(self) -> str:
        return "".join(self.svg()[:MAX_JOINED])


def show_sheet(sheet: Sheet, out: "Output") -> None:
    """Write the puzzles and their key. A key apart is made before either file is kept."""
    key = sheet._layout.key_for(out)
    with ExitStack() as files:
        _write(sheet, files.enter_context(out.opened()), out.format, True, key == "after")
        if key == "apart":
            _write(sheet, files.enter_context(out.beside("-key").opened()), out.format, False, True)


def _write(sheet: Sheet, file: BinaryIO, format: str, puzzles: bool, key: bool) -> None:
    steps = any(puzzle.steps for puzzle in sheet.puzzles)
    if format == "json":
        for puzzle in sheet.puzzles:
            file.writelines(json_chunks(puzzle_data(puzzle, steps)))
    elif format in PICTURES:
        from frenicle.pictures.printing import joined, printed

        pages, bare = sheet._pages(puzzles, key), sheet._layout.bare
        if format != "pdf" and len(pages) > 1:
            if len(pages) > MAX_JOINED and not bare:
                raise InputError(f"these puzzles take {len(pages)} pages: write them to a PDF")
            pages = [joined(pages, 20 if bare else 0)]
        file.write(printed(pages, format))
    else:
        sections = []
        for name, own in sheet._by_pupil() if puzzles else ():
            sections.append(_puzzle_section(name, own, sheet._layout.title, format))
        for name, own in sheet._by_pupil() if key else ():
            sections.append(_key_section(name, own, steps))
        documents.write(file, sections, format)


def _puzzle_section(name: str, made: Sequence[Puzzle], title: str, format: str) -> Section:
    problem, items = problem_of(made[0]), []
    for index, puzzle in enumerate(made, 1):
        short = [stated_sum(problem, puzzle.told_sum), puzzle.difficulty]
        said = ", ".join(filter(None, facts(puzzle) if format == "text" else short))
        label = f"Puzzle {index}" if len(made) > 1 else "Puzzle"
        clues = puzzle.problem.written_clues
        items.append(
            Item(f"{label}: {said}" if said else label, clues, totals_lines(clues.figure.printed))
        )
    opening = [title or problem.title, _in_comments(name, format), *instructions(problem)]
    return Section(name or "Puzzles", items, list(filter(None, opening)))


def _in_comments(name: str, format: str) -> str:
    """Text and CSV show no section's title, so there a sheet's name joins its opening."""
    return name if format in ("text", "csv") else ""


def _key_section(name: str, made: Sequence[Puzzle], steps: bool) -> Section:
    problem, items = problem_of(made[0]), []
    for index, puzzle in enumerate(made, 1):
        label = f"Solution {index}" if len(made) > 1 else "Solution"
        said = [name, label, stated_sum(problem, puzzle.solution.sum)]
        items.append(
            Item(", ".join(filter(None, said)), grid_of(puzzle.solution), numbered(puzzle.steps))
        )
    return Section(
        f"Key to {name.lower()}" if name else "Key", items, legend(problem) if steps else ()
    )
