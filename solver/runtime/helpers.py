"""Small functions that several kernels share. Every kernel's cache key covers this file."""

from typing import Any

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper


@helper
def copy(source: Array, target: Array) -> None:
    """Copy as much of the source as the target holds."""
    for i in range(len(target)):
        target[i] = source[i]


@helper
def rough_log(x: float) -> Any:
    """ln x to within 0.06, read off the bits of a float."""
    return (np.float32(x).view(np.int32) - 0x3F800000) * (0.6931 / 2**23)


@helper
def finer_log(x: Any) -> Any:
    """ln x as in `rough_log`, with a cubic correction. Loops over it can still use vectors."""
    bits = np.float32(x).view(np.int32)
    part = np.int32(bits & 0x7FFFFF) * 2.0**-23
    straight = np.int32(bits - 0x3F800000) * (0.693147 / 2**23)
    return straight + part * (1 - part) * (0.2929 - 0.1085 * part)


@helper
def next_congruential(state: int) -> int:
    """The next state of a linear congruential generator. Only its high bits are random."""
    return state * 6364136223846793005 + 1442695040888963407


@helper
def split_mix(state: Any) -> tuple[Any, Any]:
    """The next uint64 state of the generator SplitMix64, and its 64 random bits as an int64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, np.int64(bits ^ bits >> np.uint64(31))


@helper
def random_bits(state: Array) -> Any:
    """Return 63 random bits, and advance the xorshift generator whose state is state[0]."""
    x = state[0]
    x ^= x << np.uint64(13)
    x ^= x >> np.uint64(7)
    x ^= x << np.uint64(17)
    state[0] = x
    return np.int64(x >> np.uint64(1))


@helper
def below(bits: int, bound: int) -> int:
    """A number from 0 to bound - 1, made of the lowest 31 of some random bits."""
    return ((bits & 0x7FFFFFFF) * bound) >> 31


@helper
def tolerated(bits: int, heat: float) -> Any:
    """The rise in cost that the Metropolis rule accepts, given some random bits."""
    return heat * (rough_log(2.0**24) - rough_log(1 + (bits & 0xFFFFFF)))


@helper
def _last_up_to(values: Array, low: int, high: int, most: int) -> int:
    """The last place in values[low:high], which rise, that holds `most` or less; else `low`."""
    at, span = low, high - low
    while span > 1:
        half = span >> 1
        at += half * (values[at + half] <= most)
        span -= half
    return at


@helper
def first_from(values: Array, least: int) -> int:
    """The first place in `values`, which rise, that holds `least` or more; else their number."""
    at = _last_up_to(values, 0, len(values), least - 1)
    return at + (1 if values[at] < least else 0)


@helper
def nearest(values: Array, low: int, high: int, wanted: int) -> int:
    """The place of the value nearest to `wanted` in values[low:high], which rise."""
    at = _last_up_to(values, low, high, wanted)
    return at + 1 if at + 1 < high and values[at + 1] - wanted < wanted - values[at] else at


@helper
def narrowed(low: int, high: int, slope: int, least: int, most: int) -> tuple[int, int]:
    """The x from `low` to `high` with slope × x from `least` to `most`. It may be empty."""
    if slope < 0:
        slope, least, most = -slope, -most, -least
    if slope > 1:
        least, most = -(-least // slope), most // slope
    if slope:
        return max(low, least), min(high, most)
    return (1, 0) if least > 0 or most < 0 else (low, high)
