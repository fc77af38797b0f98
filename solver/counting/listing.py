"""Streaming a problem's squares in bounded memory, in an order that threads do not change."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial

import numpy as np

from frenicle.models.numbers import Array, Number
from frenicle.solver.counting.engines import leaders
from frenicle.solver.counting.planning import planned
from frenicle.solver.counting.protocols import Enumerator
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.scheduler import call, running
from frenicle.solver.runtime.stop import Stop

Stack = tuple[Array, list[Number | None]]
"""Some grids, one at least, and their sums."""

SORTED_BYTES = 2**27
"""The squares that one search sorts take so many bytes, and about four times that meanwhile."""
SORTED_CELLS = 2**17
"""Sorted squares are handed over in stacks of about so many cells."""


def listed(request: Request, engine: str, workers: int, stop: Stop) -> Generator[Stack, None, None]:
    """Yield the squares of a restated request. Raises LimitError if `stop` comes before the end."""
    with closing(in_codes(request, engine, workers, stop)) as found:
        for codes in found:
            yield as_stack(request, codes)


def as_stack(request: Request, codes: Array) -> Stack:
    system = request.system
    return system.grids(codes), system.sum_values(system.sum_codes(codes))


def in_codes(
    request: Request, engine: str, workers: int, stop: Stop
) -> Generator[Array, None, None]:
    """Yield the same squares flat and in codes, which is far quicker."""
    yield from _found(_search(request, engine, workers, stop), workers, stop)


def in_order(
    request: Request, engine: str, workers: int, stop: Stop, limit: int | None = None
) -> Generator[Array, None, None]:
    """Yield them from the least, read row by row, and sort no more than the first `limit`.

    Each search keeps as many as fit of the least that are still to come.
    """
    search, cells = _search(request, engine, workers, stop), request.problem.cells
    digit = np.min_scalar_type(request.system.codes[1][-1]).newbyteorder(">")
    word = np.dtype(f"S{cells * digit.itemsize}")  # bytes compare as the squares do
    room = max(1, SORTED_BYTES // word.itemsize)
    room, last = room if limit is None else max(1, min(room, limit)), None
    while True:
        with closing(_found(search, workers, stop)) as found:
            words = (codes.astype(digit, order="C").view(word)[:, 0] for codes in found)
            least = _least((own if last is None else own[own > last] for own in words), word, room)
        step = 1 + SORTED_CELLS // cells
        for at in range(0, len(least), step):
            stop.check()
            yield least[at : at + step].view(digit).reshape(-1, cells).astype(np.int64)
        if len(least) < room:
            return
        last = least[-1]


def _least(stacks: Iterator[Array], word: np.dtype, room: int) -> Array:
    held, count, bar = [np.zeros(0, dtype=word)], 0, None
    for words in stacks:
        if len(words := words if bar is None else words[words < bar]):
            held.append(words)
        if (count := count + len(words)) >= 2 * room:
            held = [np.concatenate(held)]
            held[0].partition(room - 1)
            held, count, bar = [held[0][:room]], room, held[0][room - 1]
    return np.sort(np.concatenate(held))[:room]


def _search(request: Request, engine: str, workers: int, stop: Stop) -> Enumerator:
    *_, approach = call(lambda own: list(leaders(request, engine, own)), stop)
    search = call(partial(planned, approach, None, workers), stop)
    assert isinstance(search, Enumerator)
    return search


def _found(search: Enumerator, workers: int, stop: Stop) -> Generator[Array, None, None]:
    tasks = (partial(search.representatives, piece) for piece in range(search.pieces))
    with running(tasks, min(workers, search.pieces), stop, ahead=2 * workers) as results:
        for found in results:
            for codes in () if found is None else search.wanted(found):
                stop.check()
                if len(codes):
                    yield codes
