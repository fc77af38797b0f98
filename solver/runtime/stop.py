"""Time limits, Ctrl-C and cancelling, for every kind of search."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from numbers import Real

import numpy as np

from frenicle.models.errors import InputError, LimitError, quoted
from frenicle.models.interruption import WATCHER


class Clock:
    """A clock, in seconds, that pauses while kernels compile, since no time limit counts that."""

    def __init__(self) -> None:
        self._lost_and_paused_at = 0.0, math.inf
        self._pauses, self._changing = 0, threading.Lock()

    def __call__(self) -> float:
        lost, paused_at = self._lost_and_paused_at
        return min(time.monotonic() - lost, paused_at)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._change(1, 0)
        try:
            yield
        finally:
            self._change(-1, 0)

    def charge(self, seconds: float) -> None:
        """Count some time that passed in a pause after all."""
        self._change(0, seconds)

    def _change(self, pauses: int, seconds: float) -> None:
        with self._changing:
            self._pauses, now = self._pauses + pauses, self() + seconds
            self._lost_and_paused_at = time.monotonic() - now, now if self._pauses else math.inf


CLOCK = ContextVar("clock", default=Clock())  # noqa: B039
"""The calls under one `Control` have a clock of their own. All others share this one."""
CANCELLER: ContextVar["Stop | None"] = ContextVar("canceller", default=None)
"""The stop by which the current call's `Control` cancels it, if it has one."""


def clock() -> float:
    """Read the current call's clock, in seconds."""
    return CLOCK.get()()


class Stop:
    """The signal to end one job: its time limit has passed, or `set` was called.

    A compiled kernel polls `flag[0]`, which the scheduler keeps current by asking `bool(stop)`.
    A stop with a `parent` also ends when the parent does.
    """

    def __init__(self, time_limit: float | None = None, parent: "Stop | None" = None) -> None:
        seconds: object = math.inf if time_limit is None else time_limit
        if not (isinstance(seconds, Real | Decimal) and float(seconds) >= 0):
            raise InputError(f"the time limit must be 0 seconds or more, not {quoted(time_limit)}")
        self.flag = np.zeros(1, dtype=np.int64)
        self._parent = parent
        self._clock, self._canceller = CLOCK.get(), CANCELLER.get()
        self._deadline = self._clock() + float(seconds)

    @classmethod
    def of_call(cls, time_limit: float | None = None) -> "Stop":
        """Make the stop of a public call, which also ends if the caller's `Control` cancels it."""
        return cls(time_limit, CANCELLER.get())

    def __bool__(self) -> bool:
        if self._parent or self._clock() >= self._deadline:
            self.set()
        return bool(self.flag[0])

    def set(self) -> None:
        self.flag[0] = 1

    @property
    def remaining(self) -> float:
        """The seconds that are left, which are infinite if there is no limit."""
        inherited = math.inf if self._parent is None else self._parent.remaining
        return 0.0 if self else max(0.0, min(inherited, self._deadline - self._clock()))

    @property
    def may_end(self) -> bool:
        """Whether a time limit or a `Control` can end the job."""
        return self.remaining < math.inf or self._canceller is not None

    @property
    def cancelled(self) -> bool:
        return bool(self._canceller)

    @property
    def reason(self) -> str:
        """Why the job has ended, once it has."""
        return "the call was cancelled" if self.cancelled else "the time limit was reached"

    def check(self) -> None:
        if self:
            raise LimitError(self.reason)

    @contextmanager
    def heeded(self) -> Iterator[None]:
        """Have `heed_stop` obey this stop in the caller's own thread, as a problem is read."""
        earlier = WATCHER.set(self.check)
        try:
            yield
        except LimitError:
            if not self:
                raise
            raise LimitError(f"{self.reason} while the problem was read") from None
        finally:
            WATCHER.reset(earlier)
