"""Words for a sum that the values share out, and for the centre of a 3×3 square."""

from frenicle.reports.telling.equation_text import listing, sentence
from frenicle.reports.telling.names import Names, how_often, subject
from frenicle.solver.puzzles.steps.moves import Centred, Move, Shared

MAX_NAMED_LINES = 5


def shared(reason: Shared, move: Move, names: Names) -> str:
    rule, total = reason.lines[0].rule, names.spelt(reason.total)
    assert rule
    numbers = "the numbers" if rule.power == 1 else f"the numbers, to the power {rule.power},"
    share, value = rule.target({rule.which: move.value}) or 0, names.spelt(move.value)
    each = f"{total} ÷ {len(reason.lines)} = {names.spelt(share)}"
    if reason.times > 1:
        each = f"{reason.times} × {each}"
    name = names.name(move.variable)
    ending = (
        f"{name} is {each}" if share == move.value else f"each has {each}, and {name} is {value}"
    )
    holding = f"{_lines(reason, names)} hold each of them {how_often(reason.times)}, so {ending}"
    return f"{sentence(f'{numbers} add up to {total}')} {sentence(holding)}"


def _lines(reason: Shared, names: Names) -> str:
    called, rule = [subject(fact) for fact in reason.lines], reason.lines[0].rule
    assert rule
    if len(called) == sum(total.groups.count for total in names.problem.totals):
        return f"together the {len(called)} lines"
    if MAX_NAMED_LINES < len(called) == rule.groups.count:
        return f"{called[0]}, {called[1]} and so on to {called[-1]}"
    return listing(called)


def centred(reason: Centred, move: Move, names: Names) -> str:
    """Word a step that finds a 3×3 square's centre from its sum, or the sum from the centre."""
    centre, total = reason.fact.expressions
    name, value, sums = names.name(move.variable), names.spelt(move.value), names.arithmetic()
    if reason.fact.product:
        rule = "the cube of the centre is the product"
        if move.variable < 0:
            working = f"{name} is {sums.side(centre)} = {value}"
        else:
            working = f"{name} is {value}: {value} × {value} × {value} = {sums.side(total)}"
    elif move.variable < 0:
        rule, working = "the sum is 3 times the centre", f"{name} is {sums.side(centre)} = {value}"
    else:
        rule = "the centre is a third of the sum"
        working = f"{name} is {sums.solution(centre, total, move.value)}"
    return sentence(f"in a 3×3 magic square {rule}, so {working}")
