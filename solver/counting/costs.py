"""Rough costs that need no sample: of loading a kernel, and of searching endless values."""

import math
import sys
from functools import lru_cache

from frenicle.models.lowering.algebra import echelon
from frenicle.models.lowering.linear import over_cells
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.series.regions import has_regions
from frenicle.symmetry.discovery import group_keeping
from frenicle.symmetry.group import Chain

LOADING = 0.5
"""About the seconds that numba takes to load a compiled kernel."""
MAX_SERIES_CELLS = 144
NODE_SECONDS = 1e-9
VISIT_SECONDS = 3e-8
"""For each square that is handed to Python."""


@lru_cache(maxsize=2)
def plain_group(problem: Problem) -> Chain:
    return group_keeping(over_cells(problem), problem.cells)


def width(request: Request) -> float:
    """About how many values there are to try."""
    problem = request.problem
    tops = [pool.items[-1] for pool in (request.sums, request.bounds) if pool]
    if isinstance(problem.values, Pool):
        return len(problem.values) if problem.distinct else len(set(problem.values.items[:100]))
    return float(min(tops if problem.sum is None else [*tops, problem.sum], default=math.inf))


def search_seconds(request: Request) -> float:
    """From the number of ways to fill the free cells. It is 0 where no series could compete."""
    problem = request.problem
    suits_series = has_regions(problem) and problem.cells <= MAX_SERIES_CELLS
    if not suits_series or not isinstance(problem.values, Domain) or width(request) == math.inf:
        return 0
    rows, span = over_cells(problem), width(request) + 1 - problem.values.floor
    free = rows.shape[1] - 1 - len(echelon(rows)[1]) - (problem.sum is not None)
    if (rule := problem.sum_rule) and not request.bounds:
        span = 1 + 2 * span * abs(rule.multiple) / rule.groups.size  # twice the mean value
    logs = [math.log(max(1, span - k * problem.distinct)) for k in range(free)]
    nested = request.bounds and len(request.bounds) > 1
    seconds = math.exp(min(sum(logs), 600)) * (VISIT_SECONDS if nested else NODE_SECONDS)
    if seconds > LOADING / 5 and problem.distinct and request.symmetry:
        return seconds / min(plain_group(problem).order, 10**100)
    return seconds


def least_series_seconds(problem: Problem) -> float:
    """Bound the time of a series from below by its cone's dimension, which takes no Normaliz."""
    rows = over_cells(problem)
    return float(0.005 * 2 ** (rows.shape[1] - 1 - len(echelon(rows)[1]) - 12))


def whole_search_seconds(request: Request) -> float:
    """For a numba kernel that cannot keep to a range of sums, and so searches them all."""
    wasteful = request.sums and isinstance(request.problem.values, Domain)
    return 100 * bool(wasteful) + search_seconds(request)


def is_loaded(request: Request, module: str, kernel: str, *first: object) -> bool:
    """Tell whether this process has called a kernel with such first arguments, so it is free.

    A list or a sample takes no account of it. Asking imports nothing.
    """
    if request.visiting or (function := getattr(sys.modules.get(module), kernel, None)) is None:
        return False
    from frenicle.solver.runtime.compiling import is_compiled

    return is_compiled(function, *first, stored=False)


def compile_seconds(request: Request, seconds: float, kernel: object, *first: object) -> float:
    """`seconds`, unless the kernel is compiled for those first arguments.

    A list takes no account of it, so that its order does not depend on the cache.
    """
    from frenicle.solver.runtime.compiling import is_compiled

    return 0 if request.visiting or is_compiled(kernel, *first) else seconds
