"""Whether a question can be taken, and about how long it would take."""

import math
from contextlib import closing
from functools import lru_cache

import numpy as np

from frenicle.models.errors import LimitError
from frenicle.solver.counting.series import flats
from frenicle.solver.counting.series.chamber import find_chamber
from frenicle.solver.counting.series.cones import Cone, Cones, dimension, endless
from frenicle.solver.counting.series.normaliz import Normaliz, installed
from frenicle.solver.counting.series.question import Question
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry import burnside

MAX_COEFFICIENT = 100_000
"""A series has about as many terms as the largest number in the reduced equations, or more."""
FEW_FLATS = 600
"""Up to this many, loading compiled code would take longer than it saves."""
LARGE = 11
"""From this dimension on, a cone may be quicker to take by its chamber."""
PIECE_SECONDS = 0.2
PROBE_SECONDS = 2.0


def refusal(question: Question) -> str | None:
    """Why the question cannot be taken, or None if it can."""
    if not installed():
        return "it needs the extra `series`: pip install '.[series]' in the checkout"
    cones = Cones(question)
    if np.abs(np.vstack([cones.rows, cones.walls])).max(initial=0) > MAX_COEFFICIENT:
        return f"its rules may hold numbers up to {MAX_COEFFICIENT:,}"
    if not cones.bounded and (reason := _unbounded(question, cones)):
        return reason
    if question.distinct and (orbits := sum(_orbits(question))) > flats.MAX_FLATS:
        return (
            f"cells can be equal in about {orbits:.0e} ways, up to symmetry, and it holds "
            f"{flats.MAX_FLATS:,} at most: they would take about "
            f"{_rounded(likely_seconds(question) / 3600)} hours and "
            f"{_rounded(orbits * (2 * question.cells + 40) / 1e9)} GB"
        )
    order = 1 if question.distinct or question.classes is None else question.classes.order
    if order > (most := burnside.MAX_ENTRIES // question.cells):
        return f"with repeats it counts classes of a group of order {most:,} at most, not {order:,}"
    return None


@lru_cache(maxsize=512)
def likely_seconds(question: Question) -> float:
    """The CPU time, very roughly, once the kernels are compiled."""
    cones = Cones(question)
    whole = cones.merged(range(cones.cells))
    # A constant scales the cone's vertices, and so its volume.
    far = (
        int(np.abs(np.vstack([cones.rows, cones.walls])[:, -1]).max(initial=0))
        if cones.affine
        else 0
    )
    scaled = 5e-8 * min(far ** (dimension(whole) - 2), 10**100) if far > 1 else 0
    if question.distinct:
        levels = enumerate(reversed(_orbits(question)))
        return 0.5 + 10 * scaled + sum(count * _flat_seconds(question, k) for k, count in levels)
    listing = 0 if question.classes is None else 2e-7 * question.classes.order * question.cells
    return 0.2 + listing + scaled + _cone_seconds(whole, cones.bounded)


def worth_compiling(question: Question) -> bool:
    return sum(_orbits(question)) > FEW_FLATS


def piece_size(question: Question, dimension: int) -> int:
    """How many flats of this dimension make a piece."""
    return math.ceil(PIECE_SECONDS / _flat_seconds(question, dimension))


@lru_cache(maxsize=512)
def _by_fans(question: Question) -> bool:
    return worth_compiling(question) and Cones(question).lift > 0


def _flat_seconds(question: Question, dimension: int) -> float:
    if _by_fans(question):
        return 2e-5 + 7e-7 * 3.0**dimension * (2 if question.by == "bound" else 1)
    return 2e-3 + 2e-5 * 3.0**dimension


def _cone_seconds(cone: Cone, bounded: bool) -> float:
    """A guess from the extreme rays. If even they are slow to find, the rest is hopeless."""
    size, stop = dimension(cone), Stop(PROBE_SECONDS)
    with closing(Normaliz()) as normaliz:
        try:
            chamber = find_chamber(cone, normaliz, stop) if size >= LARGE else None
            if chamber and (walls := sum(map(len, chamber.ladders))):
                return (7e-4 if bounded else 3e-5) * 2.0**walls
            rays = len(normaliz.ask("rays", cone, stop))
        except LimitError:
            return 1e7
    return 3e-6 * rays * 2.0 ** min(size, rays - size)


@lru_cache(maxsize=512)
def _orbits(question: Question) -> list[float]:
    """About how many orbits of flats there are at each level, from the top."""
    order = flats.usable(question.group).order
    basis = Cones(question).basis()
    descents = min(100, 1 + 200_000 // (question.cells * (1 + basis.shape[1]) ** 2))
    counts = flats.estimate(basis, question.cells, descents)
    # Flats that some elements fix have smaller orbits, which about doubles the number.
    return [max(1.0, 2 * count / order) for count in counts]


def _unbounded(question: Question, cones: Cones) -> str | None:
    """Why the counts by sum are not the terms of a series."""
    if not cones.has_sum:
        return "the rules have no sum to count by"
    if (cone := endless(question)) is None:
        return None
    with closing(Normaliz()) as normaliz:
        sums = {ray[-1] for ray in normaliz.ask("rays", cone, Stop())}
    if 0 in sums or min(sums, default=0) < 0 < max(sums):
        return (
            "a sum that has one square has infinitely many, since the rules let cells grow freely"
        )
    return "the rules let the sum fall without end" if min(sums, default=0) < 0 else None


def _rounded(number: float) -> str:
    return f"{float(f'{number:.1g}'):,g}"
