"""Building a square by formula, with its stages, and having the solver confirm it."""

from frenicle.api.constructing import construct
from frenicle.api.validating import validate
from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.figures.rectangle import Rectangle
from frenicle.models.grid import as_shape
from frenicle.models.making import make_problem
from frenicle.pictures.stages import stages
from frenicle.reports.square import Square
from frenicle.reports.validation_report import show_validation
from frenicle.web.jobs.form import Form, Reply, blaming, command, drawable
from frenicle.web.jobs.showing import Kept, parts_of, picture


def answer(form: Form, reply: Reply) -> None:
    square = _built(form)
    options = form.arguments("family", "method", "values", "sum")
    reply(command=command("construct", form.needed("size"), *options))
    boards = stages(square.method, square.shape) if square.method in METHODS else []
    is_plain = not form.text("values") and not form.text("sum")
    reply(
        picture=parts_of(square._repr_html_())[0],
        stages=list(map(picture, boards)),
        stagesTitle="The stages" if is_plain else "The stages, in the numbers from 1",
    )
    values = form.text("values") or ("rationals" if form.text("sum") else None)
    found = validate(square, family=form.family, values=values, sum=form.text("sum"))
    show_validation(found, written := Kept("text"))
    reply(verdict=written.text, isGood=found.valid)


def _built(form: Form) -> Square:
    """Add the fields one by one, so that an error is laid to the one that brings it."""
    size, family, method = form.needed("size"), form.family, form.text("method")
    with blaming("size"):
        drawable(Rectangle(as_shape(size)))
        make_problem(family, size)
    with blaming("method" if method else "size"):
        square = construct(size, family=family, method=method)
    if values := form.text("values"):
        with blaming("values"):
            square = construct(size, family=family, method=method, values=values)
    if total := form.text("sum"):
        with blaming("sum"):
            square = construct(size, family=family, method=method, values=values, sum=total)
    return square
