"""Puzzles, as a sheet with its key or as HTML."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from frenicle.formats.kinds import PICTURES
from frenicle.formats.write import notebook
from frenicle.formats.write.sections import Item, Section
from frenicle.formats.write.styles import grid_text
from frenicle.models.errors import InputError
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.reports.instructions import instructions, stated_sum
from frenicle.reports.notebook_figures import figure_html
from frenicle.reports.reasons import worded
from frenicle.reports.square import ClueRows, Square, grid_of
from frenicle.reports.step import Step, numbered
from frenicle.reports.telling.legend import legend
from frenicle.solver.presolve.proofs import Impossible

if TYPE_CHECKING:
    from frenicle.reports.output import Output


@dataclass(frozen=True)
class Puzzle:
    """Clues that have exactly one completion."""

    problem: Problem
    """The problem with these clues, as `complete` and `count` take it."""
    solution: Square = field(repr=False)
    minimal: bool
    """Whether it was shown that no clue can be left out, other than the problem's own."""
    difficulty: str | None = None
    """One of "easy", "medium" or "hard", for a solver who is told the sum.

    None past 400 cells, or if there is no blank.
    """
    steps: tuple[Step, ...] = field(default=(), repr=False)
    """If they were asked for, that solver's way to the solution."""
    _made_from: Problem | None = field(default=None, repr=False, compare=False)
    """The problem as it was given, which a sheet describes."""

    @property
    def clues(self) -> list[list[Number | None]]:
        """The rows, with None for a blank."""
        return ClueRows(self.problem.written_clues)

    def __str__(self) -> str:
        return grid_text(self.problem.written_clues)

    def _repr_html_(self) -> str:
        problem = self.problem
        given = problem.clues.given
        caption = ", ".join(filter(None, [stated_sum(problem, self.solution.sum), self.difficulty]))
        key = figure_html(grid_of(self.solution), clues=given, labelled=bool(self.steps))
        if self.steps:
            key += notebook.paragraphs(legend(problem))
        key += notebook.numbered(step.text for step in self.steps)
        sheet = notebook.paragraphs(instructions(problem)) + figure_html(
            problem.written_clues, caption, clues=given, labelled=bool(problem.own_rules)
        )
        return sheet + notebook.folded("Key", key)


def show_puzzles(made: Sequence[Puzzle], out: "Output", title: str = "") -> None:
    """Write the sheet. A `title` takes the place of the problem's own."""
    problem, drawn = _problem_of(made[0]), out.format in PICTURES
    opening = instructions(problem, drawn)
    for other in map(_problem_of, made):
        if other.figure != problem.figure or instructions(other, drawn) != opening:
            raise InputError(
                f"a sheet states one set of rules and values, so it cannot hold both {problem} and "
                f"{other}: write each kind to a file of its own"
            )
    steps = any(puzzle.steps for puzzle in made)
    sheet, key = [], []
    for index, puzzle in enumerate(made, 1):
        clues, total = puzzle.problem.written_clues, stated_sum(problem, puzzle.solution.sum)
        facts = _facts(puzzle) if out.format == "text" else [total, puzzle.difficulty]
        asking, answer = "Puzzle", "Solution"
        if drawn:
            asking = answer = str(index)
        elif len(made) > 1:
            asking, answer = f"{asking} {index}", f"{answer} {index}"
        asking = ": ".join(filter(None, [asking, ", ".join(filter(None, facts))]))
        answer = ", ".join(filter(None, [answer, total]))
        sheet.append(Item(asking, clues, clues=clues, labelled=bool(problem.own_rules)))
        key.append(Item(answer, grid_of(puzzle.solution), numbered(puzzle.steps), clues, steps))
    if heading := title or problem.title:
        opening = [heading, *opening]
    sections = [
        Section("Puzzles", sheet, opening),
        Section("Key", key, legend(problem) if steps else ()),
    ]
    out.worksheet(sections, data=[_data(puzzle, steps) for puzzle in made])


def _problem_of(puzzle: Puzzle) -> Problem:
    return puzzle._made_from or puzzle.problem.without_clues()


def _facts(puzzle: Puzzle) -> list[str | None]:
    """List what the heading of a puzzle in plain text says."""
    problem, clues = _problem_of(puzzle), int(puzzle.problem.clues.given.sum())
    facts = [str(problem.without_clues())]
    if problem.sum is None:
        facts.append(stated_sum(problem, puzzle.solution.sum))
    facts.append("1 clue" if clues == 1 else f"{clues} clues")
    # Clues that are all needed while the sum is hidden may not be, once the heading states it.
    told = puzzle.problem.sum is not None or 0 in problem.sums_from_values or not problem.has_sum
    if puzzle.minimal and told and clues:
        kept = problem.clues.given.any()
        facts.append("all needed but those that were kept" if kept else "all needed")
    return [*facts, puzzle.difficulty]


def _data(puzzle: Puzzle, steps: bool) -> dict[str, object]:
    data = {"clues": puzzle.clues, "solution": puzzle.solution, "sum": puzzle.solution.sum}
    more = {"minimal": puzzle.minimal, "difficulty": puzzle.difficulty}
    return {**data, **more, **({"steps": list(map(vars, puzzle.steps))} if steps else {})}


def no_square_text(problem: Problem, proof: Impossible, wider: object) -> str:
    """Say why there is no puzzle, and which `wider` values would give one, if any."""
    text = f"there is no square to make a puzzle from ({problem})"
    if reason := worded(proof, problem):
        text += f": {reason}"
    if wider:
        text += f". There is one with more numbers: try --values {wider}"
    return text
