"""The figure to type into: an empty one, or the one that a pasted text holds."""

from frenicle.api.problems import problem
from frenicle.api.setting import Setting
from frenicle.api.stated import asked
from frenicle.formats.read import Source
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import Grid
from frenicle.models.newspapers import NEWSPAPERS, totals_text
from frenicle.pictures.marks import MarkedGrid
from frenicle.web.jobs.form import Form, Reply, blaming, drawable
from frenicle.web.jobs.showing import picture


def answer(form: Form, reply: Reply) -> None:
    fields, stated = dict[str, str](), dict[str, str]()
    if form.text("grid"):
        with blaming("grid"):
            source = Source.of_text(form.fields["grid"])
            question = asked(form.without("totals").setting, source, lettered=True, many=True)
        grid, stated = question.grids[0], _as_fields(question.setting)
        fields = _describing(grid.figure, question.setting)
        form = Form(form.fields | fields)
    with blaming("grid" if fields else "size"):
        figure = drawable(_figure(form))
    if not fields:
        grid = Grid.blank(figure)
    numbers = grid.entries()
    words = [
        grid.notation.spelt(numbers[cell]) if cell in numbers else grid.texts.get(cell, "")
        for cell in range(figure.cells)
    ]
    reply(
        svg=picture(MarkedGrid(Grid.blank(figure), labelled=True))["svg"],
        names=figure.in_rows([figure.place(cell) for cell in range(figure.cells)]),
        words=figure.in_rows(words),
        kind=form.family if form.family in (*FIGURES, *NEWSPAPERS) else "grid",
        fields=fields,
        stated={name: text for name, text in stated.items() if not form.text(name)},
    )


def _figure(form: Form) -> Figure:
    """Make the figure alone, so that a grid is drawn even at a size that its family refuses."""
    family = form.family if form.family in (*FIGURES, *NEWSPAPERS) else "none"
    return problem(family, form.needed("size"), totals=form.text("totals")).figure


def _describing(figure: Figure, setting: Setting) -> dict[str, str]:
    """Fill in the fields that say which figure was read."""
    size = "{}x{}".format(*figure.shape) if figure.order is None else str(figure.order)
    fields = {"family": setting.family or "magic", "size": size}
    if totals := setting.options.get("totals") or totals_text(figure.printed):
        fields["totals"] = str(totals)
    return fields


def _as_fields(setting: Setting) -> dict[str, str]:
    options = setting.options
    return {
        "values": str(options.get("values") or ""),
        "sum": str(options.get("sum", "")),
        "repeats": "on" if options.get("repeats") else "",
        "rules": "\n".join(map(str, options.get("rules", ()))),
    }
