"""The command `frenicle symmetry`."""

from typing import Any

import click

from frenicle.api.groups import group
from frenicle.cli import describing, emitting, exits
from frenicle.reports.symmetry_report import show_group


@click.command("symmetry")
@describing.arguments
@emitting.options(emitting.REPORTS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Show every way to move cells that keeps the rules and clues.

    \b
    Examples:
      frenicle symmetry magic 4
      frenicle symmetry blocks 4 --wrap --format json
    """
    problem = describing.described(**given)
    show_group(group(problem), problem, out)
    return exits.ANSWERED
