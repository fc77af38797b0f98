"""A completion as text, as JSON, as a grid in any format, or as a picture."""

from itertools import chain

import numpy as np

from frenicle.api.completing import Completion, headline, named, summary
from frenicle.api.showing.output import Output
from frenicle.api.square import grid_of
from frenicle.api.steps import numbered
from frenicle.formats.kinds import REPORTS
from frenicle.formats.write.figures import as_text
from frenicle.formats.write.styles import grid_text, spell
from frenicle.models.remarks import log

MAX_MARKED = 10_000
"""A conflict in a grid with more cells than this is listed, not drawn."""


def completion_data(result: Completion, steps: bool) -> dict[str, object]:
    grid = None if result.square is None else grid_of(result.square)
    data: dict[str, object] = {"status": result.status, "grid": grid}
    for name in ("sum", "conflict", "minimal", "reason", "unique", "free", "forced", "notes"):
        data[name] = getattr(result, name)
    data["unknowns"] = dict(result.unknowns)
    data["otherwise"] = None if result.otherwise is None else grid_of(result.otherwise)
    if steps:
        data["steps"] = list(map(vars, result.steps))
    return data


def show_completion(
    result: Completion, out: Output, steps: bool, title: str = "", draw: str | None = None
) -> None:
    """Write a result that is solved or impossible. `title` and `draw` are for a picture."""
    clues, data = result.problem.written_clues, completion_data(result, steps)
    if result.square is not None:
        grid = grid_of(result.square)
        said, way = summary(result, result._least), numbered(result.steps)
        if out.format not in REPORTS:
            for note in result.notes:
                log.info("%s", note)
        remarks = "".join(f"\n# {line}" for line in [*said, *result.notes, *way])
        text = grid_text(grid) + remarks if out.format == "text" else None
        below = [*said[-1:], *way] if result.unknowns else way
        out.grid(
            grid,
            data=data,
            text=text,
            title=title or " ".join(said[:1]),
            clues=clues.given,
            draw=draw,
            notes=below,
            labelled=steps,
        )
        return
    marked = np.zeros(clues.shape, dtype=bool)
    for place in result.conflict:
        marked.flat[result.problem.figure.cell(*place) or 0] = True
    text = "\n".join([headline(result), *_conflict(result), *result.notes, *_otherwise(result)])
    out.grid(
        clues,
        data=data,
        text=text,
        title=title or headline(result),
        clues=clues.given,
        conflicts=marked,
    )


def _otherwise(result: Completion) -> list[str]:
    if result.otherwise is None:
        return []
    lines, problem = [grid_text(grid_of(result.otherwise))], result.problem
    if result.otherwise.sum is not None:
        total = problem.notation.spelt(result.otherwise.sum)
        lines.append(f"Its {problem.sum_noun} is {total}.")
    return ["In other numbers:", *lines]


def _conflict(result: Completion) -> list[str]:
    cells, clues = result.conflict, result.problem.written_clues
    if not cells:
        return []
    lines, chosen = [], set(cells)
    if result.problem.cells <= MAX_MARKED:
        words = [
            [
                ("[{}]" if (r, c) in chosen else "{} ").format(
                    spell(value, "text", ".", clues.notation)
                )
                for c, value in enumerate(row, 1)
            ]
            for r, row in enumerate(clues.tolist(), 1)
        ]
        drawn = as_text(clues.figure, list(chain(*words))).split("\n")
        lines = [line.rstrip() for line in drawn]
    which = "in brackets" if lines else f"at (row,column) {named(cells)}"
    if len(cells) == 1:
        lines.append(f"The clue {which} is impossible on its own.")
    else:
        lines.append(f"The {len(cells):,} clues {which} conflict.")
    if not result.minimal:
        lines.append("The search stopped early, so this set may not be minimal.")
    elif len(cells) > 1:
        lines[-1] += " Without any one of them, the rest of them can be completed."
    return lines
