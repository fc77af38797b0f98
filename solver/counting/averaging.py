"""Classes by Burnside's lemma, for any engine and with no look at any square.

A group has as many orbits as its elements, on average, fix squares. The squares that an element
fixes are the solutions of the same problem with a few more equations, and an engine counts those.

A permutation fixes the squares that are constant on each of its cycles, so with distinct values it
fixes none. Followed by complement, it fixes those in which each cell and its image add up to the
least value plus the greatest. Such squares have the middle sum.

Where clues or rules are lopsided, a class counts if it holds a solution. The lemma is then applied
to the union of the solutions' images, which inclusion and exclusion make of their intersections.
"""

import collections
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

from frenicle.models.constraints import Comparison, Constraint, Total
from frenicle.models.figures.figure import Listed
from frenicle.models.lowering.system import System
from frenicle.models.numbers import simplest
from frenicle.models.polynomials import Polynomial
from frenicle.solver.counting.cells.tiny import is_tiny
from frenicle.solver.counting.protocols import Counter
from frenicle.solver.counting.reckoning import averaged, reckoning_of, share
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.burnside import (
    MAX_ENTRIES,
    Move,
    conjugacy_classes,
    fixing_weights,
    union_weights,
)
from frenicle.symmetry.classes import keep_sum
from frenicle.symmetry.complement import complement_holds, mirrored_sum
from frenicle.symmetry.group import Chain
from frenicle.symmetry.wider import WIDER

MAX_IMAGES = 8
"""The most images of lopsided rules that are taken, since every set of them is counted."""

Planner = Callable[[Request, str | None, Split | None], tuple[str, Counter]]
"""From a request, and the engine and split that were stored for it: an engine, and its counter."""


def may_average(request: Request) -> bool:
    """Tell whether the classes differ in size, and yet every move keeps the problem."""
    if request.visiting or request.raw_only or request.is_broken_down:
        return False
    if request.problem.distinct and request.up_to != "complement":
        return False
    reckoning, system = reckoning_of(request), request.system
    if _is_whole_too_large(request):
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


def averaging_refusal(request: Request) -> str | None:
    """Say why an engine that takes `tied` and `images` cannot give the classes, or return None."""
    reckoning, system = reckoning_of(request), request.system
    advice = "count with --raw, or by another engine"
    if not reckoning.classes.doubtful:
        return (
            None if may_average(request) else f"these classes need a look at each square: {advice}"
        )
    if request.up_to in WIDER or _is_whole_too_large(request):
        return f"these classes need a look at each square: {advice}"
    moves = system.problem.figure.moves()
    if len(moves) > MAX_IMAGES * reckoning.classes.size():
        return f"its rules are lopsided in over {MAX_IMAGES} ways: {advice}"
    if not keep_sum(system, moves):
        return f"its rules are so lopsided that one class can have two sums: {advice}"
    return None


def likely_terms(request: Request) -> float:
    """Guess how many times the work of the raw count the classes take."""
    if request.raw_only or not (classes := reckoning_of(request).classes).doubtful:
        return 1
    images = len(request.problem.figure.moves()) // classes.size()
    return float(2**images / images)


def _is_whole_too_large(request: Request) -> bool:
    whole = reckoning_of(request).whole
    return request.tries_classes and whole["sum"].order * request.problem.cells > MAX_ENTRIES


def is_worth_averaging(request: Request) -> bool:
    """Tell whether it may be done, and the squares are too many to look at in a moment."""
    if not may_average(request):
        return False
    return (lattice := request.lattice) is not None and not is_tiny(request.system, lattice)


class Averaging(Counter):
    """The pieces are those of each such problem in turn, the identity's first."""

    def __init__(
        self, request: Request, split: Split | None, stop: Stop, planner: Planner, narrows: bool
    ) -> None:
        """`narrows` says that the engine takes a request's `tied` and `images`."""
        super().__init__(request, split, stop)
        self._system, self._reckoning, self._narrows = (
            request.system,
            reckoning_of(request),
            narrows,
        )
        classes, cells = self._reckoning.classes, self._system.cells
        self._groups: dict[str, Chain] = {"raw": Chain(cells)}
        if not request.problem.distinct:
            if not classes.doubtful:
                self._groups["distinct"] = classes.subgroup
            if self._reckoning.whole:
                self._groups["classes"] = self._reckoning.whole["sum"]
            if torus := self._reckoning.torus:
                self._groups["wider"] = torus.subgroup
        terms = list(self._terms())
        splits = [split["own"], *split["fixed"]] if split else [None] * len(terms)
        engines = (split or {}).get("engines", [None] * len(terms))
        planned = [
            planner(part, engine, own)
            for (part, _), engine, own in zip(terms, engines, splits, strict=True)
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

    def _terms(self) -> Iterator[tuple[Request, dict[str, int]]]:
        """Yield the request for each kind of element, with its weight in each count."""
        weights = {(labels, ()): own for labels, own in fixing_weights(self._groups).items()}
        terms = cast(dict[tuple[Move, tuple[Move, ...]], dict[str, int]], weights)
        if self._reckoning.classes.doubtful:
            problem, sure = self._system.problem, self._reckoning.classes.sure
            for key, weight in union_weights(
                problem.figure.moves(), sure, problem.distinct
            ).items():
                terms.setdefault(key, {})["distinct"] = weight
        for (labels, images), own in terms.items():
            tied = () if len(set(labels)) == len(labels) else labels
            if self._narrows and (tied or images):
                yield self.request.narrowed(tied, images), own
            else:
                yield self._raw_request(self._constant_on(tied)), own
        if self.request.up_to == "complement":
            for move, elements in conjugacy_classes(self._reckoning.classes.subgroup):
                fixed = sum(cell == image for cell, image in enumerate(move))
                swaps = all(move[image] == cell for cell, image in enumerate(move))
                if not self.request.problem.distinct or (swaps and fixed < 2):
                    yield self._raw_request(self._complementary(move)), {"own complement": elements}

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
        request, listed = self.request.as_raw, self._system.problem
        if not rules:
            return request
        return replace(request, problem=replace(listed, constraints=(*listed.constraints, *rules)))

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
        if self._reckoning.classes.doubtful:
            sizes["distinct"] = len(self._system.problem.figure.moves())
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
