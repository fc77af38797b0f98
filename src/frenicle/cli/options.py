"""Options that mean the same wherever they appear."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

family = click.option("--family", metavar="F", help="A family, or several joined by + [magic].")
target = click.option(
    "--sum",
    "sum",
    metavar="S",
    help="Only this sum; to count, list or sample, also a range A..B:STEP.",
)
values = click.option(
    "--values",
    metavar="V",
    help="Such as 0..8, 2..18:2, 1,1,2,3 or primes:2..100; or integers, positive, nonnegative, "
    "rationals, primes, squares or cubes [1..cells].",
)
repeats = click.option("--repeats", is_flag=True, help="Let any value be used any number of times.")
block = click.option("--block", metavar="RxC", help="For blocks: the size of a block [2x2].")
wrap = click.option("--wrap", is_flag=True, help="For blocks: blocks wrap round the edges.")
step = click.option("--step", metavar="K", help="For a star: a line joins points K apart [2].")
totals = click.option(
    "--totals", metavar="T", help="For sujiko and suko: the printed totals, such as '21 15 27 22'."
)
rules = click.option(
    "--rule", "rules", multiple=True, metavar="TEXT", help="A further rule, such as 'r1c1 < r4c4'."
)
problem_file = click.option(
    "--problem", "problem_file", metavar="FILE", help="A problem file, in place of a family."
)
clues = click.option("--clues", metavar="FILE", help="A grid of fixed cells.")
size = click.option(
    "--size", "shape", metavar="N|RxC", help="The shape of each grid in the file [as it looks]."
)
symmetry = click.option(
    "--no-symmetry",
    "symmetry",
    is_flag=True,
    flag_value=False,
    default=True,
    help="Meet every solution in turn: slow, but it leans on no group.",
)
up_to = click.option(
    "--up-to",
    default="dihedral",
    metavar="G",
    help="Which squares are the same: none, dihedral, complement, torus, or all (hidden "
    "symmetry too) [dihedral].",
)
bound = click.option("--bound", metavar="B", help="The largest value allowed.")
workers = click.option("--workers", type=int, metavar="N", help="Threads [all usable cores].")
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Stop after this long."
)
checkpoint = click.option(
    "--checkpoint", metavar="FILE", help="Keep finished pieces here, and resume."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
seed = click.option("--seed", type=int, metavar="K", help="Make random choices repeatable.")
limit = click.option("--limit", type=int, metavar="K", help="At most this many.")


def problem(command: F) -> F:
    """Add the options that shape a problem. They arrive under the names that the library uses."""
    for option in (rules, totals, step, wrap, block, repeats, values, target):
        command = option(command)
    return command


def engine(*others: str) -> Callable[[F], F]:
    """Make the option `--engine`, which offers the engines that search, and these others."""
    *names, last = "auto", "cpsat", "blocks", "lines", "cells", "sweep", *others
    offered = f"{', '.join(names)} or {last} [auto]."
    return click.option("--engine", default="auto", metavar="E", help=offered)
