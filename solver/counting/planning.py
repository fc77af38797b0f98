"""Making the counter for a request: an engine, with sifting or averaging round it if need be."""

from frenicle.models.remarks import log
from frenicle.solver.counting.averaging import Averaging, is_worth_averaging
from frenicle.solver.counting.engines import ENGINES, Approach, approaches, leaders, series_advice
from frenicle.solver.counting.forecast import warn_if_endless, warn_if_hopeless
from frenicle.solver.counting.protocols import Counter, Enumerator
from frenicle.solver.counting.reckoning import reckoning_of
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.stop import Stop

LONG = 1e11
"""Steps in a search that takes minutes."""


def planned(approach: Approach, split: Split | None, workers: int, stop: Stop) -> Counter:
    """Make the counter ready, with a warning if its work will never end."""
    searches = issubclass(ENGINES[approach.engine], Enumerator)
    if warned := searches and warn_if_hopeless(approach.searched, approach.engine):
        advise(approach.request)
    counter = counter_for(approach, split, workers, stop)
    if not warned:
        warn_if_endless(counter.steps)
        if counter.steps > LONG:
            advise(approach.request)
    return counter


def counter_for(approach: Approach, split: Split | None, workers: int, stop: Stop) -> Counter:
    request, engine = approach.request, approach.engine
    if split is not None:
        averages = "fixed" in split
    elif ENGINES[engine].counts_raw_alone:
        averages = not reckoning_of(request).is_even
    else:
        averages = ENGINES[engine].may_be_averaged and is_worth_averaging(request)
    if not averages:
        return approach.plan(split, workers, stop)

    def part(own: Request, stored: str | None, own_split: Split | None) -> tuple[str, Counter]:
        """The further equations may suit another engine, if they leave the values distinct."""
        name = stored or engine
        if ENGINES[name].counts_raw_alone:
            found = Approach(own, name)
        elif own_split is not None:
            found = resumed(own, name, own_split)
        else:
            free = own.problem.distinct and own.problem is not request.problem
            *_, found = leaders(own, "auto" if free else name, stop)
        return found.engine, found.plan(own_split, workers, stop)

    return Averaging(request, split, stop, part, narrows=ENGINES[engine].counts_raw_alone)


def resumed(request: Request, engine: str, split: Split) -> Approach:
    """Return the approach that made a stored split."""
    keeping = split.get("own", split).get("keeping")
    return next(
        approach
        for approach in approaches(request, engine)
        if (approach.loosening and approach.loosening.keeping.value) == keeping
    )


def advise(request: Request) -> None:
    if advice := series_advice(request):
        log.warning("this search is a long one. %s", advice)
