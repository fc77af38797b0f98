"""Choosing an estimator for a problem, and drawing from it on threads."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from frenicle.models.errors import InputError, LimitError
from frenicle.models.families import magic, semimagic
from frenicle.models.lowering.patterns import has_rules_of
from frenicle.models.problem import Problem
from frenicle.solver.counting.blocks.engine import BlocksEngine
from frenicle.solver.counting.cells.engine import CellsEngine
from frenicle.solver.counting.lines.engine import LinesEngine
from frenicle.solver.counting.request import Request
from frenicle.solver.estimation.estimator import Estimator, Summary
from frenicle.solver.estimation.population import Annealer
from frenicle.solver.estimation.thinning import BlockEstimator, CellEstimator, LineEstimator
from frenicle.solver.runtime.scheduler import call, running
from frenicle.solver.runtime.stop import Stop

TRIAL = 40


@dataclass
class Draws:
    method: str | None = None
    exact: bool = False
    logs: list[float] = field(default_factory=list)


def choose_estimator(problem: Problem, stop: Stop) -> Estimator:
    request = Request(problem, visiting=True).restated
    problem, system = request.problem, request.system
    if system.cells >= 25 and not BlocksEngine.refusal(request):
        return BlockEstimator(BlocksEngine(request, BlocksEngine.WHOLE, stop), stop)
    if system.cells >= 25 and not LinesEngine.refusal(request):
        return LineEstimator(LinesEngine(request, None, stop), stop)
    if refusal := CellsEngine.refusal(request):
        if reason := Annealer.refusal(system):
            raise InputError(
                f"there is no estimate for this problem. For the cells kernel, {refusal}. "
                f"For annealing, {reason}"
            )
        return Annealer(system, stop)
    lines_only = any(has_rules_of(problem, family) for family in (magic, semimagic))
    if lines_only and system.cells - len(system.clues) > 40 and not Annealer.refusal(system):
        return Annealer(system, stop)
    thinned = CellEstimator(CellsEngine(request, None, stop), stop)
    if thinned.exact or _worth(thinned, TRIAL, stop) > 1 / 4 or Annealer.refusal(system):
        return thinned
    annealer = Annealer(system, stop)
    # A draw by annealing costs dozens of the other kind, so it must be far more even.
    return annealer if annealer.reaches_solutions and _worth(annealer, 8, stop) > 2 / 3 else thinned


def _worth(estimator: Estimator, draws: int, stop: Stop) -> float:
    """The effective share of some trial draws."""
    random = np.random.default_rng(1)
    return Summary.of([estimator.draw(random, stop) for _ in range(draws)]).effective / draws


def sample(
    problem: Problem,
    samples: int | None,
    seed: int | None,
    workers: int,
    stop: Stop,
    progress: Callable[[int], object],
) -> Draws:
    """Draw until there are `samples`, or `stop` comes. Draw k depends only on the seed and k."""
    draws, entropy = Draws(), np.random.SeedSequence(seed).entropy
    with suppress(LimitError):
        estimator = call(partial(choose_estimator, problem), stop)
        draws.method, draws.exact = estimator.name, estimator.exact

        def draw(number: int, own: Stop, emit: Callable[[float], None]) -> None:
            stream = np.random.SeedSequence(entropy, spawn_key=[number])
            emit(estimator.draw(np.random.default_rng(stream), own))

        numbers = itertools.islice(itertools.count(), 1 if estimator.exact else samples)
        with running((partial(draw, number) for number in numbers), workers, stop) as results:
            for result in results:
                if result is not None:
                    draws.logs.append(result)
                progress(len(draws.logs))
    return draws
