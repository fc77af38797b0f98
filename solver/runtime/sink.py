"""How a kernel hands rows of results to Python without holding more than a bufferful."""

import ctypes
from collections.abc import Callable
from types import TracebackType

import numpy as np

from frenicle.models.numbers import Array

ROWS = 4096

_Flush = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)


# glibc gives a large block back to the system when it is freed, unless it has seen a larger one
# freed. Without this, fetching fresh pages for each bufferful can take half of a search's time.
np.empty(2**24, dtype=np.uint8)


class Sink:
    """A kernel fills `rows` from the top and calls the C function at `address` with how many.

    The call returns how many rows to gather before the next. That starts small, so the first
    results are not held back. An error in `take` raises `flag`, and leaves the `with` block.
    """

    def __init__(self, width: int, take: Callable[[Array], None], flag: Array) -> None:
        self.rows = np.empty((ROWS, width), dtype=np.int64)
        self._take, self._flag = take, flag
        self._error: BaseException | None = None
        self._passed = 0

    def __enter__(self) -> "Sink":
        self._callback = _Flush(self._flush)
        # `ctypes.cast` would tie the callback in a cycle, and so keep `rows` after the block.
        self.address = ctypes.c_void_p.from_address(ctypes.addressof(self._callback)).value or 0
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        del self._callback
        if self._error and not error:
            raise self._error

    def _flush(self, count: int) -> int:
        try:
            if count and not self._error:
                self._take(self.rows[:count].copy())
        except BaseException as error:
            self._error = error
            self._flag[0] = 1
        self._passed += count
        return min(ROWS, 1 + 4 * self._passed)
