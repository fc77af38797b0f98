"""What a sheet of puzzles says: all that makes each answer the only one."""

import re
from itertools import pairwise

from frenicle.models.newspapers import NEWSPAPERS
from frenicle.models.numbers import Number
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool

MAX_WRITTEN = 200
"""A longer list of values is cut short."""

_UNSEEN = "star", "cycle", "path", "edge-magic", "vertex-magic"
_KINDS = {
    Domain.INTEGERS: "whole numbers, which may be 0 or negative",
    Domain.POSITIVE: "whole numbers from 1 up",
    Domain.NONNEGATIVE: "whole numbers from 0 up",
    Domain.RATIONALS: "any numbers, which may be fractions or negative",
    Domain.PRIMES: "prime numbers",
    Domain.SQUARES: "square numbers: 1, 4, 9 and so on",
    Domain.CUBES: "cube numbers: 1, 8, 27 and so on",
}
_AIMS = {
    "magic": "every row, every column and both diagonals add up to",
    "multiplicative": "every row, every column and both diagonals multiply to",
    "blocks": "the four numbers in every 2×2 block add up to",
    "triangle": "each side of the triangle adds up to",
    "hexagon": "every straight row, in all three directions, adds up to",
    "star": "the four numbers on each line add up to",
    "cycle": "the three numbers on each side add up to",
}
"""The rules of the families that pupils meet, as a teacher would put them."""


def usual_title(problem: Problem) -> str:
    if problem.family in NEWSPAPERS:
        return problem.family.capitalize()
    if problem.family in ("star", "triangle", "hexagon", "cube"):
        return f"Magic {problem.family}s"
    return "Magic squares" if problem.family == "magic" else "Number puzzles"


def plain_instructions(problem: Problem, sum_hidden: bool) -> list[str]:
    """Tell a pupil what to do with a drawn puzzle."""
    lines, noun = instructions(problem, drawn=True), problem.sum_noun
    usual = len(problem.wording) - problem.own_rules == 1
    if usual and (aim := _AIMS.get(problem.family)):
        target = f"the same {noun}" if sum_hidden else f"the {noun} shown"
        lines[0] = f"Fill in the blanks so that {aim} {target}."
    elif problem.family in NEWSPAPERS:
        lines[0] = f"Fill in the blanks so that {lines[0][0].lower()}{lines[0][1:]}"
    else:
        lines[0] = f"Fill in the blanks. {lines[0]}"
    lines[-1] = re.sub(r"(?<= )-(?=\d)", "−", lines[-1])
    if sum_hidden:
        lines[0] += f" Work out that {noun} too."
    return lines


def instructions(problem: Problem, drawn: bool = False) -> list[str]:
    """State the rules and the values, but not the sum, which may differ from puzzle to puzzle.

    Unless the figure is `drawn`, lines that its rows do not show are listed.
    """
    split = len(problem.wording) - problem.own_rules
    lines, own = list(problem.wording[:split]), problem.wording[split:]
    plain = [rule for rule in problem.totals if rule.which == 0 and rule.multiple == 1]
    if plain and any(rule.which or rule.multiple not in (0, 1) for rule in problem.totals):
        lines.append(
            f"The sum that is given is that of {plain[0].label(plain[0].groups.cells(0))}."
        )
    if hidden := not drawn and problem.family in _UNSEEN:
        groups = (cells for rule in plain for cells in rule.groups.cells().tolist())
        listed = (" + ".join(map(problem.figure.symbol, cells)) for cells in groups)
        lines.append(f"These have the sum: {'; '.join(listed)}.")
    if own:
        lines.append(f"{'Also' if lines else 'The rules'}: {'; '.join(own)}.")
    if own or hidden:
        lines.append(cell_names(problem))
    return [*lines, _values(problem)]


def stated_sum(problem: Problem, total: Number | None) -> str:
    return "" if total is None else f"{problem.sum_noun} {problem.notation.spelt(total)}"


def cell_names(problem: Problem) -> str:
    figure, key = problem.figure, "Here r2c3 is the third cell of row 2"
    if figure.names:
        rows = " / ".join(map(" ".join, figure.in_rows(figure.names)))
        key = f"Row by row, the cells are {rows}"
    return f"{key}, and S is the {problem.sum_noun}." if problem.has_sum else f"{key}."


def _values(problem: Problem) -> str:
    values, spelt = problem.values, problem.notation.spelt
    often = (
        "A number may be used more than once." if problem.repeats else "No number is used twice."
    )
    if not isinstance(values, Pool):
        return f"Use {_KINDS[values]}. {often}"
    items = values.items
    steps = {b - a for a, b in pairwise(items[:MAX_WRITTEN])}
    if (
        len(items) > 3
        and len(steps) == 1
        and (isinstance(items, range) or len(items) <= MAX_WRITTEN)
    ):
        step = steps.pop()
        listed = f"{spelt(items[0])} to {spelt(items[-1])}"
        if step != 1:
            listed += f" in steps of {spelt(step)}"
    else:
        listed = ", ".join(map(spelt, items[:MAX_WRITTEN]))
        if len(items) > MAX_WRITTEN:
            listed += ", ..."
    if problem.uses_all_values:
        return f"Use the numbers {listed}, " + (
            "each once." if values.distinct else "as often as listed."
        )
    if not problem.repeats and not values.distinct:
        often = "No number is used more often than it is listed."
    return f"Choose among the numbers {listed}. {often}"
