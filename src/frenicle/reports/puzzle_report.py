"""A puzzle, and what is said of it in text, JSON and HTML."""

from dataclasses import dataclass, field, replace
from typing import Any

from frenicle.formats.write import notebook
from frenicle.formats.write.styles import grid_text
from frenicle.models.newspapers import totals_lines
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.reports.instructions import instructions, stated_sum
from frenicle.reports.json_fields import public_fields
from frenicle.reports.notebook_figures import figure_html
from frenicle.reports.reasons import worded
from frenicle.reports.square import ClueRows, Square, grid_of
from frenicle.reports.step import Step
from frenicle.reports.telling.legend import legend
from frenicle.solver.presolve.proofs import Impossible


@dataclass(frozen=True)
class Puzzle:
    """Clues that have exactly one completion, or else an empty figure with a target."""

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
    unique: bool = True
    """Whether it was shown to have no other answer. Only an empty figure may have others."""
    pupil: int | None = None
    """If pupils were asked for, whose sheet it is on, counted from 1."""
    sum_hidden: bool = False
    """Whether its solver is to find the sum, in which case the grade and steps allow for that."""

    @property
    def totals(self) -> list[dict[str, Any]]:
        """A Sujiko's or a Suko's circles and then its colours, each with `cells` and a `total`."""
        figure = self.problem.figure
        return [
            {"cells": list(map(figure.position, each.cells)), "total": each.total}
            for each in figure.printed
        ]

    @property
    def told_sum(self) -> Number | None:
        """The sum, if the solver is told it."""
        return None if self.sum_hidden else self.solution.sum

    @property
    def clues(self) -> list[list[Number | None]]:
        """The rows, with None for a blank."""
        return ClueRows(self.problem.written_clues)

    def __str__(self) -> str:
        totals = (f"# {line}" for line in totals_lines(self.problem.figure.printed))
        return "\n".join([grid_text(self.problem.written_clues), *totals])

    def _repr_html_(self) -> str:
        problem = self.problem
        given = problem.clues.given
        caption = ", ".join(filter(None, [stated_sum(problem, self.told_sum), self.difficulty]))
        key = figure_html(grid_of(self.solution), clues=given, labelled=bool(self.steps))
        if self.steps:
            key += notebook.paragraphs(legend(problem))
        key += notebook.numbered(step.text for step in self.steps)
        sheet = notebook.paragraphs(instructions(problem)) + figure_html(
            problem.written_clues, caption, clues=given, labelled=bool(problem.own_rules)
        )
        return sheet + notebook.folded("Key", key)


def problem_of(puzzle: Puzzle) -> Problem:
    return puzzle._made_from or puzzle.problem.without_clues()


def facts(puzzle: Puzzle) -> list[str | None]:
    """List what the heading of a puzzle in plain text says."""
    problem, clues = problem_of(puzzle), int(puzzle.problem.clues.given.sum())
    if puzzle.sum_hidden:
        problem = replace(problem, sum=None)
    facts = [str(problem.without_clues())]
    if problem.sum is None:
        facts.append(stated_sum(problem, puzzle.told_sum))
    facts.append("1 clue" if clues == 1 else f"{clues} clues")
    # Clues that are all needed while the sum is hidden may not be, once the heading states it.
    told = puzzle.problem.sum is not None or 0 in problem.sums_from_values or not problem.has_sum
    if puzzle.minimal and (told or puzzle.sum_hidden) and clues:
        kept = problem.clues.given.any()
        facts.append("all needed but those that were kept" if kept else "all needed")
    return [*facts, puzzle.difficulty if puzzle.unique else "any answer will do"]


def puzzle_data(puzzle: Puzzle, steps: bool) -> dict[str, object]:
    data: dict[str, object] = {"clues": puzzle.clues, "solution": puzzle.solution}
    data["sum"] = puzzle.solution.sum
    data |= {"minimal": puzzle.minimal, "difficulty": puzzle.difficulty, "unique": puzzle.unique}
    if puzzle.totals:
        data["totals"] = puzzle.totals
    if puzzle.pupil:
        data["pupil"] = puzzle.pupil
    if steps:
        data["steps"] = list(map(public_fields, puzzle.steps))
    return data


def no_square_text(problem: Problem, proof: Impossible, wider: object) -> str:
    """Say why there is no puzzle, and which `wider` values would give one, if any."""
    text = f"there is no square to make a puzzle from ({problem})"
    if reason := worded(proof, problem):
        text += f": {reason}"
    if wider:
        text += f". There is one with more numbers: try --values {wider}"
    return text
