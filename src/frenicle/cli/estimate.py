"""`frenicle estimate`."""

import math
import time
from dataclasses import asdict
from typing import Any

import click

from frenicle.api.estimating import DEFAULT_SECONDS, ENOUGH, Estimate, estimate
from frenicle.cli import exits, options, output, problems
from frenicle.cli.progress import Bar


@click.command("estimate")
@problems.arguments
@options.time_limit
@click.option("--samples", type=int, metavar="K", help="Stop after this many samples.")
@options.seed
@options.workers
@output.options(output.REPORTS)
def command(out: output.Output, **given: Any) -> int:
    """Estimate the distinct count, with a standard error.

    With neither --time-limit nor --samples it runs for 20 seconds.

    \b
    Examples:
      frenicle estimate magic 6 --time-limit 60
      frenicle estimate associative 5 --samples 500 --seed 1
    """
    how = {name: given.pop(name) for name in ("time_limit", "samples", "seed", "workers")}
    with problems.charged_to(how):
        problem = problems.described(**given)
    started = time.monotonic()
    with Bar(str(problem)) as bar:

        def progress(done: int) -> None:
            if how["samples"]:
                bar(done, how["samples"])
            else:
                bar(time.monotonic() - started, how["time_limit"] or DEFAULT_SECONDS)

        found = estimate(problem, progress=progress, **how)
    show = out.report if found.reliable else out.unfinished
    show(text=f"{problem}\n{_text(found)}", data=asdict(found))
    return exits.ANSWERED if found.reliable else exits.STOPPED


def _text(found: Estimate) -> str:
    if not found.reliable:
        return (
            f"Too few successes to judge: {found.effective_samples:.0f} effective samples of "
            f"{found.samples:,}, and an error bar needs {ENOUGH}. Allow more time or samples."
        )
    if found.log10 is None or not found.relative_error:
        sameness = "the search was small enough to finish"
        if found.samples > 1:
            sameness = f"all {found.samples:,} samples agree"
        return f"{found.distinct:,.0f} distinct ({sameness})"
    power = math.floor(found.log10)
    lead = 10 ** (found.log10 - power)
    error = lead * found.relative_error
    digits = min(12, max(1, 1 - math.floor(math.log10(error))))
    low, high = (f"{lead + side * 2 * error:.{digits}f}e{power}" for side in (-1, 1))
    percent = 100 * found.relative_error
    return (
        f"about {lead:.{digits}f}e{power} distinct, standard error {percent:.2g}%\n"
        f"95% interval {low} to {high} ({found.samples:,} samples, method: {found.method})"
    )
