"""What makes a square for each order: a user's function, or a program in any language."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from frenicle.api.grids import as_grid, filled
from frenicle.formats.read import Expected, parse_grid, sources
from frenicle.models.errors import InputError, quoted
from frenicle.models.grid import Grid
from frenicle.solver.runtime.stop import Stop
from frenicle.solver.validation.foreign import Failure, attempt

MAX_OUTPUT = 1 << 20
"""Bytes that a program may print for one order, and 32 more for each cell."""


@dataclass(frozen=True)
class Maker:
    name: str
    verb: str
    make: Callable[[int, Expected, Stop], Grid]
    """Raises Failure, or LimitError if it is stopped."""


def function_maker(function: Callable[[int], Any]) -> Maker:
    def make(order: int, expected: Expected, stop: Stop) -> Grid:
        returned = attempt(function, order, stop)
        try:
            return filled(as_grid(returned, expected))
        except InputError as refusal:
            raise Failure(f"it returned no square: {refusal}") from None

    return Maker(getattr(function, "__name__", "the function"), "returned", make)


def program_maker(command: str | Sequence[str]) -> Maker:
    """The order takes the place of {n}, and is also the program's one line of input."""
    from frenicle.solver.validation.programs import output_of

    words = _words(command)

    def make(order: int, expected: Expected, stop: Stop) -> Grid:
        arguments = [word.replace("{n}", str(order)) for word in words]
        printed = output_of(arguments, f"{order}\n", MAX_OUTPUT + 32 * order**2, stop)
        if not printed.strip():
            raise Failure("it printed nothing")
        try:
            return filled(_square_in(sources.decoded(printed), order, expected))
        except InputError as refusal:
            raise Failure(f"what it printed is no square: {refusal}") from None

    return Maker(command if isinstance(command, str) else shlex.join(words), "printed", make)


def _square_in(text: str, order: int, expected: Expected) -> Grid:
    """A program that asks for the order leaves its question at the start of the first row."""
    with suppress(InputError):
        return parse_grid(re.sub(r"\A[^\n]*[^\W\d][^\n:?>=]*[:?>=]", "", text), expected or order)
    return parse_grid(text, expected)


def _words(command: str | Sequence[str]) -> list[str]:
    try:
        if isinstance(command, str):
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        else:
            words = list(map(os.fspath, command))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"cannot read the command {quoted(command)}: {str(error).lower()}"
        ) from None
    if not words:
        raise InputError("the command is empty")
    if isinstance(command, str) and (signs := {"|", "<", ">", "&&", ";"}.intersection(words)):
        raise InputError(
            f"a command runs with no shell, so {min(signs)} does nothing: use a script"
        )
    if "{n}" not in words[0] and shutil.which(words[0]) is None:
        here = os.path.isfile(words[0])
        why = "it is not executable" if here else "there is no such program"
        if here and os.access(words[0], os.X_OK):
            why = f"write ./{words[0]}"
        raise InputError(f"cannot run {quoted(words[0])}: {why}")
    return words
