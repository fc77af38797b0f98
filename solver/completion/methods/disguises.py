"""Completions that are a construction in disguise: turned, complemented, or with lines moved."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constraints import EVERY_KIND
from frenicle.models.constructions.catalogue import constructed
from frenicle.models.constructions.hints import variants
from frenicle.models.grid import Grid
from frenicle.models.lowering.system import MAX_SOLVER_CELLS
from frenicle.models.numbers import Array
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import Task
from frenicle.solver.completion.turns import Method, Round, Turn

WITNESSES = 64
"""How many clues are tried first, to turn a square down cheaply."""
MAX_SEARCHED_BLANKS = 400
"""With more blanks, a search finds a random square only if the rules are plain lines."""
MAX_HOPEFUL_BLANKS = 10**4


def refusal(task: Task) -> str | None:
    return None if task.options.avoid is None else "it cannot avoid a solution"


def _goes_first(task: Task) -> bool:
    """Tell whether a construction is what is wanted, or all that can be had, and is cheap to try.

    Building every construction is slow at a great size, and clues seldom agree with one.
    """
    cells = task.problem.cells
    if cells > MAX_SOLVER_CELLS and task.count < cells:
        return False
    if task.options.seed is None:
        return True
    return task.count > MAX_SEARCHED_BLANKS and not task.has_plain_lines


def _first_budget(task: Task, this_round: Round) -> float:
    return this_round.effort if _goes_first(task) else 0


def _later_budget(task: Task, this_round: Round) -> float:
    """Wait for as long as a search may well find a square that is more random."""
    if _goes_first(task):
        return 0
    if this_round.is_last or not (task.is_regular or task.has_side_rules):
        return this_round.effort
    hopeful = task.is_roomy and task.count <= MAX_HOPEFUL_BLANKS
    due = this_round.is_late if hopeful else this_round.number > 0
    return this_round.effort if due else 0


def attempt(task: Task, turn: Turn) -> Solved | None:
    """Try each construction. With a seed, whatever the clues leave open is chosen at random."""
    problem, rng = task.problem, None if task.options.seed is None else turn.rng
    cells = np.flatnonzero(problem.clues.given)
    for _, square in constructed(problem):
        images = variants(problem, square)
        for index in rng.permutation(len(images)) if rng else range(len(images)):
            turn.stop.check()
            for moved in _matched(images[index], problem.clues, cells, rng):
                if solves(problem, moved):
                    return Solved(np.ascontiguousarray(moved))
    return None


def _matched(
    square: Array, clues: Grid, cells: Array, rng: np.random.Generator | None
) -> Iterator[Array]:
    """Yield rearrangements of the square's rows and columns that agree with the clues.

    They are of the kinds that keep some family's rules, which the caller checks.
    """
    agrees = (square.flat[cells] == clues.numbers.flat[cells]).all()
    if agrees and rng is None:
        yield square
    for some in (cells[:WITNESSES], cells):
        if (pins := _pins(square, clues, some)) is None:
            return
    assert pins is not None
    (height, width), (down, across) = square.shape, pins
    if height == width:
        both = [*down.items(), *across.items()]
        if (order := _mirrored(both, height, rng)) is not None:
            yield square[np.ix_(order, order)]
    for arrange in (_alternating, _any_order, _shifted):
        rows, columns = arrange(down, height, rng), arrange(across, width, rng)
        if rows is not None and columns is not None:
            yield square[np.ix_(rows, columns)]
    if rng is not None and height == width:
        if height % 2 == 0:
            yield square[np.ix_(_within_halves(height, rng), _within_halves(width, rng))]
        else:
            yield square[np.ix_(order := _strided(height, rng), order)]
    if agrees and rng is not None:
        yield square


Pins = dict[int, int]
"""For some rows (or columns) of the grid, the row of the square that must go there."""


def _pins(square: Array, clues: Grid, cells: Array) -> tuple[Pins, Pins] | None:
    wanted = clues.numbers.flat[cells]
    sources = np.flatnonzero(np.isin(square, wanted))
    if len(sources) != len(cells):
        return None
    sources, cells = sources[square.flat[sources].argsort()], cells[wanted.argsort()]
    found = []
    for to, source in zip(
        *(np.divmod(at, square.shape[1]) for at in (cells, sources)), strict=True
    ):
        pins = dict(zip(to.tolist(), source.tolist(), strict=True))
        order = np.zeros(max(square.shape), dtype=int)
        order[to] = source
        if len(set(pins.values())) < len(pins) or (order[to] != source).any():
            return None
        found.append(pins)
    return found[0], found[1]


def _any_order(pins: Pins, size: int, rng: np.random.Generator | None) -> Array:
    order = np.full(size, -1)
    order[list(pins)] = list(pins.values())
    rest = np.setdiff1d(np.arange(size), order)
    order[order < 0] = rest if rng is None else rng.permutation(rest)
    return order


def _alternating(pins: Pins, size: int, rng: np.random.Generator | None) -> Array | None:
    """Trade even lines with even, and odd with odd, which keeps equal blocks."""
    if any((to - source) % 2 for to, source in pins.items()):
        return None
    order = np.arange(size)
    for odd in (0, 1):
        own = {to // 2: source // 2 for to, source in pins.items() if to % 2 == odd}
        order[odd::2] = 2 * _any_order(own, len(order[odd::2]), rng) + odd
    return order


def _within_halves(size: int, rng: np.random.Generator) -> Array:
    """Trade lines of one parity inside each half, which keeps half lines and bent diagonals."""
    order, half = np.arange(size), size // 2
    for lines in (order[:half], order[half:]):
        rng.shuffle(lines[::2])
        rng.shuffle(lines[1::2])
    return order


def _strided(size: int, rng: np.random.Generator) -> Array:
    """Take every k-th line from the centre, which keeps broken diagonals and opposite pairs."""
    steps = np.arange(size)
    stride = rng.choice(steps[np.gcd(steps, size) == 1])
    return np.asarray((size // 2 + stride * (steps - size // 2)) % size)


def _shifted(pins: Pins, size: int, rng: np.random.Generator | None) -> Array | None:
    """Move all lines round by one amount, which keeps broken diagonals."""
    shifts = {(source - to) % size for to, source in pins.items()}
    if len(shifts) > 1:
        return None
    shift = shifts.pop() if shifts else 0 if rng is None else rng.integers(size)
    return (np.arange(size) + shift) % size


def _mirrored(
    pins: list[tuple[int, int]], size: int, rng: np.random.Generator | None
) -> Array | None:
    """Order rows and columns alike, with opposite lines still opposite, which keeps diagonals."""
    half, last = size // 2, size - 1
    upper = {min(to, last - to): source if to < half else last - source for to, source in pins}
    upper.pop(half, None)
    pairs = {to: min(source, last - source) for to, source in upper.items()}
    if len(set(pairs.values()) - {half}) < len(pairs):
        return None
    order = np.arange(size)
    order[:half] = _any_order(pairs, half, rng)
    if rng is not None:
        order[:half] = np.where(rng.random(half) < 0.5, order[:half], last - order[:half])
    order[list(upper)] = list(upper.values())
    order[size - half :] = last - order[:half][::-1]
    return order


FIRST = Method(
    name="disguises",
    attempt=attempt,
    kinds=EVERY_KIND,
    refusal=refusal,
    budget=_first_budget,
    once=True,
)
LATER = replace(FIRST, budget=_later_budget)
