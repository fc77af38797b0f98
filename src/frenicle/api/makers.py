"""What makes a square for each order: a user's function, or a program in any language."""

import importlib
import os
import runpy
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import reduce
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from frenicle.api.given_grids import as_grid, filled
from frenicle.formats.read import Expected, parse_grid, sources, transcripts
from frenicle.formats.write.controls import printable
from frenicle.models.errors import InputError, LimitError, quoted
from frenicle.models.grid import Grid, Shape
from frenicle.solver.runtime.stop import Stop
from frenicle.solver.validation.foreign import Failure, RaisedError, attempt

if TYPE_CHECKING:
    from frenicle.solver.validation.programs import Run

PROMPT_LIMIT = 3.0
"""Seconds for the run with no input, in which a program may well wait for ever."""
MAX_REASON = 300
"""Characters that are shown of the reason that a failing program printed."""
MAX_OUTPUT = 1 << 20
"""Bytes that a program may print for one order, and 32 more for each cell."""


@dataclass(frozen=True)
class Maker:
    """A user's function or program. A failure says that it `verb` something, as in "printed"."""

    name: str
    verb: str
    make: Callable[[int, Shape, Expected, Stop], Grid]
    """Takes the order, the shape, and the figure if it is no grid. May raise Failure."""


def function_maker(function: Callable[[int], Any]) -> Maker:
    def make(order: int, shape: Shape, expected: Expected, stop: Stop) -> Grid:
        returned = attempt(function, order, stop)
        try:
            return filled(as_grid(returned, expected))
        except InputError as refusal:
            raise Failure(f"it returned no square: {refusal}") from None

    return Maker(getattr(function, "__name__", "the function"), "returned", make)


def program_maker(command: str | Sequence[str]) -> Maker:
    """Make squares by running a command. The order replaces {n}, and is its one line of input."""
    from frenicle.solver.validation.programs import run

    words = _words(command)

    def make(order: int, shape: Shape, expected: Expected, stop: Stop) -> Grid:
        arguments = [word.replace("{n}", str(order)) for word in words]

        def run_on(typed: str, seconds: float | None = None) -> "Run":
            return run(arguments, typed, MAX_OUTPUT + 32 * order**2, Stop(seconds, stop))

        return _printed_square(run_on, order, shape, expected)

    return Maker(command if isinstance(command, str) else shlex.join(words), "printed", make)


def program_makers(commands: Sequence[str | Sequence[str]]) -> list[Maker]:
    """Make a maker of each different command. Among several, one that cannot be run just fails."""

    def maker_of(command: str | Sequence[str]) -> Maker:
        try:
            return program_maker(command)
        except InputError as error:
            if len(commands) == 1:
                raise
            why = str(error)

        def fail(*_: object) -> Grid:
            raise Failure(why)

        return Maker(str(command), "printed", fail)

    return list({maker.name: maker for maker in map(maker_of, commands)}.values())


def _printed_square(
    run_on: Callable[..., "Run"], order: int, shape: Shape, expected: Expected
) -> Grid:
    """Run a program on the order, and again on other input if only that can settle a doubt."""
    ran = run_on(f"{order}\n")
    if ran.flooded:
        raise Failure(ran.fault)
    text = _shown(ran.output)
    grid = transcripts.square_in(text, expected or shape)
    if grid is None and transcripts.has_rows(text):
        # A prompt that ends in a number passes for a cell. But it is printed with no input, too.
        with suppress(LimitError):
            unanswered = _shown(run_on("", PROMPT_LIMIT).output)
            prompt = os.path.commonprefix([text, unanswered])  # noqa: RUF071
            if any(map(str.isalpha, prompt)):
                grid = transcripts.square_in(text.removeprefix(prompt), expected or shape)
    if ran.fault and grid is not None:
        # It may have asked for Enter at the end. Blank lines would upset others, so they come late.
        with suppress(LimitError):
            if not run_on(f"{order}\n\n\n\n").fault:
                return grid
        raise Failure(_with_reason(f"after its square, {ran.fault}", _shown(ran.errors)))
    if ran.fault:
        raise Failure(_with_reason(ran.fault, _shown(ran.errors).strip() or text))
    if grid is not None:
        return grid
    if (grid := transcripts.too_tall(text, expected or shape)) is not None:
        return grid
    if not text.strip():
        raise Failure(_with_reason("it printed nothing", _shown(ran.errors)))
    try:
        return filled(parse_grid(text, expected))
    except InputError as refusal:
        reason = str(refusal) if transcripts.has_rows(text) else text
        raise Failure(_with_reason("what it printed is no square", reason)) from None


def _shown(printed: bytes) -> str:
    try:
        return transcripts.as_shown(sources.decoded(printed))
    except InputError:
        return printed.decode(errors="replace")


def _with_reason(fault: str, text: str) -> str:
    """Add the last line of the text, passing over the indented ones of a stack trace."""
    lines = [line for line in text.strip().splitlines() if line[:1].strip()]
    return f"{fault}: {printable(lines[-1].strip()[:MAX_REASON])}" if lines else fault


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


@contextmanager
def loaded_function(name: str, stop: Stop) -> Iterator[Callable[[int], Any]]:
    """Load the user's function. While it is in use, what it prints goes to standard error."""
    source, _, path = name.rpartition(":")
    if not source or not path:
        raise InputError(f"the function {quoted(name)} is not of the form module:name or x.py:name")
    script = source.endswith(".py")
    folder = os.path.abspath(os.path.dirname(source) if script else "")

    def load(_: int) -> Any:
        module = (
            SimpleNamespace(**runpy.run_path(source)) if script else importlib.import_module(source)
        )
        return reduce(lambda at, part: getattr(at, part, None), path.split("."), cast(Any, module))

    arguments, sys.argv = sys.argv, [source]
    sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            try:
                function = attempt(load, 0, stop)
            except RaisedError as error:
                raise InputError(f"cannot load {source}: {error.described}") from None
            except LimitError:
                raise LimitError(f"the time limit was reached while {source} was loading") from None
            if not callable(function):
                raise InputError(f"{source} has no function {quoted(path)}")
            yield function
    finally:
        sys.argv = arguments
        sys.path.remove(folder)
