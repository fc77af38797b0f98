"""Sujiko and Suko: 3×3 grids whose totals are printed in circles and, in Suko, by colour.

In text the totals are the four circles' in reading order. A Suko's go on with each cell's colour
and each colour's total, as in "24 19 18 17; YGG/YGB/BBB; Y=14 G=17 B=14".
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from frenicle.models.constraints import Total
from frenicle.models.errors import InputError, quoted
from frenicle.models.figures.figure import Listed, PrintedTotal
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.numbers import exact
from frenicle.models.rules import cell_at

_IN_CIRCLES = "The four numbers round each circle add up to the total in it."
NEWSPAPERS = {
    "sujiko": [_IN_CIRCLES],
    "suko": [_IN_CIRCLES, "The numbers of each colour add up to that colour's total."],
}
"""Each family's rules, as its solver is told them."""

GRID = Rectangle((3, 3))
CIRCLES: dict[tuple[int, ...], str] = {
    (0, 1, 3, 4): "the top left circle",
    (1, 2, 4, 5): "the top right circle",
    (3, 4, 6, 7): "the bottom left circle",
    (4, 5, 7, 8): "the bottom right circle",
}
COLOURS = {name[0].upper(): name for name in ("yellow", "green", "blue", "orange", "purple", "red")}
EXAMPLES = {"sujiko": "21 15 27 22", "suko": "24 19 18 17; YGG/YGB/BBB; Y=14 G=17 B=14"}


def rules_of(totals: Iterable[PrintedTotal]) -> list[Total]:
    def name(each: PrintedTotal) -> str:
        return f"the {each.colour} region" if each.colour else CIRCLES[each.cells]

    return [
        Total(Listed(GRID.shape, (each.cells,), (name(each),)), "", Fraction(0), each.total)
        for each in totals
    ]


def totals_text(totals: Sequence[PrintedTotal]) -> str:
    """Write the totals as `as_totals` reads them."""
    circles = " ".join(str(each.total) for each in totals if not each.colour)
    regions = {each.colour[0].upper(): each for each in totals if each.colour}
    if not regions:
        return circles
    initials = {cell: initial for initial, each in regions.items() for cell in each.cells}
    rows = GRID.in_rows([initials[cell] for cell in range(GRID.cells)])
    amounts = " ".join(f"{initial}={each.total}" for initial, each in regions.items())
    return f"{circles}; {'/'.join(map(''.join, rows))}; {amounts}"


def totals_lines(totals: Sequence[PrintedTotal]) -> list[str]:
    """Make the line by which a text states the totals, if there are any."""
    family = "Suko" if len(totals) > len(CIRCLES) else "Sujiko"
    return [f"{family} totals: {totals_text(totals)}"] if totals else []


def as_totals(family: str, given: object) -> tuple[PrintedTotal, ...]:
    """Read totals from text, from four numbers, or from dicts of `cells` and `total`."""
    listed = list(given) if isinstance(given, list | tuple) else []
    if listed and all(isinstance(each, Mapping) for each in listed):
        found = _from_dicts(listed)
    else:
        found = _from_text(" ".join(map(str, listed)) if listed else str(given))
    circles = [each.cells for each in found if not each.colour]
    coloured = sorted(cell for each in found if each.colour for cell in each.cells)
    if circles != list(CIRCLES) or coloured != (list(range(9)) if family == "suko" else []):
        more = ", each cell's colour, and each colour's total" if family == "suko" else ""
        raise InputError(
            f"a {family}'s totals are those of its four circles{more}, as in "
            f"'{EXAMPLES[family]}', not {quoted(given)}"
        )
    return tuple(found)


def _from_text(text: str) -> list[PrintedTotal]:
    """Read what a text says. If it is of another form, there are no totals."""
    found = re.fullmatch(
        r"([^A-Z]*+)(?:((?:[A-Z][\s/;,]*+){9})((?:[A-Z] ?=[^A-Z]++)++))?", text.upper()
    )
    numbers = re.findall(r"[^\s,;]+", found[1]) if found else []
    if not found or len(numbers) != len(CIRCLES):
        return []
    totals = [
        PrintedTotal(cells, exact(n, "a total")) for cells, n in zip(CIRCLES, numbers, strict=True)
    ]
    initials = re.findall("[A-Z]", found[2] or "")
    for initial, amount in re.findall(r"([A-Z]) ?=([^A-Z]+)", found[3] or ""):
        if initial not in COLOURS:
            raise InputError(
                f"{initial} is not the initial of one of {', '.join(COLOURS.values())}"
            )
        cells = tuple(cell for cell, own in enumerate(initials) if own == initial)
        if not cells:
            raise InputError(f"{initial} has a total, but no cell has that colour")
        totals.append(PrintedTotal(cells, exact(amount.strip(" ,;"), "a total"), COLOURS[initial]))
    return totals


def _from_dicts(listed: Sequence[Mapping[str, object]]) -> list[PrintedTotal]:
    """Read the circles in any order. The other groups take the colours in turn."""
    circles: dict[tuple[int, ...], PrintedTotal] = {}
    regions: list[PrintedTotal] = []
    colours = iter(COLOURS.values())
    for each in listed:
        places = each.get("cells")
        if not isinstance(places, list | tuple) or not places:
            return []
        cells = tuple(sorted(cell_at(place, GRID) for place in places))
        total = exact(each.get("total"), "a total")
        if cells in CIRCLES and cells not in circles:
            circles[cells] = PrintedTotal(cells, total)
        else:
            regions.append(PrintedTotal(cells, total, next(colours, None)))
    return [*(circles[cells] for cells in sorted(circles)), *regions]
