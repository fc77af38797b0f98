"""The figure to type into: an empty one, or the one that a pasted text holds."""

from frenicle.api.problems import problem
from frenicle.api.setting import Setting
from frenicle.api.stated import asked
from frenicle.formats.read import Source
from frenicle.models.grid import Grid
from frenicle.pictures.marks import MarkedGrid
from frenicle.web.jobs.form import Form, Reply, blaming, drawable
from frenicle.web.jobs.showing import picture


def answer(form: Form, reply: Reply) -> None:
    family, stated = form.family, dict[str, str]()
    if form.text("grid"):
        with blaming("grid"):
            source = Source.of_text(form.fields["grid"])
            question = asked(form.setting, source, lettered=True, many=True)
            grid, family = question.grids[0], question.setting.family or family
            drawable(grid.figure)
        stated = _as_fields(question.setting)
    else:
        with blaming("size"):
            bare = problem(family if form.is_figure else "none", form.needed("size"))
            grid = Grid.blank(drawable(bare.figure))
    figure, numbers = grid.figure, grid.entries()
    words = [
        grid.notation.spelt(numbers[cell]) if cell in numbers else grid.texts.get(cell, "")
        for cell in range(figure.cells)
    ]
    size = str(figure.order) if figure.order is not None else "{}x{}".format(*figure.shape)
    reply(
        svg=picture(MarkedGrid(Grid.blank(figure), labelled=True))["svg"],
        names=figure.in_rows([figure.place(cell) for cell in range(figure.cells)]),
        words=figure.in_rows(words),
        kind=figure.family or "grid",
        fields={"family": family, "size": size} if form.text("grid") else {},
        stated={name: text for name, text in stated.items() if not form.text(name)},
    )


def _as_fields(setting: Setting) -> dict[str, str]:
    options = setting.options
    return {
        "values": str(options.get("values") or ""),
        "sum": str(options.get("sum", "")),
        "repeats": "on" if options.get("repeats") else "",
        "rules": "\n".join(map(str, options.get("rules", ()))),
    }
