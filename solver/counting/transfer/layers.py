"""The steps of a count as plain data, and each of them in plain Python.

A state is what the future needs to know of a partial solution, packed in one integer: its key. Its
weight is the number of partial solutions that it stands for. A layer makes one more choice in every
state, and adds up the weights of those that then agree. `kernel.py` does the same in machine code.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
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

    @property
    def codes(self) -> int:
        """How many codes it has room for."""
        return self.bits // self.count_bits if self.count_bits else 1 << self.bits

    def holdings(self, key: int) -> list[int]:
        """List the different things that its totals add to this key."""
        if not self.count_bits:
            return [key & self.mask]
        units = range(self.shift, self.shift + self.bits, self.count_bits)
        return [1 << unit for unit in units if key >> unit & (1 << self.count_bits) - 1]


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
        return _merged(states, self.steps, range(len(self.offsets)))

    def steps(self, key: int, options: Iterable[int]) -> list[tuple[int, int]]:
        """List those of some options that a state can take, each with the key that it reaches."""
        codes, found = [], []
        for shift, bits, count_bits in self.taken:
            code = key >> shift & (1 << bits) - 1
            if count_bits:
                code = (code.bit_length() - 1) // count_bits
                key -= 1 << shift + code * count_bits
            else:
                key -= code << shift
            codes.append(code)
        for option in options:
            new = key
            for table, code, offset in zip(self.tables, codes, self.offsets[option], strict=True):
                if (added := table[code + offset]) is None:
                    break
                new += added
            else:
                found.append((option, new))
        return found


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

    @cached_property
    def _rows(self) -> dict[int, list[tuple[int, list[list[int]]]]]:
        """The tables as lists, for the fills that have been met."""
        return {}

    def advance(self, states: States) -> States:
        return _merged(states, self.steps, range(self.fan_in))

    def steps(self, key: int, options: Iterable[int]) -> list[tuple[int, int]]:
        if (fill := key & (1 << self.fill_bits) - 1) not in self._rows:
            self._rows[fill] = list(zip(self.added[fill], self.windows[fill].tolist(), strict=True))
        codes = [key >> shift & (1 << bits) - 1 for shift, bits, _ in self.totals]
        row, found = self._rows[fill], []
        for option in options:
            added, windows = row[option]
            for code, (least, span) in zip(codes, windows, strict=True):
                if not 0 <= code - least <= span:
                    break
            else:
                found.append((option, key + added))
        return found


@dataclass(frozen=True)
class DomainLayer:
    """It gives the lowest field's variable each value that it has left. Only Python takes it."""

    width: int
    """The bits of a field: one for each value, and a guard."""
    kept: Sequence[int]
    """For each value, the bits that the other fields keep."""
    guards: int

    def advance(self, states: States) -> States:
        return _merged(states, self.steps, range(len(self.kept)))

    def steps(self, key: int, options: Iterable[int]) -> list[tuple[int, int]]:
        """Adding `filler` carries into a field's guard just if the field has a value."""
        rest, guards, kept = key >> self.width, self.guards, self.kept
        filler = guards - (guards >> self.width - 1)
        return [
            (value, new)
            for value in options
            if key >> value & 1 and ((new := rest & kept[value]) + filler) & guards == guards
        ]


def _merged(
    states: States, steps: Callable[[int, range], list[tuple[int, int]]], options: range
) -> States:
    reached: States = {}
    for key, weight in states.items():
        for _, new in steps(key, options):
            reached[new] = reached.get(new, 0) + weight
    return reached


Layer: TypeAlias = CellLayer | ValueLayer | DomainLayer


@dataclass(frozen=True)
class Walk:
    """Layers to take in turn, from one state."""

    start: States
    layer: Callable[[int], Layer]
    """It makes a layer when it is wanted, since together they can be large."""
    key_bits: int
    """It is 0 if the kernel is not to take the layers."""
    options: int
    sizes: Sequence[float]
    """After each layer, a rough upper bound on the number of states."""

    @property
    def steps(self) -> float:
        return self.options * sum(self.sizes)


NO_WALK = Walk({}, list[Layer]().__getitem__, 0, 0, ())
