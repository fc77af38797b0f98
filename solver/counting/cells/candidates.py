"""The cells kernel's two ways to keep track of the values that are still available.

Both write LLVM code. A value's slot is its index in the tables of copies and powers. Taking a
value makes new state and changes none, so leaving a loop has nothing to undo.
"""

from abc import ABC, abstractmethod
from typing import Any

from llvmlite import ir

from frenicle.solver.counting.cells.program import Program
from frenicle.solver.runtime.machine_code import I64, Writer

_TRUE = ir.IntType(1)(1)

Term = tuple[int, Any]
"""A sign and a rest, which stand for the quantity sign × x + rest."""


class Bits:
    """Bit v of `free` is set while the number v is available; `mirror` is the same, reversed."""

    def __init__(self, writer: Writer, codes: list[int], beside: int) -> None:
        """Make a mask of `codes`, wide enough to sift numbers up to `beside`."""
        self.w, self.top, self._beside = writer, codes[-1], beside
        self.bits = ir.IntType(max(64, 1 << max(self.top, beside).bit_length()))
        self.free = self.bits(sum(1 << code for code in codes))
        self.mirror = self.bits(sum(1 << self.top - code for code in codes))

    def sieve(self, sign: int, rest: Any) -> Any:
        """Return the mask of the x for which sign × x + rest is available."""
        w, width = self.w, self.bits.width
        mask, by = (self.free, rest) if sign > 0 else (self.mirror, w.sub(I64(self.top), rest))
        if self.top + self._beside < width:
            # There is room to raise the mask first, so that one shift serves both directions.
            by, mask = w.add(by, I64(self._beside)), w.shl(mask, self.bits(self._beside))
            near = w.icmp_unsigned("<", by, I64(width))
            return w.select(near, w.lshr(mask, w.fit(by, self.bits)), self.bits(0))
        down = w.icmp_signed(">=", by, I64(0))
        size = w.select(down, by, w.neg(by))
        places = w.fit(size, self.bits)
        moved = w.select(down, w.lshr(mask, places), w.shl(mask, places))
        return w.select(w.icmp_unsigned("<", size, I64(width)), moved, self.bits(0))

    def require_in_range(self, value: Any, fail: Any) -> None:
        self.w.require(self.w.icmp_unsigned("<=", value, I64(self.top)), fail)

    def require_free(self, value: Any, fail: Any) -> None:
        w, bits = self.w, self.bits
        bit = w.and_(self.free, w.shl(bits(1), w.fit(value, bits)))
        w.require(w.icmp_unsigned("!=", bit, bits(0)), fail)

    def spend(self, value: Any, spent: Any) -> None:
        """Take a number out of the mask if `spent` is 1, and leave it if that is 0."""
        w, places = self.w, self.w.fit(value, self.bits)
        self.free = w.xor(self.free, w.shl(spent, places))
        self.mirror = w.xor(self.mirror, w.lshr(w.shl(spent, self.bits(self.top)), places))

    def keep_within(self, span: int, value: Any) -> None:
        w, bits, run = self.w, self.bits, (2 << span) - 1
        up, down = w.fit(value, bits), w.fit(w.sub(I64(self.top), value), bits)
        low, high = bits(run), bits(run << self.top - span)
        self.free = w.and_(self.free, w.or_(w.shl(low, up), w.lshr(high, down)))
        self.mirror = w.and_(self.mirror, w.or_(w.shl(low, down), w.lshr(high, up)))


class Supply(ABC):
    sifts: bool
    """Whether `loop` keeps to its followers and bounds."""

    def __init__(self, writer: Writer, program: Program) -> None:
        self.w, self.codes, self.copies = writer, program.codes[1], program.copies
        self.unlimited = min(self.copies) >= len(program.forms)
        self.taken: list[Any] = []

    @abstractmethod
    def loop(
        self, followers: list[Term], bounds: list[Term], sieves: list[Any], leave: Any
    ) -> tuple[Any, Any, Any]:
        """Open a loop over x. Returns x, its slot, and the block that moves on to the next x.

        Each follower must be an available value, no bound may be negative, and x must be in each
        of the masks `sieves`.
        """

    @abstractmethod
    def find(self, value: Any, in_range: bool, fail: Any) -> Any:
        """Find the slot of a forced value, or go to `fail`."""

    @abstractmethod
    def take(self, slot: Any, chosen: bool, fail: Any) -> None:
        """Use one copy of a value, or go to `fail`. `chosen` means that `loop` gave it."""

    def by_slot(self, column: list[int]) -> list[int]:
        return column

    def lookup(self, column: list[int], slot: Any) -> Any:
        """Return the entry for a slot, in a list that has one for each value."""
        return self.w.entry(self.by_slot(column), slot)

    def copies_left(self, slot: Any) -> Any:
        """Count the copies of a value that are left once one more is taken."""
        w = self.w
        left = w.sub(self.lookup(self.copies, slot), I64(1))
        for earlier in self.taken:
            left = w.sub(left, w.zext(w.icmp_signed("==", earlier, slot), I64))
        self.taken.append(slot)
        return left


class Mask(Supply):
    """A supply in bits, for values that span few enough bits."""

    sifts = True

    def __init__(self, writer: Writer, program: Program) -> None:
        super().__init__(writer, program)
        self.top = self.codes[-1]
        self.left = Bits(writer, self.codes, self.top)

    def by_slot(self, column: list[int]) -> list[int]:
        entries = dict(zip(self.codes, column, strict=True))
        return [entries.get(code, 0) for code in range(self.top + 1)]

    def loop(
        self, followers: list[Term], bounds: list[Term], sieves: list[Any], leave: Any
    ) -> tuple[Any, Any, Any]:
        w, bits, mask = self.w, self.left.bits, self.left.free
        for sieve in [*(self.left.sieve(*term) for term in followers), *sieves]:
            mask = w.and_(mask, w.fit(sieve, bits))
        for side in (1, -1):
            if rests := [rest for sign, rest in bounds if sign == side]:
                # x ≥ −slack, or top − x ≥ −slack: cut that many values from one end.
                slack = I64(0)
                for rest in rests:
                    rest = rest if side > 0 else w.sub(rest, I64(self.top))
                    slack = w.select(w.icmp_signed("<", rest, slack), rest, slack)
                w.require(w.icmp_signed(">=", slack, I64(-self.top)), leave)
                cut = w.shl if side > 0 else w.lshr
                mask = w.and_(mask, cut(bits((2 << self.top) - 1), w.fit(w.neg(slack), bits)))
        w.require(w.icmp_unsigned("!=", mask, bits(0)), leave)
        left = w.repeat(mask)
        x = w.fit(w.cttz(left, _TRUE), I64)
        later = w.and_(left, w.sub(left, bits(1)))
        return x, x, w.latch(left, later, w.icmp_unsigned("!=", later, bits(0)), leave)

    def find(self, value: Any, in_range: bool, fail: Any) -> Any:
        if not in_range:
            self.left.require_in_range(value, fail)
        return value

    def take(self, slot: Any, chosen: bool, fail: Any) -> None:
        w, bits = self.w, self.left.bits
        if not chosen:
            self.left.require_free(slot, fail)
        if self.unlimited:
            return
        spent = bits(1)
        if max(self.copies) > 1:
            spent = w.zext(w.icmp_signed("==", self.copies_left(slot), I64(0)), bits)
        self.left.spend(slot, spent)


class Table(Supply):
    """A supply in a table, for values too far apart for a mask."""

    sifts = False

    def loop(
        self, followers: list[Term], bounds: list[Term], sieves: list[Any], leave: Any
    ) -> tuple[Any, Any, Any]:
        w = self.w
        slot = w.repeat(I64(0))
        later = w.add(slot, I64(1))
        again = w.latch(slot, later, w.icmp_signed("<", later, I64(len(self.codes))), leave)
        return self.lookup(self.codes, slot), slot, again

    def find(self, value: Any, in_range: bool, fail: Any) -> Any:
        self.w.require(self.w.icmp_unsigned("<=", value, I64(self.codes[-1])), fail)
        return self.w.index(self.codes, value, fail)

    def take(self, slot: Any, chosen: bool, fail: Any) -> None:
        if not self.unlimited:
            self.w.require(self.w.icmp_signed(">=", self.copies_left(slot), I64(0)), fail)
