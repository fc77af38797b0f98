"""The command `frenicle check`."""

from typing import Any

import click

from frenicle.api.checking import check_all
from frenicle.cli import describing, emitting, exits, options
from frenicle.formats.kinds import PICTURES, REPORTS, check_drawing
from frenicle.models.errors import InputError
from frenicle.reports.check_report import show_check
from frenicle.reports.survey_report import Survey, show_survey


@click.command()
@click.argument("file")
@options.size
@options.family
@options.problem_file
@options.target
@click.option("--values", metavar="V", help="Such as 1..9 or primes [any distinct numbers].")
@options.repeats
@options.block
@options.wrap
@options.step
@options.totals
@options.rules
@click.option("--draw", metavar="WHAT", help="In a picture: the path from 1 to n², or the stages.")
@emitting.options((*REPORTS, *PICTURES))
def command(file: str, draw: str | None, out: emitting.CommandOutput, **rest: Any) -> int:
    """Say what the square in FILE is, and what is wrong with it ("-" is standard input).

    Many squares are also grouped into classes, which finds duplicates. The exit code is 1 if any
    square is not of the family. FILE may be the square itself, in quotes.

    \b
    Examples:
      frenicle check square.txt
      echo 637/594/182 | frenicle check - --family blocks
      frenicle check square.csv --output broken-lines.png
    """
    check_drawing(draw, out.format)
    found = check_all(describing.setting(rest), describing.source(file), rest["shape"])
    if not isinstance(found, Survey):
        show_check(found, out, draw=draw)
    elif draw:
        raise InputError(f"the {draw} can be drawn for one square, not for {found.squares:,}")
    else:
        show_survey(found, out)
    return exits.ANSWERED if found.valid else exits.IMPOSSIBLE
