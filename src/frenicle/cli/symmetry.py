"""`frenicle symmetry`."""

from typing import Any

import click

from frenicle.api.groups import group
from frenicle.cli import exits, output, problems
from frenicle.reports.symmetry_report import show_group


@click.command("symmetry")
@problems.arguments
@output.options(output.REPORTS)
def command(out: output.Output, **given: Any) -> int:
    """Show every way to move cells that keeps the rules and clues.

    \b
    Examples:
      frenicle symmetry magic 4
      frenicle symmetry blocks 4 --wrap --format json
    """
    problem = problems.described(**given)
    show_group(group(problem), problem, out)
    return exits.ANSWERED
