"""Layers for values that may repeat: one for each cell, with the open totals as the state.

Three things keep the states few. A total that can no longer be met is dropped at once. Two numbers
that leave a total the same prospects become one. And totals that the rest of the problem cannot
tell apart, as the columns of a semi-magic square, are *twins*: they share a field, which records
only how many of them have each code. Exchanging two twins changes the rest of the problem only if a
cell of either is filled, so the sets of twins change only where a layer touches them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.solver.counting.transfer.demands import ZERO, Allowed, Demand, Posed
from frenicle.solver.counting.transfer.layers import NO_FIELD, NO_WALK, CellLayer, Field, Walk

Added: TypeAlias = tuple[int, ...]
"""What each value of a variable adds to a total."""

MAX_SPAN = 2**16
"""A total may range over no more numbers than this, since it is looked up in tables."""
MAX_SHARED_BITS = 200
"""Twins whose shared field would be longer than this are kept apart."""
MAX_TWIN_TRIALS = 64


@dataclass(eq=False)
class _Twins:
    """Open totals with the same future. They hold numbers from `low` to `high`."""

    members: list[int]
    low: int
    high: int
    most: int = 1
    """The greatest number of members that it ever has."""
    place: Field = NO_FIELD

    @property
    def width(self) -> int:
        return self.high - self.low + 1


@dataclass(frozen=True)
class Move:
    """What a layer does to one total."""

    total: int
    source: _Twins | None
    """It is None for a total that has had no term, and that holds its constant."""
    before: int
    """The least number that the total held."""
    added: Added
    kept: Sequence[int | None]
    """For each number that it can now hold, the one that stands for it, or None if it is doomed."""
    target: _Twins | None
    """It is None for a total that is now complete."""
    is_equation: bool


@dataclass
class _Total:
    allowed: Allowed
    constant: int
    left: dict[int, Added]
    """The terms still to come, in order."""
    home: _Twins | None = None
    reach: list[int] = field(default_factory=list)
    """The least and the greatest that they can add."""


@dataclass(frozen=True)
class CellWalk(Walk):
    moves: dict[int, list[Move]]
    """Those of each variable that has a layer, in order. The others take any value."""


def walk_by_cell(
    posed: Posed, demands: Sequence[Demand], order: Sequence[int], values: int
) -> Walk:
    """Plan the walk that gives the variables, in this order, the first `values` values."""
    place = {variable: k for k, variable in enumerate(order)}
    totals = []
    for demand in demands:
        terms = sorted(demand.terms.items(), key=lambda term: place[term[0]])
        total = _in_lowest_terms(demand, {v: posed.added(w)[:values] for v, w in terms})
        if total is None or not (total.left or total.allowed.holds(np.array([total.constant]))[0]):
            return NO_WALK
        totals.append(total)
    planner = _Planner(totals)
    moves = {variable: planner.moves(variable) for variable in order if variable in planner.holders}
    if planner.is_doomed:
        return NO_WALK
    steps = list(moves.values())
    key_bits, start = _place_fields(steps), {0: values ** (len(order) - len(steps))}
    sizes = planner.sizes(values)
    return CellWalk(start, lambda k: _layer(steps[k], values), key_bits, values, sizes, moves)


def _in_lowest_terms(demand: Demand, terms: dict[int, Added]) -> _Total | None:
    """Divide an equation by its common factor, so that twins look alike. None if it cannot hold."""
    constant = demand.constant
    if demand.allowed == ZERO and (common := math.gcd(*(math.gcd(*own) for own in terms.values()))):
        if constant % common:
            return None
        if sum(own[-1] - own[0] for own in terms.values()) < 0:
            common = -common
        if common != 1:
            constant //= common
            terms = {variable: tuple(k // common for k in own) for variable, own in terms.items()}
    reach = [sum(map(end, terms.values())) for end in (min, max)]
    return _Total(demand.allowed, constant, terms, reach=reach)


class _Planner:
    """It follows the totals through the layers, and finds their twins."""

    def __init__(self, totals: list[_Total]) -> None:
        self._totals, self.is_doomed = totals, False
        self.holders: defaultdict[int, dict[int, Added]] = defaultdict(dict)
        """For each variable, what it adds to each of its totals."""
        for number, total in enumerate(totals):
            for variable, added in total.left.items():
                self.holders[variable][number] = added
        self._alike: defaultdict[object, list[_Twins]] = defaultdict(list)
        self._changes: list[list[tuple[_Twins, int]]] = []

    def moves(self, variable: int) -> list[Move]:
        heed_stop()
        touched = self.holders[variable]
        self._changes.append([])
        for number in touched:
            self._leave(number)
        for number, added in touched.items():
            total = self._totals[number]
            del total.left[variable]
            total.reach = [total.reach[0] - min(added), total.reach[1] - max(added)]
        return [self._move(number, added) for number, added in touched.items()]

    def _kind(self, total: _Total) -> object:
        return total.allowed, len(total.left), *total.reach

    def _leave(self, number: int) -> None:
        if home := (total := self._totals[number]).home:
            home.members.remove(number)
            self._changes[-1].append((home, len(home.members)))
            if not home.members:
                self._alike[self._kind(total)].remove(home)

    def _move(self, number: int, added: Added) -> Move:
        total = self._totals[number]
        source, allowed = total.home, total.allowed
        before = (source.low, source.high) if source else (total.constant,) * 2
        low, high = before[0] + min(added), before[1] + max(added)
        kept = _standing_for(
            allowed,
            low,
            high,
            () if allowed == ZERO else tuple(sorted(total.left.values())),
            *total.reach,
        )
        live = [each for each in kept if each is not None]
        self.is_doomed |= not live
        total.home = (
            self._join(number, min(live, default=0), max(live, default=0)) if total.left else None
        )
        return Move(number, source, before[0], added, kept, total.home, allowed == ZERO)

    def _join(self, number: int, low: int, high: int) -> _Twins:
        alike = self._alike[self._kind(self._totals[number])]
        for twins in alike[-MAX_TWIN_TRIALS:]:
            width = max(high, twins.high) - min(low, twins.low) + 1
            fits = width * (len(twins.members) + 1).bit_length() <= MAX_SHARED_BITS
            if fits and self._are_twins(number, twins.members[0]):
                twins.low, twins.high = min(low, twins.low), max(high, twins.high)
                twins.members.append(number)
                twins.most = max(twins.most, len(twins.members))
                break
        else:
            alike.append(twins := _Twins([number], low, high))
        self._changes[-1].append((twins, len(twins.members)))
        return twins

    def _are_twins(self, one: int, other: int) -> bool:
        def future(own: int, twin: int) -> Counter[frozenset[tuple[int, Added]]]:
            names = {own: -1, twin: -2}
            return Counter(
                frozenset(
                    (names.get(number, number), added) for number, added in self.holders[v].items()
                )
                for v in self._totals[own].left
            )

        return future(one, other) == future(other, one)

    def sizes(self, values: int) -> list[float]:
        """Bound the states after each layer by the ways to fill the fields, and by their growth."""
        logs: dict[_Twins, float] = {}
        sizes, size, box = [], 0.0, 0.0
        for changes in self._changes:
            for twins, members in changes:
                own = math.log(math.comb(twins.width + members - 1, members))
                box, logs[twins] = box + own - logs.get(twins, 0), own
            size = min(size + math.log(values), box, 600)
            sizes.append(math.exp(size))
        return sizes


@lru_cache(maxsize=4096)
def _standing_for(
    allowed: Allowed, low: int, high: int, future: tuple[Added, ...], least: int, most: int
) -> tuple[int | None, ...]:
    """For each number from `low` to `high`, find the least of them that has the same prospects.

    What is still to be added lies from `least` to `most`. An equation needs no more of the
    `future`.
    """
    if allowed == ZERO:
        return tuple(k if least <= -k <= most else None for k in range(low, high + 1))
    reachable = 1
    for added in future:
        shifted = 0
        for step in set(added):
            shifted |= reachable << step - min(added)
        reachable = shifted
    good = allowed.holds(np.arange(low + least, high + most + 1))
    ends = int.from_bytes(np.packbits(good, bitorder="little").tobytes(), "little")
    first: dict[int, int | None] = {0: None}
    return tuple(first.setdefault(ends >> k & reachable, low + k) for k in range(high - low + 1))


def _place_fields(steps: list[list[Move]]) -> int:
    """Give each set of twins some bits for as long as it has members. Returns the bits of a key.

    The shared fields, which are long, go above all the others so that no gaps open between them.
    """
    floor = 0
    for shared in (False, True):
        used = ever = (1 << floor) - 1
        members: Counter[_Twins] = Counter()
        for moves in steps:
            heed_stop()
            for source in (m.source for m in moves if m.source and (m.source.most > 1) == shared):
                members[source] -= 1
                if not members[source]:
                    used &= ~source.place.mask
            for target in (m.target for m in moves if m.target and (m.target.most > 1) == shared):
                if target not in members:
                    target.place = _free_field(target, used)
                members[target] += 1
                used |= target.place.mask
            ever |= used
        floor = ever.bit_length()
    return floor


def _free_field(twins: _Twins, used: int) -> Field:
    count_bits = twins.most.bit_length() if twins.most > 1 else 0
    bits = twins.width * count_bits or (twins.width - 1).bit_length()
    shift = 0
    while clash := used >> shift & (1 << bits) - 1:
        shift += clash.bit_length()
    return Field(shift, bits, count_bits)


def _balance(moves: list[Move]) -> list[int]:
    """Find factors by which the changes to some equations cancel out, whichever value is chosen."""
    factors, targets = [0] * len(moves), Counter[_Twins | None](m.target for m in moves if m.target)
    usable = [k for k, move in enumerate(moves) if move.is_equation and targets[move.target] < 2]
    for turn, (a, b) in enumerate(pairwise(usable[:4])):
        one, other = ([k - moves[m].added[0] for k in moves[m].added] for m in (a, b))
        if [k * other[-1] for k in one] == [k * one[-1] for k in other]:
            factors[a] += other[-1] * 251**turn
            factors[b] -= one[-1] * 251**turn
    return factors


def _layer(moves: list[Move], values: int) -> CellLayer:
    tables, fan_in, written = [], values, []
    for move in moves:
        place, low = (move.target.place, move.target.low) if move.target else (NO_FIELD, None)
        tables.append(
            [None if k is None else 0 if low is None else place.holding(k - low) for k in move.kept]
        )
        written.append(place)
        merged = Counter(k for k in tables[-1] if k is not None)
        fan_in *= max(merged.values()) * (move.target.most if move.target else 1)
    # A set of twins may have widened since a move was planned.
    starts = [(m.source.low - m.before if m.source else 0) - min(m.added) for m in moves]
    offsets = [
        [m.added[value] + start for m, start in zip(moves, starts, strict=True)]
        for value in range(values)
    ]
    taken = [move.source.place if move.source else NO_FIELD for move in moves]
    return CellLayer(taken, tables, offsets, written, _balance(moves), fan_in)
