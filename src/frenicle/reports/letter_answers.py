"""An answer in the asker's letters, in words and as a grid."""

from frenicle.formats.write.figure_text import as_text
from frenicle.models.lowering.in_letters import InLetters
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered


def as_grid(general: InLetters, problem: Problem) -> Lettered:
    """Make a grid that shows these texts, for drawing."""
    blank = problem.without_clues().clues
    texts = tuple((at, Polynomial(), text) for at, text in enumerate(general.cells) if text)
    return Lettered(blank.numbers, blank.given, blank.figure, problem.notation, texts)


def letter_lines(general: InLetters, problem: Problem) -> list[str]:
    """List what is said under the grid of letters, which leads on to an answer in numbers."""
    lines = [f"{problem.sum_noun.capitalize()} {general.sum}."] if general.sum else []
    if general.relations:
        lines.append(f"The rules need {', '.join(general.relations)}.")
    if None in general.cells:
        lines.append("The letters do not settle the cells that are still blank.")
    return [*lines, "In numbers:"]


def letters_text(general: InLetters, problem: Problem, in_numbers: str) -> str:
    """Write the grid of letters. All else goes in comments, so that it can be read back."""
    grid = as_text(problem.figure, [text or "." for text in general.cells]).rstrip()
    lines = [*letter_lines(general, problem), *in_numbers.split("\n")]
    return "\n".join([grid, *(f"# {line.removeprefix('# ')}" for line in lines)])
