"""Finds the command, and turns errors into messages and exit codes."""

import importlib
import logging
import sys
from collections.abc import Sequence

import click

from frenicle.cli import exits, signals
from frenicle.formats.write.controls import printable
from frenicle.models.errors import FrenicleError, ImpossibleError, LimitError, unknown

COMMANDS = [
    "count",
    "formula",
    "list",
    "sample",
    "complete",
    "construct",
    "check",
    "validate",
    "estimate",
    "puzzle",
    "symmetry",
    "model",
    "serve",
]
"""Each is the `command` of the module of that name, and returns its exit code."""


class _Commands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(f"frenicle.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each command with its whole first sentence, which click would cut short."""
        rows = [(name, self.get_command(ctx, name).get_short_help_str(200)) for name in COMMANDS]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="frenicle")
def cli() -> None:
    """Count, list, complete, build and check magic squares and their variants.

    \b
    Examples:
      frenicle count blocks 3
      frenicle complete grid.txt
      frenicle validate --orders 3..30
    """


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr, flush=True)


def _fail(message: str, code: int) -> int:
    print(f"frenicle: {printable(message)}", file=sys.stderr)
    return code


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    log, messages = logging.getLogger("frenicle"), _Messages()  # noqa: TID251
    level = log.level
    log.addHandler(messages)
    log.setLevel(logging.INFO)
    try:
        with cli.make_context("frenicle", list(arguments)) as context:
            return cli.invoke(context) or exits.ANSWERED
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.exceptions.NoArgsIsHelpError as bare:
        bare.show()
        return exits.BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), exits.BAD_INPUT)
    except ImpossibleError as error:
        return _fail(str(error), exits.IMPOSSIBLE)
    except LimitError as error:
        return _fail(str(error), exits.STOPPED)
    except FrenicleError as error:
        return _fail(str(error), exits.BAD_INPUT)
    except KeyboardInterrupt as interrupt:
        return _fail(": ".join(["interrupted", *interrupt.args]), exits.INTERRUPTED)
    except BrokenPipeError:  # only help is written where this can escape
        exits.drop_standard_output()
        return exits.ANSWERED
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            exits.drop_standard_output()
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}", exits.BAD_INPUT)
    except MemoryError:
        return _fail("ran out of memory", exits.STOPPED)
    except Exception as error:
        if signals.seen:  # a library that is interrupted as it loads may raise any error
            raise
        return exits.report_fault(error)
    finally:
        log.removeHandler(messages)
        log.setLevel(level)
