"""The problem that a command's FAMILY, SIZE and options describe, or its problem file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from frenicle.api.problems import problem, read_problem
from frenicle.cli import options
from frenicle.models.errors import InputError
from frenicle.models.family_names import family_names
from frenicle.models.grid import Size
from frenicle.models.newspapers import GRID, NEWSPAPERS
from frenicle.models.problem import Problem
from frenicle.solver.runtime.stop import Stop

if TYPE_CHECKING:  # the reader is loaded only by commands that read a grid
    from frenicle.api.setting import Setting
    from frenicle.formats.read import Source

_SHAPING = "values", "sum", "repeats", "block", "wrap", "step", "totals", "rules"


def arguments(command: options.F) -> options.F:
    command = options.problem(options.clues(options.size(command)))
    size = click.argument("size", required=False)
    return click.argument("family", metavar="FAMILY|FILE")(size(command))


def is_file(family: str) -> bool:
    return family == "-" or "." in family or "/" in family


def described(
    family: str, size: Size | None, clues: str | None, shape: str | None, **shaping: Any
) -> Problem:
    if clues is None and shape is not None:
        raise InputError("--size goes with --clues: give the size of the problem after its family")
    if is_file(family):
        if size is not None:
            raise InputError(f"{family} stands for both the family and the size: give no size")
        made = read_problem(family, **_stated(shaping))
    elif size is None and family.lower() in NEWSPAPERS:
        made = problem(family, GRID.shape, **shaping)
    elif size is None:
        example = f"{'+'.join(family_names(family))} 5"
        raise InputError(f"give a size after the family, as in {example}, or a problem file")
    else:
        made = problem(family, size, **shaping)
    if clues is None:
        return made
    from frenicle.api.stated import with_clues_from

    return with_clues_from(made, source(clues), shape)


def take_ranges(given: dict[str, Any], how: dict[str, Any]) -> None:
    """Move a range or a list of sums to `how`. A bound makes the default values positive."""
    from frenicle.api.counting import are_several_sums  # other commands load no counting engine

    if are_several_sums(given["sum"] or ""):
        how["sums"], given["sum"] = given["sum"], None
    if how["bound"] is not None and given["values"] is None and not is_file(given["family"]):
        given["values"] = "positive"


def source(argument: str) -> "Source":
    """Open the file that an argument names. If there is none, it may be the grid itself."""
    from frenicle.formats.read import Source

    has_rows = re.search(r"[\d._?\]}] *[;\n]|\[\[|\{\{", argument)
    wordless = not re.search(r"[^\W\d_]{2}", argument) and len(re.split(r"[ ,/]+", argument)) > 2
    if (has_rows or wordless) and not os.path.lexists(argument):
        return Source.of_text(argument)
    return Source.of_file(argument)


@contextmanager
def charged_to(how: dict[str, Any]) -> Iterator[None]:
    """Read a problem within `how["time_limit"]`, and leave there only the time that is left."""
    stop = Stop.of_call(how["time_limit"])
    with stop.heeded():
        yield
    if how["time_limit"] is not None:
        how["time_limit"] = stop.remaining


def setting(given: dict[str, Any]) -> "Setting":
    """Make the setting of a command that reads a grid, taking its options out of those `given`."""
    from frenicle.api.setting import Setting

    shaping = _stated({name: given.pop(name) for name in _SHAPING})
    family, file = given.pop("family"), given.pop("problem_file")
    if family is not None and file is not None:
        raise InputError("give --family or --problem, not both")
    if family is not None and is_file(family):
        raise InputError(f"to use a problem file, write --problem {family}")
    return Setting.of(family, file, shaping)


def _stated(shaping: dict[str, Any]) -> Any:
    return {name: value for name, value in shaping.items() if value not in (None, False, ())}
