"""Classes by Burnside's lemma, for any engine and with no look at any square.

A group has as many orbits as its elements, on average, fix squares. The squares that an element
fixes are the solutions of the same problem with a few more equations, and an engine counts those.

A permutation fixes the squares that are constant on each of its cycles, so with distinct values it
fixes none. Followed by complement, it fixes those in which each cell and its image add up to the
least value plus the greatest. Such squares have the middle sum.
"""

import collections
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from frenicle.models.constraints import Comparison, Constraint, Total
from frenicle.models.figures.figure import Listed
from frenicle.models.lowering.system import System
from frenicle.models.numbers import simplest
from frenicle.models.polynomials import Polynomial
from frenicle.solver.counting.cells.tiny import is_tiny
from frenicle.solver.counting.protocols import Counter
from frenicle.solver.counting.reckoning import Reckoning, averaged, share
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.burnside import MAX_ENTRIES, conjugacy_classes, fixing_weights
from frenicle.symmetry.complement import complement_holds, mirrored_sum
from frenicle.symmetry.group import Chain

Planner = Callable[[Request, str | None, Split | None], tuple[str, Counter]]
"""From a request, and the engine and split that were stored for it: an engine, and its counter."""


def may_average(request: Request) -> bool:
    """Tell whether the classes differ in size, and yet every move keeps the problem."""
    if request.visiting or request.raw_only or request.by_cell is not None:
        return False
    if request.problem.distinct and request.up_to != "complement":
        return False
    reckoning, system = Reckoning(request), request.system
    if request.tries_classes and reckoning.whole["sum"].order * system.cells > MAX_ENTRIES:
        return False
    if reckoning.classes.doubtful or (request.up_to == "torus" and not reckoning.torus):
        return False
    if reckoning.classes.size() * system.cells > MAX_ENTRIES:
        return False
    if request.up_to != "complement":
        return True
    any_sum = System(replace(system.problem, sum=None))
    return (
        request.symmetry
        and complement_holds(any_sum)
        and bool(system.sums or not system.problem.has_sum)
    )


def is_worth_averaging(request: Request) -> bool:
    """Tell whether it may be done, and the squares are too many to look at in a moment."""
    if not may_average(request):
        return False
    return (lattice := request.lattice) is not None and not is_tiny(request.system, lattice)


class Averaging(Counter):
    """The pieces are those of each such problem in turn, the identity's first."""

    def __init__(self, request: Request, split: Split | None, stop: Stop, planner: Planner) -> None:
        super().__init__(request, split, stop)
        self._system, self._reckoning = request.system, Reckoning(request)
        self._groups: dict[str, Chain] = {"raw": Chain(self._system.cells)}
        if not request.problem.distinct:
            self._groups["distinct"] = self._reckoning.classes.subgroup
            if self._reckoning.whole:
                self._groups["classes"] = self._reckoning.whole["sum"]
            if torus := self._reckoning.torus:
                self._groups["wider"] = torus.subgroup
        terms = list(self._terms())
        splits = [split["own"], *split["fixed"]] if split else [None] * len(terms)
        engines = (split or {}).get("engines", [None] * len(terms))
        planned = [
            planner(self._raw_request(rules), engine, own)
            for (rules, _), engine, own in zip(terms, engines, splits, strict=True)
        ]
        self._counters = [counter for _, counter in planned]
        self._pieces = [
            (counter, piece, weights)
            for counter, (_, weights) in zip(self._counters, terms, strict=True)
            for piece in range(counter.pieces)
        ]
        own, *fixed = (counter.split for counter in self._counters)
        self.split = {"own": own, "fixed": fixed}
        if len({name for name, _ in planned}) > 1:
            self.split["engines"] = [name for name, _ in planned]
        self.pieces, self.steps = len(self._pieces), self._counters[0].steps

    def _terms(self) -> Iterator[tuple[Sequence[Constraint], dict[str, int]]]:
        """Yield the equations of each kind of element, with its number in each count's group."""
        for labels, weights in fixing_weights(self._groups).items():
            yield self._constant_on(labels), weights
        if self.request.up_to == "complement":
            for move, elements in conjugacy_classes(self._reckoning.classes.subgroup):
                fixed = sum(cell == image for cell, image in enumerate(move))
                swaps = all(move[image] == cell for cell, image in enumerate(move))
                if not self.request.problem.distinct or (swaps and fixed < 2):
                    yield self._complementary(move), {"own complement": elements}

    def _constant_on(self, labels: tuple[int, ...]) -> list[Constraint]:
        system = self._system
        blocks = (
            [cell for cell, own in enumerate(labels) if own == label] for label in set(labels)
        )
        cycles = sorted(cells for cells in blocks if len(cells) > 1)
        if system.problem.has_sum and not system.sums:
            pairs = ((cells[0], cell) for cells in cycles for cell in cells[1:])
            return [
                Comparison((Polynomial.total([a]), Polynomial.total([b])), "=") for a, b in pairs
            ]
        # Stored pieces were made with each cycle as groups of one cell, with a sum of their own.
        return [
            Total(Listed(system.problem.shape, tuple((cell,) for cell in cells)), which=which)
            for which, cells in enumerate(cycles, len(system.sums))
        ]

    def _complementary(self, move: Sequence[int]) -> list[Constraint]:
        system = self._system
        both = sum(system.scales[1].number(system.codes[1][end]) for end in (0, -1))
        groups = sorted({tuple(sorted({cell, image})) for cell, image in enumerate(move)})
        return [
            Total(
                Listed(system.problem.shape, own),
                "",
                Fraction(0),
                simplest(both * Fraction(size, 2)),
            )
            for size in (1, 2)
            if (own := tuple(cells for cells in groups if len(cells) == size))
        ]

    def _raw_request(self, rules: Sequence[Constraint]) -> Request:
        request, listed = self.request, self._system.problem
        problem = (
            replace(listed, constraints=(*listed.constraints, *rules)) if rules else request.problem
        )
        return replace(request, problem=problem, up_to="none", raw_only=True)

    def tally(self, piece: int, stop: Stop) -> Tally:
        counter, own, weights = self._pieces[piece]
        tally: Tally = collections.Counter()
        has_sum = self._system.problem.has_sum
        for (what, axis, code), squares in counter.tally(own, stop).items():
            for name, weight in weights.items() if what == "raw" else ():
                tally[name, axis, code if has_sum or axis != "sum" else 0] += weight * squares
        return tally

    def totals(self, tally: Tally, stop: Stop) -> Totals:
        sizes = {name: group.order for name, group in self._groups.items()}
        sizes["own complement"] = self._reckoning.classes.size()
        counts = averaged(tally, lambda name, _: sizes[name])
        if self.request.up_to == "complement":
            self._pair_with_complements(counts)
        return self._reckoning.totals(counts)

    def _pair_with_complements(self, counts: Tally) -> None:
        """Complement joins the classes of one sum with those of its mirror image, two by two."""
        size = self._reckoning.classes.size()
        raw = {key[2]: n for key, n in counts.items() if n and key[:2] == ("raw", "sum")}
        twice = 0
        for code, squares in raw.items():
            distinct = counts["distinct", "sum", code] or share(squares, size)
            mirror = mirrored_sum(self._system, code)
            own = distinct + counts["own complement", "sum", code]
            counts["wider", "sum", code] = share(own, 2) if mirror == code else distinct
            twice += own if mirror in raw else 2 * distinct
        counts["wider", "all", 0] = share(twice, 2)

    def close(self) -> None:
        for counter in self._counters:
            counter.close()
