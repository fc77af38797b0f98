"""Choosing how a request is walked, what that is likely to cost, and making each walk."""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.transfer import by_value
from frenicle.solver.counting.transfer.by_cell import MAX_SPAN, CellWalk, walk_by_cell
from frenicle.solver.counting.transfer.demands import Posed
from frenicle.solver.counting.transfer.domains import Domains
from frenicle.solver.counting.transfer.layers import NO_WALK, Walk
from frenicle.solver.counting.transfer.orders import shortest_walk
from frenicle.solver.counting.transfer.walking import Walker
from frenicle.solver.runtime.stop import Stop

MAX_KEY_BITS = 2048
MAX_RUNS = 100_000
"""The sums times the bounds, each of which is a walk of its own."""
STEP_SECONDS, PYTHON_STEP_SECONDS, PLANNING_SECONDS = 1e-8, 3e-7, 1e-4
"""For a step in machine code, for one of `domains.py`, and for planning one term of one total."""
TRIAL_STATES = 1000
"""A walk is tried until it has so many states, to see how far its bounds overshoot."""


class Plan:
    """How a request is to be walked: by value, by domains, or by cell in some order."""

    def __init__(self, request: Request, stop: Stop) -> None:
        self._request, system = request, request.system
        self.posed = Posed(system, request.tied, request.images)
        self.sums = [] if self.posed.clashes else self.posed.sum_codes(request.sum_codes)
        codes = system.codes[1]
        bounds = map(system.scales[1].code, request.bounds.items) if request.bounds else codes[-1:]
        least = 1 + max(self.posed.clues.values(), default=0)
        self.tops = sorted(
            n for n in {bisect_right(codes, bound) for bound in bounds} if n >= least
        )
        """For each bound, the number of values that it allows."""
        self.is_distinct = system.problem.distinct
        self.runs = len(self.tops) * (
            min(1, len(self.sums)) if self.is_distinct else len(self.sums)
        )

    def refusal(self) -> str | None:
        if self.runs > MAX_RUNS:
            return f"it takes {MAX_RUNS:,} sums and bounds at most"
        if self.is_distinct:
            return by_value.refusal(self.posed, self.sums)
        for demand in self.posed.demands:
            added = map(self.posed.added, demand.terms.values())
            if sum(max(own) - min(own) for own in added) > MAX_SPAN:
                return f"with repeats, a total may range over {MAX_SPAN:,} steps at most"
        if not self._domains and self._sample.key_bits > MAX_KEY_BITS:
            return "too many of its totals would be open at once"
        return None

    @cached_property
    def _domains(self) -> Domains | None:
        """The count by domains, if it can be made and a walk by cell would not be shorter."""
        found = None if self.is_distinct else Domains.of(self.posed)
        if found is None or found.steps * PYTHON_STEP_SECONDS < self._planning_seconds:
            return found
        return (
            found
            if found.steps * PYTHON_STEP_SECONDS < self._best[0].steps * STEP_SECONDS
            else None
        )

    @property
    def _planning_seconds(self) -> float:
        return PLANNING_SECONDS * sum(len(each.terms) for each in self.posed.demands)

    @cached_property
    def _best(self) -> tuple[Walk, list[int]]:
        """The shortest walk by cell, with its order, at the middle sum and the greatest bound."""
        return shortest_walk(self.posed, self.sums[len(self.sums) // 2], self.tops[-1])

    @cached_property
    def _greatest_by_value(self) -> by_value.ByValue:
        return self._by_value(self.tops[-1])

    @property
    def _sample(self) -> Walk:
        if not self.runs:
            return NO_WALK
        return self._greatest_by_value.walk if self.is_distinct else self._best[0]

    def _by_value(self, values: int) -> by_value.ByValue:
        uses_symmetry = self._request.symmetry and not self._request.images
        return by_value.ByValue(self.posed, self.sums, values, uses_symmetry)

    @property
    def most_states(self) -> float:
        return 0 if not self.runs or self._domains else max(self._likely_sizes, default=0)

    @cached_property
    def _likely_sizes(self) -> list[float]:
        """Guess the states of each layer as a power of its bound, judging by the first layers."""
        walk, states, power = self._sample, self._sample.start, 0.0
        for k, size in enumerate(walk.sizes):
            heed_stop()
            states = walk.layer(k).advance(states)
            if size > TRIAL_STATES:
                power = max(power, math.log(max(1, len(states))) / math.log(size))
            if len(states) > TRIAL_STATES:
                break
        return [min(size, max(TRIAL_STATES, size ** (power or 1))) for size in walk.sizes]

    def seconds(self) -> float:
        if not self.runs:
            return 0
        if self._domains:
            return self.runs * self._domains.steps * PYTHON_STEP_SECONDS
        walking = self._sample.options * sum(self._likely_sizes) * STEP_SECONDS
        return self.runs * (walking + self._planning_seconds) + min(0.5, 100 * walking)

    def counts(self, run: int, walker: Walker, stop: Stop) -> tuple[int, dict[int, int]]:
        """Return a run's bound, by its place in `tops`, and its counts by the code of the sum."""
        which, top = divmod(run, len(self.tops))
        values, code = self.tops[top], self.sums[which]
        if self.is_distinct:
            own = self._greatest_by_value if values == self.tops[-1] else self._by_value(values)
            return top, own.by_sum(walker.last_states(own.walk, stop))
        if self._domains:
            return top, {code: self._domains.count(code, values)}
        return top, {code: sum(walker.last_states(self._by_cell(which, values), stop).values())}

    def _by_cell(self, which: int, values: int) -> Walk:
        walk, order = self._best
        if (which, values) == (len(self.sums) // 2, self.tops[-1]):
            return walk
        own_demands = [each.at_sum(self.sums[which]) for each in self.posed.demands]
        return walk_by_cell(self.posed, own_demands, order, values)

    def drawn(
        self, run: int, ranks: list[int], rng: "np.random.Generator", walker: Walker, stop: Stop
    ) -> Array:
        """Return, in codes, a solution for each of some rising numbers below a run's count."""
        from frenicle.solver.counting.transfer import backwards

        system, which, values = self.posed.system, run // len(self.tops), self.tops[-1]
        codes = np.array(system.codes[1])
        places = rng.integers(values, size=(len(ranks), system.cells))
        places[:, list(self.posed.clues)] = list(self.posed.clues.values())
        if self.is_distinct:
            own = self._greatest_by_value
            ranks = [rank // own.factor for rank in ranks]
            paths = backwards.paths(
                own.walk, ranks, walker, stop, lambda k: bool(own.by_sum({k: 1}))
            )
            return codes[own.filled(paths, places, rng)]
        if self._domains:
            squares = codes[places]
            backwards.by_domains(
                self._domains, self.sums[which], values, ranks, squares, walker, stop
            )
            return squares
        walk = self._by_cell(which, values)
        assert isinstance(walk, CellWalk)
        backwards.by_variable(walk, backwards.paths(walk, ranks, walker, stop), places)
        return codes[places]
