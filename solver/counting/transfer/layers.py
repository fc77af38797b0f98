"""The steps of a count as plain data, and each of them in plain Python.

A state is what the future needs to know of a partial solution, packed in one integer: its key. Its
weight is the number of partial solutions that it stands for. A layer makes one more choice in every
state, and adds up the weights of those that then agree. `kernel.py` does the same in machine code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from frenicle.models.numbers import Array

States: TypeAlias = dict[int, int]
"""From keys to weights."""


class Field(NamedTuple):
    """Some bits of a key. They hold one code, or for each code how many totals have it."""

    shift: int
    bits: int
    count_bits: int = 0
    """The bits of each of those numbers, or 0 if it holds one code."""

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1 << self.shift

    def holding(self, code: int) -> int:
        """Return what one total with this code adds to a key."""
        if self.count_bits:
            return 1 << self.shift + code * self.count_bits
        return code << self.shift


NO_FIELD = Field(0, 0)


@dataclass(frozen=True)
class CellLayer:
    """It gives one cell each of its values, and so moves some totals from one field to another."""

    taken: Sequence[Field]
    """Where each total is. Of several that share a field, that with the greatest code is taken."""
    tables: Sequence[Sequence[int | None]]
    """For each total, by code plus offset: what it adds to the key, or None if it is now doomed."""
    offsets: Sequence[Sequence[int]]
    """For each value, an offset for each total."""
    written: Sequence[Field]
    """Where each total goes."""
    balance: Sequence[int]
    """Factors by which the totals' changes cancel. With their fields, that makes a steady sum."""
    fan_in: int
    """No state is reached in more ways than this."""

    def advance(self, states: States) -> States:
        reached: States = {}
        for key, weight in states.items():
            codes = []
            for shift, bits, count_bits in self.taken:
                code = key >> shift & (1 << bits) - 1
                if count_bits:
                    code = (code.bit_length() - 1) // count_bits
                    key -= 1 << shift + code * count_bits
                else:
                    key -= code << shift
                codes.append(code)
            for offsets in self.offsets:
                new = key
                for table, code, offset in zip(self.tables, codes, offsets, strict=True):
                    if (added := table[code + offset]) is None:
                        break
                    new += added
                else:
                    reached[new] = reached.get(new, 0) + weight
        return reached


@dataclass(frozen=True)
class ValueLayer:
    """It puts one value in each class of cells that has room. The tables go by fill and option.

    The lowest `fill_bits` of a key number the fill: how many values each class has so far.
    """

    fill_bits: int
    totals: Sequence[Field]
    added: Array
    """What an option adds to the key."""
    windows: Array
    """For each total, the least code from which the option can still succeed, and their span."""
    steady: Array
    """By fill alone: adding this makes equal keys of all states that can reach one state."""

    @property
    def fan_in(self) -> int:
        return int(self.added.shape[1])

    def advance(self, states: States) -> States:
        reached: States = {}
        rows: dict[int, list[tuple[int, list[list[int]]]]] = {}
        for key, weight in states.items():
            if (fill := key & (1 << self.fill_bits) - 1) not in rows:
                rows[fill] = list(zip(self.added[fill], self.windows[fill].tolist(), strict=True))
            codes = [key >> shift & (1 << bits) - 1 for shift, bits, _ in self.totals]
            for added, windows in rows[fill]:
                for code, (least, span) in zip(codes, windows, strict=True):
                    if not 0 <= code - least <= span:
                        break
                else:
                    reached[key + added] = reached.get(key + added, 0) + weight
        return reached


Layer: TypeAlias = CellLayer | ValueLayer


@dataclass(frozen=True)
class Walk:
    """Layers to take in turn, from one state."""

    start: States
    layer: Callable[[int], Layer]
    """It makes a layer when it is wanted, since together they can be large."""
    key_bits: int
    options: int
    sizes: Sequence[float]
    """After each layer, a rough upper bound on the number of states."""

    @property
    def steps(self) -> float:
        return self.options * sum(self.sizes)


NO_WALK = Walk({}, list[Layer]().__getitem__, 0, 0, ())
