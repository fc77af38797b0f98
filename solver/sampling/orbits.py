"""Drawing from a search that meets orbits.

The solutions of a piece are numbered, orbit by orbit, in the order of its search. So the piece is
searched again as far as the last number that was drawn, and a random symmetry moves each square
that is picked. Where rules were set aside, an orbit has numbers only for the tuples that keep them.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.orbits import OrbitSearch
from frenicle.solver.counting.sifting import BLOCK, Sifting
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop


def from_orbits(
    search: OrbitSearch, piece: int, ranks: list[int], rng: np.random.Generator, stop: Stop
) -> Array:
    """Return a solution for each of some rising numbers, which are below the piece's raw count."""
    group = search.group
    if not isinstance(search, Sifting):
        unit = group.order if search.acts_freely else 1
        squares, _ = _picked(search, piece, [rank // unit for rank in ranks], stop)
        return group.random_images(squares, rng)
    with search.preparing:
        orbit = search.rule_orbit
    unit = group.order // len(orbit.tuples)
    squares, which = _picked(search, piece, [rank // unit for rank in ranks], stop)
    chosen, step = np.empty(len(ranks), dtype=np.intp), 1 + BLOCK // len(orbit.tuples)
    for at in range(0, len(ranks), step):
        passed = search.keeping(squares[at : at + step], stop).cumsum(axis=0)
        chosen[at : at + step] = (passed <= which[at : at + step]).sum(axis=0)
    return np.take_along_axis(squares, orbit.random_elements(chosen, rng), axis=1)


def _picked(search: OrbitSearch, piece: int, numbers: list[int], stop: Stop) -> tuple[Array, Array]:
    """Find the square whose orbit has each number, and which of the orbit's numbers that is.

    A twin is numbered straight after its square, so it does not matter where a stack ends.
    """
    wanted, top = np.array(numbers), search.system.codes[1][-1]
    squares = np.empty((len(wanted), search.system.cells), dtype=np.int64)
    which, passed, done = np.empty(len(wanted), dtype=np.int64), 0, 0
    is_plain = search.acts_freely and not search.request.sums and not isinstance(search, Sifting)

    def take(own: Stop, emit: Callable[[bool], None], rows: Array) -> None:
        nonlocal passed, done
        twins = rows[:, -1] != 0
        after = passed + len(rows) + int(np.count_nonzero(twins))
        if done == len(wanted) or (is_plain and after <= wanted[done]):
            passed = after
            return
        sizes = np.column_stack([np.ones(len(rows), dtype=np.int64), twins])
        if not is_plain:
            sizes[:, 0] = _numbers_in(search, rows[:, :-1], own)
            sizes[twins, 1] = _numbers_in(search, top - rows[twins, :-1], own)
        starts = passed + np.append(0, sizes.cumsum())
        end = int(np.searchsorted(wanted, passed := int(starts[-1])))
        places = np.searchsorted(starts, wanted[done:end], side="right") - 1
        found = rows[places // 2, :-1]
        squares[done:end] = np.where(places[:, None] % 2, top - found, found)
        which[done:end], done = wanted[done:end] - starts[places], end
        if done == len(wanted):
            emit(True)
            own.set()

    def task(own: Stop, emit: Callable[[bool], None]) -> None:
        search.search(piece, own, partial(take, own, emit))

    with running([task], 1, stop) as results:
        if not any(results):
            raise RuntimeError("a piece has fewer squares than its tally says")
    return squares, which


def _numbers_in(search: OrbitSearch, squares: Array, stop: Stop) -> Array:
    """Return how many numbers the orbit of each square has."""
    sizes = np.ones(len(squares), dtype=np.int64)
    if isinstance(search, Sifting):
        step = 64 + 8 * BLOCK // len(search.rule_orbit.tuples)
        for at in range(0, len(squares), step):
            sizes[at : at + step] = search.keeping(squares[at : at + step], stop).sum(axis=0)
    elif not search.acts_freely:
        (moves,) = search.group.levels
        sizes = len(moves) // (squares[:, moves] == squares[:, None]).all(axis=2).sum(axis=1)
    if (sums := search.request.sum_codes) is not None:
        sizes *= np.isin(search.system.sum_codes(squares), sums)
    return sizes
