"""The transfer kernel: the layers of `layers.py` in machine code, for millions of states.

A row is a key and then its weight, each of as many words as it needs. Rows lie in pages, and each
page belongs to a bucket. `scatter` deals rows to buckets by the part of their keys that the next
layer leaves alone, so states that will merge share a bucket. `merge` then takes one bucket through
that layer in a table that fits a processor's cache, and buckets can go to different threads.

Nothing overflows: the top bit of a key is spare, and the caller adds a word to the weights before a
layer could fill them. The code depends only on a layer's shape. Its numbers come in two arrays.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir

from frenicle.models.numbers import Array
from frenicle.solver.counting.transfer.layers import CellLayer, Field, Layer, ValueLayer
from frenicle.solver.runtime.machine_code import I64, Writer, compiled

FULL = -1
"""What `merge` returns if its table has no more room."""
_I32 = ir.IntType(32)
_SLOT, _BUCKET, _SHARE = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xC2B2AE3D27D4EB4F
"""The odd multipliers of three unrelated hashes."""

Function = Callable[..., int]


class Shape(NamedTuple):
    by_value: bool
    shared: tuple[bool, ...]
    """For each total, whether its field is shared by twins."""
    key_words: int
    has_byte_sums: bool = False


class Coded(NamedTuple):
    """A layer as the kernel reads it."""

    shape: Shape
    numbers: Array
    """The options, a few numbers for each total, any `_byte_sums`, and the offsets or windows."""
    keys: Array
    """Entries as long as a key: masks, and what is added to keys."""
    fan_in: int


def as_words(numbers: Iterable[int], words: int) -> Array:
    """Write integers in so many words each. A negative one wraps round."""
    size, whole = 8 * words, (1 << 64 * words) - 1
    data = b"".join((number & whole).to_bytes(size, "little") for number in numbers)
    return np.frombuffer(data, dtype=np.uint64).reshape(-1, words)


def share_of(key: int, words: int) -> int:
    """Return the hash by which `scatter` keeps a share of the states."""
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ key >> 64 * word) * _SHARE % 2**64
        mixed ^= mixed >> 32
    return mixed * _SHARE % 2**64 >> 24


def coded(layer: Layer | None, words: int) -> Coded:
    """Put a layer in arrays. None, after the last layer, takes every state to one bucket."""
    layer = layer or CellLayer((), (), (), (Field(0, 64 * words),), (), 1)
    if isinstance(layer, CellLayer):
        # The keys are the unwritten bits, each total's mask, and then the tables.
        keys = [
            ~reduce(or_, (each.mask for each in layer.written)),
            *(each.mask for each in layer.taken),
        ]
        starts, fields = [], []
        for each, table in zip(layer.taken, layer.tables, strict=True):
            starts.append(len(keys))
            keys += [1 << 64 * words - 1 if added is None else added for added in table]
            fields += [
                each.shift,
                -(-(1 << 16) // each.count_bits) if each.count_bits else 0,
                each.count_bits,
            ]
        offsets = [
            offset + start
            for own in layer.offsets
            for offset, start in zip(own, starts, strict=True)
        ]
        sums = _byte_sums(layer, words)
        shape = Shape(
            False, tuple(each.count_bits > 0 for each in layer.taken), words, len(sums) > 0
        )
        numbers = np.concatenate(
            [[len(layer.offsets), *fields, *layer.balance], sums, offsets]
        ).astype(np.int64)
        return Coded(shape, numbers, as_words(keys, words), layer.fan_in)
    assert isinstance(layer, ValueLayer)
    fields = [n for shift, bits, _ in layer.totals for n in (shift, (1 << bits) - 1)]
    numbers = np.array([layer.fan_in, (1 << layer.fill_bits) - 1, *fields], dtype=np.int64)
    entries = np.column_stack([layer.steady, layer.added])
    shape = Shape(True, (False,) * len(layer.totals), words)
    return Coded(
        shape, np.append(numbers, layer.windows), as_words(entries.flat, words), layer.fan_in
    )


def _byte_sums(layer: CellLayer, words: int) -> Array:
    """Tabulate, by each byte of a key, the balanced sum of the codes in the shared fields."""
    worth = np.zeros(64 * words, dtype=np.int64)
    for (shift, bits, count_bits), factor in zip(layer.written, layer.balance, strict=False):
        if count_bits:
            code, digit = np.divmod(np.arange(bits), count_bits)
            worth[shift : shift + bits] += factor * code << digit
    bits_of = np.arange(256)[:, None] >> np.arange(8) & 1
    return (worth.reshape(-1, 8) @ bits_of.T).ravel() if worth.any() else worth[:0]


@lru_cache(maxsize=256)
def merge(shape: Shape, weight_words: int) -> Function:
    """Compile merge(numbers, keys, pool, spans, pages, slots, slot_bits, rows, room, held).

    It takes the rows of some pages through a layer, into `rows`, and returns how many those now
    are. `spans` has each page's first and last place in `pool`. A slot is 0, or a row's number plus
    1.
    """
    f = _Function(shape, 10)
    w, width = f.w, shape.key_words + weight_words
    pool, spans, slots, rows = f.pointer(2), f.pointer(3), f.pointer(5, _I32), f.pointer(7)
    pages, slot_bits, room, start = (f.arguments[k] for k in (4, 6, 8, 9))
    held, weights = w.alloca(I64), ir.IntType(64 * weight_words)
    w.store(start, held)
    last_slot, full = w.sub(w.shl(I64(1), slot_bits), I64(1)), w.append_basic_block()
    ir.IRBuilder(full).ret(I64(FULL))

    def insert(key: Any, weight: Any, done: Any) -> None:
        slot = w.repeat(w.lshr(f.mixed(key, _SLOT), w.sub(I64(64), slot_bits)))
        number = w.zext(w.load(w.gep(slots, [slot])), I64)
        with w.if_then(w.icmp_unsigned("==", number, I64(0))):
            count = w.load(held)
            w.require(w.icmp_unsigned("<", count, room), full)
            f.write(key, rows, w.mul(count, I64(width)))
            f.write(weight, rows, w.add(w.mul(count, I64(width)), I64(shape.key_words)))
            w.store(w.trunc(w.increase(held, 1), _I32), w.gep(slots, [slot]))
            w.branch(done)
        at = w.mul(w.sub(number, I64(1)), I64(width))
        onward = w.latch(slot, w.and_(w.add(slot, I64(1)), last_slot), ir.IntType(1)(1), done)
        w.require(w.icmp_unsigned("==", f.read(f.key, rows, at), key), onward)
        at = w.add(at, I64(shape.key_words))
        f.write(w.add(f.read(weights, rows, at), weight), rows, at)
        w.branch(done)

    with f.counting(I64(0), w.mul(pages, I64(2)), 2) as (page, _):
        first, last = (w.load(w.gep(spans, [w.add(page, I64(k))])) for k in (0, 1))
        with f.counting(first, last, width) as (at, _):
            weight = f.read(weights, pool, w.add(at, I64(shape.key_words)))
            reach = f.options_of(f.read(f.key, pool, at))
            with f.counting(I64(0), f.options, 1) as (option, done):
                insert(reach(option, done), weight, done)
    w.ret(w.load(held))
    return f.compile()


@lru_cache(maxsize=256)
def scatter(shape: Shape, old_words: int, new_words: int) -> Function:
    """Compile scatter(numbers, keys, rows, count, pool, cursors, buckets, owners, free, notes).

    It deals rows to the buckets of the next layer, whose `shape` this is, and widens their weights.
    A cursor is the next place in a bucket's open page, and that page's end. `notes` holds the
    number of `free` pages, the top words of the weights joined by or, a page's words, the words of
    it that are used, and the mask and the value that a key's share must have.
    """
    f = _Function(shape, 10)
    w, key_words = f.w, shape.key_words
    rows, pool, cursors, owners, free, notes = map(f.pointer, (2, 4, 5, 7, 8, 9))
    count, last_bucket = f.arguments[3], w.sub(f.arguments[6], I64(1))
    page_words, used_words, share_mask, share = (
        w.load(w.gep(notes, [I64(k)])) for k in range(2, 6)
    )
    old, new, top = ir.IntType(64 * old_words), ir.IntType(64 * new_words), w.variable(0)
    with f.counting(I64(0), w.mul(count, I64(key_words + old_words)), key_words + old_words) as (
        at,
        done,
    ):
        key = f.read(f.key, rows, at)
        with w.if_then(w.icmp_unsigned("!=", share_mask, I64(0)), likely=False):
            own = w.and_(w.lshr(f.mixed(key, _SHARE), I64(24)), share_mask)
            w.require(w.icmp_unsigned("==", own, share), done)
        bucket = w.and_(w.lshr(f.mixed(f.steady(key), _BUCKET), I64(40)), last_bucket)
        cursor, end = (w.gep(cursors, [w.add(w.mul(bucket, I64(2)), I64(k))]) for k in (0, 1))
        with w.if_then(w.icmp_unsigned("==", w.load(cursor), w.load(end)), likely=False):
            page = w.load(w.gep(free, [w.increase(notes, -1)]))
            w.store(bucket, w.gep(owners, [page]))
            w.store(w.mul(page, page_words), cursor)
            w.store(w.add(w.load(cursor), used_words), end)
        to, weight = w.load(cursor), w.fit(f.read(old, rows, w.add(at, I64(key_words))), new)
        w.store(w.add(to, I64(key_words + new_words)), cursor)
        f.write(key, pool, to)
        f.write(weight, pool, w.add(to, I64(key_words)))
        w.store(w.or_(w.load(top), w.fit(w.lshr(weight, new(64 * new_words - 64)), I64)), top)
    noted = w.gep(notes, [I64(1)])
    w.store(w.or_(w.load(noted), w.load(top)), noted)
    w.ret(I64(0))
    return f.compile()


class _Function:
    """Writes one function of whole numbers. Its first two are the addresses of a layer's arrays."""

    def __init__(self, shape: Shape, arguments: int) -> None:
        self._shape, self._module = shape, ir.Module()
        function = ir.Function(self._module, ir.FunctionType(I64, [I64] * arguments), "run")
        self.arguments, self.w = function.args, Writer(function.append_basic_block())
        self.key = ir.IntType(64 * shape.key_words)
        self._numbers, self._keys = self.pointer(0), self.pointer(1)
        totals = len(shape.shared)
        head = 2 + 2 * totals if shape.by_value else 1 + 4 * totals
        self.options, *self._head = (self._number(I64(k)) for k in range(head))
        self._sums, self._rest = head, I64(head + 2048 * shape.key_words * shape.has_byte_sums)
        self._masks = [] if shape.by_value else [self._entry(I64(k)) for k in range(1 + totals)]

    def compile(self) -> Function:
        signature = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + len(self.arguments)))
        return cast(Function, compiled(self._module, "run", signature))

    def pointer(self, argument: int, kind: Any = I64) -> Any:
        return self.w.inttoptr(self.arguments[argument], kind.as_pointer())

    def read(self, kind: Any, words: Any, at: Any) -> Any:
        return self.w.load(self.w.bitcast(self.w.gep(words, [at]), kind.as_pointer()), align=8)

    def write(self, value: Any, words: Any, at: Any) -> None:
        self.w.store(
            value, self.w.bitcast(self.w.gep(words, [at]), value.type.as_pointer()), align=8
        )

    def _number(self, at: Any) -> Any:
        return self.read(I64, self._numbers, at)

    def _entry(self, at: Any) -> Any:
        return self.read(self.key, self._keys, self.w.mul(at, I64(self._shape.key_words)))

    @contextmanager
    def counting(self, start: Any, end: Any, step: int) -> Iterator[tuple[Any, Any]]:
        """Loop from `start` up to `end`. Gives the counter, and the block for `continue`."""
        w, leave = self.w, self.w.append_basic_block()
        w.require(w.icmp_signed("<", start, end), leave)
        counter = w.repeat(start)
        following = w.add(counter, I64(step))
        again = w.latch(counter, following, w.icmp_signed("<", following, end), leave)
        yield counter, again
        if not w.block.is_terminated:
            w.branch(again)
        w.position_at_end(leave)

    def mixed(self, key: Any, multiplier: int) -> Any:
        w, mixed, factor = self.w, I64(0), I64(multiplier - 2**64)
        for word in range(self._shape.key_words):
            mixed = w.mul(w.xor(mixed, w.fit(w.lshr(key, self.key(64 * word)), I64)), factor)
            mixed = w.xor(mixed, w.lshr(mixed, I64(32)))
        return w.mul(mixed, factor)

    def _taken(self, key: Any) -> tuple[Any, list[Any]]:
        """Take a cell's totals out of a key, and return the rest of it and their codes."""
        w, codes = self.w, []
        for k, shared in enumerate(self._shape.shared):
            shift, reciprocal, count_bits = self._head[3 * k : 3 * k + 3]
            own = w.and_(key, self._masks[1 + k])
            if shared:
                highest = w.sub(I64(self.key.width - 1), w.fit(w.ctlz(own, ir.IntType(1)(1)), I64))
                codes.append(w.lshr(w.mul(w.sub(highest, shift), reciprocal), I64(16)))
                own = w.shl(
                    self.key(1), w.fit(w.add(shift, w.mul(codes[-1], count_bits)), self.key)
                )
            else:
                codes.append(w.fit(w.lshr(own, w.fit(shift, self.key)), I64))
            key = w.sub(key, own)
        return key, codes

    def _fill_row(self, key: Any) -> tuple[Any, Any]:
        """Return a key's fill, and where that fill's entries start among the keys."""
        fill = self.w.and_(self.w.fit(key, I64), self._head[0])
        return fill, self.w.mul(fill, self.w.add(self.options, I64(1)))

    def steady(self, key: Any) -> Any:
        """Return what all the states that can reach one state have in common."""
        if self._shape.by_value:
            return self.w.add(key, self._entry(self._fill_row(key)[1]))
        w, (rest, codes), total = self.w, self._taken(key), I64(0)
        for code, factor in zip(codes, self._head[3 * len(codes) :], strict=True):
            total = w.add(total, w.mul(code, factor))
        for k in range(8 * self._shape.key_words * self._shape.has_byte_sums):
            byte = w.and_(w.fit(w.lshr(rest, self.key(8 * k)), I64), I64(255))
            total = w.add(total, self._number(w.add(byte, I64(self._sums + 256 * k))))
        return w.xor(
            w.and_(rest, self._masks[0]), w.fit(w.mul(total, I64(_SLOT - 2**64)), self.key)
        )

    def options_of(self, key: Any) -> Callable[[Any, Any], Any]:
        """Return a writer of the key that an option leads to. A doomed one leaves for a block."""
        return (self._value_options if self._shape.by_value else self._cell_options)(key)

    def _cell_options(self, key: Any) -> Callable[[Any, Any], Any]:
        w, (rest, codes) = self.w, self._taken(key)

        def reach(option: Any, doomed: Any) -> Any:
            new, flags, at = rest, self.key(0), w.add(self._rest, w.mul(option, I64(len(codes))))
            for k, code in enumerate(codes):
                added = self._entry(w.add(code, self._number(w.add(at, I64(k)))))
                new, flags = w.add(new, added), w.or_(flags, added)
            w.require(w.icmp_signed(">=", flags, self.key(0)), doomed)
            return new

        return reach

    def _value_options(self, key: Any) -> Callable[[Any, Any], Any]:
        w, (fill, row) = self.w, self._fill_row(key)
        fields: Sequence[tuple[Any, Any]] = list(
            zip(self._head[1::2], self._head[2::2], strict=True)
        )
        codes = [
            w.and_(w.fit(w.lshr(key, w.fit(shift, self.key)), I64), mask) for shift, mask in fields
        ]

        def reach(option: Any, doomed: Any) -> Any:
            entry, fits = w.add(w.mul(fill, self.options), option), ir.IntType(1)(1)
            at = w.add(self._rest, w.mul(entry, I64(2 * len(codes))))
            for k, code in enumerate(codes):
                least, span = (self._number(w.add(at, I64(2 * k + end))) for end in (0, 1))
                fits = w.and_(fits, w.icmp_unsigned("<=", w.sub(code, least), span))
            w.require(fits, doomed)
            return w.add(key, self._entry(w.add(row, w.add(option, I64(1)))))

        return reach
