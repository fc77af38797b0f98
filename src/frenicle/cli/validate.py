"""The command `frenicle validate`."""

from contextlib import ExitStack
from typing import Any

import click

from frenicle.api.makers import loaded_function
from frenicle.api.validating import ORDER_LIMIT, validated
from frenicle.cli import describing, emitting, exits, options
from frenicle.models.errors import InputError
from frenicle.reports.validation_report import show_validation
from frenicle.solver.runtime.stop import Stop


def _only_one(context: click.Context, option: click.Parameter, given: list[str]) -> str | None:
    """Refuse a repeated option, of which click would keep the last in silence."""
    if len(given) > 1:
        raise InputError(f"{option.opts[0]} is given {len(given)} times: validate one at a time")
    return given[0] if given else None


@click.command()
@click.argument("file", required=False)
@click.option(
    "--function",
    metavar="MODULE:NAME",
    multiple=True,
    callback=_only_one,
    help="Your function from an order to a square.",
)
@click.option(
    "--command",
    "programs",
    metavar="TEXT",
    multiple=True,
    help="A program that prints one of order {n}. Give several to mark each.",
)
@click.option("--orders", metavar="A..B", help="For those, or for the constructions [3..30].")
@click.option("--order-limit", type=float, metavar="SECONDS", help="For each order of those [10].")
@click.option("--method", metavar="M", help="Only this construction.")
@options.family
@options.problem_file
@options.size
@options.problem
@options.time_limit
@emitting.options((*emitting.REPORTS, "csv"))
def command(
    file: str | None, function: str | None, out: emitting.CommandOutput, **rest: Any
) -> int:
    """Have CP-SAT and plain arithmetic confirm squares, values included.

    They are the squares in FILE ("-" is standard input), those that a function returns or a
    program prints, or else frenicle's own constructions. The exit code is 1 if any fails.

    \b
    Examples:
      frenicle validate square.txt
      frenicle validate --orders 3..30
      frenicle validate --function mine.py:magic --orders 3..50
      frenicle validate --command "./a.out {n}" --orders 3..30
      frenicle validate --command "python a.py" --command "python b.py" --output marks.csv
    """
    if (shape := rest.pop("shape")) is not None and file is None:
        raise InputError("--size goes with a file")
    if file is not None and function is not None:
        raise InputError("give a file or --function, not both")
    stop, limit = Stop.of_call(rest["time_limit"]), rest["order_limit"]
    with stop.heeded():
        setting = describing.setting(rest)
    with ExitStack() as stack:
        subject: Any = None if file is None else setting.grids_in_file(file, shape)
        if function is not None:
            subject = stack.enter_context(loaded_function(function, Stop(limit, stop)))
            limit = ORDER_LIMIT if limit is None else limit
        asked = rest["orders"], rest["method"], rest["programs"]
        found = validated(setting, subject, *asked, limit, stop)
    show_validation(found, out)
    return exits.ANSWERED if found.valid else exits.IMPOSSIBLE
