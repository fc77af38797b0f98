"""Layers for distinct values: one for each value, which goes to some class of cells or to none.

Cells are in one class if every total weighs them alike, as the inner cells of a triangle's side.
The state is the *fill*, which says how many values each class has, and the totals so far. A walk
back from the end finds what each total can still gain from each fill, so few states are kept in
vain.

Where the problem's symmetry exchanges whole classes, only the fills in which they get their first
values in order are kept. No symmetry fixes a square of distinct values, so a factor makes up for
it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from frenicle.models.interruption import heed_stop
from frenicle.models.numbers import SAFE, Array
from frenicle.solver.counting.transfer.demands import ZERO, Allowed, Demand, Posed, Weights
from frenicle.solver.counting.transfer.layers import NO_WALK, Field, States, ValueLayer, Walk
from frenicle.symmetry.discovery import group_refusal, whole_group
from frenicle.symmetry.group import Chain

MAX_FILL_ENTRIES = 10**8
"""The fills, times the values, times the totals, that are worked out beforehand."""
MAX_TOTAL = SAFE >> 4
FEW_EQUATIONS = 3
"""The differences of so few are followed as well, since they rule further states out."""
_FAR = SAFE >> 1


def demands_of(posed: Posed, sums: Sequence[int]) -> tuple[list[Demand], bool]:
    """Return demands without S, and whether the last of them is there to tell S's code."""
    definition = posed.sum
    if definition is None or len(sums) < 2:
        return [demand.at_sum(sums[0] if sums else 0) for demand in posed.demands], False
    own = [demand.plus(demand.share, definition) for demand in posed.demands]
    own = [demand for demand in own if demand.terms or demand.constant or demand.allowed != ZERO]
    if len(equations := [each for each in own if each.allowed == ZERO]) <= FEW_EQUATIONS:
        own += [a.plus(-1, b) for a, b in combinations(equations, 2)]
    return [*own, replace(definition, share=0, allowed=Allowed(sums[0], sums[-1]))], True


def classes_of(posed: Posed, demands: Sequence[Demand]) -> dict[tuple[Weights, ...], list[int]]:
    """Return the variables, gathered by their weights in all the demands."""
    classes: dict[tuple[Weights, ...], list[int]] = {}
    for variable in posed.variables:
        heed_stop()
        classes.setdefault(tuple(each.terms.get(variable, ()) for each in demands), []).append(
            variable
        )
    return classes


def refusal(posed: Posed, sums: Sequence[int]) -> str | None:
    demands, _ = demands_of(posed, sums)
    classes = classes_of(posed, demands)
    fills = math.prod(len(cells) + 1 for cells in classes.values())
    if fills * len(posed.system.copies) * len(demands) > MAX_FILL_ENTRIES:
        return "with distinct values it needs many cells that no rule tells apart"
    reach = (
        abs(each.constant) + sum(max(map(abs, posed.added(w))) for w in each.terms.values())
        for each in demands
    )
    return "its totals must stay under 2⁵⁸" if max(reach, default=0) >= MAX_TOTAL else None


@dataclass(frozen=True)
class _Cut:
    """The fills that can lie between two layers of a solution, and what each total is in each."""

    fills: Array
    low: Array
    high: Array


class ByValue:
    """The walk for the first `values` values, and the reading of its last states."""

    def __init__(self, posed: Posed, sums: Sequence[int], values: int, uses_symmetry: bool) -> None:
        self._sums, (self._demands, self._tells_sum) = sums, demands_of(posed, sums)
        self._demands = self._demands or [Demand({}, 0)]
        classes = classes_of(posed, self._demands)
        taken = list(posed.clues.values())
        self.walk = NO_WALK
        if len(set(taken)) < len(taken) or max(taken, default=0) >= values or not sums:
            return
        spare = [value for value in reversed(range(values)) if value not in taken]
        self._sizes = np.array([len(cells) for cells in classes.values()], dtype=np.int64)
        self._strides = np.cumprod([1, *(self._sizes + 1)])
        self._counts = (
            np.arange(self._strides[-1])[:, None] // self._strides[:-1] % (self._sizes + 1)
        )
        self._options = len(classes) + (len(spare) > len(posed.variables))
        self._gains = np.zeros((values, self._options, len(self._demands)), dtype=np.int64)
        for option, weights in enumerate(classes):
            for total, own in enumerate(weights):
                self._gains[:, option, total] = posed.added(own)[:values] if own else 0
        self._gains = self._gains[spare]
        self._is_kept = np.ones(len(self._counts), dtype=bool)
        self.factor = math.prod(map(math.factorial, self._sizes.tolist()))
        self._classes, self._spare = list(classes.values()), spare
        self._group = Chain(posed.system.cells)
        if uses_symmetry and not group_refusal(posed.system):
            self._order_classes(posed, list(classes.values()))
        if len(spare) >= len(posed.variables) and (cuts := self._find_cuts()):
            self._lay_out(cuts)

    def _order_classes(self, posed: Posed, classes: list[list[int]]) -> None:
        """The small classes come first in the base, since their order tells the longest."""
        base = [cell for cells in sorted(classes, key=len) for cell in cells]
        which = {cell: k for k, cells in enumerate(classes) for cell in cells}
        self._group = whole_group(posed.system, [*base, *posed.clues])
        for cell, rivals in self._group.orderings():
            if not which.keys() >= {cell, *rivals}:
                continue  # the equations repeat a clue's value, so nothing will be counted
            later = sorted({which[rival] for rival in rivals} - {which[cell]})
            self.factor *= 1 + len(later)
            self._is_kept &= (self._counts[:, which[cell]] > 0) | ~self._counts[:, later].any(
                axis=1
            )

    def _next(self, fills: Array) -> Array:
        """Return the fill that each option leads to, or -1 if it is barred."""
        room = self._counts[fills] < self._sizes
        after = np.where(room, fills[:, None] + self._strides[:-1], -1)
        after = np.column_stack([after, fills])[:, : self._options]
        return np.where(self._is_kept[after], after, -1)

    def _find_cuts(self) -> list[_Cut] | None:
        shape = len(self._counts) + 1, len(self._demands)
        start = np.array([[each.constant for each in self._demands]])
        cuts = [_Cut(np.zeros(1, dtype=np.int64), start, start)]
        for gains in self._gains:  # what can be reached
            heed_stop()
            cut, low, high = cuts[-1], np.full(shape, _FAR), np.full(shape, -_FAR)
            for after, gain in zip(self._next(cut.fills).T, gains, strict=True):
                low[after] = np.minimum(low[after], cut.low + gain)
                high[after] = np.maximum(high[after], cut.high + gain)
            fills = np.flatnonzero(low[:-1, 0] < _FAR)
            cuts.append(_Cut(fills, low[fills], high[fills]))
        low, high = np.full(shape, _FAR), np.full(shape, -_FAR)
        low[-2] = [int(max(each.allowed.low, -MAX_TOTAL)) for each in self._demands]
        high[-2] = [int(min(each.allowed.high, MAX_TOTAL)) for each in self._demands]
        for k in reversed(range(len(cuts))):  # and can go on to succeed
            heed_stop()
            cut = cuts[k]
            if k == len(self._gains):
                least, most = low[cut.fills], high[cut.fills]
            else:
                after = self._next(cut.fills)
                least, most = (
                    (low[after] - self._gains[k]).min(axis=1),
                    (high[after] - self._gains[k]).max(axis=1),
                )
            least, most = np.maximum(least, cut.low), np.minimum(most, cut.high)
            if not (live := (least <= most).all(axis=1)).any():
                return None
            cuts[k] = cut = _Cut(cut.fills[live], least[live], most[live])
            low, high = np.full(shape, _FAR), np.full(shape, -_FAR)
            low[cut.fills], high[cut.fills] = cut.low, cut.high
        return cuts

    def _lay_out(self, cuts: list[_Cut]) -> None:
        self._cuts, self._fields = cuts, list[Field]()
        self._low = np.min([cut.low.min(axis=0) for cut in cuts], axis=0)
        high = np.max([cut.high.max(axis=0) for cut in cuts], axis=0)
        self._fill_bits = shift = (max(len(cut.fills) for cut in cuts) - 1).bit_length()
        for span in (high - self._low).tolist():
            self._fields.append(Field(shift, span.bit_length()))
            shift += span.bit_length()
        self._units = np.array([1 << each.shift for each in self._fields], dtype=object)
        free = self._free_totals()
        sizes, size = [], 1.0
        for cut in cuts[1:]:
            widths = np.sort(cut.high - cut.low + 1.0, axis=1)[:, :free]
            sizes.append(size := min(size * self._options, widths.prod(axis=1).sum(), 1e300))
        start = int((cuts[0].low[0] - self._low).astype(object) @ self._units)
        self.walk = Walk({start: 1}, self._layer, shift, self._options, sizes)

    def _free_totals(self) -> int:
        """Return how many totals, with the fill, tell all the others."""
        changes = self._gains - self._gains[:1]
        flat = (changes - changes[:, -1:]).reshape(-1, len(self._demands)).astype(float)
        scaled = flat / (1 + np.abs(flat).max(axis=0, initial=0))
        return int(np.linalg.matrix_rank(scaled)) if flat.size else 0

    def _layer(self, k: int) -> ValueLayer:
        before, after, gains = self._cuts[k], self._cuts[k + 1], self._gains[k]
        number = np.full(len(self._counts) + 1, -1)
        number[after.fills] = np.arange(len(after.fills))
        to, own = number[self._next(before.fills)], np.arange(len(before.fills))
        least = np.where(to[..., None] < 0, _FAR, after.low[to] - gains - self._low)
        windows = np.stack([least, (after.high - after.low)[to]], axis=-1)
        packed = gains.astype(object) @ self._units
        added = (to - own[:, None]).astype(object) + packed
        steady = (
            -own.astype(object)
            - self._counts[before.fills].astype(object) @ packed[: len(self._sizes)]
        )
        return ValueLayer(self._fill_bits, self._fields, added, windows, steady)

    def filled(self, options: Array, values: Array, rng: "np.random.Generator") -> Array:
        """Give each path one of the squares that it stands for. `values` has the clues so far."""
        for option, cells in enumerate(self._classes):
            own = np.array(self._spare)[np.nonzero(options == option)[1]]
            values[:, cells] = rng.permuted(own.reshape(len(values), len(cells)), axis=1)
        return self._group.random_images(values, rng)

    def by_sum(self, states: States) -> dict[int, int]:
        """Return the counts in the walk's last states, by the code of their sum."""
        counts: dict[int, int] = {}
        for key, weight in states.items():
            totals = self._low + [key >> shift & (1 << bits) - 1 for shift, bits, _ in self._fields]
            if all(d.allowed.holds(total) for d, total in zip(self._demands, totals, strict=True)):
                code = int(totals[-1]) if self._tells_sum else self._sums[0]
                if code in self._sums:
                    counts[code] = counts.get(code, 0) + weight * self.factor
        return counts
