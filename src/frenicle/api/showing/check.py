"""What a check found in one square, as text, as JSON or as a picture."""

from frenicle.api.checking import Check
from frenicle.api.showing.output import Output
from frenicle.api.square import grid_of
from frenicle.formats.kinds import PICTURES
from frenicle.formats.write.styles import grid_text
from frenicle.models.checking.arithmetic import MAX_LISTED
from frenicle.models.checking.faults import Violation
from frenicle.models.grid import Grid
from frenicle.models.numbers import item

SHOWN = 12
"""The most lines of one kind in the text. JSON has more."""

MAX_SHOWN_SIDE = 30


def violation_data(fault: Violation) -> dict[str, object]:
    return {name: value for name, value in vars(fault).items() if value not in (None, ())}


def violation_lines(faults: tuple[Violation, ...], most: int = SHOWN) -> list[str]:
    """The first broken rules, and everything about the values."""
    sums = [str(fault) for fault in faults if fault.kind in ("sum", "rule")]
    opening = "and at least" if len(sums) == MAX_LISTED else "and"
    more = f"{opening} {len(sums) - most} more sums are off"
    shown = sums if len(sums) <= most + 1 else [*sums[:most], more]
    return shown + [str(fault) for fault in faults if fault.kind not in ("sum", "rule")]


def sum_noun(family: str) -> str:
    return "product" if family == "multiplicative" else "sum"


def _findings(found: Check, grid: Grid, most: int) -> list[str]:
    lines = violation_lines(found.violations, most)
    if found.swap:
        cells, spelt = [grid.figure.cell(*at) or 0 for at in found.swap], grid.notation.spelt
        ends = [f"{spelt(item(grid.numbers.flat[c]))} ({grid.figure.place(c)})" for c in cells]
        lines.append(f"to mend it, swap {' and '.join(ends)}")
    return lines


def show_check(found: Check, out: Output, title: str = "", draw: str | None = None) -> None:
    assert found._drawn
    grid, headline = found._drawn
    if out.format in PICTURES:
        from frenicle.pictures import marks, sheets

        if not title:
            title = found.construction or "" if draw == "stages" else headline
        notes, rings = _findings(found, grid, 6), found.swap or ()
        board = marks.Board(grid, title, notes, faults=found.violations, rings=rings)
        with out.opened() as file:
            sheets.single(file, out.format, board, draw)
        return
    lines = [headline, *(f"  {line}" for line in _findings(found, grid, SHOWN))]
    others = {name: own for name, own in found.sums.items() if own is not None and own != found.sum}
    spelt = grid.notation.spelt
    names = [
        f"{name} ({sum_noun(name)} {spelt(others[name])})" if name in others else name
        for name in found.properties
    ]
    lines.append(f"properties: {', '.join(names) or 'none'}")
    if found.dudeney:
        lines.append(f"Dudeney group: {found.dudeney}")
    if found.construction:
        lines.append(f"construction: {found.construction}, {found.transform}")
    canonical = grid_of(found.canonical)
    if max(grid.shape) <= MAX_SHOWN_SIDE ** (1 if grid.figure.is_grid else 2):
        lines += ["canonical form:", grid_text(canonical)]
    faults = [violation_data(fault) for fault in found.violations]
    data = vars(found) | {"sums": dict(found.sums), "canonical": canonical, "violations": faults}
    del data["_drawn"]
    out.report(text="\n".join(lines), data=data)
