"""Counting by the values that are left to the free cells, where the equations leave few free.

Solving the equations writes every cell in terms of the free ones, and asks that it be a value. For
equal 2×2 blocks the free cells are a row and a column. Once S and one corner are fixed, each such
demand speaks of two free cells at most, so filling one only narrows the values of the others. The
state is the set of values that each has left. Few such states arise, and the cells that have become
independent multiply the weights by themselves.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import Array
from frenicle.solver.counting.transfer.demands import ZERO, Allowed, Posed
from frenicle.solver.counting.transfer.layers import NO_WALK, DomainLayer, Walk

Form: TypeAlias = dict[int, int]
"""From variables, and from ONE and SUM, to their factors."""

ONE, SUM = -2, -1
MAX_VALUES = 256
MAX_HUBS = 3
"""The most free cells that are fixed first, because demands on three or more speak of them."""
MAX_FORM = 8
"""A cell that depends on more free cells than this shows that the equations are not rigid."""
MAX_HELD = 50_000
"""More states than this are taken on in two halves."""


class _Kind(NamedTuple):
    """Demands that differ only in their two variables. The last is 0 if there is only one."""

    fixed: tuple[int, ...]
    """The factors of 1, of S and of each hub."""
    first: int
    last: int
    allowed: Allowed


class Domains:
    """Make one with `Domains.of`."""

    def __init__(
        self,
        posed: Posed,
        demands: list[tuple[Form, Allowed]],
        hubs: list[int],
        free: list[int],
        solved: dict[int, Form],
    ) -> None:
        self._codes = np.array(posed.system.codes[1])
        self._hubs, self._free, self._solved = hubs, free, solved
        self._width = len(self._codes) + 1
        place = {variable: k for k, variable in enumerate(free)}
        self._links: list[defaultdict[_Kind, int]] = [
            defaultdict(int) for _ in range(len(free) + 1)
        ]
        """For the start and each variable, by kind: a bit in the field of each one tied to it."""
        self._settled: set[_Kind] = set()
        for form, allowed in demands:
            own = sorted((place[v], factor) for v, factor in form.items() if v in place)
            (before, first), (after, last) = [(-1, 0), (-1, 0), *own][-2:]
            kind = _Kind(tuple(form.get(v, 0) for v in (ONE, SUM, *hubs)), first, last, allowed)
            if own:
                self._links[before + 1][kind] |= 1 << self._width * (after - before - 1)
            else:
                self._settled.add(kind)
        self._barred = cache(self._barred_values)

    @classmethod
    def of(cls, posed: Posed) -> "Domains | None":
        """Return the count by domains, if no demand then speaks of more than two cells."""
        codes = posed.system.codes[1]
        linear = all(len(weights) == 1 for each in posed.demands for weights in each.terms.values())
        if len(codes) > MAX_VALUES or not linear or (found := _solved(posed)) is None:
            return None
        solved, demands = found
        hubs: list[int] = []
        while crowded := Counter(v for own in _crowded(demands, hubs) for v in own):
            if len(hubs) == MAX_HUBS:
                return None
            hubs.append(crowded.most_common(1)[0][0])
        free = [v for v in posed.variables if v not in solved and v not in hubs]
        return cls(posed, demands, hubs, free, solved)

    @property
    def steps(self) -> float:
        """A rough count of the transitions for one sum. A state is about two ranges of values."""
        values = len(self._codes)
        return float(values ** (len(self._hubs) + 1) * len(self._links) * (1 + values**4 / 300))

    def count(self, sum_code: int, values: int) -> int:
        """Count the solutions with this sum in the first `values` values."""
        return sum(count for _, count in self.counts(sum_code, values))

    def counts(self, sum_code: int, values: int) -> Iterator[tuple[tuple[int, ...], int]]:
        """Yield each way to fix the hubs, as `walk` takes it, with its number of solutions."""
        for own in product(self._codes[:values].tolist(), repeat=len(self._hubs)):
            yield (fixed := (1, sum_code, *own)), _count(self.walk(fixed, values))

    def _barred_values(self, constant: int, factor: int, allowed: Allowed, values: int) -> int:
        """Return a bit for each value with which the demand fails."""
        if allowed == _IS_VALUE:
            allowed = Allowed(listed=tuple(self._codes[:values].tolist()))
        failing = ~allowed.holds(constant + factor * self._codes)
        return int.from_bytes(np.packbits(failing, bitorder="little").tobytes(), "little")

    def walk(self, fixed: tuple[int, ...], values: int) -> Walk:
        """Plan the walk over the free variables, once 1, the sum and the hubs are these codes."""

        def barred(kind: _Kind, code: int) -> int:
            constant = sum(map(int.__mul__, kind.fixed, fixed)) + kind.first * code
            return self._barred(constant, kind.last, kind.allowed, values)

        def kept(links: dict[_Kind, int], code: int) -> int:
            lost = 0
            for kind, fields in links.items():
                lost |= fields * barred(kind, code)
            return ~lost

        def layer(k: int) -> DomainLayer:
            guards = ones >> width * (k + 1) << width - 1
            return DomainLayer(width, [kept(self._links[k + 1], code) for code in codes], guards)

        if any(barred(kind, 0) for kind in self._settled):
            return NO_WALK
        count, width, codes = len(self._links) - 1, self._width, self._codes[:values].tolist()
        ones = ((1 << width * count) - 1) // ((1 << width) - 1)
        start = {ones * ((1 << values) - 1) & kept(self._links[0], 0): 1}
        return Walk(start, layer, 0, values, [MAX_HELD] * count)

    def filled(self, fixed: tuple[int, ...], options: Array) -> dict[int, Array]:
        """Return each variable's codes, in the solutions that took these options of a walk."""
        known = dict(zip((ONE, SUM, *self._hubs), fixed, strict=True))
        codes = {v: np.full(len(options), code, dtype=object) for v, code in known.items()}
        codes |= dict(zip(self._free, self._codes[options.T].astype(object), strict=True))
        for variable, form in self._solved.items():
            codes[variable] = sum((k * codes[v] for v, k in form.items()), 0 * codes[ONE])
        return {variable: own for variable, own in codes.items() if variable >= 0}


def _count(walk: Walk) -> int:
    total, waiting = 0, [(0, walk.start)]
    while waiting:
        heed_stop()
        layer, states = waiting.pop()
        if layer == len(walk.sizes) or not states:
            total += sum(states.values())
            continue
        items = list(walk.layer(layer).advance(states).items())
        parts = -(-len(items) // MAX_HELD)
        waiting += [(layer + 1, dict(items[k::parts])) for k in range(parts)]
    return total


_IS_VALUE = Allowed(1, 0)
"""It stands for the codes of the values that are on offer, whichever those are."""


def _crowded(demands: list[tuple[Form, Allowed]], hubs: Sequence[int]) -> Iterator[list[int]]:
    for form, _ in demands:
        if len(own := [v for v in form if v >= 0 and v not in hubs]) > 2:
            yield own


def _solved(posed: Posed) -> tuple[dict[int, Form], list[tuple[Form, Allowed]]] | None:
    """Solve each equation for its last variable, if that has the factor ±1.

    Returns those variables in terms of the free ones, and what is still demanded.
    """
    solved: dict[int, Form] = {}

    def in_free(form: Form) -> Form:
        found: Form = {}
        waiting = list(form.items())
        while waiting:
            variable, factor = waiting.pop()
            if variable not in solved:
                found[variable] = found.get(variable, 0) + factor
            else:
                waiting += [(v, k * factor) for v, k in solved[variable].items()]
        return {variable: factor for variable, factor in found.items() if factor}

    others = []
    for demand in sorted(posed.demands, key=lambda each: max(each.terms, default=0)):
        heed_stop()
        terms = {variable: weights[0] for variable, weights in demand.terms.items()}
        form = in_free(terms | {ONE: demand.constant, SUM: demand.share})
        if len(form) > MAX_FORM + 2:
            return None
        last = max(form, default=ONE)
        if demand.allowed == ZERO and last >= 0 and abs(form[last]) == math.gcd(*form.values()):
            factor = form.pop(last)
            solved[last] = {variable: -k // factor for variable, k in form.items()}
        else:
            others.append((form, demand.allowed))
    for variable in sorted(solved):
        solved[variable] = in_free(solved[variable])
    demands = [(in_free(form), allowed) for form, allowed in others]
    demands += [(form, _IS_VALUE) for form in solved.values()]
    return solved, demands
