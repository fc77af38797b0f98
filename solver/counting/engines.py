"""The table of engines, and the one place where `auto` is decided."""

import logging
from collections.abc import Iterator

from frenicle.models.errors import InputError, unknown
from frenicle.solver.counting.blocks.engine import BlocksEngine
from frenicle.solver.counting.cells.engine import CellsEngine
from frenicle.solver.counting.lines.engine import LinesEngine
from frenicle.solver.counting.protocols import Counter
from frenicle.solver.counting.referee import RefereeEngine
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.engine import SERIES_VALUES, SeriesEngine, refusal_of_sort
from frenicle.solver.counting.sweep.engine import SweepEngine
from frenicle.solver.runtime.stop import Stop

log = logging.getLogger("frenicle")

ENGINES: dict[str, type[Counter]] = {
    "blocks": BlocksEngine,
    "lines": LinesEngine,
    "cells": CellsEngine,
    "cpsat": RefereeEngine,
    "series": SeriesEngine,
    "sweep": SweepEngine,
}
"""On a tie the earlier wins."""


def leaders(request: Request, stop: Stop) -> Iterator[str]:
    """The engine that seems cheapest, after each closer look at the one that did.

    The last is the one to use. So an engine is loaded, compiled or sampled only if that alone
    takes less time than the others would need.
    """
    known = [name for name, engine in ENGINES.items() if request.problem.leaves_only(engine.kinds)]
    costs = {name: ENGINES[name].costs(request, stop) for name in known}
    guesses = {name: next(costs[name]) for name in known}
    try:
        while True:
            leader = min(guesses, key=guesses.__getitem__)
            if ENGINES[leader].refusal(request):
                del guesses[leader]
                if leader == "series":
                    _tell_of_missing_extra(request)
                continue
            yield leader
            if (closer := next(costs[leader], None)) is None:
                return
            guesses[leader] = closer
    except InputError as error:  # the values are too many to list
        advice = series_advice(request)
        raise InputError(f"{error}. {advice}") if advice else error from None


def _tell_of_missing_extra(request: Request) -> None:
    """Say so, if the series engine suits the request but is not installed."""
    if refusal_of_sort(request) is None:
        from frenicle.solver.counting.series.normaliz import installed

        if not installed():
            log.info("%s", series_advice(request))


def accepted(request: Request, name: str) -> str:
    """The name, if it is that of an engine that takes the request."""
    if name not in ENGINES:
        raise unknown("engine", name, ["auto", *ENGINES])
    if refusal := ENGINES[name].refusal(request):
        raise InputError(f"the {name} engine cannot take this problem: {refusal}")
    return name


def series_advice(request: Request) -> str | None:
    """For a long search of a sort that a series could answer: why none does."""
    problem = request.problem
    indexed = request.sums or request.bounds or problem.sum is not None
    if problem.values not in SERIES_VALUES or not indexed or request.visiting or problem.leftover:
        return None
    if refusal := SeriesEngine.refusal(request):
        return f"The series engine would need no search, but {refusal}."
    return "The series engine needs no search: try --engine series."
