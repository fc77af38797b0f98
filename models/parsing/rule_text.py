"""Parsing the text of a rule into constraints.

    rule = sum { sign sum }+ | sum "in" "[" number { "," number } "]" | word "(" sum { "," sum } ")"

A plain total becomes a `Total`, which every engine takes.
"""

import re
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from frenicle.models.constraints import (
    Among,
    Comparison,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Sign,
    Total,
)
from frenicle.models.errors import quoted
from frenicle.models.figures.drawing import Drawing
from frenicle.models.figures.figure import Figure, Listed
from frenicle.models.numbers import Number
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import Parser, TextError, Token
from frenicle.models.polynomials import SUM, Polynomial, S

MAX_LIST_LENGTH = 10_000
WORDS = ("odd", "even", "different", "consecutive")

Side = tuple[Polynomial, str]
"""An expression and its text."""
Run = tuple[Number, int]
"""Numbers that rise by 1: the first, and how many there are."""

_SIGNS: dict[str, Sign] = {"=": "=", "!=": "!=", "<": "<", "<=": "<=", ">": "<", ">=": "<="}


def parse_rule(text: str, figure: Figure, budget: Budget) -> list[Constraint]:
    """Return the constraints that one rule states. Raises TextError or OverBudgetError."""
    parser = Parser(text, lambda name: _variable(name, figure, parser), budget)
    name, first = " ".join(text.split()), parser.peek()
    rules: list[Constraint]
    if first.text.lower() in WORDS and parser.peek(1).text == "(":
        rules = _worded(parser, name)
    else:
        left = parser.labelled()
        if parser.accept("in"):
            rules = [Among((left[0],), _candidates(parser), name=name, labels=(left[1],))]
        else:
            rules = _chain(parser, left, figure)
    if parser.peek().kind != "end":
        raise parser.peek().unexpected("an operator, or the end of the rule")
    return rules


def cell_named(name: Token, figure: Figure) -> int:
    """Find a cell by its own name, or as r2c3 for row 2, column 3."""
    names = figure.cells_by_name if isinstance(figure, Drawing) else {}
    if name.text in names:
        return names[name.text]
    if place := re.fullmatch(r"(?i)r([0-9]{1,9})c([0-9]{1,9})", name.text):
        if (cell := figure.cell(int(place[1]), int(place[2]))) is None:
            raise name.fault(f"{name.text} is outside the {figure.noun}")
        return cell
    close = [known for known in [*names, "S"] if known.lower() == name.text.lower()]
    close += get_close_matches(name.text, names, n=1)
    hint = f"Did you mean {quoted(close[0])}? " if close else ""
    if 1 < len(name.text) < 5 and names.keys() >= set(name.text):
        hint = f"To multiply, write {'*'.join(name.text)}. "
    ends = [figure.symbol(cell) for cell in (0, figure.cells - 1)]
    raise name.fault(
        f"unknown cell {quoted(name.text)}. {hint}The cells run from {ends[0]} to {ends[1]}"
    )


def _variable(name: Token, figure: Figure, parser: Parser) -> int:
    if parser.peek().text == "(":
        if name.text.lower() in WORDS:
            raise name.fault(f"{name.text}(...) is a whole rule, and cannot be part of another")
        raise name.fault(
            f"unknown function {quoted(name.text)}. Choose from: {', '.join(WORDS)}. "
            "To multiply, write *"
        )
    return SUM if name.text == "S" else cell_named(name, figure)


def _worded(parser: Parser, name: str) -> list[Constraint]:
    word, _ = parser.take(), parser.take()
    sides = [parser.labelled()]
    while parser.accept(","):
        sides.append(parser.labelled())
    parser.expect(")", "a comma or )")
    if (kind := word.text.lower()) in ("odd", "even"):
        return [
            Parity((side,), kind == "odd", name=f"{kind}({label})", labels=(label,))
            for side, label in sides
        ]
    if len(sides) < 2:
        raise word.fault(f"{kind} takes two expressions or more")
    expressions, labels = zip(*sides, strict=True)
    return [
        (Different if kind == "different" else Consecutive)(expressions, name=name, labels=labels)
    ]


def _candidates(parser: Parser) -> tuple[Number, ...]:
    closing = "}" if parser.accept("{") else "]"
    if closing == "]":
        parser.expect("[", "a list such as [1, 3, 5]")

    def number() -> Number:
        start, value = parser.peek(), parser.product()
        if parser.peek().text == "-":
            raise parser.peek().fault("write a range with two dots, as in 1..9")
        if value.degree:
            raise start.fault("the list holds numbers, not cells")
        return value.constant

    opening, runs = parser.peek(), list[Run]()
    while True:
        start, low = parser.peek(), number()
        high = number() if parser.accept("..") else low
        if high < low:
            raise start.fault("a range must rise, as in 2..8")
        runs.append((low, int(high - low) + 1))
        if not parser.accept(",") or parser.peek().text == closing:
            parser.expect(closing, f"a comma or {closing}")
            break
    merged = _merged(runs)
    if (length := sum(count for _, count in merged)) > MAX_LIST_LENGTH:
        raise opening.fault(f"a list holds {MAX_LIST_LENGTH:,} numbers at most")
    fractions = sum(count for first, count in merged if first % 1)
    parser.budget.list_numbers(length - fractions, fractions)
    return _written_out(merged)


def _merged(runs: list[Run]) -> tuple[Run, ...]:
    """Join the runs that overlap, so that each number is in just one."""
    merged: list[Run] = []
    for first, count in sorted(runs, key=lambda run: (run[0] % 1, run[0])):
        if merged:
            start, length = merged[-1]
            if (first - start) % 1 == 0 and first <= start + length:
                merged[-1] = start, max(length, int(first - start) + count)
                continue
        merged.append((first, count))
    return tuple(merged)


@lru_cache(maxsize=8)
def _written_out(runs: tuple[Run, ...]) -> tuple[Number, ...]:
    """List the numbers in rising order. The cache lets many rules share one long list."""
    return tuple(sorted(first + k for first, count in runs for k in range(count)))


def _chain(parser: Parser, first: Side, figure: Figure) -> list[Constraint]:
    """Parse a chain of comparisons. Equal sides are each tied to one: S or a number, if it can."""
    runs, signs = [[first]], []
    while sign := parser.accept(*_SIGNS):
        if sign.text != "=":
            runs.append([])
            signs.append(sign.text)
        runs[-1].append(parser.labelled())
    if runs == [[first]]:
        raise parser.peek().unexpected("an operator, a sign such as = or <, or 'in'")
    if not any(side.degree for run in runs for side, _ in run):
        raise TextError("the rule names no cell", 0)
    rules: list[Constraint] = []
    for run in runs:
        plain = [side for side in run if side[0].variables in ((), (SUM,))]
        anchor = min(plain, key=lambda side: side[0].degree, default=run[-1])
        others = [side for side in run if side is not anchor]
        parser.budget.multiply(len(others) * len(anchor[0].terms))
        for side in others:
            parser.budget.step(len(anchor[0].terms))
            rules.append(equation(side, anchor, figure))
    for written, (before, after) in zip(signs, pairwise(runs), strict=True):
        left, right = before[-1], after[0]
        (low, _), (high, _) = sides = (right, left) if ">" in written else (left, right)
        name, labels = f"{left[1]} {written} {right[1]}", (sides[0][1], sides[1][1])
        rules.append(Comparison((low, high), _SIGNS[written], name=name, labels=labels))
    return rules


def equation(left: Side, right: Side, figure: Figure) -> Constraint:
    """Make left = right a total if it is one, and otherwise solve it for S if that can be done."""
    name, gap = f"{left[1]} = {right[1]}", left[0] - right[0]
    weights = gap.weights
    share = weights.pop(SUM, 0)
    if gap.degree == 1 and len(set(weights.values())) == 1:
        weight = Fraction(next(iter(weights.values())))
        plain = Polynomial.total(weights)
        label = next((text for side, text in (left, right) if side == plain), None)
        label = label or " + ".join(map(figure.symbol, weights))
        groups = Listed(figure.shape, (tuple(weights),), (label,))
        return Total(
            groups, "", -share / weight, (Polynomial.number(-gap.constant / weight)).constant
        )
    rest = gap - S * share
    if share and rest.degree and SUM not in rest.variables:
        label = left[1] if right[0] == S else right[1] if left[0] == S else f"S by {name}"
        return Comparison((rest * Fraction(-1, share), S), "=", name=name, labels=(label, "S"))
    return Comparison((left[0], right[0]), "=", name=name, labels=(left[1], right[1]))
