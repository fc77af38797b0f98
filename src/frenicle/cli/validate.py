"""frenicle validate"""

import importlib
import os
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import reduce
from itertools import groupby, pairwise
from types import SimpleNamespace
from typing import Any, cast

import click

from frenicle.api.showing.check import sum_noun, violation_data, violation_lines
from frenicle.api.validating import ORDER_LIMIT, Validation, Verdict, validated
from frenicle.cli import exits, options, output, problems
from frenicle.formats.read import read_grids
from frenicle.models.errors import InputError, LimitError, quoted
from frenicle.models.figures.shapes import FIGURES
from frenicle.solver.runtime.stop import Stop
from frenicle.solver.validation.foreign import Failure, attempt

SHOWN = 50
"""The most failures in the text. JSON has them all."""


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
    "program",
    metavar="TEXT",
    multiple=True,
    callback=_only_one,
    help="Your program, which prints one of order {n}.",
)
@click.option("--orders", metavar="A..B", help="For those, or for the constructions [3..30].")
@click.option("--order-limit", type=float, metavar="SECONDS", help="For each order of those [10].")
@click.option("--method", metavar="M", help="Only this construction.")
@options.family
@options.problem_file
@options.size
@options.problem
@options.time_limit
@output.options(output.REPORTS)
def command(file: str | None, function: str | None, out: output.Output, **rest: Any) -> int:
    """Have CP-SAT and plain arithmetic confirm squares, values included.

    They are the squares in FILE ("-" is standard input), those that a function returns or a
    program prints, or else frenicle's own constructions. The exit code is 1 if any fails.

    \b
    Examples:
      frenicle validate square.txt
      frenicle validate --orders 3..30
      frenicle validate --function mine.py:magic --orders 3..50
      frenicle validate --command "./a.out {n}" --orders 3..30
    """
    if (shape := rest.pop("shape")) is not None and file is None:
        raise InputError("--size goes with a file")
    if file is not None and function is not None:
        raise InputError("give a file or --function, not both")
    stop, limit = Stop.of_call(rest["time_limit"]), rest["order_limit"]
    with stop.heeded():
        setting = problems.setting(rest)
    with ExitStack() as stack:
        subject: Any = None if file is None else read_grids(file, setting.expected(shape))
        if function is not None:
            subject = stack.enter_context(_loaded(function, Stop(limit, stop)))
            limit = ORDER_LIMIT if limit is None else limit
        asked = rest["orders"], rest["method"], rest["program"]
        found = validated(setting, subject, *asked, limit, stop)
    data = {"valid": found.valid, "results": [_data(result) for result in found.results]}
    own = setting.problem or setting.options.get("rules") or setting.family in FIGURES
    lines = _lines(found, file is None, "a solution" if own else None)
    out.report(text="\n".join(lines), data=data)
    return exits.ANSWERED if found.valid else exits.IMPOSSIBLE


@contextmanager
def _loaded(name: str, stop: Stop) -> Iterator[Callable[[int], Any]]:
    """Load the user's function. While it is in use, what it prints goes to standard error."""
    source, _, path = name.rpartition(":")
    if not source or not path:
        raise InputError(f"the function {quoted(name)} is not of the form module:name or x.py:name")
    script = source.endswith(".py")
    folder = os.path.abspath(os.path.dirname(source) if script else "")

    def load(_: int) -> Any:
        module = (
            SimpleNamespace(**runpy.run_path(source)) if script else importlib.import_module(source)
        )
        return reduce(lambda at, part: getattr(at, part, None), path.split("."), cast(Any, module))

    arguments, sys.argv = sys.argv, [source]
    sys.path.insert(0, folder)
    try:
        with redirect_stdout(sys.stderr):
            try:
                function = attempt(load, 0, stop)
            except Failure as error:
                raise InputError(
                    f"cannot load {source}: {str(error).removeprefix('it raised ')}"
                ) from None
            except LimitError:
                raise LimitError(f"the time limit was reached while {source} was loading") from None
            if not callable(function):
                raise InputError(f"{source} has no function {quoted(path)}")
            yield function
    finally:
        sys.argv = arguments
        sys.path.remove(folder)


def _data(result: Verdict) -> dict[str, object]:
    faults = [violation_data(fault) for fault in result.violations]
    return {"valid": result.valid, "order": result.order} | vars(result) | {"violations": faults}


def _lines(found: Validation, by_order: bool, claim: str | None) -> Iterator[str]:
    """Yield the report's lines. `claim` is what a valid square is called, if not by its family."""
    if by_order:
        for subject, results in groupby(found.results, lambda result: result.subject):
            if passed := [result for result in results if result.valid]:
                orders = _runs([result.order or result.shape[0] for result in passed])
                kind = claim or passed[0].family
                noun = "orders" if len(passed) > 1 else "order"
                yield f"{subject}: {kind} at {noun} {orders}"
    failures, count = found.failures, len(found.results)
    for result in failures[:SHOWN]:
        name = (
            f"{result.subject} at order {result.order or result.shape[0]}"
            if by_order
            else result.subject
        )
        yield f"{name}: {result.error or f'not {claim or result.family}'}"
        yield from (f"  {line}" for line in violation_lines(result.violations, 4))
        if result.solver != result.arithmetic:
            yield "  CP-SAT and arithmetic disagree, which is a bug in frenicle: please report it"
    if len(failures) > SHOWN:
        yield f"and {len(failures) - SHOWN:,} more"
    only = found.results[0]
    if failures:
        yield f"{len(failures):,} of {count:,} failed"
    elif count == 1:
        total = "" if only.sum is None else f", with {sum_noun(only.family)} {only.sum}"
        yield f"valid: CP-SAT and arithmetic both confirm that it is {claim or only.family}{total}"
    else:
        yield f"valid: CP-SAT and arithmetic both confirm all {count:,} squares"


def _runs(orders: list[int]) -> str:
    """Write orders in the short form that --orders takes, such as 3..9:2."""
    steps = {b - a for a, b in pairwise(orders)}
    if len(orders) > 3 and len(steps) == 1:
        return f"{orders[0]}..{orders[-1]}" + (f":{steps.pop()}" if steps != {1} else "")
    runs = [[n for _, n in run] for _, run in groupby(enumerate(orders), lambda p: p[1] - p[0])]
    return ",".join(f"{r[0]}..{r[-1]}" if len(r) > 2 else ",".join(map(str, r)) for r in runs)
