"""The table of engines, and the one place where `auto` is decided."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from frenicle.models.errors import InputError, unknown
from frenicle.models.remarks import log
from frenicle.solver.counting.averaging import may_average
from frenicle.solver.counting.blocks.engine import BlocksEngine
from frenicle.solver.counting.cells.engine import CellsEngine
from frenicle.solver.counting.costs import search_seconds
from frenicle.solver.counting.lines.engine import LinesEngine
from frenicle.solver.counting.orbits import Kernel, OrbitSearch
from frenicle.solver.counting.protocols import Counter, Engine
from frenicle.solver.counting.reckoning import reckoning_of
from frenicle.solver.counting.referee import RefereeEngine
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.engine import SERIES_VALUES, SeriesEngine, refusal_of_sort
from frenicle.solver.counting.series.regions import has_regions
from frenicle.solver.counting.sifting import Loosening, Sifting
from frenicle.solver.counting.sweep.engine import SweepEngine
from frenicle.solver.counting.transfer.engine import TransferEngine
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.discovery import group_refusal, whole_group
from frenicle.symmetry.loosening import Keeping, may_loosen

ENGINES: dict[str, type[Engine]] = {
    "blocks": BlocksEngine,
    "lines": LinesEngine,
    "cells": CellsEngine,
    "cpsat": RefereeEngine,
    "series": SeriesEngine,
    "sweep": SweepEngine,
    "transfer": TransferEngine,
}
"""On a tie the earlier wins."""


SIFTING_SECONDS = 0.3
"""The least that it costs to loosen a problem and size that up."""
LOOK_SECONDS = 2e-6
"""For each solution that must be looked at, because the classes differ in size."""


@dataclass(frozen=True, eq=False)
class Approach:
    """An engine on a request: as it stands, or loosened and then sifted."""

    request: Request
    engine: str
    loosening: Loosening | None = None

    @property
    def searched(self) -> Request:
        """What the engine itself is asked."""
        return self.loosening.request if self.loosening else self.request

    @cached_property
    def refusal(self) -> str | None:
        engine, loosening = ENGINES[self.engine], self.loosening
        if loosening is None:
            return engine.refusal(self.request)
        if loosening.parts is None or engine.refusal(loosening.request):
            return "it takes no loosened form of the problem"
        only_clues = loosening.parts.problem.constraints == self.request.problem.constraints
        if only_clues and not self.request.by and not engine.refusal(self.request):
            return "it has its own way with clues"
        return loosening.refusal

    def costs(self, stop: Stop) -> Iterator[float]:
        """Yield ever better guesses at the seconds, as `Engine.costs` does."""
        engine, request, seconds = ENGINES[self.engine], self.request, 0.0
        if self.loosening:
            yield SIFTING_SECONDS + search_seconds(request)
        extra = SIFTING_SECONDS if self.loosening else 0
        for seconds in engine.costs(self.searched, stop):
            yield seconds + extra
        if not issubclass(engine, Kernel) or seconds == math.inf or not _loosenings(request):
            return
        if self.loosening:
            yield (
                seconds + extra + self.loosening.seconds(engine.likely_orbits(self.searched, stop))
            )
        elif (
            not request.visiting and not reckoning_of(request).is_even and not may_average(request)
        ):
            order = 1 if group_refusal(request.system) else whole_group(request.system).order
            yield seconds + LOOK_SECONDS * engine.likely_orbits(request, stop) * min(order, 1e200)

    def plan(self, split: Split | None, workers: int, stop: Stop) -> Counter:
        engine = ENGINES[self.engine]
        if self.loosening is None:
            return engine.plan(self.request, split, stop, workers)
        inner = engine.plan(self.searched, split and split["loosened"], stop, workers)
        return Sifting(self.request, self.loosening, cast(OrbitSearch, inner), stop)


def _loosenings(request: Request) -> list[Loosening]:
    walks_anyway = request.by is not None and request.problem.distinct
    if not request.symmetry or not (walks_anyway or may_loosen(request.problem)):
        return []
    return request.kept(_every_loosening, Stop())


def _every_loosening(request: Request, stop: Stop) -> list[Loosening]:
    keepings = list(Keeping) if may_loosen(request.problem) else [Keeping.EVERYTHING]
    return [Loosening(request, k) for k in keepings if request.by or k is not Keeping.EVERYTHING]


def approaches(request: Request, name: str = "auto") -> list[Approach]:
    """Return the ways to count a request, by one engine or by any. Some may refuse it."""
    if name != "auto" and name not in ENGINES:
        raise unknown("engine", name, ["auto", *ENGINES])
    names = list(ENGINES) if name == "auto" else [name]
    sifting = [name for name in names if ENGINES[name].may_be_sifted]
    return [
        *(Approach(request, name) for name in names),
        *(Approach(request, name, each) for each in _loosenings(request) for name in sifting),
    ]


def refusal(request: Request, name: str) -> str | None:
    """Say why an engine cannot take a request in any way, or return None."""
    ways = approaches(request, name)
    return ways[0].refusal if all(way.refusal for way in ways) else None


def leaders(request: Request, name: str, stop: Stop) -> Iterator[Approach]:
    """Yield the approach that seems cheapest, after each closer look at the one that did.

    The last is the one to use. So an engine is loaded, compiled or sampled only if that alone
    takes less time than the others would need.
    """
    ways = approaches(request, name)
    if name != "auto":
        accept(request, name)
        if len(ways := [way for way in ways if not way.refusal]) == 1:
            yield ways[0]
            return
    known = (w for w in ways if w.loosening or request.problem.leaves_only(ENGINES[w.engine].kinds))
    costs = {way: way.costs(stop) for way in known}
    guesses = {way: next(costs[way]) for way in costs}
    try:
        while True:
            leader = min(guesses, key=guesses.__getitem__)
            if leader.refusal:
                del guesses[leader]
                if leader.engine == "series":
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


def accept(request: Request, name: str) -> None:
    """Raise InputError unless the name is that of an engine that takes the request."""
    if reason := refusal(request, name):
        raise InputError(f"the {name} engine cannot take this problem: {reason}")


def series_advice(request: Request) -> str | None:
    """For a long search of a sort that a series could answer: why none does."""
    problem = request.problem
    indexed = request.sums or request.bounds or problem.sum is not None
    if (
        problem.values not in SERIES_VALUES
        or not indexed
        or request.visiting
        or not has_regions(problem)
    ):
        return None
    if reason := SeriesEngine.refusal(request):
        return f"The series engine would need no search, but {reason}."
    return "The series engine needs no search: try --engine series."
