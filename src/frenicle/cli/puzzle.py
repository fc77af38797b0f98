"""`frenicle puzzle`."""

from typing import Any

import click

from frenicle.api.puzzles import Puzzle, puzzles
from frenicle.api.square import grid_of
from frenicle.api.steps import numbered
from frenicle.api.worksheets import instructions, stated_sum
from frenicle.cli import exits, options, output, problems
from frenicle.formats.kinds import PICTURES
from frenicle.formats.write.sections import Item, Section
from frenicle.models.families import FAMILIES
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.problem import Problem


@click.command(epilog=f"FAMILY is one of: {', '.join([*FAMILIES, *FIGURES])}.")
@problems.arguments
@click.option("--difficulty", metavar="D", help="easy, medium or hard, with the sum given [any].")
@click.option("--givens", type=int, metavar="K", help="This many clues [only those needed].")
@click.option("--number", type=int, default=1, metavar="K", help="This many puzzles [1].")
@click.option("--steps", is_flag=True, help="Put the way to each answer in the key.")
@options.seed
@options.workers
@options.time_limit
@output.options(output.GRIDS)
def command(number: int, out: output.Output, **given: Any) -> int:
    """Make clues that are proved to have exactly one completion, with their key.

    \b
    Examples:
      frenicle puzzle magic 4
      frenicle puzzle magic 3 --values 1..50 --difficulty medium
      frenicle puzzle star 6
      frenicle puzzle magic 4 --difficulty medium --number 12 --steps --output sheet.pdf
    """
    names = "difficulty", "givens", "steps", "seed", "workers", "time_limit"
    how = {name: given.pop(name) for name in names}
    with problems.charged_to(how):
        problem = problems.described(**given)
    made = puzzles(problem, number, **how)
    if number == 1:
        _show(list(made), problem, how["steps"], out)
    else:
        out.until_stopped(made, lambda some: _show(list(some), problem, how["steps"], out))
    return exits.ANSWERED


def _show(made: list[Puzzle], problem: Problem, steps: bool, out: output.Output) -> None:
    sheet, key = [], []
    for index, puzzle in enumerate(made, 1):
        name, clues = f" {index}" * (len(made) > 1), puzzle.problem.clues
        total = stated_sum(problem, puzzle.solution.sum)
        facts = _facts(puzzle, problem) if out.format == "text" else [total, puzzle.difficulty]
        title, answer = (f"{word}{name}" for word in ("Puzzle", "Solution"))
        if out.format in PICTURES:
            title = answer = str(index)
        sheet.append(Item(f"{title}: {', '.join(filter(None, facts))}", clues, clues=clues))
        answer = ", ".join(filter(None, [answer, total]))
        key.append(Item(answer, grid_of(puzzle.solution), numbered(puzzle.steps), clues))
    opening = [problem.title] * bool(problem.title) + instructions(problem, out.format in PICTURES)
    sections = [Section("Puzzles", sheet, opening), Section("Key", key)]
    out.worksheet(sections, data=[_data(puzzle, steps) for puzzle in made])


def _facts(puzzle: Puzzle, problem: Problem) -> list[str | None]:
    """Clues that are all needed without the sum may not be, once it is stated."""
    clues = int(puzzle.problem.clues.given.sum())
    told = puzzle.problem.sum is not None or 0 in problem.sums_from_values or not problem.has_sum
    needed = "all needed" + " but those that were kept" * bool(problem.clues.given.any())
    return [
        str(problem.without_clues()),
        stated_sum(problem, puzzle.solution.sum) * (problem.sum is None),
        f"{clues} clue{'s' * (clues != 1)}",
        needed * (puzzle.minimal and told and clues > 0),
        puzzle.difficulty,
    ]


def _data(puzzle: Puzzle, steps: bool) -> dict[str, object]:
    data = {"clues": puzzle.clues, "solution": puzzle.solution, "sum": puzzle.solution.sum}
    more = {"minimal": puzzle.minimal, "difficulty": puzzle.difficulty}
    return {**data, **more, **({"steps": list(map(vars, puzzle.steps))} if steps else {})}
