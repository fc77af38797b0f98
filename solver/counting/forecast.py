"""Telling the user how long a count will take, or that it will never end."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from frenicle.models.constraints import Total
from frenicle.models.remarks import log
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.stop import clock
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.group import MAX_GROUP_CELLS

HOPELESS = 14
"""No engine meets 10 to this power orbits in less than weeks."""
MAX_CPSAT_BLANKS = 144
SAMPLE_SECONDS = 3
ADVICE = "`frenicle estimate` gives a figure with an error bar."


def warn_if_hopeless(request: Request, engine: str) -> bool:
    """Judge by the equations alone, before any planning. Returns whether it warned."""
    system = request.system
    if not _may_be_hopeless(request):
        return False
    empty = system.cells - len(system.clues)
    if engine == "cpsat" and empty > MAX_CPSAT_BLANKS:
        log.warning("a search over %s empty cells is most unlikely to finish.", f"{empty:,}")
        return True
    if hopeless := is_hopeless(request):
        size = log_solutions(request) / math.log(10)
        log.warning("this will not finish: there are some 10^%.0f squares. %s", size, ADVICE)
    return hopeless


def is_hopeless(request: Request) -> bool:
    """Tell whether the equations alone show that a search would meet far too many squares."""
    if not _may_be_hopeless(request) or request.system.cells > MAX_GROUP_CELLS:
        return False
    return log_orbits(request) / math.log(10) > HOPELESS


def _may_be_hopeless(request: Request) -> bool:
    system = request.system
    few = system.cells * math.log10(len(system.copies)) <= HOPELESS
    return not few and system.problem.leaves_only((Total,))


def log_orbits(request: Request) -> float:
    """Return a rough logarithm of the number of squares that a search meets."""
    size = log_solutions(request)
    if size > 0 and request.symmetry:
        return size - math.log(whole_group(request.system).order)
    return size


def warn_if_endless(steps: float) -> None:
    """Judge by an engine's own measure of its search."""
    if steps > 10**HOPELESS:
        size = math.log10(steps)
        log.warning("this needs some 10^%.0f steps: weeks on one core, or more. %s", size, ADVICE)


def log_solutions(request: Request) -> float:
    """A rough logarithm of the number of solutions, from taking the cells as normal variables.

    It is good for lines, and far too low for rules as rigid as equal blocks.
    """
    system, sums = request.system, request.sum_codes
    if sums is not None and len(sums) and system.sums:  # the likeliest sum stands for them all
        total = system.sums[0]
        middle = len(total.cells) * np.mean(system.codes[total.power])
        likeliest = total.scale.number(sums[np.abs(sums - middle).argmin()])
        return log_solutions(Request(replace(system.problem, sum=likeliest)))
    lattice = request.lattice
    empty = [cell for cell in range(system.cells) if cell not in system.clues]
    left = Counter(dict(zip(system.codes[1], system.copies, strict=True)))
    left -= Counter(system.clues.values())
    if lattice is None or len(left) < 2 or not len(lattice.basis):
        return -math.inf
    if system.problem.repeats:
        size = len(empty) * math.log(len(left))
    else:
        size = math.lgamma(left.total() + 1) - math.lgamma(left.total() - len(empty) + 1)
        size -= sum(math.lgamma(copies + 1) for copies in left.values())
    codes = np.array(list(left), dtype=float)
    directions, lengths = np.linalg.qr(lattice.basis[:, empty].astype(float).T)
    offset = lattice.origin[empty].astype(float) - codes.mean()
    offset -= directions @ (directions.T @ offset)
    size -= np.log(np.abs(lengths.diagonal())).sum() + offset @ offset / (2 * codes.var())
    equations = len(empty) - len(lattice.basis)
    if system.problem.uses_all_values:  # then the values' total is right by itself
        equations, size = equations - 1, size + math.log(len(empty)) / 2
    size -= equations * math.log(2 * math.pi * codes.var()) / 2
    for e in system.equations:
        if e.power > 1:
            size -= math.log(1 + 2 * math.pi * len(e.cells) * np.var(system.codes[e.power])) / 2
    return float(size)


class Forecast:
    """Times the first pieces of a count, which are a sample of them all, and reports once."""

    def __init__(self, pieces: int, workers: int) -> None:
        self._pieces, self._workers = pieces, max(1, min(workers, pieces))
        self._started = clock()
        self._told = self._warned = False

    def update(self, left: int) -> bool:
        """Returns whether it has just said that the count is a long one."""
        elapsed, done = clock() - self._started, self._pieces - left
        if self._told or elapsed < SAMPLE_SECONDS:
            return False
        if done >= 4 * self._workers:
            self._told, seconds = True, elapsed * left / done
            sample = f"judging by {done:,} of its {self._pieces:,} pieces"
            if seconds > 30 * 86400:
                log.warning("this will take about %s, %s. %s", duration(seconds), sample, ADVICE)
            elif seconds > 30:
                hint = " With --checkpoint it can be stopped and resumed." if seconds > 3600 else ""
                log.info("This will take about %s, %s.%s", duration(seconds), sample, hint)
            return seconds > 30 and not self._warned
        if not done and not self._warned and self._pieces > 100 * self._workers:
            self._warned, least = True, duration(elapsed * self._pieces / self._workers)
            log.warning("this will take over %s, perhaps very much more. %s", least, ADVICE)
            return True
        return False


def duration(seconds: float) -> str:
    units = [("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60)]
    name, size = next((unit for unit in units if seconds >= 2 * unit[1]), ("seconds", 1))
    return f"{seconds / size:,.0f} {name}"
