"""Streaming a problem's squares in constant memory, in an order that threads do not change."""

from collections.abc import Generator
from functools import partial

from frenicle.models.numbers import Array, Number
from frenicle.solver.counting.engines import leaders
from frenicle.solver.counting.planning import planned
from frenicle.solver.counting.protocols import Enumerator
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.scheduler import call, running
from frenicle.solver.runtime.stop import Stop

Stack = tuple[Array, list[Number | None]]
"""Some grids, one at least, and their sums."""


def listed(request: Request, engine: str, workers: int, stop: Stop) -> Generator[Stack, None, None]:
    """Yield the squares of a restated request. Raises LimitError if `stop` comes before the end."""
    *_, approach = call(lambda own: list(leaders(request, engine, own)), stop)
    search = call(partial(planned, approach, None, workers), stop)
    assert isinstance(search, Enumerator)
    system = request.system
    tasks = (partial(search.representatives, piece) for piece in range(search.pieces))
    with running(tasks, min(workers, search.pieces), stop, ahead=2 * workers) as results:
        for found in results:
            for codes in () if found is None else search.wanted(found):
                stop.check()
                if len(codes):
                    yield system.grids(codes), system.sum_values(system.sum_codes(codes))
