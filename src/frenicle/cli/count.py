"""The command `frenicle count`."""

from typing import Any

import click

from frenicle.api.counting import count
from frenicle.cli import describing, emitting, exits, options
from frenicle.cli.progress import Bar
from frenicle.cli.size_ranges import read_sizes
from frenicle.formats.write.count_tables import long_integers
from frenicle.models.errors import InputError, LimitError
from frenicle.models.figures.figure import Figure
from frenicle.models.figures.rectangle import Rectangle
from frenicle.reports.count_report import (
    STOPPED_READING,
    Count,
    count_data,
    no_count,
    show_count,
    show_sizes,
    sizes_data,
    stopped_text,
)
from frenicle.solver.runtime.stop import Stop


@click.command("count")
@describing.arguments
@options.up_to
@click.option("--bound", metavar="B", help="The largest value allowed, or a range A..B:STEP.")
@click.option("--by-cell", metavar="ROW,COLUMN", help="Break the count down by this cell's value.")
@click.option("--by", metavar="EXPR", help="Or by an expression, such as 'r1c1 + r4c4'.")
@click.option("--raw", is_flag=True, help="Count filled grids alone, and no classes.")
@click.option("--triangle", is_flag=True, help="With a range of sizes: every NxK with K up to N.")
@options.engine("series", "transfer")
@options.symmetry
@options.workers
@click.option(
    "--memory", metavar="SIZE", help="The most to take, such as 4G [half of what is free]."
)
@options.time_limit
@options.checkpoint
@options.scheduler
@emitting.options(emitting.TABLES)
def command(
    size: str | None, triangle: bool, time_limit: float, out: emitting.CommandOutput, **given: Any
) -> int:
    """Count squares exactly, raw and distinct, by sum or by bound.

    SIZE is 5, 4x6 or a range such as 2..6, 4..12:4 or 2x3..200x3. A problem FILE takes the place
    of both.

    \b
    Examples:
      frenicle count blocks 3
      frenicle count blocks 3 --values positive --sum 16..1000 --format bfile
      frenicle count magic 3 --bound 9..200
      frenicle count magic 4 --up-to all
      frenicle count star 6
      frenicle count magic 4 --rule "r1c1 + r1c2 = 17"
      frenicle count blocks 2..6 --triangle --up-to none --format bfile
      frenicle count blocks 2x3..200x3 --values 0..2 --repeats --sum 4
    """
    names = "bound", "up_to", "by_cell", "engine", "symmetry", "workers", "checkpoint", "scheduler"
    how = {name: given.pop(name) for name in [*names, "by", "raw", "memory"]}
    describing.take_ranges(given, how)
    ranged, sequence = ".." in (size or ""), "sums" in how or how["bound"] is not None
    broken_down = how["by_cell"] or how["by"] is not None
    if not ranged and triangle:
        raise InputError("--triangle needs a range of sizes, such as 2..6")
    if out.format == "bfile" and not ranged and broken_down and sequence:
        raise InputError("a b-file cannot hold the rows of --by or --by-cell: use --format csv")
    if out.format == "bfile" and not ranged and not sequence:
        raise InputError("a b-file needs a range of sizes, sums or bounds, such as 2..6")
    if ranged and (how["checkpoint"] or broken_down or given["clues"]):
        raise InputError("--checkpoint, --by, --by-cell and --clues need one size, not a range")
    source = click.get_current_context().get_parameter_source("up_to")
    classes = source is not click.core.ParameterSource.DEFAULT
    sizes = read_sizes(size or "", triangle) if ranged else None
    stop, counts, figures = Stop.of_call(time_limit), list[Count](), list[Figure]()

    @long_integers()
    def stopped(text: str, counts: list[Count]) -> int:
        data = sizes_data(figures, counts, classes) if ranged else count_data(counts[0], classes)
        out.unfinished(text=text, data=data)
        return exits.STOPPED

    shapes = [size] if sizes is None else sizes.described
    try:
        with stop.heeded():
            wanted = [describing.described(size=shape, **given) for shape in shapes]
    except LimitError:
        return stopped(STOPPED_READING, [no_count(how["up_to"], how["engine"])])
    figures = [problem.figure for problem in wanted]
    if sizes and sizes.varying:
        from frenicle.api.sizes import count_by_size

        del how["by"], how["by_cell"], how["checkpoint"]
        if out.format == "bfile" and how["up_to"] == "none":  # it would show no class
            how["raw"] = True
        how[sizes.varying] = sizes.numbers
        figures = list(map(Rectangle, sizes.shapes))
        with Bar(f"{wanted[0].family} {size}") as bar:
            found = count_by_size(wanted[0], time_limit=stop.remaining, progress=bar, **how)
        counts = list(found.values())
        if not counts[-1].complete:
            unfinished = f"{wanted[0].family} {figures[len(counts) - 1]}"
            return stopped(stopped_text(unfinished, 0, 0, False), counts)
    else:
        for problem in wanted:
            with Bar(str(problem)) as bar:
                counts.append(count(problem, time_limit=stop.remaining, progress=bar, **how))
            if not counts[-1].complete:
                text = stopped_text(problem, bar.done, bar.total, bool(how["checkpoint"]))
                return stopped(text, counts)
    if sizes:
        index = f"number of {sizes.varying}" if sizes.varying else "order"
        show_sizes(figures, counts, out, classes, triangle, sizes.numbers, how.get("sums"), index)
    else:
        show_count(counts[0], out, classes)
    return exits.ANSWERED
