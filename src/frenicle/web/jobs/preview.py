"""A worksheet as its form describes it, and a preview of that."""

from dataclasses import replace

from frenicle.api.puzzle_making import puzzles
from frenicle.models.errors import LimitError
from frenicle.models.making import PartError
from frenicle.reports.sheet_layout import MAX_PER_PAGE, SheetLayout
from frenicle.reports.sheet_report import Sheet
from frenicle.web.jobs.form import SHAPING, Form, Reply, blaming, command, drawable

MAX_PUZZLES = 60
MAX_PUPILS = 60
MAX_SEED = 10**18 - 1
FILE_NAME = "sheet.pdf"

_MAKING = "difficulty", "givens", "number", "pupils", "steps", "hide-sum", "seed"
_LAYOUT = "title", "paper", "per-page", "key", "common-denominator"


def answer(form: Form, reply: Reply) -> None:
    show_preview(form, made_sheet(form, reply, most_pupils=1), reply)


def made_sheet(form: Form, reply: Reply, most_pupils: int = MAX_PUPILS) -> Sheet:
    """Make the sheets, and tell of the progress. The first pupil's is the same for any class."""
    problem, layout = form.problem(), _layout(form)
    with blaming("size"):
        drawable(problem.figure)
    number = form.number("number", 1, MAX_PUZZLES) or 1
    pupils = form.number("pupils", 1, MAX_PUPILS)
    pupils = pupils and min(pupils, most_pupils)
    options = form.arguments(*SHAPING, *_MAKING, *_LAYOUT)
    reply(command=command("puzzle", form.family, form.needed("size"), *options, "-o", FILE_NAME))
    made = []
    with blaming("hide-sum" if form.flag("hide-sum") and not problem.has_sum else "difficulty"):
        making = puzzles(
            problem,
            number,
            pupils=pupils,
            givens=form.number("givens", 0, problem.cells),
            difficulty=form.text("difficulty"),
            steps=form.flag("steps"),
            hide_sum=form.flag("hide-sum"),
            seed=form.number("seed", 0, MAX_SEED),
        )
    try:
        for puzzle in making:
            made.append(puzzle)
            reply(progress=len(made) / number / (pupils or 1))
    except LimitError as error:
        if not made:
            raise
        raise PartError(str(error), "number" if len(made) < number else "pupils") from None
    return Sheet(tuple(made), layout)


def _layout(form: Form) -> SheetLayout:
    with blaming("title"):
        layout = SheetLayout(
            title=form.text("title") or "",
            per_page=form.number("per-page", 1, MAX_PER_PAGE),
            common_denominator=form.flag("common-denominator"),
        )
    with blaming("paper"):
        layout = replace(layout, paper=form.text("paper"))
    with blaming("key"):
        return replace(layout, key=form.text("key"))


def show_preview(form: Form, sheet: Sheet, reply: Reply) -> None:
    """Send the first page of the first pupil's sheet, and of its key."""
    own = tuple(puzzle for puzzle in sheet.puzzles if puzzle.pupil == sheet.puzzles[0].pupil)
    first = replace(sheet, puzzles=own)
    pages = [{"svg": first.svg()[0], "caption": "The first page"}]
    if form.text("key") != "none":
        pages.append({"svg": first.svg(key=True)[0], "caption": "The start of the key"})
    reply(pages=pages)
