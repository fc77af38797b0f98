"""Drawing filled grids or classes from whatever counts them.

The count is made first. Each draw is then a whole number below it, which names a piece and a place
in that piece, so no chance is ever rounded. All choices come from the seed and the piece's number,
and so threads do not change them.
"""

import math
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np

from frenicle.models.errors import ImpossibleError, InputError
from frenicle.models.numbers import Array
from frenicle.solver.counting.engines import accept, leaders
from frenicle.solver.counting.forecast import is_hopeless
from frenicle.solver.counting.orbits import OrbitSearch
from frenicle.solver.counting.protocols import Counter
from frenicle.solver.counting.reckoning import reckoning_of
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.transfer.engine import TransferEngine
from frenicle.solver.runtime.scheduler import call, running
from frenicle.solver.runtime.stop import Stop
from frenicle.solver.sampling.orbits import from_orbits

T = TypeVar("T")

ROUND_CELLS = 2**23
"""The most cells, in all, of the grids that are drawn in one pass over the pieces."""
HOPELESS_SECONDS = 1e6
MAX_CLASS = 50_000
"""Where classes differ in size, one draw may be kept in as few as this."""
ADVICE = "`frenicle complete --seed` gives a random square, though not each with the same chance"


def sampled(
    request: Request, engine: str, number: int, seed: int | None, workers: int, stop: Stop
) -> Generator[Array, None, None]:
    """Yield `number` independent draws, flat and in codes. Raises ImpossibleError for no square.

    A class is given as its least solution. Where classes differ in size a grid is kept only if it
    is that one, which is a chance of 1 in the size of its class.
    """
    if request.is_void:
        raise ImpossibleError("there is no square to draw: the bound leaves too few values")
    with _advising():
        canonical, size = call(lambda _: _classes(request), stop)
        counter = call(partial(_planned, request, engine, workers), stop)
    rng = random.Random(seed)
    sizes = _each(partial(_raw_count, counter), range(counter.pieces), workers, stop)
    starts = [0, *accumulate(sizes)]
    if not starts[-1]:
        raise ImpossibleError("there is no square to draw: the count is 0")
    tries = float(min(size, 16))
    while number:
        wanted = number if size == 1 else math.ceil((number + 3 * math.sqrt(number)) * tries)
        wanted = min(wanted, 1 + ROUND_CELLS // request.problem.cells)
        kept = canonical(_grids(counter, starts, wanted, rng, workers, stop))
        tries = wanted / len(kept) if len(kept) else min(size, 8 * tries)
        if len(kept := kept[:number]):
            number -= len(kept)
            yield kept


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"no fair sample can be drawn: {error}. {ADVICE}") from None


def _classes(request: Request) -> tuple[Callable[[Array], Array], int]:
    """Return what makes classes of grids, and the most grids that it needs for one on average."""
    request.system  # noqa: B018 (it refuses a problem past the limits)
    reckoning = reckoning_of(request)
    if group := reckoning.free_group:
        return group.least, 1
    if reckoning.whole:
        size = reckoning.whole["sum"].order
    else:
        wider = {"complement": 2, "torus": request.problem.cells}.get(request.up_to, 1)
        size = wider * (reckoning.classes.size() + len(reckoning.classes.doubtful))
    if size > MAX_CLASS:
        raise InputError(
            f"its classes differ in size, and may hold over {MAX_CLASS:,} grids. Without --up-to "
            "it would draw filled grids"
        )
    return reckoning.least, max(2, size)


def _planned(request: Request, engine: str, workers: int, stop: Stop) -> Counter:
    drawing = replace(request, up_to="none", raw_only=True, drawing=True)
    if engine != "auto":
        accept(drawing, engine)
    merges_states = engine in ("auto", "transfer") and not TransferEngine.refusal(drawing)
    if merges_states or not is_hopeless(drawing):
        *_, approach = leaders(drawing, engine, stop)
        *_, seconds = approach.costs(stop)
        if not HOPELESS_SECONDS < seconds < math.inf:  # CP-SAT's is infinite, for unknown
            return approach.plan(None, workers, stop)
    raise InputError("it would have to be counted by a search, which would take weeks or more")


def _raw_count(counter: Counter, piece: int, stop: Stop) -> int:
    return sum(n for key, n in counter.tally(piece, stop).items() if key[:2] == ("raw", "sum"))


def _each(
    work: Callable[[int, Stop], T], pieces: Iterable[int], workers: int, stop: Stop
) -> list[T]:
    """Do some work on each piece, on threads, and return the results in the pieces' order."""
    found: dict[int, T] = {}

    def task(piece: int, own: Stop, emit: object) -> None:
        found[piece] = work(piece, own)

    tasks = [partial(task, piece) for piece in pieces]
    with running(tasks, min(workers, len(tasks)), stop) as idle:
        list(idle)
    return [found[piece] for piece in sorted(found)]


def _grids(
    counter: Counter, starts: list[int], number: int, rng: random.Random, workers: int, stop: Stop
) -> Array:
    """Draw filled grids. Each piece's solutions are numbered from its entry in `starts`."""
    ranks, entropy = [rng.randrange(starts[-1]) for _ in range(number)], rng.getrandbits(128)
    order = sorted(range(number), key=ranks.__getitem__)
    by_piece: defaultdict[int, list[int]] = defaultdict(list)
    for rank in map(ranks.__getitem__, order):
        piece = bisect_right(starts, rank) - 1
        by_piece[piece].append(rank - starts[piece])

    def draw(piece: int, own: Stop) -> Array:
        chance = np.random.default_rng([entropy, piece])
        if isinstance(counter, OrbitSearch):
            return from_orbits(counter, piece, by_piece[piece], chance, own)
        assert isinstance(counter, TransferEngine)
        with _advising():
            return counter.drawn(piece, by_piece[piece], chance, own)

    return np.vstack(_each(draw, by_piece, workers, stop))[np.argsort(order)]
