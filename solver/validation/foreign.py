"""Calling a user's own function, which heeds no stop and may raise anything."""

import ctypes
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from frenicle.solver.runtime.scheduler import GRACE, call
from frenicle.solver.runtime.stop import Stop


class Failure(Exception):
    """Why a user's function or program gave no answer."""


class RaisedError(Failure):
    """A user's function raised an error, which is `described` on one line."""

    def __init__(self, described: str) -> None:
        super().__init__(f"it raised {described}")
        self.described = described


class _Halted(BaseException):
    """Raised inside the function once its time is up."""


def attempt(function: Callable[[int], Any], n: int, stop: Stop) -> Any:
    """Return function(n). Raises Failure if that raises, or LimitError if it is stopped.

    Python can halt a thread only between bytecodes, so one that sleeps, or sits in native code,
    is left to halt when it comes back.
    """
    inside, halted_at = threading.Lock(), list[float]()

    def work(own: Stop) -> Any:
        try:
            with inside:
                returned = function(n)
                return list(returned) if isinstance(returned, Iterator) else returned
        except (Exception, SystemExit) as error:
            raise RaisedError(_described(error)) from None

    def halt(thread: threading.Thread) -> None:
        if inside.locked() and not halted_at:
            halted_at.append(time.monotonic())
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_Halted))
        elif halted_at and time.monotonic() > halted_at[0] + GRACE:
            stop.check()

    return call(work, stop, halt) if stop.may_end else work(stop)


def _is_users(frame: FrameType) -> bool:
    """Whether this is the user's own code: not frenicle's, an installed library's or a loader's."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    installed = "site-packages" in Path(frame.f_code.co_filename).parts
    return not installed and package not in ("frenicle", "importlib", "pkgutil", "runpy")


def _described(error: BaseException) -> str:
    """Describe an error on one line, with the last place in the user's code that led to it."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if _is_users(frame):
            place = f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return f"{type(error).__name__}: {' '.join(str(error).split())}".rstrip(": ") + place
