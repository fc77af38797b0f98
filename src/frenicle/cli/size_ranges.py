"""A range of sizes on the command line: `2..6`, `4..12:4` or `2x3..200x3`."""

import re
from dataclasses import dataclass

from frenicle.models.errors import InputError, quoted
from frenicle.models.grid import MAX_SIDE, Shape, Size

MAX_LAST_ORDER = 100

_SIZE = r"([0-9]{1,9})(?:[xX×]([0-9]{1,9}))?"
_RANGE = re.compile(rf"{_SIZE}\.\.{_SIZE}(?::0*([1-9][0-9]{{0,8}}))?")


@dataclass(frozen=True)
class Sizes:
    """The `numbers` are orders, or else the lengths of the side that is `varying`."""

    numbers: range
    triangle: bool = False
    varying: str = ""
    fixed: int = 0
    """The length of the other side."""

    @property
    def shapes(self) -> list[Shape]:
        """All the shapes, if one side varies."""
        return [
            (n, self.fixed) if self.varying == "rows" else (self.fixed, n) for n in self.numbers
        ]

    @property
    def described(self) -> list[Size]:
        """The sizes whose problems are made at the start. Where one side varies, one serves all."""
        if self.varying:
            return [self.shapes[0]]
        if self.triangle:
            return [f"{n}x{k}" for n in self.numbers for k in self.numbers if k <= n]
        return list(self.numbers)


def read_sizes(text: str, triangle: bool) -> Sizes:
    parts = _RANGE.fullmatch(text.strip())
    if not parts or (parts[2] is None) != (parts[4] is None):
        forms = "2..6, 4..12:4 or 2x3..200x3"
        raise InputError(f"the range of sizes {quoted(text)} is not of the form {forms}")
    first, left, last, right, step = map(int, parts.groups("1"))
    varying, fixed, most = "", 0, MAX_LAST_ORDER
    if parts[2] is not None:
        if triangle:
            raise InputError("--triangle needs a range of orders, such as 2..6")
        if left == right:
            varying, fixed, most = "rows", left, MAX_SIDE
        elif first == last:
            varying, fixed, most, first, last = "columns", first, MAX_SIDE, left, right
        else:
            raise InputError(f"in the range of sizes {text}, one side must stay as it is")
    if not first <= last <= most:
        raise InputError(f"a range of sizes must rise, to {most:,} at most, not {text}")
    return Sizes(range(first, last + 1, step), triangle, varying, fixed)
