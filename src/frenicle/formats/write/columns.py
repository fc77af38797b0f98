"""Aligning texts in columns."""

from collections.abc import Sequence
from itertools import zip_longest


def aligned(
    rows: Sequence[Sequence[str]], gap: str = " ", *, least: int = 0, even: bool = False
) -> list[str]:
    """Write a line for each row, flush right in columns that are `even` or just wide enough.

    >>> aligned([["a", "bcd"], ["ef", "g"]])
    [' a bcd', 'ef   g']
    """
    widths = [max(least, *map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    if even:
        widths = [max(widths, default=0)] * len(widths)
    return [gap.join(map(str.rjust, row, widths)) for row in rows]
