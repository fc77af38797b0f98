"""The one way in which a command emits its result.

    @click.command()
    @emitting.options(emitting.GRIDS)
    def command(..., out: emitting.CommandOutput) -> int:
        out.grid(grid, text=..., data={...})

`options` adds --format and --output, and refuses a bad choice of either before the command's
body runs. The body then calls one method of `out`, once. A file is written whole or not at all.
The methods are in `reports/output.py`, which the library shares.
"""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, TypeVar

import click

from frenicle.cli import exits, signals
from frenicle.formats import destination, kinds
from frenicle.formats.kinds import GRIDS, REPORTS, TABLES
from frenicle.models.errors import InputError, LimitError
from frenicle.models.remarks import log
from frenicle.reports.output import Output

__all__ = ["GRIDS", "REPORTS", "TABLES", "CommandOutput", "options"]

T = TypeVar("T")
Command = Callable[..., int]


def options(formats: Sequence[str]) -> Callable[[Command], Command]:
    """Offer `formats`, and pass the choice to the command as `out`.

    Use REPORTS for `out.report`, TABLES for `out.table`, and GRIDS for `out.grid` and
    `out.squares`. Put this decorator last, directly above the function.
    """

    def decorate(command: Command) -> Command:
        @click.option(
            "--format", metavar="F", help=f"{', '.join(formats)} [by --output, or {formats[0]}]."
        )
        @click.option("--output", "-o", metavar="FILE", help="Write here, whole or not at all.")
        @functools.wraps(command)
        def checked(format: str | None, output: str | None, **others: Any) -> int:
            path = None if output == "-" else output
            if path is not None:
                destination.check_writable(path)
                if os.path.realpath(others.get("checkpoint") or "") == os.path.realpath(path):
                    raise InputError(f"cannot write {path}: it is also the checkpoint")
                inputs = map(others.get, ["file", "clues", "family", "problem_file"])
                keep_inputs(path, [*inputs, *(others.get("factors") or ())])
            return command(out=CommandOutput(kinds.choose(format, path, formats), path), **others)

        return checked

    return decorate


def keep_inputs(path: str, inputs: Iterable[str | None]) -> None:
    for name in filter(None, inputs):
        if os.path.isfile(name) and os.path.isfile(path) and os.path.samefile(name, path):
            raise InputError(f"cannot write {path}: it is also the input")


class CommandOutput(Output):
    """Adds what only a command needs: pipes that close, and results that are not final."""

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """Open the output. If its reader goes away the writing ends, but the verdict stands."""
        try:
            with super().opened() as file:
                yield file
        except BrokenPipeError:
            exits.drop_standard_output()
        except OSError as error:
            error.filename = error.filename or self.path or "standard output"
            raise

    def until_stopped(self, found: Iterable[T], write: Callable[[Iterable[T]], object]) -> int:
        """Have `write` take things as they are found, and return how many it took.

        If the search is stopped, they end there and are still written, to a file under a name
        that says it is partial. The stop is then raised again, and tells of that file.
        """
        stops: list[BaseException] = []
        taken = 0

        def things() -> Iterator[T]:
            nonlocal taken
            rest = iter(found)
            try:
                while True:
                    with signals.held(False):
                        if (thing := next(rest, None)) is None:
                            return
                    taken += 1
                    yield thing
            except (LimitError, KeyboardInterrupt) as stop:
                if not taken:
                    fate = f"{self.path} was not written" if self.path else "the list is not whole"
                    raise type(stop)("; ".join([*stop.args, fate])) from None
                stops.append(stop)
                self._partial_path = self.path and destination.partial_name(self.path)

        with signals.held(self.path is not None):
            write(things())
        for stop in stops:
            kept = f", and is kept in {self._partial_path}" if self._partial_path else ""
            raise type(stop)("; ".join([*stop.args, f"the list is not whole{kept}"])) from None
        return taken

    def unfinished(self, *, text: str, data: object) -> None:
        """Write a result that is not final. It never takes the place of a file that exists."""
        if self.path and os.path.isfile(self.path):
            log.info("%s was left as it is.", self.path)
            CommandOutput(self.format, None)._remark(text, data)
        else:
            self._remark(text, data)

    def _remark(self, text: str, data: object) -> None:
        """Write a result with no grid or table, or log it if the format is not text or JSON."""
        if self.format in REPORTS:
            self.report(text=text, data=data)
        else:
            log.info("%s", text)
