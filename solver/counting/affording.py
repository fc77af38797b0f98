"""Making a search ready only if it seems quick, for those who have other ways to an answer."""

from typing import cast

from frenicle.solver.counting.engines import ENGINES, Approach, leaders
from frenicle.solver.counting.orbits import Kernel, OrbitSearch
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.stop import Stop


def search_within(request: Request, seconds: float, stop: Stop) -> OrbitSearch | None:
    """Plan the cheapest approach to a restated request, if a kernel seems to need no longer."""
    approach, needed = request.kept(_cheapest, stop)
    if needed > seconds or not issubclass(ENGINES[approach.engine], Kernel):
        return None
    return cast(OrbitSearch, approach.plan(None, 1, stop))


def _cheapest(request: Request, stop: Stop) -> tuple[Approach, float]:
    *_, approach = leaders(request, "auto", stop)
    *_, seconds = approach.costs(stop)
    return approach, seconds
