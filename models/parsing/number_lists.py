"""Parsing the list of numbers that follows `in`, such as `[1, 3, 5..9]`."""

from functools import lru_cache

from frenicle.models.numbers import Number
from frenicle.models.parsing.expressions import Parser
from frenicle.models.trees import added, number_of

MAX_LIST_LENGTH = 10_000

Run = tuple[Number, int]
"""Numbers that rise by 1: the first, and how many there are."""


def number_list(parser: Parser) -> tuple[Number, ...]:
    """Parse a list, and return its numbers in rising order."""
    closing = "}" if parser.accept("{") else "]"
    if closing == "]":
        parser.expect("[", "a list such as [1, 3, 5]")

    def number() -> Number:
        start = parser.peek()
        in_figures = parser.peek(start.text == "-").kind == "number"
        value = parser.product() if in_figures else parser.sum()
        while parser.peek().text in ("+", "-"):
            if parser.peek().text == "-" and parser.peek(1).kind == "number":
                raise parser.peek().fault("write a range with two dots, as in 1..9")
            value = added([value, parser.product()])
        if (found := number_of(value)) is None:
            raise start.fault("the list holds numbers, not cells")
        return found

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
