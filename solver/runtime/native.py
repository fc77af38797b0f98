"""Machine operations that numba lacks: bit counts, vector filters, and calls out of a kernel.

The vector operations use AVX2 where the processor has it, and portable code elsewhere. Each has a
plain twin, which says what it does and against which it is proved: see `proving`.
They take whole vectors, so an array needs `PAD` spare elements after the last that is in use.
None of them checks an index. Masks are int64: numba turns uint64 mixed with an int into a float.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, register_jitable

from frenicle.solver.runtime.proving import Trial, proved

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_VECTOR_BITS = 256  # the lists are short: 512 measured no faster
PAD = _VECTOR_BITS // 32

_INT = types.int64


def _element(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _vector_at(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    width = kind.dtype.bitwidth
    vector = ir.VectorType(ir.IntType(width), _VECTOR_BITS // width)
    return builder.bitcast(_element(context, builder, kind, array, index), vector.as_pointer())


def _splat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(value, vector.element), _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, vector.count)(None))


@intrinsic  # type: ignore[untyped-decorator]
def popcount(typing: Any, word: Any) -> Any:
    return _INT(_INT), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""
    return _INT(_INT), lambda context, builder, _, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic  # type: ignore[untyped-decorator]
def peek(typing: Any, array: Any, index: Any) -> Any:
    """array.flat[index] as an int64, with no allowance for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sext(builder.load(_element(context, builder, array, *args)), _I64)

    return _INT(array, _INT), emit


@intrinsic  # type: ignore[untyped-decorator]
def raised(typing: Any, flag: Any) -> Any:
    """Whether another thread has set flag[0]. A plain load could be hoisted out of a loop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = _element(context, builder, flag, args[0], _I64(0))
        return builder.icmp_signed("!=", builder.load_atomic(at, "monotonic", 8), _I64(0))

    return types.boolean(flag), emit


@intrinsic  # type: ignore[untyped-decorator]
def call(typing: Any, address: Any, argument: Any) -> Any:
    """Call the C function int64(int64) at `address`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function = builder.inttoptr(args[0], ir.FunctionType(_I64, [_I64]).as_pointer())
        return builder.call(function, [args[1]])

    return _INT(_INT, _INT), emit


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def scratch(typing: Any, size: Any) -> Any:
    """A few int64 on the stack, which the compiler keeps in registers. They start as zeros."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.ArrayType(_I64, size.literal_value), zfill=True)
        return builder.bitcast(words, _I64.as_pointer())

    return types.CPointer(_INT)(size), emit


@intrinsic  # type: ignore[untyped-decorator]
def lanes(typing: Any, array: Any) -> Any:
    """How many of the array's elements make one vector."""
    return _INT(array), lambda *_: _I64(_VECTOR_BITS // array.dtype.bitwidth)


def _fill_plainly(array: Any, index: int, value: int) -> None:
    for lane in range(_VECTOR_BITS // 8 // array.itemsize):
        array[index + lane] = value


def _fill_trials(array: Any, *others: Any) -> Iterator[Trial]:
    greatest = np.iinfo(array.dtype.name).max
    for index in range(PAD + 1):
        yield Trial((np.arange(3 * PAD, dtype=array.dtype.name), index, greatest >> 3 * index))


@proved(_fill_plainly, _fill_trials)  # type: ignore[untyped-decorator]
def fill(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Set one vector of elements, from `index` on, to `value`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target = _vector_at(context, builder, array, args[0], args[1])
        builder.store(_splat(builder, args[2], target.type.pointee), target, align=1)

    return types.void(array, _INT, _INT), emit


def _packed(builder: Any, words: Any, chosen: Any) -> Any:
    """The chosen words, moved to the front of the vector."""
    vector = words.type
    if "+avx2" not in _FEATURES:
        name = f"llvm.experimental.vector.compress.v{vector.count}i{vector.element.width}"
        return _called(builder, name, vector, words, chosen, vector(ir.Undefined))
    # AVX2 cannot compress, and LLVM would go word by word. Look up a shuffle instead.
    halves, each = ir.VectorType(_I32, 8), 8 // vector.count
    shuffles = [
        halves(([k for k in range(8) if bits >> k // each & 1] + [0] * 8)[:8])
        for bits in range(1 << vector.count)
    ]
    listed = ir.ArrayType(halves, len(shuffles))(shuffles)
    table = cgutils.global_constant(builder, builder.module.get_unique_name("shuffles"), listed)
    bits = builder.zext(builder.bitcast(chosen, ir.IntType(vector.count)), _I64)
    shuffle = builder.load(builder.gep(table, [_I64(0), bits]))
    moved = _called(builder, "llvm.x86.avx2.permd", halves, builder.bitcast(words, halves), shuffle)
    return builder.bitcast(moved, vector)


def _called(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _filter(test: Any, fewest: int, most: int) -> Any:
    """Make an operation keep(array, start, end, masks, to).

    From one vector of array[start:end], it copies to array[to:] the elements that share from
    `fewest` to `most` bits with every mask, and returns where the next should go. The rest of the
    vector at `to` may be overwritten. `test` emits that condition for a vector of shared bits.
    """

    def keep_plainly(array: Any, start: int, end: int, masks: Any, to: int) -> int:
        for at in range(start, min(end, start + _VECTOR_BITS // 8 // array.itemsize)):
            passes = True
            for mask in masks:
                shared = _bits_up_to_two(int(array[at]) & mask, 8 * array.itemsize)
                passes &= fewest <= shared <= most
            if passes:
                array[to] = array[at]
                to += 1
        return to

    def trials(array: Any, start: Any, end: Any, masks: Any, to: Any) -> Iterator[Trial]:
        """Each choice of lanes passes in turn, in a whole vector and in one that is cut short."""
        width, random = array.dtype.bitwidth, np.random.default_rng(0)
        count = _VECTOR_BITS // width
        for choice in range(1 << count):
            # Each mask has two bits of its own. The other bits of a word are random.
            bits = [1 << int(place) for place in random.permutation(width - 1)]
            if choice % 3 == 0:
                bits[0] = 1 << width - 1  # the sign
            pairs = list(zip(bits[::2], bits[1::2], strict=False))[: len(masks)]
            words = random.integers(0, 1 << width, 3 * count, dtype=np.uint64)
            passing = range(fewest, most + 1)
            for lane in range(count):
                shares = random.choice(passing, len(pairs))
                if not choice >> lane & 1:
                    failing = [share for share in range(3) if share not in passing]
                    shares[random.integers(len(pairs))] = random.choice(failing)
                shared = (sum(pair[:share]) for pair, share in zip(pairs, shares, strict=True))
                words[count + lane] = int(words[count + lane]) & ~sum(map(sum, pairs)) | sum(shared)
            signed = np.array([sum(pair) for pair in pairs], np.uint64).astype(array.dtype.name)
            for length, target in (count + choice % 3, 1), (choice % count, count):
                arguments = count, count + length, tuple(signed.tolist()), target
                filled = words.astype(array.dtype.name)
                kept = keep_plainly(filled.copy(), *arguments)
                yield Trial((filled, *arguments), slice(kept, target + count))

    @proved(keep_plainly, trials)  # type: ignore[untyped-decorator]
    def keep(typing: Any, array: Any, start: Any, end: Any, masks: Any, to: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words = builder.load(_vector_at(context, builder, array, args[0], args[1]), align=1)
            vector = words.type
            left = _splat(builder, builder.sub(args[2], args[1]), vector)
            chosen = builder.icmp_signed("<", vector(list(range(vector.count))), left)
            for mask in cgutils.unpack_tuple(builder, args[3]):
                shared = builder.and_(words, _splat(builder, mask, vector))
                chosen = builder.and_(chosen, test(builder, shared))
            packed = _packed(builder, words, chosen)
            builder.store(packed, _vector_at(context, builder, array, args[0], args[4]), align=1)
            bits = builder.zext(builder.bitcast(chosen, ir.IntType(vector.count)), _I64)
            return builder.add(args[4], builder.ctpop(bits))

        return _INT(array, _INT, _INT, types.UniTuple(_INT, len(masks)), _INT), emit

    return keep


@register_jitable  # type: ignore[untyped-decorator]
def _bits_up_to_two(word: int, width: int) -> int:
    """How many of the lowest `width` bits are set, where 2 stands for any more than one."""
    count, rest = word >> width - 1 & 1, word & ~(-1 << width - 1)  # the sign, and the other bits
    if rest:
        count += 2 if rest & rest - 1 else 1
    return min(count, 2)


def _none(builder: Any, shared: Any) -> Any:
    return builder.icmp_unsigned("==", shared, shared.type(None))


def _some(builder: Any, shared: Any) -> Any:
    return builder.icmp_unsigned("!=", shared, shared.type(None))


def _one(builder: Any, shared: Any) -> Any:
    less = builder.sub(shared, shared.type([1] * shared.type.count))
    return builder.icmp_unsigned(">", builder.xor(shared, less), less)


keep_missing = _filter(_none, 0, 0)
keep_meeting = _filter(_some, 1, 2)
keep_meeting_once = _filter(_one, 1, 1)

PRIME = 2**31 - 1
RESIDUES = 16
"""How many residues `add_multiple` takes at a time."""


def _add_multiple_plainly(array: Any, to: int, first: int, second: int, factor: int) -> None:
    for k in range(RESIDUES):
        whole = np.int64(array[first + k]) + (factor & PRIME) * np.int64(array[second + k])
        array[to + k] = whole % PRIME


def _add_multiple_trials(array: Any, *others: Any) -> Iterator[Trial]:
    random, extremes = np.random.default_rng(0), [0, 1, PRIME - 1]
    first, second, size = RESIDUES + 2, 2 * RESIDUES + 3, 4 * RESIDUES
    for factor in [*extremes, *random.integers(PRIME, size=20).tolist()]:
        for residues in random.integers(PRIME, size=size), random.choice(extremes, size):
            for to in 1, first:
                yield Trial((residues.astype(array.dtype.name), to, first, second, factor))


@proved(_add_multiple_plainly, _add_multiple_trials)  # type: ignore[untyped-decorator]
def add_multiple(typing: Any, array: Any, to: Any, first: Any, second: Any, factor: Any) -> Any:
    """array[to:] = array[first:] + factor × array[second:], modulo PRIME, for RESIDUES int32."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow, wide = ir.VectorType(_I32, RESIDUES), ir.VectorType(_I64, RESIDUES)
        target, *sources = (
            builder.bitcast(_element(context, builder, array, args[0], at), narrow.as_pointer())
            for at in args[1:4]
        )
        a, b = (builder.zext(builder.load(source, align=4), wide) for source in sources)
        times = _splat(builder, builder.and_(args[4], _I64(PRIME)), wide)
        whole = builder.add(a, builder.mul(b, times))
        low = builder.and_(builder.trunc(whole, narrow), narrow([PRIME] * RESIDUES))
        high = builder.trunc(builder.lshr(whole, wide([31] * RESIDUES)), narrow)
        folded = builder.add(low, high)
        less = builder.sub(folded, narrow([PRIME] * RESIDUES))
        least = builder.select(builder.icmp_unsigned("<", less, folded), less, folded)
        builder.store(least, target, align=4)

    return types.void(array, _INT, _INT, _INT, _INT), emit


@intrinsic  # type: ignore[untyped-decorator]
def bits_from(typing: Any, words: Any, position: Any) -> Any:
    """The 64 bits from this position on, in an array of int64 with a word to spare."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = _element(context, builder, words, args[0], builder.ashr(args[1], _I64(6)))
        low, high = builder.load(at), builder.load(builder.gep(at, [_I64(1)]))
        return _called(builder, "llvm.fshr.i64", _I64, high, low, args[1])

    return _INT(words, _INT), emit


@intrinsic  # type: ignore[untyped-decorator]
def poke(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """array.flat[index] = value, with no allowance for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = _element(context, builder, array, args[0], args[1])
        builder.store(builder.trunc(args[2], at.type.pointee), at)

    return types.void(array, _INT, _INT), emit
