"""The command `frenicle estimate`."""

import time
from typing import Any

import click

from frenicle.api.estimating import DEFAULT_SECONDS, estimate
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.progress import Bar
from frenicle.reports.estimate_report import estimate_data, estimate_text


@click.command("estimate")
@describing.arguments
@options.time_limit
@click.option("--samples", type=int, metavar="K", help="Stop after this many samples.")
@options.seed
@options.workers
@emitting.options(emitting.REPORTS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Estimate the distinct count, with a standard error.

    With neither --time-limit nor --samples it runs for 20 seconds.

    \b
    Examples:
      frenicle estimate magic 6 --time-limit 60
      frenicle estimate associative 5 --samples 500 --seed 1
    """
    how = {name: given.pop(name) for name in ("time_limit", "samples", "seed", "workers")}
    with describing.charged_to(how):
        problem = describing.described(**given)
    started = time.monotonic()
    with Bar(str(problem)) as bar:

        def progress(done: int) -> None:
            if how["samples"]:
                bar(done, how["samples"])
            else:
                bar(time.monotonic() - started, how["time_limit"] or DEFAULT_SECONDS)

        found = estimate(problem, progress=progress, **how)
    show = out.report if found.reliable else out.unfinished
    show(text=estimate_text(found, problem), data=estimate_data(found))
    return exits.ANSWERED if found.reliable else exits.STOPPED
