"""Dudeney's twelve groups of the magic squares of order 4.

A group is a pattern of complementary pairs (1 and 16, 2 and 15...), up to rotation and reflection.
"""

import numpy as np

from frenicle.models.figures.rectangle import images
from frenicle.models.numbers import Array

PATTERNS = {
    "I": "abcd efgh cdab ghef",
    "II": "abcd badc efgh fehg",
    "III": "abcd efgh hgfe dcba",
    "IV": "aabb ccdd eeff gghh",
    "V": "abab cdcd efef ghgh",
    "VI": "abba cddc effe ghhg",
    "VII": "abba ccdd eeff ghhg",
    "VIII": "abab cddc effe ghgh",
    "IX": "aabb cddc effe gghh",
    "X": "abba cdcd efef ghhg",
    "XI": "aabb cdef gghh dcfe",
    "XII": "abab cdcd efgh ghef",
}
"""Row by row. The two cells with one letter are a pair."""


def _pairing(labels: list[object]) -> tuple[int, ...]:
    return tuple(map(labels.index, labels))


_GROUPS = {
    _pairing(image.ravel().tolist()): name
    for name, pattern in PATTERNS.items()
    for image in images(np.array([list(row) for row in pattern.split()])).values()
}


def dudeney_group(square: Array) -> str | None:
    """Name the group of a 4×4 magic square of distinct values, if they pair up as one does."""
    values = square.ravel().tolist()
    both = min(values) + max(values)
    return _GROUPS.get(_pairing([abs(2 * value - both) for value in values]))
