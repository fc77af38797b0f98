"""Estimating counts."""

import math
from collections.abc import Callable

from frenicle.api.problems import finite_problem
from frenicle.models.numbers import as_seed, whole
from frenicle.models.problem import Problem
from frenicle.reports.estimate_report import ENOUGH, Estimate
from frenicle.solver.estimation.estimator import Summary
from frenicle.solver.runtime.scheduler import worker_count
from frenicle.solver.runtime.stop import Stop

DEFAULT_SECONDS = 20


def estimate(
    problem: Problem,
    *,
    time_limit: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Estimate:
    """Estimate the distinct count without bias, and give the standard error.

    It stops after `samples` samples or `time_limit` seconds; with neither, after 20 seconds.
    With `seed` and `samples` the result is repeatable. `progress` is called often with the
    number of samples so far.

    >>> import frenicle
    >>> found = frenicle.estimate(frenicle.problem("associative", 5), samples=500, seed=1)
    >>> abs(found.distinct - 48544) < 4 * found.stderr
    True
    """
    from frenicle.solver.estimation.job import sample

    stop = Stop.of_call(DEFAULT_SECONDS if time_limit is None and samples is None else time_limit)
    draws = sample(
        finite_problem(problem, stop),
        None if samples is None else whole(samples, "the number of samples"),
        as_seed(seed),
        worker_count(workers),
        stop,
        progress or (lambda done: None),
    )
    summary, exact = Summary.of(draws.logs), draws.exact and bool(draws.logs)
    basis = len(draws.logs), summary.effective, draws.method
    if summary.effective < ENOUGH and not exact:
        return Estimate(None, None, None, None, False, *basis)
    share = 0.0 if exact else summary.relative_error
    log10 = summary.log_mean / math.log(10)
    if log10 > 300:
        return Estimate(None, None, log10, share, True, *basis)
    distinct = float(f"{math.exp(summary.log_mean):.13g}")
    return Estimate(distinct, distinct * share, log10 if distinct else None, share, True, *basis)
