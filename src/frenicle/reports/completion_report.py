"""A completion as text, JSON, HTML, a grid in any format, or a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Literal

import numpy as np

from frenicle.formats.kinds import REPORTS
from frenicle.formats.write import notebook
from frenicle.formats.write.figure_text import as_text
from frenicle.formats.write.styles import grid_text, spell
from frenicle.models.grid import Grid
from frenicle.models.lowering.in_letters import InLetters
from frenicle.models.making import make_problem
from frenicle.models.newspapers import totals_lines
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import S
from frenicle.models.problem import Problem
from frenicle.models.remarks import log
from frenicle.models.unknowns import Lettered
from frenicle.reports.json_fields import public_fields
from frenicle.reports.letter_answers import as_grid, letter_lines, letters_text
from frenicle.reports.notebook_figures import figure_html
from frenicle.reports.optimum_text import optimum, standing
from frenicle.reports.reasons import worded
from frenicle.reports.square import Square, grid_of
from frenicle.reports.step import Step, numbered
from frenicle.solver.presolve.proofs import Impossible

if TYPE_CHECKING:
    from frenicle.reports.output import Output
    from frenicle.solver.optimisation.objective import Objective

MAX_MARKED = 10_000
"""A conflict in a grid with more cells than this is listed, not drawn."""


MAX_NAMED = 40

Cells = tuple[tuple[int, int], ...]


@dataclass(frozen=True, kw_only=True)
class Completion:
    """What `complete` found. Cells are (row, column), counted from 1."""

    status: Literal["solved", "impossible", "unknown"]
    problem: Problem = field(repr=False)
    """The problem that was answered, with any values that were assumed."""
    square: Square | None = None
    unique: bool | None = None
    """Whether there is no other completion (as good, if the best was sought), where known."""
    free: int = 0
    """If there are infinitely many completions, how many cells can be chosen before all follow."""
    forced: Cells = ()
    """If there are infinitely many, the blanks that the rules make the same in all of them."""
    conflict: Cells = ()
    """If impossible, clues that cannot be completed even with all the others left out."""
    minimal: bool | None = None
    """If impossible, whether leaving out any one of those was seen to allow a completion."""
    reason: str | None = None
    """Why it is impossible or unknown, or why the search for the best was cut short."""
    notes: tuple[str, ...] = ()
    """What was assumed, and what other values would allow."""
    unknowns: Mapping[str, Number | None] = field(default_factory=dict, hash=False)
    """The value of each letter in the grid; None if the cells do not fix it."""
    steps: tuple[Step, ...] = ()
    """If they were asked for, the way to the completion."""
    otherwise: Square | None = None
    """If 1..cells was assumed and is impossible, a completion in other numbers."""
    objective: Number | None = None
    """If the best was sought, the best value that was found."""
    bound: Number | None = None
    """If the best was sought, a value that no completion is better than, by proof."""
    optimal: bool | None = None
    """If the best was sought, whether `square` is proved to be that."""
    _assumed: str | None = field(default=None, repr=False, compare=False)
    """The values that were assumed, such as "1 to 9", if it is impossible in them."""
    _objective: "Objective | None" = field(default=None, repr=False, compare=False)
    _letters: Lettered | None = field(default=None, repr=False, compare=False)
    """The cells that hold letters, if it is impossible and they tie cells together."""
    _general: InLetters | None = field(default=None, repr=False, compare=False)
    _own_values: bool = field(default=False, repr=False, compare=False)
    """Whether the values were the asker's choice."""

    @property
    def expressions(self) -> list[list[str | None]] | None:
        """The grid in the asker's letters, if the rules' equations leave any of them free."""
        return self.problem.figure.in_rows(self._general.cells) if self._general else None

    @property
    def sum_expression(self) -> str | None:
        """The sum in those letters."""
        return self._general.sum if self._general else None

    @property
    def grid(self) -> list[list[Number]] | None:
        return None if self.square is None else self.square.grid

    @property
    def sum(self) -> Number | None:
        return None if self.square is None else self.square.sum

    def _repr_html_(self) -> str:
        clues = _clues(self)
        grid = clues if self.square is None else grid_of(self.square)
        steps = bool(self.steps)
        shown = figure_html(grid, clues=clues.given, conflict=self.conflict, labelled=steps)
        verdict = _summary(self) if self.square else [_headline(self), *_so_far(self)]
        shown += notebook.paragraphs([*verdict, *self.notes])
        if self.otherwise is not None:
            shown += self.otherwise._repr_html_()
        if general := _leading_letters(self):
            lettered = as_grid(general, self.problem)
            said = notebook.paragraphs(letter_lines(general, self.problem))
            shown = figure_html(lettered, clues=clues.given) + said + shown
        return shown + notebook.numbered(step.text for step in self.steps)


def _leading_letters(result: Completion) -> InLetters | None:
    """Return the answer in letters, unless it fills no blank or the asker is after numbers."""
    numbers_wanted = result._objective or (result._own_values and result.unique)
    general = result._general
    return general if general and general.fills and not numbers_wanted else None


def _clues(result: Completion) -> Grid:
    """Return the clues as they are shown, with any letters that count among them."""
    clues = result.problem.written_clues
    return clues if result._letters is None else replace(result._letters, **vars(clues))


def _headline(result: Completion) -> str:
    """Return the first thing that is said where there is no completion to show."""
    if result._assumed:
        return (
            f"Impossible with the numbers {result._assumed}, which were assumed: {result.reason}."
        )
    return f"{result.status.capitalize()}: {result.reason}."


def _so_far(result: Completion) -> list[str]:
    """List what a search for the best had found and proved when it was stopped, if anything."""
    if result._objective is None:
        return []
    said = standing(result._objective, result.objective, result.bound, result.problem)
    return [said] if said else []


def _opening(result: Completion) -> str:
    """Give the sum, and what is known of the best if that was sought."""
    problem, objective, said = result.problem, result._objective, []
    if result.sum is not None and (objective is None or objective.term != S):
        said.append(f"{problem.sum_noun.capitalize()} {problem.notation.spelt(result.sum)}.")
    if objective is not None and result.objective is not None and result.optimal:
        said.append(optimum(objective, result.objective, problem))
    elif objective is not None:
        said += [f"Not proved optimal: {result.reason}.", *_so_far(result)]
    return "".join(f"{sentence} " for sentence in said)


def _summary(result: Completion) -> list[str]:
    """List the lines that go under a completed grid."""
    spelt, total = result.problem.notation.spelt, _opening(result)
    letters = [
        f"{name} is not fixed" if value is None else f"{name} = {spelt(value)}"
        for name, value in result.unknowns.items()
    ]
    lines = [", ".join(letters)] if letters else []
    if not result.free:
        others = {True: "This is the only completion", False: "There are other completions"}
        ending = " with it." if result.optimal else "."
        known = "" if result.unique is None else others[result.unique] + ending
        return [(total + known).strip(), *lines] if total or known else lines
    free = "1 cell is" if result.free == 1 else f"{result.free} cells are"
    forced = (
        f"Forced (row,column): {_named(result.forced)}" if result.forced else "No blank is forced."
    )
    return [f"{total}There are infinitely many completions: {free} free.", forced, *lines]


def _named(cells: Cells) -> str:
    shown = " ".join(f"({row},{column})" for row, column in cells[:MAX_NAMED])
    return f"{shown} and {len(cells) - MAX_NAMED:,} more" if len(cells) > MAX_NAMED else shown


def cells_in(mask: Array, problem: Problem) -> Cells:
    """List the row and column of each cell in a mask."""
    return tuple(map(problem.figure.position, np.flatnonzero(mask).tolist()))


def conflict_reason(proof: Impossible, cells: Cells, problem: Problem) -> str:
    """Say why these clues conflict, by the proof's own reason if it has one."""
    if reason := worded(proof, problem):
        return reason
    if not cells:
        return f"there is no such grid, even with no clues ({problem.without_clues()})"
    return f"no completion has the marked clue{'s together' if len(cells) > 1 else ''}"


def first_reason_note(first: Impossible, reason: str, problem: Problem) -> tuple[str, ...]:
    """Make a note of the reason that was met with all the clues, if it adds anything."""
    other = worded(first, problem)
    return () if other in (None, reason) else (f"With all the clues, {other}.",)


def advice(posed: Problem, looser: Problem) -> str:
    """Say how a looser problem, which can be completed, is asked for."""
    if looser.repeats != posed.repeats:
        return "It can be completed if values may repeat: try --repeats."
    return f"It can be completed with other numbers: try --values {looser.values}."


def unknown_text(reason: str | None, notes: Sequence[str] = ()) -> str:
    """Say that the work was stopped before there was an answer."""
    return "\n".join([f"Unknown: {reason}. There may or may not be a completion.", *notes])


def stopped_text(result: Completion) -> str:
    """Say that a search was stopped with no completion to show, and what it had learnt."""
    if result.objective is None:
        return unknown_text(result.reason, [*_so_far(result), *result.notes])
    advice = "To be given the best completion so far, ask for --minimize S."
    return "\n".join([_headline(result), *_so_far(result), advice, *result.notes])


def unread_data(reason: str, steps: bool) -> dict[str, object]:
    """Make the JSON of a completion that was stopped before its problem had been read."""
    placeholder = make_problem("none", 1)
    return completion_data(Completion(status="unknown", problem=placeholder, reason=reason), steps)


def completion_data(result: Completion, steps: bool) -> dict[str, object]:
    grid = None if result.square is None else grid_of(result.square)
    data: dict[str, object] = {"status": result.status, "grid": grid}
    for name in ("sum", "conflict", "minimal", "reason", "unique", "free", "forced", "notes"):
        data[name] = getattr(result, name)
    data["unknowns"] = dict(result.unknowns)
    data["expressions"], data["sum_expression"] = result.expressions, result.sum_expression
    data["otherwise"] = None if result.otherwise is None else grid_of(result.otherwise)
    data |= {"objective": result.objective, "bound": result.bound, "optimal": result.optimal}
    if steps:
        data["steps"] = list(map(public_fields, result.steps))
    return data


def show_completion(
    result: Completion, out: "Output", steps: bool, title: str = "", draw: str | None = None
) -> None:
    """Write a result that is solved or impossible. `title` and `draw` are for a picture."""
    clues, data = _clues(result), completion_data(result, steps)
    if result.square is not None:
        grid = grid_of(result.square)
        said, way = _summary(result), numbered(result.steps)
        if out.format not in REPORTS:
            for note in (*said[:1], *result.notes) if result.optimal is False else result.notes:
                log.info("%s", note)
        totals = totals_lines(grid.figure.printed)
        remarks = "".join(f"\n# {line}" for line in [*said, *totals, *result.notes, *way])
        text = grid_text(grid) + remarks if out.format == "text" else None
        below = [*said[-1:], *way] if result.unknowns else way
        if text and (general := _leading_letters(result)):
            text = letters_text(general, result.problem, text)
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
    text = "\n".join([_headline(result), *_conflict(result), *result.notes, *_otherwise(result)])
    if general := _leading_letters(result):
        text = letters_text(general, result.problem, text)
    out.grid(
        clues,
        data=data,
        text=text,
        title=title or _headline(result),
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
    cells, clues = result.conflict, _clues(result)
    if not cells:
        return []
    lines, chosen = [], set(cells)
    if result.problem.cells <= MAX_MARKED:
        words = []
        for cell, value in enumerate(chain(*clues.tolist())):
            word = clues.texts.get(cell) or spell(value, "text", ".", clues.notation)
            words.append(f"[{word}]" if clues.figure.position(cell) in chosen else f"{word} ")
        drawn = as_text(clues.figure, words).split("\n")
        lines = [line.rstrip() for line in drawn]
    which = "in brackets" if lines else f"at (row,column) {_named(cells)}"
    if len(cells) == 1:
        lines.append(f"The clue {which} is impossible on its own.")
    else:
        lines.append(f"The {len(cells):,} clues {which} conflict.")
    if not result.minimal:
        lines.append("The search stopped early, so this set may not be minimal.")
    elif len(cells) > 1:
        lines[-1] += " Without any one of them, the rest of them can be completed."
    return lines
